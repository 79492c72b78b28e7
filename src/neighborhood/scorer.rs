//! The scorer for rows that need only be near.

use std::sync::{Arc, Mutex, OnceLock};

use fearless_simd::dispatch;

use super::Geometry;
use super::found::{Neighbors, Sorting};
use super::index::{self, Index, Layout, Query};
use super::panel::{self, Panel};
use super::rank::Rank;
use super::rows::{self, Asked, Task};
use super::sweep::Crowd;
use crate::relation::{Equivalence, LANES, Loss, Scorer, Splitter, Totals, shared_prefix};
use crate::runtime::{Listed, Result, Runtime, copied, filled, lock, once, zeroed};
use crate::table::Member;

/// From this many rows with the same neighbors, a sweep for each candidate beats the panels.
const CROWD: usize = 1024;
/// With no more codes times classes than this, a sweep need not sort, and pays much sooner.
const FEW_COUNTS: usize = 256;
/// So many queries pay for ordering any number of rows.
const WORTH_ORDERING: usize = 4096;
/// The candidates of one task, whose panels should fit in cache.
const CANDIDATES_PER_TASK: usize = 8 * LANES;

pub struct Neighborhood<'a, R> {
    geometry: &'a Geometry<'a>,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    added: Vec<usize>,
    /// For each row, a number of added attributes that is known to leave it no neighbor of another class.
    settled_by: Vec<u32>,
    panels: &'a [OnceLock<Panel>],
    /// The latest, which most rounds can use again.
    layout: Mutex<Option<Arc<Layout<R>>>>,
}

/// One pass over the open rows, which scores `candidates` on top of `attributes`.
struct Round<'a, R> {
    index: Index<'a, R>,
    candidates: &'a [usize],
    totals: &'a Totals<'a>,
    /// For a single candidate, the loss above which the rest of the round does not matter.
    ceiling: f64,
}

impl<R> Round<'_, R> {
    fn is_over(&self) -> bool {
        self.totals.exceeds(self.candidates[0], self.ceiling)
    }
}

impl<'a, R: Rank> Neighborhood<'a, R> {
    pub fn new(geometry: &'a Geometry<'a>, loss: &'a dyn Loss, runtime: &'a Runtime) -> Self {
        let count = geometry.axes.len().div_ceil(panel::lanes::<R>(geometry));
        let panels = geometry.panels.get_or_init(|| (0..count).map(|_| OnceLock::new()).collect());
        let settled_by = filled(u32::MAX, geometry.table.rows());
        Self { geometry, loss, runtime, added: Vec::new(), settled_by, panels, layout: Mutex::default() }
    }

    /// The candidates' losses, and the rows that `attributes` alone turn out to settle.
    fn score(
        &self,
        attributes: &[usize],
        candidates: &[usize],
        ceiling: f64,
    ) -> Result<(Vec<f64>, Vec<u32>)> {
        let Self { geometry, runtime, .. } = *self;
        let totals = Totals::new(self.loss, geometry.axes.len());
        let known = shared_prefix(attributes, &self.added) as u32;
        let is_open = |settled_by: u32| settled_by > known;
        let open_count = self.settled_by.iter().filter(|&&settled_by| is_open(settled_by)).count();
        if open_count == 0 || candidates.is_empty() {
            return Ok((totals.losses(candidates), Vec::new()));
        }
        let layout = self.layout(attributes, open_count, ceiling.is_finite())?;
        let mut open = layout
            .members
            .iter()
            .copied()
            .filter(|member| is_open(self.settled_by[member.row as usize]))
            .listed();
        let index = Index::new(geometry, layout, attributes, runtime)?;
        let round = Round { index, candidates, totals: &totals, ceiling };

        let (crowds, crowd_of) = self.crowds(attributes, candidates, &open)?;
        if !crowds.is_empty() {
            let (size, crowds) = (crowds.len().div_ceil(64), (1..).zip(crowds).listed());
            runtime.map(open.len() * 12 * candidates.len(), crowds.chunks(size), |crowds| {
                self.score_crowds(&round, crowds, &crowd_of)
            })?;
            open.retain(|member| crowd_of[member.row as usize] == 0);
        }
        let settled = self.score_rows(&round, &open)?;
        Ok((totals.losses(candidates), settled))
    }

    /// A layout good enough for so many `queries`, which `may_end_early`.
    fn layout(&self, attributes: &[usize], queries: usize, may_end_early: bool) -> Result<Arc<Layout<R>>> {
        let rows = self.geometry.table.rows();
        let wanted = &attributes[..attributes.len().min(index::depth(rows))];
        if let Some(latest) = &*lock(&self.layout) {
            let lacking = wanted.iter().filter(|attribute| !latest.attributes().contains(attribute)).count();
            if lacking <= usize::from(may_end_early) || queries < WORTH_ORDERING.min(rows / 2) {
                return Ok(latest.clone());
            }
        }
        let layout = Arc::new(Layout::new(self.geometry, wanted, self.runtime)?);
        Ok(lock(&self.layout).insert(layout).clone())
    }

    /// One row of each crowd, and if there is any, for every row the number of its crowd from 1, or 0.
    fn crowds(
        &self,
        attributes: &[usize],
        candidates: &[usize],
        open: &[Member],
    ) -> Result<(Vec<Member>, Vec<u32>)> {
        let Self { geometry, runtime, .. } = *self;
        let counts = |&candidate: &usize| {
            geometry.table.columns[candidate].width() * geometry.table.decision.class_count
        };
        let are_few = candidates.iter().map(counts).all(|counts| counts <= FEW_COUNTS);
        let least = runtime.grain(if are_few { CROWD.min(16 + 4 * candidates.len()) } else { CROWD });
        // Where gaps add up, each neighbor has a leeway of its own, and no one window fits them all.
        let rules_out = |&attribute: &usize| {
            geometry.adds_up(attribute)
                || geometry.table.columns[attribute].width() + least > geometry.table.rows() + 1
        };
        if open.len() < least || attributes.iter().any(rules_out) {
            return Ok(Default::default());
        }
        let (mut open, mut crowd_of) = (copied(open), zeroed(geometry.table.rows()));
        let columns = attributes.iter().map(|&attribute| &*geometry.table.columns[attribute]);
        let groups = Splitter::default().large_groups(&mut open, columns, least, runtime)?;
        for (number, group) in (1..).zip(&groups) {
            open[group.clone()].iter().for_each(|member| crowd_of[member.row as usize] = number);
        }
        Ok((groups.iter().map(|group| open[group.start]).listed(), crowd_of))
    }

    fn score_crowds(&self, round: &Round<R>, crowds: &[(u32, Member)], crowd_of: &[u32]) -> Result<()> {
        let Self { geometry, runtime, .. } = *self;
        let (mut query, mut found) =
            (Query::default(), Neighbors::new(Sorting::ByClass, geometry.table.decision.class_count));
        for &(number, member) in crowds.iter().take_while(|_| !round.is_over()) {
            dispatch!(runtime.level, simd => index::find(simd, &round.index, member, usize::MAX, &mut query, &mut found));
            if found.enemy_count == 0 && self.loss.demands().skips_pure {
                continue;
            }
            let crowd = Crowd::new(geometry, &found, |row| crowd_of[row as usize] == number);
            runtime.map(crowd.cost() * round.candidates.len(), round.candidates, |&candidate| {
                round.totals.add(candidate, &crowd.score(candidate, self.loss));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Scores `members` on the panels, and returns those that have no neighbor of another class.
    fn score_rows(&self, round: &Round<R>, members: &[Member]) -> Result<Vec<u32>> {
        let Self { geometry, runtime, .. } = *self;
        if members.is_empty() {
            return Ok(Vec::new());
        }
        let lanes = panel::lanes::<R>(geometry);
        let mut wanted = vec![0u64; self.panels.len()];
        round.candidates.iter().for_each(|candidate| wanted[candidate / lanes] |= 1 << (candidate % lanes));
        let needed: Vec<usize> = (0..wanted.len()).filter(|&index| wanted[index] != 0).collect();
        let unbuilt = needed.iter().filter(|&&index| self.panels[index].get().is_none()).count();
        let panels = runtime.map(unbuilt * geometry.table.rows() * lanes * 2, needed, |index| {
            let attributes = index * lanes..geometry.axes.len().min((index + 1) * lanes);
            let panel = once(&self.panels[index], || Panel::new::<R>(geometry, attributes, runtime))?;
            Ok(Asked { panel, first: index * lanes, wanted: wanted[index] })
        })?;

        let lots = panels.chunks(CANDIDATES_PER_TASK / lanes);
        let rows_per_task = (members.len() * lots.len() / 64).max(runtime.grain(64));
        let tasks =
            lots.enumerate().flat_map(|lot| members.chunks(rows_per_task).map(move |rows| (lot, rows)));
        let settled =
            runtime.map(members.len() * panels.len() * 100, tasks, |((lot, panels), members)| {
                if round.is_over() {
                    return Ok(Vec::new());
                }
                let task = Task {
                    geometry,
                    index: &round.index,
                    loss: self.loss,
                    totals: round.totals,
                    panels,
                    runtime,
                };
                let settled = dispatch!(runtime.level, simd => rows::score(simd, &task, members))?;
                Ok(if lot == 0 { settled } else { Vec::new() })
            })?;
        Ok(settled.into_iter().flatten().listed())
    }
}

impl<R: Rank> Scorer for Neighborhood<'_, R> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.added.push(attribute);
        Ok(())
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        let (losses, settled) = self.score(&self.added, candidates, f64::INFINITY)?;
        settled.iter().for_each(|&row| self.settled_by[row as usize] = self.added.len() as u32);
        Ok(losses)
    }

    fn loss_within(&self, subset: &[usize], ceiling: f64) -> Result<f64> {
        match subset {
            [] => Equivalence::new(self.geometry.table, self.loss, self.runtime).loss_of(&[]),
            [rest @ .., last] => Ok(self.score(rest, &[*last], ceiling)?.0[0]),
        }
    }
}
