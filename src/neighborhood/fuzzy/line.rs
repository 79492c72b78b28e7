//! Scoring each attribute on its own, where the rows lie on a line and no pair of them need be looked at.

use std::hint::select_unpredictable;

use fearless_simd::{dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

use super::kernel::{Kernel, above};
use super::rail::Rail;
use super::{Fuzzy, Similarity};
use crate::neighborhood::Geometry;
use crate::relation::{Cells, Granule, LANES, Loss, Needs, Splitter, Subject, Tallies, Tally};
use crate::runtime::{Grow, Listed, Result, Runtime, filled};
use crate::table::{Member, with_codes};

/// The class of a level that several hold, and of one that has not been met yet.
const MIXED: u32 = u32::MAX;
const UNSEEN: u32 = u32::MAX - 1;

pub struct Lines<'a> {
    geometry: &'a Geometry<'a>,
    kernel: Kernel,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    /// [`Cells::rows`] for each row, and 0 up to a whole number of lanes.
    stakes: Vec<f64>,
}

impl<'a> Lines<'a> {
    /// None where a line cannot give what the measure needs, or pairs of rows give it sooner.
    pub fn new(
        geometry: &'a Geometry<'a>,
        fuzzy: Fuzzy,
        loss: &'a dyn Loss,
        runtime: &'a Runtime,
    ) -> Option<Self> {
        let (table, demands) = (geometry.table, loss.demands());
        let classes = table.decision.class_count;
        let pays = match demands.needs {
            Needs::Purity => true,
            Needs::OwnClass => table.rows() > runtime.grain(300),
            Needs::EveryClass => table.rows() > runtime.grain(100) * classes,
        };
        (pays && classes > 1 && (fuzzy.similarity == Similarity::Linear || !demands.reads_counts)).then(
            || {
                let mut stakes = filled(0.0, table.rows().next_multiple_of(LANES));
                for ((stake, &class), row) in stakes.iter_mut().zip(&table.decision.classes).zip(0..) {
                    *stake = table.weights().mass(row) as f64 * demands.stake(class);
                }
                Self { geometry, kernel: Kernel::new(fuzzy, 1), loss, runtime, stakes }
            },
        )
    }

    pub fn losses(&self, attributes: &[usize]) -> Result<Vec<f64>> {
        let needs = self.loss.demands().needs;
        let cost = self.stakes.len() * attributes.len() * if needs == Needs::Purity { 4 } else { 50 };
        self.runtime.map(cost, attributes, |&attribute| {
            Ok(match needs {
                Needs::Purity => self.loss.loss(&[self.by_nearest_enemy(attribute)]),
                Needs::OwnClass => self.loss.loss(&[self.by_own_class(attribute)]),
                Needs::EveryClass => self.loss.loss(&self.by_every_class(attribute)?),
            })
        })
    }

    fn by_nearest_enemy(&self, attribute: usize) -> Tally {
        let (table, mut gaps) = (self.geometry.table, self.gaps_to_enemies(attribute));
        self.turn_into_similarities(&mut gaps);
        let (mut cells, mut sum) = (Cells::default(), Tallies::default());
        with_codes!(table.columns[attribute], codes => {
            for (codes, stakes) in codes.chunks(LANES).zip(self.stakes.as_chunks().0) {
                cells.rows = *stakes;
                cells.counts[1].iter_mut().zip(codes).for_each(|(lane, &code)| *lane = gaps[code as usize]);
                self.loss.add_cells(&cells, codes.len(), &mut sum);
            }
        });
        sum.total()
    }

    /// For each code, how far it is from its rows to the nearest of another class.
    fn gaps_to_enemies(&self, attribute: usize) -> Vec<f64> {
        let (table, axis) = (self.geometry.table, &self.geometry.axes[attribute]);
        let mut classes = filled(UNSEEN, axis.positions.len());
        with_codes!(table.columns[attribute], codes => for (&code, &class) in codes.iter().zip(&table.decision.classes) {
            let held = &mut classes[code as usize];
            *held = select_unpredictable(*held == UNSEEN || *held == class, class, MIXED);
        });
        let tame = axis.wild.map_or(classes.len(), |code| code as usize);
        let (positions, wild_class, classes) = (&axis.positions[..tame], classes.get(tame), &classes[..tame]);

        // Codes of one class in a row have the same two nearest enemies: those just before and after them.
        let mut gaps = filled(0.0, axis.positions.len());
        let (mut start, mut end) = (0, tame);
        for code in 0..tame {
            start = select_unpredictable(classes[code] == classes[code.saturating_sub(1)], start, code);
            gaps[code] = positions[code] - positions.get(start.wrapping_sub(1)).unwrap_or(&f64::NEG_INFINITY);
        }
        for code in (0..tame).rev() {
            let class = classes[code];
            end = select_unpredictable(class == classes[(code + 1).min(tame - 1)], end, code + 1);
            let (before, after) =
                (gaps[code], positions.get(end).unwrap_or(&f64::INFINITY) - positions[code]);
            let gap = if before < after { before } else { after };
            gaps[code] =
                if class == MIXED || wild_class.is_some_and(|&wild| wild != class) { 0.0 } else { gap };
        }
        gaps
    }

    fn by_own_class(&self, attribute: usize) -> Tally {
        let (members, mut rails) = self.rails(attribute);
        let mut all = Rail::default();
        members.iter().for_each(|member| self.lay(attribute, member, &mut all));
        let (mut cells, mut sum) = (Cells::default(), Tallies::default());
        for members in members.chunks(LANES) {
            cells.rows[members.len()..].fill(0.0);
            for (lane, member) in members.iter().enumerate() {
                let position = self.geometry.position(attribute, member.row);
                let own = rails[member.class as usize].count(position);
                cells.rows[lane] = self.stakes[member.row as usize];
                cells.counts[0][lane] = own.value();
                cells.counts[1][lane] = (all.count(position) - own).value();
            }
            self.loss.add_cells(&cells, members.len(), &mut sum);
        }
        sum.total()
    }

    fn by_every_class(&self, attribute: usize) -> Result<Vec<Tally>> {
        let ((members, mut rails), demands) = (self.rails(attribute), self.loss.demands());
        let classes = (0..rails.len() as u32).listed();
        let (mut counts, mut nearest) = (filled(0.0, rails.len()), Vec::new());
        let mut sums = filled(Tally::default(), demands.sums);
        for members in members.chunks(LANES) {
            self.runtime.check()?;
            let position = |member: &Member| self.geometry.position(attribute, member.row);
            nearest.clear();
            for position in members.iter().map(position).filter(|_| demands.reads_nearest) {
                nearest.add_all(rails.iter_mut().map(|rail| rail.gap(position)));
            }
            self.turn_into_similarities(&mut nearest);
            for (number, member) in members.iter().enumerate() {
                let nearest = nearest.get(number * classes.len()..(number + 1) * classes.len());
                let counts = nearest.filter(|_| !demands.reads_counts).unwrap_or_else(|| {
                    let position = position(member);
                    counts
                        .iter_mut()
                        .zip(&mut rails)
                        .for_each(|(count, rail)| *count = rail.count(position).value());
                    &counts
                });
                let mass = self.geometry.table.weights().mass(member.row) as f64;
                let subject = Subject::Rows { place: member.class as usize, mass };
                self.loss.add_granule(&Granule { classes: &classes, counts, nearest, subject }, &mut sums);
            }
        }
        Ok(sums)
    }

    /// All rows in the order of the attribute, and a rail for each class.
    fn rails(&self, attribute: usize) -> (Vec<Member>, Vec<Rail>) {
        let table = self.geometry.table;
        let mut members = (0..table.rows() as u32).map(|row| table.member(row)).listed();
        Splitter::default().split(&mut members, &table.columns[attribute]);
        let mut rails = filled(Rail::default(), table.decision.class_count);
        members.iter().for_each(|member| self.lay(attribute, member, &mut rails[member.class as usize]));
        (members, rails)
    }

    #[inline(always)]
    fn lay(&self, attribute: usize, member: &Member, rail: &mut Rail) {
        rail.lay(
            self.geometry.position(attribute, member.row),
            self.geometry.table.weights().mass(member.row),
        );
    }

    fn turn_into_similarities(&self, gaps: &mut [f64]) {
        dispatch!(self.runtime.level, simd => similarities(simd, self.kernel, gaps));
    }
}

#[simd]
fn similarities<S: Simd>(simd: S, kernel: Kernel, gaps: &mut [f64]) {
    let (whole, rest) = gaps.as_chunks_mut::<8>();
    let mut last = [0.0; 8];
    last[..rest.len()].copy_from_slice(rest);
    for gaps in whole.iter_mut().chain([&mut last]) {
        let joined = kernel.join(simd, f64x8::splat(simd, 1.0), f64x8::from_slice(simd, gaps));
        above(simd, joined, kernel.zero).store_slice(gaps);
    }
    rest.copy_from_slice(&last[..rest.len()]);
}
