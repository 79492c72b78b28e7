//! The questions that Python may ask of a table under a relation and a measure.

use std::sync::OnceLock;

use pyo3::prelude::*;

use super::call::{Call, to_python};
use super::columns::{List, try_listed};
use super::named;
use super::scene::Scene;
use crate::granularity::{Goal, Measure, Objective};
use crate::reduction::{self, Action, Options, Reduct};
use crate::runtime::{Error, Result};

#[pyclass(frozen, module = "roughrs._core")]
pub struct Problem {
    pub scene: Py<Scene>,
    pub objective: Objective,
    /// From a list of attributes to their loss. It stands in for the objective.
    function: Option<Py<PyAny>>,
}

/// A search's result, in the measure's own values.
#[derive(IntoPyObject)]
pub struct Outcome {
    attributes: Vec<usize>,
    steps: Vec<(&'static str, usize, f64, f64)>,
    value: f64,
    empty_value: f64,
    full_value: f64,
    /// Whether no attributes at all do strictly better than all of them.
    empty_is_better: bool,
    reached: bool,
    squashed: Vec<(usize, usize)>,
}

impl Outcome {
    pub fn new(reduct: Reduct, goal: Goal, squashed: Vec<(usize, usize)>) -> Self {
        let steps = reduct.steps.iter().map(|step| {
            let action = match step.action {
                Action::Include => "include",
                Action::Core => "core",
                Action::Keep => "keep",
                Action::Sample => "sample",
                Action::Add => "add",
                Action::Drop => "drop",
            };
            let gain = goal.difference(step.loss_before, step.loss);
            (action, step.attribute, goal.value(step.loss), gain)
        });
        Self {
            steps: steps.collect(),
            value: goal.value(reduct.loss),
            empty_value: goal.value(reduct.empty_loss),
            full_value: goal.value(reduct.full_loss),
            empty_is_better: goal.difference(reduct.empty_loss, reduct.full_loss) < 0.0,
            attributes: reduct.attributes,
            reached: reduct.reached,
            squashed,
        }
    }
}

impl Problem {
    /// `passes` is about how many times `question` goes over the table.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        passes: usize,
        progress: Option<Py<PyAny>>,
        question: impl FnOnce(&reduction::Problem) -> Result<T> + Send,
    ) -> PyResult<T> {
        let scene = self.scene.get();
        let Some(function) = &self.function else {
            return scene.call(passes, progress.as_ref()).run(py, |runtime| {
                question(&reduction::Problem::new(&scene.table, &scene.relation, self.objective, runtime)?)
            });
        };
        // The user's function runs on the user's thread, where Python itself sees to Ctrl-C.
        let raised = OnceLock::new();
        let outcome = Call::PLAIN.run(py, |runtime| {
            let loss_of = |subset: &[usize]| {
                let loss = Python::attach(|py| {
                    Call { progress: progress.as_ref(), ..Call::PLAIN }.poll(py, runtime.progress())?;
                    function.call1(py, (subset,))?.extract(py)
                });
                loss.map_err(|error| {
                    raised.get_or_init(|| error);
                    Error::Interrupted
                })
            };
            question(
                &reduction::Problem::new(&scene.table, &scene.relation, self.objective, runtime)?
                    .with_loss_function(&loss_of),
            )
        });
        raised.into_inner().map_or(outcome, Err)
    }

    pub fn attributes(&self) -> usize {
        self.scene.get().table.columns.len()
    }
}

#[pymethods]
impl Problem {
    /// `measure` is a name, or a function from a list of attributes to their loss.
    #[new]
    fn new(scene: Py<Scene>, measure: Bound<'_, PyAny>) -> PyResult<Self> {
        if measure.is_callable() {
            return Ok(Self { scene, objective: Measure::Entropy.into(), function: Some(measure.unbind()) });
        }
        let Scene { model, risks, .. } = *scene.get();
        let objective =
            Objective { measure: named(&Measure::NAMED, &measure.extract::<String>()?)?, model, risks };
        Ok(Self { scene, objective, function: None })
    }

    #[pyo3(signature = (tolerance, max_size, include, start_from_core, progress, sample=None))]
    #[expect(clippy::too_many_arguments)]
    fn reduce(
        &self,
        py: Python<'_>,
        tolerance: f64,
        max_size: Option<usize>,
        include: Vec<usize>,
        start_from_core: bool,
        progress: Option<Py<PyAny>>,
        sample: Option<usize>,
    ) -> PyResult<Outcome> {
        let options = Options { tolerance, max_size, include, start_from_core, sample };
        let passes = if start_from_core { self.attributes() } else { 0 };
        self.ask(py, 8 + passes, progress, |problem| {
            Ok(Outcome::new(problem.reduce(&options)?, problem.goal, problem.squashed()))
        })
    }

    fn repair(
        &self,
        py: Python<'_>,
        earlier: Vec<usize>,
        tolerance: f64,
        include: Vec<usize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Outcome> {
        let options = Options { tolerance, include, ..Options::default() };
        self.ask(py, 8, progress, |problem| {
            Ok(Outcome::new(problem.repair(&earlier, &options)?, problem.goal, problem.squashed()))
        })
    }

    fn evaluate(
        &self,
        py: Python<'_>,
        subsets: List<List<usize>>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Vec<f64>> {
        let subsets = try_listed(subsets.0.into_iter().map(|subset| Ok(subset.0)))?;
        self.ask(py, 2 * subsets.len(), progress, |problem| problem.evaluate(&subsets))
    }

    fn significance<'py>(
        &self,
        py: Python<'py>,
        subset: List<usize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let gains = self.ask(py, 4 + subset.0.len(), progress, |problem| problem.significance(&subset.0))?;
        to_python(py, || Ok(gains))
    }

    fn core(&self, py: Python<'_>, progress: Option<Py<PyAny>>) -> PyResult<Vec<usize>> {
        self.ask(py, 4 + self.attributes(), progress, |problem| problem.core())
    }

    fn is_reduct(
        &self,
        py: Python<'_>,
        subset: Vec<usize>,
        tolerance: f64,
        include: Vec<usize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<bool> {
        self.ask(py, 4 + subset.len(), progress, |problem| problem.is_reduct(&subset, tolerance, &include))
    }
}
