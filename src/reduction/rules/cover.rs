//! Sequential covering: rules for a concept until each of its rows has one.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::grow::{Choice, Grower};
use super::prune::{Judge, Pruning, without_idle_conditions};
use super::{Cells, Rows, Rule, merged};
use crate::runtime::{Result, Runtime};
use crate::table::Weights;

/// After this many rules that pruning finds worthless, what is left of a concept counts as noise.
const PATIENCE: usize = 8;

/// Rows to describe: exactly, unless there is `pruning`.
pub struct Concept {
    pub rows: Rows,
    pub pruning: Option<Pruning>,
}

/// The rules of each concept. `ordered` has, for each attribute that takes cuts, the code of its missing cells.
pub fn induce(
    cells: &Cells,
    ordered: &[Option<u32>],
    weights: &Weights,
    concepts: &[Concept],
    choice: Choice,
    runtime: &Runtime,
) -> Result<Vec<Vec<Rule>>> {
    let (grower, found) = (Grower::new(cells, ordered, weights, choice), AtomicUsize::new(0));
    runtime.map(cells.rows * ordered.len() * 20, concepts, |concept| {
        let (outside, mut goal) = (Rows::all(cells.rows).without(&concept.rows), concept.rows.clone());
        let (mut rules, mut failures) = (Vec::new(), 0);
        while !goal.is_empty() {
            let grown = without_idle_conditions(grower.grow(&goal, &outside, runtime)?, cells, &outside);
            let rule = match concept.pruning {
                None => grown,
                Some(pruning) => {
                    let judge = Judge { pruning, weights, concept: &concept.rows, goal: &goal };
                    let Some(rule) = judge.prune(grown.clone(), cells, runtime)? else {
                        failures += 1;
                        if failures == PATIENCE {
                            break;
                        }
                        goal.remove(&cells.matched_by(&grown));
                        continue;
                    };
                    rule
                }
            };
            goal.remove(&cells.matched_by(&rule));
            rules.push(merged(&rule));
            runtime.report("finding rules", found.fetch_add(1, Ordering::Relaxed) + 1, None);
        }
        without_idle_rules(rules, &grower, concept, runtime)
    })
}

/// Drops, first to last, each rule whose rows of the concept the others cover too.
fn without_idle_rules(
    rules: Vec<Rule>,
    grower: &Grower,
    concept: &Concept,
    runtime: &Runtime,
) -> Result<Vec<Rule>> {
    let covered = |rule: &Rule| runtime.check().map(|()| grower.cells.matched_by(rule).and(&concept.rows));
    let mut covers = vec![0_u32; grower.cells.rows];
    for rule in &rules {
        covered(rule)?.for_each(|row| covers[row as usize] += 1);
    }
    let mut needed = Vec::new();
    for rule in rules {
        let (rows, mut is_needed) = (covered(&rule)?, false);
        rows.for_each(|row| is_needed |= covers[row as usize] == 1);
        if is_needed {
            needed.push(rule);
        } else {
            rows.for_each(|row| covers[row as usize] -= 1);
        }
    }
    Ok(needed)
}
