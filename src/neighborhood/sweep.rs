//! Scoring a candidate for a crowd: many rows with the same neighbors. Sorted by the candidate, those
//! neighbors pass through a sliding window once, where a panel would count them again for every row.

use foldhash::{HashMap, HashMapExt};

use super::Geometry;
use crate::relation::{Batch, Granule, Loss, Needs, Splitter, Subject, Tally};
use crate::runtime::{Listed, copied};
use crate::table::{Member, Weights};

pub struct Crowd {
    /// The crowd and its other neighbors. `class` holds twice a class number of this crowd's own,
    /// plus 1 for a row of the crowd itself.
    neighbors: Vec<Member>,
    /// The class that each of the crowd's own numbers stands for.
    classes: Vec<u32>,
}

impl Crowd {
    pub fn new(neighbors: impl Iterator<Item = Member>, in_crowd: impl Fn(u32) -> bool) -> Self {
        let (mut numbers, mut classes) = (HashMap::new(), Vec::new());
        let renumber = |Member { row, class }| {
            let number = numbers.entry(class).or_insert_with(|| {
                classes.push(class);
                classes.len() as u32 - 1
            });
            Member { row, class: 2 * *number + u32::from(in_crowd(row)) }
        };
        Self { neighbors: neighbors.map(renumber).listed(), classes }
    }

    pub fn cost(&self) -> usize {
        self.neighbors.len() * 12
    }

    pub fn score(&self, geometry: &Geometry, candidate: usize, loss: &dyn Loss) -> Vec<Tally> {
        let (axis, weights) = (&geometry.axes[candidate], geometry.table.weights());
        let (mut sorted, mut splitter) = (copied(&self.neighbors), Splitter::default());
        let mut parts = splitter.split(&mut sorted, &geometry.table.columns[candidate]);
        let mut window = Window {
            classes: &self.classes,
            by_class: vec![0; self.classes.len()],
            size: 0,
            weights,
            granule: (loss.demands().needs == Needs::EveryClass).then(|| vec![0.0; self.classes.len()]),
        };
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
    classes: &'a [u32],
    by_class: Vec<i64>,
    /// Room for `by_class` as floats, if the measure needs every class.
    granule: Option<Vec<f64>>,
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
    fn emit(&mut self, members: &[Member], batch: &mut Batch) {
        let of_crowd = members.iter().filter(|member| member.class % 2 == 1);
        let subjects = of_crowd.map(|member| (member.class as usize / 2, self.weights.mass(member.row)));
        let Some(counts) = &mut self.granule else {
            return subjects.for_each(|(place, mass)| {
                batch.push(self.classes[place], mass, self.by_class[place], self.size)
            });
        };
        counts.iter_mut().zip(&self.by_class).for_each(|(count, &mass)| *count = mass as f64);
        for (place, mass) in subjects {
            let subject = Subject::Rows { place, mass: mass as f64 };
            batch.push_granule(&Granule { classes: self.classes, counts, nearest: None, subject });
        }
    }
}
