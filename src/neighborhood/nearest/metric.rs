//! How far apart two points are, for sixteen query points at once.

use fearless_simd::{f64x8, prelude::*};

use crate::neighborhood::fuzzy::{Kernel, above};
use crate::runtime::Line;

pub const LANES: usize = 16;
/// One number for each query point.
pub type Vector<S> = [f64x8<S>; 2];

/// Turns gaps into a *total*, which orders pairs as their distance does and is quicker to get.
#[derive(Clone, Copy)]
pub enum Metric {
    /// The total is the sum of the gaps to the `power`, where 0 counts them and infinity takes the greatest.
    /// The distance is that over `divisor`, to the power `root`.
    Minkowski { power: f64, divisor: f64, root: f64 },
    /// The total is minus the similarity.
    Fuzzy(Kernel),
}

impl Metric {
    pub fn distance(self, total: f64) -> f64 {
        match self {
            Self::Minkowski { divisor, root: 1.0, .. } => total / divisor,
            Self::Minkowski { divisor, root: 0.5, .. } => (total / divisor).sqrt(),
            Self::Minkowski { divisor, root, .. } => (total / divisor).powf(root),
            Self::Fuzzy(_) => 1.0 - self.similarity(total),
        }
    }

    pub fn similarity(self, total: f64) -> f64 {
        match self {
            Self::Minkowski { .. } => (1.0 - self.distance(total)).max(0.0),
            Self::Fuzzy(kernel) if -total > kernel.zero => -total,
            Self::Fuzzy(_) => 0.0,
        }
    }

    /// Whether gaps are simply added: the only case with code of its own.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Minkowski { power: 1.0, .. })
    }

    /// The totals from each query to `point`. `PLAIN` also promises that no cell is NaN.
    #[inline(always)]
    pub fn to_point<S: Simd, const PLAIN: bool>(self, simd: S, lot: &Lot, point: &[f64]) -> Vector<S> {
        let mut totals = self.start(simd);
        for (lines, &cell) in lot.0.iter().zip(point) {
            let [low, high]: Vector<S> = [lines[0].load(simd), lines[1].load(simd)];
            totals = self.join::<S, PLAIN>(simd, totals, [(low - cell).abs(), (high - cell).abs()]);
        }
        totals
    }

    /// The least totals from each query to a box, given by its ends on each attribute.
    #[inline(always)]
    pub fn to_box<S: Simd, const PLAIN: bool>(self, simd: S, lot: &Lot, ends: &[[f64; 2]]) -> Vector<S> {
        let mut totals = self.start(simd);
        for (lines, &ends) in lot.0.iter().zip(ends) {
            let gaps = [outside(simd, &lines[0], ends), outside(simd, &lines[1], ends)];
            totals = self.join::<S, PLAIN>(simd, totals, gaps);
        }
        totals
    }

    #[inline(always)]
    fn start<S: Simd>(self, simd: S) -> Vector<S> {
        [f64x8::splat(simd, if matches!(self, Self::Fuzzy(_)) { -1.0 } else { 0.0 }); 2]
    }

    #[inline(always)]
    fn join<S: Simd, const PLAIN: bool>(self, simd: S, [a, b]: Vector<S>, [x, y]: Vector<S>) -> Vector<S> {
        if PLAIN {
            return [a + x, b + y];
        }
        let power = match self {
            Self::Minkowski { power, .. } => power,
            Self::Fuzzy(kernel) => {
                return [-kernel.join::<S, false>(simd, -a, x), -kernel.join::<S, false>(simd, -b, y)];
            }
        };
        // The gap to a wild cell is NaN, and counts as none.
        let (x, y) = (above(simd, x, 0.0), above(simd, y, 0.0));
        match power {
            f64::INFINITY => [a.max(x), b.max(y)],
            2.0 => [a + x * x, b + y * y],
            1.0 => [a + x, b + y],
            _ => [a + raised(simd, x, power), b + raised(simd, y, power)],
        }
    }
}

#[inline(always)]
fn outside<S: Simd>(simd: S, line: &Line, [low, high]: [f64; 2]) -> f64x8<S> {
    let cells: f64x8<S> = line.load(simd);
    above(simd, -cells + low, 0.0) + above(simd, cells - high, 0.0)
}

#[inline(always)]
fn raised<S: Simd>(simd: S, gaps: f64x8<S>, power: f64) -> f64x8<S> {
    if power == 0.0 {
        return gaps.simd_gt(0.0).select(f64x8::splat(simd, 1.0), gaps);
    }
    let mut cells = [0.0; 8];
    gaps.store_slice(&mut cells);
    f64x8::from_slice(simd, &powers(cells, power))
}

#[inline(never)]
fn powers(gaps: [f64; 8], power: f64) -> [f64; 8] {
    let is_whole = power <= 16.0 && power.fract() == 0.0;
    // Spare lanes repeat a gap, and a power is dear.
    let mut last = (0.0, 0.0);
    gaps.map(|gap| {
        if gap != last.0 {
            last = (gap, if is_whole { gap.powi(power as i32) } else { gap.powf(power) });
        }
        last.1
    })
}

/// Up to [`LANES`] query points, an attribute at a time. Spare lanes repeat the last point.
pub struct Lot(Vec<[Line; 2]>);

impl Lot {
    pub fn new(points: &super::Points, rows: &[u32]) -> Self {
        let mut lines = vec![[Line::ZERO; 2]; points.width];
        for lane in 0..LANES {
            for (lines, &cell) in lines.iter_mut().zip(points.row(rows[lane.min(rows.len() - 1)])) {
                lines[lane / 8].lanes_mut()[lane % 8] = cell;
            }
        }
        Self(lines)
    }

    #[inline(always)]
    pub fn cell(&self, attribute: usize, lane: usize) -> f64 {
        self.0[attribute][lane / 8].lanes()[lane % 8]
    }
}

/// A bit for each lane whose total is under its bound.
#[inline(always)]
pub fn under<S: Simd>(simd: S, totals: Vector<S>, bounds: &[f64; LANES]) -> u64 {
    let low = totals[0].simd_lt(f64x8::from_slice(simd, &bounds[..8])).to_bitmask();
    low | totals[1].simd_lt(f64x8::from_slice(simd, &bounds[8..])).to_bitmask() << 8
}

#[inline(always)]
pub fn spill<S: Simd>(totals: Vector<S>) -> [f64; LANES] {
    let mut cells = [0.0; LANES];
    totals[0].store_slice(&mut cells[..8]);
    totals[1].store_slice(&mut cells[8..]);
    cells
}

#[inline(always)]
pub fn lanes_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
