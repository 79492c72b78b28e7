//! The blocks of rows that agree on the attributes added so far, and on each prefix of them.

use std::ops::Range;

use super::split::{Splitter, is_mixed};
use crate::runtime::{Result, Runtime};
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
    /// The blocks that hold more than one class, each sorted by class. Pure ones are never split again
    /// (Qian et al. 2010).
    pub open: Vec<Block>,
    /// For each place in `members`, how many attributes it took to start a block there; 0 if none has.
    cuts: Vec<u32>,
    depth: u32,
}

impl Partition {
    pub fn new(decision: &Decision) -> Self {
        let members = decision.members();
        let open = is_mixed(&members).then_some(0..members.len() as u32).into_iter().collect();
        Self { cuts: vec![0; members.len()], members, open, depth: 0 }
    }

    pub fn open_rows(&self) -> usize {
        self.open.iter().map(|block| block.len()).sum()
    }

    pub fn refine(&mut self, column: &Column, runtime: &Runtime) -> Result<()> {
        self.depth += 1;
        let (depth, cost) = (self.depth, self.open_rows() * 4);
        let (mut members, mut cuts, mut taken) = (&mut self.members[..], &mut self.cuts[..], 0);
        let tasks = lots(&self.open, runtime).map(|blocks| {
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
                    if members[start].class != members[end - 1].class {
                        open.push(block.start + start as u32..block.start + end as u32);
                    }
                }
            }
            Ok(open)
        })?;
        self.open = open.concat();
        Ok(())
    }

    /// The mixed blocks of the first `depth` attributes, in no order of class, that start within `places`.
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
        blocks.filter(|block| is_mixed(block))
    }
}

/// Cuts a list of blocks into lots that are each worth a task.
pub fn lots<'a>(mut blocks: &'a [Block], runtime: &Runtime) -> impl Iterator<Item = &'a [Block]> + use<'a> {
    let effort = |block: &Block| block.len() + 16;
    let enough = (blocks.iter().map(effort).sum::<usize>() / 64).max(runtime.grain(2048));
    std::iter::from_fn(move || {
        let mut sum = 0;
        let last = blocks.iter().position(|block| {
            sum += effort(block);
            sum >= enough
        });
        blocks.split_off(..last.map_or(blocks.len(), |last| last + 1)).filter(|lot| !lot.is_empty())
    })
}
