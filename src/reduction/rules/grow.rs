//! Growing one rule, a condition at a time, until it matches no row outside its concept.

use super::{Cells, Condition, Rows, Rule};
use crate::runtime::{Result, Runtime};
use crate::table::Weights;

/// How attributes compete for the next condition. An ordered one always puts up its cut of most gain.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    /// LEM2 (Grzymala-Busse 1992): the most rows of the goal, then the fewest rows of the table.
    Coverage,
    /// The most information gain (Quinlan 1990): p · ln(precision after / precision before).
    Gain,
}

/// Gains this close tie, so that the last bits of a logarithm decide nothing.
const TIE: f64 = 1e-9;

/// The rows of one code: the mass in the goal, and that outside the concept.
#[derive(Clone, Copy, Default)]
struct Level {
    code: u32,
    goal: i64,
    outside: i64,
}

#[derive(Clone, Copy)]
struct Candidate {
    condition: Condition,
    goal: i64,
    gain: f64,
}

fn beats(gain: f64, best: f64) -> bool {
    gain > best + TIE * best.abs()
}

pub struct Grower<'a> {
    pub cells: &'a Cells<'a>,
    weights: &'a Weights,
    choice: Choice,
    /// For each ordered attribute, the code of its missing cells, which follows all others.
    ordered: &'a [Option<u32>],
    /// For each attribute and code, and one more, the mass of the rows with a lower code.
    below: Vec<Vec<i64>>,
}

impl<'a> Grower<'a> {
    pub fn new(cells: &'a Cells, ordered: &'a [Option<u32>], weights: &'a Weights, choice: Choice) -> Self {
        let below = cells.columns.iter().map(|codes| {
            let mut below = vec![0; codes.iter().max().map_or(0, |&code| code as usize) + 2];
            (0..).zip(*codes).for_each(|(row, &code)| below[code as usize + 1] += weights.mass(row));
            (1..below.len()).for_each(|code| below[code] += below[code - 1]);
            below
        });
        Self { cells, weights, choice, ordered, below: below.collect() }
    }

    /// The rule falls short only where no attribute tells its rows apart.
    pub fn grow(&self, goal: &Rows, outside: &Rows, runtime: &Runtime) -> Result<Rule> {
        let (mut goal, mut outside) = (goal.with_masses(self.weights), outside.clone());
        let needs_gain = self.choice == Choice::Gain || self.ordered.iter().any(Option::is_some);
        let (mut rule, mut levels) = (Rule::new(), Vec::new());
        let mut is_spent = vec![false; self.ordered.len()];
        while !outside.is_empty() {
            let listed = if needs_gain { outside.with_masses(self.weights) } else { Vec::new() };
            let mut best: Option<Candidate> = None;
            for attribute in (0..is_spent.len()).filter(|&attribute| !is_spent[attribute]) {
                runtime.check()?;
                if self.choice == Choice::Coverage && self.ordered[attribute].is_none() {
                    self.tally(attribute, &goal, &[], &mut levels);
                    for &Level { code, goal, .. } in &levels {
                        let condition = Condition { attribute, low: code, high: code };
                        self.offer(Candidate { condition, goal, gain: 0.0 }, &mut best);
                    }
                } else {
                    self.tally(attribute, &goal, &listed, &mut levels);
                    if let Some(candidate) = most_gain(attribute, &levels, self.ordered[attribute]) {
                        self.offer(candidate, &mut best);
                    }
                }
            }
            let Some(Candidate { condition, .. }) = best else { break };
            let codes = self.cells.columns[condition.attribute];
            goal.retain(|&(row, _)| condition.holds(codes[row as usize]));
            outside.keep(&self.cells.rows_of(condition));
            is_spent[condition.attribute] = condition.low == condition.high;
            rule.push(condition);
        }
        Ok(rule)
    }

    #[inline]
    fn offer(&self, candidate: Candidate, best: &mut Option<Candidate>) {
        let size = |Condition { attribute, low, high }| {
            self.below[attribute][high as usize + 1] - self.below[attribute][low as usize]
        };
        let wins = best.as_ref().is_none_or(|best| match self.choice {
            Choice::Gain => beats(candidate.gain, best.gain),
            Choice::Coverage if candidate.goal != best.goal => candidate.goal > best.goal,
            Choice::Coverage => size(candidate.condition) < size(best.condition),
        });
        if wins {
            *best = Some(candidate);
        }
    }

    /// Fills `levels` with the codes that these rows have, in ascending order.
    fn tally(&self, attribute: usize, goal: &[(u32, i64)], outside: &[(u32, i64)], levels: &mut Vec<Level>) {
        let (codes, width) = (self.cells.columns[attribute], self.below[attribute].len() - 1);
        levels.clear();
        if width <= 8 * (goal.len() + outside.len()) {
            levels.extend((0..width as u32).map(|code| Level { code, goal: 0, outside: 0 }));
            goal.iter().for_each(|&(row, mass)| levels[codes[row as usize] as usize].goal += mass);
            outside.iter().for_each(|&(row, mass)| levels[codes[row as usize] as usize].outside += mass);
            levels.retain(|level| level.goal + level.outside > 0);
            return;
        }
        let level = |row: u32, goal, outside| Level { code: codes[row as usize], goal, outside };
        levels.extend(goal.iter().map(|&(row, mass)| level(row, mass, 0)));
        levels.extend(outside.iter().map(|&(row, mass)| level(row, 0, mass)));
        levels.sort_unstable_by_key(|level| level.code);
        levels.dedup_by(|next, first| {
            if next.code == first.code {
                first.goal += next.goal;
                first.outside += next.outside;
            }
            next.code == first.code
        });
    }
}

/// The best of an attribute's conditions that keep some of the goal and shed some row outside.
fn most_gain(attribute: usize, levels: &[Level], missing: Option<u32>) -> Option<Candidate> {
    let sums =
        |levels: &[Level]| levels.iter().fold((0, 0), |(p, n), level| (p + level.goal, n + level.outside));
    let (all_goal, all_outside) = sums(levels);
    let inverse_before = (all_goal + all_outside) as f64 / all_goal as f64;
    let mut best: Option<Candidate> = None;
    let mut offer = |low, high, goal: i64, outside: i64| {
        let ratio = goal as f64 / (goal + outside) as f64 * inverse_before;
        // As ln x ≤ x − 1, most candidates need no logarithm.
        let is_hopeless = best.is_some_and(|best| goal as f64 * (ratio - 1.0) < best.gain);
        if goal > 0 && outside < all_outside && !is_hopeless {
            let gain = if (ratio - 1.0).abs() < TIE { 0.0 } else { goal as f64 * ratio.ln() };
            if best.is_none_or(|best| beats(gain, best.gain)) {
                best = Some(Candidate { condition: Condition { attribute, low, high }, goal, gain });
            }
        }
    };
    let (present, unordered) = levels.split_at(levels.partition_point(|level| Some(level.code) < missing));
    if let Some(last) = missing.and_then(|missing| missing.checked_sub(1)) {
        let ((present_goal, present_outside), mut goal, mut outside) = (sums(present), 0, 0);
        for pair in present.windows(2) {
            (goal, outside) = (goal + pair[0].goal, outside + pair[0].outside);
            let cut = (pair[0].code + pair[1].code - 1) / 2;
            if pair[0].goal > 0 && pair[1].outside > 0 {
                offer(0, cut, goal, outside);
            }
            if pair[0].outside > 0 && pair[1].goal > 0 {
                offer(cut + 1, last, present_goal - goal, present_outside - outside);
            }
        }
        offer(0, last, present_goal, present_outside);
    }
    unordered.iter().for_each(|level| offer(level.code, level.code, level.goal, level.outside));
    best
}
