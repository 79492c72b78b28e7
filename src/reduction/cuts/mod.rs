//! Cuts that turn numeric columns into intervals. A cut is the last code on its lower side.
//!
//! Missing cells lie on neither side.

mod discernibility;
mod mdl;

use crate::runtime::{Grow, Result, Runtime, zeroed};
use crate::table::{Column, Table, counts_to_starts};

#[derive(Clone, Copy)]
pub enum Method {
    Mdl,
    Discernibility { local: bool },
    Quantiles { bins: u32 },
}

/// The cuts of each column, in ascending order.
pub fn cuts(table: &Table, method: Method, runtime: &Runtime) -> Result<Vec<Vec<u32>>> {
    let cost = table.rows() * table.columns.len() * 20;
    let mut cuts = match method {
        Method::Mdl => {
            let splitter = mdl::Splitter::new(table);
            runtime.map(cost, &table.columns, |column| splitter.cuts(column, runtime))?
        }
        Method::Discernibility { local } => discernibility::cuts(table, local, runtime)?,
        Method::Quantiles { bins } => {
            runtime.map(cost, &table.columns, |column| Ok(quantiles(table, column, bins)))?
        }
    };
    for cuts in &mut cuts {
        cuts.sort_unstable();
        cuts.dedup();
    }
    Ok(cuts)
}

/// Each cell that is not missing as its code and row, by code.
fn in_order(column: &Column) -> Vec<[u32; 2]> {
    let (rows, mut next) = (0..column.rows() as u32, zeroed(column.levels.len() + 1));
    rows.clone().for_each(|row| next[column.code(row) as usize] += 1);
    counts_to_starts(&mut next);
    let (present, mut cells) = (next[column.levels.len()], zeroed(column.rows()));
    for row in rows {
        let code = column.code(row);
        cells[next[code as usize] as usize] = [code, row];
        next[code as usize] += 1;
    }
    cells.truncate(present as usize);
    cells
}

/// For each i from 1 to `bins` − 1, the cut whose lower side is nearest to i / `bins` of the mass; of two, the lower.
fn quantiles(table: &Table, column: &Column, bins: u32) -> Vec<u32> {
    let mut up_to = zeroed::<i128>(column.levels.len() + 1);
    (0..table.rows() as u32)
        .for_each(|row| up_to[column.code(row) as usize] += i128::from(table.weights().mass(row)));
    up_to.pop();
    (1..up_to.len()).for_each(|code| up_to[code] += up_to[code - 1]);
    let Some((&total, up_to)) = up_to.split_last().filter(|(_, rest)| !rest.is_empty()) else {
        return Vec::new();
    };
    let (bins, mut next, mut cuts) = (i128::from(bins), 1, Vec::new());
    for (cut, &mass) in up_to.iter().enumerate() {
        // The cut is nearest to every share up to halfway to the next cut.
        let reach = (mass + up_to.get(cut + 1).unwrap_or(&(2 * total))) * bins;
        if next < bins && 2 * next * total <= reach {
            cuts.add(cut as u32);
            next = reach / (2 * total) + 1;
        }
    }
    cuts
}
