//! The scorer for rows that are alike by degrees.

use std::sync::OnceLock;

use super::gather::{Gatherer, Panel};
use super::{Combine, Fuzzy, Kernel, Tree, Walk, line};
use crate::neighborhood::Geometry;
use crate::relation::{Equivalence, LANES, Loss, Needs, Scorer, Tallies, Totals, shared_prefix};
use crate::runtime::{Result, Runtime};
use crate::table::Member;

pub struct FuzzyScorer<'a> {
    geometry: &'a Geometry<'a>,
    fuzzy: Fuzzy,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    added: Vec<usize>,
    /// For each row, a number of added attributes that is known to leave no row of another class similar to it.
    settled_by: Vec<u32>,
    panels: &'a [OnceLock<Panel>],
}

/// Candidates that are scored together: their panel, its first attribute, and the lanes that are wanted.
type Lot<'a> = (Option<&'a Panel>, usize, u64);

impl<'a> FuzzyScorer<'a> {
    pub fn new(geometry: &'a Geometry<'a>, fuzzy: Fuzzy, loss: &'a dyn Loss, runtime: &'a Runtime) -> Self {
        let count = geometry.axes.len().div_ceil(LANES);
        let panels = geometry.fuzzy_panels.get_or_init(|| (0..count).map(|_| OnceLock::new()).collect());
        Self {
            geometry,
            fuzzy,
            loss,
            runtime,
            added: Vec::new(),
            settled_by: vec![u32::MAX; geometry.table.rows()],
            panels,
        }
    }

    /// Adds the sums of `lots` on top of `attributes`, and returns the rows that those alone turn out to settle.
    /// With a finite `ceiling`, it stops once attribute 0 of `totals` is above it.
    fn score(
        &self,
        attributes: &[usize],
        kernel: Kernel,
        lots: &[Lot],
        totals: &Totals,
        ceiling: f64,
    ) -> Result<Vec<u32>> {
        let Self { geometry, loss, runtime, .. } = *self;
        let (table, demands) = (geometry.table, loss.demands());
        let known = shared_prefix(attributes, &self.added) as u32;
        let is_open = |member: &Member| self.settled_by[member.row as usize] > known;
        // A settled row is nobody's enemy, but it still counts among the friends of open ones.
        let all = (0..table.rows() as u32).map(|row| table.member(row));
        let members: Vec<Member> = all.filter(|member| demands.reads_counts || is_open(member)).collect();
        let queries = members.iter().filter(|member| is_open(member)).count();
        if queries == 0 {
            return Ok(Vec::new());
        }
        let tree = Tree::new(geometry, attributes, kernel, members, queries * lots.len(), runtime)?;
        let open: Vec<Member> = tree.members.iter().copied().filter(is_open).collect();

        let rows_per_task = (open.len() * lots.len() / 128).max(runtime.grain(32));
        let tasks =
            lots.iter().enumerate().flat_map(|lot| open.chunks(rows_per_task).map(move |rows| (lot, rows)));
        let settled = runtime.map(
            open.len() * lots.len() * 300,
            tasks,
            |((number, &(panel, first, wanted)), rows)| {
                let mut settled = Vec::new();
                if totals.exceeds(0, ceiling) {
                    return Ok(settled);
                }
                let mut gatherer = Gatherer::new(table, demands, kernel, panel, wanted);
                let (mut sums, mut walk) = (vec![Tallies::default(); demands.sums], Walk::default());
                for &member in rows {
                    runtime.check()?;
                    if !gatherer.score(&tree, member, &mut walk, loss, &mut sums, runtime) && number == 0 {
                        settled.push(member.row);
                    }
                }
                totals.add_lanes(
                    (0..LANES).filter(|lane| wanted >> lane & 1 == 1).map(|lane| (lane, first + lane)),
                    &sums,
                );
                Ok(settled)
            },
        )?;
        Ok(settled.concat())
    }

    fn lots(&self, candidates: &[usize]) -> Result<Vec<Lot<'_>>> {
        let Self { geometry, runtime, .. } = *self;
        let mut wanted = vec![0u64; self.panels.len()];
        candidates.iter().for_each(|candidate| wanted[candidate / LANES] |= 1 << (candidate % LANES));
        let needed =
            self.panels.iter().zip((0..).step_by(LANES)).zip(wanted).filter(|(_, wanted)| *wanted != 0);
        runtime.map(geometry.table.rows() * candidates.len(), needed, |((panel, first), wanted)| {
            if panel.get().is_none() {
                let built = Panel::new(geometry, first..geometry.axes.len().min(first + LANES), runtime)?;
                panel.get_or_init(|| built);
            }
            Ok((panel.get(), first, wanted))
        })
    }
}

impl Scorer for FuzzyScorer<'_> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.added.push(attribute);
        Ok(())
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        let Self { geometry, loss, runtime, .. } = *self;
        let (totals, kernel) =
            (Totals::new(loss, geometry.axes.len()), Kernel::new(self.fuzzy, self.added.len() + 1));
        if self.added.is_empty()
            && loss.demands().needs == Needs::Purity
            && geometry.table.decision.class_count > 1
        {
            let members = geometry.table.decision.members();
            runtime.map(members.len() * candidates.len() * 12, candidates, |&candidate| {
                totals.add(candidate, &[line::score(geometry, candidate, kernel, &members, loss, runtime)]);
                Ok(())
            })?;
            return Ok(totals.losses(candidates));
        }
        let settled = self.score(&self.added, kernel, &self.lots(candidates)?, &totals, f64::INFINITY)?;
        // Under a mean, one more attribute may make rows similar again.
        if self.fuzzy.combine != Combine::Mean {
            settled.iter().for_each(|&row| self.settled_by[row as usize] = self.added.len() as u32);
        }
        Ok(totals.losses(candidates))
    }

    fn loss_within(&self, subset: &[usize], ceiling: f64) -> Result<f64> {
        if subset.is_empty() {
            return Equivalence::new(self.geometry.table, self.loss, self.runtime).loss_of(&[]);
        }
        let total = Totals::new(self.loss, 1);
        self.score(subset, Kernel::new(self.fuzzy, subset.len()), &[(None, 0, 1)], &total, ceiling)?;
        Ok(total.losses(&[0])[0])
    }
}
