//! The granule of any row over all attributes, for those who want the rows themselves and not a loss.

use std::sync::Arc;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::Geometry;
use super::found::{Neighbors, Sorting};
use super::fuzzy::{self, Kernel, Visitor, Walk};
use super::index::{self, Index, Layout, Query};
use crate::runtime::{Grow, Listed, Result, Runtime};
use crate::table::Member;

pub struct Finder<'a> {
    tree: AnyTree<'a>,
    runtime: &'a Runtime,
}

enum AnyTree<'a> {
    Crisp(Index<'a, u32>),
    Fuzzy(fuzzy::Tree<'a>),
}

/// One granule, in no order, and the working memory to find it.
#[derive(Default)]
pub struct Visit {
    pub rows: Vec<u32>,
    /// Of each of `rows`; empty under a crisp relation.
    pub similarities: Vec<f64>,
    floor: f64,
    crisp: Option<(Query, Neighbors)>,
}

impl<'a> Finder<'a> {
    /// `queries` is about how many granules will be asked for.
    pub fn new(
        geometry: &'a Geometry<'a>,
        attributes: &'a [usize],
        queries: usize,
        runtime: &'a Runtime,
    ) -> Result<Self> {
        let tree = if let Some(fuzzy) = geometry.fuzzy {
            let members = (0..geometry.table.rows() as u32).map(|row| geometry.table.member(row)).listed();
            let kernel = Kernel::new(fuzzy, attributes.len());
            AnyTree::Fuzzy(fuzzy::Tree::new(geometry, attributes, kernel, members, queries, runtime)?)
        } else {
            let depth = if queries >= runtime.grain(64) { index::depth(geometry.table.rows()) } else { 0 };
            let layout = Layout::new(geometry, &attributes[..depth.min(attributes.len())], runtime)?;
            AnyTree::Crisp(Index::new(geometry, Arc::new(layout), attributes, runtime)?)
        };
        Ok(Self { tree, runtime })
    }

    pub fn find(&self, member: Member, visit: &mut Visit) {
        visit.rows.clear();
        visit.similarities.clear();
        match &self.tree {
            AnyTree::Fuzzy(tree) => dispatch!(self.runtime.level, simd => list(simd, tree, member, visit)),
            AnyTree::Crisp(index) => {
                let fresh = || (Query::default(), Neighbors::new(Sorting::FriendsApart, 0));
                let (query, found) = visit.crisp.get_or_insert_with(fresh);
                dispatch!(self.runtime.level, simd => index::find(simd, index, member, usize::MAX, query, found));
                found.lists().iter().for_each(|list| visit.rows.add_all(list.group().rows.iter().copied()));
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
        self.rows.add(member.row);
        self.similarities.add(similarity);
    }
}
