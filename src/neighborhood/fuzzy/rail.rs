//! Rows in the order of one attribute, with running sums that give the linear similarities to any point in one step.
//!
//! The sums are whole numbers, since differences of floats would lose the light rows beside heavy ones. They may
//! wrap: what is wanted of them, at most the total mass of 2^62 in units of 2^-62, always fits.

use std::num::Wrapping;
use std::ops::Sub;

use crate::granularity::ROUNDING;
use crate::runtime::Grow;

const ONE: i64 = 1 << 62;

/// A mass, times [`ONE`].
#[derive(Clone, Copy)]
pub struct Count(Wrapping<i128>);

impl Count {
    #[inline(always)]
    pub fn value(self) -> f64 {
        // In two parts, which the processor converts by itself.
        (self.0.0 >> 62) as i64 as f64 + (self.0.0 as i64 & (ONE - 1)) as f64 / ONE as f64
    }
}

impl Sub for Count {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// The sums of some rows' masses, and of those times their positions.
#[derive(Clone, Copy, Default)]
struct Sums {
    mass: i64,
    moment: Wrapping<i128>,
}

/// It is laid, and then asked, in ascending order of position. NaN, for a wild cell, comes last.
#[derive(Clone, Default)]
pub struct Rail {
    positions: Vec<f64>,
    /// For each position, of the rows before it.
    before: Vec<Sums>,
    tame: Sums,
    wild_mass: i64,
    /// The first position within reach of the last point counted, the first past it, and the first past its reach.
    window: [usize; 3],
    /// The first position past the last point whose gap was asked for.
    next: usize,
}

/// A position, times [`ONE`].
#[inline(always)]
fn whole(position: f64) -> Wrapping<i128> {
    let units = position as i64;
    Wrapping((i128::from(units) << 62) + i128::from(((position - units as f64) * ONE as f64) as i64))
}

impl Rail {
    #[inline(always)]
    pub fn lay(&mut self, position: f64, mass: i64) {
        if position.is_nan() {
            self.wild_mass += mass;
            return;
        }
        if self.positions.last() != Some(&position) {
            self.positions.add(position);
            self.before.add(self.tame);
        }
        self.tame.mass += mass;
        self.tame.moment += whole(position) * Wrapping(mass.into());
    }

    /// The sum of the masses, each times its linear similarity to `point`.
    #[inline(always)]
    pub fn count(&mut self, point: f64) -> Count {
        let wide = |mass: i64| Wrapping(i128::from(mass));
        if point.is_nan() {
            return Count(wide(self.tame.mass + self.wild_mass) * wide(ONE));
        }
        let [low, middle, high] = self.window;
        self.window = [
            self.pass(low, |position| 1.0 - (point - position) <= ROUNDING),
            self.pass(middle, |position| position <= point),
            self.pass(high, |position| 1.0 - (position - point) > ROUNDING),
        ];
        let [low, middle, high] = self.window.map(|place| *self.before.get(place).unwrap_or(&self.tame));
        let gaps = whole(point) * wide((middle.mass - low.mass) - (high.mass - middle.mass))
            + (high.moment - middle.moment)
            - (middle.moment - low.moment);
        Count(wide(high.mass - low.mass + self.wild_mass) * wide(ONE) - gaps)
    }

    /// From `point` to the nearest row.
    #[inline(always)]
    pub fn gap(&mut self, point: f64) -> f64 {
        if self.wild_mass > 0 || (point.is_nan() && self.tame.mass > 0) {
            return 0.0;
        }
        self.next = self.pass(self.next, |position| position <= point);
        let gap = |place: usize| {
            self.positions.get(place).map_or(f64::INFINITY, |position| (position - point).abs())
        };
        gap(self.next.wrapping_sub(1)).min(gap(self.next))
    }

    /// The first place from `start` whose position `is_passed` no more.
    #[inline(always)]
    fn pass(&self, mut start: usize, is_passed: impl Fn(f64) -> bool) -> usize {
        // Most moves are short, and counting them out leaves no branch to mispredict.
        while let Some(ahead) = self.positions[start..].first_chunk::<4>() {
            let passed = ahead.iter().filter(|&&position| is_passed(position)).count();
            start += passed;
            if passed < 4 {
                return start;
            }
        }
        start + self.positions[start..].iter().take_while(|&&position| is_passed(position)).count()
    }
}
