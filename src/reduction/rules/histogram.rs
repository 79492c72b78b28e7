//! The mass of some rows in each bin of each attribute, kept up to date as rows leave.

use std::ops::Range;

use super::rows::rows_in;
use super::{Cells, Rows};
use crate::runtime::{Grow, Listed, Result, Runtime, copied, zeroed};
use crate::table::{Codes, Column, Weights, with_codes};

/// Isolating heavy codes may double the number of bins, which must then still fit a byte.
const MOST_BINS: usize = 126;
/// So many rows with their masses stay in the nearest cache.
const BATCH: usize = 1024;

/// How one attribute is counted. Each code has a bin to itself, unless the attribute is ordered and has many.
pub struct Bins {
    /// Its part of a histogram.
    pub slots: Range<usize>,
    /// For an ordered attribute, how many bins come before that of its missing cells.
    pub present: Option<usize>,
    /// If codes share bins: the first code of each bin and of one more, and the bin of each row.
    shared: Option<(Vec<u32>, Vec<u8>)>,
}

impl Bins {
    fn new(column: &Column, is_ordered: bool, wanted: usize) -> Self {
        let (width, present) = (column.width(), column.levels.len());
        if !is_ordered || width <= wanted {
            return Self { slots: 0..width, present: is_ordered.then_some(present), shared: None };
        }
        let mut counts = zeroed::<u32>(width);
        with_codes!(column, codes => codes.iter().for_each(|&code| counts[code as usize] += 1));
        let (quota, mut filled, mut firsts) = (column.rows().div_ceil(wanted), 0, Vec::new());
        let mut bin_of = zeroed::<u8>(width);
        for (code, &count) in counts.iter().enumerate() {
            if code == 0 || code == present || filled + count as usize > quota {
                firsts.push(code as u32);
                filled = 0;
            }
            filled += count as usize;
            bin_of[code] = (firsts.len() - 1) as u8;
        }
        let count = firsts.len();
        firsts.push(width as u32);
        let of_rows = with_codes!(column, codes => codes.iter().map(|&code| bin_of[code as usize]).listed());
        let present = Some(count - usize::from(column.has_missing));
        Self { slots: 0..count, present, shared: Some((firsts, of_rows)) }
    }

    pub fn are_shared(&self) -> bool {
        self.shared.is_some()
    }

    #[inline]
    pub fn codes(&self, bins: Range<usize>) -> Range<u32> {
        let first = |bin: usize| self.shared.as_ref().map_or(bin as u32, |(firsts, _)| firsts[bin]);
        first(bins.start)..first(bins.end)
    }
}

/// Some rows, with their histogram unless that is not needed.
pub struct Group {
    pub rows: Rows,
    pub count: usize,
    pub masses: Vec<i64>,
}

impl Clone for Group {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), count: self.count, masses: copied(&self.masses) }
    }
}

pub struct Counter<'a> {
    pub cells: &'a Cells<'a>,
    pub weights: &'a Weights,
    pub bins: Vec<Bins>,
    pub runtime: &'a Runtime,
}

impl<'a> Counter<'a> {
    pub fn new(
        cells: &'a Cells,
        ordered: &[bool],
        weights: &'a Weights,
        runtime: &'a Runtime,
    ) -> Result<Self> {
        // More bins take longer to go through, and fewer leave more rows to look at.
        let wanted = (cells.rows.isqrt() / 2).clamp(16, MOST_BINS).min(runtime.grain(MOST_BINS));
        let columns = cells.columns.iter().zip(ordered);
        let mut bins = runtime.map(cells.rows * ordered.len() * 3, columns, |(column, &is_ordered)| {
            Ok(Bins::new(column, is_ordered, wanted))
        })?;
        let mut end = 0;
        for Bins { slots, .. } in &mut bins {
            *slots = end..end + slots.len();
            end = slots.end;
        }
        Ok(Self { cells, weights, bins, runtime })
    }

    pub fn all_rows(&self) -> Result<Group> {
        let (rows, count) = (Rows::all(self.cells.rows), self.cells.rows);
        let mut masses = zeroed(self.bins.last().map_or(0, |bins| bins.slots.end));
        self.add(&rows, count, 1, &mut masses)?;
        Ok(Group { rows, count, masses })
    }

    /// Leaves only the `kept` of a group's rows. It counts those or the others, whichever are fewer.
    pub fn narrow(&self, group: &mut Group, kept: Rows) -> Result<()> {
        let count = kept.count(self.runtime.level);
        if !group.masses.is_empty() && count < group.count {
            if 2 * count < group.count {
                group.masses.fill(0);
                self.add(&kept, count, 1, &mut group.masses)?;
            } else {
                group.rows.remove(&kept);
                self.add(&group.rows, group.count - count, -1, &mut group.masses)?;
            }
        }
        (group.rows, group.count) = (kept, count);
        Ok(())
    }

    fn add(&self, rows: &Rows, count: usize, sign: i64, masses: &mut [i64]) -> Result<()> {
        let (mut bytes, mut wider) = (Vec::new(), Vec::new());
        for (attribute, bins) in self.bins.iter().enumerate() {
            // Counting bits takes about as long for 100 rows of the table as adding up does for one of these.
            let is_dense = bins.slots.len() * self.cells.rows < 100 * count;
            let by_bits = is_dense && self.cells.has_few_codes(attribute) && !bins.are_shared();
            match (self.weights.common_mass(), &bins.shared, &self.cells.columns[attribute].codes) {
                (Some(mass), ..) if by_bits => {
                    self.runtime.check()?;
                    let (sets, mut below) = (self.cells.up_to(attribute), 0);
                    for (code, slot) in masses[bins.slots.clone()].iter_mut().enumerate() {
                        let up_to = sets.get(code).map_or(count, |set| rows.shared(set, self.runtime.level));
                        *slot += sign * mass * (up_to - below) as i64;
                        below = up_to;
                    }
                }
                (_, Some((_, of_rows)), _) | (_, _, Codes::U8(of_rows)) => {
                    bytes.add((bins.slots.start, &of_rows[..]))
                }
                _ => wider.add(attribute),
            }
        }
        if bytes.is_empty() && wider.is_empty() {
            return Ok(());
        }
        let mut listed = Vec::with_capacity(count.min(BATCH + 64));
        let mut words = rows.0.iter().enumerate().peekable();
        while words.peek().is_some() {
            listed.clear();
            while listed.len() < BATCH
                && let Some((place, &word)) = words.next()
            {
                for row in rows_in(place, word) {
                    listed.push((row, sign * self.weights.mass(row)));
                }
            }
            self.runtime.check()?;
            let (fours, rest) = bytes.as_chunks::<4>();
            fours.iter().for_each(|&four| add_to(masses, four, &listed));
            rest.iter().for_each(|&one| add_to(masses, [one], &listed));
            for &attribute in &wider {
                let start = self.bins[attribute].slots.start;
                with_codes!(self.cells.columns[attribute], codes => add_to(masses, [(start, codes)], &listed));
            }
        }
        Ok(())
    }
}

/// Each of `columns` is its first slot, and the bin of each row.
#[inline(never)]
fn add_to<T: Copy + Into<u32>, const N: usize>(
    masses: &mut [i64],
    columns: [(usize, &[T]); N],
    rows: &[(u32, i64)],
) {
    // With one length, one check of a row serves all.
    let length = columns[0].1.len();
    let columns = columns.map(|(start, bins)| (start, &bins[..length]));
    for &(row, mass) in rows {
        for (start, bins) in columns {
            masses[start + bins[row as usize].into() as usize] += mass;
        }
    }
}
