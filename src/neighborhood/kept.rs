//! Neighbors kept from one round for the next. Once they are few, narrowing them beats finding them again.

use super::Geometry;
use super::found::Neighbors;
use crate::runtime::Grow;
use crate::table::{Member, with_codes};

/// The neighbors of some rows.
#[derive(Default)]
pub struct Kept {
    pub members: Vec<Member>,
    /// Where the lists of each member end in `lists`.
    ends: Vec<usize>,
    /// The class that each list stands for, and where it ends in `rows`.
    lists: Vec<(u32, usize)>,
    rows: Vec<u32>,
}

impl Kept {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn keep(&mut self, member: Member, found: &Neighbors) {
        for (place, list) in found.lists().iter().enumerate() {
            let rows = list.group().rows;
            if !rows.is_empty() {
                self.rows.add_all(rows.iter().copied());
                self.lists.add((found.class_at(place), self.rows.len()));
            }
        }
        self.members.add(member);
        self.ends.add(self.lists.len());
    }

    /// Finds the neighbors of the member at `place` that are also near on `attributes`, each taken alone.
    #[inline(always)]
    pub fn narrow(&self, geometry: &Geometry, place: usize, attributes: &[usize], found: &mut Neighbors) {
        let member = self.members[place];
        found.start(member.class);
        for list in place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place] {
            let (class, end) = self.lists[list];
            let rows = &self.rows[list.checked_sub(1).map_or(0, |before| self.lists[before].1)..end];
            found.add_list(class, rows, |rows| {
                attributes.iter().fold(rows.len(), |count, &attribute| {
                    near(geometry, attribute, member, &mut rows[..count])
                })
            });
        }
    }
}

/// Moves the `rows` that are near `member` to the front, and counts them.
fn near(geometry: &Geometry, attribute: usize, member: Member, rows: &mut [u32]) -> usize {
    let [first, last] = geometry.reach(attribute, member.row);
    let (wild, mut count) = (geometry.axes[attribute].wild.unwrap_or(u32::MAX), 0);
    with_codes!(geometry.table.columns[attribute], codes => {
        let codes = &codes[..];
        for place in 0..rows.len() {
            let (row, code) = (rows[place], u32::from(codes[rows[place] as usize]));
            rows[count] = row;
            count += usize::from((code.wrapping_sub(first) <= last - first) | (code == wild));
        }
    });
    count
}
