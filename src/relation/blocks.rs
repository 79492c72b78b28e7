//! All the blocks of a set of attributes at once, with no regard to classes: by sorting packed rows.

use super::packing::{BAND, bits, cut, pack};
use crate::runtime::{Grow, Listed, Result, Runtime, zeroed};
use crate::table::{Column, Table, with_codes};

/// Marks the first row of a block. Row numbers leave the top bit free.
const FIRST: u32 = 1 << 31;

/// Rows, block by block. Rows ascend within a block.
pub struct Blocks(Vec<u32>);

/// Some whole blocks.
#[derive(Clone, Copy)]
pub struct Lot<'a>(&'a [u32]);

impl Blocks {
    pub fn new(columns: &[&Column], rows: usize, runtime: &Runtime) -> Result<Self> {
        let sorter = Sorter { row_bits: bits(rows), runtime };
        let (packed, rest) = cut(columns, sorter.row_bits);
        Self::of_words(&sorter, sorter.pack(packed, rows)?, rest)
    }

    /// All blocks that hold more than one of `classes`, and a few of the others.
    pub fn mixed(columns: &[&Column], classes: &[u32], runtime: &Runtime) -> Result<Self> {
        let sorter = Sorter { row_bits: bits(classes.len()), runtime };
        let (packed, rest) = cut(columns, sorter.row_bits);
        let mut words = sorter.pack(packed, classes.len())?;
        sorter.drop_most_pure(&mut words, classes, packed.iter().map(|column| bits(column.width())).sum());
        Self::of_words(&sorter, words, rest)
    }

    /// `rest` are the columns that `words` do not hold.
    fn of_words(sorter: &Sorter, mut words: Vec<u64>, rest: &[&Column]) -> Result<Self> {
        let (runtime, rows, band) = (sorter.runtime, words.len(), sorter.runtime.grain(BAND));
        sorter.sort(&mut words)?;
        let mut order = zeroed(rows);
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
            rows.add_all(block.iter().map(|row| row & !FIRST));
            visit(&rows)?;
        }
        Ok(())
    }
}

/// The rows in an order that hangs only on what they hold, so that random draws need not hang on the table's.
pub fn canonical_order(table: &Table, runtime: &Runtime) -> Result<Vec<u32>> {
    let columns: Vec<&Column> = table.columns.iter().map(|column| &**column).listed();
    let Blocks(mut order) = Blocks::new(&columns, table.rows(), runtime)?;
    for block in order.chunk_by_mut(|_, next| next & FIRST == 0) {
        block[0] &= !FIRST;
        block.sort_unstable_by_key(|&row| {
            (table.decision.classes[row as usize], table.weights().mass(row), row)
        });
    }
    Ok(order)
}

/// Works on words that hold packed codes above a row number.
struct Sorter<'a> {
    row_bits: u32,
    runtime: &'a Runtime,
}

impl Sorter<'_> {
    fn pack(&self, columns: &[&Column], rows: usize) -> Result<Vec<u64>> {
        let mut words = zeroed(rows);
        pack(&mut words, columns, self.runtime)?;
        words.iter_mut().zip(0..).for_each(|(word, row)| *word = *word << self.row_bits | row);
        Ok(words)
    }

    /// Hashes each row to a slot, and keeps it if that slot sees two classes. `words` are still in row order.
    fn drop_most_pure(&self, words: &mut Vec<u64>, classes: &[u32], key_bits: u32) {
        const EMPTY: u8 = 0;
        const MIXED: u8 = u8::MAX;
        /// Stands for any class past the others, so that two such rows count as mixed.
        const LATE_CLASS: u8 = MIXED - 1;
        let slot_bits = key_bits.clamp(1, self.row_bits + 2);
        let spread = if key_bits <= slot_bits { 1 << (64 - slot_bits) } else { 0x9e37_79b9_7f4a_7c15 };
        let slot = |word: u64| ((word >> self.row_bits).wrapping_mul(spread) >> (64 - slot_bits)) as usize;
        let mut seen: Vec<u8> = zeroed(1 << slot_bits);
        for (&word, &class) in words.iter().zip(classes) {
            let (seen, class) = (&mut seen[slot(word)], (class + 1).min(LATE_CLASS.into()) as u8);
            *seen = std::hint::select_unpredictable(
                (*seen == EMPTY) | ((*seen == class) & (class != LATE_CLASS)),
                class,
                MIXED,
            );
        }
        // A bit for each slot fits a nearer cache.
        let is_mixed: Vec<u8> = seen
            .chunks(8)
            .map(|eight| eight.iter().rfold(0, |bits, &seen| bits << 1 | u8::from(seen == MIXED)))
            .listed();
        let mut kept = 0;
        for i in 0..words.len() {
            words[kept] = words[i];
            let slot = slot(words[kept]);
            kept += usize::from(is_mixed[slot / 8] >> (slot % 8) & 1);
        }
        words.truncate(kept);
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
            let (packed, rest) = cut(columns, self.row_bits);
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
                pending.add((places, rest));
            }
        }
        Ok(())
    }
}
