//! The private module `roughrs._core`: it converts arguments, releases the GIL and maps errors.

mod call;
mod columns;
mod cuts;
mod delimited;
mod ensemble;
mod exact;
mod groups;
mod lot;
mod nearest;
mod problem;
mod rules;
mod scene;
mod settings;
mod spread;
mod texts;
mod watch;

use pyo3::prelude::*;

/// Fresh pages from the system cost more than most passes over them, and this allocator asks for fewer.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::call::{tune, vector_levels};
    #[pymodule_export]
    use super::columns::{Columns, Decision};
    #[pymodule_export]
    use super::cuts::find_cuts;
    #[pymodule_export]
    use super::delimited::read_delimited;
    #[pymodule_export]
    use super::ensemble::{narrowed, sample_reducts, with_probes};
    #[pymodule_export]
    use super::exact::list_subsets;
    #[pymodule_export]
    use super::groups::{conflicts_count, entropy, gini_impurity, group_rows, groups_mixture, groups_purity};
    #[pymodule_export]
    use super::lot::reduce_lot;
    #[pymodule_export]
    use super::nearest::{Nearest, hits_by_prefix, select_by_owa};
    #[pymodule_export]
    use super::problem::Problem;
    #[pymodule_export]
    use super::rules::CodedRows;
    #[pymodule_export]
    use super::scene::Scene;
    #[pymodule_export]
    use super::spread::{Spread, distinct_rows, masses};
    #[pymodule_export]
    use super::texts::{label_characters, label_objects, label_texts};
    #[pymodule_export]
    use super::watch::Watch;
    use crate::granularity::{Implicator, Measure, TNorm};
    use crate::neighborhood::{Combine, Scale, Similarity};

    #[pymodule_init]
    fn constants(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("MAX_ROWS", crate::table::MAX_ROWS)?;
        module.add("MEASURES", Measure::NAMED.map(|(name, _)| name))?;
        let by_model = Measure::NAMED.into_iter().filter(|(_, measure)| measure.hangs_on_model());
        module.add("MEASURES_BY_MODEL", by_model.map(|(name, _)| name).collect::<Vec<_>>())?;
        module.add("ROUNDING", crate::granularity::ROUNDING)?;
        module.add("SIMILARITIES", Similarity::NAMED.map(|(name, _)| name))?;
        module.add("COMBINATIONS", Combine::NAMED.map(|(name, _)| name))?;
        module.add("TNORMS", TNorm::NAMED.map(|(name, _)| name))?;
        module.add("IMPLICATORS", Implicator::NAMED.map(|(name, _)| name))?;
        module.add("SCALES", Scale::NAMED.map(|(name, _)| name))
    }
}

/// Looks an option up by the name that Python gives it.
fn named<T: Copy>(options: &[(&str, T)], name: &str) -> PyResult<T> {
    let found = options.iter().find(|(known, _)| *known == name).map(|&(_, option)| option);
    found.ok_or_else(|| crate::runtime::Error::Invalid(format!("unknown option {name:?}")).into())
}
