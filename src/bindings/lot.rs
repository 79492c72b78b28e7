//! Many small tables searched in one call, so that none pays for a trip through Python.

use std::sync::Arc;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use super::call::Call;
use super::columns::{Columns, List};
use super::problem::{Outcome, Problem};
use crate::reduction::{self, Options};
use crate::runtime::{Error, Listed, Runtime};
use crate::table::{Decision, Table};

/// Reduces unweighted tables under the relation and the measure of `like`. A refused one gives None.
///
/// Each of `tables` is where its columns start in `columns`, and the place of its decision in `classes`.
/// `in_play` counts from that start.
#[pyfunction]
pub fn reduce_lot(
    like: &Bound<'_, Problem>,
    columns: &Columns,
    classes: &Columns,
    tables: Vec<(usize, usize)>,
    in_play: List<usize>,
    search: (f64, Option<usize>, Vec<usize>, bool),
    progress: Option<Py<PyAny>>,
) -> PyResult<Vec<Option<Outcome>>> {
    let (scene, objective) = (like.get().scene.get(), like.get().objective);
    let (tolerance, max_size, include, start_from_core) = search;
    let options = Options { tolerance, max_size, include, start_from_core, ..Options::default() };
    let last = in_play.0.iter().copied().max().unwrap_or(0);
    if tables
        .iter()
        .any(|&(start, place)| start.saturating_add(last) >= columns.0.len() || place >= classes.0.len())
    {
        return Err(PyIndexError::new_err("no such column"));
    }
    let reduce = |(start, place): (usize, usize), runtime: &Runtime| {
        let attributes = in_play.0.iter().map(|&position| columns.0[start + position].clone()).listed();
        let table = Table::new(attributes, Arc::new(Decision::new(&classes.0[place], None)?))?;
        let problem = reduction::Problem::new(&table, &scene.relation, objective, runtime)?;
        Ok(Outcome::new(problem.reduce(&options)?, problem.goal, problem.squashed()))
    };
    Call { threads: scene.threads, cost: usize::MAX, progress: progress.as_ref() }.run(like.py(), |runtime| {
        runtime.map(usize::MAX, tables, |table| match reduce(table, runtime) {
            Err(Error::Invalid(_)) => Ok(None),
            outcome => outcome.map(Some),
        })
    })
}
