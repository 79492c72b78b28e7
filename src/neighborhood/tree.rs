//! Finding a row's neighbors over a set of attributes, in a tree of boxes one vector wide.

use std::marker::PhantomData;

use fearless_simd::{f64x8, prelude::*};
use fearless_simd_macros::simd;

use super::found::Found;
use super::rank::Rank;
use super::{Geometry, REACH};
use crate::runtime::{Line, Result, Runtime};
use crate::table::{Member, with_codes};

/// Nodes above the leaves hold at most this many attributes; the order of rows rarely follows more.
const INNER_ATTRIBUTES: usize = 24;

/// The least and the greatest code in each lane. A row is a box too: a point, or everything if it is wild.
type Boxes = [Line; 2];

/// One level of the tree: `attributes` [`Boxes`] for each node, whose lanes are the `lanes` nodes or rows below.
struct Tier {
    boxes: Vec<Boxes>,
    attributes: usize,
    lanes: usize,
}

pub struct Tree<'a, R> {
    geometry: &'a Geometry<'a>,
    attributes: &'a [usize],
    /// Those of `attributes` whose gaps add up.
    gapped: Vec<usize>,
    /// Leaves first, then up to a single root.
    tiers: Vec<Tier>,
    rows: Vec<u32>,
    classes: Vec<Line>,
    /// For each leaf, the positions of its rows on each of `gapped`.
    positions: Vec<Line>,
    rank: PhantomData<R>,
}

/// The answer to a query, and its working memory.
pub struct Neighbors<R> {
    /// Of the row's own class, itself among them.
    pub friends: Found,
    pub enemies: Found,
    reach: Vec<[R; 2]>,
    positions: Vec<f64>,
    nodes: Vec<u32>,
    children: Vec<u32>,
}

impl<R> Default for Neighbors<R> {
    fn default() -> Self {
        let (friends, enemies) = Default::default();
        Self {
            friends,
            enemies,
            reach: Vec::new(),
            positions: Vec::new(),
            nodes: Vec::new(),
            children: Vec::new(),
        }
    }
}

impl<'a, R: Rank> Tree<'a, R> {
    /// Any order of `members` gives right answers; that of `order::arrange` gives them quickly.
    pub fn new(
        geometry: &'a Geometry<'a>,
        attributes: &'a [usize],
        members: &[Member],
        runtime: &Runtime,
    ) -> Result<Self> {
        let leaves = members.len().div_ceil(R::PER_LINE);
        let mut rows: Vec<u32> = members.iter().map(|member| member.row).collect();
        rows.resize(leaves * R::PER_LINE, 0);
        let mut classes = vec![Line::ZERO; leaves];
        let lanes = bytemuck::cast_slice_mut::<Line, R>(&mut classes);
        lanes.iter_mut().zip(members).for_each(|(lane, member)| *lane = R::of(member.class));

        let adds_up = |attribute: &usize| geometry.power.is_some() && !geometry.axes[*attribute].is_exact;
        let gapped: Vec<usize> = attributes.iter().copied().filter(adds_up).collect();
        let mut positions = vec![Line::ZERO; rows.len() / 8 * gapped.len()];
        let of_leaf = bytemuck::cast_slice_mut::<Line, f64>(&mut positions)
            .chunks_mut((R::PER_LINE * gapped.len()).max(1));
        runtime.map(
            rows.len() * gapped.len() * 2,
            of_leaf.zip(rows.chunks(R::PER_LINE)),
            |(lanes, rows)| {
                for (lanes, &attribute) in lanes.chunks_exact_mut(R::PER_LINE).zip(&gapped) {
                    lanes
                        .iter_mut()
                        .zip(rows)
                        .for_each(|(lane, &row)| *lane = geometry.position(attribute, row));
                }
                Ok(())
            },
        )?;

        let mut boxes = vec![[Line::ZERO; 2]; leaves * attributes.len()];
        let of_leaf = boxes.chunks_mut(attributes.len().max(1)).zip(rows.chunks(R::PER_LINE));
        runtime.map(rows.len() * attributes.len(), of_leaf, |(boxes, rows)| {
            boxes
                .iter_mut()
                .zip(attributes)
                .for_each(|(boxes, &attribute)| fill_leaf::<R>(geometry, attribute, rows, boxes));
            Ok(())
        })?;
        let mut tiers = vec![Tier { boxes, attributes: attributes.len(), lanes: members.len() }];
        while let Some(above) = tiers[tiers.len() - 1].above::<R>() {
            tiers.push(above);
        }
        Ok(Self { geometry, attributes, gapped, tiers, rows, classes, positions, rank: PhantomData })
    }
}

fn fill_leaf<R: Rank>(geometry: &Geometry, attribute: usize, rows: &[u32], [least, greatest]: &mut Boxes) {
    with_codes!(geometry.table.columns[attribute], codes => {
        least.lanes_mut().iter_mut().zip(rows).for_each(|(lane, &row)| *lane = R::of(u32::from(codes[row as usize])));
    });
    *greatest = *least;
    if let Some(wild) = geometry.axes[attribute].wild {
        least
            .lanes_mut::<R>()
            .iter_mut()
            .filter(|lane| **lane == R::of(wild))
            .for_each(|lane| *lane = R::of(0));
    }
}

impl Tier {
    fn above<R: Rank>(&self) -> Option<Self> {
        let lanes = self.lanes.div_ceil(R::PER_LINE);
        if lanes <= 1 {
            return None;
        }
        let attributes = self.attributes.min(INNER_ATTRIBUTES);
        let mut boxes = vec![[Line::ZERO; 2]; lanes.div_ceil(R::PER_LINE) * attributes];
        for node in 0..lanes {
            let filled = (self.lanes - node * R::PER_LINE).min(R::PER_LINE);
            for attribute in 0..attributes {
                let [least, greatest] = &self.boxes[node * self.attributes + attribute];
                let (parent, lane) =
                    (&mut boxes[node / R::PER_LINE * attributes + attribute], node % R::PER_LINE);
                parent[0].lanes_mut()[lane] =
                    least.lanes::<R>()[..filled].iter().copied().fold(R::TOP, R::min);
                parent[1].lanes_mut()[lane] =
                    greatest.lanes::<R>()[..filled].iter().copied().fold(R::of(0), R::max);
            }
        }
        Some(Self { boxes, attributes, lanes })
    }

    /// The lanes of `node` whose boxes meet `reach` on every attribute.
    #[inline(always)]
    fn meeting<S: Simd, R: Rank>(&self, simd: S, node: usize, reach: &[[R; 2]]) -> u64 {
        let mut lanes = (1 << (self.lanes - node * R::PER_LINE).min(R::PER_LINE)) - 1;
        let boxes = &self.boxes[node * self.attributes..][..self.attributes];
        for (boxes, reach) in boxes.chunks(8).zip(reach.chunks(8)) {
            let mut outside = R::Vector::<S>::splat(simd, R::of(0));
            for ([least, greatest], &[first, last]) in boxes.iter().zip(reach) {
                let below =
                    R::Vector::<S>::splat(simd, first).saturating_sub(greatest.load::<S, R::Vector<S>>(simd));
                outside |= below
                    | least.load::<S, R::Vector<S>>(simd).saturating_sub(R::Vector::<S>::splat(simd, last));
            }
            lanes &= outside.simd_eq(R::Vector::<S>::splat(simd, R::of(0))).to_bitmask();
            if lanes == 0 {
                break;
            }
        }
        lanes
    }
}

/// Finds the neighbors of `member`: those of other classes, and its own class too if `with_friends`.
#[simd]
pub fn find<S: Simd, R: Rank>(
    simd: S,
    tree: &Tree<R>,
    member: Member,
    with_friends: bool,
    found: &mut Neighbors<R>,
) {
    let Neighbors { friends, enemies, reach, positions, nodes, children } = found;
    let geometry = tree.geometry;
    reach.clear();
    reach.extend(tree.attributes.iter().map(|&attribute| geometry.reach(attribute, member.row).map(R::of)));
    positions.clear();
    positions.extend(tree.gapped.iter().map(|&attribute| geometry.position(attribute, member.row)));

    nodes.clear();
    nodes.push(0);
    for tier in tree.tiers[1..].iter().rev() {
        children.clear();
        for &node in &*nodes {
            let mut lanes = tier.meeting(simd, node as usize, reach);
            while lanes != 0 {
                children.push(node * R::PER_LINE as u32 + lanes.trailing_zeros());
                lanes &= lanes - 1;
            }
        }
        std::mem::swap(nodes, children);
    }

    friends.clear();
    enemies.clear();
    let own_class = R::Vector::<S>::splat(simd, R::of(member.class));
    let mut leeway = [0.0; 32];
    for &leaf in &*nodes {
        let leaf = leaf as usize;
        let friendly = tree.classes[leaf].load::<S, R::Vector<S>>(simd).simd_eq(own_class).to_bitmask();
        let mut lanes =
            tree.tiers[0].meeting(simd, leaf, reach) & if with_friends { u64::MAX } else { !friendly };
        if lanes == 0 {
            continue;
        }
        let leeway = match geometry.power {
            None => None,
            Some(power) => {
                let lines = R::PER_LINE / 8 * positions.len();
                let leeway = &mut leeway[..R::PER_LINE];
                lanes = within_ball(
                    simd,
                    &tree.positions[leaf * lines..][..lines],
                    positions,
                    power,
                    lanes,
                    leeway,
                );
                Some(&*leeway)
            }
        };
        let rows = &tree.rows[leaf * R::PER_LINE..][..R::PER_LINE];
        enemies.push(simd, rows, leeway, lanes & !friendly);
        if with_friends {
            friends.push(simd, rows, leeway, lanes & friendly);
        }
    }
}

/// Keeps the `lanes` whose Minkowski distance from `center` is within the radius, and gives their leeway.
#[inline(always)]
fn within_ball<S: Simd>(
    simd: S,
    leaf: &[Line],
    center: &[f64],
    power: f64,
    lanes: u64,
    leeway: &mut [f64],
) -> u64 {
    let (parts, zero) = (leeway.len() / 8, f64x8::splat(simd, 0.0));
    let mut within = 0;
    for (part, leeway) in leeway.chunks_exact_mut(8).enumerate() {
        let wanted = lanes >> (8 * part) & 0xff;
        // Gaps are taken as shares of the inclusive radius, so that no power of them overflows.
        let mut left = f64x8::splat(simd, 1.0);
        for (lines, &center) in leaf.chunks_exact(parts).zip(center) {
            let gap = (lines[part].load::<S, f64x8<S>>(simd) - center).abs() * (1.0 / REACH);
            left -= raise(simd, gap.simd_gt(zero).select(gap, zero), power, wanted);
        }
        let wanted = wanted & left.simd_ge(zero).to_bitmask();
        (raise(simd, left, 1.0 / power, wanted) * REACH).store_slice(leeway);
        within |= wanted << (8 * part);
    }
    within
}

#[inline(always)]
fn raise<S: Simd>(simd: S, base: f64x8<S>, power: f64, wanted: u64) -> f64x8<S> {
    match power {
        1.0 => base,
        2.0 => base * base,
        0.5 => base.sqrt(),
        _ => f64x8::from_fn(simd, |lane| if wanted >> lane & 1 == 1 { base[lane].powf(power) } else { 0.0 }),
    }
}
