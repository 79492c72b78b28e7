//! Rows' fuzzy granules for one lot of candidates, handed to a measure.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::list::Lists;
use super::panel::{Lot, Near, count, raise};
use super::search::{VISITS_AT_ONCE, Visitor, Walk, search};
use super::tree::Tree;
use crate::relation::{Cells, Demands, Granule, LANES, Lanes, Loss, Needs, Subject, Tallies, Totals};
use crate::runtime::{Grow, filled};
use crate::table::{Member, Weights};

pub struct Gatherer<'a> {
    lot: &'a Lot<'a>,
    weights: &'a Weights,
    loss: &'a dyn Loss,
    demands: &'a Demands,
    level: Level,
    nothing_near: Lanes,
    /// The granule at hand, if the measure needs every class. The subject's own comes first.
    classes: Vec<u32>,
    counts: Vec<Lanes>,
    nearest: Vec<Lanes>,
    /// The granule at hand otherwise.
    cells: Cells,
    sums: Vec<Tallies>,
    batch: [Near; VISITS_AT_ONCE],
}

impl<'a> Gatherer<'a> {
    pub fn new(lot: &'a Lot<'a>, weights: &'a Weights, loss: &'a dyn Loss, level: Level) -> Self {
        let (demands, (classes, counts, nearest, cells)) = (loss.demands(), Default::default());
        let (nothing_near, sums) = (lot.nothing_near(), filled(Tallies::default(), demands.sums));
        let batch = [Near::default(); VISITS_AT_ONCE];
        Self {
            lot,
            weights,
            loss,
            demands,
            level,
            nothing_near,
            classes,
            counts,
            nearest,
            cells,
            sums,
            batch,
        }
    }

    pub fn add_lists(&mut self, lists: &Lists) {
        dispatch!(self.level, simd => add_lists(simd, self, lists));
    }

    /// For a measure that reads no counts: looks only as far as a row could still be the nearest for a candidate.
    /// If it needs every class, each has a tree. False if no row of another class is similar to `member`.
    pub fn add_nearest(&mut self, trees: &[Tree], member: Member, walk: &mut Walk) -> bool {
        dispatch!(self.level, simd => add_nearest(simd, self, trees, member, walk))
    }

    pub fn finish(self, totals: &Totals) {
        let lanes = (0..LANES).filter(|lane| self.lot.wanted >> lane & 1 == 1);
        totals.add_lanes(lanes.map(|lane| (lane, self.lot.first + lane)), &self.sums);
    }

    #[inline(always)]
    fn begin_granule(&mut self, member: Member) {
        self.classes.clear();
        self.classes.push(member.class);
        self.nearest.clear();
        self.nearest.push([1.0; LANES]);
    }

    #[inline(always)]
    fn add_granule(&mut self, member: Member) {
        let granule = Granule {
            classes: &self.classes,
            counts: if self.demands.reads_counts { &self.counts } else { &self.nearest },
            nearest: self.demands.reads_nearest.then_some(&self.nearest[..]),
            subject: Subject::Rows { place: 0, mass: self.weights.mass(member.row) as f64 },
        };
        self.loss.add_granules(&granule, self.lot.lanes(), &mut self.sums);
    }

    #[inline(always)]
    fn add_cells(&mut self, member: Member) {
        self.cells.rows.fill(self.weights.mass(member.row) as f64 * self.demands.stake(member.class));
        self.loss.add_cells(&self.cells, self.lot.lanes(), &mut self.sums[0]);
    }
}

#[simd]
fn add_lists<S: Simd>(simd: S, gatherer: &mut Gatherer, lists: &Lists) {
    let Gatherer { lot, demands, .. } = *gatherer;
    for (member, runs) in &lists.subjects {
        let runs = &lists.runs[runs.clone()];
        let near = |place: usize| &lists.near[runs[place].near.clone()];
        let counts = if demands.needs == Needs::EveryClass {
            gatherer.counts.fit(runs.len() * usize::from(demands.reads_counts), [0.0; LANES]);
            &mut gatherer.counts[..]
        } else {
            &mut gatherer.cells.counts[..]
        };
        if demands.needs == Needs::Purity {
            counts[1] = gatherer.nothing_near;
            raise(simd, lot, member.row, near(1), lists.are_sorted, &mut counts[1]);
        } else {
            for (place, counts) in counts.iter_mut().enumerate() {
                count(simd, lot, member.row, near(place), counts);
            }
        }
        if demands.needs != Needs::EveryClass {
            gatherer.add_cells(*member);
            continue;
        }
        gatherer.begin_granule(*member);
        gatherer.classes.add_all(runs[1..].iter().map(|run| run.class));
        if demands.reads_nearest {
            gatherer.nearest.fit(runs.len(), gatherer.nothing_near);
            for (place, nearest) in gatherer.nearest.iter_mut().enumerate().skip(1) {
                raise(simd, lot, member.row, near(place), lists.are_sorted, nearest);
            }
        }
        gatherer.add_granule(*member);
    }
}

#[simd]
fn add_nearest<S: Simd>(
    simd: S,
    gatherer: &mut Gatherer,
    trees: &[Tree],
    member: Member,
    walk: &mut Walk,
) -> bool {
    let by_class = gatherer.demands.needs == Needs::EveryClass;
    if by_class {
        gatherer.begin_granule(member);
    }
    let mut met_enemy = false;
    for tree in trees.iter().filter(|tree| !by_class || tree.members[0].class != member.class) {
        let Gatherer { lot, cells, batch, .. } = gatherer;
        let nearest = &mut cells.counts[1];
        *nearest = gatherer.nothing_near;
        let mut seeker =
            Seeker { lot, row: member.row, nearest, floor: lot.kernel.zero, batch, held: 0, has_met: false };
        search(simd, tree, member, false, walk, &mut seeker);
        met_enemy |= seeker.has_met;
        if seeker.has_met && by_class {
            gatherer.classes.add(tree.members[0].class);
            gatherer.nearest.add(gatherer.cells.counts[1]);
        }
    }
    if met_enemy && by_class {
        gatherer.add_granule(member);
    } else if met_enemy {
        gatherer.add_cells(member);
    }
    met_enemy
}

/// Raises `nearest` by the rows that a search finds, and with it the floor of the search.
struct Seeker<'a> {
    lot: &'a Lot<'a>,
    row: u32,
    nearest: &'a mut Lanes,
    floor: f64,
    /// The first `held` are yet to be weighed.
    batch: &'a mut [Near; VISITS_AT_ONCE],
    held: usize,
    has_met: bool,
}

impl Visitor for Seeker<'_> {
    #[inline(always)]
    fn floor(&self) -> f64 {
        self.floor
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, _simd: S, member: Member, similarity: f64) {
        let slot = &mut self.batch[self.held % VISITS_AT_ONCE];
        (slot.row, slot.similarity) = (member.row, similarity);
        self.held += 1;
    }

    #[inline(always)]
    fn pause<S: Simd>(&mut self, simd: S) {
        self.floor = raise(simd, self.lot, self.row, &self.batch[..self.held], false, self.nearest);
        (self.held, self.has_met) = (0, true);
    }
}
