//! How far apart two points are, for sixteen query points at once.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

use super::Points;
use crate::neighborhood::Fuzzy;
use crate::neighborhood::fuzzy::{Form, Kernel, above, in_each_form};
use crate::runtime::{Line, filled};

pub const LANES: usize = 16;
/// One number for each query point.
pub type Totals = [f64; LANES];
type Vector<S> = [f64x8<S>; 2];

/// Turns gaps into a *total*, which orders pairs as their distance does and is quicker to get.
#[derive(Clone, Copy)]
pub enum Metric {
    /// The total is the sum of the gaps to the `power`, where 0 counts them and infinity takes the greatest.
    /// The distance is that over `divisor`, to the power `root`.
    Minkowski { power: f64, divisor: f64, root: f64 },
    /// The total is minus the nearness.
    Fuzzy(Kernel),
}

impl Metric {
    pub fn fuzzy(fuzzy: Fuzzy, attributes: usize) -> Self {
        Self::Fuzzy(Kernel::new(fuzzy, attributes))
    }

    pub fn with_power(power: f64) -> Self {
        Self::Minkowski { power, divisor: 1.0, root: 1.0 }
    }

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
            Self::Fuzzy(kernel) => dispatch!(Level::baseline(), simd =>
                above(simd, kernel.similarity(simd, f64x8::splat(simd, -total)), kernel.zero)[0]),
        }
    }

    /// The least totals from each query to a box, given by its ends on each attribute.
    #[inline(always)]
    pub fn to_box<S: Simd>(self, simd: S, lot: &Lot, ends: &[[f64; 2]]) -> Totals {
        let mut running = [self.start(simd); 2];
        for (lines, &ends) in lot.lines.iter().zip(ends) {
            running = [
                self.join(simd, running[0], outside(simd, &lines[0], ends), true),
                self.join(simd, running[1], outside(simd, &lines[1], ends), true),
            ];
        }
        self.totals(running)
    }

    #[inline(always)]
    fn to_points<S: Simd>(self, simd: S, lot: &Lot, cells: &[f64], has_wild: bool, totals: &mut [Totals]) {
        for (point, totals) in cells.chunks_exact(lot.lines.len()).zip(totals) {
            let mut running = [self.start(simd); 2];
            for (attribute, [low, high]) in lot.lines.iter().enumerate() {
                let cell = f64x8::splat(simd, point[attribute]);
                running = [
                    self.join(simd, running[0], (cell - low.load::<S, f64x8<S>>(simd)).abs(), has_wild),
                    self.join(simd, running[1], (cell - high.load::<S, f64x8<S>>(simd)).abs(), has_wild),
                ];
            }
            *totals = self.totals(running);
        }
    }

    #[inline(always)]
    fn start<S: Simd>(self, simd: S) -> f64x8<S> {
        f64x8::splat(simd, if let Self::Fuzzy(kernel) = self { kernel.nearness() } else { 0.0 })
    }

    #[inline(always)]
    fn join<S: Simd>(self, simd: S, running: f64x8<S>, gap: f64x8<S>, has_wild: bool) -> f64x8<S> {
        let power = match self {
            Self::Minkowski { power, .. } => power,
            Self::Fuzzy(kernel) => return kernel.fold(simd, running, gap),
        };
        // The gap to a wild cell is NaN, and counts as none.
        let gap = if has_wild { above(simd, gap, 0.0) } else { gap };
        match power {
            f64::INFINITY => running.max(gap),
            2.0 => running + gap * gap,
            1.0 => running + gap,
            _ => running + raised(simd, gap, power),
        }
    }

    #[inline(always)]
    fn totals<S: Simd>(self, running: Vector<S>) -> Totals {
        let [low, high] = if matches!(self, Self::Fuzzy(_)) { [-running[0], -running[1]] } else { running };
        let mut totals = [0.0; LANES];
        low.store_slice(&mut totals[..8]);
        high.store_slice(&mut totals[8..]);
        totals
    }
}

/// Writes the totals from each query to each of the points whose `cells` are given.
#[simd]
pub fn measure<S: Simd>(simd: S, metric: Metric, lot: &Lot, cells: &[f64], totals: &mut [Totals]) {
    // The usual metrics get a loop of their own.
    match (metric, lot.meets_wild) {
        (Metric::Fuzzy(mut kernel), meets_wild) => {
            // Never `Form::Plain`, whose totals differ from those of boxes once the similarity is 0.
            if kernel.form == Form::LinearSum && !meets_wild {
                kernel.form = Form::TameSum;
            }
            in_each_form!(kernel => Metric::Fuzzy(kernel).to_points(simd, lot, cells, true, totals));
        }
        (Metric::Minkowski { power: 1.0, .. }, false) => {
            Metric::with_power(1.0).to_points(simd, lot, cells, false, totals)
        }
        (Metric::Minkowski { power: 2.0, .. }, false) => {
            Metric::with_power(2.0).to_points(simd, lot, cells, false, totals)
        }
        (Metric::Minkowski { power: f64::INFINITY, .. }, false) => {
            Metric::with_power(f64::INFINITY).to_points(simd, lot, cells, false, totals);
        }
        (Metric::Minkowski { power, .. }, _) => {
            Metric::with_power(power).to_points(simd, lot, cells, true, totals)
        }
    }
}

#[inline(always)]
fn outside<S: Simd>(simd: S, line: &Line, [low, high]: [f64; 2]) -> f64x8<S> {
    let cells: f64x8<S> = line.load(simd);
    (-cells + low).max(cells - high).max(0.0)
}

#[inline(always)]
fn raised<S: Simd>(simd: S, gaps: f64x8<S>, power: f64) -> f64x8<S> {
    if power == 0.0 {
        return gaps.simd_gt(0.0).select(f64x8::splat(simd, 1.0), gaps);
    }
    let whole = power as u8;
    if whole <= 16 && f64::from(whole) == power {
        let mut product = gaps;
        for _ in 1..whole {
            product *= gaps;
        }
        return product;
    }
    let mut cells = [0.0; 8];
    gaps.store_slice(&mut cells);
    f64x8::from_slice(simd, &powers(cells, power))
}

#[inline(never)]
fn powers(gaps: [f64; 8], power: f64) -> [f64; 8] {
    // Spare lanes repeat a gap, and a power is dear.
    let mut last = (0.0, 0.0);
    gaps.map(|gap| {
        if gap != last.0 {
            last = (gap, gap.powf(power));
        }
        last.1
    })
}

/// Up to [`LANES`] query points, an attribute at a time. Spare lanes repeat the last point.
pub struct Lot {
    lines: Vec<[Line; 2]>,
    pub queries: usize,
    /// Whether they, or the points that they are measured against, may hold NaN.
    meets_wild: bool,
}

impl Lot {
    pub fn new(points: &Points, rows: &[u32], meets_wild: bool) -> Self {
        let mut lines = filled([Line::ZERO; 2], points.width);
        for lane in 0..LANES {
            for (lines, &cell) in lines.iter_mut().zip(points.row(rows[lane.min(rows.len() - 1)])) {
                lines[lane / 8].lanes_mut()[lane % 8] = cell;
            }
        }
        Self { lines, queries: rows.len(), meets_wild }
    }

    #[inline(always)]
    pub fn cell(&self, attribute: usize, lane: usize) -> f64 {
        self.lines[attribute][lane / 8].lanes()[lane % 8]
    }

    /// `bound` for each query. Spare lanes get one that nothing is under.
    pub fn bounds(&self, bound: f64) -> Totals {
        std::array::from_fn(|lane| if lane < self.queries { bound } else { f64::NEG_INFINITY })
    }
}

/// A bit for each lane whose total is under its bound.
#[inline(always)]
pub fn under<S: Simd>(simd: S, totals: &Totals, bounds: &Totals) -> u64 {
    let low = f64x8::from_slice(simd, &totals[..8]).simd_lt(f64x8::from_slice(simd, &bounds[..8]));
    let high = f64x8::from_slice(simd, &totals[8..]).simd_lt(f64x8::from_slice(simd, &bounds[8..]));
    low.to_bitmask() | high.to_bitmask() << 8
}

#[inline(always)]
pub fn lanes_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
