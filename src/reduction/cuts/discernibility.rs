//! Nguyen and Skowron's greedy cuts: each tells apart the most pairs of rows of different classes that are still alike.
//!
//! The global method takes one cut for all blocks of rows at a time, and the local method one for each block.

use super::in_order;
use crate::runtime::{Grow, Listed, Result, Runtime, copied, filled, zeroed};
use crate::table::Table;

#[derive(Clone, Copy, Default)]
struct Cut {
    pairs: i128,
    attribute: usize,
    code: u32,
}

/// Rows that no cut has told apart yet.
struct Blocks {
    /// The rows whose block holds several classes.
    mixed: Vec<u32>,
    block_of: Vec<u32>,
    /// A part is the rows of one class in one block.
    part_of: Vec<u32>,
    block_masses: Vec<i64>,
    part_masses: Vec<i64>,
}

impl Blocks {
    fn new(table: &Table) -> Self {
        let mut blocks = Self {
            mixed: (0..table.rows() as u32).listed(),
            block_of: zeroed(table.rows()),
            part_of: copied(&table.decision.classes),
            block_masses: vec![table.weights().total],
            part_masses: copied(&table.decision.class_masses),
        };
        blocks.split(table, |_, _| false);
        blocks
    }

    /// Splits each block by a side, which is told a row and its block.
    fn split(&mut self, table: &Table, side: impl Fn(u32, usize) -> bool) {
        let numbers = |masses: &mut Vec<i64>| filled([None; 2], std::mem::take(masses).len());
        let (mut blocks, mut parts) = (numbers(&mut self.block_masses), numbers(&mut self.part_masses));
        for &row in &self.mixed {
            let (block, part) = (&mut self.block_of[row as usize], &mut self.part_of[row as usize]);
            let (side, mass) = (usize::from(side(row, *block as usize)), table.weights().mass(row));
            *block = add(&mut blocks[*block as usize][side], mass, &mut self.block_masses);
            *part = add(&mut parts[*part as usize][side], mass, &mut self.part_masses);
        }
        let mut mixed = std::mem::take(&mut self.mixed);
        mixed.retain(|&row| {
            let (block, part) = (self.block_of[row as usize], self.part_of[row as usize]);
            self.block_masses[block as usize] > self.part_masses[part as usize]
        });
        self.mixed = mixed;
    }

    /// The best cut of one column for each block if `local`, else the one for all.
    fn best_cuts(&self, table: &Table, attribute: usize, cells: &[[u32; 2]], local: bool) -> Vec<Cut> {
        let scopes = if local { self.block_masses.len() } else { 1 };
        let (mut best, mut running) = (filled(Cut::default(), scopes), filled(Cut::default(), scopes));
        // The mass above the cut, less that below it.
        let (mut blocks, mut parts) = (copied(&self.block_masses), copied(&self.part_masses));
        for &[code, row] in cells {
            let (block, part) = (self.block_of[row as usize] as usize, self.part_of[row as usize] as usize);
            let (scope, mass) = (if local { block } else { 0 }, table.weights().mass(row));
            let cut = &mut running[scope];
            if code != cut.code && cut.pairs > best[scope].pairs {
                best[scope] = Cut { pairs: cut.pairs, attribute, code: (cut.code + code - 1) / 2 };
            }
            cut.pairs += i128::from(mass) * i128::from(blocks[block] - parts[part]);
            cut.code = code;
            blocks[block] = blocks[block] - mass - mass;
            parts[part] = parts[part] - mass - mass;
        }
        best
    }
}

/// Adds a mass to a group, which gets its number now if it has none, and gives that.
fn add(group: &mut Option<u32>, mass: i64, masses: &mut Vec<i64>) -> u32 {
    let group = *group.get_or_insert_with(|| {
        masses.add(0);
        masses.len() as u32 - 1
    });
    masses[group as usize] += mass;
    group
}

pub fn cuts(table: &Table, local: bool, runtime: &Runtime) -> Result<Vec<Vec<u32>>> {
    let (columns, mut blocks) = (&table.columns, Blocks::new(table));
    for column in columns.iter().filter(|column| column.has_missing) {
        runtime.check()?;
        blocks.split(table, |row, _| Some(column.code(row)) == column.missing_code());
    }
    let mut orders = runtime.map(table.rows() * columns.len() * 8, columns, |column| Ok(in_order(column)))?;
    let mut cuts = filled(Vec::new(), columns.len());
    loop {
        let mut is_mixed = filled(false, table.rows());
        blocks.mixed.iter().for_each(|&row| is_mixed[row as usize] = true);
        let cost = blocks.mixed.len() * columns.len() * 8;
        let offers = runtime.map(cost, orders.iter_mut().enumerate(), |(attribute, cells)| {
            cells.retain(|&[_, row]| is_mixed[row as usize]);
            Ok(blocks.best_cuts(table, attribute, cells, local))
        })?;
        let better = |(first, next): (Cut, Cut)| if next.pairs > first.pairs { next } else { first };
        let chosen =
            offers.into_iter().reduce(|best, offer| best.into_iter().zip(offer).map(better).listed());
        let Some(chosen) = chosen.filter(|chosen| chosen.iter().any(|cut| cut.pairs > 0)) else {
            return Ok(cuts);
        };
        chosen.iter().filter(|cut| cut.pairs > 0).for_each(|cut| cuts[cut.attribute].add(cut.code));
        blocks.split(table, |row, block| {
            let cut = chosen[if local { block } else { 0 }];
            cut.pairs > 0 && columns[cut.attribute].code(row) > cut.code
        });
        runtime.report("finding cuts", table.rows() - blocks.mixed.len(), Some(table.rows()));
    }
}
