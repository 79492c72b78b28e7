//! From attributes to a bireduct: rows that they decide without fail, such that no row can join and
//! no attribute can go (Ślęzak and Janusz 2011).

use std::hash::{Hash, Hasher};

use fastrand::Rng;
use foldhash::{HashMap, HashMapExt};

use super::search::Search;
use super::{Problem, without};
use crate::relation::{Blocks, columns};
use crate::runtime::{Grow, Result, granted, zeroed};
use crate::table::{Column, Member, Table};

/// Keeps one class of each block, drops the attributes after the first `kept` that those rows do not
/// need, and returns the rows as bits.
///
/// Dropping only merges blocks, so each row left out still clashes with one that is kept.
pub fn settle(problem: &Problem, search: &mut Search, kept: usize, rng: &mut Rng) -> Result<Vec<u8>> {
    let (table, runtime) = (problem.table, problem.runtime);
    let (mut bits, mut leaders, mut members) =
        (zeroed::<u8>(table.rows().div_ceil(8)), Vec::new(), Vec::new());
    for lot in Blocks::new(&columns(table, &search.chosen), table.rows(), runtime)?.lots(1 << 16) {
        runtime.check()?;
        lot.try_for_each(1, |rows| {
            members.clear();
            members.add_all(rows.iter().map(|&row| table.member(row)));
            let leader = draw(table, &mut members, rng);
            for member in &members {
                bits[member.row as usize / 8] |= u8::from(member.class == leader.class) << (member.row % 8);
            }
            leaders.add(leader);
            Ok(())
        })?;
    }
    for place in (kept..search.chosen.len()).rev() {
        let rest = columns(table, &without(&search.chosen, place..place + 1));
        if decide(problem, &rest, &leaders)? {
            search.remove(place, search.loss_without(place, f64::INFINITY)?);
        }
    }
    Ok(bits)
}

/// One of a block's rows, as likely as it is heavy. Its class does not hang on the order of the rows.
fn draw(table: &Table, block: &mut [Member], rng: &mut Rng) -> Member {
    if block.iter().all(|member| member.class == block[0].class) {
        return block[0];
    }
    block.sort_unstable_by_key(|member| member.class);
    let mass = |member: &Member| table.weights().mass(member.row);
    let mut ticket = rng.i64(0..block.iter().map(mass).sum());
    let before = block.iter().take_while(|member| {
        ticket -= mass(member);
        ticket >= 0
    });
    block[before.count()]
}

/// Whether `members` that agree on `columns` are always of one class.
fn decide(problem: &Problem, columns: &[&Column], members: &[Member]) -> Result<bool> {
    let mut classes = HashMap::with_capacity(members.len().min(1024));
    for member in members {
        problem.runtime.check()?;
        granted(classes.try_reserve(1));
        if *classes.entry(Cells { columns, row: member.row }).or_insert(member.class) != member.class {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Some cells of a row, as a key.
struct Cells<'a> {
    columns: &'a [&'a Column],
    row: u32,
}

impl Hash for Cells<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.columns.iter().for_each(|column| state.write_u32(column.code(self.row)));
    }
}

impl PartialEq for Cells<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.columns.iter().all(|column| column.code(self.row) == column.code(other.row))
    }
}

impl Eq for Cells<'_> {}
