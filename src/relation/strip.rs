//! Scoring up to 32 drawn candidates on unweighted rows: like a tile, but made afresh for each round, and
//! with the terms of small blocks looked up.

use fearless_simd::{dispatch, prelude::*, u8x32};
use fearless_simd_macros::simd;

use super::counts::{Cells, Loss};
use super::lookup::{SMALL, TermTable};
use super::partition::{Partition, span};
use super::split::class_runs;
use super::tally::{Tallies, Tally};
use crate::runtime::{Line, Result, Runtime, transpose};
use crate::table::{Codes, Column, Member};

pub const LANES: usize = 32;
pub const MAX_VALUES: usize = 32;
/// Look-ups are put off until about this many wait, so that sums can stay in registers.
const WAITING: usize = 128;

/// Two rows to a line. Lanes past the columns hold leftovers, and their scores are ignored.
#[derive(Default)]
pub struct Strip(Vec<Line>);

impl Strip {
    /// Each column's sum over the open blocks, were they split by it.
    pub fn score(
        &mut self,
        columns: &[&Column],
        partition: &Partition,
        terms: &TermTable,
        loss: &dyn Loss,
        runtime: &Runtime,
    ) -> Result<Vec<Tally>> {
        self.0.resize(partition.members.len().div_ceil(64) * LANES, Line::ZERO);
        dispatch!(runtime.level, simd => fill(simd, columns, self.0.as_chunks_mut().0));
        let mut sums = Sums { terms, lanes: columns.len(), waiting: Vec::new(), small: Default::default() };
        let values = columns.iter().map(|column| column.width()).max().unwrap_or(0).next_multiple_of(4);
        let rows = Rows(bytemuck::cast_slice(&self.0));
        let large =
            dispatch!(runtime.level, simd => score(simd, rows, values, partition, &mut sums, loss, runtime))?;
        Ok((0..columns.len()).map(|lane| sums.small[lane] + large.lane(lane)).collect())
    }
}

#[simd]
fn fill<S: Simd>(simd: S, columns: &[&Column], bands: &mut [[Line; LANES]]) {
    let mut spare = [Line::ZERO; 64];
    for (band, start) in bands.iter_mut().zip((0..).step_by(64)) {
        for (line, column) in band.iter_mut().zip(columns) {
            let Codes::U8(codes) = &column.codes else { unreachable!("up to 256 codes are held in bytes") };
            match codes[start..].first_chunk() {
                Some(full) => line.0 = *full,
                None => line.0[..codes.len() - start].copy_from_slice(&codes[start..]),
            }
        }
        transpose(simd, band, LANES, &mut spare);
    }
}

#[derive(Clone, Copy)]
struct Rows<'a>(&'a [[u8; LANES]]);

impl Rows<'_> {
    #[inline(always)]
    fn load<S: Simd>(self, simd: S, member: &Member) -> u8x32<S> {
        u8x32::load_array_ref(simd, &self.0[member.row as usize])
    }

    /// How many of up to 255 `members` have each of the four values from `first`.
    #[inline(always)]
    fn count<S: Simd>(self, simd: S, members: &[Member], first: usize) -> [u8x32<S>; 4] {
        let (zero, first) = (u8x32::splat(simd, 0), u8x32::splat(simd, first as u8));
        let mut counts = [zero; 4];
        for member in members {
            let row = self.load(simd, member);
            for (count, step) in counts.iter_mut().zip(0..4) {
                *count -= row.simd_eq(first + step).select(!zero, zero);
            }
        }
        counts
    }
}

/// The sums over small blocks.
struct Sums<'a> {
    terms: &'a TermTable,
    lanes: usize,
    waiting: Vec<[u16; LANES]>,
    small: [Tally; LANES],
}

impl Sums<'_> {
    #[inline(always)]
    fn push<S: Simd>(&mut self, own: u8x32<S>, size: u8x32<S>, place: impl Fn(u16, u16) -> u16) {
        let (own, size, mut places) = (own.to_array(), size.to_array(), [0; LANES]);
        for lane in 0..LANES {
            places[lane] = place(own[lane].into(), size[lane].into());
        }
        self.waiting.push(places);
    }

    #[inline(always)]
    fn flush(&mut self) {
        for (four, kept) in
            self.small.as_chunks_mut::<4>().0.iter_mut().enumerate().take(self.lanes.div_ceil(4))
        {
            let mut sums = *kept;
            for places in &self.waiting {
                for (sum, &place) in sums.iter_mut().zip(&places.as_chunks::<4>().0[four]) {
                    *sum = *sum + self.terms.at(place);
                }
            }
            *kept = sums;
        }
        self.waiting.clear();
    }
}

/// Returns the sums over large blocks.
#[simd]
fn score<S: Simd>(
    simd: S,
    rows: Rows,
    values: usize,
    partition: &Partition,
    sums: &mut Sums,
    loss: &dyn Loss,
    runtime: &Runtime,
) -> Result<Tallies> {
    let zero = u8x32::splat(simd, 0);
    let (mut large, mut cells, mut bytes, mut counts) =
        (Tallies::default(), Cells::default(), Vec::new(), Vec::new());
    for block in partition.open.iter().map(|block| &partition.members[span(block)]) {
        if block.len() <= (2 * values).min(SMALL - 1) {
            for member in block {
                let (probe, mut own, mut size) = (rows.load(simd, member), zero, zero);
                for other in block {
                    let equal = rows.load(simd, other).simd_eq(probe).select(!zero, zero);
                    size -= equal;
                    own += equal & u8::from(other.class == member.class);
                }
                sums.push(own, size, TermTable::of_row);
            }
        } else if block.len() < SMALL {
            for first in (0..values).step_by(4) {
                let mut sizes = [zero; 4];
                bytes.clear();
                for run in block.chunk_by(|a, b| a.class == b.class) {
                    let own = rows.count(simd, run, first);
                    (0..4).for_each(
                        #[inline(always)]
                        |value| sizes[value] += own[value],
                    );
                    bytes.push(own);
                }
                for own in &bytes {
                    for value in 0..4 {
                        sums.push(own[value], sizes[value], TermTable::of_class);
                    }
                }
            }
        } else {
            runtime.check()?;
            for first in (0..values).step_by(4) {
                let mut sizes = [[0; LANES]; 4];
                counts.clear();
                for run in class_runs(block) {
                    let mut own = [[0; LANES]; 4];
                    for members in run.chunks(255) {
                        for (own, count) in own.iter_mut().zip(rows.count(simd, members, first)) {
                            own.iter_mut()
                                .zip(count.to_array())
                                .for_each(|(own, count)| *own += i32::from(count));
                        }
                    }
                    sizes
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(own.as_flattened())
                        .for_each(|(size, own)| *size += own);
                    counts.extend(own);
                }
                for (own, size) in counts.iter().zip(sizes.iter().cycle()) {
                    for lane in 0..LANES {
                        (cells.rows[lane], cells.counts[0][lane]) = (own[lane].into(), own[lane].into());
                        cells.counts[1][lane] = (size[lane] - own[lane]).into();
                    }
                    loss.add_cells(&cells, sums.lanes, &mut large);
                }
            }
        }
        if sums.waiting.len() >= WAITING {
            sums.flush();
        }
    }
    sums.flush();
    Ok(large)
}
