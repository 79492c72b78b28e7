//! The scorer for rows that need only be near.

use std::marker::PhantomData;
use std::sync::OnceLock;

use fearless_simd::dispatch;

use super::found::{ByClass, Groups};
use super::panel::{self, Panel, Question};
use super::rank::Rank;
use super::sweep::Crowd;
use super::tree::{self, Neighbors, Tree};
use super::{Geometry, order};
use crate::relation::{
    Cells, Equivalence, Granule, LANES, Loss, Needs, Scorer, Splitter, Subject, Tallies, Totals,
    shared_prefix,
};
use crate::runtime::{Result, Runtime};
use crate::table::Member;

/// From this many rows with the same neighbors, a sweep for each candidate beats the panels.
const CROWD: usize = 1024;
/// Fewer queries than this do not pay for ordering the rows.
const WORTH_ORDERING: usize = 256;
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
    rank: PhantomData<R>,
}

/// One pass over the open rows, which scores `candidates` on top of `attributes`.
struct Round<'a, R> {
    tree: Tree<'a, R>,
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
        let settled_by = vec![u32::MAX; geometry.table.rows()];
        Self { geometry, loss, runtime, added: Vec::new(), settled_by, panels, rank: PhantomData }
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
        let is_open = |member: &Member| self.settled_by[member.row as usize] > known;
        // A settled row is nobody's enemy, but it still counts among the friends of open ones.
        let all = (0..geometry.table.rows() as u32).map(|row| geometry.table.member(row));
        let mut members: Vec<Member> =
            all.filter(|member| self.loss.demands().needs != Needs::Purity || is_open(member)).collect();
        let mut open: Vec<Member> = members.iter().copied().filter(is_open).collect();
        if open.is_empty() || candidates.is_empty() {
            return Ok((totals.losses(candidates), Vec::new()));
        }

        let (crowds, crowd_of) = self.crowds(attributes, &mut open)?;
        if open.len() >= runtime.grain(WORTH_ORDERING) {
            order::arrange(geometry, attributes, &mut members, R::PER_LINE, runtime)?;
        }
        let round = Round {
            tree: Tree::<R>::new(geometry, attributes, &members, runtime)?,
            candidates,
            totals: &totals,
            ceiling,
        };
        runtime.map(open.len() * 12, (1..).zip(crowds), |(number, member)| {
            self.score_crowd(&round, member, |row| crowd_of[row as usize] == number)
        })?;
        members.retain(|member| is_open(member) && crowd_of[member.row as usize] == 0);
        let settled = self.score_rows(&round, &members)?;
        Ok((totals.losses(candidates), settled))
    }

    /// One row of each crowd, and for every row the number of its crowd from 1, or 0.
    fn crowds(&self, attributes: &[usize], open: &mut [Member]) -> Result<(Vec<Member>, Vec<u32>)> {
        let Self { geometry, runtime, .. } = *self;
        let mut crowd_of = vec![0; geometry.table.rows()];
        // Where gaps add up, each neighbor has a leeway of its own, and no one window fits them all.
        if geometry.power.is_some() && attributes.iter().any(|&attribute| !geometry.axes[attribute].is_exact)
        {
            return Ok((Vec::new(), crowd_of));
        }
        let columns = attributes.iter().map(|&attribute| &*geometry.table.columns[attribute]);
        let groups = Splitter::default().large_groups(open, columns, runtime.grain(CROWD), runtime)?;
        for (number, group) in (1..).zip(&groups) {
            open[group.clone()].iter().for_each(|member| crowd_of[member.row as usize] = number);
        }
        Ok((groups.iter().map(|group| open[group.start]).collect(), crowd_of))
    }

    fn score_crowd(&self, round: &Round<R>, member: Member, in_crowd: impl Fn(u32) -> bool) -> Result<()> {
        let Self { geometry, runtime, .. } = *self;
        if round.is_over() {
            return Ok(());
        }
        let mut found = Neighbors::default();
        dispatch!(runtime.level, simd => tree::find(simd, &round.tree, member, true, &mut found));
        if found.enemies.rows().is_empty() && self.loss.demands().skips_pure {
            return Ok(());
        }
        let rows = found.friends.rows().iter().chain(found.enemies.rows());
        let crowd = Crowd::new(rows.map(|&row| geometry.table.member(row)), in_crowd);
        runtime.map(crowd.cost() * round.candidates.len(), round.candidates, |&candidate| {
            round.totals.add(candidate, &crowd.score(geometry, candidate, self.loss));
            Ok(())
        })?;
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
        let unbuilt: Vec<usize> =
            needed.iter().copied().filter(|&index| self.panels[index].get().is_none()).collect();
        runtime.map(unbuilt.len() * geometry.table.rows() * lanes * 2, unbuilt, |index| {
            let built = Panel::new::<R>(
                geometry,
                index * lanes..geometry.axes.len().min((index + 1) * lanes),
                runtime,
            )?;
            self.panels[index].get_or_init(|| built);
            Ok(())
        })?;
        let panels: Vec<_> = needed
            .iter()
            .filter_map(|&index| Some((index * lanes, self.panels[index].get()?, wanted[index])))
            .collect();

        let lots = panels.chunks(CANDIDATES_PER_TASK / lanes);
        let rows_per_task = (members.len() * lots.len() / 128).max(runtime.grain(32));
        let tasks =
            lots.enumerate().flat_map(|lot| members.chunks(rows_per_task).map(move |rows| (lot, rows)));
        let settled = runtime.map(members.len() * panels.len() * 200, tasks, |((lot, panels), rows)| {
            let settled =
                if round.is_over() { Vec::new() } else { self.score_on_panels(round, rows, panels)? };
            Ok(if lot == 0 { settled } else { Vec::new() })
        })?;
        Ok(settled.concat())
    }

    /// Each of `panels` comes with its first attribute and the lanes that are wanted.
    fn score_on_panels(
        &self,
        round: &Round<R>,
        members: &[Member],
        panels: &[(usize, &Panel, u64)],
    ) -> Result<Vec<u32>> {
        let Self { geometry, loss, runtime, .. } = *self;
        let (table, lanes, demands) = (geometry.table, panel::lanes::<R>(geometry), loss.demands());
        let (only_purity, every_class) = (demands.needs == Needs::Purity, demands.needs == Needs::EveryClass);
        let sets = panels.chunks(LANES / lanes);
        let mut sums = vec![Tallies::default(); sets.len() * demands.sums];
        let (mut neighbors, mut cells, mut settled) = (Neighbors::default(), Cells::default(), Vec::new());
        let (mut by_class, mut granule) =
            (ByClass::new(if every_class { table.decision.class_count } else { 0 }), Vec::new());
        for &member in members {
            runtime.check()?;
            dispatch!(runtime.level, simd => tree::find(simd, &round.tree, member, !only_purity, &mut neighbors));
            let (friends, enemies) = (neighbors.friends.group(), neighbors.enemies.group());
            if enemies.rows.is_empty() && demands.skips_pure {
                settled.push(member.row);
                continue;
            }
            let (mass, all) = (table.weights().mass(member.row) as f64, [enemies.rows.len()]);
            let groups = if every_class {
                by_class.sort(member.class, enemies, &table.decision.classes);
                granule.resize(by_class.places.classes.len(), [0.0; LANES]);
                by_class.groups(friends)
            } else {
                cells.rows.fill(mass * demands.stake(member.class));
                Groups { friends, enemies, ends: &all }
            };
            for (set, sums) in sets.clone().zip(sums.chunks_mut(demands.sums)) {
                let counts = if every_class { &mut granule[..] } else { &mut cells.counts };
                for (&(_, panel, wanted), first_lane) in set.iter().zip((0..).step_by(lanes)) {
                    let question = Question {
                        row: member.row,
                        groups,
                        weights: table.weights(),
                        purity_of: only_purity.then_some(wanted),
                    };
                    dispatch!(runtime.level, simd => panel::count::<_, R>(simd, panel, &question, counts, first_lane));
                }
                if every_class {
                    let (classes, subject) = (&by_class.places.classes, Subject::Rows { place: 0, mass });
                    loss.add_granules(
                        &Granule { classes, counts, nearest: None, subject },
                        set.len() * lanes,
                        sums,
                    );
                } else {
                    loss.add_cells(&cells, set.len() * lanes, &mut sums[0]);
                }
            }
        }
        for (set, sums) in sets.zip(sums.chunks(demands.sums)) {
            for (&(first, _, wanted), first_lane) in set.iter().zip((0..).step_by(lanes)) {
                let wanted = (0..lanes).filter(|lane| wanted >> lane & 1 == 1);
                round.totals.add_lanes(wanted.map(|lane| (first_lane + lane, first + lane)), sums);
            }
        }
        Ok(settled)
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
