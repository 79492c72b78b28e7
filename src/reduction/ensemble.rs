//! Many randomised runs of the one search.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;

use super::chance::{Chance, PermutationTest};
use super::search::Search;
use super::{Options, Problem, Reduct, bireduct};
use crate::granularity::Granules;
use crate::relation::canonical_order;
use crate::runtime::{Error, Listed, Result, Runtime, with_room, zeroed};
use crate::table::Table;

/// The rows that the runs under way may hold between them. A large table keeps all threads busy with one run.
const ROWS_AT_ONCE: usize = 2_000_000;

#[derive(Clone)]
pub struct Ensemble {
    pub seed: u64,
    /// A run's result hangs on the seed and its own number, and on no other run.
    pub runs: Range<u64>,
    /// How many are drawn for each round.
    pub candidates: usize,
    pub test: Option<PermutationTest>,
    pub bireducts: bool,
    /// Whether to fill in [`Run::significance`], in place of [`Run::rows`].
    pub weighs: bool,
}

pub struct Run {
    pub reduct: Reduct,
    /// Whether the permutation test ended it.
    pub gave_up: bool,
    /// A bireduct's rows, a bit each from the lowest bit up.
    pub rows: Option<Vec<u8>>,
    /// How much the loss rises without each of the attributes.
    pub significance: Vec<f64>,
}

impl Problem<'_> {
    pub fn sample_reducts(&self, options: &Options, ensemble: &Ensemble) -> Result<Vec<Run>> {
        if ensemble.bireducts && self.granules() != Granules::Blocks {
            return Err(Error::Invalid(
                "bireducts need rows that fall into blocks, which they do not under this `relation`; \
                 use Equivalence with missing=\"value\", cutting numbers into bands first, or another `method`"
                    .into(),
            ));
        }
        if ensemble.test.is_some() && self.loss_function.is_some() {
            return Err(Error::Invalid(
                "DAAR would call your `measure` function for every shuffle; name a measure, or use another `method`"
                    .into(),
            ));
        }
        let mut start = Search::start(self, &[], options)?;
        self.runtime.report("measuring all attributes", 0, None);
        start.full_loss()?;
        let (outside, mut first_round) = (self.outside(&start.chosen), zeroed(self.table.columns.len()));
        for (&attribute, loss) in outside.iter().zip(start.scorer.losses_with(&outside)?) {
            first_round[attribute] = loss;
        }

        let (numbers, done) = (ensemble.runs.clone().listed(), AtomicUsize::new(0));
        let mut runs = with_room(numbers.len());
        self.runtime.report("finding reducts", 0, Some(numbers.len()));
        for lot in numbers.chunks((ROWS_AT_ONCE / self.table.rows()).max(1)) {
            runs.extend(self.runtime.map(lot.len() * (self.table.rows() + 100) * 100, lot, |&number| {
                let rng = stream(ensemble.seed, number);
                let chance = Chance::new(rng, ensemble.candidates, ensemble.test, &first_round);
                let run = self.finish(start.branch(self.scorer(), chance)?, options, ensemble);
                let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                self.runtime.report("finding reducts", done, Some(numbers.len()));
                run
            })?);
        }
        Ok(runs)
    }

    fn finish(&self, mut search: Search, options: &Options, ensemble: &Ensemble) -> Result<Run> {
        let reached = search.run(options)?;
        let (mut gave_up, mut rows, mut significance) = (false, None, Vec::new());
        if let Some(mut chance) = search.chance.take() {
            gave_up = chance.has_given_up();
            if ensemble.bireducts {
                let bits = bireduct::settle(self, &mut search, options.include.len(), &mut chance.rng)?;
                rows = (!ensemble.weighs).then_some(bits);
            }
        }
        if ensemble.weighs {
            for place in 0..search.chosen.len() {
                significance
                    .push(self.goal.difference(search.loss_without(place, f64::INFINITY)?, search.loss()));
            }
        }
        Ok(Run { reduct: search.into_reduct(reached)?, gave_up, rows, significance })
    }
}

/// The table with a shuffled copy of each attribute after them all.
pub fn with_probes(table: &Table, seed: u64, runtime: &Runtime) -> Result<Table> {
    let order = canonical_order(table, runtime)?;
    let cost = table.rows() * table.columns.len() * 4;
    // Runs count up from 0, so probes count down.
    let probes = runtime.map(cost, table.columns.iter().zip(0u64..), |(column, number)| {
        Ok(Arc::new(column.shuffled(&order, &mut stream(seed, !number))))
    })?;
    Ok(Table {
        columns: table.columns.iter().cloned().chain(probes).listed(),
        decision: table.decision.clone(),
    })
}

/// Each is scrambled, since the generator is a counter and near seeds would give related streams.
fn stream(seed: u64, number: u64) -> Rng {
    let scrambled = |value: u64| Rng::with_seed(value).u64(..);
    Rng::with_seed(scrambled(scrambled(seed).wrapping_add(number)))
}
