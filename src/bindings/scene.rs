//! A table under a relation and a model, and what Python may ask of its space.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use super::call::Call;
use super::columns::{Columns, Decision};
use super::settings::{ModelSetting, RelationSetting};
use crate::granularity::{Model, Risks};
use crate::neighborhood::Relation;
use crate::runtime::Result;
use crate::space::{Approximation, Memberships, Space};
use crate::table::Table;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
type SparseRows<'py> = (Array<'py, u32>, Array<'py, u32>, Array<'py, f64>);

#[pyclass(frozen, module = "roughrs._core")]
pub struct Scene {
    pub table: Table,
    pub relation: Relation,
    pub model: Model,
    pub risks: Option<Risks>,
    pub threads: usize,
}

impl Scene {
    /// For a job that goes over the table about this many times.
    pub fn call<'a>(&self, passes: usize, progress: Option<&'a Py<PyAny>>) -> Call<'a> {
        let (rows, columns, relation) = (self.table.rows(), self.table.columns.len(), &self.relation);
        let by_pairs = relation.missing_matches_any
            || relation.fuzzy.is_some()
            || relation.radii.iter().any(|&radius| radius > 0.0);
        let per_cell = if by_pairs { 4 + rows / 64 } else { 1 };
        Call {
            threads: self.threads,
            cost: (rows * (columns + 8)).saturating_mul(per_cell).saturating_mul(passes),
            progress,
        }
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        passes: usize,
        progress: Option<Py<PyAny>>,
        question: impl FnOnce(&Space) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.call(passes, progress.as_ref())
            .run(py, |runtime| question(&Space::new(&self.table, &self.relation, runtime)?))
    }
}

fn to_numpy(py: Python<'_>, approximation: Approximation) -> [Bound<'_, PyAny>; 2] {
    approximation.map(|memberships| match memberships {
        Memberships::Crisp(rows) => rows.into_pyarray(py).into_any(),
        Memberships::Graded(rows) => rows.into_pyarray(py).into_any(),
    })
}

#[pymethods]
impl Scene {
    #[new]
    fn new(
        columns: &Columns,
        decision: &Decision,
        relation: RelationSetting<'_>,
        model: ModelSetting,
        threads: usize,
    ) -> PyResult<Self> {
        let (relation, logic) = relation.read()?;
        let (model, risks) = model.read(logic);
        Ok(Self { table: columns.table(decision)?, relation, model, risks, threads })
    }

    fn of_class<'py>(
        &self,
        py: Python<'py>,
        class: u32,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<[Bound<'py, PyAny>; 2]> {
        Ok(to_numpy(py, self.ask(py, 2, progress, |space| space.of_class(self.model, class))?))
    }

    fn of_decision<'py>(
        &self,
        py: Python<'py>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<[Bound<'py, PyAny>; 2]> {
        Ok(to_numpy(py, self.ask(py, 2, progress, |space| space.of_decision(self.model))?))
    }

    fn of_fuzzy_set<'py>(
        &self,
        py: Python<'py>,
        memberships: PyReadonlyArray1<'_, f64>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<[Bound<'py, PyAny>; 2]> {
        let memberships = memberships.as_slice()?;
        Ok(to_numpy(py, self.ask(py, 2, progress, |space| space.of_fuzzy_set(self.model, memberships))?))
    }

    /// In weights, or else as shares of their total, which neither overflow nor underflow.
    fn counts<'py>(
        &self,
        py: Python<'py>,
        by_class: bool,
        in_shares: bool,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Array<'py, f64>> {
        let passes = 2 + if by_class { self.table.decision.class_count / 8 } else { 0 };
        let counts = self.call(passes, progress.as_ref()).run(py, |runtime| {
            let mut table = self.table.clone();
            if in_shares {
                table.decision = Arc::new(table.decision.in_shares());
            }
            Space::new(&table, &self.relation, runtime)?.counts(by_class)
        })?;
        Ok(counts.into_pyarray(py))
    }

    fn leaders<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u32>> {
        Ok(self.ask(py, 2, None, |space| space.leaders())?.into_pyarray(py))
    }

    fn matrix<'py>(&self, py: Python<'py>, progress: Option<Py<PyAny>>) -> PyResult<Array<'py, f64>> {
        Ok(self.ask(py, 2 + self.table.rows() / 8, progress, |space| space.matrix())?.into_pyarray(py))
    }

    /// The length of each granule, their rows and their similarities, or None if they hold more than `limit`.
    fn pairs<'py>(
        &self,
        py: Python<'py>,
        subjects: PyReadonlyArray1<'_, u32>,
        least: f64,
        limit: usize,
    ) -> PyResult<Option<SparseRows<'py>>> {
        let subjects = subjects.as_slice()?;
        let pairs =
            self.ask(py, 2 + subjects.len() / 8, None, |space| space.pairs(subjects, least, limit))?;
        Ok(pairs.map(|pairs| {
            (
                pairs.lengths.into_pyarray(py),
                pairs.columns.into_pyarray(py),
                pairs.similarities.into_pyarray(py),
            )
        }))
    }
}
