//! Gathering a measure's terms: within one task, and then over all threads.

use std::sync::Mutex;

use super::counts::{Cells, Demands, Granule, Loss, Needs, Subject};
use super::split::class_runs;
use super::tally::{LANES, Tallies, Tally};
use crate::runtime::lock;
use crate::table::{Member, Weights};

/// The sums of one set of attributes, from counts that come one at a time.
pub struct Batch<'a> {
    loss: &'a dyn Loss,
    demands: &'a Demands,
    cells: Cells,
    filled: usize,
    tallies: Tallies,
    sums: Vec<Tally>,
    classes: Vec<u32>,
    counts: Vec<f64>,
}

impl<'a> Batch<'a> {
    pub fn new(loss: &'a dyn Loss) -> Self {
        let (demands, (cells, tallies, classes, counts)) = (loss.demands(), Default::default());
        Self {
            loss,
            demands,
            cells,
            filled: 0,
            tallies,
            sums: vec![Tally::default(); demands.sums],
            classes,
            counts,
        }
    }

    /// `rows` of `class`, whose granule of `size` holds `own` of it. Not for [`Needs::EveryClass`].
    #[inline(always)]
    pub fn push(&mut self, class: u32, rows: i64, own: i64, size: i64) {
        let lane = self.filled % LANES;
        self.cells.rows[lane] = rows as f64 * self.demands.stake(class);
        (self.cells.counts[0][lane], self.cells.counts[1][lane]) = (own as f64, (size - own) as f64);
        self.filled += usize::from(size != own);
        if self.filled == LANES {
            self.flush();
        }
    }

    /// Only for [`Needs::EveryClass`].
    pub fn push_granule(&mut self, granule: &Granule<f64>) {
        self.loss.add_granule(granule, &mut self.sums);
    }

    /// A block, from the mass of each class in it.
    pub fn push_counts(&mut self, counts: impl Iterator<Item = (u32, i64)> + Clone) {
        if self.demands.needs != Needs::EveryClass {
            let size = counts.clone().map(|(_, mass)| mass).sum();
            return counts.for_each(|(class, own)| self.push(class, own, own, size));
        }
        self.classes.clear();
        self.counts.clear();
        for (class, mass) in counts {
            self.classes.push(class);
            self.counts.push(mass as f64);
        }
        let granule =
            Granule { classes: &self.classes, counts: &self.counts, nearest: None, subject: Subject::Block };
        self.loss.add_granule(&granule, &mut self.sums);
    }

    /// A block that is sorted by class.
    pub fn push_block(&mut self, block: &[Member], weights: &Weights) {
        let mass = |run: &[Member]| match weights.common_mass_in_class_of(run[0].row) {
            Some(mass) => mass * run.len() as i64,
            None => run.iter().map(|member| weights.mass(member.row)).sum(),
        };
        self.push_counts(class_runs(block).map(|run| (run[0].class, mass(run))));
    }

    fn flush(&mut self) {
        self.cells.rows[self.filled..].fill(0.0);
        self.loss.add_cells(&self.cells, self.filled, &mut self.tallies);
        self.filled = 0;
    }

    /// The sums so far, which then start again.
    pub fn take(&mut self) -> Vec<Tally> {
        if self.demands.needs != Needs::EveryClass {
            self.flush();
            self.sums[0] = std::mem::take(&mut self.tallies).total();
        }
        std::mem::replace(&mut self.sums, vec![Tally::default(); self.demands.sums])
    }
}

/// The sums of each attribute, which all threads add to.
pub struct Totals<'a> {
    loss: &'a dyn Loss,
    each: usize,
    sums: Mutex<Vec<Tally>>,
}

impl<'a> Totals<'a> {
    pub fn new(loss: &'a dyn Loss, attributes: usize) -> Self {
        let each = loss.demands().sums;
        Self { loss, each, sums: Mutex::new(vec![Tally::default(); attributes * each]) }
    }

    pub fn add(&self, attribute: usize, parts: &[Tally]) {
        for (sum, &part) in lock(&self.sums)[attribute * self.each..].iter_mut().zip(parts) {
            *sum = *sum + part;
        }
    }

    /// For a measure that keeps one sum.
    pub fn add_each(&self, attributes: &[usize], parts: &[Tally]) {
        let mut sums = lock(&self.sums);
        attributes.iter().zip(parts).for_each(|(&attribute, &part)| sums[attribute] = sums[attribute] + part);
    }

    /// `attributes` pairs each lane that is wanted with its attribute.
    pub fn add_lanes(&self, attributes: impl IntoIterator<Item = (usize, usize)>, parts: &[Tallies]) {
        let mut sums = lock(&self.sums);
        for (lane, attribute) in attributes {
            for (sum, part) in sums[attribute * self.each..].iter_mut().zip(parts) {
                *sum = *sum + part.lane(lane);
            }
        }
    }

    /// Whether the attribute's loss is already sure to end above `ceiling`.
    pub fn exceeds(&self, attribute: usize, ceiling: f64) -> bool {
        ceiling.is_finite()
            && self.loss.demands().needs != Needs::EveryClass
            && self.losses(&[attribute])[0] > ceiling
    }

    pub fn losses(&self, attributes: &[usize]) -> Vec<f64> {
        let sums = lock(&self.sums);
        attributes
            .iter()
            .map(|&attribute| self.loss.loss(&sums[attribute * self.each..][..self.each]))
            .collect()
    }

    pub fn into_sums(self) -> Vec<Tally> {
        std::mem::take(&mut lock(&self.sums))
    }
}
