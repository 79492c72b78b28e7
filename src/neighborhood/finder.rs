//! The granule of any row over all attributes, for those who want the rows themselves and not a loss.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::fuzzy::{self, Kernel, Visitor, Walk};
use super::rank::Rank;
use super::tree::{self, Neighbors, Tree};
use super::{Geometry, order};
use crate::runtime::{Result, Runtime};
use crate::table::Member;

pub struct Finder<'a> {
    tree: AnyTree<'a>,
    runtime: &'a Runtime,
}

enum AnyTree<'a> {
    Crisp(Tree<'a, u32>),
    Fuzzy(fuzzy::Tree<'a>),
}

/// One granule, in no order, and the working memory to find it.
#[derive(Default)]
pub struct Visit {
    pub rows: Vec<u32>,
    /// Of each of `rows`; empty under a crisp relation.
    pub similarities: Vec<f64>,
    floor: f64,
    neighbors: Neighbors<u32>,
}

impl<'a> Finder<'a> {
    /// `queries` is about how many granules will be asked for.
    pub fn new(
        geometry: &'a Geometry<'a>,
        attributes: &'a [usize],
        queries: usize,
        runtime: &'a Runtime,
    ) -> Result<Self> {
        let mut members: Vec<Member> =
            (0..geometry.table.rows() as u32).map(|row| geometry.table.member(row)).collect();
        let tree = if let Some(fuzzy) = geometry.fuzzy {
            let kernel = Kernel::new(fuzzy, attributes.len());
            AnyTree::Fuzzy(fuzzy::Tree::new(geometry, attributes, kernel, members, queries, runtime)?)
        } else {
            if queries >= runtime.grain(64) {
                order::arrange(geometry, attributes, &mut members, u32::PER_LINE, runtime)?;
            }
            AnyTree::Crisp(Tree::new(geometry, attributes, &members, runtime)?)
        };
        Ok(Self { tree, runtime })
    }

    pub fn find(&self, member: Member, visit: &mut Visit) {
        visit.rows.clear();
        visit.similarities.clear();
        match &self.tree {
            AnyTree::Fuzzy(tree) => dispatch!(self.runtime.level, simd => list(simd, tree, member, visit)),
            AnyTree::Crisp(tree) => {
                dispatch!(self.runtime.level, simd => tree::find(simd, tree, member, true, &mut visit.neighbors));
                visit.rows.extend(visit.neighbors.friends.rows());
                visit.rows.extend(visit.neighbors.enemies.rows());
            }
        }
    }
}

#[simd]
fn list<S: Simd>(simd: S, tree: &fuzzy::Tree, member: Member, visit: &mut Visit) {
    visit.floor = tree.kernel.zero;
    fuzzy::search(simd, tree, member, true, &mut Walk::default(), visit);
}

impl Visitor for Visit {
    #[inline(always)]
    fn floor(&self) -> f64 {
        self.floor
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, _simd: S, member: Member, similarity: f64) {
        self.rows.push(member.row);
        self.similarities.push(similarity);
    }
}
