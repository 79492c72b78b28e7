//! Up to 64 attributes with few values, laid out to be scored at once: a row is a vector, an attribute a lane.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use prefetch_index::prefetch_index;

use super::counts::{Demands, Needs};
use super::partition::Block;
use super::tally::LANES;
use crate::runtime::{Line, Listed, Result, Runtime, transpose, zeroed};
use crate::table::{Codes, Member, Table};

/// A tile takes a step per row for each value of its widest column; a column alone takes about this many.
const STEPS_ALONE: usize = 12;
/// A measure of every class keeps all counts of a block, so classes times values are bounded.
const KEPT_COUNTS: usize = 1 << 15;
pub const PREFETCH_ROWS: usize = 16;
/// Byte counters hold this many rows.
pub const COUNTER_ROWS: usize = 255;

/// Attributes, shared out into tiles, or among those that are cheaper to score alone.
#[derive(Default)]
pub struct Tiling {
    pub tiles: Vec<Tile>,
    pub alone: Vec<usize>,
}

impl Tiling {
    pub fn new(table: &Table, attributes: &[usize], demands: &Demands, runtime: &Runtime) -> Result<Self> {
        let classes = if demands.needs == Needs::EveryClass { table.decision.class_count } else { 1 };
        let widest = (KEPT_COUNTS / classes).min(256);
        let width = |attribute: &usize| table.columns[*attribute].width();
        let mut sorted = attributes.iter().map(|attribute| (width(attribute), *attribute)).listed();
        sorted.sort_unstable();
        let sorted = sorted.into_iter().map(|(_, attribute)| attribute).listed();
        let (narrow, wide) = sorted.split_at(sorted.partition_point(|attribute| width(attribute) <= widest));
        let groups = narrow.chunks(LANES).map(|group| {
            let steps =
                |kept: &usize| group[..*kept].last().map_or(0, width) + (group.len() - kept) * STEPS_ALONE;
            group.split_at((0..=group.len()).rev().min_by_key(steps).unwrap_or(0))
        });
        let alone = wide.iter().chain(groups.clone().flat_map(|(_, rest)| rest)).copied().listed();
        let groups = groups.map(|(kept, _)| kept).filter(|kept| !kept.is_empty());
        let cost = table.rows() * narrow.len() / 8;
        Ok(Self { tiles: runtime.map(cost, groups, |group| Tile::new(table, group, runtime))?, alone })
    }
}

pub struct Tile {
    pub attributes: Vec<usize>,
    /// The most codes that any of the columns has.
    pub values: usize,
    /// Bytes from one row to the next. Lanes past `attributes` hold zeros up to there, and then later rows.
    stride: usize,
    lines: Vec<Line>,
}

impl Tile {
    fn new(table: &Table, attributes: &[usize], runtime: &Runtime) -> Result<Self> {
        let columns = attributes.iter().map(|&attribute| &table.columns[attribute]);
        let values = columns.clone().map(|column| column.width()).max().unwrap_or(0);
        let codes: Vec<&[u8]> = columns
            .map(|column| match &column.codes {
                Codes::U8(codes) => &codes[..],
                _ => unreachable!("up to 256 codes are held in bytes"),
            })
            .collect();
        let stride = attributes.len().next_power_of_two().max(8);
        // 64 rows fill `stride` lines. One more line lets the last row load as a whole vector.
        let filled = table.rows().div_ceil(64) * stride;
        let mut lines = zeroed(filled + 1);
        let squares = runtime.grain(128);
        let bands = lines[..filled].chunks_mut(squares * stride).enumerate();
        runtime.map(table.rows() * stride / 8, bands, |(band, lines)| {
            dispatch!(runtime.level, simd => fill(simd, &codes, band * squares * 64, stride, lines));
            Ok(())
        })?;
        Ok(Self { attributes: attributes.to_vec(), values, stride, lines })
    }

    #[inline(always)]
    pub fn rows(&self) -> Rows<'_> {
        Rows { bytes: bytemuck::cast_slice(&self.lines), stride: self.stride }
    }
}

#[simd]
fn fill<S: Simd>(simd: S, columns: &[&[u8]], first_row: usize, stride: usize, lines: &mut [Line]) {
    let mut spare = [Line::ZERO; 64];
    for (start, lines) in (first_row..).step_by(64).zip(lines.chunks_mut(stride)) {
        for (line, codes) in lines.iter_mut().zip(columns) {
            match codes[start..].first_chunk() {
                Some(full) => line.0 = *full,
                None => line.0[..codes.len() - start].copy_from_slice(&codes[start..]),
            }
        }
        transpose(simd, lines, stride, &mut spare);
    }
}

/// The rows of a tile, in a form that stays in registers.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn codes(self, member: Member, lanes: usize) -> &'a [u8] {
        &self.bytes[member.row as usize * self.stride..][..lanes]
    }

    #[inline(always)]
    pub fn load<S: Simd, V: Row<S>>(self, simd: S, member: Member) -> V {
        V::from_slice(simd, self.codes(member, V::LEN))
    }

    #[inline(always)]
    pub fn prefetch(self, member: &Member) {
        prefetch_index(self.bytes, member.row as usize * self.stride);
    }
}

/// Fetches the first rows of blocks a little ahead of the one that is scored.
pub struct Prefetcher<'a> {
    rows: Rows<'a>,
    members: &'a [Member],
    unfetched: std::slice::Iter<'a, Block>,
    lead: usize,
}

impl<'a> Prefetcher<'a> {
    pub fn new(rows: Rows<'a>, members: &'a [Member], blocks: &'a [Block]) -> Self {
        Self { rows, members, unfetched: blocks.iter(), lead: 0 }
    }

    /// Told of each block in turn.
    #[inline(always)]
    pub fn reach(&mut self, block: &Block) {
        while self.lead < block.len() + PREFETCH_ROWS
            && let Some(later) = self.unfetched.next()
        {
            for member in &self.members[later.start as usize..][..later.len().min(2 * PREFETCH_ROWS)] {
                self.rows.prefetch(member);
            }
            self.lead += later.len();
        }
        self.lead -= block.len();
    }
}

/// A code or a count in each lane.
pub trait Row<S: Simd>: SimdInt<S, Element = u8> {
    /// These counts, with one more in each lane where `row` equals `probe`.
    #[inline(always)]
    fn count(self, simd: S, row: Self, probe: Self) -> Self {
        let zero = Self::splat(simd, 0);
        self - row.simd_eq(probe).select(!zero, zero)
    }
}

impl<S: Simd, V: SimdInt<S, Element = u8>> Row<S> for V {}

/// Runs a kernel that is generic over a [`Row`] and its lanes, on the narrowest vectors that hold `$tile`.
macro_rules! dispatch_on {
    ($tile:expr, $runtime:expr, $kernel:ident($($argument:expr),*)) => {
        if $tile.attributes.len() <= 32 {
            fearless_simd::dispatch!($runtime.level, simd =>
                $kernel::<_, fearless_simd::u8x32<_>, 32>(simd, $($argument),*))
        } else {
            fearless_simd::dispatch!($runtime.level, simd =>
                $kernel::<_, fearless_simd::u8x64<_>, 64>(simd, $($argument),*))
        }
    };
}
pub(super) use dispatch_on;
