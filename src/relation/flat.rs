//! The sums of one subset from its columns alone, in time that does not hang on how they split the rows.

use super::counts::Loss;
use super::groups::Groups;
use super::lookup::TermTable;
use super::packing::{combinations, for_each_combination};
use super::tally::Tally;
use super::totals::Batch;
use super::wide;
use crate::runtime::{Result, Runtime, filled, zeroed};
use crate::table::{Member, Table};

/// Counting every combination of values pays while there are up to this many for each row, and in all.
const CELLS_PER_ROW: usize = 8;
const MAX_CELLS: usize = 1 << 22;

/// From the count of each class in each combination of values, if there are few enough. `terms` only save time.
pub fn dense_sums(
    table: &Table,
    subset: &[usize],
    loss: &dyn Loss,
    terms: Option<&TermTable>,
    runtime: &Runtime,
) -> Result<Option<Vec<Tally>>> {
    let (decision, columns) = (&table.decision, subset.iter().map(|&attribute| &*table.columns[attribute]));
    let mut batch = Batch::new(loss);
    if subset.is_empty() {
        push(&mut batch, decision.class_masses.iter().copied());
        return Ok(Some(batch.take()));
    }
    let most = MAX_CELLS.min(CELLS_PER_ROW * table.rows()) / decision.class_count;
    let Some(blocks) =
        combinations(columns.clone(), most).filter(|_| decision.weights.common_mass().is_some())
    else {
        return Ok(None);
    };
    let mut counts: Vec<u32> = zeroed(blocks * decision.class_count);
    for_each_combination(columns, table.rows(), runtime, |start, blocks| {
        for (&block, &class) in blocks.iter().zip(&decision.classes[start..]) {
            counts[block as usize * decision.class_count + class as usize] += 1;
        }
    })?;
    let mut sums = filled(Tally::default(), loss.demands().sums);
    for block in counts.chunks_exact(decision.class_count) {
        if !terms.is_some_and(|terms| terms.add_block(block, &mut sums)) {
            push(&mut batch, block.iter().map(|&count| count.into()));
        }
    }
    sums.iter_mut().zip(batch.take()).for_each(|(sum, rest)| *sum = *sum + rest);
    Ok(Some(sums))
}

/// A block, from the mass of every class.
fn push(batch: &mut Batch, masses: impl Iterator<Item = i64> + Clone) {
    let counts = (0..).zip(masses).filter(|&(_, mass)| mass > 0);
    match (counts.clone().nth(1), counts.clone().next()) {
        (Some(_), _) => batch.push_counts(counts),
        (None, Some((class, mass))) => batch.push_pure(class, mass),
        (None, None) => {}
    }
}

/// By numbering the blocks, and scoring those numbers as one attribute. `members` are all rows, by class.
pub fn sums(
    table: &Table,
    members: &[Member],
    subset: &[usize],
    loss: &dyn Loss,
    runtime: &Runtime,
) -> Result<Vec<Tally>> {
    let Groups { numbers, firsts } = Groups::new(&super::columns(table, subset), table.rows(), runtime)?;
    let all = 0..table.rows() as u32;
    wide::score(&numbers, firsts.len(), members, &[all], table.weights(), loss, runtime)
}
