//! Scoring a candidate for a crowd: many rows with the same neighbors. Sorted by the candidate, those
//! neighbors pass through a sliding window once, where a panel would count them again for every row.

use foldhash::{HashMap, HashMapExt};

use super::Geometry;
use crate::relation::{Batch, RowLoss, Splitter, Tally};
use crate::table::{Member, Weights};

pub struct Crowd {
    /// The crowd and its other neighbors. `class` holds twice a class number of this crowd's own,
    /// plus 1 for a row of the crowd itself.
    neighbors: Vec<Member>,
    classes: usize,
}

impl Crowd {
    pub fn new(neighbors: impl Iterator<Item = Member>, in_crowd: impl Fn(u32) -> bool) -> Self {
        let mut numbers = HashMap::new();
        let renumber = |Member { row, class }| {
            let next = numbers.len() as u32;
            Member { row, class: 2 * *numbers.entry(class).or_insert(next) + u32::from(in_crowd(row)) }
        };
        Self { neighbors: neighbors.map(renumber).collect(), classes: numbers.len() }
    }

    pub fn cost(&self) -> usize {
        self.neighbors.len() * 12
    }

    pub fn score(&self, geometry: &Geometry, candidate: usize, loss: &dyn RowLoss) -> Tally {
        let (axis, weights) = (&geometry.axes[candidate], geometry.table.weights());
        let (mut sorted, mut splitter) = (self.neighbors.clone(), Splitter::default());
        let mut parts = splitter.split(&mut sorted, &geometry.table.columns[candidate]);
        let mut window = Window { by_class: vec![0; self.classes], size: 0, weights };
        let mut batch = Batch::new(loss);

        let wild = match parts {
            [tame @ .., last] if Some(last.code) == axis.wild => {
                parts = tame;
                &sorted[last.range.clone()]
            }
            _ => &[],
        };
        window.shift(wild, 1);
        let (mut entering, mut leaving) = (parts, parts);
        let mut left = 0;
        for part in parts {
            let [first, last] = axis.reach[part.code as usize];
            while let [next, rest @ ..] = entering
                && next.code <= last
            {
                window.shift(&sorted[next.range.clone()], 1);
                entering = rest;
            }
            while let [next, rest @ ..] = leaving
                && next.code < first
            {
                window.shift(&sorted[next.range.clone()], -1);
                (leaving, left) = (rest, next.range.end);
            }
            window.emit(&sorted[part.range.clone()], &mut batch);
        }
        if !wild.is_empty() {
            window.shift(&sorted[..left], 1);
            window.emit(wild, &mut batch);
        }
        batch.take()
    }
}

struct Window<'a> {
    by_class: Vec<i64>,
    size: i64,
    weights: &'a Weights,
}

impl Window<'_> {
    #[inline(always)]
    fn shift(&mut self, members: &[Member], sign: i64) {
        for member in members {
            let mass = sign * self.weights.mass(member.row);
            self.by_class[member.class as usize / 2] += mass;
            self.size += mass;
        }
    }

    #[inline(always)]
    fn emit(&self, members: &[Member], batch: &mut Batch) {
        for member in members.iter().filter(|member| member.class % 2 == 1) {
            batch.push(self.weights.mass(member.row), self.by_class[member.class as usize / 2], self.size);
        }
    }
}
