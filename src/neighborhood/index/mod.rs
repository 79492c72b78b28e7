//! Finding a row's neighbors over a set of attributes, in three steps that each narrow the next.
//!
//! `boxes` picks leaves of rows, `sieve` marks the rows in them that may be near, and the groups of rows
//! that have a mark are then compared exactly.

mod boxes;
mod layout;
mod sieve;

use std::sync::Arc;

use fearless_simd::{f32x8, f64x8, prelude::*, u32x16};
use fearless_simd_macros::simd;
pub use layout::{Layout, depth};

use self::sieve::Sieve;
use super::Geometry;
use super::found::{Neighbors, Sorting};
use super::metric::Metric;
use super::rank::Rank;
use crate::runtime::{Line, Listed, Result, Runtime};
use crate::table::Member;

/// The rows of a leaf are the bits of a line, and those of a group the bits of one of its 16 words.
const LEAF: usize = 512;
pub const GROUP: usize = 32;
/// So many attributes leave too few rows for the sieves of any more to pay.
const SIEVED: usize = 24;
/// The attributes compared before a look at whether any row is left.
const AT_ONCE: usize = 12;
const LEAVES_AT_ONCE: usize = 12;

pub struct Index<'a, R> {
    geometry: &'a Geometry<'a>,
    layout: Arc<Layout<R>>,
    sieved: &'a [usize],
    /// For each attribute of the layout's boxes, its place among `sieved`.
    boxed: Vec<Option<usize>>,
    sieves: Vec<Arc<Sieve>>,
    /// The attributes whose codes are left to compare.
    compared: Vec<usize>,
    /// The attributes whose gaps add up.
    pub gapped: Vec<usize>,
}

impl<'a, R: Rank> Index<'a, R> {
    pub fn new(
        geometry: &'a Geometry<'a>,
        layout: Arc<Layout<R>>,
        attributes: &'a [usize],
        runtime: &Runtime,
    ) -> Result<Self> {
        let sieved = &attributes[..attributes.len().min(SIEVED)];
        let cost = sieved.len() * geometry.table.rows() / 4;
        let sieves = runtime.map(cost, sieved, |&attribute| Ok(layout.sieve(geometry, attribute)))?;
        let unsettled = attributes
            .iter()
            .enumerate()
            .filter(|&(place, _)| !sieves.get(place).is_some_and(|sieve| sieve.is_exact()));
        let compared =
            unsettled.map(|(_, &attribute)| attribute).filter(|&attribute| !geometry.adds_up(attribute));
        Ok(Self {
            boxed: layout
                .attributes()
                .iter()
                .map(|boxed| sieved.iter().position(|found| found == boxed))
                .collect(),
            compared: compared.listed(),
            gapped: attributes.iter().copied().filter(|&attribute| geometry.adds_up(attribute)).listed(),
            geometry,
            layout,
            sieved,
            sieves,
        })
    }

    /// Starts to load what a search around `member` reads first.
    #[inline(always)]
    pub fn expect(&self, member: Member) {
        for &attribute in self.sieved {
            let code = self.geometry.table.columns[attribute].code(member.row);
            prefetch_index::prefetch_index(&self.geometry.axes[attribute].reach, code as usize);
        }
    }
}

/// A search around one row, which can be taken up again where it stopped.
#[derive(Default)]
pub struct Query {
    member: Member,
    /// On the sieved attributes.
    reach: Vec<[u32; 2]>,
    boxed_reach: Vec<[u32; 2]>,
    /// On the compared and the gapped attributes, as far as they have been needed.
    intervals: Vec<[u32; 2]>,
    center: Vec<f64>,
    leaves: Vec<u32>,
    spare: Vec<u32>,
    /// How many of `leaves` have been sieved.
    sieved: usize,
    marks: Box<Marks>,
}

/// The groups of some leaves that have marked rows, and those marks.
struct Marks {
    groups: [u32; 16 * LEAVES_AT_ONCE],
    rows: [u32; 16 * LEAVES_AT_ONCE],
    left: std::ops::Range<usize>,
}

impl Default for Marks {
    fn default() -> Self {
        Self { groups: [0; _], rows: [0; _], left: 0..0 }
    }
}

impl Query {
    pub fn is_over(&self) -> bool {
        self.marks.left.is_empty() && self.sieved == self.leaves.len()
    }
}

/// Finds the neighbors of `member`, but may stop once `enough` of other classes are found.
#[simd]
pub fn find<S: Simd, R: Rank>(
    simd: S,
    index: &Index<R>,
    member: Member,
    enough: usize,
    query: &mut Query,
    found: &mut Neighbors,
) {
    let Query { reach, boxed_reach, .. } = query;
    reach.clear();
    for &attribute in index.sieved {
        reach.push(index.geometry.reach(attribute, member.row));
    }
    query.intervals.clear();
    query.center.clear();
    boxed_reach.clear();
    for place in &index.boxed {
        boxed_reach.push(place.map_or([0, u32::MAX], |place| reach[place]));
    }
    index.layout.boxes.meeting(simd, boxed_reach, &mut query.leaves, &mut query.spare);
    (query.member, query.sieved, query.marks.left) = (member, 0, 0..0);
    found.start(member.class);
    find_more(simd, index, enough, query, found);
}

#[simd]
pub fn find_more<S: Simd, R: Rank>(
    simd: S,
    index: &Index<R>,
    enough: usize,
    query: &mut Query,
    found: &mut Neighbors,
) {
    let (mut left, own_place) = ([0; GROUP], index.layout.places[query.member.row as usize] as usize);
    while found.enemy_count < enough {
        let Some(mark) = query.marks.left.next() else {
            if query.is_over() {
                break;
            }
            sieve(simd, index, query, found.sorting);
            continue;
        };
        let start = query.marks.groups[mark] as usize * GROUP;
        let marked = query.marks.rows[mark];
        // The row itself would pass on every attribute, and so keep the comparing from ending early.
        let itself = marked & u32::from(own_place / GROUP == start / GROUP) << (own_place % GROUP);
        let mut lanes = compare(simd, index, query, start, marked ^ itself);
        if let Some(metric) = index.geometry.metric {
            lanes = measure(simd, index, metric, query, start, lanes, &mut left);
        }
        let (group, left) = (start..start + GROUP, index.geometry.metric.is_some().then_some(&left));
        found.add(
            simd,
            &index.layout.rows[group.clone()],
            &index.layout.classes[group],
            left,
            lanes | itself,
        );
    }
    found.measure_leeway(simd, index.geometry);
}

/// Those `lanes` of the group from `start` whose codes are within reach.
#[inline(always)]
fn compare<S: Simd, R: Rank>(
    simd: S,
    index: &Index<R>,
    query: &mut Query,
    start: usize,
    mut lanes: u32,
) -> u32 {
    let mut done = 0;
    while done < index.compared.len() && lanes != 0 {
        let end = index.compared.len().min(done + AT_ONCE);
        for &attribute in index.compared.get(query.intervals.len()..end).unwrap_or_default() {
            query.intervals.push(index.geometry.reach(attribute, query.member.row));
        }
        // By how much each row is out of reach, or anything but 0.
        let mut beyond = [R::Vector::<S>::splat(simd, R::of(0)); 2];
        for (&attribute, &[first, last]) in index.compared[done..end].iter().zip(&query.intervals[done..end])
        {
            let strip = index.layout.strip(index.geometry, attribute);
            let span = R::Vector::<S>::splat(simd, R::of(last - first));
            let first = R::Vector::<S>::splat(simd, R::of(first));
            for (beyond, codes) in
                beyond.iter_mut().zip(strip.codes[start..start + GROUP].chunks_exact(R::PER_LINE))
            {
                let codes = R::Vector::<S>::from_slice(simd, codes);
                let excess = (codes - first).saturating_sub(span);
                *beyond |= match strip.wild {
                    None => excess,
                    Some(wild) => excess.min(codes ^ R::Vector::<S>::splat(simd, wild)),
                };
            }
        }
        let zero = R::Vector::<S>::splat(simd, R::of(0));
        lanes &= (beyond[0].simd_eq(zero).to_bitmask() | beyond[1].simd_eq(zero).to_bitmask() << R::PER_LINE)
            as u32;
        done = end;
    }
    lanes
}

/// Those `lanes` of the group from `start` that are within the radius, and the bits of what each has `left`.
#[inline(always)]
fn measure<S: Simd, R: Rank>(
    simd: S,
    index: &Index<R>,
    metric: Metric,
    query: &mut Query,
    start: usize,
    mut lanes: u32,
    left: &mut [u32; GROUP],
) -> u32 {
    let (mut exact, mut done) = ([f64x8::splat(simd, 1.0); 4], 0);
    left.fill(1f32.to_bits());
    while done < index.gapped.len() && lanes != 0 {
        let end = index.gapped.len().min(done + AT_ONCE);
        for &attribute in index.gapped.get(query.center.len()..end).unwrap_or_default() {
            query.center.push(Metric::share(index.geometry.position(attribute, query.member.row)));
        }
        for (&attribute, &center) in index.gapped[done..end].iter().zip(&query.center[done..end]) {
            let lines = &index.layout.strip(index.geometry, attribute).positions[start / 8..start / 8 + 4];
            let gaps: [f64x8<S>; 4] =
                [lines[0].load(simd), lines[1].load(simd), lines[2].load(simd), lines[3].load(simd)];
            metric.spend(simd, &mut exact, gaps, center, lanes);
        }
        let mut within = 0;
        for (part, exact) in exact.iter().enumerate() {
            let narrow = f32x8::from_fn(
                simd,
                #[inline(always)]
                |lane| exact[lane] as f32,
            );
            narrow.to_bits().store_slice(&mut left[8 * part..8 * part + 8]);
            within |= narrow.simd_ge(0.0).to_bitmask() << (8 * part);
        }
        (lanes, done) = (lanes & within as u32, end);
    }
    lanes
}

/// Marks the rows of the next few leaves.
#[inline(always)]
fn sieve<S: Simd, R: Rank>(simd: S, index: &Index<R>, query: &mut Query, sorting: Sorting) {
    let leaves = &query.leaves[query.sieved..query.leaves.len().min(query.sieved + LEAVES_AT_ONCE)];
    query.sieved += leaves.len();
    let load = |lines: &[Line], leaf: u32| lines[leaf as usize].load::<S, u32x16<S>>(simd);

    let by_class = &index.layout.by_class;
    let [nobody, everybody] = by_class.bounds([0, index.geometry.table.decision.class_count as u32 - 1]);
    let skips_friends = sorting == Sorting::EnemiesAlone && by_class.is_exact();
    let [before, through] =
        if skips_friends { by_class.bounds([query.member.class; 2]) } else { [nobody; 2] };
    let mut marked = [u32x16::splat(simd, 0); LEAVES_AT_ONCE];
    for (marked, &leaf) in marked.iter_mut().zip(leaves) {
        *marked = load(everybody, leaf) ^ load(before, leaf) ^ load(through, leaf);
    }
    for (sieve, &reach) in index.sieves.iter().zip(&query.reach) {
        let [before, through] = sieve.bounds(reach);
        for (marked, &leaf) in marked.iter_mut().zip(leaves) {
            *marked &= load(before, leaf) ^ load(through, leaf);
        }
    }

    let (marks, mut count) = (&mut *query.marks, 0);
    for (&marked, &leaf) in marked.iter().zip(leaves) {
        let groups = u32x16::from_fn(simd, |word| word as u32) + leaf * 16;
        for (marked, groups) in [(marked.split().0, groups.split().0), (marked.split().1, groups.split().1)] {
            let any = !marked.simd_eq(0);
            marked.compress(any).store_slice(&mut marks.rows[count..count + 8]);
            groups.compress(any).store_slice(&mut marks.groups[count..count + 8]);
            count += any.to_bitmask().count_ones() as usize;
        }
    }
    marks.left = 0..count;
}
