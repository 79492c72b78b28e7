//! The quick way to encode: whole numbers that span under 256 are told apart by their low byte.
//! One pass takes that byte and finds out whether the column was such a one.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use ndarray::{ArrayView2, Axis};

use super::column::{Codes, Column};
use super::number::{GAP_BYTE, Number};
use crate::runtime::{Line, Result, Runtime, transpose, zeroed};

/// The low bytes of a column, with its least and greatest value.
pub struct LowBytes<T> {
    bytes: Vec<u8>,
    least: T,
    greatest: T,
    has_nan: bool,
}

/// Whether the first cells of a column leave hope, which spares other columns the pass.
pub fn may_fit<'a, T: Number + 'a>(cells: impl IntoIterator<Item = &'a T>) -> bool {
    let (least, greatest) = cells
        .into_iter()
        .filter(|cell| !cell.is_gap())
        .take(16)
        .fold((T::GREATEST, T::LEAST), |(least, greatest), cell| {
            (lesser(least, cell.whole()), greater(greatest, cell.whole()))
        });
    span(least, greatest).is_some()
}

fn span<T: Number>(least: T, greatest: T) -> Option<u8> {
    let span = 2.0 * T::DOMAIN.half_gap(least.key(), greater(least, greatest).key());
    (span < 256.0).then_some(span as u8)
}

#[inline(always)]
fn lesser<T: Number>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

#[inline(always)]
fn greater<T: Number>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// Running extremes in 64 lanes.
struct Extremes<T> {
    least: [T; 64],
    greatest: [T; 64],
    has_nan: [bool; 64],
}

impl<T: Number> Extremes<T> {
    #[inline(always)]
    fn new() -> Self {
        Self { least: [T::GREATEST; 64], greatest: [T::LEAST; 64], has_nan: [false; 64] }
    }

    fn lane(&self, lane: usize) -> (T, T, bool) {
        (self.least[lane], self.greatest[lane], self.has_nan[lane])
    }

    #[inline(always)]
    fn absorb<const N: usize>(&mut self, cells: &[T; N], bytes: &mut [u8; N]) {
        for lane in 0..N {
            let whole = cells[lane].whole();
            self.least[lane] = lesser(self.least[lane], whole);
            self.greatest[lane] = greater(self.greatest[lane], whole);
            self.has_nan[lane] |= cells[lane].is_gap();
            bytes[lane] = cells[lane].low_byte();
        }
    }
}

impl<T: Number> LowBytes<T> {
    fn new(bytes: Vec<u8>, extremes: impl Iterator<Item = (T, T, bool)>) -> Self {
        let (least, greatest, has_nan) = extremes.fold((T::GREATEST, T::LEAST, false), |all, one| {
            (lesser(all.0, one.0), greater(all.1, one.1), all.2 | one.2)
        });
        Self { bytes, least, greatest, has_nan }
    }

    /// From a column that lies together in memory.
    pub fn of_column(cells: &[T], runtime: &Runtime) -> Self {
        let mut bytes = zeroed(cells.len());
        let extremes = dispatch!(runtime.level, simd => narrow_column(simd, cells, &mut bytes));
        Self::new(bytes, (0..64).map(|lane| extremes.lane(lane)))
    }

    /// From up to 64 columns whose rows lie together in memory.
    pub fn of_rows(cells: ArrayView2<T>, runtime: &Runtime) -> Result<Vec<Self>> {
        let band = runtime.grain(128) * 64;
        let mut columns: Vec<Vec<u8>> = (0..cells.ncols()).map(|_| zeroed(cells.nrows())).collect();
        let mut pieces: Vec<_> = columns.iter_mut().map(|bytes| bytes.chunks_mut(band)).collect();
        let bands = cells
            .axis_chunks_iter(Axis(0), band)
            .map(|rows| (rows, pieces.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>()));
        let extremes = runtime.map(cells.len() / 4, bands, |(rows, mut bytes)| {
            Ok(dispatch!(runtime.level, simd => match rows.ncols() {
                ..=16 => narrow_rows::<_, T, 16>(simd, rows, &mut bytes),
                17..=32 => narrow_rows::<_, T, 32>(simd, rows, &mut bytes),
                _ => narrow_rows::<_, T, 64>(simd, rows, &mut bytes),
            }))
        })?;
        let of_lane = |lane: usize| extremes.iter().map(move |band| band.lane(lane));
        Ok(columns.into_iter().enumerate().map(|(lane, bytes)| Self::new(bytes, of_lane(lane))).collect())
    }

    /// The column, if its bytes do tell its values apart. The keys in `missing` are missing.
    pub fn into_column(self, missing: &[u64]) -> Option<Column> {
        let Self { mut bytes, least, greatest, has_nan } = self;
        let (span, first) = (span(least, greatest)?, least.low_byte());
        if has_nan && GAP_BYTE.wrapping_sub(first) <= span {
            return None;
        }
        let mut seen = [false; 256];
        let occurs = |seen: &[bool; 256], step: u8| seen[usize::from(first.wrapping_add(step))];
        let (mut rest, mut ahead) = (&bytes[..], 16);
        while !rest.is_empty() && !(0..=span).all(|step| occurs(&seen, step)) {
            let chunk;
            (chunk, rest) = rest.split_at(ahead.min(rest.len()));
            chunk.iter().for_each(|&byte| seen[usize::from(byte)] = true);
            ahead = (2 * ahead).min(4096);
        }
        let (mut levels, mut steps, mut has_missing) = (Vec::new(), [0; 256], has_nan);
        for step in (0..=span).filter(|&step| occurs(&seen, step)) {
            let key = least.plus(step).key();
            has_missing |= missing.contains(&key);
            if !missing.contains(&key) {
                steps[levels.len()] = step;
                levels.push(key);
            }
        }
        // With 256 levels no cell is missing, and the last code is as good as any.
        let (steps, missing_code) = (&steps[..levels.len()], levels.len().min(255) as u8);
        if steps.windows(2).all(|pair| pair[0] + 1 == pair[1]) {
            let start = first.wrapping_add(steps.first().copied().unwrap_or(0));
            if start != 0 || has_missing {
                bytes.iter_mut().for_each(|byte| *byte = byte.wrapping_sub(start).min(missing_code));
            }
        } else {
            let mut codes = [missing_code; 256];
            steps
                .iter()
                .zip(0..=255)
                .for_each(|(&step, code)| codes[usize::from(first.wrapping_add(step))] = code);
            bytes.iter_mut().for_each(|byte| *byte = codes[usize::from(*byte)]);
        }
        Some(Column { codes: Codes::U8(bytes), levels, domain: T::DOMAIN, has_missing })
    }
}

#[simd]
fn narrow_column<S: Simd, T: Number>(_simd: S, cells: &[T], bytes: &mut [u8]) -> Extremes<T> {
    let mut extremes = Extremes::new();
    let ((full, tail), (full_bytes, tail_bytes)) = (cells.as_chunks::<64>(), bytes.as_chunks_mut::<64>());
    for (cells, bytes) in full.iter().zip(full_bytes) {
        extremes.absorb(cells, bytes);
    }
    if let Some(&filler) = tail.first() {
        let (mut padded, mut narrowed) = ([filler; 64], [0; 64]);
        padded[..tail.len()].copy_from_slice(tail);
        extremes.absorb(&padded, &mut narrowed);
        tail_bytes.copy_from_slice(&narrowed[..tail.len()]);
    }
    extremes
}

/// Takes rows of up to `N` cells. The lanes past their end hold leftovers, which are ignored.
#[simd]
fn narrow_rows<S: Simd, T: Number, const N: usize>(
    simd: S,
    cells: ArrayView2<T>,
    columns: &mut [&mut [u8]],
) -> Extremes<T> {
    let mut extremes = Extremes::new();
    let (mut square, mut spare, mut padded) = ([Line::ZERO; N], [Line::ZERO; 64], [T::default(); N]);
    let flat = cells.to_slice().unwrap_or_default();
    for start in (0..cells.nrows()).step_by(64) {
        let count = (cells.nrows() - start).min(64);
        let narrowed = bytemuck::cast_slice_mut::<Line, u8>(&mut square).as_chunks_mut::<N>().0;
        for (row, bytes) in (start..start + count).zip(narrowed) {
            if let Some(ahead) = flat.get(row * cells.ncols()..).and_then(<[T]>::first_chunk) {
                extremes.absorb(ahead, bytes);
                continue;
            }
            let row = cells.row(row).to_slice().expect("the caller checked that rows are contiguous");
            if row.len() < N {
                padded[..row.len()].copy_from_slice(row);
            }
            extremes.absorb(row.first_chunk().unwrap_or(&padded), bytes);
        }
        transpose(simd, &mut square, 64, &mut spare);
        for (bytes, line) in columns.iter_mut().zip(&square) {
            match bytes[start..].first_chunk_mut() {
                Some(full) => *full = line.0,
                None => bytes[start..].copy_from_slice(&line.0[..count]),
            }
        }
    }
    extremes
}
