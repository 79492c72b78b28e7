//! The measures by name, and what a search may assume of each.

use super::model::{Model, Risks};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Entropy,
    Granularity,
    Gini,
    Dependency,
    Coverage,
    BalancedCoverage,
    Roughness,
    BoundaryRoughness,
    MajorityGranularity,
    MixedUncertainty,
    /// Wang et al. 2020, as are the next three.
    SelfInformation,
    SelfInformationLower,
    SelfInformationUpper,
    SelfInformationSum,
    Cost,
}

impl Measure {
    pub const NAMED: [(&str, Self); 15] = [
        ("entropy", Self::Entropy),
        ("granularity", Self::Granularity),
        ("gini", Self::Gini),
        ("dependency", Self::Dependency),
        ("coverage", Self::Coverage),
        ("balanced_coverage", Self::BalancedCoverage),
        ("roughness", Self::Roughness),
        ("boundary_roughness", Self::BoundaryRoughness),
        ("majority_granularity", Self::MajorityGranularity),
        ("mixed_uncertainty", Self::MixedUncertainty),
        ("self_information", Self::SelfInformation),
        ("self_information_lower", Self::SelfInformationLower),
        ("self_information_upper", Self::SelfInformationUpper),
        ("self_information_sum", Self::SelfInformationSum),
        ("cost", Self::Cost),
    ];

    pub fn higher_is_better(self) -> bool {
        matches!(self, Self::Dependency | Self::Coverage | Self::BalancedCoverage)
    }

    pub fn hangs_on_model(self) -> bool {
        !matches!(self, Self::Entropy | Self::Granularity | Self::Gini | Self::MajorityGranularity)
    }

    pub(super) fn is_self_information(self) -> bool {
        use Measure::*;
        matches!(self, SelfInformation | SelfInformationLower | SelfInformationUpper | SelfInformationSum)
    }
}

/// A measure under a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objective {
    pub measure: Measure,
    pub model: Model,
    /// [`Measure::Cost`] needs them.
    pub risks: Option<Risks>,
}

impl From<Measure> for Objective {
    fn from(measure: Measure) -> Self {
        Self { measure, model: Model::default(), risks: None }
    }
}

/// What a relation's granules are like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Granules {
    Blocks,
    Overlapping,
    Fuzzy,
    /// Fuzzy, and an attribute may make them larger, as under a mean.
    Averaged,
}

/// All that a search knows of a loss besides its values.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub higher_is_better: bool,
    /// Whether the loss never rises as attributes are added.
    pub is_monotone: bool,
    /// A least possible loss which, once reached, holds whatever attributes are added.
    pub floor: Option<f64>,
    absolute_slack: f64,
}

impl Goal {
    /// Of a loss about which nothing is known.
    pub const UNKNOWN: Self =
        Self { higher_is_better: false, is_monotone: false, floor: None, absolute_slack: 1e-15 };

    /// `pure_loss` is the loss where all granules are pure, and `rows` how many the table stands for.
    pub(super) fn new(objective: Objective, granules: Granules, pure_loss: f64, rows: f64) -> Self {
        use Measure::*;
        let Objective { measure, model, .. } = objective;
        let shrink = granules != Granules::Averaged;
        let is_monotone = match (measure, model) {
            (Entropy | Gini | Cost, _) => granules == Granules::Blocks,
            (Granularity | MajorityGranularity, _) | (_, Model::Classical(_)) => shrink,
            (BoundaryRoughness | MixedUncertainty, Model::MaxDecision) => {
                shrink && granules != Granules::Fuzzy
            }
            _ => false,
        };
        let has_floor = is_monotone || (shrink && matches!(measure, Entropy | Gini));
        // One confused pair of rows weighs about 1 / n² in these, which on large tables is under 1e-15.
        let by_pairs = matches!(measure, Granularity | MajorityGranularity | MixedUncertainty)
            || measure.is_self_information();
        let absolute_slack = match (measure, objective.risks) {
            (Cost, Some(risks)) => 1e-15 * risks.unit(),
            _ if by_pairs => (0.01 / (rows * rows)).clamp(1e-20, 1e-15),
            _ => 1e-15,
        };
        Self {
            higher_is_better: measure.higher_is_better(),
            is_monotone,
            floor: has_floor.then_some(pure_loss),
            absolute_slack,
        }
    }

    /// The measure's own value at a loss.
    pub fn value(self, loss: f64) -> f64 {
        if self.higher_is_better { (1.0 - loss).max(0.0) } else { loss }
    }

    /// The greatest loss that counts as equal to `loss`.
    pub fn with_slack(self, loss: f64) -> f64 {
        loss + 1e-12 * loss.abs() + self.absolute_slack
    }

    /// One loss less another, or exactly 0 where only rounding parts them.
    pub fn difference(self, a: f64, b: f64) -> f64 {
        if a.max(b) <= self.with_slack(a.min(b)) { 0.0 } else { a - b }
    }
}
