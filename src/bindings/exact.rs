//! Every reduct, the shortest ones, and the minimal clauses.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::call::to_python;
use super::columns::{List, try_listed};
use super::named;
use super::problem::Problem;
use crate::reduction::exact::{Listing, Request, Wanted};
use crate::runtime::Error;

const WANTED: [(&str, Wanted); 3] =
    [("all", Wanted::All), ("shortest", Wanted::Shortest), ("clauses", Wanted::Clauses)];

#[derive(IntoPyObject)]
pub struct Listed<'py> {
    /// "whole", or what was passed: "limit" or "budget".
    ending: &'static str,
    /// Tuples of names.
    subsets: Vec<Bound<'py, PyTuple>>,
    squashed: Vec<(usize, usize)>,
}

#[pyfunction]
pub fn list_subsets<'py>(
    problem: &Bound<'py, Problem>,
    names: List<Bound<'py, PyAny>>,
    wanted: &str,
    include: Vec<usize>,
    bounds: (usize, usize, u64),
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    if names.0.len() != problem.get().attributes() {
        return Err(Error::Invalid("every attribute needs a name".into()).into());
    }
    let (max_size, limit, budget) = bounds;
    let request = Request { wanted: named(&WANTED, wanted)?, include, max_size, limit, budget };
    let (py, problem) = (problem.py(), problem.get());
    // Even a tiny table can take for ever, so the call must always be open to Ctrl-C.
    let (listing, squashed) = problem
        .ask(py, 1 << 20, progress, |core| Ok((core.list(problem.objective, &request)?, core.squashed())))?;
    let (ending, sets) = match listing {
        Listing::Whole(sets) => ("whole", sets),
        Listing::PastLimit => ("limit", Vec::new()),
        Listing::PastBudget => ("budget", Vec::new()),
    };
    let tuples = sets.iter().map(|set| PyTuple::new(py, set.iter().map(|&attribute| &names.0[attribute])));
    to_python(py, || Ok(Listed { ending, subsets: try_listed(tuples)?, squashed }))
}
