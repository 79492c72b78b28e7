//! Taking conditions out of a grown rule: those that do nothing, and those that only fit noise.

use fearless_simd::dispatch;

use super::rows::rows_in;
use super::{Rows, Test, merged};
use crate::runtime::{Grow, Listed, Result, Runtime, filled, zeroed};
use crate::table::Weights;

/// A rule's quality is Cestnik's m-estimate of its confidence with this m, each condition counting as one error.
const DOUBT: f64 = 4.0;

/// Drops, first to last, each condition without which the rule matches no more rows of `outside`.
pub fn without_idle_conditions(mut rule: Vec<Test>, outside: &Rows) -> Vec<Test> {
    // For each condition, the rows outside of which it is the last to fail.
    let (mut left, mut last_failed) = (outside.clone(), Vec::new());
    for (_, rows) in rule.iter().rev() {
        last_failed.add(left.without(rows));
        left.keep(rows);
    }
    let mut admitted = outside.clone();
    rule.retain(|(_, rows)| {
        let shed = last_failed.pop();
        let is_needed = shed.is_some_and(|shed| shed.0.iter().zip(&admitted.0).any(|(a, b)| a & b != 0));
        if is_needed {
            admitted.keep(rows);
        }
        is_needed
    });
    rule
}

/// What a pruned rule must meet. Amounts are in rows.
#[derive(Clone, Copy)]
pub struct Pruning {
    pub min_support: f64,
    /// The least share of a rule's rows that are in its concept.
    pub min_confidence: f64,
    pub max_conditions: usize,
}

/// The mass of some rows in the goal, outside the concept, and in the concept.
type Split = [i64; 3];

#[inline(always)]
fn plus(first: Split, second: Split) -> Split {
    [first[0] + second[0], first[1] + second[1], first[2] + second[2]]
}

/// Judges the rules of one concept, of which `goal` is still to be covered.
pub struct Judge<'a> {
    pub pruning: Pruning,
    pub weights: &'a Weights,
    pub concept: &'a Rows,
    pub goal: &'a Rows,
    pub outside: &'a Rows,
    pub runtime: &'a Runtime,
}

impl Judge<'_> {
    /// Drops the least useful condition until none is left, and gives the places of the best worthy rule on the way.
    pub fn prune(&self, rule: &[Test]) -> Result<Option<Vec<usize>>> {
        let Pruning { min_support, min_confidence, max_conditions } = self.pruning;
        let mut stage = self.first_stage(rule)?;
        let [all_goal, all_outside, _] = self.sizes(stage.all);
        let prior = all_goal / (all_goal + all_outside);
        // Schwarz's price of a parameter, in nats: more rows offer more accidents to fit.
        let gain_per_condition = self.weights.sample_size.ln() / 2.0;
        // Rows that earlier rules cover count neither way.
        let quality = |matched: Split, conditions: usize| {
            let [new, wrong, _] = self.sizes(matched);
            (new + DOUBT * prior) / (new + wrong + DOUBT + conditions as f64)
        };
        let is_worthy = |matched: Split, conditions: usize| {
            let [new, wrong, right] = self.sizes(matched);
            // A class that has nearly all rows gains little from any rule, which then tells by what it keeps out.
            let is_telling = |gain: f64| gain >= gain_per_condition * conditions as f64;
            let kept_out = all_outside - wrong;
            let tells = is_telling(new * (new / (new + wrong) / prior).ln())
                || (prior > 0.5
                    && is_telling(kept_out * (kept_out / (kept_out + all_goal - new) / (1.0 - prior)).ln()));
            let meets_limits = right >= min_support && right / (right + wrong) >= min_confidence;
            tells && meets_limits && new > wrong && (conditions > 0 || wrong == 0.0)
        };

        let mut best: Option<(f64, Vec<usize>)> = None;
        loop {
            self.runtime.check()?;
            let (places, matched) = (&stage.places, stage.matched);
            let found = quality(matched, places.len());
            if best.as_ref().is_none_or(|(best, _)| found >= *best)
                && is_worthy(matched, places.len())
                && merged(places.iter().map(|&place| rule[place].0)).len() <= max_conditions
            {
                best = Some((found, places.clone()));
            }
            let qualities =
                stage.only_failing.iter().map(|&more| quality(plus(matched, more), places.len() - 1));
            let Some((least_useful, _)) = qualities.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else {
                return Ok(best.map(|(_, places)| places));
            };
            self.drop_condition(&mut stage, least_useful, rule);
        }
    }

    fn sizes(&self, split: Split) -> [f64; 3] {
        split.map(|mass| mass as f64 * (self.weights.sample_size / self.weights.total as f64))
    }

    /// Of the rows in the word at `place` of a set.
    #[inline(always)]
    fn split(&self, place: usize, word: u64) -> Split {
        let (goal, concept) = (word & self.goal.0[place], word & self.concept.0[place]);
        let (new, wrong) = (self.mass(place, goal), self.mass(place, word & self.outside.0[place]));
        [new, wrong, new + self.mass(place, concept & !goal)]
    }

    #[inline(always)]
    fn mass(&self, place: usize, word: u64) -> i64 {
        match self.weights.common_mass() {
            Some(mass) => mass * i64::from(word.count_ones()),
            None => rows_in(place, word).map(|row| self.weights.mass(row)).sum(),
        }
    }

    fn first_stage(&self, rule: &[Test]) -> Result<Stage> {
        let mut all = self.concept.clone();
        all.join(self.outside);
        let digits = rule.len().max(1).ilog2() as usize + 1;
        let mut stage = Stage {
            places: (0..rule.len()).listed(),
            failures: (0..digits).map(|_| Rows(zeroed(all.0.len()))).listed(),
            only_failing: filled([0; 3], rule.len()),
            matched: [0; 3],
            all: [0; 3],
        };
        let mut matched = all.clone();
        for (_, rows) in rule {
            self.runtime.check()?;
            matched.keep(rows);
            stage.count::<true>(all.without(rows));
        }
        dispatch!(self.runtime.level, _ => for (place, (&word, &matched)) in all.0.iter().zip(&matched.0).enumerate() {
            stage.all = plus(stage.all, self.split(place, word));
            stage.matched = plus(stage.matched, self.split(place, matched));
        });
        self.charge(&mut stage, all, rule);
        Ok(stage)
    }

    fn drop_condition(&self, stage: &mut Stage, which: usize, rule: &[Test]) {
        stage.matched = plus(stage.matched, stage.only_failing.remove(which));
        let mut failed = self.concept.clone();
        failed.join(self.outside);
        failed.remove(&rule[stage.places.remove(which)].1);
        stage.count::<false>(failed.clone());
        self.charge(stage, failed, rule);
    }

    /// Adds each of these rows that fails exactly one condition to that condition's account.
    fn charge(&self, stage: &mut Stage, mut rows: Rows, rule: &[Test]) {
        rows.keep(&stage.failures[0]);
        stage.failures[1..].iter().for_each(|digit| rows.remove(digit));
        dispatch!(self.runtime.level, _ => for (place, &word) in rows.0.iter().enumerate() {
            if word != 0 {
                for (account, &test) in stage.only_failing.iter_mut().zip(&stage.places) {
                    *account = plus(*account, self.split(place, word & !rule[test].1.0[place]));
                }
            }
        });
    }
}

/// A rule on its way down. Dropping a condition lets in the rows that fail no other, so each row is weighed once.
struct Stage {
    /// Of the conditions that are left.
    places: Vec<usize>,
    /// How many of them each row fails, as a set for each binary digit.
    failures: Vec<Rows>,
    /// For each of them, the rows that fail it alone.
    only_failing: Vec<Split>,
    matched: Split,
    all: Split,
}

impl Stage {
    /// Adds one failure to each of some rows, or takes one away.
    fn count<const UP: bool>(&mut self, mut carry: Rows) {
        for digit in &mut self.failures {
            for (digit, carry) in digit.0.iter_mut().zip(&mut carry.0) {
                *digit ^= *carry;
                *carry &= if UP { !*digit } else { *digit };
            }
        }
    }
}
