//! The next condition of a rule. Histograms give it, but for the few bins whose rows must be looked at.

use std::ops::Range;

use super::Condition;
use super::bounds::{Bounds, Lead};
use super::close_up::{CloseUp, Level};
use super::gain::{Gain, Masses, beats, may_tie};
use super::histogram::{Counter, Group};
use crate::runtime::{Grow, Result};

/// So many cuts are ruled out at a time.
const STRIDE: usize = 16;

/// How attributes compete for the next condition. An ordered one always puts up its cut of most gain.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    /// LEM2 (Grzymala-Busse 1992): the most rows of the goal, then the fewest rows of the table.
    Coverage,
    /// The most information gain.
    Gain,
}

#[derive(Clone, Copy)]
struct Candidate {
    condition: Condition,
    goal: i64,
    gain: f64,
}

/// One attribute's condition of most gain, of those offered so far that may tie with `bar`. The first wins a tie.
struct Best {
    attribute: usize,
    gain: Gain,
    bar: f64,
    found: Option<Candidate>,
}

impl Best {
    #[inline(always)]
    fn offer(&mut self, low: u32, high: u32, kept: Masses) {
        if let Some(gain) = self.gain.of(kept, self.bar)
            && self.found.is_none_or(|best| beats(gain, best.gain))
        {
            let condition = Condition { attribute: self.attribute, low, high };
            (self.found, self.bar) =
                (Some(Candidate { condition, goal: kept.goal, gain }), gain.max(self.bar));
        }
    }

    /// Offers each cut between a code of the goal and one outside. `below` are the masses before the `levels`.
    fn offer_cuts(&mut self, levels: &[Level], mut below: Masses, present: Masses, last: u32) {
        for start in (0..levels.len()).step_by(STRIDE) {
            let levels = &levels[start..levels.len().min(start + STRIDE + 1)];
            let (mut kept, end) = (below, levels.iter().take(STRIDE).fold(below, |sum, level| sum + level.1));
            let keeps_low = self.gain.between(below, end, self.bar).is_some();
            let keeps_high = self.gain.between(present - end, present - below, self.bar).is_some();
            below = end;
            if !(keeps_low || keeps_high) {
                continue;
            }
            for pair in levels.windows(2) {
                let ((low, lower), (high, upper)) = (pair[0], pair[1]);
                let cut = (low + high - 1) / 2;
                kept = kept + lower;
                if keeps_low & (lower.goal > 0) & (upper.outside > 0) {
                    self.offer(0, cut, kept);
                }
                if keeps_high & (lower.outside > 0) & (upper.goal > 0) {
                    self.offer(cut + 1, last, present - kept);
                }
            }
        }
    }
}

/// The rows that a rule matches so far.
pub struct Matched<'a> {
    pub counter: &'a Counter<'a>,
    pub goal: &'a Group,
    pub outside: &'a Group,
}

impl Matched<'_> {
    /// `size` gives the mass of a condition's rows in the table.
    pub fn choose(
        &self,
        attributes: &[usize],
        choice: Choice,
        size: impl Fn(Condition) -> i64,
        close_up: &mut CloseUp,
    ) -> Result<Option<Condition>> {
        let Some(&any) = attributes.first() else { return Ok(None) };
        let every_bin = self.counter.bins[any].slots.len();
        let gain = Gain::new(if self.outside.masses.is_empty() {
            Masses::default()
        } else {
            self.below(any, every_bin)
        });
        let chosen = match choice {
            Choice::Gain => self.by_gain(attributes, gain, close_up)?,
            Choice::Coverage => self.by_coverage(attributes, gain, size, close_up)?,
        };
        Ok(chosen.map(|chosen| chosen.condition))
    }

    fn by_gain(&self, attributes: &[usize], gain: Gain, close_up: &mut CloseUp) -> Result<Option<Candidate>> {
        let (mut before, mut leads, mut chosen) = (Vec::new(), Vec::new(), None::<Candidate>);
        let bound = |bar, &attribute: &usize| self.bound(attribute, gain, bar, &mut before, &mut leads);
        let (mut bar, mut rest) = (attributes.iter().fold(0.0, bound), &mut leads[..]);
        for &attribute in attributes {
            self.counter.runtime.check()?;
            let own;
            (own, rest) =
                rest.split_at_mut(rest.iter().take_while(|lead| lead.attribute == attribute).count());
            if let Some(found) = self.most_gain(Best { attribute, gain, bar, found: None }, own, close_up)
                && chosen.is_none_or(|best| beats(found.gain, best.gain))
            {
                (chosen, bar) = (Some(found), found.gain.max(bar));
            }
        }
        Ok(chosen)
    }

    fn by_coverage(
        &self,
        attributes: &[usize],
        gain: Gain,
        size: impl Fn(Condition) -> i64,
        close_up: &mut CloseUp,
    ) -> Result<Option<Candidate>> {
        let (mut before, mut leads, mut chosen) = (Vec::new(), Vec::new(), None::<Candidate>);
        for &attribute in attributes {
            self.counter.runtime.check()?;
            let (bins, least) = (&self.counter.bins[attribute], chosen.map_or(1, |chosen| chosen.goal));
            let mut offer = |next: Candidate| {
                let is_rarer = |best: Candidate| size(next.condition) < size(best.condition);
                if chosen
                    .is_none_or(|best| next.goal > best.goal || (next.goal == best.goal && is_rarer(best)))
                {
                    chosen = Some(next);
                }
            };
            if bins.present.is_none() {
                let counts = (0..).zip(&self.goal.masses[bins.slots.clone()]);
                for (code, &goal) in counts.filter(|&(_, &goal)| goal >= least) {
                    offer(Candidate {
                        condition: Condition { attribute, low: code, high: code },
                        goal,
                        gain: 0.0,
                    });
                }
                continue;
            }
            leads.clear();
            let bar = self.bound(attribute, gain, 0.0, &mut before, &mut leads);
            let mut best = |leads: &mut [Lead]| {
                self.most_gain(Best { attribute, gain, bar, found: None }, leads, close_up)
            };
            // The cuts need no closer look if the attribute loses whichever of its conditions is best.
            if !bins.are_shared()
                || leads.iter().any(|lead| lead.most_goal >= least && may_tie(lead.most_gain, bar))
                || best(&mut []).is_some_and(|without_cuts| without_cuts.goal >= least)
            {
                best(&mut leads).into_iter().for_each(offer);
            }
        }
        Ok(chosen)
    }

    #[inline]
    fn masses(&self, attribute: usize) -> impl ExactSizeIterator<Item = Masses> {
        let slots = self.counter.bins[attribute].slots.clone();
        let pairs = self.goal.masses[slots.clone()].iter().zip(&self.outside.masses[slots]);
        pairs.map(|(&goal, &outside)| Masses { goal, outside })
    }

    fn below(&self, attribute: usize, bin: usize) -> Masses {
        self.masses(attribute).take(bin).fold(Masses::default(), |sum, masses| sum + masses)
    }

    /// Adds the leads of an attribute whose codes share bins, and gives the new bar.
    fn bound(
        &self,
        attribute: usize,
        gain: Gain,
        bar: f64,
        before: &mut Vec<Masses>,
        leads: &mut Vec<Lead>,
    ) -> f64 {
        let bins = &self.counter.bins[attribute];
        let Some(present) = bins.present.filter(|_| bins.are_shared()) else { return bar };
        let mut sum = Masses::default();
        before.clear();
        before.push(sum);
        before.extend(self.masses(attribute).take(present).map(|masses| {
            sum = sum + masses;
            sum
        }));
        Bounds { attribute, gain, before, bar, leads }.search()
    }

    fn most_gain(&self, mut best: Best, leads: &mut [Lead], close_up: &mut CloseUp) -> Option<Candidate> {
        let (attribute, bins) = (best.attribute, &self.counter.bins[best.attribute]);
        let ordered = bins.present.unwrap_or(0);
        let unordered = bins.codes(ordered..bins.slots.len());
        let has_work = !(bins.are_shared() && leads.is_empty() && unordered.is_empty());
        if has_work && let Some(last) = unordered.start.checked_sub(1) {
            let (present, bar) = (self.below(attribute, ordered), best.bar);
            let mut look_into = |run: Range<usize>| {
                close_up.levels.clear();
                let masses = self.masses(attribute).enumerate().take(run.end).skip(run.start);
                for (bin, masses) in masses.filter(|(_, masses)| !masses.is_empty()) {
                    match bins.codes(bin..bin + 1) {
                        codes if codes.len() == 1 => close_up.levels.add((codes.start, masses)),
                        _ => close_up.look(self.counter, attribute, bin, self.goal, self.outside),
                    }
                }
                best.offer_cuts(&close_up.levels, self.below(attribute, run.start), present, last);
            };
            if bins.are_shared() {
                runs(leads, bar).into_iter().for_each(look_into)
            } else {
                look_into(0..ordered)
            }
            best.offer(0, last, present);
        }
        unordered
            .zip(self.masses(attribute).skip(ordered))
            .for_each(|(code, kept)| best.offer(code, code, kept));
        best.found
    }
}

/// The bins of the leads that may tie with `bar`, in ascending runs.
fn runs(leads: &mut [Lead], bar: f64) -> Vec<Range<usize>> {
    leads.sort_unstable_by_key(|lead| lead.bins.start);
    let mut runs: Vec<Range<usize>> = Vec::new();
    for Lead { bins, .. } in leads.iter().filter(|lead| may_tie(lead.most_gain, bar)) {
        match runs.last_mut().filter(|run| bins.start <= run.end) {
            Some(run) => run.end = run.end.max(bins.end),
            None => runs.push(bins.clone()),
        }
    }
    runs
}
