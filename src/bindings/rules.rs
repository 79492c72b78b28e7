//! Finding rules in a table of codes, and matching rules against one.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::call::Call;
use super::columns::Decision;
use crate::reduction::rules::{self, Cells, Choice, Concept, Condition, Pruning, Rows, Rule};
use crate::runtime::{Result, Runtime};

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// Each condition is an attribute, and its lowest and highest code.
type PlainRules = Vec<Vec<(usize, u32, u32)>>;
/// The least support and confidence, and the most conditions.
type Limits = (f64, f64, usize);

#[pyclass(frozen, module = "roughrs._core")]
pub struct CodedRows {
    columns: Vec<Py<PyArray1<u32>>>,
    rows: usize,
    threads: usize,
}

impl CodedRows {
    /// `per_row` is a rough guess at the nanoseconds that `job` takes for each row.
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        per_row: usize,
        progress: Option<Py<PyAny>>,
        job: impl FnOnce(&Cells, &Runtime) -> Result<T> + Send,
    ) -> PyResult<T> {
        let borrowed = self.columns.iter().map(|column| numpy::PyArrayMethods::try_readonly(column.bind(py)));
        let borrowed = borrowed.collect::<std::result::Result<Vec<_>, _>>()?;
        let columns =
            borrowed.iter().map(|column| column.as_slice()).collect::<std::result::Result<Vec<_>, _>>()?;
        if columns.iter().any(|column| column.len() != self.rows) {
            return Err(PyValueError::new_err("every column needs a code for each row"));
        }
        let call = Call { threads: self.threads, cost: self.rows * per_row, progress: progress.as_ref() };
        call.run(py, |runtime| job(&Cells::new(columns, self.rows), runtime))
    }
}

fn read(rules: PlainRules) -> Vec<Rule> {
    let condition = |(attribute, low, high)| Condition { attribute, low, high };
    rules.into_iter().map(|rule| rule.into_iter().map(condition).collect()).collect()
}

#[pymethods]
impl CodedRows {
    #[new]
    fn new(columns: Vec<Py<PyArray1<u32>>>, rows: usize, threads: usize) -> Self {
        Self { columns, rows, threads }
    }

    /// `concepts` yields a mask of rows with the limits to prune by, if any. They are packed one by one.
    fn induce(
        &self,
        py: Python<'_>,
        ordered: Vec<Option<u32>>,
        decision: &Decision,
        concepts: Bound<'_, PyAny>,
        by_gain: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Vec<PlainRules>> {
        let concepts = concepts.try_iter()?.map(|concept| {
            let (mask, limits): (PyReadonlyArray1<bool>, Option<Limits>) = concept?.extract()?;
            let pruning = limits.map(|(min_support, min_confidence, max_conditions)| Pruning {
                min_support,
                min_confidence,
                max_conditions,
            });
            Ok(Concept { rows: Rows::of(mask.as_slice()?, |is_in| is_in), pruning })
        });
        let (concepts, weights) = (concepts.collect::<PyResult<Vec<_>>>()?, &decision.0.weights);
        let choice = if by_gain { Choice::Gain } else { Choice::Coverage };
        let found = self.ask(py, 100 * ordered.len(), progress, |cells, runtime| {
            rules::induce(cells, &ordered, weights, &concepts, choice, runtime)
        })?;
        let plain = |rule: Rule| rule.into_iter().map(|test| (test.attribute, test.low, test.high)).collect();
        Ok(found.into_iter().map(|rules| rules.into_iter().map(plain).collect()).collect())
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        rules: PlainRules,
        decision: &Decision,
    ) -> PyResult<Array<'py, f64>> {
        let (rules, decision) = (read(rules), &decision.0);
        let counts =
            self.ask(py, rules.len(), None, |cells, runtime| cells.count(&rules, decision, runtime))?;
        Ok(counts.into_pyarray(py))
    }

    fn firings<'py>(&self, py: Python<'py>, rules: PlainRules) -> PyResult<Array<'py, u32>> {
        let rules = read(rules);
        let pairs = self.ask(py, rules.len(), None, |cells, runtime| cells.firings(&rules, runtime))?;
        Ok(pairs.into_flattened().into_pyarray(py))
    }

    fn vote<'py>(
        &self,
        py: Python<'py>,
        rules: PlainRules,
        votes: PyReadonlyArray1<'py, f64>,
        classes: usize,
        steepness: u32,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<(Array<'py, f64>, Array<'py, bool>)> {
        let (rules, votes) = (read(rules), votes.as_slice()?);
        let (sums, fired) = self.ask(py, 4 * rules.len(), progress, |cells, runtime| {
            cells.vote(&rules, votes, classes, steepness, runtime)
        })?;
        Ok((sums.into_pyarray(py), fired.into_pyarray(py)))
    }
}
