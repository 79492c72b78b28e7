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

/// Swaps the rows and columns of the bytes in `lines`, taken as `rows` rows. Both counts are powers of two,
/// and there are from 2 to 64 lines. Each perfect shuffle moves one bit of the row number into the column number.
#[simd]
pub fn transpose<S: Simd>(simd: S, lines: &mut [Line], rows: usize, spare: &mut [Line; 64]) {
    let (mut from, mut to) = (lines, &mut spare[..]);
    let count = from.len();
    for _ in 0..rows.ilog2() {
        let (low, high) = from[..count].split_at(count / 2);
        for ((low, high), pair) in low.iter().zip(high).zip(to.as_chunks_mut::<2>().0) {
            let (first, second) = low.load::<S, u8x64<S>>(simd).interleave(high.load::<S, u8x64<S>>(simd));
            first.store_array(&mut pair[0].0);
            second.store_array(&mut pair[1].0);
        }
        (from, to) = (to, from);
    }
    if rows.ilog2() % 2 == 1 {
        to.copy_from_slice(&from[..count]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposes_at_every_level() {
        let cell = |row: usize, column: usize| (row * 67 + column * 3) as u8;
        for (_, level) in crate::runtime::vector_levels() {
            for (rows, columns) in [(64, 64), (64, 16), (8, 64), (32, 64)] {
                let mut lines = vec![Line::ZERO; rows * columns / 64];
                let bytes = bytemuck::cast_slice_mut::<Line, u8>(&mut lines);
                bytes.iter_mut().enumerate().for_each(|(i, byte)| *byte = cell(i / columns, i % columns));
                fearless_simd::dispatch!(level, simd => transpose(simd, &mut lines, rows, &mut [Line::ZERO; 64]));
                let bytes = bytemuck::cast_slice::<Line, u8>(&lines);
                assert!(bytes.iter().enumerate().all(|(i, &byte)| byte == cell(i % rows, i / rows)));
            }
        }
    }
}
