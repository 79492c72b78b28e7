//! Ensembles of reducts, and tables with shuffled probes.

use std::borrow::Cow;

use pyo3::prelude::*;

use super::call::{to_python, without_panic};
use super::columns::List;
use super::problem::{Outcome, Problem};
use super::scene::Scene;
use crate::neighborhood::Relation;
use crate::reduction::{self, Ensemble, Options, PermutationTest};
use crate::runtime::{Listed, copied};
use crate::table::Table;

#[derive(FromPyObject)]
pub struct Plan {
    tolerance: f64,
    max_size: Option<usize>,
    include: Vec<usize>,
    start_from_core: bool,
    seed: u64,
    candidates: usize,
    /// The probes, wins, tries and patience.
    test: Option<[usize; 4]>,
    bireducts: bool,
    weighs: bool,
}

/// The outcome, whether the test ended the run, a bireduct's rows as bits, and the attributes' significance.
type Run = (Outcome, bool, Option<Cow<'static, [u8]>>, Vec<f64>);

/// The `count` runs from number `first` on.
#[pyfunction]
pub fn sample_reducts<'py>(
    py: Python<'py>,
    problem: &Problem,
    plan: Plan,
    first: u64,
    count: u32,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let Plan { tolerance, max_size, include, start_from_core, seed, candidates, test, bireducts, weighs } =
        plan;
    let options = Options { tolerance, max_size, include, start_from_core, sample: None };
    let test = test.map(|[probes, wins, tries, patience]| PermutationTest { probes, wins, tries, patience });
    let runs = first..first.saturating_add(count.into());
    let ensemble = Ensemble { seed, runs, candidates, test, bireducts, weighs };
    // However small the table, a test or the core may take long.
    let runs: Vec<Run> = problem.ask(py, usize::MAX, progress, |problem| {
        let squashed = problem.squashed();
        let runs = problem.sample_reducts(&options, &ensemble)?.into_iter().map(|run| {
            let outcome = Outcome::new(run.reduct, problem.goal, copied(&squashed));
            (outcome, run.gave_up, run.rows.map(Cow::Owned), run.significance)
        });
        Ok(runs.listed())
    })?;
    to_python(py, || Ok(runs))
}

/// The scene with a shuffled copy of each attribute after them all.
#[pyfunction]
pub fn with_probes(py: Python<'_>, scene: &Scene, seed: u64) -> PyResult<Scene> {
    scene.call(8, None).run(py, |runtime| {
        let table = reduction::with_probes(&scene.table, seed, runtime)?;
        let radii = scene.relation.radii.iter().chain(&scene.relation.radii).copied().listed();
        Ok(Scene { table, relation: Relation { radii, ..scene.relation }, ..*scene })
    })
}

/// The scene with only some of its attributes.
#[pyfunction]
pub fn narrowed(scene: &Scene, attributes: List<usize>) -> PyResult<Scene> {
    without_panic(|| {
        let columns = attributes.0.iter().map(|&kept| scene.table.columns[kept].clone()).listed();
        let radii = attributes.0.iter().map(|&kept| scene.relation.radii[kept]).listed();
        let table = Table { columns, decision: scene.table.decision.clone() };
        Ok(Scene { table, relation: Relation { radii, ..scene.relation }, ..*scene })
    })
}
