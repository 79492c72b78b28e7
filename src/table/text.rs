//! Numbering the different texts of a column in the order of their arrival.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::slots::Slots;
use crate::runtime::{Grow, granted};

/// Missing in any text.
pub const BLANKS: [&str; 2] = ["", "?"];

/// The first `len` bytes of `tail`. What follows them lets a short cell be loaded in one step.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub tail: &'a [u8],
    pub len: usize,
}

/// For each length, the bits of a short cell.
static MASKS: [u128; 16] = {
    let (mut masks, mut len) = ([0; 16], 0);
    while len < masks.len() {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};

impl<'a> Cell<'a> {
    #[inline]
    pub fn of(bytes: &'a [u8]) -> Self {
        Self { tail: bytes, len: bytes.len() }
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.tail[..self.len]
    }

    #[inline]
    pub fn is_blank(self) -> bool {
        !self.bytes().iter().any(u8::is_ascii_graphic)
            && String::from_utf8_lossy(self.bytes()).trim().is_empty()
    }

    /// A cell of up to 15 bytes with its length: quicker to hash and compare than bytes.
    #[inline(always)]
    fn packed(self) -> Option<u128> {
        let mask = MASKS.get(self.len)?;
        let window = match self.tail.first_chunk() {
            Some(&window) => u128::from_le_bytes(window) & mask,
            None => self.bytes().iter().rfold(0, |window, &byte| window << 8 | u128::from(byte)),
        };
        Some(window | (self.len as u128) << 120)
    }
}

/// Labels past this many are found only in the hash table.
const SLOTTED: usize = 4096;

#[derive(Default)]
pub struct Dictionary {
    slots: Slots,
    /// Of the first labels. A long one has a value that no cell packs to.
    packed: Vec<u128>,
    /// Each label's hash, kept so that growing reads no label, and its code.
    codes: HashTable<(u32, u32)>,
    hasher: RandomState,
    /// The labels end to end.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Dictionary {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn labels(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.count()).map(|code| self.label(code))
    }

    #[inline]
    fn label(&self, code: usize) -> &[u8] {
        &self.bytes[code.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[code]]
    }

    #[inline(always)]
    pub fn code(&mut self, cell: Cell) -> u32 {
        let Some(packed) = cell.packed().filter(|_| self.packed.len() < SLOTTED) else {
            return self.look_up(cell);
        };
        let key = packed as u64 ^ ((packed >> 64) as u64).rotate_left(29);
        let mut code = *self.slots.of(key);
        if self.packed.get(code as usize) != Some(&packed) {
            code = self.look_up(cell);
            *self.slots.of(key) = code;
        }
        code
    }

    #[inline(never)]
    fn look_up(&mut self, cell: Cell) -> u32 {
        let hash = self.hasher.hash_one(cell.bytes()) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_it = |&(other, code): &(u32, u32)| other == hash && self.label(code as usize) == cell.bytes();
        if let Some(&(_, code)) = self.codes.find(spread(hash), is_it) {
            return code;
        }
        let code = self.count() as u32;
        granted(self.codes.try_reserve(1, |entry| spread(entry.0)));
        self.codes.insert_unique(spread(hash), (hash, code), |entry| spread(entry.0));
        granted(self.bytes.try_reserve(cell.len));
        self.bytes.extend_from_slice(cell.bytes());
        self.ends.add(self.bytes.len());
        if self.packed.len() < SLOTTED {
            self.packed.add(cell.packed().unwrap_or(u128::MAX));
            self.slots.suit(self.packed.len());
        }
        code
    }
}
