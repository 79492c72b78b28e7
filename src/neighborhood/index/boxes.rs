//! A tree of boxes over the leaves, one vector wide, which tells the leaves that a row may reach.

use fearless_simd::{prelude::*, u32x16};

use crate::runtime::{Line, filled};

const FAN: usize = 16;

/// The least and the greatest code in each lane.
type Bounds = [Line; 2];

/// One level: for each node, a [`Bounds`] for each attribute, whose lanes are the nodes or leaves below.
struct Tier {
    bounds: Vec<Bounds>,
    lanes: usize,
}

pub struct Boxes {
    /// The root first.
    tiers: Vec<Tier>,
    attributes: usize,
}

impl Boxes {
    /// `of_leaf` gives the least and the greatest code of a leaf on the attribute at a place.
    pub fn new(leaves: usize, attributes: usize, of_leaf: impl Fn(usize, usize) -> [u32; 2]) -> Self {
        let mut tiers = vec![Tier::new(leaves, attributes, of_leaf)];
        while tiers[0].lanes > FAN {
            let below = &tiers[0];
            let above = Tier::new(below.lanes.div_ceil(FAN), attributes, |node, place| {
                let [least, greatest] =
                    below.bounds[node * attributes + place].each_ref().map(Line::lanes::<u32>);
                let lanes = (0..below.filled(node)).map(|lane| [least[lane], greatest[lane]]);
                lanes.fold([u32::MAX, 0], |all, lane| [all[0].min(lane[0]), all[1].max(lane[1])])
            });
            tiers.insert(0, above);
        }
        Self { tiers, attributes }
    }

    /// Lists the `leaves` whose boxes meet `reach` on every attribute.
    #[inline(always)]
    pub fn meeting<S: Simd>(&self, simd: S, reach: &[[u32; 2]], leaves: &mut Vec<u32>, spare: &mut Vec<u32>) {
        leaves.clear();
        leaves.push(0);
        for tier in &self.tiers {
            std::mem::swap(leaves, spare);
            leaves.clear();
            for &node in &*spare {
                let mut lanes = (1 << tier.filled(node as usize)) - 1;
                let bounds = &tier.bounds[node as usize * self.attributes..][..self.attributes];
                for ([least, greatest], &[first, last]) in bounds.iter().zip(reach) {
                    let (least, greatest): (u32x16<S>, u32x16<S>) = (least.load(simd), greatest.load(simd));
                    lanes &= (greatest.simd_ge(first) & least.simd_le(last)).to_bitmask();
                }
                while lanes != 0 {
                    leaves.push(node * FAN as u32 + lanes.trailing_zeros());
                    lanes &= lanes - 1;
                }
            }
        }
    }
}

impl Tier {
    fn new(lanes: usize, attributes: usize, of_lane: impl Fn(usize, usize) -> [u32; 2]) -> Self {
        let mut bounds = filled([Line::ZERO; 2], lanes.div_ceil(FAN) * attributes);
        for lane in 0..lanes {
            for (place, bounds) in bounds[lane / FAN * attributes..][..attributes].iter_mut().enumerate() {
                for (line, code) in bounds.iter_mut().zip(of_lane(lane, place)) {
                    line.lanes_mut()[lane % FAN] = code;
                }
            }
        }
        Self { bounds, lanes }
    }

    #[inline(always)]
    fn filled(&self, node: usize) -> usize {
        (self.lanes - node * FAN).min(FAN)
    }
}
