//! The pairs that matter and that the attributes chosen so far leave alike.
//!
//! A search goes depth first, so the state of each prefix of its attributes is kept for the next question.

use super::Meter;
use super::duties::{Duties, query_steps};
use crate::neighborhood::{Finder, Geometry, Visit};
use crate::relation::{Block, Splitter, is_mixed, shared_prefix, span};
use crate::runtime::{Grow, Listed, Result, copied, zeroed};
use crate::table::{Column, Member};

/// The most pairs that are listed for one prefix.
const MOST_PAIRS: usize = 1 << 18;
/// The most pairs that are handed out to learn from.
const EXAMPLES: usize = 32;

type Pair = [u32; 2];

enum Level {
    /// The ranges of `members` that hold several classes. They are split in place, so earlier ones stay true.
    Blocks(Vec<Block>),
    /// All the pairs, once they are few.
    Pairs(Vec<Pair>),
    /// Some of too many to list.
    Sample(Vec<Pair>),
}

pub struct Confusion<'a> {
    duties: &'a Duties<'a>,
    meter: &'a Meter<'a>,
    members: Vec<Member>,
    attributes: Vec<usize>,
    /// One for each prefix of `attributes`, the empty one included.
    levels: Vec<Level>,
}

impl<'a> Confusion<'a> {
    pub fn new(duties: &'a Duties<'a>, meter: &'a Meter<'a>) -> Self {
        Self { duties, meter, members: copied(&duties.members), attributes: Vec::new(), levels: Vec::new() }
    }

    /// A few of the pairs that `subset` leaves alike; none only if there are none.
    pub fn examples(&mut self, subset: &[usize]) -> Result<Vec<Pair>> {
        self.levels.truncate(shared_prefix(subset, &self.attributes) + 1);
        subset.clone_into(&mut self.attributes);
        while self.levels.len() <= subset.len() {
            let level = self.level(&subset[..self.levels.len()])?;
            self.levels.push(level);
        }
        Ok(match &self.levels[subset.len()] {
            Level::Pairs(pairs) | Level::Sample(pairs) => spread(pairs),
            Level::Blocks(blocks) => {
                let rows = blocks.iter().map(|block| block.len()).sum::<usize>();
                self.meter.spend(rows)?;
                let adjacent = blocks.iter().flat_map(|block| self.members[span(block)].windows(2));
                let pairs = adjacent.filter(|two| two[0].class != two[1].class);
                let pairs: Vec<_> = pairs.map(|two| [two[0].row, two[1].row]).take(MOST_PAIRS).listed();
                spread(&pairs)
            }
        })
    }

    /// The level of `prefix`, from that of the prefix before it.
    fn level(&mut self, prefix: &[usize]) -> Result<Level> {
        let Self { duties, meter, .. } = *self;
        match (self.levels.last().zip(prefix.last()), duties.geometry) {
            (Some((Level::Pairs(pairs), &attribute)), _) => {
                meter.spend(40 + 2 * pairs.len())?;
                let (mut alike, mut count) = (copied(pairs), 0);
                duties.compare(attribute, pairs, |place, is_apart| {
                    alike[count] = pairs[place];
                    count += usize::from(!is_apart);
                });
                alike.truncate(count);
                Ok(Level::Pairs(alike))
            }
            (_, Some(geometry)) => neighbors(duties, geometry, prefix, meter),
            (Some((Level::Blocks(blocks), &attribute)), None) => {
                let blocks = refine(&mut self.members, blocks, &duties.table.columns[attribute], meter)?;
                Ok(as_pairs_if_few(&self.members, blocks))
            }
            (_, None) => {
                let all = is_mixed(&self.members).then_some(0..self.members.len() as u32);
                Ok(Level::Blocks(all.into_iter().collect()))
            }
        }
    }
}

fn spread(pairs: &[Pair]) -> Vec<Pair> {
    pairs.iter().copied().step_by(pairs.len().div_ceil(EXAMPLES).max(1)).collect()
}

fn refine(
    mut members: &mut [Member],
    blocks: &[Block],
    column: &Column,
    meter: &Meter,
) -> Result<Vec<Block>> {
    let steps = blocks.iter().map(|block| 4 * block.len() + 30).sum::<usize>();
    meter.spend(steps)?;
    let split = |blocks: &[Block], offset: u32, members: &mut [Member]| {
        let (mut splitter, mut mixed) = (Splitter::default(), Vec::new());
        for block in blocks {
            let members = &mut members[span(&(block.start - offset..block.end - offset))];
            let parts = splitter.split(members, column).iter().map(|part| &part.range);
            let parts = parts.filter(|&part| is_mixed(&members[part.clone()]));
            mixed.add_all(parts.map(|part| block.start + part.start as u32..block.start + part.end as u32));
        }
        mixed
    };
    let tasks = (steps / meter.runtime.grain(50_000)).clamp(1, 64);
    let mut taken = 0;
    let lots = blocks.chunks(blocks.len().div_ceil(tasks).max(1)).map(|lot| {
        let offset = std::mem::replace(&mut taken, lot[lot.len() - 1].end);
        (lot, offset, members.split_off_mut(..(taken - offset) as usize).unwrap_or_default())
    });
    let lots = meter.runtime.map(steps, lots, |(lot, offset, members)| Ok(split(lot, offset, members)))?;
    Ok(lots.into_iter().flatten().listed())
}

/// Comparing a pair is several times quicker than sorting a row of a small block.
fn as_pairs_if_few(members: &[Member], blocks: Vec<Block>) -> Level {
    let rows: u64 = blocks.iter().map(|block| block.len() as u64).sum();
    let count: u64 = blocks.iter().map(|block| block.len() as u64 * (block.len() as u64 - 1) / 2).sum();
    if count > (4 * rows).min(MOST_PAIRS as u64) {
        return Level::Blocks(blocks);
    }
    let (mut pairs, mut count) = (zeroed::<Pair>(count as usize), 0);
    for block in blocks.iter().map(|block| &members[span(block)]) {
        for (place, a) in block.iter().enumerate() {
            for b in &block[..place] {
                pairs[count] = [a.row, b.row];
                count += usize::from(a.class != b.class);
            }
        }
    }
    pairs.truncate(count);
    Level::Pairs(pairs)
}

fn neighbors(duties: &Duties, geometry: &Geometry, subset: &[usize], meter: &Meter) -> Result<Level> {
    let (members, runtime) = (&duties.members, meter.runtime);
    meter.spend(members.len() * (40 + 8 * subset.len()))?;
    let finder = Finder::new(geometry, subset, members.len(), runtime)?;
    let most = (64 * members.len()).min(runtime.grain(MOST_PAIRS));
    let mut pairs = Vec::new();
    for round in members.chunks(256) {
        let lots = runtime.map(round.len() * 300, round.chunks(runtime.grain(32)), |lot| {
            let (mut visit, mut pairs) = (Visit::default(), Vec::new());
            for &subject in lot.iter().filter(|member| duties.is_subject(member.row)) {
                finder.find(subject, &mut visit);
                meter.spend(query_steps(members.len(), &visit))?;
                let others = visit.rows.iter().filter(|&&row| duties.binds(subject, members[row as usize]));
                pairs.add_all(others.map(|&row| [subject.row, row]).take(most + 1));
                if pairs.len() > most {
                    break;
                }
            }
            Ok(pairs)
        })?;
        pairs.add_all(lots.into_iter().flatten());
        if pairs.len() > most {
            return Ok(Level::Sample(spread(&pairs)));
        }
    }
    Ok(Level::Pairs(pairs))
}
