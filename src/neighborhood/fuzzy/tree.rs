//! A tree of boxes around rows. Over a box, the similarity to any row has a bound.

use super::Kernel;
use crate::neighborhood::{Geometry, order};
use crate::runtime::{Line, Listed, Result, Runtime, filled};
use crate::table::{Member, with_codes};

pub const FAN: usize = 16;
/// Leaves that are filled together.
const BAND: usize = 16;
/// Nodes above the leaves hold at most this many attributes; the order of rows rarely follows more.
const INNER_ATTRIBUTES: usize = 24;
/// The class of a node that holds several.
const MIXED: u32 = u32::MAX;

/// A position for each of a node's [`FAN`] lanes.
type Positions = [Line; 2];

/// One level of the tree. A node's lanes are the nodes of the level below, or in a leaf rows.
pub struct Tier {
    lanes: usize,
    pub attributes: usize,
    /// For each node and attribute. Rows are points, and have no `greatest`.
    pub least: Vec<Positions>,
    pub greatest: Vec<Positions>,
    pub classes: Vec<[u32; FAN]>,
}

pub struct Tree<'a> {
    pub geometry: &'a Geometry<'a>,
    pub attributes: &'a [usize],
    pub kernel: Kernel,
    pub members: Vec<Member>,
    /// Leaves first, then up to a single root.
    pub tiers: Vec<Tier>,
}

fn floats(positions: &Positions) -> &[f64; FAN] {
    bytemuck::cast_ref(positions)
}

fn floats_mut(positions: &mut Positions) -> &mut [f64; FAN] {
    bytemuck::cast_mut(positions)
}

impl<'a> Tree<'a> {
    /// There is at least one of `members`. `queries` is about how many searches will follow.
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
        let mut least = filled([Line::ZERO; 2], members.len().div_ceil(FAN) * attributes.len());
        let bands = least.chunks_mut(BAND * attributes.len().max(1)).zip(members.chunks(BAND * FAN));
        runtime.map(members.len() * attributes.len(), bands, |(leaves, members)| {
            for (place, &attribute) in attributes.iter().enumerate() {
                let positions = &geometry.axes[attribute].positions;
                for (leaf, members) in leaves.chunks_mut(attributes.len()).zip(members.chunks(FAN)) {
                    let lanes = floats_mut(&mut leaf[place]).iter_mut().zip(members);
                    with_codes!(geometry.table.columns[attribute], codes => for (lane, member) in lanes {
                        *lane = positions[codes[member.row as usize] as usize];
                    });
                }
            }
            Ok(())
        })?;
        let classes =
            members.chunks(FAN).map(|leaf| std::array::from_fn(|lane| leaf[lane.min(leaf.len() - 1)].class));
        let (lanes, classes) = (members.len(), classes.listed());
        let mut tiers =
            vec![Tier { lanes, attributes: attributes.len(), least, greatest: Vec::new(), classes }];
        while let Some(above) = tiers[tiers.len() - 1].above() {
            tiers.push(above);
        }
        let kernel = kernel.over(geometry, attributes);
        Ok(Self { geometry, attributes, kernel, members, tiers })
    }
}

impl Tier {
    #[inline(always)]
    pub fn filled(&self, node: usize) -> usize {
        (self.lanes - node * FAN).min(FAN)
    }

    fn above(&self) -> Option<Self> {
        let (lanes, attributes) = (self.classes.len(), self.attributes.min(INNER_ATTRIBUTES));
        if lanes <= 1 {
            return None;
        }
        let blank = || filled([Line::ZERO; 2], lanes.div_ceil(FAN) * attributes);
        let mut above = Self {
            lanes,
            attributes,
            least: blank(),
            greatest: blank(),
            classes: filled([MIXED; FAN], lanes.div_ceil(FAN)),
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
                    signed.fold(f64::NEG_INFINITY, |most, at| if at > most { at } else { most }) * sign
                };
                floats_mut(&mut above.least[to])[lane] = extreme(least, -1.0);
                floats_mut(&mut above.greatest[to])[lane] = extreme(greatest, 1.0);
            }
        }
        Some(above)
    }
}
