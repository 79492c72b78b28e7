//! Sequential covering: rules for a concept until each of its rows has one.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::grow::Grower;
use super::histogram::Counter;
use super::prune::{Judge, Pruning, without_idle_conditions};
use super::{Cells, Choice, Rows, Rule, merged};
use crate::runtime::{Grow, Listed, Result, Runtime, zeroed};
use crate::table::Weights;

/// After this many rules that pruning finds worthless, what is left of a concept counts as noise.
const PATIENCE: usize = 8;

/// Rows to describe: exactly, unless there is `pruning`.
pub struct Concept {
    pub rows: Rows,
    pub pruning: Option<Pruning>,
}

/// The rules of each concept, or `None` once there are more than `most`. `ordered` marks the attributes that take cuts.
pub fn induce(
    cells: &Cells,
    ordered: &[bool],
    weights: &Weights,
    concepts: &[Concept],
    choice: Choice,
    most: usize,
    runtime: &Runtime,
) -> Result<Option<Vec<Vec<Rule>>>> {
    let found = AtomicUsize::new(0);
    let grower = Grower::new(Counter::new(cells, ordered, weights, runtime)?, choice)?;
    let of_concepts =
        runtime.map(cells.rows * ordered.len() * 20, concepts, |Concept { rows: concept, pruning }| {
            let (mut goal, outside) = grower.sides(concept)?;
            let (mut rules, mut failures) = (Vec::new(), 0);
            while goal.count > 0 && failures < PATIENCE {
                let grown =
                    without_idle_conditions(grower.grow(goal.clone(), outside.clone())?, &outside.rows);
                let judge = |pruning| Judge {
                    pruning,
                    weights,
                    concept,
                    goal: &goal.rows,
                    outside: &outside.rows,
                    runtime,
                };
                let whole = || (0..grown.len()).listed();
                let kept =
                    pruning.map_or_else(|| Ok(Some(whole())), |pruning| judge(pruning).prune(&grown))?;
                if let Some(places) = &kept {
                    rules.add(merged(places.iter().map(|&place| grown[place].0)));
                    let count = found.fetch_add(1, Ordering::Relaxed) + 1;
                    runtime.report("finding rules", count, None);
                    if count > most {
                        return Ok(None);
                    }
                } else {
                    failures += 1;
                }
                let mut covered = goal.rows.clone();
                kept.unwrap_or_else(whole).into_iter().for_each(|place| covered.keep(&grown[place].1));
                let left = goal.rows.without(&covered);
                grower.counter.narrow(&mut goal, left)?;
            }
            without_idle_rules(rules, cells, concept, runtime).map(Some)
        })?;
    Ok(of_concepts.into_iter().collect())
}

/// Drops, first to last, each rule whose rows of the concept the others cover too.
fn without_idle_rules(
    rules: Vec<Rule>,
    cells: &Cells,
    concept: &Rows,
    runtime: &Runtime,
) -> Result<Vec<Rule>> {
    let covered = |rule: &Rule| runtime.check().map(|()| cells.matched_by(rule).and(concept));
    let mut covers = zeroed::<u32>(cells.rows);
    for rule in &rules {
        covered(rule)?.for_each(|row| covers[row as usize] += 1);
    }
    let mut needed = Vec::new();
    for rule in rules {
        let (rows, mut is_needed) = (covered(&rule)?, false);
        rows.for_each(|row| is_needed |= covers[row as usize] == 1);
        if is_needed {
            needed.add(rule);
        } else {
            rows.for_each(|row| covers[row as usize] -= 1);
        }
    }
    Ok(needed)
}
