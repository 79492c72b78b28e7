//! Minkowski distances. A pair of rows has 1 to spend, and each gap costs its share of the radius to the power p.

use fearless_simd::{f32x16, f64x8, i32x16, prelude::*};

use super::{Axis, REACH};

/// Leeway is compared in whole steps of 16 bits. An axis wider than this many radii may wrap around.
const WIDEST: f64 = 64.0;

#[derive(Clone, Copy)]
pub struct Metric {
    power: f64,
    /// The same if it is small enough to raise to by multiplying, else 0.
    whole: i32,
    /// The steps in a radius.
    steps: f64,
}

impl Metric {
    pub fn new(power: f64, axes: &[Axis]) -> Self {
        let widths = axes.iter().map(Axis::width).filter(|&width| width <= WIDEST);
        let whole = if power.fract() == 0.0 && power <= 16.0 { power as i32 } else { 0 };
        Self { power, whole, steps: (f64::from(i16::MAX) / widths.fold(2.0, f64::max)).floor() }
    }

    /// A position in shares of the inclusive radius, so that no power of a gap within it overflows.
    #[inline(always)]
    pub fn share(position: f64) -> f64 {
        position * (1.0 / REACH)
    }

    /// Where a code lies, in steps.
    #[inline]
    pub fn step(self, axis: &Axis, code: u32) -> i16 {
        (axis.spaced(code) * self.steps + 0.5) as i64 as i16
    }

    pub fn wraps(self, axis: &Axis) -> bool {
        axis.width() * self.steps > f64::from(i16::MAX)
    }

    /// Of a `gap` in shares. A wild cell makes it NaN, which costs nothing.
    pub fn cost(self, gap: f64) -> f64 {
        let gap = gap.abs().max(0.0);
        if self.whole > 0 {
            (1..self.whole).fold(gap, |product, _| product * gap)
        } else {
            gap.powf(self.power)
        }
    }

    /// Takes the [`Self::cost`] of the gaps from 32 `shares` to a `center` from what is `left`, at least in the lanes that are `wanted`.
    #[inline(always)]
    pub fn spend<S: Simd>(
        self,
        simd: S,
        left: &mut [f64x8<S>; 4],
        shares: [f64x8<S>; 4],
        center: f64,
        wanted: u32,
    ) {
        let gaps = [shares[0] - center, shares[1] - center, shares[2] - center, shares[3] - center];
        let mut costs = gaps;
        match self.whole {
            0 => {
                for lane in (0..32).filter(|lane| wanted >> lane & 1 == 1) {
                    costs[lane / 8].as_mut_array()[lane % 8] = self.cost(gaps[lane / 8][lane % 8]);
                }
            }
            power => {
                for _ in 1..power {
                    for (cost, gap) in costs.iter_mut().zip(gaps) {
                        *cost *= gap;
                    }
                }
            }
        }
        let zero = f64x8::splat(simd, 0.0);
        for (left, cost) in left.iter_mut().zip(costs) {
            *left -= cost.abs().simd_gt(zero).select(cost.abs(), zero);
        }
    }

    /// Turns what 16 rows have left, as the bits of floats, into the longest gap that each can afford, in steps.
    #[inline(always)]
    pub fn leeway<S: Simd>(self, simd: S, left: &mut [u32]) {
        let floats = f32x16::from_slice(simd, bytemuck::cast_slice(left));
        let root = match self.whole {
            1 => floats,
            2 => floats.sqrt(),
            0 => f32x16::from_fn(simd, |lane| floats[lane].abs().powf(self.power.recip() as f32)),
            power => whole_root(simd, floats, power),
        };
        let steps: i32x16<S> = (root * (self.steps * REACH) as f32 + 0.5).to_int();
        steps.cast_unsigned().store_slice(left);
    }
}

/// By Newton's method, from a guess that divides the exponent. Good to a millionth, for numbers from 0 to 1.
#[inline(always)]
fn whole_root<S: Simd>(simd: S, numbers: f32x16<S>, power: i32) -> f32x16<S> {
    let (one, share) = (1f32.to_bits() as i32, 1.0 / power as f32);
    let exponent: f32x16<S> = (numbers.bitcast::<i32x16<S>>() - one).to_float();
    let mut root: f32x16<S> = ((exponent * share).to_int::<i32x16<S>>() + one).bitcast();
    for _ in 0..3 + power / 6 {
        let mut lesser_power = root;
        for _ in 2..power {
            lesser_power *= root;
        }
        root += (numbers / lesser_power - root) * share;
    }
    numbers.simd_gt(0.0).select(root, f32x16::splat(simd, 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_roots_are_good_to_a_millionth() {
        let mut rng = fastrand::Rng::with_seed(0);
        for power in (3..=16).flat_map(|power| [power; 2000]) {
            let number = rng.f32() * 0.5f32.powi(rng.i32(0..60));
            let found = fearless_simd::dispatch!(fearless_simd::Level::new(), simd =>
                whole_root(simd, f32x16::splat(simd, number), power)[0]);
            assert!(
                (f64::from(found) - f64::from(number).powf(1.0 / f64::from(power))).abs() < 1e-6,
                "{number} {power}"
            );
        }
    }
}
