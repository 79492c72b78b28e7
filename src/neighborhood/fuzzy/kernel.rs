//! How one more attribute lowers the similarity of two rows.

use fearless_simd::{f64x8, prelude::*, u64x8};

use super::{Combine, Fuzzy, Similarity};
use crate::granularity::ROUNDING;

#[derive(Clone, Copy)]
pub struct Kernel {
    fuzzy: Fuzzy,
    /// What one attribute weighs where similarities are subtracted.
    share: f64,
    /// A similarity up to this is 0 but for rounding.
    pub zero: f64,
    /// Whether gaps are simply subtracted, as by default: the only case with code of its own.
    pub is_plain: bool,
}

impl Kernel {
    /// For a set of this many `attributes`.
    pub fn new(fuzzy: Fuzzy, attributes: usize) -> Self {
        let Fuzzy { similarity, combine } = fuzzy;
        Self {
            fuzzy,
            share: if combine == Combine::Mean { 1.0 / attributes.max(1) as f64 } else { 1.0 },
            zero: if matches!(combine, Combine::Min | Combine::Product) { 0.0 } else { ROUNDING },
            is_plain: (similarity, combine) == (Similarity::Linear, Combine::Lukasiewicz),
        }
    }

    /// The `similarity` after one more attribute, on which rows are `gap` apart. A gap that is negative or
    /// NaN, as from a wild cell, is none. The result is not clamped at [`Self::zero`].
    #[inline(always)]
    pub fn join<S: Simd, const PLAIN: bool>(self, simd: S, similarity: f64x8<S>, gap: f64x8<S>) -> f64x8<S> {
        let one = f64x8::splat(simd, 1.0);
        let gap = above(simd, gap, 0.0);
        if PLAIN {
            return similarity - gap;
        }
        let own = match self.fuzzy.similarity {
            Similarity::Linear => above(simd, one - gap, ROUNDING),
            Similarity::Gaussian => exp_of_negative(simd, gap * gap * -0.5),
        };
        match self.fuzzy.combine {
            Combine::Min => similarity.min(own),
            Combine::Product => similarity * own,
            Combine::Lukasiewicz | Combine::Mean => similarity - (one - own) * self.share,
        }
    }
}

/// The values above `least`, and 0 for the others.
#[inline(always)]
pub fn above<S: Simd>(simd: S, values: f64x8<S>, least: f64) -> f64x8<S> {
    values.simd_gt(least).select(values, f64x8::splat(simd, 0.0))
}

/// e^x for x ≤ 0, and 0 where that is no normal float. With no fused steps, every processor gives the same bits.
///
/// It is 2^k · e^r for the whole number k nearest to x / ln 2, and |r| ≤ 0.35 leaves 13 terms of the series.
#[inline(always)]
fn exp_of_negative<S: Simd>(simd: S, x: f64x8<S>) -> f64x8<S> {
    const TO_WHOLE: f64 = 1.5 / f64::EPSILON;
    // ln 2 in two parts, the first so short that k times it is exact.
    const LN_2_HIGH: f64 = 0.693_145_751_953_125;
    const LN_2_LOW: f64 = 1.428_606_820_309_417_3e-6;
    let in_range = x.max(-708.0);
    let shifted = in_range * std::f64::consts::LOG2_E + TO_WHOLE;
    let k = shifted - TO_WHOLE;
    let r = in_range - k * LN_2_HIGH - k * LN_2_LOW;

    // Odd and even terms apart, so that neither waits for the other.
    let c = |term: u64| 1.0 / (1..=term).product::<u64>() as f64;
    let r2 = r * r;
    let even = (((((r2 * c(12) + c(10)) * r2 + c(8)) * r2 + c(6)) * r2 + c(4)) * r2 + c(2)) * r2;
    let odd = (((((r2 * c(13) + c(11)) * r2 + c(9)) * r2 + c(7)) * r2 + c(5)) * r2 + c(3)) * r2 + 1.0;
    let exponent: u64x8<S> = shifted.to_bits() << 52;
    let power = f64x8::from_bits((even + odd * r + 1.0).to_bits() + exponent);
    x.simd_gt(-708.0).select(power, f64x8::splat(simd, 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_agrees_with_the_standard_library() {
        let mut rng = fastrand::Rng::with_seed(0);
        for (_, level) in crate::runtime::vector_levels() {
            let exp =
                |x| fearless_simd::dispatch!(level, simd => exp_of_negative(simd, f64x8::splat(simd, x))[0]);
            for x in (0..20_000).map(|_| -rng.f64().powi(4) * 707.0) {
                assert!((exp(x) - x.exp()).abs() <= 5e-16 * x.exp(), "{x}");
            }
            assert_eq!([exp(0.0), exp(-800.0), exp(f64::NEG_INFINITY)], [1.0, 0.0, 0.0]);
        }
    }
}
