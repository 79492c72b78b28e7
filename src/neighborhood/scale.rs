//! The ways to put attributes of different units on one footing.

use std::ops::Range;

use crate::runtime::{Listed, zeroed};
use crate::table::{Column, Domain, Weights, with_codes};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Auto,
    Range,
    Std,
    Rank,
    None,
}

impl Scale {
    pub const NAMED: [(&str, Self); 5] = [
        ("auto", Self::Auto),
        ("range", Self::Range),
        ("std", Self::Std),
        ("rank", Self::Rank),
        ("none", Self::None),
    ];
}

/// Measures gaps between the levels of a column that has at least two.
pub struct Ruler<'a> {
    column: &'a Column,
    /// Twice the mass below each level plus its own, where ranks stand in for values.
    pub ranks: Option<Vec<u64>>,
    /// What is 1 on this scale: a gap between ranks, or half of one between values.
    pub unit: f64,
    /// The level that squashed the column, if that is why it has ranks.
    pub outlier: Option<u32>,
}

impl<'a> Ruler<'a> {
    /// `by_deviation` makes the automatic scale that of a fuzzy relation.
    pub fn new(column: &'a Column, scale: Scale, by_deviation: bool, weights: &Weights) -> Self {
        let by_value = |unit| Self { column, ranks: None, unit, outlier: None };
        let by_range = by_value(column.half_gap(0, column.levels.len() - 1));
        match scale {
            Scale::None => by_value(0.5),
            Scale::Range => by_range,
            Scale::Std => by_range.standardized(&Spread::new(column, weights)),
            Scale::Rank => Spread::new(column, weights).by_rank(),
            Scale::Auto => {
                let spread = Spread::new(column, weights);
                let ruler = spread
                    .outlier()
                    .map_or(by_range, |level| Self { outlier: Some(level), ..spread.by_rank() });
                if by_deviation { ruler.standardized(&spread) } else { ruler }
            }
        }
    }

    fn standardized(self, spread: &Spread) -> Self {
        Self {
            unit: self.unit * spread.deviation(&self.marks(0..spread.masses.len(), self.unit).listed()),
            ..self
        }
    }

    /// How many of `unit` each of `levels` lies above the first.
    #[inline(always)]
    pub fn marks(&self, levels: Range<usize>, unit: f64) -> impl DoubleEndedIterator<Item = f64> {
        let (keys, domain, unit) = match &self.ranks {
            Some(ranks) => (&ranks[levels], Domain::Unsigned, unit / 2.0),
            None => (&self.column.levels[levels], self.column.domain, unit),
        };
        let first = keys[0];
        keys.iter().map(move |&key| domain.half_gap(first, key) / unit)
    }
}

/// How the cells that are not missing lie over a column's levels.
struct Spread<'a> {
    column: &'a Column,
    masses: Vec<i64>,
    total: i64,
    /// The mass that counts as one cell.
    cell: f64,
}

impl<'a> Spread<'a> {
    fn new(column: &'a Column, weights: &Weights) -> Self {
        let mut masses = zeroed::<i64>(column.width());
        with_codes!(column, codes => (0..).zip(codes).for_each(|(row, &code)| masses[code as usize] += weights.mass(row)));
        masses.truncate(column.levels.len());
        Self { column, total: masses.iter().sum(), masses, cell: weights.total as f64 / weights.sample_size }
    }

    fn deviation(&self, values: &[f64]) -> f64 {
        let total = self.total as f64;
        let mean = self.sum(values, |x| x) / total;
        // Light rows among missing cells may not add up to one cell, which leaves no n − 1 to divide by.
        let freedom = if total > self.cell * super::REACH { total - self.cell } else { total };
        (self.sum(values, |x| (x - mean) * (x - mean)) / freedom).sqrt()
    }

    /// Over all cells, of a `term` of the value of their level.
    fn sum(&self, values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
        // Four sums, so that no addition waits for the one before.
        let mut sums = [0.0; 4];
        for (masses, values) in self.masses.chunks(4).zip(values.chunks(4)) {
            for ((sum, &mass), &value) in sums.iter_mut().zip(masses).zip(values) {
                *sum += mass as f64 * term(value);
            }
        }
        sums.iter().sum()
    }

    fn by_rank(&self) -> Ruler<'a> {
        let ranks = self.masses.iter().scan(0, |below, &mass| {
            *below += mass as u64;
            Some(2 * *below - mass as u64)
        });
        Ruler {
            column: self.column,
            ranks: Some(ranks.listed()),
            unit: 2.0 * self.total as f64,
            outlier: None,
        }
    }

    /// The farther extreme, if the column without 5% of its cells at each end spans under a third of its range.
    fn outlier(&self) -> Option<u32> {
        let cut = (self.total as f64 / self.cell / 20.0 * super::REACH).floor() * self.cell * super::REACH;
        let past_cut = || {
            let mut passed = 0;
            move |mass: &i64| {
                passed += mass;
                passed as f64 > cut
            }
        };
        let (low, high) =
            (self.masses.iter().position(past_cut())?, self.masses.iter().rposition(past_cut())?);
        let (gap, last) = (|low, high| self.column.half_gap(low, high), self.masses.len() - 1);
        let squashed = gap(low, high) * super::REACH < gap(0, last) / 3.0;
        squashed.then(|| if gap(0, low) > gap(high, last) { 0 } else { last as u32 })
    }
}
