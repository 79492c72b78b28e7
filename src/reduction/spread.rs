//! The scorer for a table that lies elsewhere, in parts whose sums the caller adds up.

use super::Problem;
use crate::granularity::Terms;
use crate::relation::{Loss, Scorer, Tally};
use crate::runtime::{Listed, Result};

/// From a subset and candidates to the sums of the subset with each, end to end. With no candidates, to its own.
pub type SumsFunction<'a> = &'a (dyn Fn(&[usize], &[usize]) -> Result<Vec<Tally>> + Sync);

impl<'a> Problem<'a> {
    /// The same measure on other rows, whose classes have the same masses as those of this table.
    pub fn with_sums_function(self, function: SumsFunction<'a>) -> Self {
        Self { sums_function: Some(function), ..self }
    }
}

pub struct SpreadScorer<'a> {
    function: SumsFunction<'a>,
    terms: &'a Terms,
    added: Vec<usize>,
}

impl<'a> SpreadScorer<'a> {
    pub fn new(function: SumsFunction<'a>, terms: &'a Terms) -> Self {
        Self { function, terms, added: Vec::new() }
    }
}

impl Scorer for SpreadScorer<'_> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.added.push(attribute);
        Ok(())
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        if candidates.is_empty() {
            return Ok(Vec::new());
        }
        let sums = (self.function)(&self.added, candidates)?;
        Ok(sums.chunks(self.terms.demands().sums).map(|sums| self.terms.loss(sums)).listed())
    }

    fn loss_within(&self, subset: &[usize], _ceiling: f64) -> Result<f64> {
        Ok(self.terms.loss(&(self.function)(subset, &[])?))
    }
}
