//! A logarithm on vectors. It fuses no multiply with an add, so every processor gives the same bits.

use fearless_simd::{f64x8, prelude::*, u64x8};

/// log₂(1 + top / bottom), to within a few units in the last place even where `top` is tiny.
///
/// With k the nearest whole number to the result and b = bottom · 2^k, it is k + log₂((1 + z) / (1 − z))
/// for z = (sum − b) / (sum + b). As |z| is at most 0.21, eleven terms of the series are enough.
#[inline(always)]
pub fn log2_of_one_plus_ratio<S: Simd>(top: f64x8<S>, bottom: f64x8<S>) -> f64x8<S> {
    const EXPONENT_ONE: u64 = 1 << 52;
    const WHOLE: f64 = EXPONENT_ONE as f64;
    let sum = top + bottom;
    let k: u64x8<S> = (sum.to_bits() - bottom.to_bits() + EXPONENT_ONE / 2) >> 52;
    // `from_bits` is not always inlined, and a call costs more than the whole series.
    let b: f64x8<S> = (bottom.to_bits() + (k << 52)).bitcast();
    let z = (top - (b - bottom)) / (sum + b);

    // Odd and even terms apart, so that neither waits for the other.
    let c = |term: u8| 2.0 * std::f64::consts::LOG2_E / f64::from(2 * term + 1);
    let z2 = z * z;
    let z4 = z2 * z2;
    let even = ((((z4 * c(10) + c(8)) * z4 + c(6)) * z4 + c(4)) * z4 + c(2)) * z4 + c(0);
    let odd = (((z4 * c(9) + c(7)) * z4 + c(5)) * z4 + c(3)) * z4 + c(1);
    (k | WHOLE.to_bits()).bitcast::<f64x8<S>>() - WHOLE + z * (even + odd * z2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library_and_across_levels() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..100_000 {
            let mut draw = || (rng.u64(..) >> rng.u32(2..64)) as f64;
            let (top, bottom) = (draw(), draw() + 1.0);
            let found: Vec<f64> = crate::runtime::vector_levels()
                .into_iter()
                .map(|(_, level)| {
                    fearless_simd::dispatch!(level, simd =>
                        log2_of_one_plus_ratio(f64x8::splat(simd, top), f64x8::splat(simd, bottom))[0])
                })
                .collect();
            let expected = (top / bottom).ln_1p() * std::f64::consts::LOG2_E;
            assert!((found[0] - expected).abs() <= 2e-15 * expected, "{top} / {bottom}: {found:?}");
            assert!(found.iter().all(|&value| value == found[0]));
        }
    }
}
