//! Finding the rows of a tree that are similar enough to one, the most similar early.

use fearless_simd::{f64x8, i32x16, mask32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::tree::{FAN, Tier, Tree};
use super::{Form, Kernel, in_each_form};
use crate::runtime::Grow;
use crate::table::Member;

const GROUP: usize = 4;
pub const VISITS_AT_ONCE: usize = GROUP * FAN;

impl Tier {
    /// The similarity of `center` to each lane of `node`, or its bound. All may be too high if none is above `floor`.
    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        kernel: Kernel,
        node: usize,
        center: &[f64],
        floor: f64,
    ) -> [f64x8<S>; 2] {
        const BETWEEN_CHECKS: usize = 12;
        let of_node = node * self.attributes..(node + 1) * self.attributes;
        let (least, greatest) = (&self.least[of_node.clone()], self.greatest.get(of_node));
        let center = &center[..least.len()];
        let (mut nearness, mut start) = ([f64x8::splat(simd, kernel.nearness()); 2], 0);
        loop {
            let end = least.len().min(start + BETWEEN_CHECKS);
            if let Some(greatest) = greatest {
                for attribute in start..end {
                    let center = f64x8::splat(simd, center[attribute]);
                    for half in 0..2 {
                        let below = least[attribute][half].load::<S, f64x8<S>>(simd) - center;
                        let over = center - greatest[attribute][half].load::<S, f64x8<S>>(simd);
                        nearness[half] = kernel.fold(simd, nearness[half], below.max(over).max(0.0));
                    }
                }
            } else {
                for attribute in start..end {
                    for half in 0..2 {
                        let gap = least[attribute][half].load::<S, f64x8<S>>(simd) - center[attribute];
                        nearness[half] = kernel.fold(simd, nearness[half], gap.abs());
                    }
                }
            }
            let similarity = [kernel.similarity(simd, nearness[0]), kernel.similarity(simd, nearness[1])];
            start = end;
            if start == least.len() || lanes_above(similarity, floor) == 0 {
                return similarity;
            }
        }
    }
}

#[inline(always)]
fn lanes_above<S: Simd>([low, high]: [f64x8<S>; 2], floor: f64) -> u64 {
    low.simd_gt(floor).to_bitmask() | high.simd_gt(floor).to_bitmask() << 8
}

/// Nodes of one tier that are compared with a row together, so that none waits for the outcome of another.
#[derive(Default)]
struct Group {
    nodes: [usize; GROUP],
    count: usize,
    similarity: [[f64; FAN]; GROUP],
}

/// Fills in the similarities of `group`, and returns a bit for each lane above `floor` and not all of `friends`.
#[simd]
fn sift<S: Simd>(
    simd: S,
    tier: &Tier,
    kernel: Kernel,
    center: &[f64],
    floor: f64,
    friends: Option<u32>,
    group: &mut Group,
) -> u64 {
    let mut all = 0;
    in_each_form!(kernel => for place in 0..group.count.min(GROUP) {
        let node = group.nodes[place];
        let similarity = tier.compare(simd, kernel, node, center, floor);
        similarity[0].store_slice(&mut group.similarity[place][..8]);
        similarity[1].store_slice(&mut group.similarity[place][8..]);
        let mut lanes = lanes_above(similarity, floor) & ((1 << tier.filled(node)) - 1);
        if let Some(class) = friends {
            lanes &= !u32x16::from_slice(simd, &tier.classes[node]).simd_eq(class).to_bitmask();
        }
        all |= lanes << (FAN * place);
    });
    all
}

pub trait Visitor {
    /// Rows no more similar than this are of no interest. It may rise as rows are visited.
    fn floor(&self) -> f64;

    fn visit<S: Simd>(&mut self, simd: S, member: Member, similarity: f64);

    /// Comes after at most [`VISITS_AT_ONCE`] visits, before the floor is next asked for.
    #[inline(always)]
    fn pause<S: Simd>(&mut self, _simd: S) {}
}

/// The children of a node that a search has yet to enter, the most promising last: it raises the floor for the others.
#[derive(Clone, Copy, Default)]
struct Queue {
    first_child: usize,
    bounds: [f64; FAN],
    lanes: [u8; FAN],
    count: usize,
}

impl Queue {
    /// Sorts by counting, for each lane, the keys under its own, which takes no branch.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, node: usize, bounds: &[f64; FAN], lanes: u64) {
        let (mut keys, mut numbers) = ([0; FAN], [0; FAN]);
        for lane in 0..FAN {
            (keys[lane], numbers[lane]) = ((bounds[lane] as f32).to_bits() as i32 & !15, lane as i32);
        }
        let unwanted = i32x16::splat(simd, i32::MAX & !15);
        let keys = mask32x16::from_bitmask(simd, lanes).select(i32x16::from_slice(simd, &keys), unwanted)
            | i32x16::from_slice(simd, &numbers);
        let (mut places, one, zero) =
            (i32x16::splat(simd, 0), i32x16::splat(simd, 1), i32x16::splat(simd, 0));
        for lane in 0..FAN {
            places += keys.simd_gt(keys[lane]).select(one, zero);
        }
        for lane in 0..FAN {
            self.lanes[places[lane] as usize % FAN] = lane as u8;
        }
        (self.first_child, self.bounds, self.count) = (node * FAN, *bounds, lanes.count_ones() as usize);
    }

    /// Moves up to `most` children whose bound is above `floor` into `group`.
    #[inline(always)]
    fn take(&mut self, most: usize, floor: f64, group: &mut Group) {
        let (mut left, mut taken) = (self.count, 0);
        while left > 0 && taken < most {
            left -= 1;
            let lane = usize::from(self.lanes[left % FAN]) % FAN;
            group.nodes[taken % GROUP] = self.first_child + lane;
            taken += usize::from(self.bounds[lane] > floor);
        }
        (self.count, group.count) = (left, taken);
    }
}

/// Working memory for searches.
#[derive(Default)]
pub struct Walk {
    center: Vec<f64>,
    group: Group,
    /// One for each tier above the leaves.
    queues: Vec<Queue>,
}

/// Visits the rows similar to `member`: those of other classes, and its own class too if `with_friends`.
#[inline(always)]
pub fn search<S: Simd>(
    simd: S,
    tree: &Tree,
    member: Member,
    with_friends: bool,
    walk: &mut Walk,
    visitor: &mut impl Visitor,
) {
    let (Walk { center, group, queues }, friends) = (walk, (!with_friends).then_some(member.class));
    center.fit(tree.attributes.len(), 0.0);
    for (center, &attribute) in center.iter_mut().zip(tree.attributes) {
        *center = tree.geometry.position(attribute, member.row);
    }
    // The tier of `group`, whose nodes come from the queue of the same number.
    let mut depth = tree.tiers.len() - 1;
    queues.resize_with(depth, Queue::default);
    (group.nodes[0], group.count) = (0, 1);
    loop {
        let mut lanes = sift(simd, &tree.tiers[depth], tree.kernel, center, visitor.floor(), friends, group);
        if depth > 0 {
            depth -= 1;
            queues[depth].fill(simd, group.nodes[0], &group.similarity[0], lanes);
        } else if lanes != 0 {
            while lanes != 0 {
                let (place, lane) =
                    (lanes.trailing_zeros() as usize / FAN, lanes.trailing_zeros() as usize % FAN);
                lanes &= lanes - 1;
                visitor.visit(
                    simd,
                    tree.members[group.nodes[place] * FAN + lane],
                    group.similarity[place][lane],
                );
            }
            visitor.pause(simd);
        }
        loop {
            let Some(queue) = queues.get_mut(depth) else { return };
            queue.take(if depth == 0 { GROUP } else { 1 }, visitor.floor(), group);
            if group.count > 0 {
                break;
            }
            depth += 1;
        }
    }
}
