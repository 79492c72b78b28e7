//! Finding a row's neighbors over a set of attributes, in three steps that each narrow the next.
//!
//! `boxes` picks leaves of rows, `sieve` marks the rows in them that may be near, and the groups of rows
//! that have a mark are then compared exactly.

mod boxes;
mod layout;
mod sieve;

use std::sync::Arc;

use fearless_simd::{f64x8, prelude::*, u32x16};
use fearless_simd_macros::simd;
pub use layout::{Layout, depth};

use self::layout::Strip;
use self::sieve::Sieve;
use super::Geometry;
use super::found::{Neighbors, Sorting};
use super::rank::Rank;
use crate::runtime::{Line, Listed, Result, Runtime};
use crate::table::Member;

/// The rows of a leaf are the bits of a line, and those of a group the bits of one of its 16 words.
const LEAF: usize = 512;
pub const GROUP: usize = 32;
/// So many attributes leave too few rows for the sieves of any more to pay.
const SIEVED: usize = 24;
const LEAVES_AT_ONCE: usize = 12;

pub struct Index<'a, R> {
    geometry: &'a Geometry<'a>,
    layout: Arc<Layout<R>>,
    attributes: &'a [usize],
    /// For each attribute of the layout's boxes, its place among `attributes`.
    boxed: Vec<Option<usize>>,
    /// Of the first `attributes`.
    sieves: Vec<Arc<Sieve>>,
    /// The attributes whose codes are left to compare, by their place.
    compared: Vec<(usize, Arc<Strip<R>>)>,
    /// The attributes whose gaps add up, and their positions.
    pub gapped: Vec<usize>,
    positions: Vec<Arc<Strip<R>>>,
}

impl<'a, R: Rank> Index<'a, R> {
    pub fn new(
        geometry: &'a Geometry<'a>,
        layout: Arc<Layout<R>>,
        attributes: &'a [usize],
        runtime: &Runtime,
    ) -> Result<Self> {
        let cost = attributes.len() * geometry.table.rows() / 4;
        let parts = runtime.map(cost, attributes.iter().enumerate(), |(place, &attribute)| {
            Ok((
                layout.strip(geometry, attribute),
                (place < SIEVED).then(|| layout.sieve(geometry, attribute)),
            ))
        })?;
        let gapped = attributes.iter().copied().filter(|&attribute| geometry.adds_up(attribute)).listed();
        let compared = parts.iter().enumerate().filter_map(|(place, (strip, sieve))| {
            (strip.positions.is_empty() && !sieve.as_deref().is_some_and(Sieve::is_exact))
                .then(|| (place, Arc::clone(strip)))
        });
        Ok(Self {
            boxed: layout
                .attributes()
                .iter()
                .map(|boxed| attributes.iter().position(|found| found == boxed))
                .collect(),
            sieves: parts.iter().map_while(|part| part.1.clone()).collect(),
            compared: compared.listed(),
            positions: gapped.iter().map(|&attribute| layout.strip(geometry, attribute).clone()).listed(),
            geometry,
            layout,
            attributes,
            gapped,
        })
    }
}

/// A search around one row, which can be taken up again where it stopped.
#[derive(Default)]
pub struct Query {
    class: u32,
    reach: Vec<[u32; 2]>,
    boxed_reach: Vec<[u32; 2]>,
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
    let Query { reach, boxed_reach, center, .. } = query;
    reach.clear();
    for &attribute in index.attributes {
        reach.push(index.geometry.reach(attribute, member.row));
    }
    center.clear();
    for &attribute in &index.gapped {
        center.push(index.geometry.position(attribute, member.row));
    }
    boxed_reach.clear();
    for place in &index.boxed {
        boxed_reach.push(place.map_or([0, u32::MAX], |place| reach[place]));
    }
    index.layout.boxes.meeting(simd, boxed_reach, &mut query.leaves, &mut query.spare);
    (query.class, query.sieved, query.marks.left) = (member.class, 0, 0..0);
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
    let mut left = [0.0; GROUP];
    while found.enemy_count < enough {
        let Some(mark) = query.marks.left.next() else {
            if query.is_over() {
                break;
            }
            sieve(simd, index, query, found.sorting);
            continue;
        };
        let start = query.marks.groups[mark] as usize * GROUP;
        let mut lanes = query.marks.rows[mark];
        for compared in index.compared.chunks(8) {
            for (place, strip) in compared {
                lanes &=
                    R::in_interval(simd, &strip.codes[start..start + GROUP], query.reach[*place], strip.wild);
            }
            if lanes == 0 {
                break;
            }
        }
        let left = if let Some(metric) = index.geometry.metric {
            for part in 0..GROUP / 8 {
                let wanted = (lanes >> (8 * part)) as u8;
                if wanted != 0 {
                    let line =
                        |strip: &Arc<Strip<R>>| strip.positions[start / 8 + part].load::<S, f64x8<S>>(simd);
                    let (within, rest) = metric.within(simd, &index.positions, line, &query.center, wanted);
                    lanes ^= u32::from(wanted & !within) << (8 * part);
                    left[8 * part..][..8].copy_from_slice(&rest);
                }
            }
            Some(&left)
        } else {
            None
        };
        let group = start..start + GROUP;
        found.add(simd, &index.layout.rows[group.clone()], &index.layout.classes[group], left, lanes);
    }
    if index.geometry.metric.is_some() {
        found.measure_leeway(simd, index.geometry);
    }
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
    let [before, through] = if skips_friends { by_class.bounds([query.class; 2]) } else { [nobody; 2] };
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
