//! Taking conditions out of a grown rule: those that do nothing, and those that only fit noise.

use super::{Cells, Rows, Rule, merged};
use crate::runtime::{Result, Runtime};
use crate::table::Weights;

/// A rule's quality is Cestnik's m-estimate of its confidence with this m, each condition counting as one error.
const DOUBT: f64 = 4.0;

/// Drops, first to last, each condition without which the rule matches no more rows of `outside`.
pub fn without_idle_conditions(rule: Rule, cells: &Cells, outside: &Rows) -> Rule {
    let mut from = vec![outside.clone()];
    for &condition in rule.iter().rev() {
        from.push(from[from.len() - 1].and(&cells.rows_of(condition)));
    }
    let (admitted, mut before) = (from.swap_remove(rule.len()), Rows::all(cells.rows));
    let needed = rule.into_iter().zip(from.iter().rev()).filter(|&(condition, after)| {
        let is_needed = before.and(after) != admitted;
        if is_needed {
            before.keep(&cells.rows_of(condition));
        }
        is_needed
    });
    needed.map(|(condition, _)| condition).collect()
}

/// What a pruned rule must meet. Amounts are in rows.
#[derive(Clone, Copy)]
pub struct Pruning {
    pub min_support: f64,
    /// The least share of a rule's rows that are in its concept.
    pub min_confidence: f64,
    pub max_conditions: usize,
}

/// Judges the rules of one concept, of which `goal` is still to be covered.
pub struct Judge<'a> {
    pub pruning: Pruning,
    pub weights: &'a Weights,
    pub concept: &'a Rows,
    pub goal: &'a Rows,
}

impl Judge<'_> {
    fn size(&self, rows: &Rows) -> f64 {
        rows.mass(self.weights) as f64 * (self.weights.sample_size / self.weights.total as f64)
    }

    /// Drops the least useful condition until none is left, and gives the best worthy rule on the way.
    pub fn prune(&self, mut rule: Rule, cells: &Cells, runtime: &Runtime) -> Result<Option<Rule>> {
        let Pruning { min_support, min_confidence, max_conditions } = self.pruning;
        let all = Rows::all(cells.rows);
        let (all_goal, all_outside) = (self.size(self.goal), self.size(&all.without(self.concept)));
        let prior = all_goal / (all_goal + all_outside);
        // Schwarz's price of a parameter, in nats: more rows offer more accidents to fit.
        let gain_per_condition = self.weights.sample_size.ln() / 2.0;
        // Rows that earlier rules cover count neither way.
        let new_and_wrong =
            |rows: &Rows| (self.size(&rows.and(self.goal)), self.size(&rows.without(self.concept)));
        let quality = |rows: &Rows, conditions: usize| {
            let (new, wrong) = new_and_wrong(rows);
            (new + DOUBT * prior) / (new + wrong + DOUBT + conditions as f64)
        };
        let is_worthy = |rows: &Rows, conditions: usize| {
            let ((new, wrong), right) = (new_and_wrong(rows), self.size(&rows.and(self.concept)));
            // A class that has nearly all rows gains little from any rule, which then tells by what it keeps out.
            let is_telling = |gain: f64| gain >= gain_per_condition * conditions as f64;
            let kept_out = all_outside - wrong;
            let tells = is_telling(new * (new / (new + wrong) / prior).ln())
                || (prior > 0.5
                    && is_telling(kept_out * (kept_out / (kept_out + all_goal - new) / (1.0 - prior)).ln()));
            let meets_limits = right >= min_support && right / (right + wrong) >= min_confidence;
            tells && meets_limits && new > wrong && (conditions > 0 || wrong == 0.0)
        };

        let mut sets: Vec<_> = rule.iter().map(|&condition| cells.rows_of(condition)).collect();
        let mut best: Option<(f64, Rule)> = None;
        loop {
            runtime.check()?;
            let mut from = vec![all.clone()];
            sets.iter().rev().for_each(|set| from.push(from[from.len() - 1].and(set)));
            let matched = from.swap_remove(rule.len());
            let found = quality(&matched, rule.len());
            if best.as_ref().is_none_or(|(best, _)| found >= *best)
                && merged(&rule).len() <= max_conditions
                && is_worthy(&matched, rule.len())
            {
                best = Some((found, rule.clone()));
            }
            let mut before = all.clone();
            let qualities = sets.iter().zip(from.iter().rev()).map(|(set, after)| {
                let without = quality(&before.and(after), rule.len() - 1);
                before.keep(set);
                without
            });
            let Some((least_useful, _)) = qualities.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else {
                return Ok(best.map(|(_, rule)| rule));
            };
            rule.remove(least_useful);
            sets.remove(least_useful);
        }
    }
}
