//! The search for a reduct, and questions about subsets of attributes.

mod search;
mod significance;
#[cfg(test)]
mod tests;

pub use search::{Action, Options, Reduct, Step};

use crate::granularity::{Loss, Measure};
use crate::neighborhood::{Geometry, Relation};
use crate::relation::{Equivalence, Scorer};
use crate::runtime::{Result, Runtime};
use crate::table::Table;

/// A table under one relation and one measure. Attributes are positions in the table.
pub struct Problem<'a> {
    table: &'a Table,
    measure: Measure,
    loss: Loss,
    geometry: Option<Geometry<'a>>,
    runtime: &'a Runtime,
}

impl<'a> Problem<'a> {
    pub fn new(
        table: &'a Table,
        relation: &Relation,
        measure: Measure,
        runtime: &'a Runtime,
    ) -> Result<Self> {
        let (loss, geometry) =
            (Loss::new(measure, table.weights(), runtime), Geometry::new(table, relation, runtime)?);
        Ok(Self { table, measure, loss, geometry, runtime })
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
        Ok(losses.into_iter().map(|loss| self.measure.value(loss)).collect())
    }

    fn attributes(&self) -> Vec<usize> {
        (0..self.table.columns.len()).collect()
    }

    fn overlapping_granules(&self) -> Option<&Geometry<'a>> {
        self.geometry.as_ref().filter(|geometry| !geometry.is_equivalence())
    }

    fn is_monotone(&self) -> bool {
        self.measure.is_monotone(self.overlapping_granules().is_none())
    }

    fn scorer(&self) -> Box<dyn Scorer + '_> {
        match self.overlapping_granules() {
            Some(geometry) => geometry.scorer(&self.loss, self.runtime),
            None => Box::new(Equivalence::new(self.table, &self.loss, self.runtime)),
        }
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
