//! Finding a row's neighbors over a set of attributes, in three steps that each narrow the next.
//!
//! `boxes` picks leaves of rows, `sieve` marks the rows in them that may be near, and the groups of rows
//! that have a mark are then compared exactly.

mod boxes;
mod layout;
mod query;
mod sieve;

use std::sync::Arc;

pub use layout::{Layout, depth};
pub use query::{Query, find, find_more};

use self::sieve::Sieve;
use super::Geometry;
use super::rank::Rank;
use crate::runtime::{Listed, Result, Runtime};
use crate::table::Member;

/// The rows of a leaf are the bits of a line, and those of a group the bits of one of its 16 words.
const LEAF: usize = 512;
pub const GROUP: usize = 32;
/// So many attributes leave too few rows for the sieves of any more to pay.
const SIEVED: usize = 24;
/// Nor do they once about one search in this many is left with any row.
const SELDOM: f64 = 32.0;

pub struct Index<'a, R> {
    geometry: &'a Geometry<'a>,
    layout: Arc<Layout<R>>,
    sieved: &'a [usize],
    /// For each attribute of the layout's boxes, its place among `sieved`.
    boxed: Vec<Option<usize>>,
    sieves: Vec<Arc<Sieve>>,
    /// The attributes whose codes are left to compare.
    compared: Vec<usize>,
    /// The attributes whose gaps add up.
    pub gapped: Vec<usize>,
}

impl<'a, R: Rank> Index<'a, R> {
    pub fn new(
        geometry: &'a Geometry<'a>,
        layout: Arc<Layout<R>>,
        attributes: &'a [usize],
        runtime: &Runtime,
    ) -> Result<Self> {
        let sieved = &attributes[..worth_sieving(geometry, attributes)];
        let cost = sieved.len() * geometry.table.rows() / 4;
        let sieves = runtime.map(cost, sieved, |&attribute| Ok(layout.sieve(geometry, attribute)))?;
        let unsettled = attributes
            .iter()
            .enumerate()
            .filter(|&(place, _)| !sieves.get(place).is_some_and(|sieve| sieve.is_exact()));
        let compared =
            unsettled.map(|(_, &attribute)| attribute).filter(|&attribute| !geometry.adds_up(attribute));
        Ok(Self {
            boxed: layout
                .attributes()
                .iter()
                .map(|boxed| sieved.iter().position(|found| found == boxed))
                .collect(),
            compared: compared.listed(),
            gapped: attributes.iter().copied().filter(|&attribute| geometry.adds_up(attribute)).listed(),
            geometry,
            layout,
            sieved,
            sieves,
        })
    }

    /// Starts to load what a search around `member` reads first.
    #[inline(always)]
    pub fn expect(&self, member: Member) {
        for &attribute in self.sieved {
            let code = self.geometry.table.columns[attribute].code(member.row);
            prefetch_index::prefetch_index(&self.geometry.axes[attribute].reach, code as usize);
        }
    }
}

/// How many of the first `attributes`, by the share of a few pairs of rows that each lets through.
fn worth_sieving(geometry: &Geometry, attributes: &[usize]) -> usize {
    const PAIRS: usize = 16;
    let rows = geometry.table.rows();
    let mut left = rows as f64 * SELDOM;
    let is_worth = |&&attribute: &&usize| {
        let (column, wild) = (&geometry.table.columns[attribute], geometry.axes[attribute].wild);
        let near = (0..PAIRS).filter(|pair| {
            let [center, row] = [2 * pair, 2 * pair + 1].map(|place| (place * rows / (2 * PAIRS)) as u32);
            let ([first, last], code) = (geometry.reach(attribute, center), column.code(row));
            (first..=last).contains(&code) || Some(code) == wild
        });
        let before = left;
        left *= (near.count() + 2) as f64 / (PAIRS + 2) as f64;
        before > 1.0
    };
    attributes.iter().take(SIEVED).take_while(is_worth).count()
}
