//! Encoding a column of many different numbers, by a radix sort of their rough places in the range.
//!
//! A *word* is such a place in the high half and a row in the low one. Rows that share a place are sorted in turn,
//! unless they are in order already.

use ndarray::ArrayView1;

use super::column::{Codes, Column};
use super::counts_to_starts;
use super::number::Number;
use crate::runtime::{Listed, Result, Runtime, copied, zeroed};

/// Up to here, comparing is quicker than counting.
const FEW_ROWS: usize = 24;
/// There are 2 to this power places for each row, so that few rows share one.
const SPARE_BITS: u32 = 5;

pub fn by_sorting<T: Number>(cells: ArrayView1<T>, runtime: &Runtime) -> Result<Column> {
    let keys = (0..cells.len()).map(move |row| cells[row].key()).listed();
    let (mut words, mut levels) = (first_words::<T>(&keys), zeroed(keys.len()));
    sort(&mut words, &mut levels, &keys, runtime)?;

    let mut codes = zeroed::<u32>(keys.len());
    let (mut count, mut last) = (0, levels.first().map_or(0, |key| !key));
    for (place, &word) in words.iter().enumerate() {
        let key = levels[place];
        (count, last) = (count + usize::from(key != last), key);
        (levels[count - 1], codes[row_of(word)]) = (key, count as u32 - 1);
    }
    let levels = if count == levels.len() { levels } else { copied(&levels[..count]) };
    Ok(Column::of_keys(Codes::collect(count, codes.into_iter()), levels, T::DOMAIN))
}

#[inline(always)]
fn row_of(word: u64) -> usize {
    word as u32 as usize
}

/// The passes that this many rows take, and the bits that each pass sorts by.
fn digits(rows: usize) -> (u32, u32) {
    let bits = rows.next_power_of_two().ilog2() + SPARE_BITS;
    if bits <= 24 { (2, bits.div_ceil(2)) } else { (3, 10) }
}

/// Places go by value, which spreads floats more evenly than their keys do. Any rising function would be right.
fn first_words<T: Number>(keys: &[u64]) -> Vec<u64> {
    const ROUNDER: f64 = (1u64 << 52) as f64;
    let (mut least, mut greatest) = ([f64::MAX; 4], [f64::MIN; 4]);
    let mut absorb = |chunk: &[u64]| {
        for (lane, value) in chunk.iter().map(|&key| T::DOMAIN.value(key)).enumerate() {
            least[lane] = if value < least[lane] { value } else { least[lane] };
            greatest[lane] = if value > greatest[lane] { value } else { greatest[lane] };
        }
    };
    let (chunks, tail) = keys.as_chunks::<4>();
    chunks.iter().for_each(|chunk| absorb(chunk));
    absorb(tail);
    let (least, greatest) =
        (least.into_iter().fold(f64::MAX, f64::min), greatest.into_iter().fold(f64::MIN, f64::max));
    let (passes, bits) = digits(keys.len());
    let last = f64::from((1u32 << (passes * bits)) - 1);
    let scale = last / (greatest - least);
    if !scale.is_normal() {
        return (0..keys.len() as u64).listed();
    }
    let word = move |(row, &key): (usize, &u64)| {
        let place = (T::DOMAIN.value(key) - least) * scale;
        // NaN fails the comparison, and so comes last, as its key does.
        (if place < last { place } else { last } + ROUNDER).to_bits() << 32 | row as u64
    };
    keys.iter().enumerate().map(word).listed()
}

/// Puts the words in the order of their rows' keys, and those keys in `sorted`.
fn sort(words: &mut [u64], sorted: &mut [u64], keys: &[u64], runtime: &Runtime) -> Result<()> {
    let key_of = |word: &u64| keys[row_of(*word)];
    let gather = |words: &[u64], sorted: &mut [u64]| {
        sorted.iter_mut().zip(words).for_each(|(key, word)| *key = key_of(word));
    };
    sort_by_place(words, sorted, runtime)?;
    gather(words, sorted);
    let mut done = 0;
    while let Some(ahead) = sorted[done..].windows(2).position(|pair| pair[0] > pair[1]) {
        let wrong = done + ahead;
        let place = words[wrong] >> 32;
        let start = wrong - words[done..wrong].iter().rev().take_while(|&word| word >> 32 == place).count();
        done = wrong + words[wrong..].iter().take_while(|&word| word >> 32 == place).count();
        let (alike, sorted) = (&mut words[start..done], &mut sorted[start..done]);
        if alike.len() <= runtime.grain(FEW_ROWS) {
            alike.sort_unstable_by_key(key_of);
            gather(alike, sorted);
            continue;
        }
        let (least, most) =
            sorted.iter().fold((u64::MAX, 0), |(least, most), &key| (least.min(key), most.max(key)));
        let (passes, bits) = digits(alike.len());
        let shift = ((most - least).ilog2() + 1).saturating_sub(passes * bits);
        for (word, key) in alike.iter_mut().zip(&*sorted) {
            *word = (key - least) >> shift << 32 | row_of(*word) as u64;
        }
        sort(alike, sorted, keys, runtime)?;
    }
    Ok(())
}

fn sort_by_place(words: &mut [u64], spare: &mut [u64], runtime: &Runtime) -> Result<()> {
    let (passes, bits) = digits(words.len());
    let (mut from, mut to) = (words, spare);
    let mut counts = vec![0; 1 << bits];
    for pass in 0..passes {
        runtime.check()?;
        let (shift, last) = (32 + pass * bits, counts.len() - 1);
        let digit = |word: u64| (word >> shift) as usize & last;
        counts.fill(0);
        from.iter().for_each(|&word| counts[digit(word)] += 1);
        counts_to_starts(&mut counts);
        for &word in &*from {
            let next = &mut counts[digit(word)];
            to[*next as usize] = word;
            *next += 1;
        }
        (from, to) = (to, from);
    }
    if passes % 2 == 1 {
        to.copy_from_slice(from);
    }
    Ok(())
}
