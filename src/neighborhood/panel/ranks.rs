//! A panel of codes. A neighbor stays one if its code lies in the interval that the center reaches.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{Center, Mask, Test, side_by_side};
use crate::neighborhood::Geometry;
use crate::neighborhood::rank::Rank;
use crate::runtime::{Line, Result, Runtime};
use crate::table::with_codes;

pub struct Ranks {
    codes: Vec<[Line; 1]>,
    /// The interval that each row reaches.
    pub reach: Vec<[Line; 2]>,
    pub has_wild: bool,
}

impl Ranks {
    pub fn new<R: Rank>(geometry: &Geometry, attributes: Range<usize>, runtime: &Runtime) -> Result<Self> {
        let (columns, axes) = (&geometry.table.columns, &geometry.axes);
        let codes = side_by_side(geometry, attributes.clone(), runtime, |attribute, lane, start, lines| {
            let wild = axes[attribute].wild.unwrap_or(u32::MAX);
            with_codes!(columns[attribute], codes => for ([line], &code) in lines.iter_mut().zip(&codes[start..]) {
                line.lanes_mut()[lane % R::PER_LINE] = if u32::from(code) == wild { R::TOP } else { R::of(code.into()) };
            });
        })?;
        let reach = side_by_side(geometry, attributes.clone(), runtime, |attribute, lane, start, lines| {
            let (reach, lane) = (&axes[attribute].reach[..], lane % R::PER_LINE);
            with_codes!(columns[attribute], codes => for ([first, span], &code) in lines.iter_mut().zip(&codes[start..]) {
                [first.lanes_mut()[lane], span.lanes_mut()[lane]] = R::interval(reach[code as usize]);
            });
        })?;
        Ok(Self { codes, reach, has_wild: axes[attributes].iter().any(|axis| axis.wild.is_some()) })
    }

    #[inline(always)]
    pub fn test<S: Simd, R: Rank, const WILD: bool>(
        &self,
        simd: S,
        center: &Center,
    ) -> Within<'_, S, R, WILD> {
        let [first, span] = &self.reach[center.row as usize];
        Within { codes: self.codes.as_flattened(), interval: [first.load(simd), span.load(simd)] }
    }
}

pub struct Within<'a, S: Simd, R: Rank, const WILD: bool> {
    codes: &'a [Line],
    interval: [R::Vector<S>; 2],
}

impl<S: Simd, R: Rank, const WILD: bool> Test<S> for Within<'_, S, R, WILD> {
    type Counter = R::Vector<S>;
    #[inline(always)]
    fn stays(&self, simd: S, row: u32, _: u32) -> (Mask<S, Self>, Mask<S, Self>) {
        let codes: R::Vector<S> = self.codes[row as usize].load(simd);
        let mut within = R::within(codes, self.interval);
        if WILD {
            within |= codes.simd_eq(R::Vector::<S>::splat(simd, R::TOP));
        }
        (within, Mask::<S, Self>::splat(simd, false))
    }
}
