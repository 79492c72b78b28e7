//! Codes as vector lanes. They keep the order of the values, so comparing them is exact in 16 or 32 bits.

use bytemuck::Pod;
use fearless_simd::{SimdIntElement, prelude::*, u8x64, u16x32, u32x16};

pub trait Rank: Pod + SimdIntElement + Ord + Send + Sync + Into<u32> {
    /// Above every code.
    const TOP: Self;
    const PER_LINE: usize = 64 / size_of::<Self>();
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = u8x64<S>>;

    fn of(code: u32) -> Self;
}

impl Rank for u16 {
    const TOP: Self = Self::MAX;
    type Vector<S: Simd> = u16x32<S>;

    #[inline(always)]
    fn of(code: u32) -> Self {
        code as Self
    }
}

impl Rank for u32 {
    const TOP: Self = Self::MAX;
    type Vector<S: Simd> = u32x16<S>;

    #[inline(always)]
    fn of(code: u32) -> Self {
        code
    }
}
