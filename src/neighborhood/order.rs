//! Ordering rows so that near ones lie together. Only speed depends on how well.

use super::Geometry;
use crate::relation::Splitter;
use crate::runtime::{Listed, Result, Runtime};
use crate::table::{Member, with_codes};

/// Sorts by the attributes that must match exactly, then halves along the others in turn as a k-d tree
/// does, cutting only between leaves of `leaf` rows.
pub fn arrange(
    geometry: &Geometry,
    attributes: &[usize],
    members: &mut [Member],
    leaf: usize,
    runtime: &Runtime,
) -> Result<()> {
    let (exact, ranged): (Vec<usize>, Vec<usize>) =
        attributes.iter().partition(|&&attribute| geometry.axes[attribute].is_exact);
    let columns = exact.iter().map(|&attribute| &*geometry.table.columns[attribute]);
    let mut groups = Splitter::default().large_groups(members, columns, leaf + 1, runtime)?;
    if ranged.is_empty() {
        return Ok(());
    }
    groups.sort_unstable_by_key(|group| group.start);
    let mut keyed = members.iter().map(|member| u64::from(member.row)).listed();
    let (mut rest, mut taken) = (&mut keyed[..], 0);
    let pieces = groups.into_iter().map(|group| {
        let piece = rest.split_off_mut(..group.end - taken).unwrap_or_default();
        let skipped = group.start - std::mem::replace(&mut taken, group.end);
        (&mut piece[skipped..], group.start)
    });
    let halving = Halving { geometry, attributes: &ranged, leaf, runtime };
    runtime.map(members.len() * 16, pieces, |(piece, start)| halving.run(piece, start, 0))?;
    members.iter_mut().zip(keyed).for_each(|(member, word)| *member = geometry.table.member(word as u32));
    Ok(())
}

struct Halving<'a> {
    geometry: &'a Geometry<'a>,
    attributes: &'a [usize],
    leaf: usize,
    runtime: &'a Runtime,
}

impl Halving<'_> {
    /// `words` hold a row in their low half, and lie from `start` in the whole order.
    fn run(&self, words: &mut [u64], start: usize, turn: usize) -> Result<()> {
        let (first_leaf, last_leaf) = (start / self.leaf, (start + words.len() - 1) / self.leaf);
        if first_leaf == last_leaf {
            return Ok(());
        }
        let Some(turn) = (turn..turn + self.attributes.len()).find(|&turn| self.key_by(words, turn)) else {
            return Ok(());
        };
        // Cut at the roundest leaf number, where the nodes above the leaves are cut too.
        let roundness = (first_leaf ^ last_leaf).ilog2();
        let cut = (last_leaf >> roundness << roundness) * self.leaf - start;
        words.select_nth_unstable(cut);
        let cost = words.len() * 16;
        let (low, high) = words.split_at_mut(cut);
        if cost < self.runtime.grain(32_768) {
            self.run(low, start, turn + 1)?;
            return self.run(high, start + cut, turn + 1);
        }
        self.runtime.map(cost, [(low, start), (high, start + cut)], |(half, start)| {
            self.run(half, start, turn + 1)
        })?;
        Ok(())
    }

    /// Puts an attribute's codes in the high halves, and says if it keeps any of these rows apart.
    fn key_by(&self, words: &mut [u64], turn: usize) -> bool {
        let attribute = self.attributes[turn % self.attributes.len()];
        let (mut least, mut greatest) = (u32::MAX, 0);
        with_codes!(self.geometry.table.columns[attribute], codes => for word in words.iter_mut() {
            let code = u32::from(codes[*word as u32 as usize]);
            (least, greatest) = (least.min(code), greatest.max(code));
            *word = u64::from(code) << 32 | *word & 0xffff_ffff;
        });
        self.geometry.axes[attribute].reach.get(least as usize).map_or(least, |reach| reach[1]) < greatest
    }
}
