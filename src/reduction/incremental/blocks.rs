//! The class counts of each block of some attributes, found by a hash of the block's values.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use super::rows::Rows;
use crate::runtime::{Grow, Listed, Result, Runtime, copied, granted};
use crate::table::with_codes;

/// One value's share of a key. A block's key is the XOR of its values' shares (Zobrist 1970), so a value can be
/// taken out or swapped. At 128 bits, two blocks with one key are too unlikely to check for.
#[inline]
pub fn share(attribute: usize, code: u32) -> u128 {
    // SplitMix64 (Steele et al. 2014).
    let mix = |place: u64| {
        let z = place.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        u128::from(z ^ (z >> 31))
    };
    let place = 2 * ((attribute as u64) << 32 | u64::from(code));
    mix(place + 1) << 64 | mix(place + 2)
}

/// Aligned like the number that is stored beside it, so that an entry takes 20 bytes and not 32.
#[derive(PartialEq, Eq)]
struct Key([u32; 4]);

impl From<u128> for Key {
    fn from(key: u128) -> Self {
        Self(bytemuck::cast(key))
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(u64::from(self.0[0]) << 32 | u64::from(self.0[1]));
    }
}

/// Marks a place in [`BlockCounts::shared`], as against the number of a block's only row.
const SHARED: u32 = 1 << 31;

/// A row that comes or goes.
#[derive(Clone, Copy)]
pub struct Change {
    pub row: u32,
    pub class: u32,
    /// Negative if it goes.
    pub mass: i64,
}

pub struct BlockCounts {
    pub attributes: Vec<usize>,
    blocks: foldhash::HashMap<Key, u32>,
    /// The mass of each class, in their order, in the blocks that have had several rows.
    shared: Vec<Vec<(u32, i64)>>,
}

impl BlockCounts {
    /// Of the first table.
    pub fn new(rows: &Rows, attributes: Vec<usize>, runtime: &Runtime) -> Result<Self> {
        let shares: Vec<Vec<u128>> = attributes
            .iter()
            .map(|&attribute| (0..rows.widths[attribute]).map(|code| share(attribute, code)).listed())
            .listed();
        let mut counts = Self { attributes, blocks: Default::default(), shared: Vec::new() };
        let lot = runtime.grain(2048);
        for start in (0..rows.first.rows()).step_by(lot) {
            runtime.check()?;
            let mut keys = vec![0; lot.min(rows.first.rows() - start)];
            for (&attribute, shares) in counts.attributes.iter().zip(&shares) {
                with_codes!(rows.first.columns[attribute], codes => {
                    keys.iter_mut().zip(&codes[start..]).for_each(|(key, &code)| *key ^= shares[code as usize]);
                });
            }
            for (row, key) in (start as u32..).zip(keys) {
                let (class, mass) = rows.count_of(row);
                counts.apply(rows, key, Change { row, class, mass });
            }
        }
        Ok(counts)
    }

    pub fn key_of(&self, rows: &Rows, row: u32) -> u128 {
        self.attributes.iter().fold(0, |key, &attribute| key ^ share(attribute, rows.code(row, attribute)))
    }

    /// Appends the classes and masses of the block, if there is one.
    #[inline]
    pub fn gather(&self, rows: &Rows, key: u128, counts: &mut Vec<(u32, i64)>) {
        match self.blocks.get(&key.into()) {
            None => {}
            Some(&row) if row < SHARED => counts.add(rows.count_of(row)),
            Some(&place) => counts.add_all(self.shared[(place - SHARED) as usize].iter().copied()),
        }
    }

    pub fn apply(&mut self, rows: &Rows, key: u128, Change { row, class, mass }: Change) {
        granted(self.blocks.try_reserve(1));
        let block = match self.blocks.entry(key.into()) {
            Entry::Vacant(vacant) => {
                vacant.insert(row);
                return;
            }
            Entry::Occupied(only) if *only.get() == row => {
                only.remove();
                return;
            }
            Entry::Occupied(block) => block.into_mut(),
        };
        if *block < SHARED {
            self.shared.add(copied(&[rows.count_of(*block)]));
            *block = SHARED + (self.shared.len() - 1) as u32;
        }
        let counts = &mut self.shared[(*block - SHARED) as usize];
        match counts.binary_search_by_key(&class, |&(class, _)| class) {
            Ok(place) => counts[place].1 += mass,
            Err(place) => {
                granted(counts.try_reserve(1));
                counts.insert(place, (class, mass));
            }
        }
    }
}
