//! Sets of rows, a bit each.

use crate::table::Weights;

#[derive(Clone, PartialEq)]
pub struct Rows(Vec<u64>);

impl Rows {
    pub fn all(rows: usize) -> Self {
        Self((0..rows).step_by(64).map(|start| u64::MAX >> (start + 64).saturating_sub(rows)).collect())
    }

    pub fn of<T: Copy>(cells: &[T], is_in: impl Fn(T) -> bool) -> Self {
        let word = |cells: &[T]| cells.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(is_in(cell)));
        Self(cells.chunks(64).map(word).collect())
    }

    pub fn keep(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }

    pub fn remove(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    pub fn and(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(word, other)| word & other).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(word, other)| word & !other).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(u32)) {
        for (place, &word) in self.0.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                visit(64 * place as u32 + rest.trailing_zeros());
                rest &= rest - 1;
            }
        }
    }

    pub fn mass(&self, weights: &Weights) -> i64 {
        if let Some(mass) = weights.common_mass() {
            return mass * self.0.iter().map(|word| i64::from(word.count_ones())).sum::<i64>();
        }
        let mut mass = 0;
        self.for_each(|row| mass += weights.mass(row));
        mass
    }

    pub fn with_masses(&self, weights: &Weights) -> Vec<(u32, i64)> {
        let mut rows = Vec::new();
        self.for_each(|row| rows.push((row, weights.mass(row))));
        rows
    }
}
