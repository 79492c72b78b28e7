//! Scoring blocks of a few unweighted rows. Their counts are small, so each term is looked up, not worked out.

use fearless_simd::{dispatch, prelude::*, u8x64};
use fearless_simd_macros::simd;

use super::counts::Loss;
use super::lookup::TermTable;
use super::partition::{Block, span};
use super::tally::{LANES, Tally};
use super::tiles::Tile;
use crate::runtime::{Result, Runtime};
use crate::table::{Member, Weights};

/// Small blocks have fewer rows than this.
const ROWS: usize = 32;

pub struct SmallTerms(TermTable);

impl SmallTerms {
    pub fn new(loss: &dyn Loss, weights: &Weights) -> Option<Self> {
        TermTable::new(loss, weights, ROWS).map(Self)
    }

    pub fn covers(block: &Block) -> bool {
        block.len() < ROWS
    }

    /// For each attribute of `tile`, the sum over those of `blocks` that are small, were they split by it.
    pub fn score(
        &self,
        tile: &Tile,
        members: &[Member],
        blocks: &[Block],
        runtime: &Runtime,
    ) -> Result<Vec<Tally>> {
        runtime.check()?;
        let mut sums = vec![Tally::default(); tile.attributes.len()];
        dispatch!(runtime.level, simd => score_blocks(simd, self, tile, members, blocks, &mut sums));
        Ok(sums)
    }

    #[inline(always)]
    fn add<S: Simd>(&self, own: u8x64<S>, size: u8x64<S>, sums: &mut [Tally]) {
        let (own, size) = (own.to_array(), size.to_array());
        for lane in 0..sums.len().min(LANES) {
            sums[lane] = sums[lane] + self.0.at(TermTable::of_class(own[lane].into(), size[lane].into()));
        }
    }
}

/// In each lane, how many of `rows` equal `probe`.
#[inline(always)]
fn count<S: Simd>(simd: S, rows: &[u8x64<S>], probe: u8x64<S>) -> u8x64<S> {
    let mut count = u8x64::splat(simd, 0);
    for row in rows {
        count = row.simd_eq(probe).select(count + 1, count);
    }
    count
}

#[simd]
fn score_blocks<S: Simd>(
    simd: S,
    terms: &SmallTerms,
    tile: &Tile,
    members: &[Member],
    blocks: &[Block],
    sums: &mut [Tally],
) {
    let zero = u8x64::splat(simd, 0);
    let (mut rows, mut runs) = ([zero; ROWS], Vec::with_capacity(ROWS));
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| SmallTerms::covers(block)) {
        if let Some(later) = blocks.get(index + 2) {
            tile.prefetch(&members[span(later)]);
        }
        let (block, mut start) = (&members[span(block)], 0);
        runs.clear();
        for (place, member) in block.iter().enumerate() {
            rows[place] = u8x64::from_slice(simd, tile.row(member.row));
            if block.get(place + 1).is_none_or(|next| next.class != member.class) {
                runs.push(std::mem::replace(&mut start, place + 1)..place + 1);
            }
        }
        let rows = &rows[..block.len()];
        // Both ways add the same terms, and zeros. Take the one with fewer look-ups.
        if runs.len() * tile.values < rows.len() {
            for value in 0..tile.values {
                let probe = u8x64::splat(simd, value as u8);
                let size = count(simd, rows, probe);
                for run in &runs {
                    terms.add(count(simd, &rows[run.clone()], probe), size, sums);
                }
            }
        } else {
            for run in &runs {
                for place in run.clone() {
                    // The first row with a value speaks for all of its class.
                    let is_first = count(simd, &rows[run.start..place], rows[place]).simd_eq(zero);
                    let own = is_first.select(count(simd, &rows[place..run.end], rows[place]), zero);
                    terms.add(own, count(simd, rows, rows[place]), sums);
                }
            }
        }
    }
}
