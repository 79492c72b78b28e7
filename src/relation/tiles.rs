//! Scoring up to 64 attributes with few values at once: a row is a vector, an attribute a lane.

use fearless_simd::{dispatch, i64x8, prelude::*, u8x64};
use fearless_simd_macros::simd;
use prefetch_index::prefetch_index;

use super::counts::{Cells, Demands, Granule, Lanes, Loss, Needs, Subject, add_where};
use super::partition::{Block, span};
use super::split::class_runs;
use super::tally::{LANES, Tallies};
use crate::runtime::{Line, Result, Runtime, transpose};
use crate::table::{Codes, Member, Table, Weights};

/// A tile takes a step per row for each value of its widest column; a column alone takes about this many.
const STEPS_ALONE: usize = 24;
/// Byte counters hold this many rows.
const COUNTER_ROWS: usize = 255;
/// Counts of this many classes of a block are kept; further ones are counted twice, to bound the memory.
const KEPT_CLASSES: usize = 32;
/// A measure of every class keeps all counts of a block, so classes times values are bounded instead.
const KEPT_COUNTS: usize = 1 << 15;
const PREFETCH_ROWS: usize = 32;

type Masses = [i64; LANES];

pub struct Tile {
    pub attributes: Vec<usize>,
    /// The most codes that any of the columns has.
    pub values: usize,
    /// Bytes from one row to the next. Lanes past `attributes` hold leftovers, and their scores are ignored.
    stride: usize,
    rows: Vec<Line>,
}

/// Shares the attributes out: into tiles, or among those that are cheaper to score alone.
pub fn plan(table: &Table, demands: &Demands, runtime: &Runtime) -> Result<(Vec<Tile>, Vec<usize>)> {
    let classes = if demands.needs == Needs::EveryClass { table.decision.class_count } else { 1 };
    let widest = (KEPT_COUNTS / classes).min(256);
    let width = |attribute: &usize| table.columns[*attribute].width();
    let (mut narrow, mut alone): (Vec<usize>, Vec<usize>) =
        (0..table.columns.len()).partition(|attribute| width(attribute) <= widest);
    narrow.sort_by_key(width);
    let mut groups = Vec::new();
    for group in narrow.chunks(LANES) {
        let steps =
            |kept: &usize| group[..*kept].last().map_or(0, width) + (group.len() - kept) * STEPS_ALONE;
        let (kept, rest) = group.split_at((0..=group.len()).min_by_key(steps).unwrap_or(0));
        groups.extend((!kept.is_empty()).then_some(kept));
        alone.extend(rest);
    }
    let tiles =
        runtime.map(table.rows() * groups.len() * 8, groups, |group| Tile::new(table, group, runtime))?;
    Ok((tiles, alone))
}

impl Tile {
    fn new(table: &Table, attributes: &[usize], runtime: &Runtime) -> Result<Self> {
        let columns = attributes.iter().map(|&attribute| &table.columns[attribute]);
        let values = columns.clone().map(|column| column.width()).max().unwrap_or(0);
        let codes: Vec<&[u8]> = columns
            .map(|column| match &column.codes {
                Codes::U8(codes) => &codes[..],
                _ => unreachable!("up to 256 codes are held in bytes"),
            })
            .collect();
        let stride = attributes.len().next_power_of_two().max(8);
        // 64 rows fill `stride` lines. One more line lets the last row load as a whole vector.
        let filled = table.rows().div_ceil(64) * stride;
        let mut rows = vec![Line::ZERO; filled + 1];
        let squares = runtime.grain(128);
        let bands = rows[..filled].chunks_mut(squares * stride).enumerate();
        runtime.map(table.rows() * 8, bands, |(band, lines)| {
            dispatch!(runtime.level, simd => fill(simd, &codes, band * squares * 64, stride, lines));
            Ok(())
        })?;
        Ok(Self { attributes: attributes.to_vec(), values, stride, rows })
    }

    /// A code for each lane.
    #[inline(always)]
    pub fn row(&self, row: u32) -> &[u8] {
        &bytemuck::cast_slice(&self.rows)[row as usize * self.stride..][..LANES]
    }

    #[inline(always)]
    pub fn prefetch(&self, members: &[Member]) {
        for member in members.iter().take(PREFETCH_ROWS) {
            prefetch_index(bytemuck::cast_slice::<Line, u8>(&self.rows), member.row as usize * self.stride);
        }
    }

    /// Each attribute's sums over `blocks`, were they split by it.
    pub fn score(
        &self,
        members: &[Member],
        blocks: &[Block],
        weights: &Weights,
        loss: &dyn Loss,
        runtime: &Runtime,
    ) -> Result<Vec<Tallies>> {
        let mut scoring = Scoring {
            counter: Counter {
                bytes: bytemuck::cast_slice(&self.rows),
                stride: self.stride,
                weights,
                runtime,
            },
            values: self.values,
            output: Output {
                loss,
                demands: loss.demands(),
                lanes: self.attributes.len(),
                cells: Cells::default(),
                sums: vec![Tallies::default(); loss.demands().sums],
            },
            classes: Vec::new(),
            granule: Vec::new(),
            runs: Vec::new(),
            loners: Vec::new(),
            counts: Vec::new(),
        };
        dispatch!(runtime.level, simd => score_blocks(simd, &mut scoring, members, blocks))?;
        Ok(scoring.output.sums)
    }
}

#[simd]
fn fill<S: Simd>(simd: S, columns: &[&[u8]], first_row: usize, stride: usize, lines: &mut [Line]) {
    let mut spare = [Line::ZERO; 64];
    for (start, lines) in (first_row..).step_by(64).zip(lines.chunks_mut(stride)) {
        for (line, codes) in lines.iter_mut().zip(columns) {
            match codes[start..].first_chunk() {
                Some(full) => line.0 = *full,
                None => line.0[..codes.len() - start].copy_from_slice(&codes[start..]),
            }
        }
        transpose(simd, lines, stride, &mut spare);
    }
}

#[derive(Clone, Copy)]
struct Counter<'a> {
    bytes: &'a [u8],
    stride: usize,
    weights: &'a Weights,
    runtime: &'a Runtime,
}

impl Counter<'_> {
    #[inline(always)]
    fn load<S: Simd>(self, simd: S, member: Member) -> u8x64<S> {
        u8x64::from_slice(simd, &self.bytes[member.row as usize * self.stride..][..64])
    }

    #[inline(always)]
    fn prefetch(self, members: &[Member]) {
        for member in members {
            prefetch_index(self.bytes, member.row as usize * self.stride);
        }
    }

    /// Adds, for each probe and lane, the mass of the rows that equal the probe there.
    /// At most [`COUNTER_ROWS`] rows; `common` is their mass if they all have the same.
    #[inline(always)]
    fn add_equal<S: Simd, const N: usize>(
        self,
        simd: S,
        rows: &[Member],
        common: Option<i64>,
        probes: [u8x64<S>; N],
        sums: &mut [Masses; N],
    ) {
        let Some(mass) = common else {
            for (probe, sums) in probes.iter().zip(sums) {
                self.add_equal_masses(simd, rows, *probe, sums);
            }
            return;
        };
        let mut counts = [u8x64::splat(simd, 0); N];
        for &member in rows {
            let row = self.load(simd, member);
            for (count, &probe) in counts.iter_mut().zip(&probes) {
                *count = row.simd_eq(probe).select(*count + 1, *count);
            }
        }
        for (count, sums) in counts.iter().zip(sums) {
            let count = count.to_array();
            for lane in 0..LANES {
                sums[lane] += i64::from(count[lane]) * mass;
            }
        }
    }

    #[inline(always)]
    fn add_equal_masses<S: Simd>(self, simd: S, rows: &[Member], probe: u8x64<S>, sums: &mut Masses) {
        let mut parts = [i64x8::splat(simd, 0); LANES / 8];
        for &member in rows {
            let equal = self.load(simd, member).simd_eq(probe).to_bitmask();
            add_where(simd, equal, self.weights.mass(member.row), &mut parts);
        }
        for (part, sums) in parts.iter().zip(sums.chunks_exact_mut(8)) {
            (*part + i64x8::from_slice(simd, sums)).store_slice(sums);
        }
    }

    /// The mass of each value in each lane, among rows of one class. `counts` comes in fours.
    #[inline(always)]
    fn count_values<S: Simd>(self, simd: S, run: &[Member], counts: &mut [Masses]) -> Result<()> {
        counts.fill([0; LANES]);
        let common = self.weights.common_mass_in_class_of(run[0].row);
        for rows in run.chunks(COUNTER_ROWS) {
            self.runtime.check()?;
            for (first, sums) in (0..=u8::MAX).step_by(4).zip(counts.as_chunks_mut::<4>().0) {
                let first = u8x64::splat(simd, first);
                self.add_equal(simd, rows, common, [first, first + 1, first + 2, first + 3], sums);
            }
        }
        Ok(())
    }
}

struct Output<'a> {
    loss: &'a dyn Loss,
    demands: &'a Demands,
    lanes: usize,
    cells: Cells,
    sums: Vec<Tallies>,
}

impl Output<'_> {
    /// `cell` gives a lane's rows, their own class and the other classes.
    #[inline(always)]
    fn emit(&mut self, class: u32, cell: impl Fn(usize) -> (i64, i64, i64)) {
        let stake = self.demands.stake(class);
        for lane in 0..LANES {
            let (rows, own, other) = cell(lane);
            self.cells.rows[lane] = to_float(rows) * stake;
            (self.cells.counts[0][lane], self.cells.counts[1][lane]) = (to_float(own), to_float(other));
        }
        self.loss.add_cells(&self.cells, self.lanes, &mut self.sums[0]);
    }

    fn emit_granules(&mut self, classes: &[u32], counts: &[Lanes], subject: Subject) {
        self.loss.add_granules(
            &Granule { classes, counts, nearest: None, subject },
            self.lanes,
            &mut self.sums,
        );
    }
}

struct Scoring<'a> {
    counter: Counter<'a>,
    values: usize,
    output: Output<'a>,
    runs: Vec<&'a [Member]>,
    /// Unweighted rows that are alone in their class. Those that share a value share a term.
    loners: Vec<Member>,
    counts: Vec<Masses>,
    classes: Vec<u32>,
    granule: Vec<Lanes>,
}

#[simd]
fn score_blocks<'a, S: Simd>(
    simd: S,
    scoring: &mut Scoring<'a>,
    members: &'a [Member],
    blocks: &[Block],
) -> Result<()> {
    let demands = scoring.output.demands;
    let every_class = demands.needs == Needs::EveryClass;
    let loners_are_alike =
        scoring.counter.weights.common_mass().is_some() && demands.stakes.is_none() && !every_class;
    for (index, block) in blocks.iter().enumerate() {
        if let Some(later) = blocks.get(index + 2) {
            scoring.counter.prefetch(&members[span(later)][..later.len().min(PREFETCH_ROWS)]);
        }
        let block = &members[span(block)];
        scoring.runs.clear();
        scoring.loners.clear();
        for run in class_runs(block) {
            match run {
                [loner] if loners_are_alike => scoring.loners.push(*loner),
                _ => scoring.runs.push(run),
            }
        }
        // Terms cost more than counting, so take the way that makes fewer.
        let terms_by_value = (scoring.runs.len() + usize::from(!scoring.loners.is_empty())) * scoring.values;
        if every_class {
            score_every_class(simd, scoring, block)?;
        } else if block.len() <= terms_by_value.min(COUNTER_ROWS) {
            score_by_row(simd, scoring, block)?;
        } else {
            score_by_value(simd, scoring)?;
        }
    }
    Ok(())
}

/// Compares each row with the rest of its small block.
#[simd]
fn score_by_row<S: Simd>(simd: S, scoring: &mut Scoring, block: &[Member]) -> Result<()> {
    let counter = scoring.counter;
    counter.runtime.check()?;
    for run in block.chunk_by(|a, b| a.class == b.class) {
        for &member in run {
            let (probe, mass) = ([counter.load(simd, member)], counter.weights.mass(member.row));
            let (mut own, mut size) = ([[0; LANES]], [[0; LANES]]);
            counter.add_equal(simd, run, counter.weights.common_mass(), probe, &mut own);
            counter.add_equal(simd, block, counter.weights.common_mass(), probe, &mut size);
            scoring.output.emit(
                member.class,
                #[inline(always)]
                |lane| (mass, own[0][lane], size[0][lane] - own[0][lane]),
            );
        }
    }
    Ok(())
}

/// Counts each value in each class of the block that `scoring.runs` and `scoring.loners` hold.
#[simd]
fn score_by_value<S: Simd>(simd: S, scoring: &mut Scoring) -> Result<()> {
    let Scoring { counter, values, output, runs, loners, counts, .. } = scoring;
    let all_runs = || runs.iter().copied().chain((!loners.is_empty()).then_some(&loners[..])).enumerate();
    let padded = values.next_multiple_of(4);
    let place = |run: usize| run.min(KEPT_CLASSES) * padded..(run.min(KEPT_CLASSES) + 1) * padded;
    counts.resize(counts.len().max(padded + place(runs.len()).end), [0; LANES]);
    let (sizes, counts) = counts.split_at_mut(padded);

    sizes.fill([0; LANES]);
    for (index, run) in all_runs() {
        let counts = &mut counts[place(index)];
        counter.count_values(simd, run, counts)?;
        for (size, count) in sizes.as_flattened_mut().iter_mut().zip(counts.as_flattened()) {
            *size += count;
        }
    }
    for (index, run) in all_runs() {
        let counts = &mut counts[place(index)];
        if index >= KEPT_CLASSES {
            counter.count_values(simd, run, counts)?;
        }
        let most_in_class = if index < runs.len() { i64::MAX } else { 1 };
        for (count, size) in counts.iter().zip(&*sizes).take(*values) {
            output.emit(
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

/// Hands over whole granules of the block whose classes `scoring.runs` holds: one for each row or value.
#[simd]
fn score_every_class<S: Simd>(simd: S, scoring: &mut Scoring, block: &[Member]) -> Result<()> {
    let Scoring { counter, values, output, runs, counts, classes, granule, .. } = scoring;
    classes.clear();
    classes.extend(runs.iter().map(|run| run[0].class));
    granule.resize(runs.len(), [0.0; LANES]);
    if block.len() < *values {
        counter.runtime.check()?;
        for (place, member) in
            runs.iter().enumerate().flat_map(|(place, run)| run.iter().map(move |member| (place, member)))
        {
            for (run, lanes) in runs.iter().zip(&mut *granule) {
                let mut equal = [[0; LANES]];
                counter.add_equal(
                    simd,
                    run,
                    counter.weights.common_mass(),
                    [counter.load(simd, *member)],
                    &mut equal,
                );
                to_floats(&equal[0], lanes);
            }
            output.emit_granules(
                classes,
                granule,
                Subject::Rows { place, mass: counter.weights.mass(member.row) as f64 },
            );
        }
        return Ok(());
    }
    let padded = values.next_multiple_of(4);
    counts.resize(runs.len() * padded, [0; LANES]);
    for (run, counts) in runs.iter().zip(counts.chunks_mut(padded)) {
        counter.count_values(simd, run, counts)?;
    }
    for value in 0..*values {
        for (counts, lanes) in counts.chunks(padded).zip(&mut *granule) {
            to_floats(&counts[value], lanes);
        }
        output.emit_granules(classes, granule, Subject::Block);
    }
    Ok(())
}

#[inline(always)]
fn to_floats(masses: &Masses, lanes: &mut Lanes) {
    for lane in 0..LANES {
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
