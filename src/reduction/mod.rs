//! The search for a reduct, and questions about subsets of attributes.

mod bireduct;
mod chance;
pub mod cuts;
mod ensemble;
pub mod exact;
mod function;
pub mod incremental;
pub mod rules;
mod sample;
mod search;
mod significance;
mod spread;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

pub use chance::PermutationTest;
pub use ensemble::{Ensemble, Run, with_probes};
pub use function::LossFunction;
pub use search::{Action, Options, Reduct, Step};
pub use spread::SumsFunction;

use crate::granularity::{Goal, Granules, Objective, Terms};
use crate::neighborhood::{Geometry, Relation};
use crate::relation::{Equivalence, Plan, Scorer, canonical_order};
use crate::runtime::{Listed, Result, Runtime, copied, filled, once, with_room};
use crate::table::Table;

/// A table under one relation and one measure. Attributes are positions in the table.
pub struct Problem<'a> {
    table: &'a Table,
    pub goal: Goal,
    objective: Objective,
    terms: Terms,
    /// Stands in for `terms`, if given.
    loss_function: Option<LossFunction<'a>>,
    /// Stands in for the rows of `table`, if given.
    sums_function: Option<SumsFunction<'a>>,
    geometry: Option<Geometry<'a>>,
    /// Made once for all the scorers.
    plan: Arc<Plan>,
    canonical_order: OnceLock<Vec<u32>>,
    runtime: &'a Runtime,
}

impl<'a> Problem<'a> {
    pub fn new(
        table: &'a Table,
        relation: &Relation,
        objective: Objective,
        runtime: &'a Runtime,
    ) -> Result<Self> {
        Self::with_geometry(table, Geometry::new(table, relation, runtime)?, objective, runtime)
    }

    fn with_geometry(
        table: &'a Table,
        geometry: Option<Geometry<'a>>,
        objective: Objective,
        runtime: &'a Runtime,
    ) -> Result<Self> {
        let granules = geometry.as_ref().map_or(Granules::Blocks, Geometry::granules);
        let terms = Terms::new(objective, granules, &table.decision.class_masses, runtime)?;
        Ok(Self {
            table,
            goal: terms.goal(table.weights().sample_size),
            objective,
            terms,
            loss_function: None,
            sums_function: None,
            geometry,
            plan: Arc::default(),
            canonical_order: OnceLock::new(),
            runtime,
        })
    }

    /// A problem on `table`, each of whose columns has cells of the attribute in `sources`, and keeps its scale.
    fn over<'b>(&'b self, table: &'b Table, sources: &[usize], objective: Objective) -> Result<Problem<'b>> {
        let geometry = self.geometry.as_ref().map(|geometry| geometry.over(table, sources));
        Problem::with_geometry(table, geometry, objective, self.runtime)
    }

    /// The same table, judged by a loss of the caller's own.
    pub fn with_loss_function(self, function: LossFunction<'a>) -> Self {
        Self { goal: Goal::UNKNOWN, loss_function: Some(function), ..self }
    }

    /// Each attribute that the automatic scale found squashed, with the first row of its extreme value.
    pub fn squashed(&self) -> Vec<(usize, usize)> {
        let axes = self.geometry.iter().flat_map(Geometry::axes).zip(&self.table.columns).enumerate();
        axes.filter_map(|(attribute, (axis, column))| Some((attribute, column.first_row_of(axis.outlier?)?)))
            .listed()
    }

    /// The measure's value on each subset.
    pub fn evaluate(&self, subsets: &[Vec<usize>]) -> Result<Vec<f64>> {
        let losses =
            self.losses_of(&*self.scorer(), subsets, "evaluating subsets", |subset| copied(subset))?;
        Ok(losses.into_iter().map(|loss| self.goal.value(loss)).listed())
    }

    fn attributes(&self) -> Vec<usize> {
        (0..self.table.columns.len()).listed()
    }

    fn scorer(&self) -> Box<dyn Scorer + '_> {
        if let Some(function) = self.sums_function {
            return Box::new(spread::SpreadScorer::new(function, &self.terms));
        }
        match (self.loss_function, &self.geometry) {
            (Some(function), _) => Box::new(function::FunctionScorer::new(function)),
            (_, Some(geometry)) if geometry.granules() != Granules::Blocks => {
                geometry.scorer(&self.terms, self.runtime)
            }
            _ => Box::new(Equivalence::new(self.table, &self.terms, self.runtime).sharing(&self.plan)),
        }
    }

    fn granules(&self) -> Granules {
        self.geometry.as_ref().map_or(Granules::Blocks, Geometry::granules)
    }

    fn canonical_order(&self) -> Result<&[u32]> {
        once(&self.canonical_order, || canonical_order(self.table, self.runtime)).map(Vec::as_slice)
    }

    /// The place of the first loss that ties with the least.
    fn first_best(&self, losses: &[f64]) -> Option<usize> {
        let least = self.goal.with_slack(losses.iter().copied().fold(f64::INFINITY, f64::min));
        losses.iter().position(|&loss| loss <= least)
    }

    /// Whether no further attribute can change a `loss`, as it is the least there is.
    fn is_final(&self, loss: f64) -> bool {
        self.goal.floor == Some(loss)
    }

    /// The loss of the subset that each item stands for.
    fn losses_of<T: Sync>(
        &self,
        scorer: &dyn Scorer,
        items: &[T],
        stage: &'static str,
        subset: impl Fn(&T) -> Vec<usize> + Sync,
    ) -> Result<Vec<f64>> {
        // A large table keeps all threads busy with one subset, and needs the memory for only one.
        let at_once = (1_000_000 / self.table.rows()).clamp(1, 256);
        let mut losses = with_room(items.len());
        for lot in items.chunks(at_once) {
            self.runtime.report(stage, losses.len(), Some(items.len()));
            losses.extend(
                self.runtime
                    .map(lot.len() * self.table.rows() * 20, lot, |item| scorer.loss_of(&subset(item)))?,
            );
        }
        Ok(losses)
    }

    /// All attributes, with `subset` first.
    fn completed(&self, subset: &[usize]) -> Vec<usize> {
        subset.iter().copied().chain(self.outside(subset)).listed()
    }

    /// The attributes outside `subset`, in column order.
    fn outside(&self, subset: &[usize]) -> Vec<usize> {
        let mut is_outside = filled(true, self.table.columns.len());
        subset.iter().for_each(|&attribute| is_outside[attribute] = false);
        (0..is_outside.len()).filter(|&attribute| is_outside[attribute]).listed()
    }
}

fn without(subset: &[usize], places: std::ops::Range<usize>) -> Vec<usize> {
    subset[..places.start].iter().chain(&subset[places.end..]).copied().listed()
}
