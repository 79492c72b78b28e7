//! Counting a row's neighbors for many candidates at once: a neighbor is a vector, a candidate a lane.

use std::ops::Range;

use fearless_simd::{f64x8, i64x8, mask64x8, prelude::*, u64x8};
use fearless_simd_macros::simd;

use super::Geometry;
use super::found::{Group, Groups};
use super::rank::Rank;
use crate::relation::{Lanes, add_where};
use crate::runtime::{Line, Result, Runtime};
use crate::table::{Weights, with_codes};

/// Neighboring attributes, side by side in one line for each row.
pub enum Panel {
    /// Where each attribute is tested alone: a row's code, and the interval of codes that it reaches.
    Ranks { codes: Vec<Line>, first: Vec<Line>, span: Vec<Line>, has_wild: bool },
    /// Where gaps add up.
    Positions(Vec<Line>),
}

pub fn lanes<R: Rank>(geometry: &Geometry) -> usize {
    if geometry.power.is_some() { 8 } else { R::PER_LINE }
}

impl Panel {
    pub fn new<R: Rank>(geometry: &Geometry, attributes: Range<usize>, runtime: &Runtime) -> Result<Self> {
        const BAND: usize = 256;
        let (table, axes) = (geometry.table, &geometry.axes);
        let blank = || vec![Line::ZERO; table.rows()];
        let cost = table.rows() * attributes.len() * 2;
        if geometry.power.is_some() {
            let mut positions = blank();
            runtime.map(cost, positions.chunks_mut(BAND).zip((0..).step_by(BAND)), |(lines, start)| {
                for (lane, attribute) in attributes.clone().enumerate() {
                    for (line, row) in lines.iter_mut().zip(start..) {
                        line.lanes_mut()[lane] = geometry.position(attribute, row);
                    }
                }
                Ok(())
            })?;
            return Ok(Self::Positions(positions));
        }
        let (mut codes, mut first, mut span) = (blank(), blank(), blank());
        let bands = codes.chunks_mut(BAND).zip(first.chunks_mut(BAND)).zip(span.chunks_mut(BAND)).enumerate();
        runtime.map(cost, bands, |(band, ((codes, first), span))| {
            for (lane, attribute) in attributes.clone().enumerate() {
                let (axis, lane) = (&axes[attribute], lane % R::PER_LINE);
                let lines = codes.iter_mut().zip(&mut *first).zip(&mut *span);
                with_codes!(table.columns[attribute], column => {
                    for (((codes, first), span), &code) in lines.zip(&column[band * BAND..]) {
                        let (code, [low, high]) = (u32::from(code), axis.reach[code as usize]);
                        codes.lanes_mut()[lane] = if axis.wild == Some(code) { R::TOP } else { R::of(code) };
                        first.lanes_mut()[lane] = R::of(low);
                        span.lanes_mut()[lane] = R::of(high - low);
                    }
                });
            }
            Ok(())
        })?;
        Ok(Self::Ranks {
            codes,
            first,
            span,
            has_wild: axes[attributes].iter().any(|axis| axis.wild.is_some()),
        })
    }
}

/// What to count around one row.
pub struct Question<'a> {
    pub row: u32,
    pub groups: Groups<'a>,
    pub weights: &'a Weights,
    /// If given, these lanes are asked only whether any neighbor of another class is left.
    pub purity_of: Option<u64>,
}

/// Writes the mass of each group that stays a neighbor into its `counts`, from lane `first_lane` on.
#[simd]
pub fn count<S: Simd, R: Rank>(
    simd: S,
    panel: &Panel,
    question: &Question,
    counts: &mut [Lanes],
    first_lane: usize,
) {
    let row = question.row as usize;
    match panel {
        Panel::Positions(lines) => {
            answer(simd, &Near { lines, center: lines[row].load(simd) }, question, counts, first_lane)
        }
        Panel::Ranks { codes, first, span, has_wild } => {
            let (first, span) = (first[row].load(simd), span[row].load(simd));
            if *has_wild {
                answer(simd, &Within::<S, R, true> { codes, first, span }, question, counts, first_lane);
            } else {
                answer(simd, &Within::<S, R, false> { codes, first, span }, question, counts, first_lane);
            }
        }
    }
}

/// Tells in which lanes a neighbor stays one.
trait Test<S: Simd> {
    type Counter: SimdInt<S>;
    /// What the test needs to know of a neighbor besides its row.
    type Extra: Copy;

    fn extras(group: Group<'_>) -> &[Self::Extra];
    fn stays(&self, simd: S, row: u32, extra: Self::Extra) -> <Self::Counter as SimdBase<S>>::Mask;
    fn to_mass(count: <Self::Counter as SimdBase<S>>::Element) -> i64;
}

struct Within<'a, S: Simd, R: Rank, const WILD: bool> {
    codes: &'a [Line],
    first: R::Vector<S>,
    span: R::Vector<S>,
}

impl<S: Simd, R: Rank, const WILD: bool> Test<S> for Within<'_, S, R, WILD> {
    type Counter = R::Vector<S>;
    type Extra = u32;

    #[inline(always)]
    fn extras(group: Group<'_>) -> &[u32] {
        group.rows
    }

    #[inline(always)]
    fn stays(&self, simd: S, row: u32, _: u32) -> <Self::Counter as SimdBase<S>>::Mask {
        let codes: R::Vector<S> = self.codes[row as usize].load(simd);
        let within = (codes - self.first).simd_le(self.span);
        if WILD { within | codes.simd_eq(R::Vector::<S>::splat(simd, R::TOP)) } else { within }
    }

    #[inline(always)]
    fn to_mass(count: R) -> i64 {
        i64::from(count.into())
    }
}

struct Near<'a, S: Simd> {
    lines: &'a [Line],
    center: f64x8<S>,
}

impl<S: Simd> Test<S> for Near<'_, S> {
    type Counter = u64x8<S>;
    type Extra = f64;

    #[inline(always)]
    fn extras(group: Group<'_>) -> &[f64] {
        group.leeway
    }

    #[inline(always)]
    fn stays(&self, simd: S, row: u32, leeway: f64) -> <u64x8<S> as SimdBase<S>>::Mask {
        // A wild cell is NaN, which is greater than nothing.
        !(self.lines[row as usize].load::<S, f64x8<S>>(simd) - self.center).abs().simd_gt(leeway)
    }

    #[inline(always)]
    fn to_mass(count: u64) -> i64 {
        count as i64
    }
}

#[inline(always)]
fn answer<S: Simd, T: Test<S>>(
    simd: S,
    test: &T,
    question: &Question,
    counts: &mut [Lanes],
    first_lane: usize,
) {
    let Question { row, groups, weights, purity_of } = *question;
    let lanes = first_lane..first_lane + T::Counter::LEN;
    if let Some(wanted) = purity_of {
        let (mixed, other) = (any_stays(simd, test, groups.enemies, wanted), &mut counts[1][lanes]);
        for (part, eight) in other.chunks_exact_mut(8).enumerate() {
            let mixed = mask64x8::from_bitmask(simd, mixed >> (8 * part) & 0xff);
            mixed.select(f64x8::splat(simd, 1.0), f64x8::splat(simd, 0.0)).store_slice(eight);
        }
    } else {
        mass_staying(
            simd,
            test,
            groups.friends,
            weights,
            weights.common_mass_in_class_of(row),
            &mut counts[0][lanes.clone()],
        );
        let mut start = 0;
        for (&end, counts) in groups.ends.iter().zip(&mut counts[1..]) {
            let group = groups.enemies.part(std::mem::replace(&mut start, end)..end);
            mass_staying(simd, test, group, weights, weights.common_mass(), &mut counts[lanes.clone()]);
        }
    }
}

#[inline(always)]
fn any_stays<S: Simd, T: Test<S>>(simd: S, test: &T, found: Group, wanted: u64) -> u64 {
    let mut lanes = 0;
    for (rows, extras) in found.rows.chunks(32).zip(T::extras(found).chunks(32)) {
        let mut any = <T::Counter as SimdBase<S>>::Mask::splat(simd, false);
        for (&row, &extra) in rows.iter().zip(extras) {
            any |= test.stays(simd, row, extra);
        }
        lanes |= any.to_bitmask();
        if lanes & wanted == wanted {
            break;
        }
    }
    lanes
}

/// `common` is the mass of each row found, if they all have the same.
#[inline(always)]
fn mass_staying<S: Simd, T: Test<S>>(
    simd: S,
    test: &T,
    found: Group,
    weights: &Weights,
    common: Option<i64>,
    out: &mut [f64],
) {
    let (rows, extras, lanes) = (found.rows, T::extras(found), T::Counter::LEN);
    let mut masses = [0; 32];
    if let Some(mass) = common {
        const COUNTER_ROWS: usize = u16::MAX as usize;
        let zero = T::Counter::from_fn(simd, |_| Default::default());
        let one = zero - !zero;
        for (rows, extras) in rows.chunks(COUNTER_ROWS).zip(extras.chunks(COUNTER_ROWS)) {
            // Four counters, so that no addition waits for the one before.
            let mut counts = [zero; 4];
            let ((fours, tail), (extra_fours, extra_tail)) = (rows.as_chunks::<4>(), extras.as_chunks::<4>());
            for (rows, extras) in fours.iter().zip(extra_fours) {
                for i in 0..4 {
                    counts[i] = test.stays(simd, rows[i], extras[i]).select(counts[i] + one, counts[i]);
                }
            }
            let mut count = counts[0] + counts[1] + counts[2] + counts[3];
            for (&row, &extra) in tail.iter().zip(extra_tail) {
                count = test.stays(simd, row, extra).select(count + one, count);
            }
            for (sum, &count) in masses.iter_mut().zip(count.as_slice()) {
                *sum += T::to_mass(count) * mass;
            }
        }
    } else {
        let mut parts = [i64x8::splat(simd, 0); 4];
        for (&row, &extra) in rows.iter().zip(extras) {
            add_where(
                simd,
                test.stays(simd, row, extra).to_bitmask(),
                weights.mass(row),
                &mut parts[..lanes / 8],
            );
        }
        for (part, eight) in parts.iter().zip(masses.chunks_exact_mut(8)) {
            part.store_slice(eight);
        }
    }
    for lane in 0..lanes {
        out[lane] = masses[lane] as f64;
    }
}
