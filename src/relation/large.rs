//! Scoring the attributes of a tile on any blocks: counts go to the measure, which works out their terms.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::counts::{Cells, Demands, Granule, Lanes, Loss, Needs, Subject};
use super::partition::{Block, span};
use super::split::class_runs;
use super::tally::{LANES, Tallies};
use super::tiles::{COUNTER_ROWS, PREFETCH_ROWS, Prefetcher, Row, Rows, Tile, dispatch_on};
use crate::runtime::{Grow, Result, Runtime, filled};
use crate::table::{Member, Weights};

/// Counts of this many classes of a block are kept; further ones are counted twice, to bound the memory.
const KEPT_CLASSES: usize = 32;
/// Values that one pass over some rows counts.
const PROBES: usize = 3;

/// Each attribute's sums over `blocks`, were they split by it.
pub fn score(
    tile: &Tile,
    members: &[Member],
    blocks: &[Block],
    weights: &Weights,
    loss: &dyn Loss,
    runtime: &Runtime,
) -> Result<Vec<Tallies>> {
    let (lanes, demands) = (tile.attributes.len(), loss.demands());
    let counter = Counter { rows: tile.rows(), lanes, values: tile.values, weights, runtime };
    let sums = filled(Tallies::default(), demands.sums);
    let mut output = Output {
        loss,
        demands,
        lanes,
        cells: Cells::default(),
        classes: Vec::new(),
        granule: Vec::new(),
        sums,
    };
    dispatch_on!(tile, runtime, score_blocks(counter, &mut output, members, blocks))?;
    Ok(output.sums)
}

#[derive(Clone, Copy)]
struct Counter<'a> {
    rows: Rows<'a>,
    lanes: usize,
    values: usize,
    weights: &'a Weights,
    runtime: &'a Runtime,
}

impl Counter<'_> {
    /// In each lane, the mass of those of up to [`COUNTER_ROWS`] `members` that equal `probe`.
    #[inline(always)]
    fn equal<S: Simd, V: Row<S>, const W: usize>(self, simd: S, members: &[Member], probe: V) -> [i64; W] {
        let (zero, mut masses) = (V::splat(simd, 0), [0; W]);
        if self.weights.common_mass().is_some() {
            let mut count = zero;
            for &member in members {
                count = count.count(simd, self.rows.load(simd, member), probe);
            }
            add_times(&mut masses, count.as_slice(), 1);
            return masses;
        }
        for &member in members {
            let (row, mass): (V, _) = (self.rows.load(simd, member), self.weights.mass(member.row));
            let equal = row.simd_eq(probe).select(!zero, zero);
            for lane in 0..W {
                masses[lane] += i64::from(equal[lane].cast_signed()) & mass;
            }
        }
        masses
    }

    /// The mass of each value in each lane, among rows of one class, or that are known to weigh the same.
    #[inline(always)]
    fn count_values<S: Simd, V: Row<S>, const W: usize>(
        self,
        simd: S,
        run: &[Member],
        counts: &mut [[i64; W]],
    ) -> Result<()> {
        counts.fill([0; W]);
        let common =
            self.weights.common_mass_in_class_of(run[0].row).filter(|_| self.values <= 2 * self.lanes);
        for (members, start) in run.chunks(COUNTER_ROWS).zip((0..).step_by(COUNTER_ROWS)) {
            self.runtime.check()?;
            let later = run.get(start + PREFETCH_ROWS..).unwrap_or_default();
            let Some(mass) = common else {
                for (members, start) in members.chunks(PREFETCH_ROWS).zip((0..).step_by(PREFETCH_ROWS)) {
                    self.count_lane_by_lane(members, later.get(start..).unwrap_or_default(), counts);
                }
                continue;
            };
            // The last value has the rows that are left.
            let (mut left, last) = (V::splat(simd, members.len() as u8), self.values - 1);
            for (first, counts) in (0..).step_by(PROBES).zip(counts[..last].chunks_mut(PROBES)) {
                let (first, mut found) = (V::splat(simd, first as u8), [V::splat(simd, 0); PROBES]);
                for (place, &member) in members.iter().enumerate() {
                    if let Some(later) = later.get(place) {
                        self.rows.prefetch(later);
                    }
                    let row = self.rows.load(simd, member);
                    for (step, found) in found.iter_mut().enumerate() {
                        *found = found.count(simd, row, first + step as u8);
                    }
                }
                for (counts, found) in counts.iter_mut().zip(found) {
                    add_times(counts, found.as_slice(), mass);
                    left -= found;
                }
            }
            add_times(&mut counts[last], left.as_slice(), mass);
        }
        Ok(())
    }

    /// A few rows of any weights, in time that does not grow with the values. `later` ones are fetched meanwhile.
    #[inline(always)]
    fn count_lane_by_lane<const W: usize>(
        self,
        members: &[Member],
        later: &[Member],
        counts: &mut [[i64; W]],
    ) {
        // In a loop of their own, these loads wait for memory together.
        let mut masses = [0; PREFETCH_ROWS];
        for (mass, member) in masses.iter_mut().zip(members) {
            *mass = self.weights.mass(member.row);
        }
        for (place, &member) in members.iter().enumerate() {
            if let Some(later) = later.get(place) {
                self.rows.prefetch(later);
            }
            let (codes, mass) = (self.rows.codes(member, self.lanes.next_multiple_of(4)), masses[place]);
            for (four, codes) in codes.as_chunks::<4>().0.iter().enumerate().take(W / 4) {
                for step in 0..4 {
                    counts[usize::from(codes[step])][(4 * four + step) % W] += mass;
                }
            }
        }
    }
}

#[inline(always)]
fn add_times<const W: usize>(masses: &mut [i64; W], counts: &[u8], mass: i64) {
    for lane in 0..W {
        // Most vectors cannot multiply 64-bit numbers in one step.
        masses[lane] += if mass == 1 { i64::from(counts[lane]) } else { i64::from(counts[lane]) * mass };
    }
}

struct Output<'a> {
    loss: &'a dyn Loss,
    demands: &'a Demands,
    lanes: usize,
    cells: Cells,
    classes: Vec<u32>,
    granule: Vec<Lanes>,
    sums: Vec<Tallies>,
}

impl Output<'_> {
    /// `cell` gives a lane's rows, their own class and the other classes.
    #[inline(always)]
    fn emit<const W: usize>(&mut self, class: u32, cell: impl Fn(usize) -> (i64, i64, i64)) {
        let stake = self.demands.stake(class);
        for lane in 0..W {
            let (rows, own, other) = cell(lane);
            self.cells.rows[lane] = to_float(rows) * stake;
            (self.cells.counts[0][lane], self.cells.counts[1][lane]) = (to_float(own), to_float(other));
        }
        self.loss.add_cells(&self.cells, self.lanes, &mut self.sums[0]);
    }

    fn emit_granule(&mut self, subject: Subject) {
        let granule = Granule { classes: &self.classes, counts: &self.granule, nearest: None, subject };
        self.loss.add_granules(&granule, self.lanes, &mut self.sums);
    }
}

#[simd]
fn score_blocks<S: Simd, V: Row<S>, const W: usize>(
    simd: S,
    counter: Counter,
    output: &mut Output,
    members: &[Member],
    blocks: &[Block],
) -> Result<()> {
    let (demands, weights) = (output.demands, counter.weights);
    let every_class = demands.needs == Needs::EveryClass;
    let stake = |member: &Member| demands.stake(member.class);
    // Loners are alone in their class, and all of one mass and stake. Those that share a value share a term.
    let (mut runs, mut loners, mut counts) = (Vec::new(), Vec::new(), Vec::new());
    let (mut prefetcher, mut masses) = (Prefetcher::new(counter.rows, members, blocks), Vec::new());
    for block in blocks {
        counter.runtime.check()?;
        prefetcher.reach(block);
        let block = &members[span(block)];
        runs.clear();
        loners.clear();
        let shared = if every_class { None } else { usual_lone_mass(block, weights, &mut masses) };
        for run in class_runs(block) {
            match run {
                [loner]
                    if shared == Some(weights.mass(loner.row))
                        && stake(loners.first().unwrap_or(loner)) == stake(loner) =>
                {
                    loners.add(*loner);
                }
                _ => runs.add(run),
            }
        }
        // Terms cost more than counting, so mostly take the way that makes fewer.
        let terms_by_value = (runs.len() + usize::from(!loners.is_empty())) * counter.values;
        let pairs_per_term = if weights.common_mass().is_some() { 256 } else { 8 };
        let terms_by_row = block.len() + block.len() * block.len() / pairs_per_term;
        if every_class {
            score_every_class::<S, V, W>(simd, counter, output, &runs, &mut counts)?;
        } else if block.len() <= COUNTER_ROWS && terms_by_row <= terms_by_value {
            score_by_row::<S, V, W>(simd, counter, output, block);
        } else {
            score_by_value::<S, V, W>(simd, counter, output, (&runs, &loners), &mut counts)?;
        }
    }
    Ok(())
}

/// The median over the rows that are alone in their class. Shared terms round differently, so this must
/// not hang on the order of the classes, which with no decision is that of the rows.
#[inline]
fn usual_lone_mass(block: &[Member], weights: &Weights, masses: &mut Vec<i64>) -> Option<i64> {
    weights.common_mass().or_else(|| {
        masses.clear();
        masses.add_all(class_runs(block).filter(|run| run.len() == 1).map(|run| weights.mass(run[0].row)));
        let middle = masses.len().checked_sub(1)? / 2;
        Some(*masses.select_nth_unstable(middle).1)
    })
}

/// Compares each row with the rest of its small block.
#[simd]
fn score_by_row<S: Simd, V: Row<S>, const W: usize>(
    simd: S,
    counter: Counter,
    output: &mut Output,
    block: &[Member],
) {
    for run in block.chunk_by(|a, b| a.class == b.class) {
        for &member in run {
            let (probe, mass) = (counter.rows.load(simd, member), counter.weights.mass(member.row));
            let size = counter.equal::<S, V, W>(simd, block, probe);
            let own = if run.len() == 1 { [mass; W] } else { counter.equal::<S, V, W>(simd, run, probe) };
            output.emit::<W>(
                member.class,
                #[inline(always)]
                |lane| (mass, own[lane], size[lane] - own[lane]),
            );
        }
    }
}

/// Counts each value in each class of a block.
#[simd]
fn score_by_value<S: Simd, V: Row<S>, const W: usize>(
    simd: S,
    counter: Counter,
    output: &mut Output,
    (runs, loners): (&[&[Member]], &[Member]),
    counts: &mut Vec<[i64; W]>,
) -> Result<()> {
    let all_runs = || runs.iter().copied().chain((!loners.is_empty()).then_some(loners)).enumerate();
    let values = counter.values;
    let place = |run: usize| run.min(KEPT_CLASSES) * values..(run.min(KEPT_CLASSES) + 1) * values;
    counts.resize(counts.len().max(values + place(runs.len()).end), [0; W]);
    let (sizes, counts) = counts.split_at_mut(values);

    sizes.fill([0; W]);
    for (index, run) in all_runs() {
        let counts = &mut counts[place(index)];
        counter.count_values::<S, V, W>(simd, run, counts)?;
        for (size, count) in sizes.as_flattened_mut().iter_mut().zip(counts.as_flattened()) {
            *size += count;
        }
    }
    for (index, run) in all_runs() {
        let counts = &mut counts[place(index)];
        if index >= KEPT_CLASSES {
            counter.count_values::<S, V, W>(simd, run, counts)?;
        }
        let most_in_class = if index < runs.len() { i64::MAX } else { counter.weights.mass(run[0].row) };
        for (count, size) in counts.iter().zip(&*sizes) {
            output.emit::<W>(
                run[0].class,
                #[inline(always)]
                |lane| {
                    let own = count[lane].min(most_in_class);
                    (count[lane], own, size[lane] - own)
                },
            );
        }
    }
    Ok(())
}

/// Hands over whole granules of a block: one for each row or value.
#[simd]
fn score_every_class<S: Simd, V: Row<S>, const W: usize>(
    simd: S,
    counter: Counter,
    output: &mut Output,
    runs: &[&[Member]],
    counts: &mut Vec<[i64; W]>,
) -> Result<()> {
    let values = counter.values;
    output.classes.clear();
    output.classes.add_all(runs.iter().map(|run| run[0].class));
    output.granule.fit(runs.len(), [0.0; LANES]);
    if runs.iter().map(|run| run.len()).sum::<usize>() < values {
        for (place, own) in runs.iter().enumerate() {
            for &member in *own {
                let probe = counter.rows.load(simd, member);
                for (run, lanes) in runs.iter().zip(&mut output.granule) {
                    to_floats(&counter.equal::<S, V, W>(simd, run, probe), lanes);
                }
                output.emit_granule(Subject::Rows { place, mass: counter.weights.mass(member.row) as f64 });
            }
        }
        return Ok(());
    }
    counts.fit(counts.len().max(runs.len() * values), [0; W]);
    for (run, counts) in runs.iter().zip(counts.chunks_mut(values)) {
        counter.count_values::<S, V, W>(simd, run, counts)?;
    }
    for value in 0..values {
        for (lanes, counts) in output.granule.iter_mut().zip(counts.chunks(values)) {
            to_floats(&counts[value], lanes);
        }
        output.emit_granule(Subject::Block);
    }
    Ok(())
}

#[inline(always)]
fn to_floats<const W: usize>(masses: &[i64; W], lanes: &mut Lanes) {
    for lane in 0..W {
        lanes[lane] = to_float(masses[lane]);
    }
}

/// `mass as f64`, for which only AVX-512 has a vector instruction. Each half is set into the bits of a float.
#[inline(always)]
fn to_float(mass: i64) -> f64 {
    const LOW: f64 = (1u64 << 52) as f64;
    const HIGH: f64 = (1u128 << 84) as f64;
    let (high, low) = (mass as u64 >> 32, mass as u64 & 0xffff_ffff);
    (f64::from_bits(HIGH.to_bits() | high) - (HIGH + LOW)) + f64::from_bits(LOW.to_bits() | low)
}
