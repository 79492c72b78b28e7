//! Numbered groups of rows, and measures of their class counts.

use numpy::{
    AllowTypeChange, IntoPyArray, PyArray1, PyArray2, PyArrayLikeDyn, PyArrayMethods, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::call::{Call, without_panic};
use super::columns::Columns;
use crate::relation::Groups;
use crate::relation::distribution::Distribution;
use crate::runtime::Listed;
use crate::table::MAX_ROWS;

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// Each row's group, numbered as first seen, and each group's first row.
#[pyfunction]
pub fn group_rows<'py>(
    py: Python<'py>,
    columns: &Columns,
    rows: usize,
) -> PyResult<(Array<'py, i64>, Array<'py, i64>)> {
    let columns = without_panic(|| Ok(columns.0.iter().map(|column| &**column).listed()))?;
    if rows > MAX_ROWS || columns.iter().any(|column| column.rows() != rows) {
        return Err(PyValueError::new_err(format!(
            "columns must be equally long, with at most {MAX_ROWS} rows"
        )));
    }
    // One thread does it, so it leaves the caller's only if it may last long enough for a Ctrl-C.
    let call = Call { cost: rows * columns.len() / 256, ..Call::PLAIN };
    let [numbers, firsts] = call.run(py, |runtime| {
        let Groups { numbers, firsts } = Groups::new(&columns, rows, runtime)?;
        Ok([numbers, firsts].map(|values| values.into_iter().map(i64::from).listed()))
    })?;
    Ok((numbers.into_pyarray(py), firsts.into_pyarray(py)))
}

/// Up to this many counts, a copy is quicker than a checked borrow.
const FEW_CELLS: usize = 1024;

/// Evaluates `$body` on a matrix of counts: rows of 64-bit integers as they are, and all else as floats.
macro_rules! with_counts {
    ($distribution:expr, $counts:ident => $body:expr) => {
        if let Some(array) =
            $distribution.cast::<PyArray2<i64>>().ok().filter(|array| array.is_c_contiguous())
        {
            let (groups, classes, copied, borrowed);
            (groups, classes) = (array.shape()[0], array.shape()[1]);
            let cells = if groups * classes <= FEW_CELLS {
                copied = array.to_vec()?;
                &copied[..]
            } else {
                borrowed = array.try_readonly()?;
                borrowed.as_slice()?
            };
            let $counts = Distribution { cells, groups, classes };
            without_panic(|| Ok($body))?
        } else {
            let (cells, groups, classes) = as_floats($distribution)?;
            let $counts = Distribution { cells: &cells[..], groups, classes };
            without_panic(|| Ok($body))?
        }
    };
}

fn as_floats(distribution: &Bound<'_, PyAny>) -> PyResult<(Vec<f64>, usize, usize)> {
    let array: PyArrayLikeDyn<f64, AllowTypeChange> = distribution.extract()?;
    let &[groups, classes] = array.shape() else {
        return Err(PyValueError::new_err("`distribution` must be 2-D, with a row for each group"));
    };
    let cells = array.as_array();
    Ok((without_panic(|| Ok(cells.iter().copied().listed()))?, groups, classes))
}

/// The mean entropy of the groups in bits, weighted by size.
#[pyfunction]
pub fn entropy(distribution: &Bound<'_, PyAny>, n_elements: f64) -> PyResult<f64> {
    Ok(with_counts!(distribution, counts => counts.entropy(n_elements.max(f64::MIN_POSITIVE))))
}

/// The mean Gini impurity of the groups, weighted by size.
#[pyfunction]
pub fn gini_impurity(distribution: &Bound<'_, PyAny>, n_elements: f64) -> PyResult<f64> {
    Ok(with_counts!(distribution, counts => counts.gini(n_elements.max(f64::MIN_POSITIVE))))
}

/// The pairs of rows that share a group and differ in class.
#[pyfunction]
pub fn conflicts_count(distribution: &Bound<'_, PyAny>, n_elements: &Bound<'_, PyAny>) -> PyResult<f64> {
    let _ = n_elements;
    Ok(with_counts!(distribution, counts => counts.conflicts()))
}

#[pyfunction]
pub fn groups_purity<'py>(distribution: &Bound<'py, PyAny>) -> PyResult<Array<'py, i8>> {
    Ok(with_counts!(distribution, counts => counts.purity()).into_pyarray(distribution.py()))
}

#[pyfunction]
pub fn groups_mixture<'py>(distribution: &Bound<'py, PyAny>) -> PyResult<Array<'py, i64>> {
    let masks = with_counts!(distribution, counts => (counts.classes <= 63).then(|| counts.mixture()));
    let masks =
        masks.ok_or_else(|| PyValueError::new_err("a mask holds at most 63 classes; merge some of them"))?;
    Ok(masks.into_pyarray(distribution.py()))
}
