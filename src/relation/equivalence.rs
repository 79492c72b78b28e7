//! The scorer for rows that must agree exactly (Pawlak 1982).

use std::sync::{Arc, OnceLock};

use super::counts::{Loss, Needs};
use super::descent::Descent;
use super::lookup::TermTable;
use super::partition::{Block, Partition, lots};
use super::tally::Tally;
use super::tiles::{Tile, Tiling};
use super::totals::{Batch, Totals};
use super::{Scorer, flat, large, shared_prefix, small, wide};
use crate::runtime::{Grow, Listed, Result, Runtime, copied, once, zeroed};
use crate::table::{Member, Table, with_codes};

/// Up to here, numbering all rows at once stays within the cache.
const FEW_ROWS: usize = 1 << 18;

pub struct Equivalence<'a> {
    table: &'a Table,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    added: Vec<usize>,
    /// It lacks the last attribute added until a round needs its blocks. After the last round none does.
    partition: Partition,
    plan: Arc<Plan>,
}

/// What is made when first needed, and then serves all rounds.
#[derive(Default)]
pub struct Plan {
    tiling: OnceLock<Tiling>,
    terms: OnceLock<Option<TermTable>>,
    /// All rows by class, for subsets that are scored in one pass.
    members: OnceLock<Vec<Member>>,
}

enum Task<'a> {
    Tile(&'a Tile, &'a [Block]),
    Alone(usize),
}

impl<'a> Equivalence<'a> {
    pub fn new(table: &'a Table, loss: &'a dyn Loss, runtime: &'a Runtime) -> Self {
        let partition = Partition::new(&table.decision, loss.demands().skips_pure);
        Self { table, loss, runtime, added: Vec::new(), partition, plan: Arc::default() }
    }

    /// Keeps the plan where other scorers of the same table and loss find it.
    pub fn sharing(self, plan: &Arc<Plan>) -> Self {
        Self { plan: plan.clone(), ..self }
    }

    fn catch_up(&mut self) -> Result<()> {
        let pending = self.added.get(self.partition.depth());
        pending.map_or(Ok(()), |&last| self.partition.refine(&self.table.columns[last], self.runtime))
    }

    /// The sums of `subset`, or, once its loss is sure to be above `ceiling`, a part of them that shows it.
    pub fn sums_within(&self, subset: &[usize], ceiling: f64) -> Result<Vec<Tally>> {
        let Self { table, loss, runtime, .. } = *self;
        let terms = self.plan.terms.get().and_then(Option::as_ref);
        if let Some(sums) = flat::dense_sums(table, subset, loss, terms, runtime)? {
            return Ok(sums);
        }
        // Splitting blocks is quickest while they soon turn pure, or the first mixed one settles the question.
        // Where they shed only a few rows at a time, it is given up for one pass over the whole subset.
        let depth = shared_prefix(subset, &self.added).min(self.partition.depth());
        let may_end_early = loss.demands().needs != Needs::EveryClass
            && ceiling < loss.loss(&[Tally::default()]) + 1.0 / table.rows() as f64;
        let passes = if may_end_early || table.rows() > FEW_ROWS { 2 + table.rows().ilog2() / 2 } else { 3 };
        let allowance = table.rows() * (passes as usize + subset.len() / 32);
        if may_end_early || self.partition.effort(depth..subset.len()) <= allowance {
            let descent = Descent::new(table, loss, ceiling, allowance, runtime);
            if let Some(sums) = descent.sums(&self.partition, depth, &subset[depth..])? {
                return Ok(sums);
            }
        }
        flat::sums(table, self.plan.members.get_or_init(|| table.decision.members()), subset, loss, runtime)
    }

    /// A tiling of only the `candidates`, if they are so few that it pays for this one round.
    fn own_tiling(&self, candidates: &[usize]) -> Result<Option<Tiling>> {
        let (table, share) = (self.table, self.table.columns.len() / candidates.len().max(1));
        // A tile is made of all rows, however few are open.
        Ok(if share >= 2 && 16 * self.partition.open_rows() >= table.rows() {
            Some(Tiling::new(table, candidates, self.loss.demands(), self.runtime)?)
        } else {
            (share >= 8).then(|| Tiling { tiles: Vec::new(), alone: copied(candidates) })
        })
    }

    /// The sums of each candidate together with the attributes added.
    pub fn totals_with(&mut self, candidates: &[usize]) -> Result<Totals<'a>> {
        self.catch_up()?;
        let Self { table, loss, runtime, .. } = *self;
        let (demands, weights, attributes) = (loss.demands(), table.weights(), table.columns.len());
        let own = self.own_tiling(candidates)?;
        let whole = || Tiling::new(table, &(0..attributes).listed(), demands, runtime);
        let Tiling { tiles, alone } = own.as_ref().map_or_else(|| once(&self.plan.tiling, whole), Ok)?;
        let terms = self.plan.terms.get_or_init(|| TermTable::new(table, loss));
        let Partition { members, open, .. } = &self.partition;
        let mut wanted: Vec<bool> = zeroed(attributes);
        candidates.iter().for_each(|&attribute| wanted[attribute] = true);

        // Many tiles are tasks enough, and a whole tile stays in one core's cache.
        let least_effort =
            if tiles.len() >= 64 { usize::MAX } else { runtime.grain(2048 + 16 * demands.sums) };
        let lots: Vec<&[Block]> = lots(open, least_effort).collect();
        let alone =
            alone.iter().filter(|&&attribute| wanted[attribute]).map(|&attribute| Task::Alone(attribute));
        let tiled = tiles.iter().filter(|tile| tile.attributes.iter().any(|&attribute| wanted[attribute]));
        let tiled = tiled.flat_map(|tile| lots.iter().map(move |blocks| Task::Tile(tile, blocks)));
        let cost = (self.partition.open_rows() + 200 * open.len()) * candidates.len().div_ceil(32);
        let totals = Totals::new(loss, attributes);
        runtime.map(cost, alone.chain(tiled), |task| {
            match task {
                Task::Tile(tile, blocks) => {
                    let look_up = |terms| {
                        small::score(tile, &wanted, (members, blocks), terms, demands.skips_pure, runtime)
                    };
                    let small = terms.as_ref().map(look_up).transpose()?;
                    small.iter().for_each(|small| totals.add_each(&tile.attributes, &small.sums));
                    let rest = small.as_ref().map_or(blocks, |small| &small.rest);
                    if !rest.is_empty() {
                        let sums = large::score(tile, members, rest, weights, loss, runtime)?;
                        totals.add_lanes(tile.attributes.iter().copied().enumerate(), &sums);
                    }
                }
                Task::Alone(attribute) => {
                    let column = &table.columns[attribute];
                    let sums = with_codes!(column, codes =>
                        wide::score(codes, column.width(), members, open, weights, loss, runtime)?);
                    totals.add(attribute, &sums);
                }
            }
            Ok(())
        })?;
        if !demands.skips_pure {
            let mut lone = Batch::new(loss);
            self.partition.closed().for_each(|member| lone.push_pure(member.class, weights.mass(member.row)));
            let lone = lone.take();
            candidates.iter().for_each(|&attribute| totals.add(attribute, &lone));
        }
        Ok(totals)
    }
}

impl Scorer for Equivalence<'_> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.catch_up()?;
        self.added.add(attribute);
        Ok(())
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        Ok(self.totals_with(candidates)?.losses(candidates))
    }

    fn loss_within(&self, subset: &[usize], ceiling: f64) -> Result<f64> {
        Ok(self.loss.loss(&self.sums_within(subset, ceiling)?))
    }

    fn partition(&self) -> Option<&Partition> {
        (self.partition.depth() == self.added.len()).then_some(&self.partition)
    }
}
