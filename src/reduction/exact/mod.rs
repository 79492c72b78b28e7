//! Every reduct, the shortest ones, and the clauses of the discernibility function.
//!
//! A *clause* is the attributes that tell one pair of rows apart, and a reduct is a minimal set that meets
//! the clause of every pair that matters (Skowron and Rauszer 1992). `duties` says which pairs do. `hitting`
//! lists the minimal sets for the clauses known so far, and learns more from the pairs that `confusion`
//! finds still alike. `sieve` goes through all pairs instead, keeping only minimal clauses.

mod clauses;
mod confusion;
mod duties;
mod hitting;
mod labels;
mod sieve;

use std::sync::atomic::{AtomicU64, Ordering};

use super::Problem;
use crate::granularity::Objective;
use crate::runtime::{Error, Listed, Result, Runtime};
use duties::Duties;
use hitting::Search;

/// Bounds the memory of the reducts that are listed only for the clauses that they teach.
const TRIAL_CELLS: usize = 1 << 23;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    All,
    Shortest,
    Clauses,
}

#[derive(Clone)]
pub struct Request {
    pub wanted: Wanted,
    /// Attributes that every reduct starts from. Clauses that hold one are left out.
    pub include: Vec<usize>,
    /// Larger sets are not looked for.
    pub max_size: usize,
    /// The most sets that the answer may hold.
    pub limit: usize,
    /// The steps, of about a nanosecond each, after which to give up. They do not depend on the threads.
    pub budget: u64,
}

#[derive(Debug, PartialEq)]
pub enum Listing {
    /// By size, then in column order.
    Whole(Vec<Vec<usize>>),
    PastLimit,
    PastBudget,
}

/// Counts work, and interrupts it when the budget is spent.
struct Meter<'a> {
    runtime: &'a Runtime,
    spent: AtomicU64,
    budget: u64,
}

impl<'a> Meter<'a> {
    fn new(runtime: &'a Runtime, budget: u64) -> Self {
        Self { runtime, spent: AtomicU64::new(0), budget }
    }

    fn spend(&self, steps: usize) -> Result<()> {
        self.spent.fetch_add(steps as u64, Ordering::Relaxed);
        if self.is_spent() { Err(Error::Interrupted) } else { self.runtime.check() }
    }

    fn is_spent(&self) -> bool {
        self.spent.load(Ordering::Relaxed) > self.budget
    }

    /// Tells a spent budget, which is an answer, from the errors.
    fn settle(&self, listing: Result<Listing>) -> Result<Listing> {
        match listing {
            Err(Error::Interrupted) if self.is_spent() => Ok(Listing::PastBudget),
            Ok(Listing::Whole(mut sets)) => {
                sets.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
                Ok(Listing::Whole(sets))
            }
            other => other,
        }
    }
}

impl Problem<'_> {
    /// `objective` is the one that the problem was made with. It is refused if pairs of rows do not settle it.
    pub fn list(&self, objective: Objective, request: &Request) -> Result<Listing> {
        let meter = Meter::new(self.runtime, request.budget);
        meter.settle(Duties::new(self, objective, &meter).and_then(|duties| match request.wanted {
            Wanted::All => {
                Search::new(&duties, &request.include, &meter).all(request.max_size, request.limit)
            }
            Wanted::Shortest => {
                Search::new(&duties, &request.include, &meter).shortest(request.max_size, request.limit)
            }
            Wanted::Clauses => minimal_clauses(&duties, request, &meter),
        }))
    }
}

/// A search for all reducts learns every minimal clause. On a long, narrow table that is far quicker than
/// going through the pairs, so it gets as many steps as those would take.
fn minimal_clauses(duties: &Duties, request: &Request, meter: &Meter) -> Result<Listing> {
    let trial = Meter::new(meter.runtime, sieve::steps(duties).min(request.budget / 2));
    let mut search = Search::new(duties, &request.include, &trial);
    let listing = trial.settle(search.all(usize::MAX, TRIAL_CELLS / duties.attributes().max(1)))?;
    meter.spend(trial.spent.load(Ordering::Relaxed).min(trial.budget) as usize)?;
    let mut clauses = search.into_clauses().minimal(meter)?;
    if !matches!(listing, Listing::Whole(_)) {
        clauses = sieve::minimal_clauses(duties, request, meter)?;
    }
    let sets = clauses.iter().filter(|clause| clauses::size(clause) <= request.max_size);
    if sets.clone().count() > request.limit {
        return Ok(Listing::PastLimit);
    }
    Ok(Listing::Whole(sets.map(|clause| clauses::ones(clause).listed()).listed()))
}
