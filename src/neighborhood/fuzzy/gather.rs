//! One row's fuzzy granule for many candidates at once: a neighbor is a vector, a candidate a lane.

use std::ops::Range;

use fearless_simd::{f64x8, prelude::*};
use fearless_simd_macros::simd;

use super::kernel::{Kernel, above};
use super::tree::{Tree, Visitor, Walk, search};
use crate::neighborhood::Geometry;
use crate::relation::{Cells, Demands, Granule, LANES, Lanes, Loss, Needs, Places, Subject, Tallies};
use crate::runtime::{Line, Result, Runtime};
use crate::table::{Member, Table};

/// Up to [`LANES`] attributes, side by side in `lines` lines for each row.
pub struct Panel {
    lines: usize,
    positions: Vec<Line>,
}

impl Panel {
    pub fn new(geometry: &Geometry, attributes: Range<usize>, runtime: &Runtime) -> Result<Self> {
        const BAND: usize = 256;
        let (rows, lines) = (geometry.table.rows(), attributes.len().div_ceil(8));
        let mut positions = vec![Line::ZERO; rows * lines];
        let bands = bytemuck::cast_slice_mut::<Line, f64>(&mut positions).chunks_mut(BAND * lines * 8);
        runtime.map(rows * attributes.len() * 2, bands.zip((0..).step_by(BAND)), |(band, start)| {
            for (lane, attribute) in attributes.clone().enumerate() {
                for (lanes, row) in band.chunks_exact_mut(lines * 8).zip(start..) {
                    lanes[lane] = geometry.position(attribute, row);
                }
            }
            Ok(())
        })?;
        Ok(Self { lines, positions })
    }

    #[inline(always)]
    fn row(&self, row: u32) -> &[Line] {
        &self.positions[row as usize * self.lines..][..self.lines]
    }
}

/// Gathers granules, and hands them to a measure.
pub struct Gatherer<'a> {
    table: &'a Table,
    demands: &'a Demands,
    kernel: Kernel,
    /// With none, the only lane is the tree's own attributes.
    panel: Option<&'a Panel>,
    /// 1 in the lanes that are not wanted, so that they never hold a floor down.
    start: Lanes,
    subject: Member,
    center: &'a [Line],
    met_enemy: bool,
    floor: f64,
    /// The subject's class comes first. Unless the measure needs every class, the others share the second place.
    places: Places,
    counts: Vec<Lanes>,
    nearest: Vec<Lanes>,
    /// For each place, the least of `nearest`: a row no more similar than that changes nothing.
    floors: Vec<f64>,
    cells: Cells,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        table: &'a Table,
        demands: &'a Demands,
        kernel: Kernel,
        panel: Option<&'a Panel>,
        wanted: u64,
    ) -> Self {
        let (subject, center, counts, nearest, floors, cells) = Default::default();
        let places =
            Places::new(if demands.needs == Needs::EveryClass { table.decision.class_count } else { 0 });
        let start = std::array::from_fn(|lane| f64::from(wanted >> lane & 1 == 0));
        Self {
            table,
            demands,
            kernel,
            panel,
            start,
            subject,
            center,
            met_enemy: false,
            floor: 0.0,
            places,
            counts,
            nearest,
            floors,
            cells,
        }
    }

    fn lanes(&self) -> usize {
        self.panel.map_or(1, |panel| panel.lines * 8)
    }

    #[inline(always)]
    fn open_place(&mut self, nearest: Lanes, floor: f64) {
        if self.demands.reads_counts {
            self.counts.push([0.0; LANES]);
        }
        if self.demands.reads_nearest {
            self.nearest.push(nearest);
        }
        self.floors.push(floor);
    }

    /// Adds the terms of `member` to `sums`. False if it has none, since no row of another class is similar.
    pub fn score(
        &mut self,
        tree: &Tree,
        member: Member,
        walk: &mut Walk,
        loss: &dyn Loss,
        sums: &mut [Tallies],
        runtime: &Runtime,
    ) -> bool {
        (self.subject, self.met_enemy, self.floor) = (member, false, self.kernel.zero);
        self.center = self.panel.map_or(&[], |panel| panel.row(member.row));
        self.counts.clear();
        self.nearest.clear();
        self.floors.clear();
        self.open_place([1.0; LANES], 1.0);
        if self.demands.needs == Needs::EveryClass {
            self.places.classes.clear();
            self.places.of(member.class);
        }
        fearless_simd::dispatch!(runtime.level, simd => gather(simd, self, tree, walk));
        if !self.met_enemy && self.demands.skips_pure {
            return false;
        }

        let (mass, lanes) = (self.table.weights().mass(member.row) as f64, self.lanes());
        if self.demands.needs == Needs::EveryClass {
            let nearest = self.demands.reads_nearest.then_some(&self.nearest[..]);
            let counts = if self.demands.reads_counts { &self.counts } else { &self.nearest };
            let subject = Subject::Rows { place: 0, mass };
            loss.add_granules(
                &Granule { classes: &self.places.classes, counts, nearest, subject },
                lanes,
                sums,
            );
        } else {
            self.cells.rows.fill(mass * self.demands.stake(member.class));
            match self.demands.needs {
                Needs::Purity => self.cells.counts[1] = self.nearest[1],
                _ => self.cells.counts.copy_from_slice(&self.counts),
            }
            loss.add_cells(&self.cells, lanes, &mut sums[0]);
        }
        true
    }
}

#[simd]
fn gather<S: Simd>(simd: S, gatherer: &mut Gatherer, tree: &Tree, walk: &mut Walk) {
    let (member, with_friends) = (gatherer.subject, gatherer.demands.reads_counts);
    if gatherer.kernel.is_plain {
        search::<S, true>(simd, tree, member, with_friends, walk, gatherer);
    } else {
        search::<S, false>(simd, tree, member, with_friends, walk, gatherer);
    }
}

impl Visitor for Gatherer<'_> {
    #[inline(always)]
    fn floor(&self) -> f64 {
        self.floor
    }

    #[inline(always)]
    fn visit<S: Simd, const PLAIN: bool>(&mut self, simd: S, member: Member, similarity: f64) {
        let Self { demands, kernel, center, .. } = *self;
        let is_enemy = member.class != self.subject.class;
        self.met_enemy |= is_enemy;
        let place = if demands.needs == Needs::EveryClass {
            self.places.of(member.class)
        } else {
            usize::from(is_enemy)
        };
        if place == self.floors.len() {
            self.open_place(self.start, kernel.zero);
        }
        let (before, lines) =
            (f64x8::splat(simd, similarity), self.panel.map_or(&[][..], |panel| panel.row(member.row)));
        if demands.reads_counts {
            let mass = self.table.weights().mass(member.row) as f64;
            let counts = &mut self.counts[place];
            if lines.is_empty() {
                counts[0] += similarity * mass;
            }
            for ((line, center), counts) in lines.iter().zip(center).zip(counts.as_chunks_mut::<8>().0) {
                let after = joined::<S, PLAIN>(simd, kernel, before, line, center);
                (f64x8::from_slice(simd, counts) + after * mass).store_slice(counts);
            }
        }
        if demands.reads_nearest && similarity > self.floors[place] {
            let nearest = &mut self.nearest[place];
            let mut least = f64x8::splat(simd, 1.0);
            if lines.is_empty() {
                (nearest[0], least) = (similarity, before);
            }
            for ((line, center), nearest) in lines.iter().zip(center).zip(nearest.as_chunks_mut::<8>().0) {
                let greater = f64x8::from_slice(simd, nearest)
                    .max(joined::<S, PLAIN>(simd, kernel, before, line, center));
                greater.store_slice(nearest);
                least = least.min(greater);
            }
            self.floors[place] = least.reduce_min().max(kernel.zero);
            if demands.needs == Needs::Purity {
                self.floor = self.floors[place];
            } else if !demands.reads_counts && self.floors.len() == self.table.decision.class_count {
                self.floor = self.floors.iter().copied().fold(1.0, f64::min);
            }
        }
    }
}

#[inline(always)]
fn joined<S: Simd, const PLAIN: bool>(
    simd: S,
    kernel: Kernel,
    before: f64x8<S>,
    line: &Line,
    center: &Line,
) -> f64x8<S> {
    let gap = (line.load::<S, f64x8<S>>(simd) - center.load::<S, f64x8<S>>(simd)).abs();
    above(simd, kernel.join::<S, PLAIN>(simd, before, gap), kernel.zero)
}
