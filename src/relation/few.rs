//! The equivalence scorer for a run that draws a few candidates each round, and should pay for only those.

use std::ops::Add;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::counts::Loss;
use super::lookup::{SMALL, TermTable};
use super::partition::Partition;
use super::strip::{self, Strip};
use super::tally::Tally;
use super::totals::Batch;
use super::{Equivalence, Scorer, wide};
use crate::runtime::{Result, Runtime};
use crate::table::{Table, with_codes};

/// A candidate scored alone costs about as much as this many in a tile.
const ALONE: usize = 4;
/// Counting every combination of values pays while there are up to this many for each row.
const CELLS_PER_ROW: usize = 8;
/// Strips and dense counts work on one thread, and keep counts of every class of a block.
const MAX_ROWS: usize = 1_000_000;
const MAX_CLASSES: usize = 1024;

pub struct Few<'a> {
    table: &'a Table,
    loss: &'a dyn Loss,
    runtime: &'a Runtime,
    general: Equivalence<'a>,
    /// The last attribute added, until a round needs its blocks. After the last round none does.
    pending: Option<usize>,
    terms: Option<&'a TermTable>,
    strip: Strip,
}

impl<'a> Few<'a> {
    pub fn new(
        table: &'a Table,
        loss: &'a dyn Loss,
        runtime: &'a Runtime,
        general: Equivalence<'a>,
        terms: Option<&'a TermTable>,
    ) -> Self {
        Self { table, loss, runtime, general, pending: None, terms, strip: Strip::default() }
    }

    /// What all runs on `table` share, if their counts can be looked up.
    pub fn terms(table: &Table, loss: &dyn Loss) -> Option<TermTable> {
        let fits = table.rows() <= MAX_ROWS && table.decision.class_count <= MAX_CLASSES;
        fits.then(|| TermTable::new(loss, table.weights(), SMALL))?
    }

    fn catch_up(&mut self) -> Result<()> {
        self.pending.take().map_or(Ok(()), |attribute| self.general.add(attribute))
    }

    /// From the count of each class in each combination of values, if there are few enough.
    fn dense_loss(&self, subset: &[usize], terms: &TermTable) -> Option<f64> {
        let (table, classes) = (self.table, self.table.decision.class_count);
        let cells = subset.iter().try_fold(classes, |cells, &attribute| {
            Some(cells * table.columns[attribute].width())
                .filter(|&cells| cells <= CELLS_PER_ROW * table.rows())
        })?;
        let mut counts = vec![0; cells];
        dispatch!(self.runtime.level, simd => count_cells(simd, table, subset, &mut counts));
        let (mut large, mut small) = (Batch::new(self.loss), Tally::default());
        for block in counts.chunks_exact(classes) {
            let size = block.iter().sum::<u32>() as usize;
            if size < SMALL {
                let of_class = |&own: &u32| terms.at(TermTable::of_class(own as u16, size as u16));
                small = small + block.iter().map(of_class).fold(Tally::default(), Tally::add);
            } else {
                large.push_counts((0..).zip(block.iter().map(|&own| own.into())).filter(|&(_, own)| own > 0));
            }
        }
        Some(self.loss.loss(&[small + large.take()[0]]))
    }
}

#[simd]
fn count_cells<S: Simd>(_simd: S, table: &Table, subset: &[usize], counts: &mut [u32]) {
    const BAND: usize = 1024;
    let mut cells = [0; BAND];
    for (classes, start) in table.decision.classes.chunks(BAND).zip((0..).step_by(BAND)) {
        let (cells, mut stride) = (&mut cells[..classes.len()], table.decision.class_count as u32);
        cells.copy_from_slice(classes);
        for column in subset.iter().map(|&attribute| &table.columns[attribute]) {
            with_codes!(column, codes => for (cell, &code) in cells.iter_mut().zip(&codes[start..]) {
                *cell += u32::from(code) * stride;
            });
            stride *= column.width() as u32;
        }
        cells.iter().for_each(|&cell| counts[cell as usize] += 1);
    }
}

impl Scorer for Few<'_> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.catch_up()?;
        self.pending = Some(attribute);
        Ok(())
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        self.catch_up()?;
        let Self { table, loss, runtime, .. } = *self;
        let Some(partition) = self.general.partition().filter(|_| loss.demands().skips_pure) else {
            return self.general.losses_with(candidates);
        };
        // A strip is made of all rows, however few are open.
        let terms = self.terms.filter(|_| partition.open_rows() * candidates.len() >= table.rows() / 2);
        let (narrow, alone): (Vec<usize>, Vec<usize>) = (0..candidates.len()).partition(|&place| {
            terms.is_some() && table.columns[candidates[place]].width() <= strip::MAX_VALUES
        });
        if alone.len() * ALONE > table.columns.len() {
            return self.general.losses_with(candidates);
        }
        let mut losses = vec![0.0; candidates.len()];
        let scored = runtime.map(alone.len() * partition.open_rows() * 4, &alone, |&place| {
            let column = &table.columns[candidates[place]];
            wide::score(column, &partition.members, &partition.open, table.weights(), loss, runtime)
        })?;
        alone.iter().zip(scored).for_each(|(&place, sums)| losses[place] = loss.loss(&sums));
        for (places, terms) in narrow.chunks(strip::LANES).zip(terms.iter().cycle()) {
            let columns: Vec<_> = places.iter().map(|&place| &*table.columns[candidates[place]]).collect();
            let sums = self.strip.score(&columns, partition, terms, loss, runtime)?;
            places.iter().zip(sums).for_each(|(&place, sum)| losses[place] = loss.loss(&[sum]));
        }
        Ok(losses)
    }

    fn loss_within(&self, subset: &[usize], ceiling: f64) -> Result<f64> {
        let dense = self.terms.and_then(|terms| self.dense_loss(subset, terms));
        dense.map_or_else(|| self.general.loss_within(subset, ceiling), Ok)
    }

    fn partition(&self) -> Option<&Partition> {
        self.general.partition().filter(|_| self.pending.is_none())
    }
}
