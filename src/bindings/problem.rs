//! The questions that Python may ask of a table under a relation and a measure.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::call::Call;
use super::columns::{Columns, Decision};
use super::named;
use crate::granularity::Measure;
use crate::neighborhood::{Relation, Scale};
use crate::reduction::{self, Action, Options};
use crate::runtime::Result;
use crate::table::Table;

#[pyclass(frozen, module = "roughrs._core")]
pub struct Problem {
    table: Table,
    relation: Relation,
    measure: Measure,
    threads: usize,
}

/// A search's result, in the measure's own values.
#[derive(IntoPyObject)]
struct Outcome {
    attributes: Vec<usize>,
    steps: Vec<(&'static str, usize, f64, f64)>,
    value: f64,
    empty_value: f64,
    full_value: f64,
    reached: bool,
    squashed: Vec<(usize, usize)>,
}

impl Problem {
    /// `passes` is about how many times `question` goes over the table.
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        passes: usize,
        progress: Option<Py<PyAny>>,
        question: impl FnOnce(&reduction::Problem) -> Result<T> + Send,
    ) -> PyResult<T> {
        let (rows, columns) = (self.table.rows(), self.table.columns.len());
        let by_pairs =
            self.relation.missing_matches_any || self.relation.radii.iter().any(|&radius| radius > 0.0);
        let per_cell = if by_pairs { 4 + rows / 64 } else { 1 };
        let cost = (rows * (columns + 8)).saturating_mul(per_cell).saturating_mul(passes);
        Call { threads: self.threads, cost, progress: progress.as_ref() }.run(py, |runtime| {
            question(&reduction::Problem::new(&self.table, &self.relation, self.measure, runtime)?)
        })
    }
}

#[pymethods]
impl Problem {
    /// `relation` is the radii, the scale, Minkowski's p, and whether missing cells match everything.
    #[new]
    fn new(
        columns: &Columns,
        decision: &Decision,
        relation: (PyReadonlyArray1<'_, f64>, String, f64, bool),
        measure: &str,
        threads: usize,
    ) -> PyResult<Self> {
        let (radii, scale, power, missing_matches_any) = relation;
        Ok(Self {
            table: Table::new(columns.0.clone(), decision.0.clone())?,
            relation: Relation {
                radii: radii.as_array().to_vec(),
                scale: named(&Scale::NAMED, &scale)?,
                power,
                missing_matches_any,
            },
            measure: named(&Measure::NAMED, measure)?,
            threads,
        })
    }

    fn reduce(
        &self,
        py: Python<'_>,
        tolerance: f64,
        max_size: Option<usize>,
        include: Vec<usize>,
        start_from_core: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Outcome> {
        let options = Options { tolerance, max_size, include, start_from_core };
        let passes = if start_from_core { self.table.columns.len() } else { 0 };
        let (reduct, squashed) = self
            .ask(py, 8 + passes, progress, |problem| Ok((problem.reduce(&options)?, problem.squashed())))?;
        let mut before = reduct.empty_loss;
        let steps = reduct.steps.iter().map(|step| {
            let action = match step.action {
                Action::Include => "include",
                Action::Core => "core",
                Action::Add => "add",
                Action::Drop => "drop",
            };
            let gain = self.measure.difference(std::mem::replace(&mut before, step.loss), step.loss);
            (action, step.attribute, self.measure.value(step.loss), gain)
        });
        Ok(Outcome {
            steps: steps.collect(),
            value: self.measure.value(reduct.loss),
            empty_value: self.measure.value(reduct.empty_loss),
            full_value: self.measure.value(reduct.full_loss),
            attributes: reduct.attributes,
            reached: reduct.reached,
            squashed,
        })
    }

    fn evaluate(
        &self,
        py: Python<'_>,
        subsets: Vec<Vec<usize>>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Vec<f64>> {
        self.ask(py, 2 * subsets.len(), progress, |problem| problem.evaluate(&subsets))
    }

    fn significance(
        &self,
        py: Python<'_>,
        subset: Vec<usize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Vec<f64>> {
        self.ask(py, 4 + subset.len(), progress, |problem| problem.significance(&subset))
    }

    fn core(&self, py: Python<'_>, progress: Option<Py<PyAny>>) -> PyResult<Vec<usize>> {
        self.ask(py, 4 + self.table.columns.len(), progress, |problem| problem.core())
    }

    fn is_reduct(
        &self,
        py: Python<'_>,
        subset: Vec<usize>,
        tolerance: f64,
        include: Vec<usize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<bool> {
        self.ask(py, 4 + subset.len(), progress, |problem| problem.is_reduct(&subset, tolerance, &include))
    }
}
