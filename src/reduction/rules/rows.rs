//! Sets of rows, a bit each.

use fearless_simd::{Level, dispatch};

use crate::runtime::{Listed, copied, zeroed};

pub struct Rows(pub(super) Vec<u64>);

impl Clone for Rows {
    fn clone(&self) -> Self {
        Self(copied(&self.0))
    }
}

impl Rows {
    pub fn none(rows: usize) -> Self {
        Self(zeroed(rows.div_ceil(64)))
    }

    pub fn all(rows: usize) -> Self {
        Self((0..rows.div_ceil(64)).map(|word| u64::MAX >> (64 * word + 64).saturating_sub(rows)).listed())
    }

    pub fn of(mask: &[bool]) -> Self {
        let word = |mask: &[bool]| mask.iter().rev().fold(0, |word, &is_in| word << 1 | u64::from(is_in));
        Self(mask.chunks(64).map(word).listed())
    }

    #[inline(always)]
    pub fn has(&self, row: u32) -> bool {
        self.0[row as usize / 64] >> (row % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn flip(&mut self, row: u32) {
        self.0[row as usize / 64] ^= 1 << (row % 64);
    }

    pub fn join(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn keep(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }

    pub fn remove(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    pub fn and(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(word, other)| word & other).listed())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(word, other)| word & !other).listed())
    }

    /// How many rows are in both.
    pub fn shared(&self, other: &Self, level: Level) -> usize {
        dispatch!(level, _ => {
            let mut count = 0;
            for (word, other) in self.0.iter().zip(&other.0) {
                count += (word & other).count_ones() as usize;
            }
            count
        })
    }

    pub fn count(&self, level: Level) -> usize {
        self.shared(self, level)
    }

    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(u32)) {
        for (place, &word) in self.0.iter().enumerate() {
            rows_in(place, word).for_each(&mut visit);
        }
    }
}

/// The rows in the word at `place` of a set.
#[inline(always)]
pub fn rows_in(place: usize, mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let row = (word != 0).then(|| 64 * place as u32 + word.trailing_zeros());
        word &= word.wrapping_sub(1);
        row
    })
}
