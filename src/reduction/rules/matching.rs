//! Which rules fire on which rows, and what they add up to.

use super::{Cells, Rows, Rule};
use crate::runtime::{Result, Runtime};
use crate::table::Decision;

const TILE: usize = 4096;

impl Cells<'_> {
    /// The class counts of each rule's rows, and last those of the rows with no rule.
    ///
    /// Weights that are not whole are scaled to average 1.
    pub fn count(&self, rules: &[Rule], decision: &Decision, runtime: &Runtime) -> Result<Vec<f64>> {
        let (weights, classes) = (&decision.weights, decision.class_count);
        let (mut masses, mut unmatched) = (vec![0; (rules.len() + 1) * classes], Rows::all(self.rows));
        for (place, masses) in masses.chunks_mut(classes).enumerate() {
            runtime.check()?;
            let rows = rules.get(place).map_or_else(|| unmatched.clone(), |rule| self.matched_by(rule));
            rows.for_each(|row| masses[decision.classes[row as usize] as usize] += weights.mass(row));
            unmatched.remove(&rows);
        }
        let unit = weights.sample_size / weights.total as f64;
        Ok(masses.into_iter().map(|mass| mass as f64 * unit).collect())
    }

    /// Each row with each rule that fires on it, by rule.
    pub fn firings(&self, rules: &[Rule], runtime: &Runtime) -> Result<Vec<[u32; 2]>> {
        let mut pairs = Vec::new();
        for (place, rule) in (0..).zip(rules) {
            runtime.check()?;
            self.matched_by(rule).for_each(|row| pairs.push([row, place]));
        }
        Ok(pairs)
    }

    /// For each row, the sum of the `votes` of the rules that fire, `classes` to a rule, and whether any does.
    ///
    /// Where none does, each rule votes by the share of its conditions that hold, to the power of `steepness`.
    pub fn vote(
        &self,
        rules: &[Rule],
        votes: &[f64],
        classes: usize,
        steepness: u32,
        runtime: &Runtime,
    ) -> Result<(Vec<f64>, Vec<bool>)> {
        let (mut sums, mut fired) = (vec![0.0; self.rows * classes], vec![false; self.rows]);
        let size = runtime.grain(TILE);
        let tiles = sums.chunks_mut(size * classes).zip(fired.chunks_mut(size)).enumerate();
        runtime.map(self.rows * rules.len(), tiles, |(place, (sums, fired))| {
            let range = place * size..place * size + fired.len();
            let tile =
                Cells::new(self.columns.iter().map(|codes| &codes[range.clone()]).collect(), fired.len());
            let mut add = |row: usize, votes: &[f64], share: f64| {
                sums[row * classes..].iter_mut().zip(votes).for_each(|(sum, vote)| *sum += share * vote);
            };
            for (rule, votes) in rules.iter().zip(votes.chunks(classes)) {
                runtime.check()?;
                tile.matched_by(rule).for_each(|row| {
                    fired[row as usize] = true;
                    add(row as usize, votes, 1.0);
                });
            }
            for row in (0..tile.rows).filter(|&row| !fired[row]) {
                runtime.check()?;
                for (rule, votes) in rules.iter().zip(votes.chunks(classes)) {
                    let held =
                        rule.iter().filter(|test| test.holds(tile.columns[test.attribute][row])).count();
                    let share = held as f64 / rule.len() as f64;
                    add(row, votes, (0..steepness).map(|_| share).product());
                }
            }
            runtime.report("matching rules", range.end, Some(self.rows));
            Ok(())
        })?;
        Ok((sums, fired))
    }
}
