//! Models and measures, from class counts. Each is defined here once, for every relation.

mod amount;
mod log;
mod logic;
mod measure;
mod model;
mod terms;

pub use logic::{Implicator, Logic, TNorm};
pub use measure::{Goal, Granules, Measure, Objective};
pub use model::{Model, Risks, Verdict};
pub use terms::Terms;

/// Shares and memberships this close are equal but for rounding.
pub const ROUNDING: f64 = 1e-12;
