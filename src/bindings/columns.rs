//! Encoded columns, to and from NumPy.

use std::sync::Arc;

use ndarray::ArrayView2;
use numpy::{Element, IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, ToPyArray};
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::call::Call;
use crate::runtime::{Result, Runtime};
use crate::table::{self, Codes, Column, Domain, Number};

type Encoder<'a> = Box<dyn FnOnce(&Runtime) -> Result<Vec<Column>> + Send + 'a>;

/// A borrowed array of any number type, with the values that stand for missing cells.
trait Block {
    fn cells(&self) -> usize;
    fn encoder(&self) -> Encoder<'_>;
}

impl<T: Number + Element> Block for (PyReadonlyArray2<'_, T>, Vec<T>) {
    fn cells(&self) -> usize {
        self.0.as_array().len()
    }

    fn encoder(&self) -> Encoder<'_> {
        let (cells, missing): (ArrayView2<T>, _) = (self.0.as_array(), &self.1);
        Box::new(move |runtime| table::encode(cells, missing, runtime))
    }
}

fn borrow<'py>(array: &Bound<'py, PyAny>, missing: &Bound<'py, PyAny>) -> PyResult<Box<dyn Block + 'py>> {
    macro_rules! try_types {
        ($($type:ty),*) => {$(
            if let Ok(array) = array.cast::<PyArray2<$type>>() {
                let missing: Vec<$type> = missing.try_iter()?.map(|value| value?.extract()).collect::<PyResult<_>>()?;
                return Ok(Box::new((array.try_readonly()?, missing)));
            }
        )*};
    }
    try_types!(f64, i64, u8, i8, f32, i32, i16, u16, u32, u64);
    Err(PyTypeError::new_err("expected a 2-D array of integers or floats"))
}

pub fn codes_to_numpy<'py>(py: Python<'py>, codes: Codes) -> Bound<'py, PyAny> {
    match codes {
        Codes::U8(codes) => codes.into_pyarray(py).into_any(),
        Codes::U16(codes) => codes.into_pyarray(py).into_any(),
        Codes::U32(codes) => codes.into_pyarray(py).into_any(),
    }
}

#[pyclass(frozen, module = "roughrs._core")]
pub struct Columns(pub Vec<Arc<Column>>);

impl Columns {
    fn get(&self, position: usize) -> PyResult<&Arc<Column>> {
        self.0.get(position).ok_or_else(|| PyIndexError::new_err("no such column"))
    }
}

#[pymethods]
impl Columns {
    #[new]
    fn new<'py>(
        py: Python<'py>,
        blocks: Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>)>,
        threads: usize,
    ) -> PyResult<Self> {
        let blocks: Vec<_> =
            blocks.iter().map(|(array, missing)| borrow(array, missing)).collect::<PyResult<_>>()?;
        let cells: usize = blocks.iter().map(|block| block.cells()).sum();
        let encoders: Vec<_> = blocks.iter().map(|block| block.encoder()).collect();
        let call = Call { threads, cost: cells * 10, progress: None };
        let columns = call.run(py, |runtime| runtime.map(cells * 2, encoders, |encode| encode(runtime)))?;
        Ok(Self(columns.into_iter().flatten().map(Arc::new).collect()))
    }

    #[staticmethod]
    fn concat(parts: Vec<PyRef<'_, Self>>) -> Self {
        Self(parts.iter().flat_map(|part| part.0.iter().cloned()).collect())
    }

    fn take(&self, positions: Vec<usize>) -> PyResult<Self> {
        positions.into_iter().map(|position| self.get(position).cloned()).collect::<PyResult<_>>().map(Self)
    }

    fn select_rows(&self, py: Python<'_>, rows: PyReadonlyArray1<'_, u32>, threads: usize) -> PyResult<Self> {
        let rows = rows.as_slice()?;
        let cost = rows.len() * self.0.len() * 4;
        let call = Call { threads, cost, progress: None };
        call.run(py, |runtime| runtime.map(cost, &self.0, |column| Ok(Arc::new(column.select(rows)))))
            .map(Self)
    }

    /// These codes, standing for the values of `levels` instead: how a pickled table comes back.
    fn with_levels(&self, levels: &Self) -> PyResult<Self> {
        let columns = self.0.iter().zip(&levels.0).map(|(coded, values)| {
            let (levels, domain) = (values.levels.clone(), values.domain);
            let column =
                Column { codes: coded.codes.clone(), levels, domain, has_missing: coded.has_missing };
            (column.width() == coded.width()).then(|| Arc::new(column))
        });
        columns.collect::<Option<_>>().map(Self).ok_or_else(|| PyValueError::new_err("the table is damaged"))
    }

    /// A row for each column: different values, missing cells, whether whole, least, greatest, and their gap.
    fn summary<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<f64>> {
        let describe = |column: &Arc<Column>| {
            let (least, greatest, span) = match column.levels[..] {
                [] => (0.0, 0.0, 0.0),
                [least, .., greatest] | [least @ greatest] => {
                    let domain = column.domain;
                    (domain.value(least), domain.value(greatest), 2.0 * domain.half_gap(least, greatest))
                }
            };
            [
                column.levels.len() as f64,
                column.missing_cells() as f64,
                f64::from(column.is_whole()),
                least,
                greatest,
                span,
            ]
        };
        ndarray::Array2::from(self.0.iter().map(describe).collect::<Vec<_>>()).into_pyarray(py)
    }

    fn codes<'py>(&self, py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        Ok(codes_to_numpy(py, self.get(position)?.codes.clone()))
    }

    fn levels<'py>(&self, py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        let column = self.get(position)?;
        let bits: Vec<u64> = column.levels.iter().map(|&key| column.domain.bits(key)).collect();
        Ok(match column.domain {
            Domain::Signed => bytemuck::cast_slice::<u64, i64>(&bits).to_pyarray(py).into_any(),
            Domain::Float => bytemuck::cast_slice::<u64, f64>(&bits).to_pyarray(py).into_any(),
            Domain::Unsigned => bits.into_pyarray(py).into_any(),
        })
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

#[pyclass(frozen, module = "roughrs._core")]
pub struct Decision(pub Arc<table::Decision>);

#[pymethods]
impl Decision {
    /// The classes are the codes of the first of `columns`.
    #[new]
    fn new(py: Python<'_>, columns: &Columns, weights: Option<PyReadonlyArray1<'_, f64>>) -> PyResult<Self> {
        let (classes, weights) =
            (columns.get(0)?, weights.as_ref().map(|weights| weights.as_slice()).transpose()?);
        Call::PLAIN
            .run(py, |_| table::Decision::new(classes, weights))
            .map(|decision| Self(Arc::new(decision)))
    }
}
