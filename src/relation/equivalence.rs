//! The scorer for rows that must agree exactly (Pawlak 1982).

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::counts::Loss;
use super::partition::{Block, Partition, lots};
use super::small::SmallTerms;
use super::split::{Splitter, is_mixed};
use super::tally::Tally;
use super::tiles::{self, Tile};
use super::totals::{Batch, Totals};
use super::{Scorer, shared_prefix, wide};
use crate::runtime::{Result, Runtime, once};
use crate::table::{Member, Table};

pub struct Equivalence<'a> {
    table: &'a Table,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    added: Vec<usize>,
    partition: Partition,
    /// Made for the first round of candidates.
    plan: Arc<OnceLock<Plan>>,
    small_terms: OnceLock<Option<SmallTerms>>,
}

/// The tiles, and the attributes scored alone.
pub type Plan = (Vec<Tile>, Vec<usize>);

enum Task<'a> {
    Tile(&'a Tile, &'a [Block]),
    Alone(usize),
}

impl<'a> Equivalence<'a> {
    pub fn new(table: &'a Table, loss: &'a dyn Loss, runtime: &'a Runtime) -> Self {
        Self {
            table,
            loss,
            runtime,
            added: Vec::new(),
            partition: Partition::new(&table.decision, loss.demands().skips_pure),
            plan: Arc::default(),
            small_terms: OnceLock::new(),
        }
    }

    /// Keeps the plan where other scorers of the same table and loss find it.
    pub fn sharing(self, plan: &Arc<OnceLock<Plan>>) -> Self {
        Self { plan: plan.clone(), ..self }
    }

    /// The sums of `subset`, or, once its loss is sure to be above `ceiling`, a part of them that shows it.
    pub fn sums_within(&self, subset: &[usize], ceiling: f64) -> Result<Vec<Tally>> {
        let depth = shared_prefix(subset, &self.added);
        let (rows, runtime) = (self.table.rows(), self.runtime);
        let total = Totals::new(self.loss, 1);
        let descent = Descent { table: self.table, loss: self.loss, runtime, total: &total, ceiling };
        let step = (rows / 256).max(runtime.grain(2048));
        runtime.map(rows, (0..rows).step_by(step), |start| {
            if descent.is_over() {
                return Ok(());
            }
            let (mut members, mut blocks) = (Vec::new(), Vec::new());
            for block in self.partition.earlier_blocks(depth, start..rows.min(start + step)) {
                blocks.push(members.len()..members.len() + block.len());
                members.extend_from_slice(block);
            }
            descent.run(&mut members, blocks, &subset[depth..], true)
        })?;
        Ok(total.into_sums())
    }

    /// The sums of each candidate together with the attributes added.
    pub fn totals_with(&mut self, candidates: &[usize]) -> Result<Totals<'a>> {
        let Self { table, loss, runtime, .. } = *self;
        let (tiles, alone) = once(&self.plan, || tiles::plan(table, loss.demands(), runtime))?;
        let Partition { members, open, .. } = &self.partition;
        let mut wanted = vec![false; table.columns.len()];
        candidates.iter().for_each(|&attribute| wanted[attribute] = true);

        // Many tiles are tasks enough, and a whole tile stays in one core's cache.
        let lots: Vec<&[Block]> = if tiles.len() >= 64 { vec![open] } else { lots(open, runtime).collect() };
        let alone =
            alone.iter().filter(|&&attribute| wanted[attribute]).map(|&attribute| Task::Alone(attribute));
        let tiled = tiles.iter().filter(|tile| tile.attributes.iter().any(|&attribute| wanted[attribute]));
        let tiled = tiled.flat_map(|tile| lots.iter().map(move |blocks| Task::Tile(tile, blocks)));
        let cost = (self.partition.open_rows() + 200 * open.len()) * table.columns.len().div_ceil(32);
        let totals = Totals::new(loss, table.columns.len());
        let small_terms = self.small_terms.get_or_init(|| SmallTerms::new(loss, table.weights()));
        runtime.map(cost, alone.chain(tiled), |task| {
            match task {
                Task::Tile(tile, blocks) => {
                    let mut rest = blocks.to_vec();
                    if let Some(terms) = small_terms {
                        totals.add_each(&tile.attributes, &terms.score(tile, members, blocks, runtime)?);
                        rest.retain(|block| !SmallTerms::covers(block));
                    }
                    if !rest.is_empty() {
                        let tallies = tile.score(members, &rest, table.weights(), loss, runtime)?;
                        totals.add_lanes(tile.attributes.iter().copied().enumerate(), &tallies);
                    }
                }
                Task::Alone(attribute) => {
                    let column = &table.columns[attribute];
                    totals
                        .add(attribute, &wide::score(column, members, open, table.weights(), loss, runtime)?);
                }
            }
            Ok(())
        })?;
        if !loss.demands().skips_pure {
            let mut lone = Batch::new(loss);
            self.partition.closed().for_each(|member| lone.push_block(&[*member], table.weights()));
            let lone = lone.take();
            candidates.iter().for_each(|&attribute| totals.add(attribute, &lone));
        }
        Ok(totals)
    }
}

impl Scorer for Equivalence<'_> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.added.push(attribute);
        self.partition.refine(&self.table.columns[attribute], self.runtime)
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        Ok(self.totals_with(candidates)?.losses(candidates))
    }

    fn loss_within(&self, subset: &[usize], ceiling: f64) -> Result<f64> {
        Ok(self.loss.loss(&self.sums_within(subset, ceiling)?))
    }

    fn partition(&self) -> Option<&Partition> {
        Some(&self.partition)
    }
}

/// Splits blocks depth first, so that they stay in cache and a loss above the ceiling shows early.
struct Descent<'a> {
    table: &'a Table,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    total: &'a Totals<'a>,
    ceiling: f64,
}

impl Descent<'_> {
    fn is_over(&self) -> bool {
        self.total.exceeds(0, self.ceiling)
    }

    /// Adds the loss of the `blocks` of `members`, split by all of `attributes`.
    fn run(
        &self,
        members: &mut [Member],
        blocks: Vec<Range<usize>>,
        attributes: &[usize],
        share: bool,
    ) -> Result<()> {
        // A large block is only cut into pieces here, which threads then share.
        let large = share && members.len() >= self.runtime.grain(16_384);
        let piece = if large { members.len() / 3 } else { 0 };
        let mut pieces = Vec::new();

        let mut pending: Vec<_> = blocks.into_iter().map(|block| (block, attributes)).collect();
        let (mut splitter, mut batch) = (Splitter::default(), Batch::new(self.loss));
        let (skips_pure, mut unreported, mut rows_seen) = (self.loss.demands().skips_pure, false, 0);
        // One mixed block often settles it, so the first is reported at once.
        let mut is_eager = self.ceiling.is_finite();
        while let Some((range, attributes)) = pending.pop() {
            let block = &mut members[range.clone()];
            rows_seen += block.len();
            match attributes {
                _ if block.len() < piece => pieces.push((range, attributes)),
                [attribute, rest @ ..] if block.len() > 1 => {
                    for part in splitter.split(block, &self.table.columns[*attribute]) {
                        if !skips_pure || is_mixed(&block[part.range.clone()]) {
                            pending
                                .push((range.start + part.range.start..range.start + part.range.end, rest));
                        }
                    }
                }
                _ => {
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
                if self.is_over() {
                    return Ok(());
                }
                rows_seen = 0;
            }
        }
        self.share(members, pieces)
    }

    fn share(&self, members: &[Member], pieces: Vec<(Range<usize>, &[usize])>) -> Result<()> {
        let lot = pieces.len().div_ceil(64).max(1);
        let lots = pieces.chunk_by(|a, b| a.1.len() == b.1.len()).flat_map(|alike| alike.chunks(lot));
        self.runtime.map(members.len() * 8, lots, |pieces| {
            if self.is_over() {
                return Ok(());
            }
            let (mut copied, mut blocks) = (Vec::new(), Vec::new());
            for (range, _) in pieces {
                blocks.push(copied.len()..copied.len() + range.len());
                copied.extend_from_slice(&members[range.clone()]);
            }
            self.run(&mut copied, blocks, pieces[0].1, false)
        })?;
        Ok(())
    }
}
