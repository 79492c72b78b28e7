//! The blocks of a set of attributes, as a number for each row.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::packing::{bits, combinations, cut, for_each_combination, pack};
use crate::runtime::{Grow, Listed, Result, Runtime, zeroed};
use crate::table::Column;

/// Groups are numbered in the order of their first rows.
pub struct Groups {
    /// For each row, the number of its group.
    pub numbers: Vec<u32>,
    /// For each group, its first row.
    pub firsts: Vec<u32>,
}

impl Groups {
    pub fn new(mut columns: &[&Column], rows: usize, runtime: &Runtime) -> Result<Self> {
        let (mut keys, mut used) = (zeroed(rows), 0);
        loop {
            let (packed, rest) = cut(columns, used);
            pack(&mut keys, packed, runtime)?;
            used += packed.iter().map(|column| bits(column.width())).sum::<u32>();
            let groups = Self::of_keys(&keys, used, runtime)?;
            if rest.is_empty() || groups.firsts.len() == rows {
                return Ok(groups);
            }
            keys.iter_mut().zip(groups.numbers).for_each(|(key, number)| *key = number.into());
            (columns, used) = (rest, bits(groups.firsts.len()));
        }
    }

    /// A slot holds only one more than a group's first row, so it takes a quarter of an entry in a `HashMap`.
    fn of_keys(keys: &[u64], key_bits: u32, runtime: &Runtime) -> Result<Self> {
        let (slot_bits, hasher) = (key_bits.min(bits(keys.len()) + 2), RandomState::default());
        let (mut slots, last): (Vec<u32>, usize) = (zeroed(1 << slot_bits), (1 << slot_bits) - 1);
        let (mut numbers, mut firsts): (Vec<u32>, _) = (zeroed(keys.len()), Vec::new());
        for (row, &key) in keys.iter().enumerate() {
            runtime.check()?;
            let mut place = if key_bits == slot_bits { key } else { hasher.hash_one(key) } as usize & last;
            numbers[row] = loop {
                match (slots[place] as usize).checked_sub(1) {
                    Some(first) if keys[first] == key => break numbers[first],
                    Some(_) => place = (place + 1) & last,
                    None => {
                        slots[place] = row as u32 + 1;
                        firsts.add(row as u32);
                        break firsts.len() as u32 - 1;
                    }
                }
            };
        }
        Ok(Self { numbers, firsts })
    }
}

/// One row of each block of `columns`, and the mass of the block. Masses are positive.
pub fn distinct_rows(
    columns: &[&Column],
    rows: usize,
    mass: impl Fn(usize) -> i64,
    runtime: &Runtime,
) -> Result<(Vec<u32>, Vec<i64>)> {
    let Some(possible) = combinations(columns.iter().copied(), rows) else {
        let Groups { numbers, firsts } = Groups::new(columns, rows, runtime)?;
        let mut masses: Vec<i64> = zeroed(firsts.len());
        numbers.iter().enumerate().for_each(|(row, &number)| masses[number as usize] += mass(row));
        return Ok((firsts, masses));
    };
    let mut blocks: Vec<(u32, i64)> = zeroed(possible);
    for_each_combination(columns.iter().copied(), rows, runtime, |start, numbers| {
        for (row, &number) in (start..).zip(numbers) {
            let block = &mut blocks[number as usize];
            *block = (row as u32, block.1 + mass(row));
        }
    })?;
    blocks.retain(|&(_, mass)| mass > 0);
    Ok((blocks.iter().map(|block| block.0).listed(), blocks.iter().map(|block| block.1).listed()))
}
