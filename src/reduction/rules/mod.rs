//! If-then rules: finding them by sequential covering, and matching them against rows.

mod bounds;
mod cells;
mod choose;
mod close_up;
mod cover;
mod gain;
mod grow;
mod histogram;
mod matching;
mod prune;
mod rows;
mod vote;

pub use cells::{Cells, recoded};
pub use choose::Choice;
pub use cover::{Concept, induce};
pub use prune::Pruning;
pub use rows::Rows;
pub use vote::{Ballot, Outcome};

/// An attribute's code lies from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    pub attribute: usize,
    pub low: u32,
    pub high: u32,
}

impl Condition {
    #[inline(always)]
    fn holds(self, code: u32) -> bool {
        code.wrapping_sub(self.low) <= self.high - self.low
    }
}

/// Conditions that must all hold.
pub type Rule = Vec<Condition>;

/// A condition with the rows that meet it.
type Test = (Condition, Rows);

/// One condition for each attribute, in the order of their first use.
fn merged(conditions: impl IntoIterator<Item = Condition>) -> Rule {
    let mut merged = Rule::new();
    for next in conditions {
        match merged.iter_mut().find(|earlier| earlier.attribute == next.attribute) {
            Some(earlier) => {
                (earlier.low, earlier.high) = (earlier.low.max(next.low), earlier.high.min(next.high))
            }
            None => merged.push(next),
        }
    }
    merged
}
