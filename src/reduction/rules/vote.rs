//! From the rules that a row meets to the probabilities of its classes. Saved rules rely on these staying as they are.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::dispatch;

use super::{Cells, Rows, Rule};
use crate::runtime::{Grow, Listed, Result, Runtime, zeroed};
use crate::table::Column;

const TILE: usize = 4096;
/// Rows that no rule matches are taken this many at a time, one to a vector lane.
const LANES: usize = 32;
/// A rule's class counts are smoothed by this many rows, shared out like those of the table.
const SMOOTHING: f64 = 0.5;
/// Rules that hold in part count together as this share of the training rows, beside those that no rule matched.
const PARTIAL_SAY: f64 = 0.02;

/// The votes of some rules.
pub struct Ballot<'a> {
    rules: &'a [Rule],
    /// For each rule, its vote for each class that has some of its rows. One more class stands for the smoothing.
    votes: Vec<Vec<(usize, f64)>>,
    prior: Vec<f64>,
    unmatched: Vec<f64>,
}

/// An entry for each row.
pub struct Outcome {
    /// Rows by classes, if asked for.
    pub probabilities: Vec<f64>,
    /// The first of the most probable classes, and its probability.
    pub best: Vec<u32>,
    pub top: Vec<f64>,
    pub fired: Vec<bool>,
}

impl<'a> Ballot<'a> {
    /// Class counts: `counts` of each rule's rows, `sizes` of all rows, and `unmatched` of those with no rule.
    pub fn new(
        rules: &'a [Rule],
        supports: &[f64],
        counts: &[f64],
        sizes: &[f64],
        unmatched: &[f64],
    ) -> Self {
        let votes = counts.chunks(sizes.len()).zip(supports).map(|(counts, support)| {
            let matched: f64 = counts.iter().sum();
            let strength = (support / (matched - support + 1.0)).sqrt() / (matched + SMOOTHING);
            let counts = counts.iter().chain(&[SMOOTHING]).enumerate().filter(|&(_, &count)| count > 0.0);
            counts.map(|(class, count)| (class, strength * count)).listed()
        });
        let total: f64 = sizes.iter().sum();
        let shares = |counts: &[f64]| counts.iter().map(|count| count / total).listed();
        Self { rules, votes: votes.listed(), prior: shares(sizes), unmatched: shares(unmatched) }
    }

    pub fn vote(
        &self,
        columns: &[Arc<Column>],
        rows: usize,
        keeps_all: bool,
        runtime: &Runtime,
    ) -> Result<Outcome> {
        let (classes, size, done) = (self.prior.len(), runtime.grain(TILE), AtomicUsize::new(0));
        let mut outcome = Outcome {
            probabilities: zeroed(if keeps_all { rows * classes } else { 0 }),
            best: zeroed(rows),
            top: zeroed(rows),
            fired: zeroed(rows),
        };
        let mut kept = outcome.probabilities.chunks_mut(size * classes);
        let tiles = outcome
            .best
            .chunks_mut(size)
            .zip(outcome.top.chunks_mut(size))
            .zip(outcome.fired.chunks_mut(size));
        let tiles = tiles.enumerate().map(|(place, tile)| (place * size, tile, kept.next()));
        runtime.map(
            rows * (self.rules.len() + classes),
            tiles,
            |(first, ((best, top), fired), mut kept)| {
                let mut sums = zeroed::<f64>(fired.len() * (classes + 1));
                let (cells, mut unmatched) =
                    (Cells::new(columns, first..first + fired.len(), runtime), Rows::all(fired.len()));
                for (rule, votes) in self.rules.iter().zip(&self.votes) {
                    runtime.check()?;
                    let rows = cells.matched_by(rule);
                    unmatched.remove(&rows);
                    rows.for_each(|row| {
                        let sums = &mut sums[row as usize * (classes + 1)..];
                        votes.iter().for_each(|&(class, vote)| sums[class] += vote);
                    });
                }
                let mut waiting = Vec::new();
                unmatched.for_each(|row| waiting.add(row as usize));
                for rows in waiting.chunks(LANES) {
                    runtime.check()?;
                    let partial = self.partial_votes(columns, first, rows, runtime);
                    for (lane, row) in rows.iter().enumerate() {
                        sums[row * (classes + 1)..]
                            .iter_mut()
                            .zip(&partial)
                            .for_each(|(sum, lanes)| *sum = lanes[lane]);
                    }
                }
                for (row, sums) in sums.chunks_mut(classes + 1).enumerate() {
                    fired[row] = !unmatched.has(row as u32);
                    let shares = self.shares(sums, fired[row]);
                    let better = |best: (u32, f64), (class, &share): (u32, &f64)| {
                        if share > best.1 { (class, share) } else { best }
                    };
                    (best[row], top[row]) = (0..).zip(shares).fold((0, shares[0]), better);
                    kept.iter_mut().for_each(|kept| kept[row * classes..][..classes].copy_from_slice(shares));
                }
                runtime.report(
                    "matching rules",
                    done.fetch_add(fired.len(), Ordering::Relaxed) + fired.len(),
                    Some(rows),
                );
                Ok(())
            },
        )?;
        Ok(outcome)
    }

    /// Classes by `rows`. Each rule votes by the share of its conditions that hold, to the eighth power.
    fn partial_votes(
        &self,
        columns: &[Arc<Column>],
        first: usize,
        rows: &[usize],
        runtime: &Runtime,
    ) -> Vec<[f64; LANES]> {
        let lanes = |column: &Arc<Column>| -> [u32; LANES] {
            std::array::from_fn(|lane| rows.get(lane).map_or(0, |row| column.code((first + row) as u32)))
        };
        let (codes, mut sums) =
            (columns.iter().map(lanes).listed(), zeroed::<[f64; LANES]>(self.prior.len() + 1));
        dispatch!(runtime.level, _ => for (rule, votes) in self.rules.iter().zip(&self.votes) {
            let mut held = [0_i32; LANES];
            for &condition in rule {
                for (held, &code) in held.iter_mut().zip(&codes[condition.attribute]) {
                    *held += i32::from(condition.holds(code));
                }
            }
            let mut says = [0.0; LANES];
            for (say, &held) in says.iter_mut().zip(&held) {
                let share = f64::from(held) / rule.len() as f64;
                let fourth = (share * share) * (share * share);
                *say = fourth * fourth;
            }
            for &(class, vote) in votes {
                for (sum, say) in sums[class].iter_mut().zip(&says) {
                    *sum += say * vote;
                }
            }
        });
        sums
    }

    /// Turns one row's votes into probabilities.
    fn shares<'s>(&self, sums: &'s mut [f64], fired: bool) -> &'s [f64] {
        let (sums, smoothing) = sums.split_at_mut(self.prior.len());
        // With no votes at all, the class sizes stand in for the rules.
        let smoothing = if smoothing[0] == 0.0 { 1.0 } else { smoothing[0] };
        sums.iter_mut().zip(&self.prior).for_each(|(sum, prior)| *sum += smoothing * prior);
        if !fired {
            let scale = PARTIAL_SAY / sums.iter().sum::<f64>();
            sums.iter_mut().zip(&self.unmatched).for_each(|(sum, unmatched)| *sum = *sum * scale + unmatched);
        }
        let total: f64 = sums.iter().sum();
        sums.iter_mut().for_each(|sum| *sum /= total);
        sums
    }
}
