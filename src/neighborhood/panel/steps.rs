//! A panel of positions, rounded to 16 bits. A neighbor stays one if its gap is within its leeway, and
//! where rounding leaves that in doubt, the true positions decide.

use std::ops::Range;

use fearless_simd::{i16x32, mask16x32, prelude::*, u16x32};

use super::{Center, Test, side_by_side};
use crate::neighborhood::Geometry;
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
    const MAY_DOUBT: bool = true;

    #[inline(always)]
    fn stays(&self, simd: S, row: u32, leeway: u32) -> (mask16x32<S>, mask16x32<S>) {
        let steps: i16x32<S> = self.steps[row as usize].load(simd);
        let excess = (steps - self.middle).abs() - leeway as i16;
        // Rounding moves a gap by up to one step, and the leeway by a little over half of one.
        let (mut sure, mut maybe) = (excess.simd_lt(-1), excess.simd_lt(2));
        if !PLAIN {
            let wild = self.wild | steps.simd_eq(WILD);
            (sure, maybe) = ((sure | wild) & self.trusted, maybe | wild);
        }
        (sure, sure ^ maybe)
    }

    #[cold]
    #[inline(never)]
    fn settle(&self, row: u32, in_doubt: u64, take: &mut dyn FnMut(usize)) {
        let (Center { geometry, row: center, gapped }, Steps { metric, attributes, .. }) =
            (self.center, self.panel);
        let share = |attribute, row| Metric::share(geometry.position(attribute, row));
        let cost = |attribute| metric.cost(share(attribute, row) - share(attribute, *center));
        let left = gapped.iter().fold(1.0, |left, &attribute| left - cost(attribute));
        let mut lanes = in_doubt & ((1 << attributes.len()) - 1);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            if cost(attributes.start + lane) <= left {
                take(lane);
            }
            lanes &= lanes - 1;
        }
    }
}
