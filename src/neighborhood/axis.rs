//! One attribute under a relation: which codes are neighbors, and how far apart.

use super::scale::Ruler;
use super::{REACH, Relation};
use crate::runtime::{Grow, Listed, copied, zeroed};
use crate::table::{Column, Weights};

/// Any gap of this many radii keeps rows apart, so no longer one needs to be told from it.
const APART: f64 = 2.0;

pub struct Axis {
    /// For each code, the first and last code within the radius. A fuzzy relation has no use for it.
    pub reach: Vec<[u32; 2]>,
    /// Where each code lies, in radii; NaN for the wild code. Kept only where gaps may add up or be graded.
    pub positions: Vec<f64>,
    /// The code of missing cells, if they match everything. No other code's `reach` holds it.
    pub wild: Option<u32>,
    /// Whether each code but the wild one reaches only itself.
    pub is_exact: bool,
    /// The code that squashed the column, so that the automatic scale turned to ranks.
    pub outlier: Option<u32>,
}

impl Axis {
    pub(super) fn new(column: &Column, radius: f64, relation: &Relation, weights: &Weights) -> Self {
        let apart = relation.fuzzy.map_or(APART, |fuzzy| fuzzy.similarity.horizon());
        let ruler = (radius > 0.0 && column.levels.len() > 1)
            .then(|| Ruler::new(column, relation.scale, relation.fuzzy.is_some(), weights));
        let mut positions = match &ruler {
            Some(ruler) => positions(ruler, radius, apart, column.levels.len()),
            None => (0..column.levels.len()).map(|code| code as f64 * apart).listed(),
        };
        if column.has_missing {
            positions.add(positions.last().map_or(0.0, |last| last + apart));
        }
        let (mut reach, mut is_exact) = (Vec::new(), ruler.is_none());
        if relation.fuzzy.is_none() {
            reach = intervals(&positions);
            is_exact = reach.iter().all(|[first, last]| first == last);
        }
        let wild = column.missing_code().filter(|_| relation.missing_matches_any);
        if let Some(code) = wild {
            positions[code as usize] = f64::NAN;
            reach.last_mut().into_iter().for_each(|reach| *reach = [0, code]);
        }
        if relation.power.is_infinite() && relation.fuzzy.is_none() {
            positions = Vec::new();
        }
        Self { reach, positions, wild, is_exact, outlier: ruler.and_then(|ruler| ruler.outlier) }
    }

    /// Where a code lies, in radii, with those that must match exactly drawn as close as keeps them apart.
    #[inline]
    pub(super) fn spaced(&self, code: u32) -> f64 {
        if self.is_exact { f64::from(code) * 1.02 } else { self.positions[code as usize] }
    }

    /// The greatest of [`Self::spaced`] but for the wild code.
    pub(super) fn width(&self) -> f64 {
        self.wild.unwrap_or(self.positions.len() as u32).checked_sub(1).map_or(0.0, |last| self.spaced(last))
    }

    /// This axis of the column `whole`, for a `part` that holds some of its values.
    pub(super) fn narrowed(&self, whole: &Column, part: &Column) -> Self {
        if part.width() == whole.width() {
            return Self { reach: copied(&self.reach), positions: copied(&self.positions), ..*self };
        }
        let codes = part.levels.iter().map(|key| whole.levels.partition_point(|level| level < key) as u32);
        let kept: Vec<u32> = codes.chain(whole.missing_code().filter(|_| part.has_missing)).listed();
        let below = |code: u32| kept.partition_point(|&old| old < code) as u32;
        let reach = kept.iter().filter_map(|&code| self.reach.get(code as usize));
        Self {
            reach: reach.map(|&[first, last]| [below(first), below(last + 1) - 1]).listed(),
            positions: kept.iter().filter_map(|&code| self.positions.get(code as usize).copied()).listed(),
            wild: self.wild.and(part.missing_code()),
            is_exact: self.is_exact,
            outlier: None,
        }
    }
}

/// Long gaps are closed up, so that a far-off value costs its neighbors no precision.
fn positions(ruler: &Ruler, radius: f64, apart: f64, levels: usize) -> Vec<f64> {
    let unit = ruler.unit * radius;
    let mut positions = ruler.marks(0..levels, unit).listed();
    if positions.windows(2).fold(true, |all, pair| all & (pair[1] - pair[0] < apart)) {
        return positions;
    }
    let mark = |low: usize, high: usize| ruler.marks(low..high + 1, unit).next_back().unwrap_or(0.0);
    let mut anchor = 0;
    // It is NaN where the unit is too small for a float.
    positions[0] = 0.0;
    for level in 1..levels {
        if mark(level - 1, level) < apart {
            positions[level] = positions[anchor] + mark(anchor, level);
        } else {
            (anchor, positions[level]) = (level, positions[level - 1] + apart);
        }
    }
    positions
}

/// A merge of the positions with themselves shifted by the radius, written without a branch to mispredict.
fn intervals(positions: &[f64]) -> Vec<[u32; 2]> {
    const MERGES: usize = 4;
    let (count, mut reach) = (positions.len(), zeroed::<[u32; 2]>(positions.len()));
    // Each step waits for the one before, so several stretches go forward side by side.
    let mut merges: [_; MERGES] = std::array::from_fn(|merge| {
        let [high, end] = [merge, merge + 1].map(|merge| merge * count / MERGES);
        (positions[..high].partition_point(|low| positions[high] - low > REACH), high, end)
    });
    while merges.iter().any(|(_, high, end)| high < end) {
        for (low, high, end) in &mut merges {
            if high < end {
                let within = positions[*high] - positions[*low] <= REACH;
                // This is right at the step that leaves it behind.
                reach[*high][0] = *low as u32;
                (*low, *high) = (*low + usize::from(!within), *high + usize::from(within));
            }
        }
    }
    // A code reaches up to the last that reaches down to it.
    for high in 0..count {
        let low = reach[high][0] as usize;
        reach[low][1] = high as u32;
    }
    let mut last = 0;
    for reach in &mut reach {
        last = reach[1].max(last);
        reach[1] = last;
    }
    reach
}
