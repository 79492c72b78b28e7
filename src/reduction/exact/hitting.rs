//! Minimal hitting sets (MMCS, Murakami and Uno 2014) of clauses that are learnt on the way (Birnick et al. 2020).
//!
//! A set is cut off once one of its attributes is the only one in no known clause. That is sound only because
//! the set without that attribute lies in an earlier branch, which has learnt the clause that it misses. So
//! branches are taken strictly in order, and threads share only the work on the rows.

use super::clauses::{Clauses, full_word, ones, ones_of};
use super::confusion::Confusion;
use super::duties::Duties;
use super::{Listing, Meter};
use crate::runtime::{Grow, Listed, Result, copied};

/// The search starts afresh after this many reducts, since what it has learnt by then makes a smaller tree.
const WARM_UPS: [usize; 2] = [0, 8];

/// A node of the search. Clauses learnt below it miss all its attributes, so they only add zeros to its bits.
#[derive(Default)]
struct Node {
    /// The clauses that the chosen attributes meet at least once, and at least twice.
    met: Vec<[u64; 2]>,
    /// The attributes that may join further down.
    candidates: Vec<u64>,
    /// The attributes still to branch on, last first.
    branches: Vec<usize>,
}

pub struct Search<'a> {
    duties: &'a Duties<'a>,
    meter: &'a Meter<'a>,
    confusion: Confusion<'a>,
    clauses: Clauses,
    /// The included attributes, then one for each node below the root.
    chosen: Vec<usize>,
    included: usize,
    /// The path from the root. Deeper entries are kept for their memory.
    nodes: Vec<Node>,
    steps: usize,
}

impl<'a> Search<'a> {
    pub fn new(duties: &'a Duties<'a>, include: &[usize], meter: &'a Meter<'a>) -> Self {
        Self {
            duties,
            meter,
            confusion: Confusion::new(duties, meter),
            clauses: Clauses::new(duties.attributes()),
            chosen: include.to_vec(),
            included: include.len(),
            nodes: vec![Node::default()],
            steps: 0,
        }
    }

    pub fn into_clauses(self) -> Clauses {
        self.clauses
    }

    pub fn all(&mut self, max_size: usize, limit: usize) -> Result<Listing> {
        for few in WARM_UPS.into_iter().filter(|&few| few < limit) {
            if let whole @ Listing::Whole(_) = self.run(max_size, few, None)? {
                return Ok(whole);
            }
        }
        self.run(max_size, limit, None)
    }

    pub fn shortest(&mut self, max_size: usize, limit: usize) -> Result<Listing> {
        for size in self.included..=max_size.min(self.duties.attributes()) {
            match self.run(size, limit, Some(size))? {
                Listing::Whole(none) if none.is_empty() => {}
                listing => return Ok(listing),
            }
        }
        Ok(Listing::Whole(Vec::new()))
    }

    /// `trying` is the size to show as progress, in place of the number found.
    fn run(&mut self, max_size: usize, limit: usize, trying: Option<usize>) -> Result<Listing> {
        self.clauses = self.clauses.minimal(self.meter)?;
        self.chosen.truncate(self.included);
        let all = (0..self.clauses.words).map(|index| full_word(self.duties.attributes(), index));
        self.nodes[0] = Node { candidates: all.listed(), ..Node::default() };
        let mut found = Vec::new();
        let report = |count| match trying {
            Some(size) => self.meter.runtime.report("trying subsets of size", size, None),
            None => self.meter.runtime.report("listing reducts", count, None),
        };
        report(0);
        loop {
            if self.open(max_size)? {
                if found.len() == limit {
                    return Ok(Listing::PastLimit);
                }
                let mut reduct = copied(&self.chosen);
                reduct.sort_unstable();
                found.add(reduct);
                report(found.len());
            }
            if !self.advance() {
                return Ok(Listing::Whole(found));
            }
            if self.steps > 4096 {
                self.meter.spend(std::mem::take(&mut self.steps))?;
            }
        }
    }

    fn depth(&self) -> usize {
        self.chosen.len() - self.included
    }

    /// Gives the current node its branches, or finds that it is a reduct.
    fn open(&mut self, max_size: usize) -> Result<bool> {
        let depth = self.depth();
        self.nodes[depth].branches.clear();
        if unmet(&self.nodes[depth].met, self.clauses.len()).next().is_none() {
            let pairs = self.confusion.examples(&self.chosen)?;
            if pairs.is_empty() {
                return Ok(true);
            }
            self.steps += pairs.len() * self.duties.attributes();
            let learnt = self.duties.clauses(&pairs);
            self.clauses.extend_by_minimal(
                learnt.chunks_exact(self.clauses.words),
                usize::MAX,
                self.meter,
            )?;
        }
        match max_size.saturating_sub(self.chosen.len()) {
            0 => {}
            1 => self.branch_on_all_clauses(),
            _ => self.branch_on_shortest_clause(),
        }
        Ok(false)
    }

    /// The last attribute must be in every clause that is left.
    fn branch_on_all_clauses(&mut self) {
        let depth = self.depth();
        let Node { met, candidates, branches } = &mut self.nodes[depth];
        for index in unmet(met, self.clauses.len()) {
            self.steps += 2 + candidates.len() / 2;
            let mut any = 0;
            for (candidates, clause) in candidates.iter_mut().zip(self.clauses.get(index)) {
                *candidates &= clause;
                any |= *candidates;
            }
            if any == 0 {
                return;
            }
        }
        branches.add_all(ones(candidates));
    }

    fn branch_on_shortest_clause(&mut self) {
        let depth = self.depth();
        let Node { met, candidates, branches } = &mut self.nodes[depth];
        let (mut least, mut shortest) = (u32::MAX, 0);
        for index in unmet(met, self.clauses.len()) {
            self.steps += 2 + 2 * candidates.len();
            let size =
                candidates.iter().zip(self.clauses.get(index)).map(|(a, b)| (a & b).count_ones()).sum();
            if size < least {
                (least, shortest) = (size, index);
                if size <= 1 {
                    break;
                }
            }
        }
        for (index, (candidates, clause)) in candidates.iter_mut().zip(self.clauses.get(shortest)).enumerate()
        {
            branches.add_all(ones_of(*candidates & clause).map(|bit| 64 * index + bit));
            *candidates &= !clause;
        }
    }

    /// Moves to the next node of which no attribute is spare, if there is one.
    fn advance(&mut self) -> bool {
        loop {
            let depth = self.depth();
            if self.nodes.len() == depth + 1 {
                self.nodes.push(Node::default());
            }
            let (above, below) = self.nodes.split_at_mut(depth + 1);
            let (node, child) = (&mut above[depth], &mut below[0]);
            let Some(attribute) = node.branches.pop() else {
                if depth == 0 {
                    return false;
                }
                self.chosen.pop();
                continue;
            };
            let holders = self.clauses.holders(attribute);
            self.steps += 20 + 2 * (holders.len() + depth) + node.candidates.len();
            node.met.fit(holders.len(), [0; 2]);
            child.met.clear();
            let met = node.met.iter().zip(holders);
            child.met.add_all(met.map(|(&[once, twice], &holders)| [once | holders, twice | once & holders]));
            child.candidates.clone_from(&node.candidates);
            node.candidates[attribute / 64] |= 1 << (attribute % 64);
            let is_needed = |&earlier: &usize| {
                let holders = self.clauses.holders(earlier);
                holders.iter().zip(&child.met).any(|(holders, [_, twice])| holders & !twice != 0)
            };
            if self.chosen[self.included..].iter().all(is_needed) {
                self.chosen.push(attribute);
                return true;
            }
        }
    }
}

/// The clauses, of `count`, that no chosen attribute meets.
fn unmet(met: &[[u64; 2]], count: usize) -> impl Iterator<Item = usize> {
    (0..count.div_ceil(64)).flat_map(move |index| {
        let once = met.get(index).map_or(0, |[once, _]| *once);
        ones_of(full_word(count, index) & !once).map(move |bit| 64 * index + bit)
    })
}
