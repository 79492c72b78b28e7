//! Delimited text, to NumPy.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use super::call::Call;
use super::columns::codes_to_numpy;
use crate::table::delimited::{self, Dialect, Layout, Numbers, SheetColumn};

type Cells<'py> = (Bound<'py, PyAny>, Vec<String>);

fn to_numpy(py: Python<'_>, column: SheetColumn) -> Cells<'_> {
    match column {
        SheetColumn::Labels { labels, codes } => (codes_to_numpy(py, codes), labels),
        SheetColumn::Numbers(Numbers { values, are_integers: true, others }) => {
            let integers =
                values.into_iter().map(|value| if value.is_nan() { i64::MIN } else { value as i64 });
            (integers.collect::<Vec<_>>().into_pyarray(py).into_any(), others)
        }
        SheetColumn::Numbers(Numbers { values, others, .. }) => (values.into_pyarray(py).into_any(), others),
    }
}

/// Each column, and the line of each row. A column is unsigned codes and their labels, or else numbers
/// and the cells that are none, which stand among them as NaN or the least integer.
#[pyfunction]
pub fn read_delimited<'py>(
    py: Python<'py>,
    text: &[u8],
    dialect: (u8, Option<u8>, bool, Option<Vec<String>>, bool),
    decimal: u8,
    skip: usize,
    as_labels: Vec<bool>,
    threads: usize,
) -> PyResult<(Vec<Cells<'py>>, Bound<'py, PyArray1<u32>>)> {
    let (delimiter, comment, backslashes, omitted, wraps) = dialect;
    let dialect = Dialect { delimiter, comment, backslashes, omitted, wraps };
    let layout = Layout { dialect, decimal, skip, as_labels };
    let call = Call { threads, cost: text.len() * 5, progress: None };
    let sheet = call.run(py, |runtime| delimited::read(text, &layout, runtime))?;
    Ok((sheet.columns.into_iter().map(|column| to_numpy(py, column)).collect(), sheet.lines.into_pyarray(py)))
}
