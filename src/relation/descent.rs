//! The sums of one subset, by splitting blocks depth first: they stay in cache, and a high loss shows early.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::counts::Loss;
use super::partition::Partition;
use super::split::{Splitter, is_mixed};
use super::tally::Tally;
use super::totals::{Batch, Totals};
use crate::runtime::{Grow, Result, Runtime};
use crate::table::{Member, Table};

pub struct Descent<'a> {
    table: &'a Table,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    total: Totals<'a>,
    ceiling: f64,
    /// The rows of all the blocks met, and how many it gives up at.
    effort: AtomicUsize,
    allowance: usize,
}

impl<'a> Descent<'a> {
    pub fn new(
        table: &'a Table,
        loss: &'a dyn Loss,
        ceiling: f64,
        allowance: usize,
        runtime: &'a Runtime,
    ) -> Self {
        Self { table, loss, runtime, total: Totals::new(loss, 1), ceiling, effort: 0.into(), allowance }
    }

    /// Of the partition's first `depth` attributes and then `attributes`, or a part of them whose loss is above
    /// the ceiling. Nothing if it gave up.
    pub fn sums(
        self,
        partition: &Partition,
        depth: usize,
        attributes: &[usize],
    ) -> Result<Option<Vec<Tally>>> {
        let rows = self.table.rows();
        let step = (rows / 256).max(self.runtime.grain(2048));
        self.runtime.map(rows, (0..rows).step_by(step), |start| {
            if self.is_over() {
                return Ok(());
            }
            self.run(partition.earlier_blocks(depth, start..rows.min(start + step)), attributes, true)
        })?;
        Ok((self.is_too_high() || !self.has_given_up()).then(|| self.total.into_sums()))
    }

    fn is_too_high(&self) -> bool {
        self.total.exceeds(0, self.ceiling)
    }

    fn has_given_up(&self) -> bool {
        self.effort.load(Ordering::Relaxed) > self.allowance
    }

    fn is_over(&self) -> bool {
        self.has_given_up() || self.is_too_high()
    }

    /// Adds the loss of `blocks`, split by all of `attributes`.
    fn run<'b>(
        &self,
        blocks: impl Iterator<Item = &'b [Member]>,
        attributes: &[usize],
        share: bool,
    ) -> Result<()> {
        let (mut members, mut pending) = (Vec::new(), Vec::new());
        for block in blocks {
            pending.add((members.len()..members.len() + block.len(), attributes));
            members.add_all(block.iter().copied());
        }
        // A large block is only cut into pieces here, which threads then share.
        let large = share && members.len() >= self.runtime.grain(16_384);
        let piece = if large { members.len() / 3 } else { 0 };
        let mut pieces = Vec::new();

        let (mut splitter, mut batch) = (Splitter::default(), Batch::new(self.loss));
        let (skips_pure, mut unreported, mut rows_seen) = (self.loss.demands().skips_pure, false, 0);
        // One mixed block often settles it, so the first is reported at once.
        let mut is_eager = self.ceiling.is_finite();
        while let Some((range, attributes)) = pending.pop() {
            let block = &mut members[range.clone()];
            match attributes {
                _ if block.len() < piece => pieces.add((range, attributes)),
                [attribute, rest @ ..] if block.len() > 1 => {
                    rows_seen += block.len();
                    for part in splitter.split(block, &self.table.columns[*attribute]) {
                        if !skips_pure || is_mixed(&block[part.range.clone()]) {
                            pending.add((range.start + part.range.start..range.start + part.range.end, rest));
                        }
                    }
                }
                _ => {
                    rows_seen += block.len();
                    block.sort_unstable_by_key(|member| member.class);
                    batch.push_block(block, self.table.weights());
                    unreported = true;
                }
            }
            if rows_seen >= 2048 || pending.is_empty() || (unreported && std::mem::take(&mut is_eager)) {
                if std::mem::take(&mut unreported) {
                    self.total.add(0, &batch.take());
                }
                self.runtime.check()?;
                self.effort.fetch_add(std::mem::take(&mut rows_seen), Ordering::Relaxed);
                if self.is_over() {
                    return Ok(());
                }
            }
        }
        drop(splitter);
        self.share(&members, &pieces)
    }

    fn share(&self, members: &[Member], pieces: &[(Range<usize>, &[usize])]) -> Result<()> {
        let lot = pieces.len().div_ceil(64).max(1);
        let lots = pieces.chunk_by(|a, b| a.1.len() == b.1.len()).flat_map(|alike| alike.chunks(lot));
        self.runtime.map(members.len() * 8, lots, |pieces| {
            if self.is_over() {
                return Ok(());
            }
            self.run(pieces.iter().map(|(range, _)| &members[range.clone()]), pieces[0].1, false)
        })?;
        Ok(())
    }
}
