//! If-then rules: finding them by sequential covering, and matching them against rows.

mod cover;
mod grow;
mod matching;
mod prune;
mod rows;

use std::borrow::Cow;
use std::sync::OnceLock;

pub use cover::{Concept, induce};
pub use grow::Choice;
pub use prune::Pruning;
pub use rows::Rows;

/// An attribute's code lies from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    pub attribute: usize,
    pub low: u32,
    pub high: u32,
}

impl Condition {
    #[inline]
    fn holds(self, code: u32) -> bool {
        code.wrapping_sub(self.low) <= self.high - self.low
    }
}

/// Conditions that must all hold.
pub type Rule = Vec<Condition>;

/// The rows of each code below this are remembered, which takes at most 8 bytes a cell.
const REMEMBERED: usize = 64;

/// The codes of a table, column by column.
pub struct Cells<'a> {
    columns: Vec<&'a [u32]>,
    rows: usize,
    remembered: Vec<OnceLock<Box<[OnceLock<Rows>]>>>,
}

impl<'a> Cells<'a> {
    pub fn new(columns: Vec<&'a [u32]>, rows: usize) -> Self {
        Self { remembered: vec![OnceLock::new(); columns.len()], columns, rows }
    }

    fn rows_of(&self, condition: Condition) -> Cow<'_, Rows> {
        let find = || Rows::of(self.columns[condition.attribute], |code| condition.holds(code));
        if condition.low < condition.high || condition.low as usize >= REMEMBERED {
            return Cow::Owned(find());
        }
        let by_code =
            self.remembered[condition.attribute].get_or_init(|| vec![OnceLock::new(); REMEMBERED].into());
        Cow::Borrowed(by_code[condition.low as usize].get_or_init(find))
    }

    fn matched_by(&self, rule: &[Condition]) -> Rows {
        let mut rows = Rows::all(self.rows);
        rule.iter().for_each(|&condition| rows.keep(&self.rows_of(condition)));
        rows
    }
}

/// One condition for each attribute, in the order of their first use.
fn merged(rule: &[Condition]) -> Rule {
    let mut merged = Rule::new();
    for &next in rule {
        match merged.iter_mut().find(|earlier| earlier.attribute == next.attribute) {
            Some(earlier) => {
                (earlier.low, earlier.high) = (earlier.low.max(next.low), earlier.high.min(next.high))
            }
            None => merged.push(next),
        }
    }
    merged
}
