//! The losses of a shuffled attribute, without shuffling it: the rows of each block and class draw
//! their values from an urn, one shuffle to a lane.

use fastrand::Rng;
use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::Scorer;
use super::counts::{Cells, Loss, Needs};
use super::partition::{Partition, span};
use super::split::class_runs;
use super::tally::Tallies;
use crate::runtime::{Result, Runtime};
use crate::table::{Table, with_codes};

const SHUFFLES: usize = 32;
/// A draw takes a step for each value, so past this many it is quicker to shuffle.
const MAX_VALUES: usize = 32;
/// A ticket has 23 bits, which must far outnumber the rows.
const MAX_ROWS: usize = 1 << 18;
/// Bounds the counts that are kept of one block.
const MAX_CLASSES: usize = 1024;
/// For 32-bit congruential generators (Steele and Vigna 2022).
const MULTIPLIER: u32 = 0x915f_77f5;

/// A count in each shuffle.
type Counts = [i32; SHUFFLES];

pub struct Urn<'a> {
    table: &'a Table,
    partition: &'a Partition,
    loss: &'a dyn Loss,
    /// For each code, the rows that have it or a lower one.
    up_to: Vec<Counts>,
}

impl<'a> Urn<'a> {
    /// For `attribute` on top of those that `scorer` has added, where counts of rows tell all and this is quick.
    pub fn new(
        scorer: &'a dyn Scorer,
        table: &'a Table,
        attribute: usize,
        loss: &'a dyn Loss,
    ) -> Option<Self> {
        let (column, demands) = (&table.columns[attribute], loss.demands());
        let fits = column.width() <= MAX_VALUES
            && table.rows() <= MAX_ROWS
            && table.decision.class_count <= MAX_CLASSES
            && table.weights().even_within_classes
            && demands.needs != Needs::EveryClass
            && demands.skips_pure;
        let partition = scorer.partition().filter(|_| fits)?;
        let up_to = (0..column.width() as u32).map(|last| {
            let rows = with_codes!(column, codes => codes.iter().map(|&code| i32::from(u32::from(code) <= last)).sum());
            [rows; SHUFFLES]
        });
        Some(Self { table, partition, loss, up_to: up_to.collect() })
    }

    /// The losses of a few more shuffles.
    pub fn shuffled_losses(&self, rng: &mut Rng, runtime: &Runtime) -> Result<Vec<f64>> {
        let mut draws = Draws {
            states: std::array::from_fn(|_| rng.u32(..)),
            increments: std::array::from_fn(|_| rng.u32(..) | 1),
            up_to: self.up_to.clone(),
            left: self.table.rows() as i32,
        };
        let sum = dispatch!(runtime.level, simd => deal(simd, self, &mut draws, runtime))?;
        Ok((0..SHUFFLES).map(|lane| self.loss.loss(&[sum.lane(lane)])).collect())
    }
}

struct Draws {
    states: [u32; SHUFFLES],
    increments: [u32; SHUFFLES],
    /// As in [`Urn`], of the `left` rows that have yet to draw.
    up_to: Vec<Counts>,
    left: i32,
}

impl Draws {
    /// Draws a value for each of `rows`, and writes how often each value came.
    #[inline(always)]
    fn take(&mut self, rows: usize, counts: &mut [Counts]) {
        counts.copy_from_slice(&self.up_to);
        let (rest, last) = (self.left - rows as i32, self.up_to.len() - 1);
        if rest == 0 {
            self.up_to.fill([0; SHUFFLES]);
        } else {
            let mut states = self.states;
            for left in (rest + 1..=self.left).rev() {
                let (scale, mut tickets) = (left as f32 / (1 << 23) as f32, [0; SHUFFLES]);
                for lane in 0..SHUFFLES {
                    states[lane] = states[lane].wrapping_mul(MULTIPLIER).wrapping_add(self.increments[lane]);
                    // Positive floats compare as their bits do.
                    tickets[lane] = ((states[lane] >> 9) as i32 as f32 * scale).to_bits() as i32;
                }
                for up_to in &mut self.up_to[..last] {
                    for lane in 0..SHUFFLES {
                        up_to[lane] -= i32::from(tickets[lane] < (up_to[lane] as f32).to_bits() as i32);
                    }
                }
            }
            (self.states, self.up_to[last]) = (states, [rest; SHUFFLES]);
        }
        self.left = rest;
        let mut lower = [0; SHUFFLES];
        for (count, after) in counts.iter_mut().zip(&self.up_to) {
            for lane in 0..SHUFFLES {
                let drawn = count[lane] - after[lane];
                (count[lane], lower[lane]) = (drawn - lower[lane], drawn);
            }
        }
    }
}

/// Rows outside the open blocks count for nothing, so they take what is left over.
#[simd]
fn deal<S: Simd>(_simd: S, urn: &Urn, draws: &mut Draws, runtime: &Runtime) -> Result<Tallies> {
    let (values, weights) = (urn.up_to.len(), urn.table.weights());
    let (mut cells, mut sum, mut counts, mut runs) =
        (Cells::default(), Tallies::default(), Vec::new(), Vec::new());
    for block in &urn.partition.open {
        runtime.check()?;
        runs.clear();
        runs.extend(class_runs(&urn.partition.members[span(block)]));
        counts.resize(runs.len() * values, [0; SHUFFLES]);
        for (run, counts) in runs.iter().zip(counts.chunks_mut(values)) {
            draws.take(run.len(), counts);
        }
        for value in 0..values {
            let of_value = || runs.iter().zip(counts[value..].iter().step_by(values));
            let mut size = [0; SHUFFLES];
            for (run, count) in of_value() {
                let mass = weights.mass(run[0].row);
                (0..SHUFFLES).for_each(|lane| size[lane] += i64::from(count[lane]) * mass);
            }
            for (run, count) in of_value() {
                let (mass, stake) = (weights.mass(run[0].row), urn.loss.demands().stake(run[0].class));
                for lane in 0..SHUFFLES {
                    let own = i64::from(count[lane]) * mass;
                    cells.rows[lane] = own as f64 * stake;
                    (cells.counts[0][lane], cells.counts[1][lane]) = (own as f64, (size[lane] - own) as f64);
                }
                urn.loss.add_cells(&cells, SHUFFLES, &mut sum);
            }
        }
    }
    Ok(sum)
}
