//! All the blocks of a set of attributes at once, with no regard to classes: by sorting packed rows.

use crate::runtime::{Result, Runtime};
use crate::table::{Column, with_codes};

/// Marks the first row of a block. Row numbers leave the top bit free.
const FIRST: u32 = 1 << 31;

/// Every row, block by block. Rows ascend within a block.
pub struct Blocks(Vec<u32>);

/// Some whole blocks.
#[derive(Clone, Copy)]
pub struct Lot<'a>(&'a [u32]);

impl Blocks {
    pub fn new(columns: &[&Column], rows: usize, runtime: &Runtime) -> Result<Self> {
        let sorter = Sorter { row_bits: bits(rows), runtime };
        let mut words: Vec<u64> = vec![0; rows];
        let (packed, rest) = sorter.cut(columns);
        let band = runtime.grain(4096);
        runtime.map(
            rows * packed.len(),
            words.chunks_mut(band).zip((0..).step_by(band)),
            |(words, start)| {
                for column in packed {
                    let shift = bits(column.width());
                    with_codes!(column, codes => for (word, &code) in words.iter_mut().zip(&codes[start..]) {
                        *word = *word << shift | u64::from(code);
                    });
                }
                words
                    .iter_mut()
                    .zip(start as u64..)
                    .for_each(|(word, row)| *word = *word << sorter.row_bits | row);
                Ok(())
            },
        )?;
        sorter.sort(&mut words)?;

        let mut order = vec![0; rows];
        let (mut words, mut unfilled) = (&mut words[..], &mut order[..]);
        let lots = std::iter::from_fn(|| {
            let last = *words.get(words.len().min(16 * band).checked_sub(1)?)?;
            let length = words.partition_point(|word| word >> sorter.row_bits <= last >> sorter.row_bits);
            words.split_off_mut(..length).zip(unfilled.split_off_mut(..length))
        });
        runtime.map(rows * 4, lots, |(words, order)| sorter.finish(words, order, rest))?;
        Ok(Self(order))
    }

    /// Lots of at least `rows` rows, but for the last.
    pub fn lots(&self, rows: usize) -> impl Iterator<Item = Lot<'_>> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let end = rest
                .iter()
                .skip(rows)
                .position(|row| row & FIRST != 0)
                .map_or(rest.len(), |more| rows + more);
            rest.split_off(..end).filter(|lot| !lot.is_empty()).map(Lot)
        })
    }
}

impl Lot<'_> {
    /// Visits each block of at least `least` rows.
    pub fn try_for_each(self, least: usize, mut visit: impl FnMut(&[u32]) -> Result<()>) -> Result<()> {
        let mut rows = Vec::new();
        for block in self.0.chunk_by(|_, next| next & FIRST == 0).filter(|block| block.len() >= least) {
            rows.clear();
            rows.extend(block.iter().map(|row| row & !FIRST));
            visit(&rows)?;
        }
        Ok(())
    }
}

fn bits(values: usize) -> u32 {
    values.next_power_of_two().ilog2()
}

/// Works on words that hold packed codes above a row number.
struct Sorter<'a> {
    row_bits: u32,
    runtime: &'a Runtime,
}

impl Sorter<'_> {
    /// The columns that fit in one word, and the rest.
    fn cut<'a>(&self, columns: &'a [&'a Column]) -> (&'a [&'a Column], &'a [&'a Column]) {
        let mut used = self.row_bits;
        let fit = columns.iter().take_while(|column| {
            used += bits(column.width());
            used <= u64::BITS
        });
        columns.split_at(fit.count())
    }

    fn sort(&self, words: &mut [u64]) -> Result<()> {
        if words.len() < 4 * self.runtime.grain(1 << 16) {
            words.sort_unstable();
            return Ok(());
        }
        // One step of quicksort gives threads a half each. Words all differ, so neither half is empty.
        let mut sample: Vec<u64> = words.iter().copied().step_by(words.len().div_ceil(255)).collect();
        sample.sort_unstable();
        let (pivot, mut low) = (sample[sample.len() / 2], 0);
        for i in 0..words.len() {
            let is_low = words[i] < pivot;
            words.swap(i, low);
            low += usize::from(is_low);
        }
        let cost = words.len() * 16;
        self.runtime.map(cost, <[_; 2]>::from(words.split_at_mut(low)), |half| self.sort(half)).map(drop)
    }

    /// Splits the runs of sorted `words` by the `columns` not yet seen, and writes out their rows.
    fn finish(&self, words: &mut [u64], order: &mut [u32], columns: &[&Column]) -> Result<()> {
        let row_mask = (1 << self.row_bits) - 1;
        let mut pending = vec![(0..words.len(), columns)];
        while let Some((range, columns)) = pending.pop() {
            self.runtime.check()?;
            let (packed, rest) = self.cut(columns);
            let mut start = range.start;
            for run in words[range].chunk_by_mut(|a, b| a ^ b <= row_mask) {
                let places = start..start + run.len();
                start = places.end;
                if run.len() == 1 || columns.is_empty() {
                    order[places.clone()]
                        .iter_mut()
                        .zip(run)
                        .for_each(|(row, word)| *row = (*word & row_mask) as u32);
                    order[places.start] |= FIRST;
                    continue;
                }
                run.iter_mut().for_each(|word| *word &= row_mask);
                let mut shift = self.row_bits;
                for column in packed.iter().filter(|column| column.width() > 1) {
                    with_codes!(column, codes => for word in run.iter_mut() {
                        *word |= u64::from(codes[(*word & row_mask) as usize]) << shift;
                    });
                    shift += bits(column.width());
                }
                self.sort(run)?;
                pending.push((places, rest));
            }
        }
        Ok(())
    }
}
