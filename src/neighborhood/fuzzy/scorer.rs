//! The scorer for rows that are alike by degrees.

use std::sync::OnceLock;

use super::line::Lines;
use super::panel::{Lot, Panel};
use super::round::Round;
use super::witness::Witnesses;
use super::{Combine, Fuzzy, Kernel};
use crate::neighborhood::Geometry;
use crate::relation::{Equivalence, LANES, Loss, Needs, Scorer, Totals, shared_prefix};
use crate::runtime::{Listed, Result, Runtime, copied, filled, once};
use crate::table::Member;

/// Rows that are tried against a ceiling first: too few for it to pay to put the others in order.
const PROBES: usize = 48;
/// Over fewer attributes than this, a tree finds the nearest rows about as soon as witnesses are heard.
const MANY_ATTRIBUTES: usize = 10;

pub struct FuzzyScorer<'a> {
    geometry: &'a Geometry<'a>,
    fuzzy: Fuzzy,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    added: Vec<usize>,
    /// For each row, a number of added attributes that is known to leave no row of another class similar to it.
    settled_by: Vec<u32>,
    panels: &'a [OnceLock<Panel>],
    /// Over the attributes added.
    witnesses: OnceLock<Witnesses>,
}

impl<'a> FuzzyScorer<'a> {
    pub fn new(geometry: &'a Geometry<'a>, fuzzy: Fuzzy, loss: &'a dyn Loss, runtime: &'a Runtime) -> Self {
        let count = geometry.axes.len().div_ceil(LANES);
        let panels = geometry.fuzzy_panels.get_or_init(|| (0..count).map(|_| OnceLock::new()).listed());
        let settled_by = filled(u32::MAX, geometry.table.rows());
        Self {
            geometry,
            fuzzy,
            loss,
            runtime,
            added: Vec::new(),
            settled_by,
            panels,
            witnesses: OnceLock::new(),
        }
    }

    /// The rows that a round on `attributes` must look at, and which of them it may find terms for.
    fn members(&self, attributes: &[usize]) -> (Vec<Member>, impl Fn(&Member) -> bool + use<'_, 'a>) {
        let (table, known) = (self.geometry.table, shared_prefix(attributes, &self.added) as u32);
        let (settled_by, reads_counts) = (&self.settled_by[..], self.loss.demands().reads_counts);
        let is_open = move |member: &Member| settled_by[member.row as usize] > known;
        // A settled row is nobody's enemy, but it still counts among the friends of open ones.
        let all = (0..table.rows() as u32).map(|row| table.member(row));
        (all.filter(|member| reads_counts || is_open(member)).listed(), is_open)
    }

    fn round<'b>(
        &'b self,
        attributes: &'b [usize],
        lots: &'b [Lot],
        kernel: Kernel,
        ceiling: f64,
    ) -> Round<'b> {
        let Self { geometry, loss, runtime, .. } = *self;
        Round { geometry, attributes, kernel, lots, loss, ceiling, runtime }
    }

    /// A quick number that the loss of `round` is at least, which is often enough to put it above its ceiling.
    fn least_loss(
        &self,
        round: &Round,
        members: &[Member],
        is_open: impl Fn(&Member) -> bool,
    ) -> Result<f64> {
        let Self { geometry, loss, runtime, .. } = *self;
        let (total, step) = (Totals::new(loss, 1), members.len().div_ceil(runtime.grain(PROBES)));
        let probes = members.iter().step_by(step).map(|member| member.row).listed();
        round.run(
            copied(members),
            |member| is_open(member) && probes.binary_search(&member.row).is_ok(),
            &total,
        )?;
        let least = total.losses(&[0])[0];
        let is_long_part =
            (runtime.grain(MANY_ATTRIBUTES)..self.added.len()).contains(&round.attributes.len());
        if least > round.ceiling || loss.demands().needs != Needs::Purity || !is_long_part {
            return Ok(least);
        }
        let kernel = Kernel::new(self.fuzzy, self.added.len());
        let witnesses = once(&self.witnesses, || Witnesses::new(geometry, &self.added, kernel, runtime))?;
        witnesses.least_loss(geometry, round.attributes, round.kernel, loss, runtime)
    }

    fn lots(&self, candidates: &[usize], kernel: Kernel) -> Result<Vec<Lot<'_>>> {
        let Self { geometry, runtime, .. } = *self;
        let mut wanted = filled(0u64, self.panels.len());
        candidates.iter().for_each(|candidate| wanted[candidate / LANES] |= 1 << (candidate % LANES));
        let needed =
            self.panels.iter().zip((0..).step_by(LANES)).zip(wanted).filter(|(_, wanted)| *wanted != 0);
        let unmade = needed.clone().filter(|((panel, _), _)| panel.get().is_none()).count();
        runtime.map(geometry.table.rows() * unmade * LANES, needed, |((panel, first), wanted)| {
            let attributes = first..geometry.axes.len().min(first + LANES);
            Ok(Lot::new(
                Some(once(panel, || Panel::new(geometry, attributes, runtime))?),
                first,
                wanted,
                kernel,
            ))
        })
    }

    fn lines(&self) -> Option<Lines<'a>> {
        Lines::new(self.geometry, self.fuzzy, self.loss, self.runtime)
    }
}

impl Scorer for FuzzyScorer<'_> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.added.push(attribute);
        self.witnesses.take();
        Ok(())
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        if self.added.is_empty()
            && let Some(lines) = self.lines()
        {
            return lines.losses(candidates);
        }
        let (totals, kernel) =
            (Totals::new(self.loss, self.geometry.axes.len()), Kernel::new(self.fuzzy, self.added.len() + 1));
        let (lots, (members, is_open)) = (self.lots(candidates, kernel)?, self.members(&self.added));
        let settled = self.round(&self.added, &lots, kernel, f64::INFINITY).run(members, is_open, &totals)?;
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
        if subset.len() == 1
            && let Some(lines) = self.lines()
        {
            return Ok(lines.losses(subset)?[0]);
        }
        let (total, kernel) = (Totals::new(self.loss, 1), Kernel::new(self.fuzzy, subset.len()));
        let (lots, (members, is_open)) = ([Lot::new(None, 0, 1, kernel)], self.members(subset));
        let round = self.round(subset, &lots, kernel, ceiling);
        let sums_bound_it = ceiling.is_finite() && self.loss.demands().needs != Needs::EveryClass;
        if sums_bound_it && members.len() > self.runtime.grain(4 * PROBES) {
            let least = self.least_loss(&round, &members, &is_open)?;
            if least > ceiling {
                return Ok(least);
            }
        }
        round.run(members, is_open, &total)?;
        Ok(total.losses(&[0])[0])
    }
}
