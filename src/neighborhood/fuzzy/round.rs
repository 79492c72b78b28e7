//! One pass over the rows: which trees it needs, and how its work is cut into tasks.

use super::gather::Gatherer;
use super::list::{Lister, Lists};
use super::panel::Lot;
use super::{Kernel, Tree, Walk};
use crate::neighborhood::Geometry;
use crate::relation::{Loss, Needs, Totals};
use crate::runtime::{Grow, Listed, Result, Runtime, copied};
use crate::table::Member;

/// Lists are weighed once they hold this many neighbors, while they are still in the cache.
const LISTED_AT_ONCE: usize = 1 << 14;

pub struct Round<'a> {
    pub geometry: &'a Geometry<'a>,
    pub attributes: &'a [usize],
    pub kernel: Kernel,
    /// The candidates to put on top of `attributes`.
    pub lots: &'a [Lot<'a>],
    pub loss: &'a dyn Loss,
    /// If finite, the round stops once its only loss is above this.
    pub ceiling: f64,
    pub runtime: &'a Runtime,
}

impl<'a> Round<'a> {
    /// Adds to `totals` the terms of the `members` that are subjects, among all of them. Returns the subjects that
    /// have no terms, since `attributes` alone leave no row of another class similar to them.
    pub fn run(
        &self,
        members: Vec<Member>,
        is_subject: impl Fn(&Member) -> bool,
        totals: &Totals,
    ) -> Result<Vec<u32>> {
        let queries = members.iter().filter(|member| is_subject(member)).count();
        if queries == 0 {
            return Ok(Vec::new());
        }
        let (rows, by_lists) = (members.len(), self.goes_by_lists(members.len()));
        let searches = if by_lists { queries } else { queries * self.lots.len() };
        let trees =
            self.trees(members, !by_lists && self.loss.demands().needs == Needs::EveryClass, searches)?;
        let subjects = trees.iter().flat_map(|tree| &tree.members).copied().filter(is_subject).listed();

        // Lists are shared by all lots, so a task takes enough rows to pay for reading every panel.
        let least = if self.ceiling.is_finite() {
            8
        } else if by_lists && self.lots.len() > 1 {
            100
        } else {
            32
        };
        let chunks = subjects.chunks((searches / 128).max(self.runtime.grain(least)));
        let lots = if by_lists { 1 } else { self.lots.len() };
        let tasks = (0..lots).flat_map(|lot| chunks.clone().map(move |chunk| (lot, chunk)));
        let cost = (queries * self.lots.len()).saturating_mul(200 + rows / 16);
        let settled = self.runtime.map(cost, tasks, |(lot, subjects)| {
            if totals.exceeds(0, self.ceiling) {
                Ok(Vec::new())
            } else if by_lists {
                self.by_lists(&trees[0], subjects, totals)
            } else {
                self.by_seeking(&trees, lot, subjects, totals)
            }
        })?;
        Ok(settled.into_iter().flatten().listed())
    }

    /// Whether to list all similar rows once, rather than seek only the nearest for each lot or class in turn.
    fn goes_by_lists(&self, rows: usize) -> bool {
        let demands = self.loss.demands();
        let classes =
            if demands.needs == Needs::EveryClass { self.geometry.table.decision.class_count } else { 1 };
        // After a few attributes most classes have no row near, and their trees would be searched in vain.
        let most_are_far = classes > 16 && self.attributes.len() > 3;
        demands.reads_counts || most_are_far || rows <= self.runtime.grain(32) * classes * self.lots.len()
    }

    fn trees(&self, mut members: Vec<Member>, by_class: bool, searches: usize) -> Result<Vec<Tree<'a>>> {
        let Self { geometry, attributes, kernel, runtime, .. } = *self;
        let tree = |members| Tree::new(geometry, attributes, kernel, members, searches, runtime);
        if !by_class {
            return Ok(vec![tree(members)?]);
        }
        members.sort_unstable_by_key(|member| (member.class, member.row));
        runtime.map(members.len() * 100, members.chunk_by(|a, b| a.class == b.class), |class| {
            tree(copied(class))
        })
    }

    fn gatherer(&self, lot: &'a Lot<'a>) -> Gatherer<'a> {
        Gatherer::new(lot, self.geometry.table.weights(), self.loss, self.runtime.level)
    }

    fn by_seeking(
        &self,
        trees: &[Tree],
        lot: usize,
        subjects: &[Member],
        totals: &Totals,
    ) -> Result<Vec<u32>> {
        let (mut gatherer, mut walk, mut settled) =
            (self.gatherer(&self.lots[lot]), Walk::default(), Vec::new());
        for &member in subjects {
            self.runtime.check()?;
            if !gatherer.add_nearest(trees, member, &mut walk) && lot == 0 {
                settled.add(member.row);
            }
        }
        gatherer.finish(totals);
        Ok(settled)
    }

    fn by_lists(&self, tree: &Tree, subjects: &[Member], totals: &Totals) -> Result<Vec<u32>> {
        let Self { lots, runtime, .. } = *self;
        let demands = self.loss.demands();
        let (mut lister, mut walk) = (Lister::new(self.geometry.table, demands), Walk::default());
        let mut lists = Lists { are_sorted: !demands.reads_counts && lots.len() > 1, ..Lists::default() };
        let (mut settled, mut subjects) = (Vec::new(), subjects.iter());
        while subjects.len() > 0 {
            lists.clear();
            // Starting a gatherer costs about as much as weighing two neighbors for each of its sums.
            while lists.near.len() < runtime.grain(LISTED_AT_ONCE.max(16 * demands.sums))
                && let Some(&member) = subjects.next()
            {
                runtime.check()?;
                if !lister.list(tree, member, &mut walk, &mut lists, runtime) {
                    settled.add(member.row);
                }
            }
            runtime.map((lists.near.len() + 16 * lists.runs.len()) * lots.len() * 4, lots, |lot| {
                let mut gatherer = self.gatherer(lot);
                gatherer.add_lists(&lists);
                gatherer.finish(totals);
                Ok(())
            })?;
        }
        Ok(settled)
    }
}
