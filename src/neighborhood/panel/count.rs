//! The two things asked of a panel: how much of each list stays a neighbor, and whether any enemy does.

use fearless_simd::{i64x8, prelude::*};

use super::{Mask, Question, Test};
use crate::neighborhood::found::{Group, Neighbors, Sorting};
use crate::relation::Lanes;
use crate::table::Weights;

/// Doubts are looked into after this many rows, so that the loop over them calls nothing.
const RUN: usize = 32;

/// Hands `take` each row with the lanes in which it is sure to stay, and `take_late` any others, one by one.
#[inline(always)]
fn each<S: Simd, T: Test<S>>(
    simd: S,
    test: &T,
    group: Group,
    mut take: impl FnMut(u32, Mask<S, T>),
    mut take_late: impl FnMut(u32, usize),
) {
    let (rows, mut start) = (group.rows, 0);
    let leeway = if T::MAY_DOUBT { &group.leeway[..rows.len()] } else { rows };
    while start < rows.len() {
        let end = if T::MAY_DOUBT { rows.len().min(start + RUN) } else { rows.len() };
        let mut doubts = Mask::<S, T>::splat(simd, false);
        for place in start..end {
            let (sure, in_doubt) = test.stays(simd, rows[place], leeway[place]);
            take(rows[place], sure);
            doubts |= in_doubt;
        }
        if T::MAY_DOUBT && doubts.any_true() {
            for place in start..end {
                let in_doubt = test.stays(simd, rows[place], leeway[place]).1;
                if in_doubt.any_true() {
                    test.settle(rows[place], in_doubt.to_bitmask(), &mut |lane| take_late(rows[place], lane));
                }
            }
        }
        start = end;
    }
}

/// Clears each lane of `lacking` in which one of `enemies` stays a neighbor.
pub struct Witnesses<'a> {
    pub enemies: Group<'a>,
    pub lacking: u64,
}

impl Question for Witnesses<'_> {
    #[inline(always)]
    fn answer<S: Simd, T: Test<S>>(&mut self, simd: S, test: &T) {
        let (count, mut start) = (self.enemies.rows.len(), 0);
        while start < count && self.lacking != 0 {
            let (run, mut any) =
                (self.enemies.part(start..count.min(start + RUN)), Mask::<S, T>::splat(simd, false));
            each(
                simd,
                test,
                run,
                #[inline(always)]
                |_, sure| any |= sure,
                |_, lane| self.lacking &= !(1 << lane),
            );
            self.lacking &= !any.to_bitmask();
            start += RUN;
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
    let zero = T::Counter::from_fn(simd, |_| Default::default());
    let (mut totals, mut start) = ([0u32; 32], 0);
    while start < group.rows.len() {
        let part = group.part(start..group.rows.len().min(start + COUNTER_ROWS));
        // They take turns, since an addition can take longer than the test.
        let (mut count, mut other) = (zero, zero);
        each(
            simd,
            test,
            part,
            #[inline(always)]
            |_, sure| (count, other) = (other, count - sure.select(!zero, zero)),
            |_, lane| totals[lane] += 1,
        );
        for (total, &count) in totals.iter_mut().zip((count + other).as_slice()) {
            *total += count.into();
        }
        start += COUNTER_ROWS;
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
    let (mut sums, mut late) = ([i64x8::splat(simd, 0); 4], [0; 32]);
    each(
        simd,
        test,
        group,
        #[inline(always)]
        |row, sure| {
            let (lanes, mass) = (sure.to_bitmask(), i64x8::splat(simd, weights.mass(row)));
            for (part, sum) in sums[..T::Counter::LEN / 8].iter_mut().enumerate() {
                *sum += i64x8::load_array_ref(simd, &SPREAD[usize::from((lanes >> (8 * part)) as u8)]) & mass;
            }
        },
        |row, lane| late[lane] += weights.mass(row),
    );
    for (lane, out) in out.iter_mut().enumerate() {
        *out = (sums[lane / 8][lane % 8] + late[lane]) as f64;
    }
}
