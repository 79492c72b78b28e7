//! Shuffles that come out the same on every platform.

use fastrand::Rng;

use super::{Codes, Column};
use crate::runtime::{Listed, copied, zeroed};

pub fn shuffle(items: &mut [u32], rng: &mut Rng) {
    (1..items.len()).for_each(|place| items.swap(place, rng.u32(..=place as u32) as usize));
}

impl Column {
    /// The same cells, dealt out at random. Rows that trade places in the table and in `order` trade cells too.
    pub fn shuffled(&self, order: &[u32], rng: &mut Rng) -> Self {
        let mut cells: Vec<u32> = order.iter().map(|&row| self.code(row)).listed();
        shuffle(&mut cells, rng);
        let mut codes = zeroed(order.len());
        order.iter().zip(cells).for_each(|(&row, code)| codes[row as usize] = code);
        Self { codes: Codes::collect(self.width(), codes.into_iter()), levels: copied(&self.levels), ..*self }
    }
}
