//! Nearest rows for the classifiers, and the selection of attributes and prototypes by OWA.

use ndarray::ArrayView2;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use super::call::{Call, without_panic};
use super::columns::{Columns, Decision, List, try_listed};
use super::named;
use super::scene::Scene;
use crate::granularity::{Measure, TNorm};
use crate::neighborhood::nearest::{self, Chart, Index, Metric, Points};
use crate::neighborhood::{Combine, Fuzzy, OwaScorer, Relation, Similarity};
use crate::reduction::Problem;
use crate::runtime::{Error, Listed, Result, Runtime, copied};

type Array<'py, T> = Bound<'py, PyArray1<T>>;

#[derive(FromPyObject)]
pub enum MetricSetting {
    /// As in [`Metric::Minkowski`].
    Minkowski(f64, f64, f64),
    /// The way to combine linear similarities.
    Fuzzy(String),
}

impl MetricSetting {
    fn read(self, attributes: usize) -> PyResult<Metric> {
        Ok(match self {
            Self::Minkowski(power, divisor, root) => Metric::Minkowski { power, divisor, root },
            Self::Fuzzy(name) => {
                let combine = named(&Combine::NAMED, &name)?;
                Metric::fuzzy(Fuzzy { similarity: Similarity::Linear, combine }, attributes)
            }
        })
    }
}

#[derive(FromPyObject)]
pub enum Queries<'py> {
    Points(PyReadonlyArray2<'py, f64>),
    Rows(PyRef<'py, Columns>),
}

fn points(array: ArrayView2<f64>) -> Points {
    let cells = array.as_slice().map_or_else(|| array.iter().copied().listed(), copied);
    Points { cells, width: array.ncols() }
}

fn pairs_call(rows: usize, cells: usize, threads: usize, progress: &Option<Py<PyAny>>) -> Call<'_> {
    Call { threads, cost: rows.saturating_mul(cells), progress: progress.as_ref() }
}

#[pyclass(frozen, module = "roughrs._core")]
pub struct Nearest {
    index: Index,
    /// If the index is of a table rather than of points.
    chart: Option<Chart>,
}

impl Nearest {
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        queries: Queries<'_>,
        threads: usize,
        progress: Option<Py<PyAny>>,
        question: impl FnOnce(&Points, &Runtime) -> Result<T> + Send,
    ) -> PyResult<T> {
        let Index { rows, width, .. } = self.index;
        let call = |queries| pairs_call(queries, rows * (width + 8) / 4 + 1000, threads, &progress);
        match (queries, &self.chart) {
            (Queries::Points(array), None) if array.as_array().ncols() == width => {
                let array = array.as_array();
                call(array.nrows()).run(py, |runtime| question(&points(array), runtime))
            }
            (Queries::Rows(columns), Some(chart)) if columns.0.len() == width => {
                let columns = &columns.0;
                call(columns[0].rows()).run(py, |runtime| question(&chart.place(columns, runtime)?, runtime))
            }
            _ => {
                Err(Error::Invalid(format!("the new rows need the {width} columns that were fitted")).into())
            }
        }
    }
}

#[pymethods]
impl Nearest {
    #[staticmethod]
    fn of_table(py: Python<'_>, scene: &Scene, by_class: bool) -> PyResult<Self> {
        let Scene { table, relation, threads, .. } = scene;
        pairs_call(table.rows(), table.columns.len() * 20, *threads, &None).run(py, |runtime| {
            let chart = Chart::new(table, relation, runtime)?;
            let points = chart.place(&table.columns, runtime)?;
            Ok(Self {
                index: Index::new(&points, &table.decision.classes, by_class, chart.metric, runtime)?,
                chart: Some(chart),
            })
        })
    }

    #[staticmethod]
    fn of_points(
        cells: PyReadonlyArray2<'_, f64>,
        classes: PyReadonlyArray1<'_, u32>,
        metric: MetricSetting,
    ) -> PyResult<Self> {
        let (array, classes) = (cells.as_array(), classes.as_slice()?);
        let metric = metric.read(array.ncols())?;
        pairs_call(10, array.len(), 0, &None).run(cells.py(), |runtime| {
            Ok(Self { index: Index::new(&points(array), classes, true, metric, runtime)?, chart: None })
        })
    }

    fn counts<'py>(
        &self,
        py: Python<'py>,
        queries: Queries<'_>,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Array<'py, u32>> {
        let counts =
            self.ask(py, queries, threads, progress, |points, runtime| self.index.counts(points, runtime))?;
        Ok(counts.into_pyarray(py))
    }

    fn ties<'py>(
        &self,
        py: Python<'py>,
        queries: Queries<'_>,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Array<'py, u32>> {
        let counts =
            self.ask(py, queries, threads, progress, |points, runtime| self.index.ties(points, runtime))?;
        Ok(counts.into_pyarray(py))
    }

    fn owa<'py>(
        &self,
        py: Python<'py>,
        queries: Queries<'_>,
        weightings: List<(PyReadonlyArray1<'_, f64>, PyReadonlyArray1<'_, f64>)>,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Array<'py, f64>> {
        let weightings = weightings.0.iter().map(|(own, others)| Ok([own.as_slice()?, others.as_slice()?]));
        let weightings = try_listed(weightings)?;
        let sums = self.ask(py, queries, threads, progress, |points, runtime| {
            self.index.owa(points, &weightings, runtime)
        })?;
        Ok(sums.into_flattened().into_pyarray(py))
    }

    fn neighbors<'py>(
        &self,
        py: Python<'py>,
        queries: Queries<'_>,
        count: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<(Array<'py, f64>, Array<'py, u32>)> {
        let hits = self
            .ask(py, queries, 0, progress, |points, runtime| self.index.neighbors(points, count, runtime))?;
        let (distances, rows) = without_panic(|| {
            Ok((hits.iter().map(|hit| hit.0).listed(), hits.iter().map(|hit| hit.1).listed()))
        })?;
        Ok((distances.into_pyarray(py), rows.into_pyarray(py)))
    }
}

#[pyfunction]
pub fn hits_by_prefix<'py>(
    cells: PyReadonlyArray2<'py, f64>,
    classes: PyReadonlyArray1<'_, u32>,
    order: PyReadonlyArray1<'_, u32>,
    metric: MetricSetting,
    progress: Option<Py<PyAny>>,
) -> PyResult<Array<'py, i64>> {
    let (py, array, classes, order) = (cells.py(), cells.as_array(), classes.as_slice()?, order.as_slice()?);
    let metric = metric.read(array.ncols())?;
    let hits = pairs_call(order.len(), array.len(), 0, &progress)
        .run(py, |runtime| nearest::hits_by_prefix(&points(array), classes, order, metric, runtime))?;
    Ok(hits.into_pyarray(py))
}

/// The attributes in the order added, until the OWA positive region is that of all or `max_size` are chosen.
#[pyfunction]
pub fn select_by_owa(
    columns: &Columns,
    decision: &Decision,
    tnorm: &str,
    weights: PyReadonlyArray1<'_, f64>,
    max_size: usize,
    progress: Option<Py<PyAny>>,
) -> PyResult<Vec<usize>> {
    let (table, tnorm) = (columns.table(decision)?, named(&TNorm::NAMED, tnorm)?);
    let (py, weights, attributes) = (weights.py(), weights.as_slice()?, table.columns.len());
    pairs_call(table.rows(), table.rows() * attributes * 4, 0, &progress).run(py, |runtime| {
        let scorer = Box::new(OwaScorer::new(&table, tnorm, weights, runtime)?);
        Problem::new(&table, &Relation::equivalence(attributes), Measure::Dependency.into(), runtime)?
            .grow_by(scorer, max_size)
    })
}
