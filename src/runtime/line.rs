//! The unit that every vector kernel loads.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u8x64};
use fearless_simd_macros::simd;

/// One aligned cache line, read as lanes of any width.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [u8; 64]);

impl Line {
    pub const ZERO: Self = Self([0; 64]);

    #[inline(always)]
    pub fn lanes<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    pub fn lanes_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    #[inline(always)]
    pub fn load<S: Simd, V: SimdBase<S, ByteVector = u8x64<S>>>(&self, simd: S) -> V {
        V::from_bytes(u8x64::load_array_ref(simd, &self.0))
    }
}

/// Swaps the rows and columns of 64 × 64 bytes. Each perfect shuffle moves one bit of the row
/// number into the column number, so six do it.
#[simd]
pub fn transpose<S: Simd>(simd: S, square: &mut [Line; 64]) {
    #[inline(always)]
    fn shuffle<S: Simd>(simd: S, from: &[Line; 64], to: &mut [Line; 64]) {
        for i in 0..32 {
            let (low, high) =
                from[i].load::<S, u8x64<S>>(simd).interleave(from[i + 32].load::<S, u8x64<S>>(simd));
            low.store_array(&mut to[2 * i].0);
            high.store_array(&mut to[2 * i + 1].0);
        }
    }
    let mut other = [Line::ZERO; 64];
    for _ in 0..3 {
        shuffle(simd, square, &mut other);
        shuffle(simd, &other, square);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposes_at_every_level() {
        let cell = |row: usize, column: usize| (row * 67 + column * 3) as u8;
        for (_, level) in crate::runtime::vector_levels() {
            let mut square = std::array::from_fn(|row| Line(std::array::from_fn(|column| cell(row, column))));
            fearless_simd::dispatch!(level, simd => transpose(simd, &mut square));
            for (column, line) in square.iter().enumerate() {
                assert_eq!(line.0, std::array::from_fn(|row| cell(row, column)));
            }
        }
    }
}
