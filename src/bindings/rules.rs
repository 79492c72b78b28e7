//! Finding rules in a table of codes, and matching rules against one.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::call::{Call, without_panic};
use super::columns::{Columns, Decision, List, try_listed};
use crate::reduction::rules::{self, Ballot, Cells, Choice, Concept, Condition, Pruning, Rows, Rule};
use crate::runtime::{Grow, Listed, Result, Runtime};
use crate::table::Column;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
type Floats<'py> = PyReadonlyArray1<'py, f64>;
/// Each rule is its number of conditions, and then for each an attribute with its lowest and highest code.
type PackedRules<'py> = PyReadonlyArray1<'py, u32>;
/// The least support and confidence, and the most conditions.
type Limits = (f64, f64, usize);
type Outcome<'py> = (Array<'py, f64>, Array<'py, u32>, Array<'py, f64>, Array<'py, bool>);

#[pyclass(frozen, module = "roughrs._core")]
pub struct CodedRows {
    columns: Vec<Arc<Column>>,
    rows: usize,
    threads: usize,
}

impl CodedRows {
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        rules: PackedRules<'_>,
        progress: Option<Py<PyAny>>,
        job: impl FnOnce(&Cells, &[Rule], &Runtime) -> Result<T> + Send,
    ) -> PyResult<T> {
        let packed = rules.as_slice()?;
        let cost = self.rows * (10 + packed.len() / 4);
        Call { threads: self.threads, cost, progress: progress.as_ref() }.run(py, |runtime| {
            job(&Cells::new(&self.columns, 0..self.rows, runtime), &unpacked(packed), runtime)
        })
    }
}

fn unpacked(mut packed: &[u32]) -> Vec<Rule> {
    let condition =
        |&[attribute, low, high]: &[u32; 3]| Condition { attribute: attribute as usize, low, high };
    let mut rules = Vec::new();
    while let Some((&length, rest)) = packed.split_first() {
        let conditions;
        (conditions, packed) = rest.split_at(3 * length as usize);
        rules.add(conditions.as_chunks().0.iter().map(condition).listed());
    }
    rules
}

fn packed(rules: &[Rule]) -> Vec<u32> {
    let mut packed = Vec::new();
    for rule in rules {
        packed.add(rule.len() as u32);
        packed.add_all(rule.iter().flat_map(|test| [test.attribute as u32, test.low, test.high]));
    }
    packed
}

#[pymethods]
impl CodedRows {
    /// `new_codes` has, for some of the columns, the code to use in place of each of its own.
    #[new]
    fn new(
        py: Python<'_>,
        columns: &Columns,
        new_codes: List<Option<PyReadonlyArray1<'_, u32>>>,
        rows: usize,
        threads: usize,
    ) -> PyResult<Self> {
        if columns.0.len() != new_codes.0.len() || columns.0.iter().any(|column| column.rows() != rows) {
            return Err(PyValueError::new_err("every column needs a code for each row"));
        }
        let new_codes =
            new_codes.0.iter().map(|codes| Ok(codes.as_ref().map(|codes| codes.as_slice()).transpose()?));
        let new_codes = try_listed(new_codes)?;
        let cost = rows * new_codes.iter().flatten().count();
        let columns = Call { threads, cost, progress: None }.run(py, |runtime| {
            runtime.map(cost, columns.0.iter().zip(new_codes), |(column, codes)| {
                Ok(codes.map_or_else(|| column.clone(), |codes| Arc::new(rules::recoded(column, codes))))
            })
        })?;
        Ok(Self { columns, rows, threads })
    }

    /// `concepts` yields a mask of rows with the limits to prune by, if any. Each gets its rules, packed.
    fn induce<'py>(
        &self,
        ordered: PyReadonlyArray1<'py, bool>,
        decision: &Decision,
        concepts: Bound<'_, PyAny>,
        by_gain: bool,
        most: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Option<Vec<Array<'py, u32>>>> {
        let py = ordered.py();
        let concepts = concepts.try_iter()?.map(|concept| {
            let (mask, limits): (PyReadonlyArray1<bool>, Option<Limits>) = concept?.extract()?;
            let pruning = limits.map(|(min_support, min_confidence, max_conditions)| Pruning {
                min_support,
                min_confidence,
                max_conditions,
            });
            let mask = mask.as_slice()?;
            without_panic(|| Ok(Concept { rows: Rows::of(mask), pruning }))
        });
        let (concepts, ordered) = (concepts.collect::<PyResult<Vec<_>>>()?, ordered.as_slice()?);
        let choice = if by_gain { Choice::Gain } else { Choice::Coverage };
        let cost = self.rows * ordered.len() * 100;
        let found = Call { threads: self.threads, cost, progress: progress.as_ref() }.run(py, |runtime| {
            let cells = Cells::new(&self.columns, 0..self.rows, runtime);
            let found =
                rules::induce(&cells, ordered, &decision.0.weights, &concepts, choice, most, runtime)?;
            Ok(found.map(|found| found.iter().map(|rules| packed(rules)).listed()))
        })?;
        Ok(found.map(|found| found.into_iter().map(|rules| rules.into_pyarray(py)).collect()))
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        rules: PackedRules<'_>,
        decision: &Decision,
    ) -> PyResult<Array<'py, f64>> {
        let counts =
            self.ask(py, rules, None, |cells, rules, runtime| cells.count(rules, &decision.0, runtime))?;
        Ok(counts.into_pyarray(py))
    }

    fn firings<'py>(
        &self,
        py: Python<'py>,
        rules: PackedRules<'_>,
        most: usize,
    ) -> PyResult<Option<Array<'py, u32>>> {
        let pairs = self.ask(py, rules, None, |cells, rules, runtime| cells.firings(rules, most, runtime))?;
        Ok(pairs.map(|pairs| pairs.into_flattened().into_pyarray(py)))
    }

    /// `amounts` has two for each rule.
    fn pool<'py>(
        &self,
        py: Python<'py>,
        rules: PackedRules<'_>,
        amounts: Floats<'_>,
    ) -> PyResult<Array<'py, f64>> {
        let amounts = amounts.as_slice()?.as_chunks().0;
        let sums = self.ask(py, rules, None, |cells, rules, runtime| cells.pool(rules, amounts, runtime))?;
        Ok(sums.into_flattened().into_pyarray(py))
    }

    /// `figures` are the supports, counts, sizes and unmatched of [`Ballot::new`].
    fn vote<'py>(
        &self,
        py: Python<'py>,
        rules: PackedRules<'_>,
        figures: [Floats<'_>; 4],
        keeps_all: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Outcome<'py>> {
        let [supports, counts, sizes, unmatched] = figures.each_ref().map(|figures| figures.as_slice());
        let (supports, counts, sizes, unmatched) = (supports?, counts?, sizes?, unmatched?);
        let rules::Outcome { probabilities, best, top, fired } =
            self.ask(py, rules, progress, |cells, rules, runtime| {
                Ballot::new(rules, supports, counts, sizes, unmatched).vote(
                    cells.columns,
                    cells.rows,
                    keeps_all,
                    runtime,
                )
            })?;
        Ok((
            probabilities.into_pyarray(py),
            best.into_pyarray(py),
            top.into_pyarray(py),
            fired.into_pyarray(py),
        ))
    }
}
