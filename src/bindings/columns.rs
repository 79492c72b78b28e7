//! Encoded columns, to and from NumPy.

use std::sync::Arc;

use ndarray::ArrayView2;
use numpy::{Element, IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::call::{Call, without_panic};
use crate::runtime::{Grow, Listed, Result, Runtime, copied, with_room};
use crate::table::{self, Codes, Column, Domain, Number, Table};

type Encoder<'a> = Box<dyn FnOnce(&Runtime) -> Result<Vec<Column>> + Send + 'a>;

/// A borrowed array of any number type, with the values that stand for missing cells.
trait Block {
    /// A guess at the nanoseconds that encoding takes.
    fn cost(&self) -> usize;
    fn encoder(&self) -> Encoder<'_>;
}

impl<T: Number + Element> Block for (PyReadonlyArray2<'_, T>, Vec<T>) {
    fn cost(&self) -> usize {
        self.0.as_array().len().saturating_mul(if T::DOMAIN == Domain::Float {
            6
        } else {
            size_of::<T>().min(4)
        })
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

/// As `collect`, but it raises MemoryError.
pub fn try_listed<T>(items: impl ExactSizeIterator<Item = PyResult<T>>) -> PyResult<Vec<T>> {
    let mut listed = without_panic(|| Ok(with_room(items.len())))?;
    for item in items {
        listed.push(item?);
    }
    Ok(listed)
}

/// An argument that may be long. PyO3 aborts where it has no memory for a `Vec`.
pub struct List<T>(pub Vec<T>);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for List<T> {
    type Error = PyErr;

    fn extract(items: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let places = 0..items.len()?;
        try_listed(places.map(|place| items.get_item(place)?.extract::<T>().map_err(Into::into))).map(Self)
    }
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
    pub fn table(&self, decision: &Decision) -> PyResult<Table> {
        without_panic(|| Table::new(copied(&self.0), decision.0.clone()))
    }

    fn get(&self, position: usize) -> PyResult<&Arc<Column>> {
        self.0.get(position).ok_or_else(|| PyIndexError::new_err("no such column"))
    }
}

#[pymethods]
impl Columns {
    #[new]
    fn new<'py>(
        py: Python<'py>,
        blocks: List<(Bound<'py, PyAny>, Bound<'py, PyAny>)>,
        threads: usize,
    ) -> PyResult<Self> {
        let blocks = try_listed(blocks.0.iter().map(|(array, missing)| borrow(array, missing)))?;
        let encoders = try_listed(blocks.iter().map(|block| Ok(block.encoder())))?;
        let cost = blocks.iter().fold(0, |cost: usize, block| cost.saturating_add(block.cost()));
        Call { threads, cost, progress: None }.run(py, |runtime| {
            let mut columns = Vec::new();
            for part in runtime.map(cost, encoders, |encode| encode(runtime))? {
                columns.add_all(part.into_iter().map(Arc::new));
            }
            Ok(Self(columns))
        })
    }

    #[staticmethod]
    fn concat(parts: Vec<PyRef<'_, Self>>) -> PyResult<Self> {
        without_panic(|| Ok(Self(parts.iter().flat_map(|part| part.0.iter().cloned()).listed())))
    }

    fn take(&self, positions: List<usize>) -> PyResult<Self> {
        try_listed(positions.0.into_iter().map(|position| self.get(position).cloned())).map(Self)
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
        let restore = |(coded, values): (&Arc<Column>, &Arc<Column>)| {
            if coded.levels.len() != values.levels.len() {
                return Err(PyValueError::new_err("the table is damaged"));
            }
            without_panic(|| {
                let (codes, levels) = (coded.codes.clone(), copied(&values.levels));
                Ok(Arc::new(Column { codes, levels, domain: values.domain, has_missing: coded.has_missing }))
            })
        };
        try_listed(self.0.iter().zip(&levels.0).map(restore)).map(Self)
    }

    /// A row for each column: different values, missing cells, whether whole, least, greatest, and their gap.
    fn summary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let describe = |column: &Arc<Column>| {
            let (least, greatest, span) = match column.levels[..] {
                [] => (0.0, 0.0, 0.0),
                [least, .., greatest] | [least @ greatest] => {
                    let domain = column.domain;
                    (domain.value(least), domain.value(greatest), 2.0 * domain.half_gap(least, greatest))
                }
            };
            let (distinct, missing) = (column.levels.len() as f64, column.missing_cells() as f64);
            [distinct, missing, f64::from(column.is_whole()), least, greatest, span]
        };
        let rows = Call::PLAIN.run(py, |_| Ok(self.0.iter().map(describe).listed()))?;
        Ok(ndarray::Array2::from(rows).into_pyarray(py))
    }

    fn codes<'py>(&self, py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        let column = self.get(position)?;
        Ok(codes_to_numpy(py, without_panic(|| Ok(column.codes.clone()))?))
    }

    fn levels<'py>(&self, py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyAny>> {
        let column = self.get(position)?;
        let bits = without_panic(|| Ok(column.levels.iter().map(|&key| column.domain.bits(key)).listed()))?;
        Ok(match column.domain {
            Domain::Signed => bytemuck::cast_vec::<u64, i64>(bits).into_pyarray(py).into_any(),
            Domain::Float => bytemuck::cast_vec::<u64, f64>(bits).into_pyarray(py).into_any(),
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
