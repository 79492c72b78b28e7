//! Scoring a candidate for a crowd: many rows with the same neighbors. Those neighbors are counted once, by
//! code or in a sliding window, where a panel would count them again for every row.

use super::Geometry;
use super::found::Neighbors;
use crate::relation::{Batch, Granule, Loss, Needs, Splitter, Subject, Tally};
use crate::runtime::{Grow, Listed, Result, Runtime, copied, with_room, zeroed};
use crate::table::{Member, with_codes};

/// From this many rows with the same neighbors, a sweep for each candidate beats the panels.
const CROWD: usize = 384;
/// With no more codes times classes than this, a sweep need not sort, and pays much sooner.
const FEW_COUNTS: usize = 256;

pub struct Crowds {
    /// One row of each.
    pub leaders: Vec<Member>,
    /// For every row, the number of its crowd from 1, or 0.
    numbers: Vec<u32>,
}

impl Crowds {
    /// Takes out of the `open` rows those that are in a crowd under `attributes`, if any are.
    pub fn take(
        geometry: &Geometry,
        attributes: &[usize],
        candidates: &[usize],
        open: &mut Vec<Member>,
        runtime: &Runtime,
    ) -> Result<Option<Self>> {
        let table = geometry.table;
        let are_few = candidates
            .iter()
            .all(|&candidate| table.columns[candidate].width() * table.decision.class_count <= FEW_COUNTS);
        let least = runtime.grain(if are_few { CROWD.min(16 + 4 * candidates.len()) } else { CROWD });
        // Where gaps add up, each neighbor has a leeway of its own, and no one window fits them all.
        let rules_out = |&attribute: &usize| {
            geometry.adds_up(attribute) || table.columns[attribute].width() + least > table.rows() + 1
        };
        if open.len() < least || attributes.iter().any(rules_out) {
            return Ok(None);
        }
        let (mut sorted, columns) =
            (copied(open), attributes.iter().map(|&attribute| &*table.columns[attribute]));
        let groups = Splitter::default().large_groups(&mut sorted, columns, least, runtime)?;
        if groups.is_empty() {
            return Ok(None);
        }
        let mut numbers = zeroed(table.rows());
        for (number, group) in (1..).zip(&groups) {
            sorted[group.clone()].iter().for_each(|member| numbers[member.row as usize] = number);
        }
        open.retain(|member| numbers[member.row as usize] == 0);
        Ok(Some(Self { leaders: groups.iter().map(|group| sorted[group.start]).listed(), numbers }))
    }
}

pub struct Crowd<'a> {
    /// The crowd and its other neighbors. `class` holds twice a place in `classes`, plus 1 for a row of the crowd.
    neighbors: Vec<Member>,
    /// The crowd alone, likewise.
    own: Vec<Member>,
    classes: &'a [u32],
    geometry: &'a Geometry<'a>,
}

impl<'a> Crowd<'a> {
    /// What was `found` around its `leader`, by class.
    pub fn new(geometry: &'a Geometry<'a>, found: &'a Neighbors, crowds: &Crowds, leader: Member) -> Self {
        let in_crowd = |row: u32| crowds.numbers[row as usize] == crowds.numbers[leader.row as usize];
        let mut neighbors = with_room(found.lists().iter().map(|list| list.group().rows.len()).sum());
        for (place, list) in (0..).zip(found.lists()) {
            let member = |&row: &u32| Member { row, class: 2 * place + u32::from(in_crowd(row)) };
            neighbors.extend(list.group().rows.iter().map(member));
        }
        let mut own = Vec::new();
        own.add_all(neighbors.iter().copied().filter(|member| member.class % 2 == 1));
        Self { neighbors, own, classes: &found.places.classes, geometry }
    }

    pub fn cost(&self) -> usize {
        self.neighbors.len() * 2 + self.own.len() * 8
    }

    pub fn score(&self, candidate: usize, loss: &dyn Loss) -> Vec<Tally> {
        let granule = (loss.demands().needs == Needs::EveryClass).then(|| zeroed(self.classes.len()));
        let mut terms = Terms { crowd: self, batch: Batch::new(loss), granule };
        let counts = self.geometry.table.columns[candidate].width() * self.classes.len();
        if counts <= (8 * self.neighbors.len()).min(1 << 20) {
            self.count(candidate, &mut terms);
        } else {
            self.slide(candidate, &mut terms);
        }
        terms.batch.take()
    }

    fn count(&self, candidate: usize, terms: &mut Terms) {
        let (table, axis) = (self.geometry.table, &self.geometry.axes[candidate]);
        let (column, all) = (&table.columns[candidate], self.classes.len());
        // For each class and then for all, the mass below each code.
        let stride = column.width() + 1;
        let mut below: Vec<i64> = zeroed((all + 1) * stride);
        let (by_class, together) = below.split_at_mut(all * stride);
        with_codes!(column, codes => for member in &self.neighbors {
            let after = codes[member.row as usize] as usize + 1;
            by_class[member.class as usize / 2 * stride + after] += table.weights().mass(member.row);
        });
        for masses in by_class.chunks_exact_mut(stride) {
            let mut sum = 0;
            for (mass, together) in masses.iter_mut().zip(&mut *together) {
                sum += *mass;
                (*mass, *together) = (sum, *together + sum);
            }
        }
        let between = |[first, last]: [u32; 2], place: usize| {
            below[place * stride + last as usize + 1] - below[place * stride + first as usize]
        };
        with_codes!(column, codes => for &member in &self.own {
            let code = u32::from(codes[member.row as usize]);
            let (reach, wild) = (axis.reach[code as usize], axis.wild.filter(|&wild| wild != code));
            let mass = |place| between(reach, place) + wild.map_or(0, |wild| between([wild; 2], place));
            terms.add(member, mass, mass(all));
        });
    }

    fn slide(&self, candidate: usize, terms: &mut Terms) {
        let (table, axis) = (self.geometry.table, &self.geometry.axes[candidate]);
        let (mut sorted, mut splitter) = (copied(&self.neighbors), Splitter::default());
        let mut parts = splitter.split(&mut sorted, &table.columns[candidate]);
        let mut window = Window { geometry: self.geometry, by_class: zeroed(self.classes.len()), size: 0 };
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
            window.emit(&sorted[part.range.clone()], terms);
        }
        if !wild.is_empty() {
            window.shift(&sorted[..left], 1);
            window.emit(wild, terms);
        }
    }
}

struct Terms<'a> {
    crowd: &'a Crowd<'a>,
    batch: Batch<'a>,
    /// Room for the counts, if the measure needs every class.
    granule: Option<Vec<f64>>,
}

impl Terms<'_> {
    /// A row of the crowd, whose granule of `size` holds a `mass` of the class at each place.
    #[inline(always)]
    fn add(&mut self, member: Member, mass: impl Fn(usize) -> i64, size: i64) {
        let (classes, place) = (self.crowd.classes, member.class as usize / 2);
        let rows = self.crowd.geometry.table.weights().mass(member.row);
        let Some(counts) = &mut self.granule else {
            return self.batch.push(classes[place], rows, mass(place), size);
        };
        counts.iter_mut().enumerate().for_each(|(place, count)| *count = mass(place) as f64);
        let subject = Subject::Rows { place, mass: rows as f64 };
        self.batch.push_granule(&Granule { classes, counts, nearest: None, subject });
    }
}

struct Window<'a> {
    geometry: &'a Geometry<'a>,
    by_class: Vec<i64>,
    size: i64,
}

impl Window<'_> {
    #[inline(always)]
    fn shift(&mut self, members: &[Member], sign: i64) {
        for member in members {
            let mass = sign * self.geometry.table.weights().mass(member.row);
            self.by_class[member.class as usize / 2] += mass;
            self.size += mass;
        }
    }

    #[inline(always)]
    fn emit(&self, members: &[Member], terms: &mut Terms) {
        for &member in members.iter().filter(|member| member.class % 2 == 1) {
            terms.add(member, |place| self.by_class[place], self.size);
        }
    }
}
