//! A quick lower bound on a loss that hangs on each row's nearest row of another class.
//!
//! Over many attributes, finding that row means looking at nearly all. But without one of the attributes it is
//! seldom far down the list, so the first few of that list, the *witnesses*, show most attributes to be needed.

use fearless_simd::{dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

use super::kernel::{Kernel, above};
use super::search::{Visitor, Walk, search};
use super::tree::Tree;
use crate::neighborhood::Geometry;
use crate::relation::{Cells, LANES, Loss, Tallies, Tally};
use crate::runtime::{Listed, Result, Runtime};
use crate::table::Member;

const EACH: usize = 8;

/// Rows that have any, with theirs. The nearest fills the places that are left over.
pub struct Witnesses(Vec<(Member, [u32; EACH])>);

impl Witnesses {
    pub fn new(geometry: &Geometry, attributes: &[usize], kernel: Kernel, runtime: &Runtime) -> Result<Self> {
        let rows = geometry.table.rows();
        let members = (0..rows as u32).map(|row| geometry.table.member(row)).listed();
        let tree = Tree::new(geometry, attributes, kernel, members, rows, runtime)?;
        let found = runtime.map(rows.saturating_mul(rows), tree.members.chunks(LANES), |members| {
            let mut walk = Walk::default();
            let each = members.iter().filter_map(|&member| {
                let mut nearest = Nearest([(kernel.zero, member.row); EACH]);
                dispatch!(runtime.level, simd => find(simd, &tree, member, &mut walk, &mut nearest));
                let rows = nearest.0.map(|(_, row)| if row == member.row { nearest.0[0].1 } else { row });
                (rows[0] != member.row).then_some((member, rows))
            });
            Ok(each.listed())
        })?;
        Ok(Self(found.into_iter().flatten().listed()))
    }

    /// The loss of `attributes` if rows had no enemies but their witnesses.
    pub fn least_loss(
        &self,
        geometry: &Geometry,
        attributes: &[usize],
        kernel: Kernel,
        loss: &dyn Loss,
        runtime: &Runtime,
    ) -> Result<f64> {
        let kernel = kernel.over(geometry, attributes);
        let sums = runtime.map(self.0.len() * attributes.len() * 2 * EACH, self.0.chunks(LANES), |rows| {
            let (mut cells, mut sum) = (Cells::default(), Tallies::default());
            for (lane, (member, witnesses)) in rows.iter().enumerate() {
                cells.rows[lane] = geometry.table.weights().mass(member.row) as f64 * loss.demands().stake(member.class);
                cells.counts[1][lane] =
                    dispatch!(runtime.level, simd => greatest(simd, geometry, attributes, kernel, member.row, witnesses));
            }
            loss.add_cells(&cells, rows.len(), &mut sum);
            Ok(sum.total())
        })?;
        Ok(loss.loss(&[sums.into_iter().fold(Tally::default(), |sum, part| sum + part)]))
    }
}

/// Similarities and rows, greatest first.
struct Nearest([(f64, u32); EACH]);

impl Visitor for Nearest {
    #[inline(always)]
    fn floor(&self) -> f64 {
        self.0[EACH - 1].0
    }

    fn visit<S: Simd>(&mut self, _simd: S, member: Member, similarity: f64) {
        if let Some(place) = self.0.iter().position(|held| held.0 < similarity) {
            self.0[place..].rotate_right(1);
            self.0[place] = (similarity, member.row);
        }
    }
}

#[simd]
fn find<S: Simd>(simd: S, tree: &Tree, member: Member, walk: &mut Walk, nearest: &mut Nearest) {
    search(simd, tree, member, false, walk, nearest);
}

#[simd]
fn greatest<S: Simd>(
    simd: S,
    geometry: &Geometry,
    attributes: &[usize],
    kernel: Kernel,
    row: u32,
    others: &[u32; EACH],
) -> f64 {
    let mut nearness = f64x8::splat(simd, kernel.nearness());
    for &attribute in attributes {
        let cells = f64x8::from_slice(simd, &others.map(|other| geometry.position(attribute, other)));
        nearness = kernel.fold(simd, nearness, (cells - geometry.position(attribute, row)).abs());
    }
    above(simd, kernel.similarity(simd, nearness), kernel.zero).reduce_max()
}
