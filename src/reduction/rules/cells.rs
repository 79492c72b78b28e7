//! The rows that meet a condition, found without reading its column again.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Condition, Rows};
use crate::runtime::{Listed, Runtime, copied, zeroed};
use crate::table::{Codes, Column, Domain, counts_to_starts, with_codes};

/// An index keeps this many sets of rows, which take 2 bytes a cell.
const MARKS: usize = 16;

/// A column in which each code is replaced by its entry in `new_codes`, which need not all occur.
pub fn recoded(column: &Column, new_codes: &[u32]) -> Column {
    let width = new_codes.iter().max().map_or(0, |&code| code as usize + 1);
    Column {
        codes: with_codes!(column, codes => Codes::collect(width, codes.iter().map(|&code| new_codes[code as usize]))),
        levels: (0..width as u64).listed(),
        domain: Domain::Unsigned,
        has_missing: false,
    }
}

/// A run of a table's rows, numbered from 0. A column is indexed when it is first asked about.
pub struct Cells<'a> {
    pub columns: &'a [Arc<Column>],
    pub rows: usize,
    first: usize,
    marks: usize,
    indexes: Vec<OnceLock<Index>>,
}

/// Each mark is the rows that come first in the order of the codes.
struct Index {
    /// With few codes there is one for each, of the rows below it. Else there is one at every `step` of `order`.
    marks: Vec<Rows>,
    step: usize,
    order: Vec<u32>,
    /// Where each code starts in `order`.
    starts: Vec<u32>,
}

impl<'a> Cells<'a> {
    pub fn new(columns: &'a [Arc<Column>], rows: Range<usize>, runtime: &Runtime) -> Self {
        let indexes = columns.iter().map(|_| OnceLock::new()).listed();
        Self { columns, rows: rows.len(), first: rows.start, marks: runtime.grain(MARKS), indexes }
    }

    pub fn rows_of(&self, Condition { attribute, low, high }: Condition) -> Rows {
        let Index { marks, step, order, starts } = self.index(attribute);
        if self.has_few_codes(attribute) {
            return marks[high as usize + 1].without(&marks[low as usize]);
        }
        let ends = [low, high + 1].map(|code| starts[code as usize] as usize);
        if ends[1] - ends[0] <= *step {
            let mut rows = Rows::none(self.rows);
            order[ends[0]..ends[1]].iter().for_each(|&row| rows.flip(row));
            return rows;
        }
        let nearest = ends.map(|end| (end + step / 2) / step);
        let mut rows = marks[nearest[1]].without(&marks[nearest[0]]);
        for (end, mark) in ends.into_iter().zip(nearest) {
            let marked = self.rows.min(mark * step);
            order[end.min(marked)..end.max(marked)].iter().for_each(|&row| rows.flip(row));
        }
        rows
    }

    pub fn matched_by(&self, rule: &[Condition]) -> Rows {
        let mut sets = rule.iter().map(|&condition| self.rows_of(condition));
        let mut rows = sets.next().unwrap_or_else(|| Rows::all(self.rows));
        sets.for_each(|set| rows.keep(&set));
        rows
    }

    pub fn has_few_codes(&self, attribute: usize) -> bool {
        self.columns[attribute].width() <= self.marks
    }

    /// For each code but the last of a column with few, the rows that have it or a lower one.
    pub fn up_to(&self, attribute: usize) -> &[Rows] {
        &self.index(attribute).marks[1..self.columns[attribute].width()]
    }

    /// The rows that have these codes of a column with many, by code.
    pub fn in_order(&self, attribute: usize, codes: Range<u32>) -> &[u32] {
        let Index { order, starts, .. } = self.index(attribute);
        &order[starts[codes.start as usize] as usize..starts[codes.end as usize] as usize]
    }

    fn index(&self, attribute: usize) -> &Index {
        self.indexes[attribute].get_or_init(|| {
            let (column, run) = (&self.columns[attribute], self.first..self.first + self.rows);
            with_codes!(column, codes => Index::new(&codes[run], column.width(), self.marks))
        })
    }
}

impl Index {
    fn new<T: Copy + Into<u32>>(codes: &[T], width: usize, most: usize) -> Self {
        let cells = || (0..).zip(codes.iter().map(|&code| code.into() as usize));
        let mut marks = vec![Rows::none(codes.len()); width.min(most) + 1];
        let (step, mut order, mut starts) = (codes.len().div_ceil(most).max(1), Vec::new(), Vec::new());
        if width <= most {
            cells().for_each(|(row, code)| marks[code + 1].flip(row));
        } else {
            (order, starts) = (zeroed(codes.len()), zeroed(width + 1));
            cells().for_each(|(_, code)| starts[code] += 1);
            counts_to_starts(&mut starts);
            let mut next = copied(&starts);
            for (row, code) in cells() {
                order[next[code] as usize] = row;
                next[code] += 1;
            }
            for (mark, rows) in marks[1..].iter_mut().zip(order.chunks(step)) {
                rows.iter().for_each(|&row| mark.flip(row));
            }
        }
        for place in 1..marks.len() {
            let (before, rest) = marks.split_at_mut(place);
            rest[0].join(&before[place - 1]);
        }
        Self { marks, step, order, starts }
    }
}
