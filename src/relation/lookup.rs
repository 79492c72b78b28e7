//! A measure's terms for every small granule, worked out once and then looked up.

use super::counts::{Cells, Loss, Needs};
use super::tally::{LANES, Tallies, Tally};
use crate::table::Table;

/// Granules of fewer rows are small.
pub const SMALL: usize = LANES;
/// Those who look terms up work on one thread, and keep counts of every class of a block.
const MAX_ROWS: usize = 1_000_000;
const MAX_CLASSES: usize = 1024;

/// A square whose two triangles hold the terms of one row, and of all the rows of a class.
pub struct TermTable(Box<[Tally; SMALL * SMALL]>);

impl TermTable {
    /// Nothing unless a term hangs only on two counts of rows.
    pub fn new(table: &Table, loss: &dyn Loss) -> Option<Self> {
        let demands = loss.demands();
        let fits = table.weights().common_mass().is_some()
            && table.rows() <= MAX_ROWS
            && table.decision.class_count <= MAX_CLASSES
            && demands.needs != Needs::EveryClass
            && demands.stakes.is_none()
            && demands.skips_pure;
        fits.then(|| {
            let mut terms = Box::new([Tally::default(); SMALL * SMALL]);
            for (size, whole_class) in (2..SMALL).flat_map(|size| [(size, false), (size, true)]) {
                let (mut cells, mut sums) = (Cells::default(), Tallies::default());
                for own in 1..size {
                    cells.rows[own] = if whole_class { own as f64 } else { 1.0 };
                    (cells.counts[0][own], cells.counts[1][own]) = (own as f64, (size - own) as f64);
                }
                loss.add_cells(&cells, size, &mut sums);
                let place = if whole_class { Self::of_class } else { Self::of_row };
                (1..size).for_each(|own| terms[usize::from(place(own as u16, size as u16))] = sums.lane(own));
            }
            Self(terms)
        })
    }

    /// The place of the term of one row, whose granule of `size` rows holds `own` of its class.
    #[inline(always)]
    pub fn of_row(own: u16, size: u16) -> u16 {
        own * SMALL as u16 + size
    }

    /// The same, of all `own` rows together.
    #[inline(always)]
    pub fn of_class(own: u16, size: u16) -> u16 {
        size * SMALL as u16 + own
    }

    #[inline(always)]
    pub fn at(&self, place: u16) -> Tally {
        self.0[usize::from(place) % (SMALL * SMALL)]
    }
}
