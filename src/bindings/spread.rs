//! A table in parts: the sums of one part, and the search over the sums of all.

use std::sync::{Arc, OnceLock};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use super::call::{Call, without_panic};
use super::columns::Columns;
use super::named;
use super::problem::Outcome;
use super::settings::ModelSetting;
use crate::granularity::{Granules, Logic, Measure, Objective, Terms};
use crate::neighborhood::{Relation, Scale};
use crate::reduction::{Options, Problem};
use crate::relation::{self, Equivalence, Loss, Scorer, Tally};
use crate::runtime::{Error, Listed, copied, filled, zeroed};
use crate::table::{Codes, Column, Decision, Domain, MassScale, Table};

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// The masses of some of a table's weights.
#[pyfunction]
pub fn masses<'py>(
    weights: PyReadonlyArray1<'py, f64>,
    heaviest: f64,
    total_over_heaviest: f64,
) -> PyResult<Array<'py, i64>> {
    let scale = MassScale::new(heaviest, |shrunk| shrunk(heaviest) * total_over_heaviest);
    let masses = without_panic(|| Ok(weights.as_array().iter().map(|&weight| scale.mass(weight)).listed()))?;
    Ok(masses.into_pyarray(weights.py()))
}

/// One of each set of identical rows, and the mass of the set.
#[pyfunction]
pub fn distinct_rows<'py>(
    py: Python<'py>,
    columns: &Columns,
    masses: Option<PyReadonlyArray1<'py, i64>>,
    threads: usize,
) -> PyResult<(Array<'py, u32>, Array<'py, i64>)> {
    let masses = masses.as_ref().map(|masses| masses.as_slice()).transpose()?;
    let columns: Vec<&Column> = without_panic(|| Ok(columns.0.iter().map(Arc::as_ref).listed()))?;
    let rows = columns.first().map_or(0, |column| column.rows());
    let (leaders, masses) =
        Call { threads, cost: rows * columns.len(), progress: None }.run(py, |runtime| {
            relation::distinct_rows(&columns, rows, |row| masses.map_or(1, |masses| masses[row]), runtime)
        })?;
    Ok((leaders.into_pyarray(py), masses.into_pyarray(py)))
}

/// A measure on the classes of a whole table, under equivalence.
#[pyclass(frozen, module = "roughrs._core")]
pub struct Spread {
    class_masses: Vec<i64>,
    objective: Objective,
}

#[pymethods]
impl Spread {
    #[new]
    fn new(class_masses: PyReadonlyArray1<'_, i64>, measure: &str, model: ModelSetting) -> PyResult<Self> {
        let (model, risks) = model.read(Logic::default());
        let objective = Objective { measure: named(&Measure::NAMED, measure)?, model, risks };
        Ok(Self { class_masses: class_masses.as_array().to_vec(), objective })
    }

    /// What some whole blocks add to the sums, as parts of tallies end to end: for each of the last
    /// `candidates` columns together with those before them all, or with no candidates for all columns.
    fn sums<'py>(
        &self,
        py: Python<'py>,
        columns: &Columns,
        classes: PyReadonlyArray1<'py, u32>,
        masses: Option<PyReadonlyArray1<'py, i64>>,
        candidates: usize,
        threads: usize,
    ) -> PyResult<Array<'py, f64>> {
        let (classes, masses) = (classes.as_array(), masses.as_ref().map(|masses| masses.as_array()));
        let call = Call { threads, cost: classes.len() * (columns.0.len() + 8), progress: None };
        let sums = call.run(py, |runtime| {
            let masses = masses.map(|masses| masses.iter().copied().listed());
            let decision =
                Decision::of_masses(classes.iter().copied().listed(), self.class_masses.len(), masses);
            let table = Table::new(copied(&columns.0), Arc::new(decision))?;
            let terms = Terms::new(self.objective, Granules::Blocks, &self.class_masses, runtime)?;
            let mut scorer = Equivalence::new(&table, &terms, runtime);
            let all: Vec<usize> = (0..table.columns.len()).listed();
            let (subset, candidates) = all.split_at(all.len() - candidates);
            let parts = |sums: &[Tally]| sums.iter().flat_map(|sum| sum.parts()).listed();
            if candidates.is_empty() {
                return Ok(parts(&scorer.sums_within(subset, f64::INFINITY)?));
            }
            subset.iter().try_for_each(|&attribute| scorer.add(attribute))?;
            Ok(parts(&scorer.totals_with(candidates)?.into_sums()[subset.len() * terms.demands().sums..]))
        })?;
        Ok(sums.into_pyarray(py))
    }

    /// `sums` takes a subset and candidates, and adds up what the method of that name gives for all blocks.
    /// It runs on the caller's thread, where Python itself sees to Ctrl-C.
    fn reduce(
        &self,
        py: Python<'_>,
        attributes: usize,
        sample_size: f64,
        sums: Py<PyAny>,
        options: (f64, Option<usize>, Vec<usize>, bool),
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Outcome> {
        let (tolerance, max_size, include, start_from_core) = options;
        let options = Options { tolerance, max_size, include, start_from_core, ..Options::default() };
        let raised = OnceLock::new();
        let outcome = Call::PLAIN.run(py, |runtime| {
            let sums_of = |subset: &[usize], candidates: &[usize]| {
                let sums = Python::attach(|py| {
                    Call { progress: progress.as_ref(), ..Call::PLAIN }.poll(py, runtime.progress())?;
                    let parts: PyReadonlyArray1<f64> =
                        sums.bind(py).call1((subset, candidates))?.extract()?;
                    PyResult::Ok(
                        parts.as_slice()?.as_chunks().0.iter().copied().map(Tally::from_parts).listed(),
                    )
                });
                sums.map_err(|error| {
                    raised.get_or_init(|| error);
                    Error::Interrupted
                })
            };
            let table = self.outline(attributes, sample_size);
            let relation = Relation {
                radii: zeroed(attributes),
                scale: Scale::None,
                power: f64::INFINITY,
                missing_matches_any: false,
                fuzzy: None,
            };
            let problem =
                Problem::new(&table, &relation, self.objective, runtime)?.with_sums_function(&sums_of);
            Ok(Outcome::new(problem.reduce(&options)?, problem.goal, Vec::new()))
        });
        raised.into_inner().map_or(outcome, Err)
    }
}

impl Spread {
    /// A row for each class, with all its mass, and blank attributes: all that the search reads of a table.
    fn outline(&self, attributes: usize, sample_size: f64) -> Table {
        let classes = self.class_masses.len();
        let mut decision =
            Decision::of_masses((0..classes as u32).collect(), classes, Some(self.class_masses.clone()));
        decision.weights.sample_size = sample_size;
        let blank = Column {
            codes: Codes::U8(vec![0; classes]),
            levels: vec![0],
            domain: Domain::Unsigned,
            has_missing: false,
        };
        let blank = Arc::new(blank);
        Table { columns: filled(blank, attributes), decision: Arc::new(decision) }
    }
}
