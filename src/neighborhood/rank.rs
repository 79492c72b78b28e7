//! Codes as vector lanes. They keep the order of the values, so comparing them is exact in 16 or 32 bits.

use bytemuck::Pod;
use fearless_simd::{SimdIntElement, prelude::*, u8x64, u16x32, u32x16};

pub trait Rank: Pod + SimdIntElement + Ord + Send + Sync + Into<u32> {
    /// Above every code.
    const TOP: Self;
    const PER_LINE: usize = 64 / size_of::<Self>();
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = u8x64<S>>;

    fn of(code: u32) -> Self;

    /// A bit for each of up to 32 `codes` that is `code`.
    #[inline(always)]
    fn equal<S: Simd>(simd: S, codes: &[Self], code: Self) -> u32 {
        let mut bits = 0;
        for (part, codes) in codes.chunks_exact(Self::PER_LINE).enumerate() {
            let equal =
                Self::Vector::<S>::from_slice(simd, codes).simd_eq(Self::Vector::<S>::splat(simd, code));
            bits |= equal.to_bitmask() << (part * Self::PER_LINE);
        }
        bits as u32
    }

    /// A bit for each of up to 32 `codes` that is from `first` to `last`, or `wild`.
    #[inline(always)]
    fn in_interval<S: Simd>(simd: S, codes: &[Self], [first, last]: [u32; 2], wild: Option<Self>) -> u32 {
        let first_code = Self::Vector::<S>::splat(simd, Self::of(first));
        let span = Self::Vector::<S>::splat(simd, Self::of(last - first));
        let mut bits = 0;
        for (part, codes) in codes.chunks_exact(Self::PER_LINE).enumerate() {
            let within = (Self::Vector::<S>::from_slice(simd, codes) - first_code).simd_le(span);
            bits |= within.to_bitmask() << (part * Self::PER_LINE);
        }
        match wild {
            Some(wild) => bits as u32 | Self::equal(simd, codes, wild),
            None => bits as u32,
        }
    }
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
