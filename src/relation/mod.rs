//! Partitions, their refinement and candidate scoring, and what every relation's scorer shares.

mod blocks;
mod counts;
mod descent;
pub mod distribution;
mod equivalence;
mod flat;
mod groups;
mod large;
mod lookup;
mod packing;
mod partition;
mod small;
mod split;
mod tally;
mod tiles;
mod totals;
mod urn;
mod wide;

pub use blocks::{Blocks, canonical_order};
pub use counts::{Cells, Demands, Granule, Lanes, Loss, Needs, Places, Subject, add_where};
pub use equivalence::{Equivalence, Plan};
pub use groups::{Groups, distinct_rows};
pub use partition::{Block, Partition, span};
pub use split::{Splitter, is_mixed};
pub use tally::{LANES, Tallies, Tally};
pub use totals::{Batch, Totals};
pub use urn::Urn;

use crate::runtime::{Listed, Result};
use crate::table::{Column, Table};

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

pub fn columns<'a>(table: &'a Table, attributes: &[usize]) -> Vec<&'a Column> {
    attributes.iter().map(|&attribute| &*table.columns[attribute]).listed()
}
