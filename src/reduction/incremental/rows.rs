//! Every row that a changing table has held, numbered in the order of arrival.

use crate::runtime::{Grow, Listed};
use crate::table::Table;

/// Rows that arrive. Their codes extend those of the first table: a new value takes any unused one.
pub struct Arrivals<'a> {
    /// Row by row, a code for each attribute and then the class.
    pub codes: &'a [u32],
    /// If the first table has weights.
    pub weights: Option<&'a [f64]>,
}

pub struct Rows {
    pub first: Table,
    later_codes: Vec<u32>,
    later_masses: Vec<i64>,
    /// For each attribute, one more than its greatest code.
    pub widths: Vec<u32>,
}

impl Rows {
    pub fn new(first: Table) -> Self {
        let widths = first.columns.iter().map(|column| column.width() as u32).listed();
        Self { first, later_codes: Vec::new(), later_masses: Vec::new(), widths }
    }

    /// Returns their numbers.
    pub fn append(&mut self, arrivals: &Arrivals) -> std::ops::Range<u32> {
        let (start, unit) = (self.count(), self.first.weights().of_mass(1.0));
        for (i, codes) in arrivals.codes.chunks_exact(self.widths.len() + 1).enumerate() {
            self.widths.iter_mut().zip(codes).for_each(|(width, &code)| *width = (*width).max(code + 1));
            let mass = arrivals.weights.map_or(1, |weights| (weights[i] / unit).round() as i64);
            self.later_masses.add(mass.max(1));
        }
        self.later_codes.add_all(arrivals.codes.iter().copied());
        start..self.count()
    }

    fn count(&self) -> u32 {
        (self.first.rows() + self.later_masses.len()) as u32
    }

    #[inline]
    pub fn code(&self, row: u32, attribute: usize) -> u32 {
        match (row as usize).checked_sub(self.first.rows()) {
            Some(later) => self.later_codes[later * (self.widths.len() + 1) + attribute],
            None => self.first.columns[attribute].code(row),
        }
    }

    /// The row's class and mass.
    #[inline]
    pub fn count_of(&self, row: u32) -> (u32, i64) {
        match (row as usize).checked_sub(self.first.rows()) {
            Some(later) => (self.code(row, self.widths.len()), self.later_masses[later]),
            None => (self.first.member(row).class, self.first.weights().mass(row)),
        }
    }
}
