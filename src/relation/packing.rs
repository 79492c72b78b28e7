//! The codes of several columns as one number for each row.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::runtime::{Result, Runtime};
use crate::table::{Codes, Column, with_codes};

/// Rows that are packed together, in the nearest cache.
pub const BAND: usize = 2048;

/// The bits that tell so many values apart.
pub fn bits(values: usize) -> u32 {
    values.next_power_of_two().ilog2()
}

/// The columns that fit in a word beside `used` bits, and the rest.
pub fn cut<'a, 'b>(columns: &'a [&'b Column], mut used: u32) -> (&'a [&'b Column], &'a [&'b Column]) {
    let fit = columns.iter().take_while(|column| {
        used += bits(column.width());
        used <= u64::BITS
    });
    columns.split_at(fit.count())
}

/// Shifts the codes of `columns` into the word of each row, from below.
pub fn pack(words: &mut [u64], columns: &[&Column], runtime: &Runtime) -> Result<()> {
    let (cost, band) = (words.len() * columns.len() / 8, runtime.grain(BAND));
    runtime.map(cost, words.chunks_mut(band).zip((0..).step_by(band)), |(words, start)| {
        dispatch!(runtime.level, simd => pack_band(simd, words, columns, start));
        Ok(())
    })?;
    Ok(())
}

#[simd]
fn pack_band<S: Simd>(_simd: S, words: &mut [u64], columns: &[&Column], start: usize) {
    // Narrow columns meet in a byte first, since a vector holds eight times as many of those.
    let (bytes, mut filled) = (&mut [0u8; BAND][..words.len()], 0);
    for column in columns {
        let shift = bits(column.width());
        if filled + shift > 8 {
            append(words, std::mem::take(&mut filled), bytes);
            bytes.fill(0);
        }
        match &column.codes {
            Codes::U8(codes) if shift < 8 => {
                for (byte, code) in bytes.iter_mut().zip(&codes[start..]) {
                    *byte = *byte << shift | code;
                }
                filled += shift;
            }
            _ => with_codes!(column, codes => append(words, shift, &codes[start..])),
        }
    }
    append(words, filled, bytes);
}

#[inline(always)]
fn append<T: Copy + Into<u64>>(words: &mut [u64], shift: u32, codes: &[T]) {
    for (word, &code) in words.iter_mut().zip(codes) {
        *word = *word << shift | code.into();
    }
}

/// How many combinations of values there are, if at `most` so many.
pub fn combinations<'a>(mut columns: impl Iterator<Item = &'a Column>, most: usize) -> Option<usize> {
    columns.try_fold(1usize, |count, column| count.checked_mul(column.width()).filter(|&count| count <= most))
}

/// Visits bands of rows with their first row, and the number of each one's combination, which must fit 32 bits.
pub fn for_each_combination<'a>(
    columns: impl Iterator<Item = &'a Column> + Clone,
    rows: usize,
    runtime: &Runtime,
    mut visit: impl FnMut(usize, &[u32]),
) -> Result<()> {
    for start in (0..rows).step_by(BAND) {
        runtime.check()?;
        let numbers = &mut [0; BAND][..BAND.min(rows - start)];
        for column in columns.clone() {
            dispatch!(runtime.level, simd => add_digit(simd, numbers, column, start));
        }
        visit(start, numbers);
    }
    Ok(())
}

#[simd]
fn add_digit<S: Simd>(_simd: S, numbers: &mut [u32], column: &Column, start: usize) {
    let width = column.width() as u32;
    with_codes!(column, codes => for (number, &code) in numbers.iter_mut().zip(&codes[start..]) {
        *number = *number * width + u32::from(code);
    });
}
