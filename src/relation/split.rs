//! Sorting rows by one attribute, the step that every partition is made of.

use std::ops::Range;

use crate::runtime::{Grow, Result, Runtime};
use crate::table::{Column, Member, with_codes};

/// By a column's width, the bits that each code gets when all their counters share one word.
const FIELD_BITS: [u32; 9] = [0, 30, 30, 21, 16, 12, 10, 9, 8];

/// The rows of a sorted block that share a code.
#[derive(Clone)]
pub struct Part {
    pub code: u32,
    pub range: Range<usize>,
}

/// Working memory for splitting blocks.
#[derive(Default)]
pub struct Splitter {
    codes: Vec<u32>,
    next: Vec<u32>,
    unsorted: Vec<Member>,
    keyed: Vec<u64>,
    parts: Vec<Part>,
}

impl Splitter {
    /// Sorts `block` by code, keeping the order within each part.
    pub fn split(&mut self, block: &mut [Member], column: &Column) -> &[Part] {
        with_codes!(column, codes => self.split_by(block, codes, column.width()))
    }

    /// The same, by any `codes` below `width`.
    pub fn split_by<T: Copy + Into<u32>>(
        &mut self,
        block: &mut [Member],
        codes: &[T],
        width: usize,
    ) -> &[Part] {
        self.parts.clear();
        if self.codes.len() < block.len() {
            self.codes.fit(block.len(), 0);
            self.unsorted.fit(block.len(), Member::default());
        }
        let code = |member: &Member| codes[member.row as usize].into();
        match FIELD_BITS.get(width) {
            Some(&bits) if block.len() < 1 << bits => self.by_counting_in_a_word(block, code, width, bits),
            _ if width <= 4 * block.len() + 8 => self.by_counting(block, code, width),
            _ => self.by_comparing(block, code),
        }
        &self.parts
    }

    /// A counter in memory waits for its last update, which a field of a register does not.
    fn by_counting_in_a_word(
        &mut self,
        block: &mut [Member],
        code: impl Fn(&Member) -> u32,
        width: usize,
        bits: u32,
    ) {
        let (shifts, unsorted) = (&mut self.codes[..block.len()], &mut self.unsorted[..block.len()]);
        let (mut counts, mut next, field) = (0u64, 0u64, (1 << bits) - 1);
        for ((member, shift), copy) in block.iter().zip(&mut *shifts).zip(&mut *unsorted) {
            (*shift, *copy) = (code(member) * bits, *member);
            counts += 1 << *shift;
        }
        let (mut start, mut found) = (0, 0);
        self.parts.resize(width, Part { code: 0, range: 0..0 });
        for code in 0..width as u32 {
            let end = start + (counts >> (code * bits) & field);
            next |= start << (code * bits);
            self.parts[found] = Part { code, range: start as usize..end as usize };
            found += usize::from(end > start);
            start = end;
        }
        self.parts.truncate(found);
        for (&member, &shift) in unsorted.iter().zip(&*shifts) {
            block[(next >> shift & field) as usize] = member;
            next += 1 << shift;
        }
    }

    fn by_counting(&mut self, block: &mut [Member], code: impl Fn(&Member) -> u32, width: usize) {
        self.next.clear();
        self.next.fit(width, 0);
        let (codes, next) = (&mut self.codes[..block.len()], &mut self.next[..]);
        codes.iter_mut().zip(&*block).for_each(|(slot, member)| *slot = code(member));
        codes.iter().for_each(|&code| next[code as usize] += 1);
        let mut start = 0;
        for (code, slot) in (0..).zip(next.iter_mut()) {
            let end = start + std::mem::replace(slot, start);
            if end > start {
                self.parts.add(Part { code, range: start as usize..end as usize });
            }
            start = end;
        }
        if self.parts.len() > 1 {
            self.unsorted[..block.len()].copy_from_slice(block);
            for (&member, &code) in self.unsorted.iter().zip(&*codes) {
                let slot = &mut next[code as usize];
                block[*slot as usize] = member;
                *slot += 1;
            }
        }
    }

    fn by_comparing(&mut self, block: &mut [Member], code: impl Fn(&Member) -> u32) {
        self.keyed.clear();
        self.keyed.add_all(
            block.iter().enumerate().map(|(place, member)| u64::from(code(member)) << 32 | place as u64),
        );
        self.keyed.sort_unstable();
        self.unsorted[..block.len()].copy_from_slice(block);
        block.iter_mut().zip(&self.keyed).for_each(|(slot, &key)| *slot = self.unsorted[key as u32 as usize]);
        let mut start = 0;
        for alike in self.keyed.chunk_by(|a, b| a >> 32 == b >> 32) {
            self.parts.add(Part { code: (alike[0] >> 32) as u32, range: start..start + alike.len() });
            start += alike.len();
        }
    }

    /// Groups `members` by all of `columns`, and returns the groups of at least `least` rows.
    pub fn large_groups<'a>(
        &mut self,
        members: &mut [Member],
        columns: impl IntoIterator<Item = &'a Column>,
        least: usize,
        runtime: &Runtime,
    ) -> Result<Vec<Range<usize>>> {
        let mut groups: Vec<_> = std::iter::once(0..members.len()).filter(|all| all.len() >= least).collect();
        for column in columns {
            if groups.is_empty() {
                break;
            }
            runtime.check()?;
            for group in std::mem::take(&mut groups) {
                let parts = self.split(&mut members[group.clone()], column).iter();
                let large = parts.filter(|part| part.range.len() >= least);
                groups
                    .add_all(large.map(|part| group.start + part.range.start..group.start + part.range.end));
            }
        }
        Ok(groups)
    }
}

#[inline]
pub fn is_mixed(block: &[Member]) -> bool {
    let class = block[block.len() - 1].class;
    block.iter().any(|member| member.class != class)
}

/// The rows of each class in a block that is sorted by class.
#[inline]
pub fn class_runs(mut block: &[Member]) -> impl Iterator<Item = &[Member]> + Clone {
    std::iter::from_fn(move || {
        let class = block.first()?.class;
        // Gallop, since there may be a few long runs or very many short ones.
        let mut reach = 8;
        while reach < block.len() && block[reach].class == class {
            reach *= 8;
        }
        let length = block[..reach.min(block.len())].partition_point(|member| member.class == class);
        block.split_off(..length)
    })
}
