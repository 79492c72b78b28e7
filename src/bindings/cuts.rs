//! The cuts of numeric columns.

use pyo3::prelude::*;

use super::call::Call;
use super::columns::{Columns, Decision};
use crate::reduction::cuts::{self, Method};
use crate::table::Table;

/// For each column, the last code below each cut.
#[pyfunction]
pub fn find_cuts(
    py: Python<'_>,
    columns: &Columns,
    decision: &Decision,
    method: &str,
    bins: u32,
    threads: usize,
    progress: Option<Py<PyAny>>,
) -> PyResult<Vec<Vec<u32>>> {
    let methods = [
        ("mdl", Method::Mdl),
        ("global", Method::Discernibility { local: false }),
        ("local", Method::Discernibility { local: true }),
        ("quantile", Method::Quantiles { bins }),
    ];
    let (method, table) =
        (super::named(&methods, method)?, Table::new(columns.0.clone(), decision.0.clone())?);
    let call = Call { threads, cost: table.rows() * table.columns.len() * 50, progress: progress.as_ref() };
    call.run(py, |runtime| cuts::cuts(&table, method, runtime))
}
