//! Sums that come out the same in any order, so on any threads and for any order of rows.

use std::ops::{Add, Neg, Sub};

use fearless_simd::{f64x8, prelude::*};

pub const LANES: usize = 64;

/// Each term is cut into multiples of 2^-46 and of 2^-72, and floats add those exactly while the total
/// stays under 64 (Demmel and Nguyen 2013).
#[derive(Clone, Copy, Default)]
pub struct Tally {
    coarse: f64,
    fine: f64,
}

#[inline(always)]
fn cut<A: Copy + Add<f64, Output = A> + Sub<f64, Output = A> + Sub<Output = A>>(term: A) -> (A, A) {
    const TO_COARSE: f64 = 1.5 * (1 << 6) as f64;
    const TO_FINE: f64 = 1.5 / (1 << 20) as f64;
    let coarse = term + TO_COARSE - TO_COARSE;
    (coarse, term - coarse + TO_FINE - TO_FINE)
}

impl Tally {
    #[inline(always)]
    pub fn of(term: f64) -> Self {
        let (coarse, fine) = cut(term);
        Self { coarse, fine }
    }

    /// Parts add up exactly as plain floats too, so they may be summed anywhere.
    pub fn parts(self) -> [f64; 2] {
        [self.coarse, self.fine]
    }

    pub fn from_parts([coarse, fine]: [f64; 2]) -> Self {
        Self { coarse, fine }
    }

    /// As exact as adding it so many times.
    pub fn times(self, count: u32) -> Self {
        Self { coarse: self.coarse * f64::from(count), fine: self.fine * f64::from(count) }
    }

    pub fn value(self) -> f64 {
        self.coarse + self.fine
    }
}

impl Add for Tally {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { coarse: self.coarse + other.coarse, fine: self.fine + other.fine }
    }
}

impl Neg for Tally {
    type Output = Self;

    fn neg(self) -> Self {
        Self { coarse: -self.coarse, fine: -self.fine }
    }
}

/// A [`Tally`] in each lane.
#[derive(Clone)]
#[repr(align(64))]
pub struct Tallies {
    coarse: [f64; LANES],
    fine: [f64; LANES],
}

impl Default for Tallies {
    fn default() -> Self {
        Self { coarse: [0.0; LANES], fine: [0.0; LANES] }
    }
}

impl Tallies {
    /// Adds to the eight lanes from `first`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, first: usize, terms: f64x8<S>) {
        let (coarse, fine) = cut(terms);
        for (sums, part) in [(&mut self.coarse, coarse), (&mut self.fine, fine)] {
            let sums = &mut sums[first..first + 8];
            (f64x8::from_slice(simd, sums) + part).store_slice(sums);
        }
    }

    pub fn total(&self) -> Tally {
        (0..LANES).fold(Tally::default(), |sum, lane| sum + self.lane(lane))
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Tally {
        Tally { coarse: self.coarse[lane], fine: self.fine[lane] }
    }
}
