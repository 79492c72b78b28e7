//! The rows in an order that keeps near ones together, and the attributes copied into that order.

use std::sync::{Arc, OnceLock};

use super::boxes::Boxes;
use super::sieve::Sieve;
use super::{GROUP, LEAF};
use crate::neighborhood::metric::Metric;
use crate::neighborhood::rank::Rank;
use crate::neighborhood::{Geometry, order};
use crate::runtime::{Grow, Line, Listed, Result, Runtime, zeroed};
use crate::table::{Member, with_codes};

/// A layout answers for any attributes, and the more quickly the more they are those that it was ordered by.
pub struct Layout<R> {
    /// Those that it was ordered by.
    attributes: Vec<usize>,
    pub members: Vec<Member>,
    /// For each row, its place among `members`.
    pub(super) places: Vec<u32>,
    /// The rows and classes of `members`, padded to whole groups.
    pub(super) rows: Vec<u32>,
    pub(super) classes: Vec<R>,
    pub(super) by_class: Sieve,
    pub(super) boxes: Boxes,
    strips: Vec<OnceLock<Box<Strip<R>>>>,
}

/// One attribute in the order of a layout, padded to whole groups.
pub struct Strip<R> {
    pub codes: Vec<R>,
    pub wild: Option<R>,
    /// As shares. Empty unless its gaps add up with those of others.
    pub positions: Vec<Line>,
    sieve: OnceLock<Arc<Sieve>>,
}

/// How many attributes it takes to part the leaves of a table, with some to spare for those that part little.
pub fn depth(rows: usize) -> usize {
    rows.div_ceil(LEAF).ilog2() as usize * 3 / 2
}

impl<R: Rank> Layout<R> {
    pub fn new(geometry: &Geometry, attributes: &[usize], runtime: &Runtime) -> Result<Self> {
        let table = geometry.table;
        let mut members = (0..table.rows() as u32).map(|row| table.member(row)).listed();
        order::arrange(geometry, attributes, &mut members, LEAF, runtime)?;
        // Within a leaf, neighbors then come in runs, each of one class.
        let last = attributes.last().map(|&attribute| &*table.columns[attribute]);
        runtime.map(members.len() * 10, members.chunks_mut(LEAF), |leaf| {
            // Only speed depends on this order, so classes that differ in their top bits alone may mix.
            let key = |(place, member): (u64, &Member)| {
                u64::from(member.class) << 41
                    | u64::from(last.map_or(0, |column| column.code(member.row))) << 9
                    | place
            };
            let (unsorted, mut keys) = (leaf.to_vec(), (0..).zip(&*leaf).map(key).collect::<Vec<_>>());
            keys.sort_unstable();
            leaf.iter_mut().zip(keys).for_each(|(member, key)| *member = unsorted[key as usize % LEAF]);
            Ok(())
        })?;

        let boxes = Boxes::new(members.len().div_ceil(LEAF), attributes.len(), |leaf, place| {
            let (attribute, leaf) =
                (attributes[place], &members[leaf * LEAF..members.len().min((leaf + 1) * LEAF)]);
            let [least, greatest] = with_codes!(table.columns[attribute], codes => {
                let codes = leaf.iter().map(|member| u32::from(codes[member.row as usize]));
                codes.fold([u32::MAX, 0], |[least, greatest], code| [least.min(code), greatest.max(code)])
            });
            [if geometry.axes[attribute].wild == Some(greatest) { 0 } else { least }, greatest]
        });
        let mut places = zeroed(members.len());
        (0..).zip(&members).for_each(|(place, member)| places[member.row as usize] = place);
        let mut rows = members.iter().map(|member| member.row).listed();
        rows.fit(members.len().next_multiple_of(GROUP), 0);
        let classes = rows.iter().map(|&row| R::of(table.decision.classes[row as usize])).listed();
        Ok(Self {
            attributes: attributes.to_vec(),
            by_class: Sieve::new(&classes[..members.len()], table.decision.class_count, None),
            strips: geometry.axes.iter().map(|_| OnceLock::new()).listed(),
            members,
            places,
            rows,
            classes,
            boxes,
        })
    }

    pub fn attributes(&self) -> &[usize] {
        &self.attributes
    }

    #[inline(always)]
    pub(super) fn strip(&self, geometry: &Geometry, attribute: usize) -> &Strip<R> {
        self.strips[attribute].get_or_init(
            #[inline(never)]
            || {
                let axis = &geometry.axes[attribute];
                let codes = with_codes!(geometry.table.columns[attribute], codes => {
                    self.rows.iter().map(|&row| R::of(u32::from(codes[row as usize]))).listed()
                });
                let mut positions = zeroed(if geometry.adds_up(attribute) { codes.len() / 8 } else { 0 });
                for (lane, &code) in
                    bytemuck::cast_slice_mut::<Line, f64>(&mut positions).iter_mut().zip(&codes)
                {
                    *lane = Metric::share(axis.positions[code.into() as usize]);
                }
                Box::new(Strip { codes, wild: axis.wild.map(R::of), positions, sieve: OnceLock::new() })
            },
        )
    }

    pub(super) fn sieve(&self, geometry: &Geometry, attribute: usize) -> Arc<Sieve> {
        let (strip, width) = (self.strip(geometry, attribute), geometry.table.columns[attribute].width());
        let (codes, wild) = (&strip.codes[..self.members.len()], geometry.axes[attribute].wild);
        strip.sieve.get_or_init(|| Arc::new(Sieve::new(codes, width, wild))).clone()
    }
}
