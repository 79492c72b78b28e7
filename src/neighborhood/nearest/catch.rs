//! What a lot of queries gathers as it walks a tree.

use super::metric::{LANES, Lot, Totals, lanes_of};
use crate::granularity::ROUNDING;
use crate::runtime::{Grow, filled};

/// A total and the row that has it.
pub type Hit = (f64, u32);

pub enum Aim<'a> {
    /// This many of the nearest rows, at least one.
    Nearest(usize),
    /// The nearest row, and all that tie with it but for rounding.
    Ties,
    /// How many rows of each class are under the bound, given the class of each row.
    Counts(&'a [u32]),
}

pub struct Catch<'a> {
    pub aim: Aim<'a>,
    /// Only totals under these matter.
    pub bounds: Totals,
    pub hits: [Vec<Hit>; LANES],
    /// For each class.
    pub counts: Vec<[u32; LANES]>,
}

impl<'a> Catch<'a> {
    pub fn new(lot: &Lot, aim: Aim<'a>) -> Self {
        Self { aim, bounds: lot.bounds(f64::INFINITY), hits: Default::default(), counts: Vec::new() }
    }

    pub fn counting(lot: &Lot, classes: &'a [u32], class_count: usize, bound: f64) -> Self {
        let counts = filled([0; LANES], class_count);
        Self { bounds: lot.bounds(bound), counts, ..Self::new(lot, Aim::Counts(classes)) }
    }

    /// Starts again, for another tree, in the same memory.
    pub fn restart(&mut self, lot: &Lot, aim: Aim<'a>) {
        (self.aim, self.bounds) = (aim, lot.bounds(f64::INFINITY));
        self.hits.iter_mut().for_each(Vec::clear);
    }

    /// `lanes` has a bit for each of `totals` that is under its bound.
    #[inline(always)]
    pub fn take(&mut self, lanes: u64, totals: &Totals, row: u32) {
        match self.aim {
            Aim::Counts(classes) => {
                let counts = &mut self.counts[classes[row as usize] as usize];
                counts.iter_mut().zip(0..).for_each(|(count, lane)| *count += lanes as u32 >> lane & 1);
            }
            Aim::Ties => lanes_of(lanes).for_each(|lane| {
                self.hits[lane].add((totals[lane], row));
                self.bounds[lane] = self.bounds[lane].min(totals[lane] + ROUNDING);
            }),
            // Cutting back only when twice as many are held costs less than a heap would.
            Aim::Nearest(keep) => lanes_of(lanes).for_each(|lane| {
                self.hits[lane].add((totals[lane], row));
                if self.hits[lane].len() >= 2 * keep {
                    self.cut_back(lane, keep);
                }
            }),
        }
    }

    fn cut_back(&mut self, lane: usize, keep: usize) {
        let hits = &mut self.hits[lane];
        if hits.len() > keep {
            self.bounds[lane] = hits.select_nth_unstable_by(keep - 1, |a, b| a.0.total_cmp(&b.0)).1.0;
            hits.truncate(keep);
        }
    }

    /// Leaves only the hits aimed at. The nearest come in order.
    pub fn finish(&mut self) {
        for lane in 0..LANES {
            if let Aim::Nearest(keep) = self.aim {
                self.cut_back(lane, keep);
                self.hits[lane].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            } else {
                self.hits[lane].retain(|hit| hit.0 <= self.bounds[lane]);
            }
        }
    }
}
