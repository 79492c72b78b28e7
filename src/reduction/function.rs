//! The scorer for a loss that the caller works out, one subset at a time.

use crate::relation::Scorer;
use crate::runtime::Result;

pub type LossFunction<'a> = &'a (dyn Fn(&[usize]) -> Result<f64> + Sync);

pub struct FunctionScorer<'a> {
    function: LossFunction<'a>,
    added: Vec<usize>,
}

impl<'a> FunctionScorer<'a> {
    pub fn new(function: LossFunction<'a>) -> Self {
        Self { function, added: Vec::new() }
    }
}

impl Scorer for FunctionScorer<'_> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.added.push(attribute);
        Ok(())
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        candidates
            .iter()
            .map(|&candidate| (self.function)(&[&self.added[..], &[candidate]].concat()))
            .collect()
    }

    fn loss_within(&self, subset: &[usize], _ceiling: f64) -> Result<f64> {
        (self.function)(subset)
    }
}
