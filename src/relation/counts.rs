//! How kernels hand class counts to a measure, and how its terms add up.

use std::sync::Mutex;

use fearless_simd::{f64x8, i64x8, mask64x8, prelude::*};

use crate::runtime::lock;

pub const LANES: usize = 64;

/// In each lane, rows of one class that share a granule. All three are masses.
#[repr(align(64))]
pub struct Cells {
    /// The rows that the lane speaks for.
    pub rows: [f64; LANES],
    /// The rows of the granule in their class, c(x, d(x)).
    pub own: [f64; LANES],
    /// The rest of the granule, s(x) − c(x, d(x)).
    pub other: [f64; LANES],
}

impl Default for Cells {
    fn default() -> Self {
        Self { rows: [0.0; LANES], own: [0.0; LANES], other: [0.0; LANES] }
    }
}

/// A loss that sums a term over rows. The term is never negative and is 0 where the granule is pure, which
/// is why such rows may leave a search and a partial sum is a lower bound.
pub trait RowLoss: Sync {
    /// Whether the term asks only if `other` is 0. A kernel may then stop at the first such row.
    fn needs_only_purity(&self) -> bool;

    /// Adds the terms of the first `lanes` lanes, and perhaps of a few more, to their tallies.
    fn add(&self, cells: &Cells, lanes: usize, tallies: &mut Tallies);

    fn loss(&self, tally: Tally) -> f64;
}

/// A sum of terms that comes out the same in any order, so on any threads and for any order of rows.
///
/// Each term is cut into multiples of 2^-46 and of 2^-72, and floats add those exactly while the total
/// stays under 64 (Demmel and Nguyen 2013).
#[derive(Clone, Copy, Default)]
pub struct Tally {
    coarse: f64,
    fine: f64,
}

impl Tally {
    pub fn value(self) -> f64 {
        self.coarse + self.fine
    }
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { coarse: self.coarse + other.coarse, fine: self.fine + other.fine }
    }
}

/// A [`Tally`] in each lane.
#[derive(Clone)]
#[repr(align(64))]
pub struct Tallies {
    coarse: [f64; LANES],
    fine: [f64; LANES],
}

impl Default for Tallies {
    fn default() -> Self {
        Self { coarse: [0.0; LANES], fine: [0.0; LANES] }
    }
}

impl Tallies {
    /// Adds to the eight lanes from `first`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, first: usize, terms: f64x8<S>) {
        const TO_COARSE: f64 = 1.5 * (1 << 6) as f64;
        const TO_FINE: f64 = 1.5 / (1 << 20) as f64;
        let coarse = terms + TO_COARSE - TO_COARSE;
        let fine = terms - coarse + TO_FINE - TO_FINE;
        for (sums, part) in [(&mut self.coarse, coarse), (&mut self.fine, fine)] {
            let sums = &mut sums[first..first + 8];
            (f64x8::from_slice(simd, sums) + part).store_slice(sums);
        }
    }

    pub fn lanes(&self) -> impl Iterator<Item = Tally> {
        self.coarse.iter().zip(&self.fine).map(|(&coarse, &fine)| Tally { coarse, fine })
    }
}

/// Fills lanes with cells that come one at a time and belong to one sum.
pub struct Batch<'a> {
    loss: &'a dyn RowLoss,
    cells: Cells,
    filled: usize,
    tallies: Tallies,
}

impl<'a> Batch<'a> {
    pub fn new(loss: &'a dyn RowLoss) -> Self {
        Self { loss, cells: Cells::default(), filled: 0, tallies: Tallies::default() }
    }

    #[inline(always)]
    pub fn push(&mut self, rows: i64, own: i64, size: i64) {
        let lane = self.filled % LANES;
        self.cells.rows[lane] = rows as f64;
        self.cells.own[lane] = own as f64;
        self.cells.other[lane] = (size - own) as f64;
        self.filled += usize::from(size != own);
        if self.filled == LANES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.cells.rows[self.filled..].fill(0.0);
        self.loss.add(&self.cells, self.filled, &mut self.tallies);
        self.filled = 0;
    }

    /// The sum so far, which then starts again.
    pub fn take(&mut self) -> Tally {
        self.flush();
        std::mem::take(&mut self.tallies).lanes().fold(Tally::default(), |sum, lane| sum + lane)
    }
}

/// A [`Tally`] for each attribute, which all threads add to.
pub struct Totals<'a> {
    loss: &'a dyn RowLoss,
    tallies: Mutex<Vec<Tally>>,
}

impl<'a> Totals<'a> {
    pub fn new(loss: &'a dyn RowLoss, attributes: usize) -> Self {
        Self { loss, tallies: Mutex::new(vec![Tally::default(); attributes]) }
    }

    pub fn add(&self, parts: impl IntoIterator<Item = (usize, Tally)>) {
        let mut tallies = lock(&self.tallies);
        for (attribute, part) in parts {
            tallies[attribute] = tallies[attribute] + part;
        }
    }

    pub fn loss(&self, attribute: usize) -> f64 {
        self.loss.loss(lock(&self.tallies)[attribute])
    }

    pub fn losses(&self, attributes: &[usize]) -> Vec<f64> {
        let tallies = lock(&self.tallies);
        attributes.iter().map(|&attribute| self.loss.loss(tallies[attribute])).collect()
    }
}

/// Adds `mass` to the lanes of `sums` whose bit is set in `lanes`.
#[inline(always)]
pub fn add_where<S: Simd>(simd: S, lanes: u64, mass: i64, sums: &mut [i64x8<S>]) {
    for (part, sum) in sums.iter_mut().enumerate() {
        *sum = mask64x8::from_bitmask(simd, lanes >> (8 * part) & 0xff).select(*sum + mass, *sum);
    }
}
