//! Under equivalence, one row for each block of all attributes, labelled so that the table is consistent.

use std::ops::Range;

use super::duties::Form;
use crate::relation::Blocks;
use crate::runtime::{Grow, Listed, Result, Runtime};
use crate::table::{Member, Table};

/// Class shares within this ratio are equal. Merging such blocks moves entropy or gini by about the square
/// of it, which is inside the slack that every search allows for rounding.
const SAME_SHARE: f64 = 1.0 + 3e-7;

/// The blocks that hold several classes.
#[derive(Default)]
struct Mixed {
    /// A row of each, and its part of `shares`.
    blocks: Vec<(u32, Range<usize>)>,
    shares: Vec<(u32, f64)>,
}

/// Two blocks must be told apart if their labels differ. The flag says whether all blocks are pure.
pub fn labelled_blocks(table: &Table, form: Form, runtime: &Runtime) -> Result<(Vec<Member>, bool)> {
    let columns = table.columns.iter().map(|column| &**column).listed();
    let (mut members, mut mixed, mut masses) = (Vec::new(), Mixed::default(), Vec::new());
    for lot in Blocks::new(&columns, table.rows(), runtime)?.lots(1 << 16) {
        runtime.check()?;
        lot.try_for_each(1, |rows| {
            let first = table.member(rows[0]);
            if rows[1..].iter().all(|&row| table.member(row).class == first.class) {
                members.add(first);
                return Ok(());
            }
            masses.clear();
            masses.add_all(rows.iter().map(|&row| (table.member(row).class, table.weights().mass(row))));
            mixed.push(first.row, &mut masses);
            Ok(())
        })?;
    }
    let is_consistent = mixed.blocks.is_empty();
    let groups = match form {
        Form::Shares => mixed.group_by_shares(runtime)?,
        Form::Pairs => (0..mixed.blocks.len()).map(|block| block..block + 1).listed(),
        Form::Purity | Form::Consistency => std::iter::once(0..mixed.blocks.len()).collect(),
    };
    for (group, class) in groups.into_iter().zip(table.decision.class_count as u32..) {
        members.add_all(mixed.blocks[group].iter().map(|&(row, _)| Member { row, class }));
    }
    members.sort_unstable_by_key(|member| member.row);
    Ok((members, is_consistent))
}

impl Mixed {
    fn push(&mut self, row: u32, masses: &mut [(u32, i64)]) {
        let sum = |masses: &[(u32, i64)]| masses.iter().map(|&(_, mass)| mass).sum::<i64>() as f64;
        masses.sort_unstable();
        let (start, total) = (self.shares.len(), sum(masses));
        self.shares.add_all(masses.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, sum(run) / total)));
        self.blocks.add((row, start..self.shares.len()));
    }

    /// Sorts the blocks into runs of equal shares, one class at a time.
    fn group_by_shares(&mut self, runtime: &Runtime) -> Result<Vec<Range<usize>>> {
        let (mut groups, mut pending) = (Vec::new(), vec![(0..self.blocks.len(), 0)]);
        while let Some((Range { mut start, end }, place)) = pending.pop() {
            runtime.check()?;
            let share = |block: &(u32, Range<usize>)| self.shares[block.1.clone()].get(place).copied();
            self.blocks[start..end]
                .sort_unstable_by_key(|block| share(block).map(|(class, share)| (class, share.to_bits())));
            while start < end {
                let least = share(&self.blocks[start]);
                let most = least.map(|(class, share)| (class, share * SAME_SHARE));
                let run =
                    start..start + self.blocks[start..end].partition_point(|block| share(block) <= most);
                start = run.end;
                if run.len() == 1 || least.is_none() {
                    groups.add(run);
                } else {
                    pending.add((run, place + 1));
                }
            }
        }
        Ok(groups)
    }
}
