//! Where rows lie under a relation whose scales come from a training table alone.

use std::sync::Arc;

use super::{Metric, Points};
use crate::neighborhood::Relation;
use crate::neighborhood::scale::{Ruler, Scale};
use crate::runtime::{Listed, Result, Runtime, with_room, zeroed};
use crate::table::{Column, Domain, Table, Weights};

/// The gap between values that must agree. No similarity survives it.
const APART: f64 = 64.0;
/// No value lies farther out, so that a missing cell, at twice that, is apart from all.
const FARTHEST: f64 = 1e300;

/// From the values of one attribute to positions, in radii.
enum Placing {
    Exact,
    /// A constant column has no scale, and no gaps.
    Flat,
    /// This much half-gap is a radius.
    Linear(f64),
    /// The position of values under the first level, of that level, of values between it and the next, and so on.
    Ranked(Vec<f64>),
}

pub struct Chart {
    columns: Vec<(Arc<Column>, Placing)>,
    missing: f64,
    pub metric: Metric,
}

impl Chart {
    pub fn new(table: &Table, relation: &Relation, runtime: &Runtime) -> Result<Self> {
        let attributes = table.columns.iter().zip(&relation.radii);
        let columns =
            runtime.map(table.rows() * table.columns.len() * 4, attributes, |(column, &radius)| {
                Ok((column.clone(), Placing::new(column, radius, relation, table.weights())))
            })?;
        let crisp = Metric::with_power(relation.power);
        Ok(Self {
            metric: relation.fuzzy.map_or(crisp, |fuzzy| Metric::fuzzy(fuzzy, columns.len())),
            missing: if relation.missing_matches_any { f64::NAN } else { 2.0 * FARTHEST },
            columns,
        })
    }

    /// `columns` match those of the training table, and number their names as it does.
    pub fn place(&self, columns: &[Arc<Column>], runtime: &Runtime) -> Result<Points> {
        const BAND: usize = 1024;
        let (rows, width) = (columns[0].rows(), columns.len());
        let positions =
            runtime.map(rows * width * 8, columns.iter().zip(&self.columns), |(new, (known, placing))| {
                let levels = new.levels.iter().map(|&key| placing.position(known, new.domain, key));
                Ok(levels.chain([self.missing]).listed())
            })?;
        let mut cells = zeroed(rows * width);
        runtime.map(
            rows * width * 2,
            cells.chunks_mut(BAND * width).zip((0..).step_by(BAND)),
            |(band, start)| {
                for (attribute, (column, positions)) in columns.iter().zip(&positions).enumerate() {
                    for (point, row) in band.chunks_mut(width).zip(start..) {
                        point[attribute] = positions[column.code(row) as usize];
                    }
                }
                Ok(())
            },
        )?;
        Ok(Points { cells, width })
    }
}

impl Placing {
    fn new(column: &Column, radius: f64, relation: &Relation, weights: &Weights) -> Self {
        if radius == 0.0 || column.levels.is_empty() {
            return Self::Exact;
        }
        if column.levels.len() == 1 && relation.scale != Scale::None {
            return Self::Flat;
        }
        let ruler = Ruler::new(column, relation.scale, relation.fuzzy.is_some(), weights);
        let unit = ruler.unit * radius;
        let Some(ranks) = ruler.ranks else { return Self::Linear(unit) };
        // A level's rank lies halfway between those of the values just under and just over it.
        let (mut positions, mut under) = (with_room(2 * ranks.len() + 1), 0);
        positions.push(0.0);
        for rank in ranks {
            under = rank + (rank - under);
            positions.extend([rank as f64 / unit, under as f64 / unit]);
        }
        Self::Ranked(positions)
    }

    fn position(&self, known: &Column, domain: Domain, key: u64) -> f64 {
        let above = |level: u64| half_gap((known.domain, level), (domain, key));
        let find = || known.levels.binary_search_by(|&level| 0f64.total_cmp(&(above(level) + 0.0)));
        let position = match self {
            Self::Exact => find().map_or(-APART, |level| level as f64 * APART),
            Self::Flat => 0.0,
            // From the middle, so that a far-off value costs the others no precision.
            Self::Linear(unit) => above(known.levels[known.levels.len() / 2]) / unit.max(f64::from_bits(1)),
            Self::Ranked(positions) => positions[find().map_or_else(|next| 2 * next, |level| 2 * level + 1)],
        };
        position.clamp(-FARTHEST, FARTHEST)
    }
}

/// Half of `to - from`, for keys of any domains. Integers stay apart however large they are.
fn half_gap(from: (Domain, u64), to: (Domain, u64)) -> f64 {
    let whole = |(domain, key): (Domain, u64)| match domain {
        Domain::Signed => Some(i128::from(domain.bits(key) as i64)),
        Domain::Unsigned => Some(i128::from(key)),
        Domain::Float => None,
    };
    match (whole(from), whole(to)) {
        (Some(from), Some(to)) => (to - from) as f64 * 0.5,
        _ => to.0.value(to.1) * 0.5 - from.0.value(from.1) * 0.5,
    }
}
