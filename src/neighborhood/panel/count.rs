//! The two things asked of a panel: how much of each list stays a neighbor, and whether any enemy does.

use fearless_simd::{i64x8, prelude::*};

use super::{Question, Test};
use crate::neighborhood::found::{Group, Neighbors, Sorting};
use crate::relation::Lanes;
use crate::table::Weights;

/// Clears each lane of `lacking` in which one of `enemies` stays a neighbor.
pub struct Witnesses<'a> {
    pub enemies: Group<'a>,
    pub lacking: u64,
}

impl Question for Witnesses<'_> {
    #[inline(always)]
    fn answer<S: Simd, T: Test<S>>(&mut self, simd: S, test: &T) {
        let (rows, extras) = (self.enemies.rows, T::extras(self.enemies));
        let mut start = 0;
        while start < rows.len() && self.lacking != 0 {
            let mut any = <T::Counter as SimdBase<S>>::Mask::splat(simd, false);
            for place in start..rows.len().min(start + 32) {
                any |= test.stays(simd, rows[place], extras[place]);
            }
            self.lacking &= !any.to_bitmask();
            start += 32;
        }
    }
}

/// Writes the mass of each list that stays a neighbor into its `counts`, from lane `first_lane` on.
pub struct Masses<'a> {
    pub found: &'a Neighbors,
    pub weights: &'a Weights,
    pub counts: &'a mut [Lanes],
    pub first_lane: usize,
}

impl Question for Masses<'_> {
    #[inline(always)]
    fn answer<S: Simd, T: Test<S>>(&mut self, simd: S, test: &T) {
        for (place, (list, counts)) in self.found.lists().iter().zip(&mut *self.counts).enumerate() {
            let (group, counts) = (list.group(), &mut counts[self.first_lane..][..T::Counter::LEN]);
            let common = match group.rows.first() {
                Some(&row) if place == 0 || self.found.sorting == Sorting::ByClass => {
                    self.weights.common_mass_in_class_of(row)
                }
                _ => self.weights.common_mass(),
            };
            match common {
                Some(mass) => count(simd, test, group, mass, counts),
                None => weigh(simd, test, group, self.weights, counts),
            }
        }
    }
}

#[inline(always)]
fn count<S: Simd, T: Test<S>>(simd: S, test: &T, group: Group, mass: i64, out: &mut [f64]) {
    const COUNTER_ROWS: usize = u16::MAX as usize;
    let (rows, extras) = (group.rows, T::extras(group));
    let zero = T::Counter::from_fn(simd, |_| Default::default());
    let (one, mut totals, mut start) = (zero - !zero, [0u32; 32], 0);
    while start < rows.len() {
        let end = rows.len().min(start + COUNTER_ROWS);
        let ((pairs, odd), (extra_pairs, odd_extra)) =
            (rows[start..end].as_chunks::<2>(), extras[start..end].as_chunks::<2>());
        let mut counts = [zero; 2];
        for (rows, extras) in pairs.iter().zip(extra_pairs) {
            for i in 0..2 {
                counts[i] = test.stays(simd, rows[i], extras[i]).select(counts[i] + one, counts[i]);
            }
        }
        let mut count = counts[0] + counts[1];
        if let ([row], [extra]) = (odd, odd_extra) {
            count = test.stays(simd, *row, *extra).select(count + one, count);
        }
        for (total, &count) in totals.iter_mut().zip(count.as_slice()) {
            *total += count.into();
        }
        start = end;
    }
    if mass == 1 {
        // As signed numbers they convert a vector at a time.
        out.iter_mut().zip(totals).for_each(|(out, total)| *out = f64::from(total as i32));
    } else {
        out.iter_mut().zip(totals).for_each(|(out, total)| *out = (i64::from(total) * mass) as f64);
    }
}

/// For each byte, all ones in the lanes of its set bits. Looking them up is quicker than spreading the bits.
static SPREAD: [[i64; 8]; 256] = {
    let (mut lanes, mut cell) = ([[0; 8]; 256], 0);
    while cell < 256 * 8 {
        lanes[cell / 8][cell % 8] = -(((cell / 8) >> (cell % 8) & 1) as i64);
        cell += 1;
    }
    lanes
};

#[inline(always)]
fn weigh<S: Simd, T: Test<S>>(simd: S, test: &T, group: Group, weights: &Weights, out: &mut [f64]) {
    let mut sums = [i64x8::splat(simd, 0); 4];
    for (&row, &extra) in group.rows.iter().zip(T::extras(group)) {
        let (lanes, mass) =
            (test.stays(simd, row, extra).to_bitmask(), i64x8::splat(simd, weights.mass(row)));
        for (part, sum) in sums.iter_mut().enumerate().take(T::Counter::LEN / 8) {
            *sum += i64x8::load_array_ref(simd, &SPREAD[usize::from((lanes >> (8 * part)) as u8)]) & mass;
        }
    }
    for (out, sums) in out.chunks_exact_mut(8).zip(sums) {
        out.iter_mut().zip(sums.as_array()).for_each(|(out, &sum)| *out = sum as f64);
    }
}
