//! Encoded columns, classes and weights.

mod bytes;
mod column;
pub mod delimited;
mod encode;
mod hashing;
mod number;
mod shuffle;
mod slots;
mod sorting;
pub mod text;
mod weights;

use std::sync::Arc;

pub(crate) use column::with_codes;
pub use column::{Codes, Column};
pub use encode::encode;
pub use number::{Domain, Number};
pub use shuffle::shuffle;
pub use weights::{MassScale, Weights};

use crate::runtime::{Error, Listed, Result, copied, filled, zeroed};

/// Row numbers fit 32 bits, and the sums of `relation::Tally` stay exact, up to here.
pub const MAX_ROWS: usize = 250_000_000;

#[derive(Clone, Copy, Default)]
pub struct Member {
    pub row: u32,
    pub class: u32,
}

/// The class and weight of every row.
pub struct Decision {
    pub classes: Vec<u32>,
    pub class_count: usize,
    pub class_masses: Vec<i64>,
    pub weights: Weights,
}

impl Decision {
    pub fn new(classes: &Column, weights: Option<&[f64]>) -> Result<Self> {
        let class_count = classes.width();
        let classes: Vec<u32> =
            with_codes!(classes, codes => codes.iter().map(|&code| u32::from(code)).listed());
        Self::of_classes(classes, class_count, weights)
    }

    /// The decision of some `rows`, and the number that each of its classes had here.
    pub fn select(&self, rows: &[u32]) -> Result<(Self, Vec<u32>)> {
        let mut classes: Vec<u32> = rows.iter().map(|&row| self.classes[row as usize]).listed();
        let mut kept = copied(&classes);
        kept.sort_unstable();
        kept.dedup();
        classes.iter_mut().for_each(|class| *class = kept.partition_point(|old| old < class) as u32);
        let weight = |&row: &u32| self.weights.of_mass(self.weights.mass(row) as f64);
        let weights: Option<Vec<f64>> =
            self.weights.common_mass().is_none().then(|| rows.iter().map(weight).listed());
        Ok((Self::of_classes(classes, kept.len(), weights.as_deref())?, kept))
    }

    fn of_classes(classes: Vec<u32>, class_count: usize, weights: Option<&[f64]>) -> Result<Self> {
        if classes.is_empty() || classes.len() > MAX_ROWS {
            return Err(Error::Invalid(format!("a table needs from 1 to {MAX_ROWS} rows")));
        }
        let weights = Weights::new(weights, &classes, class_count)?;
        Ok(Self::weighed(classes, class_count, weights))
    }

    /// Of rows whose masses are settled. Classes are below `class_count`, and need not all occur.
    pub fn of_masses(classes: Vec<u32>, class_count: usize, masses: Option<Vec<i64>>) -> Self {
        let weights = Weights::of_masses(masses, &classes, class_count);
        Self::weighed(classes, class_count, weights)
    }

    /// The same, but a mass turns back into its share of the total rather than into its weight.
    pub fn in_shares(&self) -> Self {
        let (classes, class_masses) = (copied(&self.classes), copied(&self.class_masses));
        Self { classes, class_masses, weights: self.weights.in_shares(), ..*self }
    }

    fn weighed(classes: Vec<u32>, class_count: usize, weights: Weights) -> Self {
        let mut class_masses = zeroed(class_count);
        (0..).zip(&classes).for_each(|(row, &class)| class_masses[class as usize] += weights.mass(row));
        Self { classes, class_count, class_masses, weights }
    }

    /// All rows, sorted by class.
    pub fn members(&self) -> Vec<Member> {
        let mut next = zeroed(self.class_count);
        self.classes.iter().for_each(|&class| next[class as usize] += 1);
        counts_to_starts(&mut next);
        let mut members = filled(Member::default(), self.classes.len());
        for (row, &class) in (0..).zip(&self.classes) {
            members[next[class as usize] as usize] = Member { row, class };
            next[class as usize] += 1;
        }
        members
    }
}

/// The middle step of a counting sort.
pub(crate) fn counts_to_starts(counts: &mut [u32]) {
    let mut start = 0;
    for count in counts {
        start += std::mem::replace(count, start);
    }
}

/// Attributes with a decision. Cheap to make: the parts are shared.
pub struct Table {
    pub columns: Vec<Arc<Column>>,
    pub decision: Arc<Decision>,
}

impl Clone for Table {
    fn clone(&self) -> Self {
        Self { columns: copied(&self.columns), decision: self.decision.clone() }
    }
}

impl Table {
    pub fn new(columns: Vec<Arc<Column>>, decision: Arc<Decision>) -> Result<Self> {
        if columns.iter().any(|column| column.rows() != decision.classes.len()) {
            return Err(Error::Invalid("every column needs as many rows as the decision".into()));
        }
        Ok(Self { columns, decision })
    }

    pub fn rows(&self) -> usize {
        self.decision.classes.len()
    }

    pub fn weights(&self) -> &Weights {
        &self.decision.weights
    }

    #[inline]
    pub fn member(&self, row: u32) -> Member {
        Member { row, class: self.decision.classes[row as usize] }
    }
}
