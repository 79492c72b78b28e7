//! The sums of one subset from its columns alone, in time that does not hang on how they split the rows.

use super::counts::Loss;
use super::groups::Groups;
use super::packing::{combinations, for_each_combination};
use super::tally::Tally;
use super::totals::Batch;
use super::wide;
use crate::runtime::{Result, Runtime, zeroed};
use crate::table::{Member, Table};

/// Counting every combination of values pays while there are up to this many for each row, and in all.
const CELLS_PER_ROW: usize = 8;
const MAX_CELLS: usize = 1 << 22;

/// From the count of each class in each combination of values, if there are few enough.
pub fn dense_sums(
    table: &Table,
    subset: &[usize],
    loss: &dyn Loss,
    runtime: &Runtime,
) -> Result<Option<Vec<Tally>>> {
    let (decision, columns) = (&table.decision, subset.iter().map(|&attribute| &*table.columns[attribute]));
    if subset.is_empty() {
        return Ok(Some(sums_of(&decision.class_masses, decision.class_count, loss)));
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
    Ok(Some(sums_of(&counts, decision.class_count, loss)))
}

fn sums_of<T: Copy + Into<i64>>(masses: &[T], classes: usize, loss: &dyn Loss) -> Vec<Tally> {
    let (mut batch, least) = (Batch::new(loss), usize::from(loss.demands().skips_pure));
    for block in masses.chunks_exact(classes) {
        let counts = (0..).zip(block.iter().map(|&mass| mass.into())).filter(|&(_, mass)| mass > 0);
        if counts.clone().count() > least {
            batch.push_counts(counts);
        }
    }
    batch.take()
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
