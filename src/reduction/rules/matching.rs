//! Which rules fire on which rows.

use super::{Cells, Rows, Rule};
use crate::runtime::{Grow, Result, Runtime, with_room, zeroed};
use crate::table::{Decision, counts_to_starts};

impl Cells<'_> {
    /// The class counts of each rule's rows, and last those of the rows with no rule.
    ///
    /// Weights that are not whole are scaled to average 1.
    pub fn count(&self, rules: &[Rule], decision: &Decision, runtime: &Runtime) -> Result<Vec<f64>> {
        let (weights, classes) = (&decision.weights, decision.class_count);
        let unit = weights.sample_size / weights.total as f64;
        let (mut counts, mut masses) = (with_room((rules.len() + 1) * classes), zeroed::<i64>(classes));
        let mut add = |rows: &Rows| {
            rows.for_each(|row| masses[decision.classes[row as usize] as usize] += weights.mass(row));
            counts.add_all(masses.iter_mut().map(|mass| std::mem::take(mass) as f64 * unit));
        };
        let mut unmatched = Rows::all(self.rows);
        for rule in rules {
            runtime.check()?;
            let rows = self.matched_by(rule);
            add(&rows);
            unmatched.remove(&rows);
        }
        add(&unmatched);
        Ok(counts)
    }

    /// Each row with each rule that fires on it, by row and then by rule. `None` if there are more than `most`.
    pub fn firings(&self, rules: &[Rule], most: usize, runtime: &Runtime) -> Result<Option<Vec<[u32; 2]>>> {
        let (mut next, mut total) = (zeroed::<u32>(self.rows), 0);
        for rule in rules {
            runtime.check()?;
            let rows = self.matched_by(rule);
            total += rows.count(runtime.level);
            if total > most.min(u32::MAX as usize) {
                return Ok(None);
            }
            rows.for_each(|row| next[row as usize] += 1);
        }
        counts_to_starts(&mut next);
        let mut pairs = zeroed(total);
        for (place, rule) in (0..).zip(rules) {
            runtime.check()?;
            self.matched_by(rule).for_each(|row| {
                pairs[next[row as usize] as usize] = [row, place];
                next[row as usize] += 1;
            });
        }
        Ok(Some(pairs))
    }

    /// For each row, the sum of the `amounts` of the rules that fire.
    pub fn pool(&self, rules: &[Rule], amounts: &[[f64; 2]], runtime: &Runtime) -> Result<Vec<[f64; 2]>> {
        let mut sums = zeroed::<[f64; 2]>(self.rows);
        for (rule, amounts) in rules.iter().zip(amounts) {
            runtime.check()?;
            self.matched_by(rule).for_each(|row| {
                let sums = &mut sums[row as usize];
                *sums = [sums[0] + amounts[0], sums[1] + amounts[1]];
            });
        }
        Ok(sums)
    }
}
