//! Partitions, their refinement and candidate scoring, and what every relation's scorer shares.

mod blocks;
mod counts;
mod distinct;
mod equivalence;
mod few;
pub mod groups;
mod lookup;
mod partition;
mod small;
mod split;
mod strip;
mod tally;
mod tiles;
mod totals;
mod urn;
mod wide;

pub use blocks::{Blocks, canonical_order};
pub use counts::{Cells, Demands, Granule, Lanes, Loss, Needs, Places, Subject, add_where};
pub use distinct::distinct_rows;
pub use equivalence::{Equivalence, Plan};
pub use few::Few;
pub use lookup::TermTable;
pub use partition::Partition;
pub use split::{Splitter, is_mixed};
pub use tally::{LANES, Tallies, Tally};
pub use totals::{Batch, Totals};
pub use urn::Urn;

use crate::runtime::Result;

/// The loss of sets of attributes, under one relation and measure. This is all that a search knows.
pub trait Scorer: Sync {
    /// Puts one more attribute among those added.
    fn add(&mut self, attribute: usize) -> Result<()>;

    /// For each candidate, the loss of it together with the attributes added.
    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>>;

    /// The loss of `subset` alone, or, as soon as that is sure to be above `ceiling`, any number that is.
    /// It is quicker the further `subset` starts like the attributes added.
    fn loss_within(&self, subset: &[usize], ceiling: f64) -> Result<f64>;

    fn loss_of(&self, subset: &[usize]) -> Result<f64> {
        self.loss_within(subset, f64::INFINITY)
    }

    /// The blocks of the attributes added, if the scorer keeps them.
    fn partition(&self) -> Option<&Partition> {
        None
    }
}

/// How many attributes two lists share at their start.
pub fn shared_prefix(a: &[usize], b: &[usize]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
