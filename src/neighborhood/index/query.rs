//! A search around one row, which can be taken up again where it stopped.

use fearless_simd::{f32x8, f64x8, prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::{GROUP, Index};
use crate::neighborhood::found::{Neighbors, Sorting};
use crate::neighborhood::metric::Metric;
use crate::neighborhood::rank::Rank;
use crate::runtime::Line;
use crate::table::Member;

const LEAVES_AT_ONCE: usize = 12;
/// The attributes compared before a look at whether any row is left.
const ATTRIBUTES_AT_ONCE: usize = 12;

#[derive(Default)]
pub struct Query {
    member: Member,
    /// On the sieved attributes, and on those of the boxes.
    reach: Vec<[u32; 2]>,
    boxed_reach: Vec<[u32; 2]>,
    /// On the gapped attributes, as far as they have been needed.
    center: Vec<f64>,
    leaves: Vec<u32>,
    spare: Vec<u32>,
    /// How many of `leaves` have been searched.
    done: usize,
    marks: Box<Marks>,
    friends: Box<Marks>,
}

/// The groups of some leaves that have marked rows, and those marks.
struct Marks {
    groups: [u32; 16 * LEAVES_AT_ONCE],
    rows: [u32; 16 * LEAVES_AT_ONCE],
    count: usize,
}

impl Default for Marks {
    fn default() -> Self {
        Self { groups: [0; _], rows: [0; _], count: 0 }
    }
}

impl Marks {
    #[inline(always)]
    fn parts(&self) -> (&[u32], &[u32]) {
        (&self.groups[..self.count], &self.rows[..self.count])
    }

    /// Moves the marks of the rows that are of `class` to `friends`, without a branch to mispredict.
    #[inline(always)]
    fn split<S: Simd, R: Rank>(&mut self, simd: S, classes: &[[R; GROUP]], class: R, friends: &mut Self) {
        let (mut left, mut moved) = (0, 0);
        for mark in 0..self.count {
            let (group, lanes) = (self.groups[mark], self.rows[mark]);
            let alike = lanes & R::equal(simd, &classes[group as usize], class);
            (self.groups[left], self.rows[left]) = (group, lanes ^ alike);
            (friends.groups[moved], friends.rows[moved]) = (group, alike);
            (left, moved) = (left + usize::from(lanes != alike), moved + usize::from(alike != 0));
        }
        (self.count, friends.count) = (left, moved);
    }
}

impl Query {
    pub fn is_over(&self) -> bool {
        self.done == self.leaves.len()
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
    boxed_reach.clear();
    for place in &index.boxed {
        boxed_reach.push(place.map_or([0, u32::MAX], |place| reach[place]));
    }
    index.layout.boxes.meeting(simd, boxed_reach, &mut query.leaves, &mut query.spare);
    query.center.clear();
    (query.member, query.done) = (member, 0);
    found.start(member.class);
    found.add_itself(member.row, index.geometry.metric.is_some());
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
    let (layout, mut left) = (&*index.layout, [0; GROUP]);
    // With few attributes, one leaf or two may well hold enough.
    let at_once =
        if enough == usize::MAX { LEAVES_AT_ONCE } else { index.sieved.len().clamp(1, LEAVES_AT_ONCE) };
    while found.enemy_count < enough && !query.is_over() {
        let skips_friends = found.sorting == Sorting::EnemiesAlone && layout.by_class.is_exact();
        sieve(simd, index, query, at_once, skips_friends);
        compare(simd, index, query.member.row, &mut query.marks);
        let (groups, marks) = query.marks.parts();
        let (rows, classes) = (layout.rows.as_chunks::<GROUP>().0, layout.classes.as_chunks::<GROUP>().0);
        if let Some(metric) = index.geometry.metric {
            for (&group, &lanes) in groups.iter().zip(marks) {
                let around = (query.member.row, &mut query.center);
                let lanes = measure(simd, index, metric, around, group as usize, lanes, &mut left);
                found.add(simd, &rows[group as usize], &classes[group as usize], Some(&left), lanes);
            }
        } else if found.sorting == Sorting::ByClass {
            for (&group, &lanes) in groups.iter().zip(marks) {
                found.add(simd, &rows[group as usize], &classes[group as usize], None, lanes);
            }
        } else {
            if !skips_friends {
                query.marks.split(simd, classes, R::of(query.member.class), &mut query.friends);
            }
            if found.sorting == Sorting::FriendsApart {
                found.add_groups(simd, false, rows, query.friends.parts());
            }
            found.add_groups(simd, true, rows, query.marks.parts());
        }
    }
    found.measure_leeway(simd, index.geometry);
}

/// Marks the rows of the next few leaves. The row itself would pass on every attribute, and is left out
/// so that comparing can end early.
#[inline(always)]
fn sieve<S: Simd, R: Rank>(
    simd: S,
    index: &Index<R>,
    query: &mut Query,
    at_once: usize,
    skips_friends: bool,
) {
    let leaves = &query.leaves[query.done..query.leaves.len().min(query.done + at_once)];
    query.done += leaves.len();
    let load = |lines: &[Line], leaf: u32| lines[leaf as usize].load::<S, u32x16<S>>(simd);

    let by_class = &index.layout.by_class;
    let [nobody, everybody] = by_class.bounds([0, index.geometry.table.decision.class_count as u32 - 1]);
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

    let itself = index.layout.places[query.member.row as usize];
    let (marks, mut count) = (&mut *query.marks, 0);
    for (&marked, &leaf) in marked.iter().zip(leaves) {
        let groups = u32x16::from_fn(simd, |word| word as u32) + leaf * 16;
        let marked =
            groups.simd_eq(itself / GROUP as u32).select(marked & !(1 << (itself % GROUP as u32)), marked);
        let width = S::u32s::LEN;
        for part in 0..16 / width {
            let marked = S::u32s::from_slice(simd, &marked.as_slice()[part * width..][..width]);
            let groups = S::u32s::from_slice(simd, &groups.as_slice()[part * width..][..width]);
            let any = !marked.simd_eq(0);
            marked.compress(any).store_slice(&mut marks.rows[count..count + width]);
            groups.compress(any).store_slice(&mut marks.groups[count..count + width]);
            count += any.to_bitmask().count_ones() as usize;
        }
    }
    marks.count = count;
}

/// Leaves the marks of rows whose codes are within reach of `row`.
#[inline(always)]
fn compare<S: Simd, R: Rank>(simd: S, index: &Index<R>, row: u32, marks: &mut Marks) {
    for attributes in index.compared.chunks(ATTRIBUTES_AT_ONCE) {
        if marks.count == 0 {
            return;
        }
        let (groups, rows) = (&mut marks.groups[..marks.count], &mut marks.rows[..marks.count]);
        for &attribute in attributes {
            let strip = index.layout.strip(index.geometry, attribute);
            let [first, count] = R::interval(index.geometry.reach(attribute, row));
            let interval = [R::Vector::<S>::splat(simd, first), R::Vector::<S>::splat(simd, count)];
            let (codes, wild) = (strip.codes.as_chunks::<GROUP>().0, strip.wild);
            for (&group, lanes) in groups.iter().zip(&mut *rows) {
                let (codes, mut within) = (&codes[group as usize], 0);
                for first in (0..GROUP).step_by(R::PER_LINE) {
                    let codes = R::Vector::<S>::from_slice(simd, &codes[first..first + R::PER_LINE]);
                    within |= (R::within(codes, interval).to_bitmask() as u32) << first;
                }
                if let Some(wild) = wild {
                    within |= R::equal(simd, codes, wild);
                }
                *lanes &= within;
            }
        }
        let mut count = 0;
        for mark in 0..rows.len() {
            let (group, lanes) = (groups[mark], rows[mark]);
            (groups[count], rows[count]) = (group, lanes);
            count += usize::from(lanes != 0);
        }
        marks.count = count;
    }
}

/// Those `lanes` of a group that are within the radius of `row`, and the bits of what each has `left`.
#[inline(always)]
fn measure<S: Simd, R: Rank>(
    simd: S,
    index: &Index<R>,
    metric: Metric,
    (row, center): (u32, &mut Vec<f64>),
    group: usize,
    mut lanes: u32,
    left: &mut [u32; GROUP],
) -> u32 {
    let (mut exact, mut done) = ([f64x8::splat(simd, 1.0); 4], 0);
    loop {
        let end = index.gapped.len().min(done + ATTRIBUTES_AT_ONCE);
        while center.len() < end {
            center.push(Metric::share(index.geometry.position(index.gapped[center.len()], row)));
        }
        for (&attribute, &center) in index.gapped[done..end].iter().zip(&center[done..end]) {
            let [a, b, c, d] = &index.layout.strip(index.geometry, attribute).positions.as_chunks().0[group];
            metric.spend(
                simd,
                &mut exact,
                [a.load(simd), b.load(simd), c.load(simd), d.load(simd)],
                center,
                lanes,
            );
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
        if lanes == 0 || done == index.gapped.len() {
            return lanes;
        }
    }
}
