//! Sorting rows by one attribute, the step that every partition is made of.

use std::ops::Range;

use crate::runtime::{Result, Runtime};
use crate::table::{Column, Member, with_codes};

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
    keyed: Vec<(u32, Member)>,
    parts: Vec<Part>,
}

impl Splitter {
    /// Sorts `block` by code, keeping the order within each part.
    pub fn split(&mut self, block: &mut [Member], column: &Column) -> &[Part] {
        self.parts.clear();
        if column.width() <= 4 * block.len() + 8 {
            with_codes!(column, codes => self.by_counting(block, codes, column.width()));
        } else {
            self.by_comparing(block, column);
        }
        &self.parts
    }

    fn by_counting<T: Copy + Into<u32>>(&mut self, block: &mut [Member], codes: &[T], width: usize) {
        self.codes.clear();
        self.codes.extend(block.iter().map(|member| codes[member.row as usize].into()));
        self.next.clear();
        self.next.resize(width, 0);
        let next = &mut self.next[..];
        self.codes.iter().for_each(|&code| next[code as usize] += 1);
        let mut start = 0;
        for (code, slot) in (0..).zip(next.iter_mut()) {
            let end = start + std::mem::replace(slot, start);
            if end > start {
                self.parts.push(Part { code, range: start as usize..end as usize });
            }
            start = end;
        }
        if self.parts.len() > 1 {
            self.unsorted.clear();
            self.unsorted.extend_from_slice(block);
            for (&member, &code) in self.unsorted.iter().zip(&self.codes) {
                let slot = &mut next[code as usize];
                block[*slot as usize] = member;
                *slot += 1;
            }
        }
    }

    fn by_comparing(&mut self, block: &mut [Member], column: &Column) {
        self.keyed.clear();
        self.keyed.extend(block.iter().map(|&member| (column.code(member.row), member)));
        self.keyed.sort_by_key(|&(code, _)| code);
        block.iter_mut().zip(&self.keyed).for_each(|(slot, &(_, member))| *slot = member);
        let mut start = 0;
        for alike in self.keyed.chunk_by(|a, b| a.0 == b.0) {
            self.parts.push(Part { code: alike[0].0, range: start..start + alike.len() });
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
                groups.extend(large.map(|part| group.start + part.range.start..group.start + part.range.end));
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
