//! Delimited text, to NumPy.

use numpy::IntoPyArray;
use pyo3::prelude::*;

use super::call::{Call, to_python};
use super::columns::{List, codes_to_numpy, try_listed};
use super::texts::strings;
use crate::table::delimited::{self, Dialect, Layout, SheetColumn};

type Cells<'py> = (Bound<'py, PyAny>, Vec<Py<PyAny>>);

fn to_numpy(py: Python<'_>, column: SheetColumn) -> PyResult<Cells<'_>> {
    let (numbers, others) = match column {
        SheetColumn::Labels(codes, labels) => {
            return Ok((codes_to_numpy(py, codes), strings(py, labels.labels())?));
        }
        SheetColumn::I8(values, others) => (values.into_pyarray(py).into_any(), others),
        SheetColumn::I32(values, others) => (values.into_pyarray(py).into_any(), others),
        SheetColumn::I64(values, others) => (values.into_pyarray(py).into_any(), others),
        SheetColumn::F64(values, others) => (values.into_pyarray(py).into_any(), others),
    };
    Ok((numbers, strings(py, others.iter().map(String::as_bytes))?))
}

/// Each column, and the line of each row. A column is unsigned codes and their labels, or else numbers
/// and the cells that are none, which stand among them as NaN or the least integer.
#[pyfunction]
pub fn read_delimited<'py>(
    py: Python<'py>,
    text: &[u8],
    dialect: (u8, Option<u8>, bool, Option<List<String>>, bool),
    decimal: u8,
    skip: usize,
    as_labels: List<bool>,
    threads: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let (delimiter, comment, backslashes, omitted, wraps) = dialect;
    let dialect = Dialect { delimiter, comment, backslashes, omitted: omitted.map(|values| values.0), wraps };
    let layout = Layout { dialect, decimal, skip, as_labels: as_labels.0 };
    let call = Call { threads, cost: text.len() * 5, progress: None };
    let sheet = call.run(py, |runtime| delimited::read(text, &layout, runtime))?;
    let columns = sheet.columns.into_iter().map(|column| to_numpy(py, column));
    to_python(py, || Ok((try_listed(columns)?, sheet.lines.into_pyarray(py))))
}
