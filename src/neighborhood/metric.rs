//! Minkowski distances. A pair of rows has 1 to spend, and each gap costs its share of the radius to the power p.

use fearless_simd::{f32x16, f64x8, i32x16, prelude::*};

use super::{Axis, REACH};

/// Leeway is compared in whole steps of 16 bits. An axis wider than this many radii wraps around.
const WIDEST: f64 = 64.0;

#[derive(Clone, Copy)]
pub struct Metric {
    power: f64,
    /// The same, if it is small enough to raise to by multiplying.
    whole: Option<i32>,
    /// The steps in a radius.
    steps: f64,
}

impl Metric {
    pub fn new(power: f64, axes: &[Axis]) -> Self {
        let widths = axes.iter().map(Axis::width).filter(|&width| width <= WIDEST);
        let whole = (power.fract() == 0.0 && power <= 16.0).then_some(power as i32);
        Self { power, whole, steps: (f64::from(i16::MAX) / widths.fold(2.0, f64::max)).floor() }
    }

    /// Where a code lies, in steps.
    #[inline]
    pub fn step(self, axis: &Axis, code: u32) -> i16 {
        (axis.spaced(code) * self.steps + 0.5) as i64 as i16
    }

    pub fn wraps(self, axis: &Axis) -> bool {
        axis.width() * self.steps > f64::from(i16::MAX)
    }

    /// A wild cell makes the gap NaN, which costs nothing.
    pub fn cost(self, gap: f64) -> f64 {
        let share = (gap.abs() * (1.0 / REACH)).max(0.0);
        self.whole.map_or_else(|| share.powf(self.power), |power| share.powi(power))
    }

    /// Which of eight `wanted` rows are within the radius of `center`, and what each has left to spend.
    #[inline(always)]
    pub fn within<S: Simd, T>(
        self,
        simd: S,
        attributes: &[T],
        positions: impl Fn(&T) -> f64x8<S>,
        center: &[f64],
        mut wanted: u8,
    ) -> (u8, [f32; 8]) {
        let (zero, mut left) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        for place in 0..center.len() {
            let gap = positions(&attributes[place]) - center[place];
            let share = gap.abs() * (1.0 / REACH);
            let share = share.simd_gt(zero).select(share, zero);
            left -= match self.whole {
                Some(1) => share,
                Some(2) => share * share,
                Some(power) => (1..power).fold(
                    share,
                    #[inline(always)]
                    |product, _| product * share,
                ),
                None => {
                    f64x8::from_fn(
                        simd,
                        |lane| if wanted >> lane & 1 == 1 { self.cost(gap[lane]) } else { 0.0 },
                    )
                }
            };
            if place % 8 == 7 && wanted & left.simd_ge(zero).to_bitmask() as u8 == 0 {
                break;
            }
        }
        wanted &= left.simd_ge(zero).to_bitmask() as u8;
        let mut narrow = [0.0; 8];
        for (narrow, &left) in narrow.iter_mut().zip(left.as_array()) {
            *narrow = left as f32;
        }
        (wanted, narrow)
    }

    /// The longest gap that each can still afford, to the nearest step.
    #[inline(always)]
    pub fn leeway<S: Simd>(self, simd: S, left: &[f32], leeway: &mut [i16]) {
        let left = f32x16::from_slice(simd, left);
        let root = match self.whole {
            Some(1) => left,
            Some(2) => left.sqrt(),
            _ => f32x16::from_fn(simd, |lane| left[lane].abs().powf(self.power.recip() as f32)),
        };
        let steps: i32x16<S> = (root * (self.steps * REACH) as f32 + 0.5).to_int();
        for (leeway, &steps) in leeway.iter_mut().zip(steps.as_array()) {
            *leeway = steps as i16;
        }
    }
}
