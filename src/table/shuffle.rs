//! Shuffles that come out the same on every platform.

use fastrand::Rng;

use super::{Codes, Column};

pub fn shuffle(items: &mut [u32], rng: &mut Rng) {
    (1..items.len()).for_each(|place| items.swap(place, rng.u32(..=place as u32) as usize));
}

impl Column {
    /// The same cells, dealt out at random. Rows that trade places in the table and in `order` trade cells too.
    pub fn shuffled(&self, order: &[u32], rng: &mut Rng) -> Self {
        let mut cells: Vec<u32> = order.iter().map(|&row| self.code(row)).collect();
        shuffle(&mut cells, rng);
        let mut codes = vec![0; order.len()];
        order.iter().zip(cells).for_each(|(&row, code)| codes[row as usize] = code);
        Self { codes: Codes::collect(self.width(), codes.into_iter()), levels: self.levels.clone(), ..*self }
    }
}
