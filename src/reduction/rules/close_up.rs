//! The codes within a bin, for the rows that a growing rule still matches.

use super::gain::Masses;
use super::histogram::{Counter, Group};
use crate::runtime::{Grow, zeroed};
use crate::table::with_codes;

/// A code, with the masses of its rows.
pub type Level = (u32, Masses);

/// A rule comes back to the same bins as it grows, so each keeps the rows that were left of it last time.
#[derive(Default)]
pub struct CloseUp {
    pub levels: Vec<Level>,
    /// A row and its code each, by code within a bin.
    cells: Vec<[u32; 2]>,
    /// For each slot of the histogram, its start and end in `cells`. It ends at 0 until it has been looked at.
    spans: Vec<[usize; 2]>,
}

impl CloseUp {
    /// Adds the levels of a bin that has some of the rows.
    pub fn look(&mut self, counter: &Counter, attribute: usize, bin: usize, goal: &Group, outside: &Group) {
        if self.spans.is_empty() {
            self.spans = zeroed(goal.masses.len());
        }
        let (goal, outside, bins) = (&goal.rows, &outside.rows, &counter.bins[attribute]);
        let is_matched = |row: u32| usize::from(goal.has(row) | outside.has(row));
        let [start, end] = &mut self.spans[bins.slots.start + bin];
        // Whether a row stays is too hard to guess for a branch.
        let mut kept = 0;
        if *end == 0 {
            let rows = counter.cells.in_order(attribute, bins.codes(bin..bin + 1));
            *start = self.cells.len();
            self.cells.fit(*start + rows.len(), [0; 2]);
            let cells = &mut self.cells[*start..];
            for &row in rows {
                cells[kept][0] = row;
                kept += is_matched(row);
            }
            with_codes!(counter.cells.columns[attribute], codes => for [row, code] in &mut cells[..kept] {
                *code = u32::from(codes[*row as usize]);
            });
            self.cells.truncate(*start + kept);
        } else {
            let cells = &mut self.cells[*start..*end];
            for place in 0..cells.len() {
                let cell = cells[place];
                cells[kept] = cell;
                kept += is_matched(cell[0]);
            }
        }
        *end = *start + kept;

        let first = self.levels.len();
        self.levels.fit(first + kept, Level::default());
        let (levels, mut count, mut last) = (&mut self.levels[first..], 0, (u32::MAX, Masses::default()));
        for &[row, code] in &self.cells[*start..*end] {
            let (mass, is_same) = (counter.weights.mass(row), i64::from(code == last.0));
            let own = mass * i64::from(goal.has(row));
            let masses =
                Masses { goal: own + is_same * last.1.goal, outside: mass - own + is_same * last.1.outside };
            (count, last) = (count + 1 - is_same as usize, (code, masses));
            levels[count - 1] = last;
        }
        self.levels.truncate(first + count);
    }
}
