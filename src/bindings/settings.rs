//! Relations and models, as Python describes them once it has checked them.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::call::without_panic;
use super::named;
use crate::granularity::{Implicator, Logic, Model, Risks, TNorm};
use crate::neighborhood::{Combine, Fuzzy, Relation, Scale, Similarity};
use crate::runtime::Listed;

#[derive(FromPyObject)]
pub struct RelationSetting<'py> {
    radii: PyReadonlyArray1<'py, f64>,
    scale: String,
    power: f64,
    missing_matches_any: bool,
    /// The similarity, the way to combine, the t-norm and the implicator.
    fuzzy: Option<[String; 4]>,
}

impl RelationSetting<'_> {
    pub fn read(&self) -> PyResult<(Relation, Logic)> {
        let (mut fuzzy, mut logic) = (None, Logic::default());
        if let Some([similarity, combine, tnorm, implicator]) = &self.fuzzy {
            fuzzy = Some(Fuzzy {
                similarity: named(&Similarity::NAMED, similarity)?,
                combine: named(&Combine::NAMED, combine)?,
            });
            logic = Logic {
                tnorm: named(&TNorm::NAMED, tnorm)?,
                implicator: named(&Implicator::NAMED, implicator)?,
            };
        }
        let (radii, scale) = (
            without_panic(|| Ok(self.radii.as_array().iter().copied().listed()))?,
            named(&Scale::NAMED, &self.scale)?,
        );
        Ok((
            Relation {
                radii,
                scale,
                power: self.power,
                missing_matches_any: self.missing_matches_any,
                fuzzy,
            },
            logic,
        ))
    }
}

#[derive(FromPyObject)]
pub struct ModelSetting {
    /// α and β.
    thresholds: Option<(f64, f64)>,
    is_max_decision: bool,
    losses: Option<[[f64; 2]; 3]>,
    positive: Option<u32>,
}

impl ModelSetting {
    pub fn read(&self, logic: Logic) -> (Model, Option<Risks>) {
        let model = match self.thresholds {
            Some((alpha, beta)) => Model::Probabilistic { alpha, beta },
            None if self.is_max_decision => Model::MaxDecision,
            None => Model::Classical(logic),
        };
        (model, self.losses.map(|losses| Risks { losses, positive: self.positive }))
    }
}
