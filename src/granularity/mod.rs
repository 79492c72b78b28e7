//! Measures, from class counts. Each is defined here once, for every relation.

mod log;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

use crate::relation::{Cells, RowLoss, Tallies, Tally};
use crate::runtime::Runtime;
use crate::table::Weights;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Entropy,
    Granularity,
    Gini,
    Dependency,
}

impl Measure {
    pub const NAMED: [(&str, Self); 4] = [
        ("entropy", Self::Entropy),
        ("granularity", Self::Granularity),
        ("gini", Self::Gini),
        ("dependency", Self::Dependency),
    ];

    /// Whether the loss never rises as attributes are added.
    pub fn is_monotone(self, granules_are_blocks: bool) -> bool {
        granules_are_blocks || matches!(self, Self::Granularity | Self::Dependency)
    }

    pub fn higher_is_better(self) -> bool {
        self == Self::Dependency
    }

    /// The measure's own value at a loss.
    pub fn value(self, loss: f64) -> f64 {
        if self.higher_is_better() { 1.0 - loss } else { loss }
    }

    /// The greatest loss that counts as equal to `loss`.
    pub fn with_slack(self, loss: f64) -> f64 {
        // One confused pair of rows weighs 2 / n² in granularity, which on large tables is under 1e-15.
        let absolute = if self == Self::Granularity { 1e-20 } else { 1e-15 };
        loss + 1e-12 * loss + absolute
    }

    /// One loss less another, or exactly 0 where only rounding parts them.
    pub fn difference(self, a: f64, b: f64) -> f64 {
        if a.max(b) <= self.with_slack(a.min(b)) { 0.0 } else { a - b }
    }
}

/// A measure on the rows of one table.
pub struct Loss {
    measure: Measure,
    /// Brings the total mass to at most 1, as a tally needs. A power of two, so whole counts stay exact.
    scale: f64,
    scaled_total: f64,
    level: Level,
}

impl Loss {
    pub fn new(measure: Measure, weights: &Weights, runtime: &Runtime) -> Self {
        let scale = 1.0 / (weights.total as u64).next_power_of_two() as f64;
        Self { measure, scale, scaled_total: weights.total as f64 * scale, level: runtime.level }
    }
}

impl RowLoss for Loss {
    fn needs_only_purity(&self) -> bool {
        self.measure == Measure::Dependency
    }

    fn add(&self, cells: &Cells, lanes: usize, tallies: &mut Tallies) {
        dispatch!(self.level, simd => add_terms(simd, self, cells, lanes, tallies));
    }

    fn loss(&self, tally: Tally) -> f64 {
        let mean = tally.value() / self.scaled_total;
        if self.measure == Measure::Granularity { mean / self.scaled_total } else { mean }
    }
}

#[simd]
fn add_terms<S: Simd>(simd: S, loss: &Loss, cells: &Cells, lanes: usize, tallies: &mut Tallies) {
    for first in (0..lanes).step_by(8) {
        let eight = first..first + 8;
        let rows = f64x8::from_slice(simd, &cells.rows[eight.clone()]);
        // An empty lane has no rows, but its term must still be finite.
        let own = f64x8::from_slice(simd, &cells.own[eight.clone()]).max(1.0);
        let other = f64x8::from_slice(simd, &cells.other[eight]);
        let term = match loss.measure {
            Measure::Entropy => log::log2_of_one_plus_ratio(other, own),
            Measure::Granularity => other * loss.scale,
            Measure::Gini => other / (own + other),
            Measure::Dependency => other.min(1.0),
        };
        tallies.add(simd, first, term * (rows * loss.scale));
    }
}
