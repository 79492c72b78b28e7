//! What is random in one run of an ensemble: its candidates, and the permutation test of DAAR
//! (Janusz and Ślęzak 2014).

use std::sync::Arc;

use fastrand::Rng;

use super::Problem;
use crate::relation::{Scorer, Urn};
use crate::runtime::{Listed, Result, copied};
use crate::table::Table;

/// Shuffled columns that are scored together.
const PROBES_AT_ONCE: usize = 32;

/// A candidate is taken only if it does better than enough shuffles of itself.
#[derive(Clone, Copy)]
pub struct PermutationTest {
    pub probes: usize,
    /// How many of them it must beat outright.
    pub wins: usize,
    /// How many of a round's best candidates are tested.
    pub tries: usize,
    /// The run ends after this many rounds in a row that take nothing.
    pub patience: usize,
}

pub(super) struct Chance<'a> {
    pub rng: Rng,
    candidates: usize,
    test: Option<PermutationTest>,
    /// Until the run takes an attribute, the loss with each one, by position.
    first_round: Option<&'a [f64]>,
    rejections: usize,
}

impl<'a> Chance<'a> {
    pub fn new(rng: Rng, candidates: usize, test: Option<PermutationTest>, first_round: &'a [f64]) -> Self {
        Self { rng, candidates, test, first_round: Some(first_round), rejections: 0 }
    }

    pub fn has_given_up(&self) -> bool {
        self.test.is_some_and(|test| self.rejections >= test.patience)
    }

    /// Keeps some `candidates`, and gives their losses. Their order is random, and so settles ties at random.
    pub fn draw(&mut self, candidates: &mut Vec<usize>, scorer: &mut dyn Scorer) -> Result<Vec<f64>> {
        let (all, drawn) = (candidates.len() as u64, self.candidates.min(candidates.len()));
        (0..drawn).for_each(|place| candidates.swap(place, self.rng.u64(place as u64..all) as usize));
        candidates.truncate(drawn);
        match self.first_round {
            Some(losses) => Ok(candidates.iter().map(|&attribute| losses[attribute]).listed()),
            None => scorer.losses_with(candidates),
        }
    }

    /// The place of the best candidate that passes the test, if any does.
    pub fn choose(
        &mut self,
        problem: &Problem,
        scorer: &dyn Scorer,
        chosen: &[usize],
        candidates: &[usize],
        losses: &[f64],
    ) -> Result<Option<usize>> {
        let mut untried = copied(losses);
        for _ in 0..self.test.map_or(1, |test| test.tries.min(losses.len())) {
            let Some(best) = problem.first_best(&untried) else { break };
            let passes = |test: PermutationTest| {
                test.passes(problem, scorer, chosen, (candidates[best], losses[best]), &mut self.rng)
            };
            if self.test.map_or(Ok(true), passes)? {
                (self.first_round, self.rejections) = (None, 0);
                return Ok(Some(best));
            }
            untried[best] = f64::INFINITY;
        }
        self.rejections += 1;
        Ok(None)
    }
}

impl PermutationTest {
    fn passes(
        self,
        problem: &Problem,
        scorer: &dyn Scorer,
        chosen: &[usize],
        (candidate, loss): (usize, f64),
        rng: &mut Rng,
    ) -> Result<bool> {
        let Problem { table, terms, runtime, .. } = problem;
        let urn = Urn::new(scorer, table, candidate, terms);
        let (mut wins, mut left) = (0, self.probes);
        while wins < self.wins && wins + left >= self.wins {
            let count = left.min(PROBES_AT_ONCE);
            let losses = match &urn {
                Some(urn) => urn.shuffled_losses(rng, runtime)?,
                None => problem.shuffled_losses(chosen, candidate, count, rng)?,
            };
            let losses = &losses[..losses.len().min(left)];
            wins += losses.iter().filter(|&&shuffled| problem.goal.difference(loss, shuffled) < 0.0).count();
            left -= losses.len();
        }
        Ok(wins >= self.wins)
    }
}

impl Problem<'_> {
    /// The losses of `chosen` together with each of `count` shuffles of `candidate`.
    fn shuffled_losses(
        &self,
        chosen: &[usize],
        candidate: usize,
        count: usize,
        rng: &mut Rng,
    ) -> Result<Vec<f64>> {
        let (order, column) = (self.canonical_order()?, &self.table.columns[candidate]);
        let rngs = std::iter::repeat_with(|| Rng::with_seed(rng.u64(..))).take(count);
        let mut columns = self
            .runtime
            .map(count * order.len() * 4, rngs, |mut rng| Ok(Arc::new(column.shuffled(order, &mut rng))))?;
        columns.extend(chosen.iter().map(|&attribute| self.table.columns[attribute].clone()));
        let sources = [&vec![candidate; count], chosen].concat();
        let table = Table { columns, decision: self.table.decision.clone() };
        let problem = self.over(&table, &sources, self.objective)?;
        let mut scorer = problem.scorer();
        (count..sources.len()).try_for_each(|attribute| scorer.add(attribute))?;
        scorer.losses_with(&Vec::from_iter(0..count))
    }
}
