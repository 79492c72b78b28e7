//! A measure's terms for every small granule, worked out once and then looked up.

use super::counts::{Cells, Loss, Needs};
use super::tally::{LANES, Tallies, Tally};
use crate::table::Weights;

/// Granules of fewer rows are small.
pub const SMALL: usize = LANES;

/// A square whose two triangles hold the terms of one row, and of all the rows of a class.
pub struct TermTable(Box<[Tally; SMALL * SMALL]>);

impl TermTable {
    /// Of granules of fewer than `rows` rows, at most [`SMALL`]. Nothing unless two counts of rows settle a term.
    pub fn new(loss: &dyn Loss, weights: &Weights, rows: usize) -> Option<Self> {
        let demands = loss.demands();
        let fits =
            weights.common_mass().is_some() && demands.needs != Needs::EveryClass && demands.stakes.is_none();
        fits.then(|| {
            let mut terms = Box::new([Tally::default(); SMALL * SMALL]);
            for (size, whole_class) in (2..rows).flat_map(|size| [(size, false), (size, true)]) {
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
