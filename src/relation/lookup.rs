//! A measure's terms for every small granule, worked out once and then looked up.

use std::array::from_fn;

use super::counts::{Cells, Granule, Loss, Needs, Subject};
use super::tally::{LANES, Tallies, Tally};
use crate::runtime::filled;
use crate::table::Table;

/// A table of data has at least this many cells for each term that is worked out ahead.
const CELLS_PER_TERM: usize = 64;

/// The counts of rows that make up a term's place.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    /// Those of every class, the first lowest. Any measure can be looked up so, if the classes are few.
    EveryClass,
    /// Those of one class and of all: see [`TermTable::of_row`] and [`TermTable::of_class`].
    OwnClass,
}

pub struct TermTable {
    pub key: Key,
    /// Of each count in a place.
    pub bits: u32,
    places: usize,
    /// For each of the measure's sums in turn.
    terms: Vec<Tally>,
}

impl TermTable {
    /// Nothing unless a few counts of rows settle a term.
    pub fn new(table: &Table, loss: &dyn Loss) -> Option<Self> {
        let (demands, weights, cells) = (loss.demands(), table.weights(), table.rows() * table.columns.len());
        let place_bits = (cells / CELLS_PER_TERM / demands.sums).clamp(LANES, 1 << u16::BITS).ilog2();
        let bits = (place_bits / table.decision.class_count as u32).min(7);
        let own_class_tells =
            weights.common_mass().is_some() && demands.needs != Needs::EveryClass && demands.stakes.is_none();
        if own_class_tells && bits < 4 {
            return Some(Self::by_own_class(loss, if place_bits < 10 { 5 } else { 6 }));
        }
        (weights.even_within_classes && bits >= 2).then(|| Self::by_every_class(table, loss, bits))
    }

    /// A square whose two triangles hold the terms of one row, and of all the rows of a class.
    fn by_own_class(loss: &dyn Loss, bits: u32) -> Self {
        let places = 1 << (2 * bits);
        let mut terms = vec![Tally::default(); places];
        for (size, whole_class) in (2..1 << bits).flat_map(|size| [(size, false), (size, true)]) {
            let (mut cells, mut sums) = (Cells::default(), Tallies::default());
            for own in 1..size {
                cells.rows[own] = if whole_class { own as f64 } else { 1.0 };
                (cells.counts[0][own], cells.counts[1][own]) = (own as f64, (size - own) as f64);
            }
            loss.add_cells(&cells, size, &mut sums);
            let place = if whole_class { Self::of_class } else { Self::of_row };
            (1..size).for_each(|own| terms[usize::from(place(bits, own as u8, size as u8))] = sums.lane(own));
        }
        Self { key: Key::OwnClass, bits, places, terms }
    }

    fn by_every_class(table: &Table, loss: &dyn Loss, bits: u32) -> Self {
        let (demands, classes) = (loss.demands(), Vec::from_iter(0..table.decision.class_count as u32));
        let mass_of_row = |class: &u32| {
            let row = table.decision.classes.iter().position(|found| found == class);
            row.map_or(0.0, |row| table.weights().mass(row as u32) as f64)
        };
        let masses: Vec<f64> = classes.iter().map(mass_of_row).collect();
        let places = LANES.max(1 << (bits as usize * classes.len()));
        let (mut terms, mut cells) = (filled(Tally::default(), places * demands.sums), Cells::default());
        let (mut counts, mut sums) =
            (vec![[0.0; LANES]; classes.len()], vec![Tallies::default(); demands.sums]);
        for first in (0..places).step_by(LANES) {
            for ((class, mass), counts) in classes.iter().zip(&masses).zip(&mut counts) {
                *counts =
                    from_fn(|lane| f64::from((first + lane) as i32 >> (bits * class) & !(!0 << bits)) * mass);
            }
            sums.fill(Tallies::default());
            if demands.needs == Needs::EveryClass {
                let granule =
                    Granule { classes: &classes, counts: &counts, nearest: None, subject: Subject::Block };
                loss.add_granules(&granule, LANES, &mut sums);
            } else {
                for (class, own) in counts.iter().enumerate() {
                    cells.rows = own.map(|own| own * demands.stake(class as u32));
                    cells.counts = [*own, [0.0; LANES]];
                    for other in counts[..class].iter().chain(&counts[class + 1..]) {
                        cells.counts[1].iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
                    }
                    loss.add_cells(&cells, LANES, &mut sums[0]);
                }
            }
            for (terms, sum) in terms.chunks_mut(places).zip(&sums) {
                (0..LANES).for_each(|lane| terms[first + lane] = sum.lane(lane));
            }
        }
        Self { key: Key::EveryClass, bits, places, terms }
    }

    /// The place of the term of one row, whose granule of `size` rows holds `own` of its class.
    #[inline(always)]
    pub fn of_row(bits: u32, own: u8, size: u8) -> u16 {
        u16::from(own) << bits | u16::from(size)
    }

    /// The same, of all `own` rows together.
    #[inline(always)]
    pub fn of_class(bits: u32, own: u8, size: u8) -> u16 {
        Self::of_row(bits, size, own)
    }

    /// Adds the terms of a block with these `counts` of every class, and tells whether it has them.
    #[inline]
    pub fn add_block(&self, counts: &[u32], sums: &mut [Tally]) -> bool {
        match self.key {
            Key::EveryClass if counts.iter().fold(0, |all, count| all | count) >> self.bits == 0 => {
                let place = counts.iter().rfold(0, |place, &count| place << self.bits | count as usize);
                for (number, sum) in sums.iter_mut().enumerate() {
                    *sum = *sum + self.terms[number * self.places + place];
                }
            }
            Key::OwnClass if counts.iter().sum::<u32>() >> self.bits == 0 => {
                let size = counts.iter().sum::<u32>() as u8;
                let term = |own: u32| self.terms[usize::from(Self::of_class(self.bits, own as u8, size))];
                sums[0] = counts.iter().fold(sums[0], |sum, &own| sum + term(own));
            }
            _ => return false,
        }
        true
    }

    /// The terms of each sum, by place. They number a power of two.
    #[inline(always)]
    pub fn sums(&self) -> impl ExactSizeIterator<Item = &[Tally]> {
        self.terms.chunks_exact(self.places)
    }
}
