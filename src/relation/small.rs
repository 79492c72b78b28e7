//! Scoring the attributes of a tile on small blocks. Counts are small there, so terms are looked up.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lookup::{Key, TermTable};
use super::partition::{Block, span};
use super::tally::{LANES, Tally};
use super::tiles::{COUNTER_ROWS, Prefetcher, Row, Tile, dispatch_on};
use crate::runtime::{Grow, Result, Runtime};
use crate::table::Member;

/// Look-ups are put off until about this many wait, so that sums can stay in registers.
const WAITING: usize = 64;
/// Rough costs, where comparing two rows costs 1: looking up a term for each lane, and working one out.
const LOOK_UP: usize = 50;
const WORK_OUT: usize = 300;

pub struct Scores {
    /// Each of the measure's sums, in each lane.
    pub sums: Vec<[Tally; LANES]>,
    /// The blocks that they leave out.
    pub rest: Vec<Block>,
}

/// Each `wanted` attribute's sums over those of `blocks` that `terms` cover, were they split by it.
pub fn score(
    tile: &Tile,
    wanted: &[bool],
    (members, blocks): (&[Member], &[Block]),
    terms: &TermTable,
    skips_pure: bool,
    runtime: &Runtime,
) -> Result<Scores> {
    let mut excess = [0; LANES];
    for (excess, &attribute) in excess.iter_mut().zip(&tile.attributes) {
        *excess = if wanted[attribute] { u8::MAX << terms.bits } else { 0 };
    }
    let job = Job { tile, excess, members, blocks, terms, skips_pure, runtime };
    dispatch_on!(tile, runtime, score_blocks(&job))
}

struct Job<'a> {
    tile: &'a Tile,
    /// In each lane, the bits of a count that is too large to look up. None if the lane is not wanted.
    excess: [u8; LANES],
    members: &'a [Member],
    blocks: &'a [Block],
    terms: &'a TermTable,
    skips_pure: bool,
    runtime: &'a Runtime,
}

/// The rows of one class in a block.
#[derive(Clone, Copy, Default)]
struct Run {
    start: u8,
    end: u8,
    class: u32,
}

impl Run {
    #[inline(always)]
    fn of<V>(self, rows: &[V]) -> &[V] {
        &rows[self.start.into()..self.end.into()]
    }
}

#[simd]
fn score_blocks<S: Simd, V: Row<S>, const W: usize>(simd: S, job: &Job) -> Result<Scores> {
    let Job { tile, members, blocks, terms, .. } = *job;
    let mut scores = Scores { sums: vec![[Tally::default(); LANES]; terms.sums().len()], rest: Vec::new() };
    let (mut rows, mut runs) = ([V::splat(simd, 0); COUNTER_ROWS], [Run::default(); COUNTER_ROWS + 1]);
    let (source, waiting) = (tile.rows(), Vec::with_capacity(2 * WAITING));
    let excess = V::from_slice(simd, &job.excess[..W]);
    let mut places = Places::<S, V, W> { simd, bits: terms.bits, values: tile.values, excess, waiting };
    // Longer runs or blocks would seldom fall into parts that are all small enough.
    let longest = (1 << terms.bits) * (tile.values / 2).max(1);
    let mut prefetcher = Prefetcher::new(source, members, blocks);
    for range in blocks {
        prefetcher.reach(range);
        let block = &members[span(range)];
        if block.len() > COUNTER_ROWS {
            scores.rest.add(range.clone());
            continue;
        }
        let mut count = 0;
        for (place, member) in block.iter().enumerate() {
            count += usize::from(member.class != block[place.saturating_sub(1)].class);
            (runs[count].end, runs[count].class) = (place as u8 + 1, member.class);
            runs[count + 1].start = place as u8 + 1;
            rows[place] = source.load(simd, *member);
        }
        let (rows, runs, before) = (&rows[..block.len()], &runs[..=count], places.waiting.len());
        let is_covered = match terms.key {
            Key::EveryClass => {
                (rows.len() < longest || runs.iter().all(|run| run.of(rows).len() < longest))
                    && places.of_every_class(rows, runs, job.skips_pure)
            }
            Key::OwnClass => rows.len() < longest && places.of_own_class(rows, runs),
        };
        if !is_covered {
            places.waiting.truncate(before);
            scores.rest.add(range.clone());
        }
        if places.waiting.len() >= WAITING {
            job.runtime.check()?;
            places.look_up(terms, tile.attributes.len(), &mut scores.sums);
        }
    }
    places.look_up(terms, tile.attributes.len(), &mut scores.sums);
    Ok(scores)
}

/// Gathers the places of terms. A method that returns false has met a count too large, and its places are void.
struct Places<S, V, const W: usize> {
    simd: S,
    bits: u32,
    values: usize,
    excess: V,
    waiting: Vec<[u16; W]>,
}

impl<S: Simd, V: Row<S>, const W: usize> Places<S, V, W> {
    #[inline(always)]
    fn splat(&self, value: u8) -> V {
        V::splat(self.simd, value)
    }

    #[inline(always)]
    fn fit(&self, counts: V) -> bool {
        (counts & self.excess).simd_eq(self.splat(0)).all_true()
    }

    /// For each probe and lane, how many of `rows` equal it.
    #[inline(always)]
    fn count<const N: usize>(&self, rows: &[V], probes: [V; N]) -> [V; N] {
        let mut counts = [self.splat(0); N];
        for &row in rows {
            for probe in 0..N {
                counts[probe] = counts[probe].count(self.simd, row, probes[probe]);
            }
        }
        counts
    }

    /// One place for each value or each row, whichever are fewer.
    #[inline(always)]
    fn of_every_class(&mut self, rows: &[V], runs: &[Run], skips_pure: bool) -> bool {
        let (zero, mut all_counts) = (self.splat(0), self.splat(0));
        if rows.len() > self.values {
            for first in (0..self.values).step_by(4) {
                let value = self.splat(first as u8);
                let probes = [value, value + 1, value + 2, value + 3];
                let places = self.of_granules(rows, runs, probes, !zero, &mut all_counts);
                self.waiting.extend_from_slice(&places);
                self.waiting.truncate(self.waiting.len() - (first + 4).saturating_sub(self.values));
            }
        } else {
            // The first row with a value speaks for the granule. The last row can speak only for itself.
            for (place, &row) in rows[..rows.len() - usize::from(skips_pure)].iter().enumerate() {
                let is_first = self.count(&rows[..place], [row])[0].simd_eq(zero).select(!zero, zero);
                let [places] = self.of_granules(rows, runs, [row], is_first, &mut all_counts);
                self.waiting.push(places);
            }
        }
        self.fit(all_counts)
    }

    /// The place of each probe's granule, in the lanes that are `kept`. Its counts are ORed into `all_counts`.
    #[inline(always)]
    fn of_granules<const N: usize>(
        &self,
        rows: &[V],
        runs: &[Run],
        probes: [V; N],
        kept: V,
        all_counts: &mut V,
    ) -> [[u16; W]; N] {
        let mut places = [[0; W]; N];
        for run in runs {
            let (counts, shift) = (self.count(run.of(rows), probes), self.bits * run.class);
            for probe in 0..N {
                let count = counts[probe] & kept;
                *all_counts |= count;
                for lane in 0..W {
                    places[probe][lane] |= u16::from(count[lane]) << shift;
                }
            }
        }
        places
    }

    /// One place for each row, or for each value in each class. False too if working the terms out is quicker.
    #[inline(always)]
    fn of_own_class(&mut self, rows: &[V], runs: &[Run]) -> bool {
        let by_row = rows.len() * (LOOK_UP + rows.len());
        let by_value = self.values * (runs.len() * LOOK_UP + 2 * rows.len());
        // There, rows that are alone in their class share their terms.
        let shared = runs.iter().filter(|run| run.end - run.start > 1).count() + 1;
        if self.values * shared * WORK_OUT < by_row.min(by_value) {
            return false;
        }
        let mut all_sizes = self.splat(0);
        if by_row <= by_value {
            for run in runs {
                for &row in run.of(rows) {
                    let ([own], [size]) = (self.count(run.of(rows), [row]), self.count(rows, [row]));
                    all_sizes |= size;
                    self.push(own, size, TermTable::of_row);
                }
            }
        } else {
            for value in 0..self.values {
                let probe = [self.splat(value as u8)];
                let [size] = self.count(rows, probe);
                all_sizes |= size;
                for run in runs {
                    self.push(self.count(run.of(rows), probe)[0], size, TermTable::of_class);
                }
            }
        }
        self.fit(all_sizes)
    }

    #[inline(always)]
    fn push(&mut self, own: V, size: V, place: impl Fn(u32, u8, u8) -> u16) {
        let mut places = [0; W];
        for lane in 0..W {
            places[lane] = place(self.bits, own[lane], size[lane]);
        }
        self.waiting.push(places);
    }

    #[inline(always)]
    fn look_up(&mut self, terms: &TermTable, lanes: usize, sums: &mut [[Tally; LANES]]) {
        for (terms, sums) in terms.sums().zip(sums) {
            let Some(last) = terms.len().checked_sub(1) else { continue };
            for (four, kept) in
                sums[..W].as_chunks_mut::<4>().0.iter_mut().enumerate().take(lanes.div_ceil(4))
            {
                let mut sums = *kept;
                for places in &self.waiting {
                    let places = &places.as_chunks::<4>().0[four];
                    for lane in 0..4 {
                        sums[lane] = sums[lane] + terms[usize::from(places[lane]) & last];
                    }
                }
                *kept = sums;
            }
        }
        self.waiting.clear();
    }
}
