//! The cuts of numeric columns.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use super::call::Call;
use super::columns::{Columns, Decision};
use crate::reduction::cuts::{self, Method};
use crate::table::Table;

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
) -> PyResult<Vec<Bound<'py, PyArray1<u32>>>> {
    let methods = [
        ("mdl", Method::Mdl),
        ("global", Method::Discernibility { local: false }),
        ("local", Method::Discernibility { local: true }),
        ("quantile", Method::Quantiles { bins }),
    ];
    let (method, table) =
        (super::named(&methods, method)?, Table::new(columns.0.clone(), decision.0.clone())?);
    let call = Call { threads, cost: table.rows() * table.columns.len() * 50, progress: progress.as_ref() };
    let cuts = call.run(py, |runtime| cuts::cuts(&table, method, runtime))?;
    Ok(cuts.into_iter().map(|cuts| cuts.into_pyarray(py)).collect())
}
