//! Merging identical rows into weighted ones.

use super::blocks::Blocks;
use crate::runtime::{Result, Runtime};
use crate::table::{Column, with_codes};

const BAND: usize = 4096;

/// One row of each block of `columns`, and the mass of the block. Masses are positive.
pub fn distinct_rows(
    columns: &[&Column],
    rows: usize,
    mass: impl Fn(usize) -> i64,
    runtime: &Runtime,
) -> Result<(Vec<u32>, Vec<i64>)> {
    let possible = columns.iter().fold(1usize, |product, column| product.saturating_mul(column.width()));
    if possible > rows {
        let (mut leaders, mut masses) = (Vec::new(), Vec::new());
        for lot in Blocks::new(columns, rows, runtime)?.lots(rows) {
            lot.try_for_each(1, |block| {
                leaders.push(block[0]);
                masses.push(block.iter().map(|&row| mass(row as usize)).sum());
                Ok(())
            })?;
        }
        return Ok((leaders, masses));
    }
    let mut blocks = vec![(0, 0); possible];
    for start in (0..rows).step_by(BAND) {
        runtime.check()?;
        let keys = &mut [0u32; BAND][..BAND.min(rows - start)];
        for column in columns {
            let width = column.width() as u32;
            with_codes!(column, codes => for (key, &code) in keys.iter_mut().zip(&codes[start..]) {
                *key = *key * width + u32::from(code);
            });
        }
        for (row, &key) in (start..).zip(&*keys) {
            let block = &mut blocks[key as usize];
            *block = (row as u32, block.1 + mass(row));
        }
    }
    Ok(blocks.into_iter().filter(|&(_, mass)| mass > 0).unzip())
}
