//! The blocks of rows that agree on the attributes added so far, and on each prefix of them.

use std::ops::Range;

use super::split::{Splitter, is_mixed};
use crate::runtime::{Grow, Result, Runtime, zeroed};
use crate::table::{Column, Decision, Member};

/// A range of [`Partition::members`].
pub type Block = Range<u32>;

#[inline(always)]
pub fn span(block: &Block) -> Range<usize> {
    block.start as usize..block.end as usize
}

/// Blocks are split in place, so every earlier block is still a range of `members`.
pub struct Partition {
    pub members: Vec<Member>,
    /// The blocks that an attribute may still change the loss of, each sorted by class.
    pub open: Vec<Block>,
    /// For each place in `members`, how many attributes it took to start a block there; 0 if none has.
    cuts: Vec<u32>,
    /// The open rows that each attribute so far has split.
    efforts: Vec<usize>,
    /// Whether pure blocks are never split again (Qian et al. 2010).
    skips_pure: bool,
}

impl Partition {
    pub fn new(decision: &Decision, skips_pure: bool) -> Self {
        let members = decision.members();
        let is_open = if skips_pure { is_mixed(&members) } else { members.len() > 1 };
        let open = is_open.then_some(0..members.len() as u32).into_iter().collect();
        Self { cuts: zeroed(members.len()), members, open, efforts: Vec::new(), skips_pure }
    }

    /// How many attributes have split it.
    pub fn depth(&self) -> usize {
        self.efforts.len()
    }

    /// The rows that were split by those of its attributes that are at `places`.
    pub fn effort(&self, places: Range<usize>) -> usize {
        self.efforts.iter().take(places.end).skip(places.start).sum()
    }

    pub fn open_rows(&self) -> usize {
        self.open.iter().map(|block| block.len()).sum()
    }

    /// The rows outside the open blocks.
    pub fn closed(&self) -> impl Iterator<Item = &Member> {
        let starts = std::iter::once(0).chain(self.open.iter().map(|block| block.end));
        let ends = self.open.iter().map(|block| block.start).chain([self.members.len() as u32]);
        starts.zip(ends).flat_map(|(start, end)| &self.members[span(&(start..end))])
    }

    pub fn refine(&mut self, column: &Column, runtime: &Runtime) -> Result<()> {
        let open_rows = self.open_rows();
        self.efforts.add(open_rows);
        let (depth, skips_pure, cost) = (self.depth() as u32, self.skips_pure, open_rows * 4);
        let (mut members, mut cuts, mut taken) = (&mut self.members[..], &mut self.cuts[..], 0);
        let tasks = lots(&self.open, runtime.grain(2048)).map(|blocks| {
            let (offset, end) = (taken, blocks[blocks.len() - 1].end as usize);
            taken = end;
            let own = (members.split_off_mut(..end - offset), cuts.split_off_mut(..end - offset));
            (blocks, offset, own.0.unwrap_or_default(), own.1.unwrap_or_default())
        });
        let open = runtime.map(cost, tasks, |(blocks, offset, members, cuts)| {
            let (mut splitter, mut open) = (Splitter::default(), Vec::new());
            for block in blocks {
                let local = block.start as usize - offset..block.end as usize - offset;
                let (members, cuts) = (&mut members[local.clone()], &mut cuts[local]);
                for part in splitter.split(members, column) {
                    let Range { start, end } = part.range;
                    if start > 0 {
                        cuts[start] = depth;
                    }
                    if members[start].class != members[end - 1].class || (!skips_pure && end - start > 1) {
                        open.add(block.start + start as u32..block.start + end as u32);
                    }
                }
            }
            Ok(open)
        })?;
        self.open.clear();
        open.into_iter().for_each(|lot| self.open.add_all(lot));
        Ok(())
    }

    /// The blocks of the first `depth` attributes that count, in no order of class, and start within `places`.
    pub fn earlier_blocks(&self, depth: usize, places: Range<usize>) -> impl Iterator<Item = &[Member]> {
        let starts_block = move |cut: &u32| (cut.wrapping_sub(1) as usize) < depth;
        let first = match places.start {
            0 => Some(0),
            from => self.cuts[places.clone()].iter().position(starts_block).map(|found| from + found),
        };
        let mut start = first.unwrap_or(places.end);
        let blocks = std::iter::from_fn(move || {
            let rest = self.cuts.get(start + 1..).filter(|_| start < places.end)?;
            let length = 1 + rest.iter().position(starts_block).unwrap_or(rest.len());
            start += length;
            Some(&self.members[start - length..start])
        });
        blocks.filter(|block| !self.skips_pure || is_mixed(block))
    }
}

/// Cuts a list of blocks into lots that are each worth a task.
pub fn lots(mut blocks: &[Block], least_effort: usize) -> impl Iterator<Item = &[Block]> {
    let effort = |block: &Block| block.len() + 16;
    let enough = (blocks.iter().map(effort).sum::<usize>() / 64).max(least_effort);
    std::iter::from_fn(move || {
        let mut sum = 0;
        let last = blocks.iter().position(|block| {
            sum += effort(block);
            sum >= enough
        });
        blocks.split_off(..last.map_or(blocks.len(), |last| last + 1)).filter(|lot| !lot.is_empty())
    })
}
