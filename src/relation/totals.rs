//! Gathering a measure's terms: within one task, and then over all threads.

use std::sync::Mutex;

use super::counts::{Cells, Demands, Granule, Loss, Needs, Subject};
use super::split::class_runs;
use super::tally::{LANES, Tallies, Tally};
use crate::runtime::{Grow, Listed, filled, lock};
use crate::table::{Member, Weights};

/// How many kinds of pure granule a batch counts up before it works out their terms.
const PURE_SLOTS: usize = 64;

/// So many pure granules of one class and mass.
#[derive(Clone, Copy, Default)]
struct Pure {
    class: u32,
    mass: i64,
    times: u32,
}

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
    pure: Vec<Pure>,
}

impl<'a> Batch<'a> {
    pub fn new(loss: &'a dyn Loss) -> Self {
        let (demands, (cells, tallies, classes, counts)) = (loss.demands(), Default::default());
        let sums = filled(Tally::default(), demands.sums);
        let pure = vec![Pure::default(); if demands.skips_pure { 0 } else { PURE_SLOTS }];
        Self { loss, demands, cells, filled: 0, tallies, sums, classes, counts, pure }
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
            self.classes.add(class);
            self.counts.add(mass as f64);
        }
        let granule =
            Granule { classes: &self.classes, counts: &self.counts, nearest: None, subject: Subject::Block };
        self.loss.add_granule(&granule, &mut self.sums);
    }

    /// A block of one class. Where these count they are most blocks, and many are alike.
    pub fn push_pure(&mut self, class: u32, mass: i64) {
        // A prime, since the masses of weights end in many zero bits.
        let place = (mass as usize % 61 + 8 * class as usize) % PURE_SLOTS;
        let Some(slot) = self.pure.get_mut(place) else { return };
        if (slot.class, slot.mass) == (class, mass) {
            slot.times += 1;
        } else {
            let earlier = std::mem::replace(slot, Pure { class, mass, times: 1 });
            self.add_pure(earlier);
        }
    }

    fn add_pure(&mut self, Pure { class, mass, times }: Pure) {
        let granule =
            Granule { classes: &[class], counts: &[mass as f64], nearest: None, subject: Subject::Block };
        match times {
            0 => {}
            1 => self.push_granule(&granule),
            _ => {
                let mut once = vec![Tally::default(); self.sums.len()];
                self.loss.add_granule(&granule, &mut once);
                self.sums.iter_mut().zip(once).for_each(|(sum, term)| *sum = *sum + term.times(times));
            }
        }
    }

    /// A block that is sorted by class.
    pub fn push_block(&mut self, block: &[Member], weights: &Weights) {
        let mass = |run: &[Member]| match weights.common_mass_in_class_of(run[0].row) {
            Some(mass) => mass * run.len() as i64,
            None => run.iter().map(|member| weights.mass(member.row)).sum(),
        };
        if block[0].class == block[block.len() - 1].class {
            return self.push_pure(block[0].class, mass(block));
        }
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
        for slot in 0..self.pure.len() {
            let pure = std::mem::take(&mut self.pure[slot]);
            self.add_pure(pure);
        }
        std::mem::replace(&mut self.sums, filled(Tally::default(), self.demands.sums))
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
        Self { loss, each, sums: Mutex::new(filled(Tally::default(), attributes * each)) }
    }

    pub fn add(&self, attribute: usize, parts: &[Tally]) {
        for (sum, &part) in lock(&self.sums)[attribute * self.each..].iter_mut().zip(parts) {
            *sum = *sum + part;
        }
    }

    /// `attributes` are those of the first lanes.
    pub fn add_each(&self, attributes: &[usize], parts: &[[Tally; LANES]]) {
        self.add_by(attributes.iter().copied().enumerate(), parts, |part, lane| part[lane]);
    }

    /// `attributes` pairs each lane that is wanted with its attribute.
    pub fn add_lanes(&self, attributes: impl IntoIterator<Item = (usize, usize)>, parts: &[Tallies]) {
        self.add_by(attributes, parts, Tallies::lane);
    }

    fn add_by<T>(
        &self,
        attributes: impl IntoIterator<Item = (usize, usize)>,
        parts: &[T],
        read: impl Fn(&T, usize) -> Tally,
    ) {
        let mut sums = lock(&self.sums);
        for (lane, attribute) in attributes {
            for (sum, part) in sums[attribute * self.each..].iter_mut().zip(parts) {
                *sum = *sum + read(part, lane);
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
            .listed()
    }

    pub fn into_sums(self) -> Vec<Tally> {
        std::mem::take(&mut lock(&self.sums))
    }
}
