//! One number or a vector of them, so that a formula is written once for both.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::{f64x8, prelude::*};

pub trait Amount:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    /// `value`, in the same form as this.
    fn like(self, value: f64) -> Self;
    /// 1 where this is greater than `other`, else 0.
    fn above(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    fn lesser(self, other: Self) -> Self;

    #[inline(always)]
    fn complement(self) -> Self {
        self.like(1.0) - self
    }
}

impl Amount for f64 {
    #[inline(always)]
    fn like(self, value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn above(self, other: Self) -> Self {
        f64::from(self > other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }
}

impl<S: Simd> Amount for f64x8<S> {
    #[inline(always)]
    fn like(self, value: f64) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn above(self, other: Self) -> Self {
        self.simd_gt(other).select(self.like(1.0), self.like(0.0))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }
}
