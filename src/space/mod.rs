//! A table seen through all its attributes: the granule, counts and approximations of each row.

mod approximation;
mod matrix;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

pub use approximation::{Approximation, Memberships};
pub use matrix::Pairs;

use crate::granularity::Granules;
use crate::neighborhood::{Finder, Geometry, Relation, Visit};
use crate::relation::Blocks;
use crate::runtime::{Listed, Result, Runtime, zeroed};
use crate::table::{Column, Table};

pub struct Space<'a> {
    table: &'a Table,
    attributes: Vec<usize>,
    /// None where the granules are blocks.
    geometry: Option<Geometry<'a>>,
    runtime: &'a Runtime,
}

/// The granule that some rows share.
#[derive(Clone, Copy)]
struct Around<'a> {
    subjects: &'a [u32],
    rows: &'a [u32],
    /// Of each of `rows`; empty under a crisp relation.
    similarities: &'a [f64],
}

impl Around<'_> {
    /// Each row with its membership.
    fn members(&self) -> impl Iterator<Item = (u32, f64)> {
        self.rows.iter().copied().zip(self.similarities.iter().copied().chain(std::iter::repeat(1.0)))
    }
}

/// Numbers that threads fill in, each its own.
struct Slots(Vec<AtomicU64>);

impl Slots {
    fn new(values: impl Iterator<Item = f64>) -> Self {
        Self(values.map(|value| AtomicU64::new(value.to_bits())).listed())
    }

    fn set(&self, place: usize, value: f64) {
        self.0[place].store(value.to_bits(), Ordering::Relaxed);
    }

    fn finish(self) -> Vec<f64> {
        self.0.into_iter().map(|bits| f64::from_bits(bits.into_inner())).collect()
    }
}

impl<'a> Space<'a> {
    pub fn new(table: &'a Table, relation: &Relation, runtime: &'a Runtime) -> Result<Self> {
        let geometry = Geometry::new(table, relation, runtime)?
            .filter(|geometry| geometry.granules() != Granules::Blocks);
        Ok(Self { table, attributes: (0..table.columns.len()).listed(), geometry, runtime })
    }

    fn columns(&self) -> Vec<&Column> {
        self.table.columns.iter().map(|column| &**column).listed()
    }

    fn blocks(&self) -> Result<Blocks> {
        Blocks::new(&self.columns(), self.table.rows(), self.runtime)
    }

    /// None where the granules are blocks.
    fn finder(&self, queries: usize) -> Result<Option<Finder<'_>>> {
        self.geometry
            .as_ref()
            .map(|geometry| Finder::new(geometry, &self.attributes, queries, self.runtime))
            .transpose()
    }

    /// Visits the granule of every row, but unless `with_pure` perhaps not those of one class alone.
    /// Each task has a `state` to itself, and these are returned.
    fn each_granule<T: Send>(
        &self,
        with_pure: bool,
        state: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, Around) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let Self { table, runtime, .. } = *self;
        let (rows, all, done) = (table.rows(), with_pure || self.geometry.is_some(), AtomicUsize::new(0));
        let blocks = if all {
            self.blocks()?
        } else {
            Blocks::mixed(&self.columns(), &table.decision.classes, runtime)?
        };
        let finder = self.finder(rows)?;
        let lots: Vec<_> = blocks.lots((rows / 64).max(runtime.grain(64))).collect();
        let (cost, total) = (rows * if finder.is_some() { 300 } else { 8 }, lots.len());
        runtime.map(cost, lots, |lot| {
            let (mut state, mut found) = (state(), Visit::default());
            lot.try_for_each(if all { 1 } else { 2 }, |subjects| {
                runtime.check()?;
                let Some(finder) = &finder else {
                    return visit(&mut state, Around { subjects, rows: subjects, similarities: &[] });
                };
                finder.find(table.member(subjects[0]), &mut found);
                visit(&mut state, Around { subjects, rows: &found.rows, similarities: &found.similarities })
            })?;
            runtime.report("finding granules", done.fetch_add(1, Ordering::Relaxed) + 1, Some(total));
            Ok(state)
        })
    }

    /// For each row, the first row that agrees with it on every attribute.
    pub fn leaders(&self) -> Result<Vec<u32>> {
        let mut leaders = (0..self.table.rows() as u32).listed();
        for lot in self.blocks()?.lots(usize::MAX) {
            lot.try_for_each(2, |block| {
                block.iter().for_each(|&row| leaders[row as usize] = block[0]);
                Ok(())
            })?;
        }
        Ok(leaders)
    }

    /// c(x, k) in units of weight, row by row. With `by_class` false there is one class, which gives s(x).
    pub fn counts(&self, by_class: bool) -> Result<Vec<f64>> {
        let (decision, weights) = (&self.table.decision, self.table.weights());
        let width = if by_class { decision.class_count } else { 1 };
        let counts = Slots::new(std::iter::repeat_n(0.0, self.table.rows() * width));
        self.each_granule(
            true,
            || zeroed::<f64>(width),
            |masses, around| {
                masses.fill(0.0);
                for (row, similarity) in around.members() {
                    masses[if by_class { decision.classes[row as usize] as usize } else { 0 }] +=
                        similarity * weights.mass(row) as f64;
                }
                for &row in around.subjects {
                    masses
                        .iter()
                        .zip(row as usize * width..)
                        .for_each(|(&mass, place)| counts.set(place, weights.of_mass(mass)));
                }
                Ok(())
            },
        )?;
        Ok(counts.finish())
    }
}
