//! Codes as vector lanes. They keep the order of the values, so comparing them is exact in 16 or 32 bits.

use bytemuck::Pod;
use fearless_simd::{SimdIntElement, prelude::*, u8x64, u16x32, u32x16};

type Mask<S, R> = <<R as Rank>::Vector<S> as SimdBase<S>>::Mask;

pub trait Rank: Pod + SimdIntElement + Ord + Send + Sync + Into<u32> {
    /// Above every code.
    const TOP: Self;
    const PER_LINE: usize = 64 / size_of::<Self>();
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = u8x64<S>>;

    fn of(code: u32) -> Self;

    /// The codes from `first` to `last`, in the form that [`Self::within`] takes.
    #[inline(always)]
    fn interval([first, last]: [u32; 2]) -> [Self; 2] {
        // With their top bits flipped, one signed comparison does what takes three unsigned steps.
        [first, last - first + 1].map(|code| Self::of(code ^ 1 << (8 * size_of::<Self>() - 1)))
    }

    fn within<S: Simd>(codes: Self::Vector<S>, interval: [Self::Vector<S>; 2]) -> Mask<S, Self>;

    /// A bit for each of 32 `codes` that is `code`.
    #[inline(always)]
    fn equal<S: Simd>(simd: S, codes: &[Self; 32], code: Self) -> u32 {
        let mut bits = 0;
        for (part, codes) in codes.chunks_exact(Self::PER_LINE).enumerate() {
            let equal =
                Self::Vector::<S>::from_slice(simd, codes).simd_eq(Self::Vector::<S>::splat(simd, code));
            bits |= equal.to_bitmask() << (part * Self::PER_LINE);
        }
        bits as u32
    }
}

macro_rules! rank {
    ($element:ty, $vector:ident) => {
        impl Rank for $element {
            const TOP: Self = Self::MAX;
            type Vector<S: Simd> = $vector<S>;

            #[inline(always)]
            fn of(code: u32) -> Self {
                code as Self
            }

            #[inline(always)]
            fn within<S: Simd>(codes: $vector<S>, [first, count]: [$vector<S>; 2]) -> Mask<S, Self> {
                (codes - first).cast_signed().simd_lt(count.cast_signed())
            }
        }
    };
}

rank!(u16, u16x32);
rank!(u32, u32x16);
