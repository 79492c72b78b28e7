//! How one more attribute lowers the similarity of two rows.

use fearless_simd::{f64x8, prelude::*, u64x8};

use super::{Combine, Fuzzy, Similarity};
use crate::granularity::ROUNDING;
use crate::neighborhood::Geometry;

/// A similarity with the way that attributes combine. Łukasiewicz and the mean are both sums.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// The default, where no cell is wild: gaps are simply subtracted.
    Plain,
    /// As the next, where no cell is wild.
    TameSum,
    LinearSum,
    LinearMin,
    LinearProduct,
    GaussianSum,
    GaussianMin,
    GaussianProduct,
}

#[derive(Clone, Copy)]
pub struct Kernel {
    pub form: Form,
    /// What one attribute weighs in a sum.
    pub share: f64,
    /// A similarity up to this is 0 but for rounding.
    pub zero: f64,
}

/// Compiles `body` once for each form of `kernel`, so that its loops ask no questions.
macro_rules! in_each_form {
    ($kernel:ident => $body:expr) => {
        in_each_form!($kernel => $body,
            Plain TameSum LinearSum LinearMin LinearProduct GaussianSum GaussianMin GaussianProduct)
    };
    ($kernel:ident => $body:expr, $($form:ident)*) => {
        match $kernel.form {
            $(Form::$form => {
                let $kernel = Kernel { form: Form::$form, ..$kernel };
                $body
            })*
        }
    };
}
pub(crate) use in_each_form;

impl Kernel {
    /// For a set of this many `attributes`.
    pub fn new(Fuzzy { similarity, combine }: Fuzzy, attributes: usize) -> Self {
        Self {
            form: match (similarity, combine) {
                (Similarity::Linear, Combine::Lukasiewicz | Combine::Mean) => Form::LinearSum,
                (Similarity::Linear, Combine::Min) => Form::LinearMin,
                (Similarity::Linear, Combine::Product) => Form::LinearProduct,
                (Similarity::Gaussian, Combine::Lukasiewicz | Combine::Mean) => Form::GaussianSum,
                (Similarity::Gaussian, Combine::Min) => Form::GaussianMin,
                (Similarity::Gaussian, Combine::Product) => Form::GaussianProduct,
            },
            share: if combine == Combine::Mean { 1.0 / attributes.max(1) as f64 } else { 1.0 },
            zero: if matches!(combine, Combine::Min | Combine::Product) { 0.0 } else { ROUNDING },
        }
    }

    /// The same, and quicker if it may count on there being no wild cell.
    pub fn knowing(self, has_wild: bool) -> Self {
        match self.form {
            Form::LinearSum if !has_wild && self.share == 1.0 => Self { form: Form::Plain, ..self },
            Form::LinearSum if !has_wild => Self { form: Form::TameSum, ..self },
            _ => self,
        }
    }

    pub fn over(self, geometry: &Geometry, attributes: &[usize]) -> Self {
        self.knowing(attributes.iter().any(|&attribute| geometry.axes[attribute].wild.is_some()))
    }

    /// The `similarity` after one more attribute, on which rows are `gap` apart. A gap that is NaN, as from a
    /// wild cell, is none. The result is not clamped at [`Self::zero`].
    #[inline(always)]
    pub fn join<S: Simd>(self, simd: S, similarity: f64x8<S>, gap: f64x8<S>) -> f64x8<S> {
        let gap = if matches!(self.form, Form::Plain | Form::TameSum) { gap } else { above(simd, gap, 0.0) };
        match self.form {
            Form::Plain => similarity - gap,
            Form::TameSum | Form::LinearSum => similarity - gap.min(1.0) * self.share,
            Form::LinearMin => similarity.min(linear(simd, gap)),
            Form::LinearProduct => similarity * linear(simd, gap),
            Form::GaussianSum => similarity + (gaussian(simd, gap) - 1.0) * self.share,
            Form::GaussianMin => similarity.min(gaussian(simd, gap)),
            Form::GaussianProduct => similarity * gaussian(simd, gap),
        }
    }

    /// The *nearness* over no attributes. It orders pairs as their similarity does, and spares most exponentials.
    #[inline(always)]
    pub fn nearness(self) -> f64 {
        f64::from(!matches!(self.form, Form::LinearMin | Form::GaussianMin | Form::GaussianProduct))
    }

    /// As [`Self::join`], for a nearness.
    #[inline(always)]
    pub fn fold<S: Simd>(self, simd: S, nearness: f64x8<S>, gap: f64x8<S>) -> f64x8<S> {
        match self.form {
            Form::LinearMin | Form::GaussianMin => nearness.min(-above(simd, gap, 0.0)),
            Form::GaussianProduct => nearness - above(simd, gap * gap, 0.0),
            _ => self.join(simd, nearness, gap),
        }
    }

    #[inline(always)]
    pub fn similarity<S: Simd>(self, simd: S, nearness: f64x8<S>) -> f64x8<S> {
        match self.form {
            Form::LinearMin => linear(simd, -nearness),
            Form::GaussianMin => gaussian(simd, nearness),
            // As a square, so that it reaches down as far as a product of similarities does.
            Form::GaussianProduct => {
                let root = exp_of_negative(simd, nearness * 0.25);
                root * root
            }
            _ => nearness,
        }
    }
}

#[inline(always)]
fn linear<S: Simd>(simd: S, gap: f64x8<S>) -> f64x8<S> {
    above(simd, f64x8::splat(simd, 1.0) - gap, ROUNDING)
}

#[inline(always)]
fn gaussian<S: Simd>(simd: S, gap: f64x8<S>) -> f64x8<S> {
    exp_of_negative(simd, gap * gap * -0.5)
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
    const FACTORIALS: [f64; 14] = [
        1.,
        1.,
        2.,
        6.,
        24.,
        120.,
        720.,
        5040.,
        40320.,
        362_880.,
        3_628_800.,
        39_916_800.,
        479_001_600.,
        6_227_020_800.,
    ];
    let in_range = x.max(-708.0);
    let shifted = in_range * std::f64::consts::LOG2_E + TO_WHOLE;
    let k = shifted - TO_WHOLE;
    let r = in_range - k * LN_2_HIGH - k * LN_2_LOW;

    // Odd and even terms apart, so that neither waits for the other.
    let c = |term: usize| 1.0 / FACTORIALS[term];
    let r2 = r * r;
    let even = (((((r2 * c(12) + c(10)) * r2 + c(8)) * r2 + c(6)) * r2 + c(4)) * r2 + c(2)) * r2;
    let odd = (((((r2 * c(13) + c(11)) * r2 + c(9)) * r2 + c(7)) * r2 + c(5)) * r2 + c(3)) * r2 + 1.0;
    let exponent: u64x8<S> = shifted.to_bits() << 52;
    // `from_bits` is not always inlined.
    let power: f64x8<S> = ((even + odd * r + 1.0).to_bits() + exponent).bitcast();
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
