//! Scoring one attribute on its own, in time that does not grow with its number of values.

use super::counts::{Loss, Needs};
use super::partition::{Block, span};
use super::split::{Splitter, class_runs};
use super::tally::Tally;
use super::totals::Batch;
use crate::runtime::{Grow, Result, Runtime, zeroed};
use crate::table::{Member, Weights};

/// The sums over `blocks`, were they split by `codes`, of which there are `width` different ones.
pub fn score<T: Copy + Into<u32>>(
    codes: &[T],
    width: usize,
    members: &[Member],
    blocks: &[Block],
    weights: &Weights,
    loss: &dyn Loss,
    runtime: &Runtime,
) -> Result<Vec<Tally>> {
    let (demands, mut batch) = (loss.demands(), Batch::new(loss));
    let (mut sieve, mut counter, mut splitter, mut sorted) = <(Sieve, Counter, Splitter, Vec<_>)>::default();
    for block in blocks {
        runtime.check()?;
        let mut rows = &members[span(block)];
        if demands.skips_pure && rows.len() < 2 * width {
            rows = sieve.mixed(rows, block.end, codes, width);
        }
        if rows.is_empty() {
            continue;
        }
        if demands.needs == Needs::EveryClass {
            sorted.clear();
            sorted.add_all(rows.iter().copied());
            for part in splitter.split_by(&mut sorted, codes, width) {
                batch.push_block(&sorted[part.range.clone()], weights);
            }
        } else {
            counter.push_cells(rows, codes, width, weights, &mut batch);
        }
    }
    Ok(batch.take())
}

/// Finds the rows that share their code with a row of another class, which are few where values are many.
#[derive(Default)]
struct Sieve {
    /// For each code, the block that it was last seen in, and its class there.
    seen: Vec<[u32; 2]>,
    kept: Vec<Member>,
}

impl Sieve {
    /// `name` is the block's own, and not 0.
    fn mixed<T: Copy + Into<u32>>(
        &mut self,
        block: &[Member],
        name: u32,
        codes: &[T],
        width: usize,
    ) -> &[Member] {
        const MIXED: u32 = u32::MAX;
        if self.seen.is_empty() {
            self.seen = zeroed(width);
        }
        let (seen, code) = (&mut self.seen[..], |member: &Member| codes[member.row as usize].into() as usize);
        let mut any = false;
        for member in block {
            let seen = &mut seen[code(member)];
            let is_mixed = (seen[0] == name) & (seen[1] != member.class);
            *seen = [name, std::hint::select_unpredictable(is_mixed, MIXED, member.class)];
            any |= is_mixed;
        }
        if !any {
            return &[];
        }
        self.kept.fit(self.kept.len().max(block.len()), Member::default());
        let (kept, mut count) = (&mut self.kept[..], 0);
        for member in block {
            kept[count] = *member;
            count += usize::from(seen[code(member)][1] == MIXED);
        }
        &kept[..count]
    }
}

/// Between blocks, both masses of every code are 0.
#[derive(Default)]
struct Counter {
    codes: Vec<u32>,
    sizes: Vec<i64>,
    in_class: Vec<i64>,
}

impl Counter {
    fn push_cells<T: Copy + Into<u32>>(
        &mut self,
        block: &[Member],
        all_codes: &[T],
        width: usize,
        weights: &Weights,
        batch: &mut Batch,
    ) {
        let Self { codes, sizes, in_class } = self;
        if sizes.is_empty() {
            (*sizes, *in_class) = (zeroed(width), zeroed(width));
        }
        codes.clear();
        codes.add_all(block.iter().map(|member| all_codes[member.row as usize].into()));
        add_masses(block, codes, weights, sizes);
        let mut rest = &codes[..];
        for run in class_runs(block) {
            let codes = rest.split_off(..run.len()).unwrap_or_default();
            add_masses(run, codes, weights, in_class);
            let mut emit = |code: usize| {
                let own = std::mem::take(&mut in_class[code]);
                if own > 0 {
                    batch.push(run[0].class, own, own, sizes[code]);
                }
            };
            if width < codes.len() {
                (0..width).for_each(emit);
            } else {
                codes.iter().for_each(|&code| emit(code as usize));
            }
        }
        if width < codes.len() {
            sizes.fill(0);
        } else {
            codes.iter().for_each(|&code| sizes[code as usize] = 0);
        }
    }
}

#[inline]
fn add_masses(members: &[Member], codes: &[u32], weights: &Weights, masses: &mut [i64]) {
    for (member, &code) in members.iter().zip(codes) {
        masses[code as usize] += weights.mass(member.row);
    }
}
