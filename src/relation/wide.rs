//! Scoring one attribute on its own, in time that does not grow with its number of values.

use super::counts::{Loss, Needs};
use super::partition::{Block, span};
use super::split::{Splitter, class_runs};
use super::tally::Tally;
use super::totals::Batch;
use crate::runtime::{Result, Runtime};
use crate::table::{Column, Member, Weights, with_codes};

/// The attribute's sums over `blocks`, were they split by it.
pub fn score(
    column: &Column,
    members: &[Member],
    blocks: &[Block],
    weights: &Weights,
    loss: &dyn Loss,
    runtime: &Runtime,
) -> Result<Vec<Tally>> {
    let mut batch = Batch::new(loss);
    if loss.demands().needs == Needs::EveryClass {
        let (mut splitter, mut sorted) = (Splitter::default(), Vec::new());
        for block in blocks {
            runtime.check()?;
            members[span(block)].clone_into(&mut sorted);
            splitter
                .split(&mut sorted, column)
                .iter()
                .for_each(|part| batch.push_block(&sorted[part.range.clone()], weights));
        }
        return Ok(batch.take());
    }
    let (mut sizes, mut in_class) = (vec![0; column.width()], vec![0; column.width()]);
    let mut codes: Vec<u32> = Vec::new();
    for block in blocks {
        runtime.check()?;
        let block = &members[span(block)];
        codes.clear();
        with_codes!(column, all => codes.extend(block.iter().map(|member| u32::from(all[member.row as usize]))));
        add_masses(block, &codes, weights, &mut sizes);
        let mut rest = &codes[..];
        for run in class_runs(block) {
            let codes = rest.split_off(..run.len()).unwrap_or_default();
            add_masses(run, codes, weights, &mut in_class);
            let mut emit = |code: usize| {
                let own = std::mem::take(&mut in_class[code]);
                if own > 0 {
                    batch.push(run[0].class, own, own, sizes[code]);
                }
            };
            if column.width() < codes.len() {
                (0..column.width()).for_each(emit);
            } else {
                codes.iter().for_each(|&code| emit(code as usize));
            }
        }
        if column.width() < codes.len() {
            sizes.fill(0);
        } else {
            codes.iter().for_each(|&code| sizes[code as usize] = 0);
        }
    }
    Ok(batch.take())
}

#[inline]
fn add_masses(members: &[Member], codes: &[u32], weights: &Weights, masses: &mut [i64]) {
    for (member, &code) in members.iter().zip(codes) {
        masses[code as usize] += weights.mass(member.row);
    }
}
