//! Information gain (Quinlan 1990): p · ln(precision after / precision before).

use std::ops::{Add, Sub};

/// Gains this close tie, so that the last bits of a logarithm decide nothing.
const TIE: f64 = 1e-9;
/// A bound rules a condition out only by this margin, which is far more than a tie.
const MARGIN: f64 = 1e-6;

/// Of some rows, the mass in the goal and that outside the concept.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Masses {
    pub goal: i64,
    pub outside: i64,
}

impl Masses {
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl Add for Masses {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { goal: self.goal + other.goal, outside: self.outside + other.outside }
    }
}

impl Sub for Masses {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { goal: self.goal - other.goal, outside: self.outside - other.outside }
    }
}

#[inline]
pub fn beats(gain: f64, best: f64) -> bool {
    gain > best + TIE * best.abs()
}

#[inline]
pub fn may_tie(gain: f64, bar: f64) -> bool {
    bar <= 0.0 || gain >= bar * (1.0 - MARGIN)
}

/// The gain of keeping part of the rows that a rule matches.
#[derive(Clone, Copy)]
pub struct Gain {
    outside: i64,
    inverse_before: f64,
}

impl Gain {
    pub fn new(all: Masses) -> Self {
        Self { outside: all.outside, inverse_before: (all.goal + all.outside) as f64 / all.goal as f64 }
    }

    /// As `of`, a bound for all parts that hold `least` and lie within `most`.
    #[inline(always)]
    pub fn between(self, least: Masses, most: Masses, bar: f64) -> Option<f64> {
        self.of(Masses { goal: most.goal, ..least }, bar)
    }

    /// `None` unless the part has some of the goal, sheds some row outside, and may tie with `bar`.
    #[inline(always)]
    pub fn of(self, kept: Masses, bar: f64) -> Option<f64> {
        if kept.goal == 0 || kept.outside == self.outside {
            return None;
        }
        let (goal, size) = (kept.goal as f64, (kept.goal + kept.outside) as f64);
        // As ln x ≤ (x − 1) / √x from 1 up, most parts need neither a logarithm nor a division.
        let lifted = goal * self.inverse_before;
        let (excess, least) = (goal * (lifted - size), bar * (1.0 - 2.0 * MARGIN));
        if bar > 0.0 && excess * excess.abs() < least * least * lifted * size {
            return None;
        }
        let ratio = goal / size * self.inverse_before;
        let gain = if (ratio - 1.0).abs() < TIE { 0.0 } else { goal * ratio.ln() };
        may_tie(gain, bar).then_some(gain)
    }
}
