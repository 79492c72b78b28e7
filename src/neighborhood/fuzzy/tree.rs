//! Finding the rows that are similar enough to one, most similar first, in a tree of boxes.

use fearless_simd::{f64x8, prelude::*, u32x16};

use super::Kernel;
use crate::neighborhood::{Geometry, order};
use crate::runtime::{Line, Result, Runtime};
use crate::table::Member;

const FAN: usize = 16;
/// Nodes above the leaves hold at most this many attributes; the order of rows rarely follows more.
const INNER_ATTRIBUTES: usize = 24;
/// The class of a node that holds several.
const MIXED: u32 = u32::MAX;

/// A position for each of a node's [`FAN`] lanes.
type Positions = [Line; 2];

/// One level of the tree. A node's lanes are the nodes of the level below, or in a leaf rows.
struct Tier {
    lanes: usize,
    attributes: usize,
    /// For each node and attribute. Rows are points, and have no `greatest`.
    least: Vec<Positions>,
    greatest: Vec<Positions>,
    classes: Vec<[u32; FAN]>,
}

pub struct Tree<'a> {
    geometry: &'a Geometry<'a>,
    attributes: &'a [usize],
    pub kernel: Kernel,
    pub members: Vec<Member>,
    /// Leaves first, then up to a single root.
    tiers: Vec<Tier>,
}

fn floats(positions: &Positions) -> &[f64; FAN] {
    bytemuck::cast_ref(positions)
}

fn floats_mut(positions: &mut Positions) -> &mut [f64; FAN] {
    bytemuck::cast_mut(positions)
}

impl<'a> Tree<'a> {
    /// `queries` is about how many searches will follow.
    pub fn new(
        geometry: &'a Geometry<'a>,
        attributes: &'a [usize],
        kernel: Kernel,
        mut members: Vec<Member>,
        queries: usize,
        runtime: &Runtime,
    ) -> Result<Self> {
        if queries >= runtime.grain(64) {
            order::arrange(geometry, attributes, &mut members, FAN, runtime)?;
        }
        let mut least = vec![[Line::ZERO; 2]; members.len().div_ceil(FAN) * attributes.len()];
        let leaves = least.chunks_mut(attributes.len().max(1)).zip(members.chunks(FAN));
        runtime.map(members.len() * attributes.len() * 2, leaves, |(leaf, members)| {
            for (positions, &attribute) in leaf.iter_mut().zip(attributes) {
                for (lane, member) in floats_mut(positions).iter_mut().zip(members) {
                    *lane = geometry.position(attribute, member.row);
                }
            }
            Ok(())
        })?;
        let classes =
            members.chunks(FAN).map(|leaf| std::array::from_fn(|lane| leaf[lane.min(leaf.len() - 1)].class));
        let (lanes, classes) = (members.len(), classes.collect());
        let mut tiers =
            vec![Tier { lanes, attributes: attributes.len(), least, greatest: Vec::new(), classes }];
        while let Some(above) = tiers[tiers.len() - 1].above() {
            tiers.push(above);
        }
        Ok(Self { geometry, attributes, kernel, members, tiers })
    }
}

impl Tier {
    fn filled(&self, node: usize) -> usize {
        (self.lanes - node * FAN).min(FAN)
    }

    fn above(&self) -> Option<Self> {
        let (lanes, attributes) = (self.classes.len(), self.attributes.min(INNER_ATTRIBUTES));
        if lanes <= 1 {
            return None;
        }
        let blank = vec![[Line::ZERO; 2]; lanes.div_ceil(FAN) * attributes];
        let mut above = Self {
            lanes,
            attributes,
            least: blank.clone(),
            greatest: blank,
            classes: vec![[MIXED; FAN]; lanes.div_ceil(FAN)],
        };
        for (node, classes) in self.classes.iter().enumerate() {
            let (parent, lane, filled) = (node / FAN, node % FAN, self.filled(node));
            if classes[..filled].iter().all(|&class| class == classes[0]) {
                above.classes[parent][lane] = classes[0];
            }
            for attribute in 0..attributes {
                let (from, to) = (node * self.attributes + attribute, parent * attributes + attribute);
                let (least, greatest) =
                    (&self.least[from], self.greatest.get(from).unwrap_or(&self.least[from]));
                // A wild cell is NaN, and may lie anywhere.
                let extreme = |positions: &Positions, sign: f64| {
                    let signed = floats(positions)[..filled]
                        .iter()
                        .map(|at| if at.is_nan() { f64::INFINITY } else { at * sign });
                    signed.fold(f64::NEG_INFINITY, f64::max) * sign
                };
                floats_mut(&mut above.least[to])[lane] = extreme(least, -1.0);
                floats_mut(&mut above.greatest[to])[lane] = extreme(greatest, 1.0);
            }
        }
        Some(above)
    }

    /// The similarity of `center` to each lane of `node`, or its bound, and the lanes where it is above `floor`.
    #[inline(always)]
    fn compare<S: Simd, const PLAIN: bool>(
        &self,
        simd: S,
        kernel: Kernel,
        node: usize,
        center: &[f64],
        floor: f64,
    ) -> ([f64; FAN], u64) {
        let of_node = node * self.attributes..(node + 1) * self.attributes;
        let (least, greatest) = (&self.least[of_node.clone()], self.greatest.get(of_node));
        let mut similarity = [f64x8::splat(simd, 1.0); 2];
        let mut lanes = u64::MAX;
        for start in (0..least.len()).step_by(12) {
            for attribute in start..least.len().min(start + 12) {
                for half in 0..2 {
                    let below = least[attribute][half].load::<S, f64x8<S>>(simd) - center[attribute];
                    let gap = match greatest {
                        Some(greatest) => below.max(
                            f64x8::splat(simd, center[attribute])
                                - greatest[attribute][half].load::<S, f64x8<S>>(simd),
                        ),
                        None => below.abs(),
                    };
                    similarity[half] = kernel.join::<S, PLAIN>(simd, similarity[half], gap);
                }
            }
            lanes =
                similarity[0].simd_gt(floor).to_bitmask() | similarity[1].simd_gt(floor).to_bitmask() << 8;
            if lanes == 0 {
                break;
            }
        }
        let mut values = [0.0; FAN];
        similarity[0].store_slice(&mut values[..8]);
        similarity[1].store_slice(&mut values[8..]);
        (values, lanes)
    }
}

pub trait Visitor {
    /// Rows no more similar than this are of no interest. It may rise as rows are visited.
    fn floor(&self) -> f64;

    fn visit<S: Simd, const PLAIN: bool>(&mut self, simd: S, member: Member, similarity: f64);
}

/// Working memory for searches.
#[derive(Default)]
pub struct Walk {
    center: Vec<f64>,
    /// A bound, a tier and a node.
    pending: Vec<(f64, u32, u32)>,
}

/// Visits the rows similar to `member`: those of other classes, and its own class too if `with_friends`.
#[inline(always)]
pub fn search<S: Simd, const PLAIN: bool>(
    simd: S,
    tree: &Tree,
    member: Member,
    with_friends: bool,
    walk: &mut Walk,
    visitor: &mut impl Visitor,
) {
    let Walk { center, pending } = walk;
    center.clear();
    center.extend(tree.attributes.iter().map(|&attribute| tree.geometry.position(attribute, member.row)));
    pending.push((1.0, tree.tiers.len() as u32 - 1, 0));
    while let Some((bound, depth, node)) = pending.pop() {
        let (tier, node, floor) = (&tree.tiers[depth as usize], node as usize, visitor.floor());
        if bound <= floor {
            continue;
        }
        let (similarity, mut lanes) = tier.compare::<S, PLAIN>(simd, tree.kernel, node, center, floor);
        lanes &= (1 << tier.filled(node)) - 1;
        if !with_friends {
            lanes &= !u32x16::from_slice(simd, &tier.classes[node]).simd_eq(member.class).to_bitmask();
        }
        let first = pending.len();
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % FAN;
            lanes &= lanes - 1;
            if depth > 0 {
                pending.push((similarity[lane], depth - 1, (node * FAN + lane) as u32));
            } else if similarity[lane] > visitor.floor() {
                visitor.visit::<S, PLAIN>(simd, tree.members[node * FAN + lane], similarity[lane]);
            }
        }
        // The most promising child goes first, since it raises the floor for the others.
        if pending.len() > first + 1 {
            let last = pending.len() - 1;
            let best = (first..last)
                .fold(last, |best, child| if pending[child].0 > pending[best].0 { child } else { best });
            pending.swap(best, last);
        }
    }
}
