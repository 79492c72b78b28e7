//! Rows of the relation matrix.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Slots, Space};
use crate::granularity::ROUNDING;
use crate::neighborhood::Visit;
use crate::runtime::{Grow, Listed, Result};

/// Rows of a sparse matrix, one after another.
#[derive(Default)]
pub struct Pairs {
    pub lengths: Vec<u32>,
    /// Ascending within each row.
    pub columns: Vec<u32>,
    /// Empty where all are 1.
    pub similarities: Vec<f64>,
}

impl Space<'_> {
    /// The whole matrix, row by row.
    pub fn matrix(&self) -> Result<Vec<f64>> {
        let rows = self.table.rows();
        let matrix = Slots::new(std::iter::repeat_n(0.0, rows * rows));
        self.each_granule(
            true,
            || (),
            |(), around| {
                for &subject in around.subjects {
                    self.runtime.check()?;
                    around.members().for_each(|(row, similarity)| {
                        matrix.set(subject as usize * rows + row as usize, similarity)
                    });
                }
                Ok(())
            },
        )?;
        Ok(matrix.finish())
    }

    /// The granules of `subjects`, cut at `least` similarity, or nothing if they hold more than `limit` rows.
    pub fn pairs(&self, subjects: &[u32], least: f64, limit: usize) -> Result<Option<Pairs>> {
        let Self { table, runtime, .. } = *self;
        let finder = self.finder(subjects.len())?;
        let leaders = if finder.is_none() { self.leaders()? } else { Vec::new() };
        let mut by_block = (0..leaders.len() as u32).listed();
        by_block.sort_unstable_by_key(|&row| u64::from(leaders[row as usize]) << 32 | u64::from(row));
        let block_of = |row: u32| {
            let leader = leaders[row as usize];
            let start = by_block.partition_point(|&other| leaders[other as usize] < leader);
            &by_block[start..by_block.partition_point(|&other| leaders[other as usize] <= leader)]
        };

        let found = AtomicUsize::new(0);
        let lots = runtime.map(subjects.len() * 300, subjects.chunks(runtime.grain(64)), |subjects| {
            let (mut pairs, mut visit, mut sorted) = (Pairs::default(), Visit::default(), Vec::new());
            for &subject in subjects.iter().take_while(|_| found.load(Ordering::Relaxed) <= limit) {
                runtime.check()?;
                let start = pairs.columns.len();
                match &finder {
                    Some(finder) => finder.find(table.member(subject), &mut visit),
                    None => pairs.columns.add_all(block_of(subject).iter().copied()),
                }
                if visit.similarities.is_empty() {
                    visit.rows.sort_unstable();
                    pairs.columns.add_all(visit.rows.iter().copied());
                } else {
                    sorted.clear();
                    sorted.add_all(visit.rows.iter().copied().zip(visit.similarities.iter().copied()));
                    sorted.retain(|&(_, similarity)| similarity >= least - ROUNDING);
                    sorted.sort_unstable_by_key(|&(row, _)| row);
                    pairs.columns.add_all(sorted.iter().map(|pair| pair.0));
                    pairs.similarities.add_all(sorted.iter().map(|pair| pair.1));
                }
                pairs.lengths.push((pairs.columns.len() - start) as u32);
                found.fetch_add(pairs.columns.len() - start, Ordering::Relaxed);
            }
            Ok(pairs)
        })?;
        Ok((found.into_inner() <= limit).then(|| {
            lots.into_iter().fold(Pairs::default(), |mut all, lot| {
                all.lengths.add_all(lot.lengths);
                all.columns.add_all(lot.columns);
                all.similarities.add_all(lot.similarities);
                all
            })
        }))
    }
}
