//! Lists of the neighbors that a search of the tree has found.

use std::ops::Range;

use fearless_simd::{f64x8, mask32x16, mask64x8, prelude::*, u32x16};

use crate::relation::Places;

/// A list of rows that is filled a vector at a time.
#[derive(Default)]
pub struct Found {
    rows: Vec<u32>,
    leeway: Vec<f64>,
    count: usize,
}

impl Found {
    pub fn rows(&self) -> &[u32] {
        &self.rows[..self.count]
    }

    pub fn group(&self) -> Group<'_> {
        Group { rows: self.rows(), leeway: self.leeway.get(..self.count).unwrap_or_default() }
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, rows: &[u32], leeway: Option<&[f64]>, lanes: u64) {
        if self.rows.len() < self.count + 64 {
            self.rows.resize(2 * self.count + 256, 0);
            self.leeway.resize(leeway.map_or(0, |_| self.rows.len()), 0.0);
        }
        if let Some(leeway) = leeway {
            let mut end = self.count;
            for (part, eight) in leeway.chunks_exact(8).enumerate() {
                let kept = lanes >> (8 * part) & 0xff;
                let packed = f64x8::from_slice(simd, eight).compress(mask64x8::from_bitmask(simd, kept));
                packed.store_slice(&mut self.leeway[end..end + 8]);
                end += kept.count_ones() as usize;
            }
        }
        for (part, sixteen) in rows.chunks_exact(16).enumerate() {
            let kept = lanes >> (16 * part) & 0xffff;
            let packed = u32x16::from_slice(simd, sixteen).compress(mask32x16::from_bitmask(simd, kept));
            packed.store_slice(&mut self.rows[self.count..self.count + 16]);
            self.count += kept.count_ones() as usize;
        }
    }
}

#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub rows: &'a [u32],
    /// Where gaps add up: how far each row may be on one more attribute and still be a neighbor. Else empty.
    pub leeway: &'a [f64],
}

impl Group<'_> {
    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Self {
        Self { rows: &self.rows[range.clone()], leeway: self.leeway.get(range).unwrap_or_default() }
    }
}

/// A row's neighbors as they are to be counted: those of its class, and then the others in parts.
#[derive(Clone, Copy)]
pub struct Groups<'a> {
    pub friends: Group<'a>,
    pub enemies: Group<'a>,
    /// Where each part of `enemies` ends.
    pub ends: &'a [usize],
}

/// Working memory for sorting a row's enemies by class.
pub struct ByClass {
    /// The row's own class comes first.
    pub places: Places,
    ends: Vec<usize>,
    place_of_row: Vec<u32>,
    rows: Vec<u32>,
    leeway: Vec<f64>,
}

impl ByClass {
    pub fn new(class_count: usize) -> Self {
        let (ends, place_of_row, rows, leeway) = Default::default();
        Self { places: Places::new(class_count), ends, place_of_row, rows, leeway }
    }

    pub fn sort(&mut self, own_class: u32, enemies: Group, classes: &[u32]) {
        let Self { places, ends, place_of_row, rows, leeway } = self;
        places.classes.clear();
        places.of(own_class);
        place_of_row.clear();
        place_of_row.extend(enemies.rows.iter().map(|&row| places.of(classes[row as usize]) as u32 - 1));
        ends.clear();
        ends.resize(places.classes.len() - 1, 0);
        place_of_row.iter().for_each(|&place| ends[place as usize] += 1);
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        rows.resize(enemies.rows.len(), 0);
        leeway.resize(enemies.leeway.len(), 0.0);
        for (from, &place) in place_of_row.iter().enumerate() {
            let to = &mut ends[place as usize];
            rows[*to] = enemies.rows[from];
            if let Some(&far) = enemies.leeway.get(from) {
                leeway[*to] = far;
            }
            *to += 1;
        }
    }

    pub fn groups<'a>(&'a self, friends: Group<'a>) -> Groups<'a> {
        Groups { friends, enemies: Group { rows: &self.rows, leeway: &self.leeway }, ends: &self.ends }
    }
}
