//! Ensembles of reducts, and tables with shuffled probes.

use std::borrow::Cow;

use pyo3::prelude::*;

use super::problem::{Outcome, Problem};
use super::scene::Scene;
use crate::neighborhood::Relation;
use crate::reduction::{self, Ensemble, Options, PermutationTest};
use crate::runtime::Listed;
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
pub fn sample_reducts(
    py: Python<'_>,
    problem: &Problem,
    plan: Plan,
    first: u64,
    count: u32,
    progress: Option<Py<PyAny>>,
) -> PyResult<Vec<Run>> {
    let Plan { tolerance, max_size, include, start_from_core, seed, candidates, test, bireducts, weighs } =
        plan;
    let options = Options { tolerance, max_size, include, start_from_core, sample: None };
    let test = test.map(|[probes, wins, tries, patience]| PermutationTest { probes, wins, tries, patience });
    let runs = first..first.saturating_add(count.into());
    let ensemble = Ensemble { seed, runs, candidates, test, bireducts, weighs };
    // However small the table, a test or the core may take long.
    problem.ask(py, usize::MAX, progress, |problem| {
        let squashed = problem.squashed();
        let runs = problem.sample_reducts(&options, &ensemble)?.into_iter().map(|run| {
            let outcome = Outcome::new(run.reduct, problem.goal, squashed.clone());
            (outcome, run.gave_up, run.rows.map(Cow::Owned), run.significance)
        });
        Ok(runs.listed())
    })
}

/// The scene with a shuffled copy of each attribute after them all.
#[pyfunction]
pub fn with_probes(py: Python<'_>, scene: &Scene, seed: u64) -> PyResult<Scene> {
    let table = scene.call(8, None).run(py, |runtime| reduction::with_probes(&scene.table, seed, runtime))?;
    let relation = Relation { radii: scene.relation.radii.repeat(2), ..scene.relation.clone() };
    Ok(Scene { table, relation, ..*scene })
}

/// The scene with only some of its attributes.
#[pyfunction]
pub fn narrowed(scene: &Scene, attributes: Vec<usize>) -> Scene {
    let (columns, radii) = attributes
        .iter()
        .map(|&kept| (scene.table.columns[kept].clone(), scene.relation.radii[kept]))
        .unzip();
    let table = Table { columns, decision: scene.table.decision.clone() };
    Scene { table, relation: Relation { radii, ..scene.relation.clone() }, ..*scene }
}
