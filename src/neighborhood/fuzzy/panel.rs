//! Weighing a row's neighbors for many candidates at once: a neighbor is a vector, a candidate a lane.

use std::ops::Range;

use fearless_simd::{f64x8, prelude::*};
use fearless_simd_macros::simd;

use super::kernel::{Form, Kernel, above, in_each_form};
use crate::neighborhood::Geometry;
use crate::relation::Lanes;
use crate::runtime::{Line, Result, Runtime, filled};
use crate::table::with_codes;

/// Attributes whose running values fit the registers together.
const STRIP: usize = 16;
/// Neighbors that are weighed between two looks at whether more can matter.
const BATCH: usize = 8;

/// A row, with its similarity to another over the attributes chosen so far.
#[derive(Clone, Copy, Default)]
pub struct Near {
    pub row: u32,
    pub similarity: f64,
    pub mass: f64,
}

/// The positions on as many attributes as there are [`Lanes`], by strip and row.
pub struct Panel {
    strips: Vec<Vec<[Line; 2]>>,
    has_wild: bool,
}

impl Panel {
    pub fn new(geometry: &Geometry, attributes: Range<usize>, runtime: &Runtime) -> Result<Self> {
        const BAND: usize = 256;
        let rows = geometry.table.rows();
        let strips = runtime.map(rows * attributes.len(), attributes.clone().step_by(STRIP), |first| {
            let mut strip = filled([Line::ZERO; 2], rows);
            let cells: &mut [[f64; STRIP]] = bytemuck::cast_slice_mut(&mut strip);
            for (band, start) in cells.chunks_mut(BAND).zip((0..).step_by(BAND)) {
                for (lane, attribute) in (0..STRIP).zip(first..attributes.end) {
                    let positions = &geometry.axes[attribute].positions[..];
                    with_codes!(geometry.table.columns[attribute], codes => {
                        for (lanes, &code) in band.iter_mut().zip(&codes[start..]) {
                            lanes[lane] = positions[code as usize];
                        }
                    });
                }
            }
            Ok(strip)
        })?;
        Ok(Self { strips, has_wild: geometry.axes[attributes].iter().any(|axis| axis.wild.is_some()) })
    }
}

/// Candidates that are scored together.
#[derive(Clone, Copy)]
pub struct Lot<'a> {
    /// With none, the only lane is the attributes chosen, by themselves.
    pub panel: Option<&'a Panel>,
    /// The attribute in the first lane.
    pub first: usize,
    /// A bit for each lane that holds a candidate.
    pub wanted: u64,
    pub kernel: Kernel,
}

impl<'a> Lot<'a> {
    pub fn new(panel: Option<&'a Panel>, first: usize, wanted: u64, kernel: Kernel) -> Self {
        Self { panel, first, wanted, kernel: kernel.knowing(panel.is_some_and(|panel| panel.has_wild)) }
    }

    pub fn lanes(&self) -> usize {
        self.wanted.ilog2() as usize + 1
    }

    /// What [`raise`] starts from. Lanes that are not wanted are 1, so that they never hold a floor down.
    pub fn nothing_near(&self) -> Lanes {
        std::array::from_fn(|lane| f64::from(self.wanted >> lane & 1 == 0))
    }

    /// The strips that hold a candidate, each with its part of `lanes`.
    #[inline(always)]
    fn strips<'b>(
        &self,
        lanes: &'b mut Lanes,
    ) -> impl Iterator<Item = (&'a [[Line; 2]], &'b mut [f64; STRIP])> {
        let (strips, wanted) = (self.panel.map_or(&[][..], |panel| &panel.strips), self.wanted);
        let all = strips.iter().map(Vec::as_slice).zip(lanes.as_chunks_mut().0).enumerate();
        all.filter_map(move |(number, strip)| ((wanted >> (STRIP * number)) as u16 != 0).then_some(strip))
    }
}

/// Sets `counts` to the sum of the masses of `near`, each times its similarity to `row`.
#[simd]
pub fn count<S: Simd>(simd: S, lot: &Lot, row: u32, near: &[Near], counts: &mut Lanes) {
    let kernel = lot.kernel;
    if lot.panel.is_none() {
        counts[0] = near.iter().fold(0.0, |sum, near| sum + near.similarity * near.mass);
    }
    for (strip, counts) in lot.strips(counts) {
        let (center, mut sums) = (load(simd, &strip[row as usize]), [f64x8::splat(simd, 0.0); 2]);
        in_each_form!(kernel => for near in near {
            let [low, high] = joined(simd, kernel, strip, center, near);
            sums[0] += above(simd, low, kernel.zero) * near.mass;
            sums[1] += above(simd, high, kernel.zero) * near.mass;
        });
        sums[0].store_slice(&mut counts[..8]);
        sums[1].store_slice(&mut counts[8..]);
    }
}

/// Raises `nearest` to the greatest similarity of `row` to one of `near`, and returns the floor: a row no more
/// similar than that can change nothing. `is_sorted` says that the most similar come first.
#[simd]
pub fn raise<S: Simd>(
    simd: S,
    lot: &Lot,
    row: u32,
    near: &[Near],
    is_sorted: bool,
    nearest: &mut Lanes,
) -> f64 {
    let kernel = lot.kernel;
    if lot.panel.is_none() {
        nearest[0] = near
            .iter()
            .fold(nearest[0], |most, near| if near.similarity > most { near.similarity } else { most });
        return nearest[0].max(kernel.zero);
    }
    let mut floor = f64x8::splat(simd, 1.0);
    for (strip, nearest) in lot.strips(nearest) {
        let center = load(simd, &strip[row as usize]);
        let mut most = [f64x8::from_slice(simd, &nearest[..8]), f64x8::from_slice(simd, &nearest[8..])];
        let batches = near.chunks(if is_sorted { BATCH } else { usize::MAX });
        in_each_form!(kernel => for batch in batches {
            if is_sorted && most[0].min(most[1]).simd_ge(batch[0].similarity).all_true() {
                break;
            }
            for near in batch {
                let [low, high] = joined(simd, kernel, strip, center, near);
                most = [most[0].max(low), most[1].max(high)];
            }
        });
        above(simd, most[0], kernel.zero).store_slice(&mut nearest[..8]);
        above(simd, most[1], kernel.zero).store_slice(&mut nearest[8..]);
        floor = floor.min(most[0].min(most[1]));
    }
    floor.reduce_min().max(kernel.zero)
}

#[inline(always)]
fn load<S: Simd>(simd: S, [low, high]: &[Line; 2]) -> [f64x8<S>; 2] {
    [low.load(simd), high.load(simd)]
}

#[inline(always)]
fn joined<S: Simd>(
    simd: S,
    kernel: Kernel,
    strip: &[[Line; 2]],
    center: [f64x8<S>; 2],
    near: &Near,
) -> [f64x8<S>; 2] {
    let (before, [low, high]) = (f64x8::splat(simd, near.similarity), load(simd, &strip[near.row as usize]));
    [kernel.join(simd, before, (center[0] - low).abs()), kernel.join(simd, before, (center[1] - high).abs())]
}
