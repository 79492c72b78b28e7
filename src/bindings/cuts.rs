//! The cuts of numeric columns.

use numpy::IntoPyArray;
use pyo3::prelude::*;

use super::call::{Call, to_python};
use super::columns::{Columns, Decision};
use crate::reduction::cuts::{self, Method};
use crate::runtime::Listed;

/// For each column, the last code below each cut.
#[pyfunction]
pub fn find_cuts<'py>(
    py: Python<'py>,
    columns: &Columns,
    decision: &Decision,
    method: &str,
    bins: u32,
    threads: usize,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let methods = [
        ("mdl", Method::Mdl),
        ("global", Method::Discernibility { local: false }),
        ("local", Method::Discernibility { local: true }),
        ("quantile", Method::Quantiles { bins }),
    ];
    let (method, table) = (super::named(&methods, method)?, columns.table(decision)?);
    let call = Call { threads, cost: table.rows() * table.columns.len() * 50, progress: progress.as_ref() };
    let cuts = call.run(py, |runtime| cuts::cuts(&table, method, runtime))?;
    to_python(py, || Ok(cuts.into_iter().map(|cuts| cuts.into_pyarray(py)).listed()))
}
