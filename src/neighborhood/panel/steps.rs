//! A panel of positions, rounded to 16 bits. A neighbor stays one if its gap is within its leeway, and
//! where rounding leaves that in doubt, the true positions decide.

use std::ops::Range;

use fearless_simd::{i16x32, mask16x32, prelude::*, u16x32};

use super::{Center, Test, side_by_side};
use crate::neighborhood::Geometry;
use crate::neighborhood::found::Group;
use crate::neighborhood::metric::Metric;
use crate::runtime::{Line, Result, Runtime};
use crate::table::with_codes;

const WILD: i16 = i16::MIN;

pub struct Steps {
    steps: Vec<[Line; 1]>,
    metric: Metric,
    attributes: Range<usize>,
    /// The lanes whose axes wrap around, so that a short gap proves nothing.
    wrapping: u64,
    /// Whether no axis wraps or has wild cells.
    pub is_plain: bool,
}

impl Steps {
    pub fn new(
        geometry: &Geometry,
        metric: Metric,
        attributes: Range<usize>,
        runtime: &Runtime,
    ) -> Result<Self> {
        let steps = side_by_side(geometry, attributes.clone(), runtime, |attribute, lane, start, lines| {
            let axis = &geometry.axes[attribute];
            with_codes!(geometry.table.columns[attribute], codes => {
                for ([line], &code) in lines.iter_mut().zip(&codes[start..]) {
                    let code = u32::from(code);
                    line.lanes_mut()[lane] = if axis.wild == Some(code) { WILD } else { metric.step(axis, code) };
                }
            });
        })?;
        let axes = &geometry.axes[attributes.clone()];
        let wrapping =
            axes.iter().enumerate().map(|(lane, axis)| u64::from(metric.wraps(axis)) << lane).sum();
        let is_plain = wrapping == 0 && axes.iter().all(|axis| axis.wild.is_none());
        Ok(Self { steps, metric, attributes, wrapping, is_plain })
    }

    #[inline(always)]
    pub fn test<'a, S: Simd, const PLAIN: bool>(&'a self, simd: S, center: &'a Center) -> Near<'a, S, PLAIN> {
        let (steps, trusted) = (self.steps.as_flattened(), !mask16x32::from_bitmask(simd, self.wrapping));
        let middle: i16x32<S> = steps[center.row as usize].load(simd);
        Near { panel: self, center, steps, middle, wild: middle.simd_eq(WILD), trusted }
    }

    /// Those of the lanes `in_doubt` in which `row` stays a neighbor.
    #[cold]
    #[inline(never)]
    fn settle(&self, center: &Center, row: u32, in_doubt: u64) -> u64 {
        let position = |attribute, row| center.geometry.position(attribute, row);
        let cost = |attribute| self.metric.cost(position(attribute, row) - position(attribute, center.row));
        let left = center.gapped.iter().fold(1.0, |left, &attribute| left - cost(attribute)).max(0.0);
        let (mut staying, mut lanes) = (0, in_doubt & ((1 << self.attributes.len()) - 1));
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            staying |= u64::from(cost(self.attributes.start + lane) <= left) << lane;
            lanes &= lanes - 1;
        }
        staying
    }
}

pub struct Near<'a, S: Simd, const PLAIN: bool> {
    panel: &'a Steps,
    center: &'a Center<'a>,
    steps: &'a [Line],
    middle: i16x32<S>,
    wild: mask16x32<S>,
    trusted: mask16x32<S>,
}

impl<S: Simd, const PLAIN: bool> Test<S> for Near<'_, S, PLAIN> {
    type Counter = u16x32<S>;
    type Extra = i16;

    #[inline(always)]
    fn extras(group: Group<'_>) -> &[i16] {
        group.leeway
    }

    #[inline(always)]
    fn stays(&self, simd: S, row: u32, leeway: i16) -> mask16x32<S> {
        let steps: i16x32<S> = self.steps[row as usize].load(simd);
        let mut gap = (steps - self.middle).abs();
        if !PLAIN {
            gap = (self.wild | steps.simd_eq(WILD)).select(i16x32::splat(simd, -2), gap);
        }
        // Rounding moves a gap by up to one step, and the leeway by a little over half of one.
        let (mut sure, maybe) = (gap.simd_lt(leeway - 1), gap.simd_lt(leeway + 2));
        if !PLAIN {
            sure &= self.trusted;
        }
        let in_doubt = sure ^ maybe;
        if in_doubt.any_true() {
            sure |= mask16x32::from_bitmask(simd, self.panel.settle(self.center, row, in_doubt.to_bitmask()));
        }
        sure
    }
}
