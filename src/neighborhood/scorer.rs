//! The scorer for rows that need only be near. It picks the quickest way to each round's counts.

use std::sync::{Arc, Mutex, OnceLock};

use fearless_simd::dispatch;

use super::Geometry;
use super::found::{Neighbors, Sorting};
use super::index::{self, Index, Layout, Query};
use super::kept::Kept;
use super::panel::{self, Panel};
use super::rank::Rank;
use super::rows::{self, Asked, Outcome, Source, Task};
use super::sweep::{Crowd, Crowds};
use crate::relation::{Equivalence, LANES, Loss, Scorer, Totals, shared_prefix};
use crate::runtime::{Listed, Result, Runtime, filled, lock, once};
use crate::table::Member;

/// So many queries pay for ordering any number of rows.
const WORTH_ORDERING: usize = 4096;
/// The candidates of one task, whose panels should fit in cache.
const CANDIDATES_PER_TASK: usize = 8 * LANES;
/// About how many neighbors may be kept for the next round. The room for them is twice that.
const MOST_KEPT: usize = 3 << 20;

pub struct Neighborhood<'a, R> {
    geometry: &'a Geometry<'a>,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    added: Vec<usize>,
    /// For each row, a number of added attributes that is known to leave it no neighbor of another class.
    settled_by: Vec<u32>,
    /// A number of added attributes, and the neighbors that they leave to all open rows.
    kept: Option<(usize, Vec<Kept>)>,
    panels: &'a [OnceLock<Panel>],
    /// The latest, which most rounds can use again.
    layout: Mutex<Option<Arc<Layout<R>>>>,
}

/// One pass over the open rows, which scores `candidates` on top of `attributes`.
struct Round<'a> {
    attributes: &'a [usize],
    candidates: &'a [usize],
    totals: Totals<'a>,
    /// For a single candidate, the loss above which the rest of the round does not matter.
    ceiling: f64,
    /// Whether a later round may build on this one.
    is_followed: bool,
}

impl Round<'_> {
    fn is_over(&self) -> bool {
        self.totals.exceeds(self.candidates[0], self.ceiling)
    }
}

impl<'a, R: Rank> Neighborhood<'a, R> {
    pub fn new(geometry: &'a Geometry<'a>, loss: &'a dyn Loss, runtime: &'a Runtime) -> Self {
        let count = geometry.axes.len().div_ceil(panel::lanes::<R>(geometry));
        let panels = geometry.panels.get_or_init(|| (0..count).map(|_| OnceLock::new()).listed());
        let settled_by = filled(u32::MAX, geometry.table.rows());
        Self {
            geometry,
            loss,
            runtime,
            added: Vec::new(),
            settled_by,
            kept: None,
            panels,
            layout: Mutex::default(),
        }
    }

    /// Fills the round's totals. The outcomes cover all open rows, unless one has nothing kept.
    fn score(&self, round: &Round) -> Result<Vec<Outcome>> {
        let Self { geometry, runtime, .. } = *self;
        let known = shared_prefix(round.attributes, &self.added);
        if let Some((depth, kept)) = self.kept.as_ref().filter(|(depth, _)| *depth <= known) {
            let sources = kept.iter().map(|kept| {
                (
                    Source::Kept(kept, &round.attributes[*depth..]),
                    if round.is_followed { usize::MAX } else { 0 },
                )
            });
            return self.score_rows(round, &sources.listed());
        }
        let is_open = |settled_by: u32| settled_by as usize > known;
        let open_count = self.settled_by.iter().filter(|&&settled_by| is_open(settled_by)).count();
        if open_count == 0 {
            return Ok(Vec::new());
        }
        let layout = self.layout(round.attributes, open_count, round.ceiling.is_finite())?;
        let mut open = layout
            .members
            .iter()
            .copied()
            .filter(|member| is_open(self.settled_by[member.row as usize]))
            .listed();
        let index = Index::new(geometry, layout, round.attributes, runtime)?;
        if let Some(crowds) = Crowds::take(geometry, round.attributes, round.candidates, &mut open, runtime)?
        {
            self.score_crowds(round, &index, &crowds)?;
        }
        let has_crowds = open.len() < open_count;
        let room = if round.is_followed && !has_crowds { self.room_to_keep(&index, &open) } else { 0 };
        let lots = round.candidates.len().div_ceil(CANDIDATES_PER_TASK);
        let sources = open
            .chunks((open.len() * lots / 64).max(runtime.grain(64)))
            .map(|members| (Source::Index(&index, members), room * members.len()));
        let mut outcomes = self.score_rows(round, &sources.listed())?;
        outcomes.extend(has_crowds.then(Outcome::default));
        Ok(outcomes)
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

    /// How many neighbors each row may keep: none unless a few rows show that they are worth it.
    fn room_to_keep(&self, index: &Index<R>, open: &[Member]) -> usize {
        // A neighbor's leeway would have to be measured again.
        if self.geometry.metric.is_some() {
            return 0;
        }
        let worth = (self.geometry.table.rows() / 24 + 16).min(MOST_KEPT / open.len());
        let sorting = if rows::sorting(self.loss) == Sorting::EnemiesAlone {
            Sorting::EnemiesAlone
        } else {
            Sorting::FriendsApart
        };
        let (mut query, mut found) = (Query::default(), Neighbors::new(sorting, 0));
        let sample = open.iter().step_by(open.len().div_ceil(16));
        let (count, mut total) = (sample.len(), 0);
        for &member in sample {
            dispatch!(self.runtime.level, simd => index::find(simd, index, member, usize::MAX, &mut query, &mut found));
            total += found.lists().iter().map(|list| list.group().rows.len()).sum::<usize>();
            if total > worth * count {
                return 0;
            }
        }
        2 * worth
    }

    fn score_crowds(&self, round: &Round, index: &Index<R>, crowds: &Crowds) -> Result<()> {
        let Self { geometry, loss, runtime, .. } = *self;
        let lots = crowds.leaders.chunks(crowds.leaders.len().div_ceil(64));
        runtime.map(geometry.table.rows() * 12 * round.candidates.len(), lots, |leaders| {
            let mut found = Neighbors::new(Sorting::ByClass, geometry.table.decision.class_count);
            let mut query = Query::default();
            for &leader in leaders.iter().take_while(|_| !round.is_over()) {
                dispatch!(runtime.level, simd => index::find(simd, index, leader, usize::MAX, &mut query, &mut found));
                if found.enemy_count > 0 || !loss.demands().skips_pure {
                    found.sort_by_class();
let crowd = Crowd::new(geometry, &found, crowds, leader);
                    runtime.map(crowd.cost() * round.candidates.len(), round.candidates, |&candidate| {
                        round.totals.add(candidate, &crowd.score(candidate, loss));
                        Ok(())
                    })?;
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Each of `sources` comes with the room that it has to keep neighbors.
    fn score_rows(&self, round: &Round, sources: &[(Source<R>, usize)]) -> Result<Vec<Outcome>> {
        let Self { geometry, loss, runtime, .. } = *self;
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let panels = self.panels_of(round.candidates)?;
        let lots = panels.chunks(CANDIDATES_PER_TASK / panel::lanes::<R>(geometry)).enumerate();
        let tasks = lots.flat_map(|lot| sources.iter().map(move |source| (lot, source)));
        let rows: usize = sources.iter().map(|(source, _)| source.members().len()).sum();
        let mut outcomes =
            runtime.map(rows * (panels.len() + 1) * 80, tasks, |((lot, panels), (source, room))| {
                if round.is_over() {
                    return Ok(Outcome::default());
                }
                let task = Task { geometry, source, loss, totals: &round.totals, panels, runtime };
                dispatch!(runtime.level, simd => rows::score(simd, &task, if lot == 0 { *room } else { 0 }))
            })?;
        outcomes.truncate(sources.len());
        Ok(outcomes)
    }

    fn panels_of(&self, candidates: &[usize]) -> Result<Vec<Asked<'a>>> {
        let Self { geometry, runtime, panels, .. } = *self;
        let (lanes, mut wanted) = (panel::lanes::<R>(geometry), filled(0u64, panels.len()));
        candidates.iter().for_each(|candidate| wanted[candidate / lanes] |= 1 << (candidate % lanes));
        let needed = (0..wanted.len()).filter(|&index| wanted[index] != 0);
        let unbuilt = needed.clone().filter(|&index| panels[index].get().is_none()).count();
        runtime.map(unbuilt * geometry.table.rows() * lanes * 2, needed, |index| {
            let attributes = index * lanes..geometry.axes.len().min((index + 1) * lanes);
            let panel = once(&panels[index], || Panel::new::<R>(geometry, attributes, runtime))?;
            Ok(Asked { panel, first: index * lanes, wanted: wanted[index] })
        })
    }
}

impl<R: Rank> Scorer for Neighborhood<'_, R> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.added.push(attribute);
        Ok(())
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        if candidates.is_empty() {
            return Ok(Vec::new());
        }
        let (depth, totals) = (self.added.len(), Totals::new(self.loss, self.geometry.axes.len()));
        let round =
            Round { attributes: &self.added, candidates, totals, ceiling: f64::INFINITY, is_followed: true };
        let (outcomes, losses) = (self.score(&round)?, round.totals.losses(candidates));
        for &row in outcomes.iter().flat_map(|outcome| &outcome.settled) {
            self.settled_by[row as usize] = depth as u32;
        }
        let kept: Option<Vec<Kept>> = outcomes.into_iter().map(|outcome| outcome.kept).collect();
        self.kept =
            kept.map(|kept| (depth, kept.into_iter().filter(|kept| !kept.members.is_empty()).collect()));
        Ok(losses)
    }

    fn loss_within(&self, subset: &[usize], ceiling: f64) -> Result<f64> {
        let Some((&last, attributes)) = subset.split_last() else {
            return Equivalence::new(self.geometry.table, self.loss, self.runtime).loss_of(&[]);
        };
        let totals = Totals::new(self.loss, self.geometry.axes.len());
        let round = Round { attributes, candidates: &[last], totals, ceiling, is_followed: false };
        self.score(&round)?;
        Ok(round.totals.losses(&[last])[0])
    }
}
