//! The search for a reduct, and questions about subsets of attributes.

pub mod exact;
mod function;
pub mod incremental;
mod search;
mod significance;
mod spread;
#[cfg(test)]
mod tests;

pub use function::LossFunction;
pub use search::{Action, Options, Reduct, Step};
pub use spread::SumsFunction;

use crate::granularity::{Goal, Granules, Objective, Terms};
use crate::neighborhood::{Geometry, Relation};
use crate::relation::{Equivalence, Scorer};
use crate::runtime::{Result, Runtime};
use crate::table::Table;

/// A table under one relation and one measure. Attributes are positions in the table.
pub struct Problem<'a> {
    table: &'a Table,
    pub goal: Goal,
    terms: Terms,
    /// Stands in for `terms`, if given.
    loss_function: Option<LossFunction<'a>>,
    /// Stands in for the rows of `table`, if given.
    sums_function: Option<SumsFunction<'a>>,
    geometry: Option<Geometry<'a>>,
    runtime: &'a Runtime,
}

impl<'a> Problem<'a> {
    pub fn new(
        table: &'a Table,
        relation: &Relation,
        objective: Objective,
        runtime: &'a Runtime,
    ) -> Result<Self> {
        let geometry = Geometry::new(table, relation, runtime)?;
        let granules = geometry.as_ref().map_or(Granules::Blocks, Geometry::granules);
        let terms = Terms::new(objective, granules, &table.decision.class_masses, runtime)?;
        Ok(Self {
            table,
            goal: terms.goal(table.weights().sample_size),
            terms,
            loss_function: None,
            sums_function: None,
            geometry,
            runtime,
        })
    }

    /// The same table, judged by a loss of the caller's own.
    pub fn with_loss_function(self, function: LossFunction<'a>) -> Self {
        Self { goal: Goal::UNKNOWN, loss_function: Some(function), ..self }
    }

    /// Each attribute that the automatic scale found squashed, with the first row of its extreme value.
    pub fn squashed(&self) -> Vec<(usize, usize)> {
        let axes = self.geometry.iter().flat_map(Geometry::axes).zip(&self.table.columns).enumerate();
        axes.filter_map(|(attribute, (axis, column))| Some((attribute, column.first_row_of(axis.outlier?)?)))
            .collect()
    }

    /// The measure's value on each subset.
    pub fn evaluate(&self, subsets: &[Vec<usize>]) -> Result<Vec<f64>> {
        let losses =
            self.losses_of(&*self.scorer(), subsets, "evaluating subsets", |subset| subset.clone())?;
        Ok(losses.into_iter().map(|loss| self.goal.value(loss)).collect())
    }

    fn attributes(&self) -> Vec<usize> {
        (0..self.table.columns.len()).collect()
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
            _ => Box::new(Equivalence::new(self.table, &self.terms, self.runtime)),
        }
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
        let mut losses = Vec::with_capacity(items.len());
        for lot in items.chunks(at_once) {
            self.runtime.report(stage, losses.len(), Some(items.len()));
            losses.extend(
                self.runtime
                    .map(lot.len() * self.table.rows() * 20, lot, |item| scorer.loss_of(&subset(item)))?,
            );
        }
        Ok(losses)
    }

    /// The attributes outside `subset`, in column order.
    fn outside(&self, subset: &[usize]) -> Vec<usize> {
        let mut is_outside = vec![true; self.table.columns.len()];
        subset.iter().for_each(|&attribute| is_outside[attribute] = false);
        (0..is_outside.len()).filter(|&attribute| is_outside[attribute]).collect()
    }
}

fn without(subset: &[usize], places: std::ops::Range<usize>) -> Vec<usize> {
    [&subset[..places.start], &subset[places.end..]].concat()
}
