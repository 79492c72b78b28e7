//! How kernels hand class counts to a measure.

use fearless_simd::{i64x8, mask64x8, prelude::*};

use super::tally::{LANES, Tallies, Tally};
use crate::runtime::{Grow, zeroed};

/// A number for each of the candidates that are scored together.
pub type Lanes = [f64; LANES];

/// In each lane, rows of one class that share a granule. All are masses.
#[repr(align(64))]
pub struct Cells {
    /// The rows that the lane speaks for, times the stake of their class.
    pub rows: Lanes,
    /// The rows of the granule in their own class, c(x, d(x)), and all its other rows.
    pub counts: [Lanes; 2],
}

impl Default for Cells {
    fn default() -> Self {
        Self { rows: [0.0; LANES], counts: [[0.0; LANES]; 2] }
    }
}

/// One granule, or with [`Lanes`] one for each candidate. Classes that it lacks may be left out.
#[derive(Clone, Copy)]
pub struct Granule<'a, T> {
    pub classes: &'a [u32],
    /// The mass of each of `classes`, c(x, k).
    pub counts: &'a [T],
    /// Under a fuzzy relation, the greatest similarity to a row of each of `classes`.
    pub nearest: Option<&'a [T]>,
    pub subject: Subject,
}

/// Whose granule it is.
#[derive(Clone, Copy)]
pub enum Subject {
    /// That of all the rows in it.
    Block,
    /// That of rows of this mass, whose class is at `place` in [`Granule::classes`].
    Rows { place: usize, mass: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Needs {
    /// [`Cells`] whose second count tells only if there is a row of another class, or how similar the nearest is.
    Purity,
    /// [`Cells`].
    OwnClass,
    /// [`Granule`]s. A partial sum is then no bound on the loss.
    EveryClass,
}

/// What a measure asks of the kernels.
#[derive(Clone, PartialEq)]
pub struct Demands {
    pub needs: Needs,
    /// How many tallies it keeps.
    pub sums: usize,
    /// Whether a pure granule adds nothing to them, so that its rows may leave the search.
    pub skips_pure: bool,
    /// What a row of each class counts for in [`Cells::rows`], unless all count alike.
    pub stakes: Option<Vec<f64>>,
    /// Which parts of a fuzzy granule it reads.
    pub reads_counts: bool,
    pub reads_nearest: bool,
}

impl Demands {
    #[inline(always)]
    pub fn stake(&self, class: u32) -> f64 {
        self.stakes.as_ref().map_or(1.0, |stakes| stakes[class as usize])
    }
}

/// A measure as kernels see it: terms that add up over rows, and a loss made from their sums.
///
/// The methods on lanes add the terms of the first `lanes`, and perhaps of a few more.
pub trait Loss: Sync {
    fn demands(&self) -> &Demands;

    fn add_cells(&self, cells: &Cells, lanes: usize, sum: &mut Tallies);

    fn add_granule(&self, granule: &Granule<f64>, sums: &mut [Tally]);

    fn add_granules(&self, granules: &Granule<Lanes>, lanes: usize, sums: &mut [Tallies]);

    fn loss(&self, sums: &[Tally]) -> f64;
}

/// Numbers the classes of one granule in the order met, in time that does not grow with all the others.
pub struct Places {
    pub classes: Vec<u32>,
    place_of: Vec<u32>,
}

impl Places {
    pub fn new(class_count: usize) -> Self {
        Self { classes: Vec::new(), place_of: zeroed(class_count) }
    }

    #[inline(always)]
    pub fn of(&mut self, class: u32) -> usize {
        let place = &mut self.place_of[class as usize];
        if self.classes.get(*place as usize) != Some(&class) {
            *place = self.classes.len() as u32;
            self.classes.add(class);
        }
        *place as usize
    }
}

/// Adds `mass` to the lanes of `sums` whose bit is set in `lanes`.
#[inline(always)]
pub fn add_where<S: Simd>(simd: S, lanes: u64, mass: i64, sums: &mut [i64x8<S>]) {
    for (part, sum) in sums.iter_mut().enumerate() {
        *sum = mask64x8::from_bitmask(simd, lanes >> (8 * part) & 0xff).select(*sum + mass, *sum);
    }
}
