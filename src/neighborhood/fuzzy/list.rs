//! All the rows that are similar to each of a band of rows, kept so that every lot of candidates can weigh them.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::panel::Near;
use super::search::{Visitor, Walk, search};
use super::tree::Tree;
use crate::relation::{Demands, Needs, Places};
use crate::runtime::{Grow, Runtime};
use crate::table::{Member, Table};

/// The neighbors of one row in one class or, unless the measure needs every class, in all but the row's own.
pub struct Run {
    pub class: u32,
    pub near: Range<usize>,
}

#[derive(Default)]
pub struct Lists {
    /// Each with its part of `runs`, of which its own class is the first.
    pub subjects: Vec<(Member, Range<usize>)>,
    pub runs: Vec<Run>,
    pub near: Vec<Near>,
    /// Whether each run has the most similar first.
    pub are_sorted: bool,
}

impl Lists {
    pub fn clear(&mut self) {
        self.subjects.clear();
        self.runs.clear();
        self.near.clear();
    }
}

/// Sorts the rows that a search finds into runs.
pub struct Lister<'a> {
    table: &'a Table,
    demands: &'a Demands,
    class: u32,
    floor: f64,
    places: Places,
    /// For each place.
    found: Vec<Vec<Near>>,
}

impl<'a> Lister<'a> {
    pub fn new(table: &'a Table, demands: &'a Demands) -> Self {
        let by_class = demands.needs == Needs::EveryClass;
        let places = Places::new(if by_class { table.decision.class_count } else { 0 });
        Self { table, demands, class: 0, floor: 0.0, places, found: vec![Vec::new(); 2] }
    }

    /// Adds `member` to `lists`. False if it has no terms, since no row of another class is similar.
    pub fn list(
        &mut self,
        tree: &Tree,
        member: Member,
        walk: &mut Walk,
        lists: &mut Lists,
        runtime: &Runtime,
    ) -> bool {
        (self.class, self.floor) = (member.class, tree.kernel.zero);
        self.places.classes.clear();
        if self.demands.needs == Needs::EveryClass {
            self.places.of(member.class);
        } else {
            self.places.classes.extend([member.class; 2]);
        }
        dispatch!(runtime.level, simd => find(simd, self, tree, member, walk));
        if self.found[1].is_empty() && self.demands.skips_pure {
            self.found[0].clear();
            return false;
        }
        let first = lists.runs.len();
        for (&class, found) in self.places.classes.iter().zip(&mut self.found) {
            if lists.are_sorted {
                // Positive floats sort as their bits do.
                found.sort_unstable_by_key(|near| !near.similarity.to_bits());
            }
            lists.runs.add(Run { class, near: lists.near.len()..lists.near.len() + found.len() });
            lists.near.add_all(found.iter().copied());
            found.clear();
        }
        lists.subjects.push((member, first..lists.runs.len()));
        true
    }
}

#[simd]
fn find<S: Simd>(simd: S, lister: &mut Lister, tree: &Tree, member: Member, walk: &mut Walk) {
    search(simd, tree, member, lister.demands.reads_counts, walk, lister);
}

impl Visitor for Lister<'_> {
    #[inline(always)]
    fn floor(&self) -> f64 {
        self.floor
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, _simd: S, Member { row, class }: Member, similarity: f64) {
        let place = match self.demands.needs {
            Needs::EveryClass => self.places.of(class),
            _ => usize::from(class != self.class),
        };
        if place == self.found.len() {
            self.found.add(Vec::new());
        }
        self.found[place].add(Near { row, similarity, mass: self.table.weights().mass(row) as f64 });
    }
}
