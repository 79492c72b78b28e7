//! The watch over a reduct whose table changes.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::call::Call;
use super::problem::{Outcome, Problem};
use crate::reduction::incremental::{self, Arrivals};

#[pyclass(module = "roughrs._core")]
pub struct Watch {
    watch: incremental::Watch,
    threads: usize,
}

#[pymethods]
impl Watch {
    /// `problem` has a built-in measure, under equivalence.
    #[staticmethod]
    fn over(
        py: Python<'_>,
        problem: &Problem,
        reduct: Vec<usize>,
        tolerance: f64,
        include: Vec<usize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Option<Self>> {
        let (scene, objective) = (problem.scene.get(), problem.objective);
        let watch = scene.call(8 + reduct.len(), progress.as_ref()).run(py, |runtime| {
            incremental::Watch::new(&scene.table, objective, tolerance, &reduct, &include, runtime)
        })?;
        Ok(watch.map(|watch| Self { watch, threads: scene.threads }))
    }

    fn update(
        &mut self,
        py: Python<'_>,
        removed: PyReadonlyArray1<'_, u32>,
        codes: PyReadonlyArray1<'_, u32>,
        weights: Option<PyReadonlyArray1<'_, f64>>,
    ) -> PyResult<Option<Outcome>> {
        let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
        let (removed, arrivals) = (removed.as_slice()?, Arrivals { codes: codes.as_slice()?, weights });
        let cost = 1000 * removed.len() + 30 * arrivals.codes.len();
        let held = Call { threads: self.threads, cost, progress: None }
            .run(py, |runtime| self.watch.update(removed, &arrivals, runtime))?;
        Ok(held.map(|(reduct, goal)| Outcome::new(reduct, goal, Vec::new())))
    }
}
