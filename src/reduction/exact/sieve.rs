//! The minimal clauses, by going through the pairs a few at a time.

use super::clauses::{Clauses, holds, size, words_for};
use super::duties::Duties;
use super::{Meter, Request};
use crate::runtime::{Grow, Result};
use crate::table::Member;

/// About what one pass takes.
pub fn steps(duties: &Duties) -> u64 {
    let rows = duties.members.len() as u64;
    (rows * rows / 4).saturating_mul(duties.attributes() as u64 + 8)
}

/// All of them, or more than the limit.
pub fn minimal_clauses(duties: &Duties, request: &Request, meter: &Meter) -> Result<Clauses> {
    let kept = Clauses::new(duties.attributes());
    let mut sieve = Sieve { duties, request, meter, kept, waiting: Vec::new(), overflow: None };
    // After a pass that overflowed, all that is kept is minimal, and it keeps more out of the next pass.
    loop {
        sieve.pass()?;
        if sieve.overflow.take().is_none() || sieve.kept.len() > request.limit {
            return Ok(sieve.kept);
        }
    }
}

struct Sieve<'a> {
    duties: &'a Duties<'a>,
    request: &'a Request,
    meter: &'a Meter<'a>,
    kept: Clauses,
    /// Clauses that none of `kept` absorbs.
    waiting: Vec<u64>,
    /// The size from which this pass has dropped clauses for want of room.
    overflow: Option<usize>,
}

impl Sieve<'_> {
    fn pass(&mut self) -> Result<()> {
        let (duties, runtime, words) = (self.duties, self.meter.runtime, words_for(self.duties.attributes()));
        let tile = runtime.grain(2048).div_ceil(words);
        let subjects = duties.members.iter().enumerate().filter(|(_, member)| duties.is_subject(member.row));
        let mut tasks = subjects
            .flat_map(|(done, &subject)| {
                duties.members.chunks(tile).map(move |others| (done, subject, others))
            })
            .peekable();
        while let Some(&(done, ..)) = tasks.peek() {
            runtime.report("comparing rows", done, Some(duties.members.len()));
            let lot = tasks.by_ref().take(runtime.grain(32));
            let found =
                runtime.map(32 * tile * 64, lot, |(_, subject, others)| self.sift(subject, others))?;
            found.into_iter().for_each(|clauses| self.waiting.add_all(clauses));
            if self.waiting.len() / words > self.kept.len() / 2 || tasks.peek().is_none() {
                self.merge()?;
            }
        }
        Ok(())
    }

    fn sift(&self, subject: Member, others: &[Member]) -> Result<Vec<u64>> {
        let others_bound = others.iter().filter(|&&other| self.duties.binds(subject, other));
        let pairs: Vec<_> = others_bound.map(|other| [subject.row, other.row]).collect();
        let (mut steps, mut found) = (others.len() + pairs.len() * self.duties.attributes(), Vec::new());
        for clause in self.duties.clauses(&pairs).chunks_exact(self.kept.words) {
            let size = size(clause);
            if size <= self.request.max_size
                && self.overflow.is_none_or(|overflow| size < overflow)
                && !self.request.include.iter().any(|&attribute| holds(clause, attribute))
                && !self.kept.absorbs(clause, 0, &mut steps)
            {
                found.extend_from_slice(clause);
            }
        }
        self.meter.spend(steps)?;
        Ok(found)
    }

    fn merge(&mut self) -> Result<()> {
        let mut merged = Clauses::new(self.duties.attributes());
        let all = self.kept.iter().chain(self.waiting.chunks_exact(merged.words));
        merged.extend_by_minimal(all, self.request.limit.saturating_add(1), self.meter)?;
        if merged.len() > self.request.limit {
            self.overflow = Some(size(merged.get(self.request.limit)));
        }
        self.kept = merged;
        self.waiting.clear();
        Ok(())
    }
}
