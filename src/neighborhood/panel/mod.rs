//! Counting a row's neighbors for many candidates at once: a neighbor is a vector, a candidate a lane.

mod count;
mod ranks;
mod steps;

use std::ops::Range;

pub use count::{Masses, Witnesses};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Geometry;
use super::rank::Rank;
use crate::runtime::{Line, Result, Runtime, zeroed};

/// Neighboring attributes, side by side in one line for each row.
pub enum Panel {
    /// Where each attribute is tested alone.
    Ranks(ranks::Ranks),
    /// Where gaps add up.
    Steps(steps::Steps),
}

pub fn lanes<R: Rank>(geometry: &Geometry) -> usize {
    if geometry.metric.is_some() { u16::PER_LINE } else { R::PER_LINE }
}

impl Panel {
    pub fn new<R: Rank>(geometry: &Geometry, attributes: Range<usize>, runtime: &Runtime) -> Result<Self> {
        Ok(match geometry.metric {
            Some(metric) => Self::Steps(steps::Steps::new(geometry, metric, attributes, runtime)?),
            None => Self::Ranks(ranks::Ranks::new::<R>(geometry, attributes, runtime)?),
        })
    }

    /// Starts to load what a test around `row` reads first.
    #[inline(always)]
    pub fn expect(&self, row: u32) {
        if let Self::Ranks(ranks) = self {
            (0..2).for_each(|line| {
                prefetch_index::prefetch_index(ranks.reach.as_flattened(), 2 * row as usize + line)
            });
        }
    }
}

/// `LINES` lines for each row. `fill` writes one attribute into its lane of the rows from a start.
fn side_by_side<const LINES: usize>(
    geometry: &Geometry,
    attributes: Range<usize>,
    runtime: &Runtime,
    fill: impl Fn(usize, usize, usize, &mut [[Line; LINES]]) + Sync,
) -> Result<Vec<[Line; LINES]>> {
    const BAND: usize = 128;
    let mut lines = zeroed(geometry.table.rows());
    runtime.map(
        lines.len() * attributes.len() * 2,
        lines.chunks_mut(BAND).enumerate(),
        |(band, lines)| {
            attributes
                .clone()
                .enumerate()
                .for_each(|(lane, attribute)| fill(attribute, lane, band * BAND, lines));
            Ok(())
        },
    )?;
    Ok(lines)
}

/// The row whose neighbors are counted.
pub struct Center<'a> {
    pub geometry: &'a Geometry<'a>,
    pub row: u32,
    /// The attributes so far whose gaps add up.
    pub gapped: &'a [usize],
}

type Mask<S, T> = <<T as Test<S>>::Counter as SimdBase<S>>::Mask;

/// Tells in which lanes a neighbor stays one.
pub trait Test<S: Simd> {
    type Counter: SimdInt<S, Element: Into<u32>>;
    const MAY_DOUBT: bool = false;

    /// The lanes in which it is sure to, and those in doubt.
    fn stays(&self, simd: S, row: u32, leeway: u32) -> (Mask<S, Self>, Mask<S, Self>);

    /// Hands `take` each of the lanes `in_doubt` in which it does.
    fn settle(&self, _row: u32, _in_doubt: u64, _take: &mut dyn FnMut(usize)) {}
}

/// What to find out with a [`Test`].
pub trait Question {
    fn answer<S: Simd, T: Test<S>>(&mut self, simd: S, test: &T);
}

#[simd]
pub fn ask<S: Simd, R: Rank, Q: Question>(simd: S, panel: &Panel, center: &Center, question: &mut Q) {
    match panel {
        Panel::Ranks(ranks) if ranks.has_wild => {
            question.answer(simd, &ranks.test::<S, R, true>(simd, center))
        }
        Panel::Ranks(ranks) => question.answer(simd, &ranks.test::<S, R, false>(simd, center)),
        Panel::Steps(steps) if steps.is_plain => question.answer(simd, &steps.test::<S, true>(simd, center)),
        Panel::Steps(steps) => question.answer(simd, &steps.test::<S, false>(simd, center)),
    }
}
