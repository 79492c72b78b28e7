//! Growing one rule, a condition at a time, until it matches no row outside its concept.

use super::choose::{Choice, Matched};
use super::close_up::CloseUp;
use super::histogram::{Counter, Group};
use super::{Condition, Rows, Test};
use crate::runtime::{Grow, Listed, Result, zeroed};
use crate::table::with_codes;

pub struct Grower<'a> {
    pub counter: Counter<'a>,
    choice: Choice,
    all: Group,
    /// Under `Coverage`, for each attribute and code, and one more, the mass of the rows with a lower code.
    below: Vec<Vec<i64>>,
}

impl<'a> Grower<'a> {
    pub fn new(counter: Counter<'a>, choice: Choice) -> Result<Self> {
        let Counter { cells, weights, runtime, .. } = counter;
        let columns = if choice == Choice::Coverage { cells.columns } else { &[] };
        let below = runtime.map(cells.rows * columns.len() * 2, columns, |column| {
            let mut below = zeroed::<i64>(column.width() + 1);
            with_codes!(column, codes => for (row, &code) in (0..).zip(codes) {
                below[code as usize + 1] += weights.mass(row);
            });
            (1..below.len()).for_each(|code| below[code] += below[code - 1]);
            Ok(below)
        })?;
        Ok(Self { all: counter.all_rows()?, counter, choice, below })
    }

    /// The rows of a concept, and those outside it.
    pub fn sides(&self, concept: &Rows) -> Result<(Group, Group)> {
        let mut goal = self.all.clone();
        self.counter.narrow(&mut goal, concept.clone())?;
        let needs_gain =
            self.choice == Choice::Gain || self.counter.bins.iter().any(|bins| bins.present.is_some());
        let others = self.all.masses.iter().zip(&goal.masses).map(|(all, goal)| all - goal);
        let masses = if needs_gain { others.listed() } else { Vec::new() };
        let outside =
            Group { rows: self.all.rows.without(concept), count: self.all.count - goal.count, masses };
        Ok((goal, outside))
    }

    /// The rule falls short only where no attribute tells its rows apart.
    pub fn grow(&self, mut goal: Group, mut outside: Group) -> Result<Vec<Test>> {
        let (counter, mut rule, mut close_up) = (&self.counter, Vec::new(), CloseUp::default());
        let mut attributes = (0..counter.bins.len()).listed();
        let size = |Condition { attribute, low, high }| {
            self.below[attribute][high as usize + 1] - self.below[attribute][low as usize]
        };
        while outside.count > 0
            && let Some(condition) = (Matched { counter, goal: &goal, outside: &outside }).choose(
                &attributes,
                self.choice,
                size,
                &mut close_up,
            )?
        {
            let rows = counter.cells.rows_of(condition);
            let (still_outside, still_goal) = (outside.rows.and(&rows), goal.rows.and(&rows));
            rule.add((condition, rows));
            if still_outside.0.iter().all(|&word| word == 0) {
                break;
            }
            counter.narrow(&mut outside, still_outside)?;
            counter.narrow(&mut goal, still_goal)?;
            if condition.low == condition.high {
                attributes.retain(|&attribute| attribute != condition.attribute);
            }
        }
        Ok(rule)
    }
}
