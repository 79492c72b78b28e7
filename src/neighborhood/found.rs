//! The neighbors that a search has found, in a list for each class or kind of class.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Geometry;
use super::index::GROUP;
use super::rank::Rank;
use crate::relation::Places;
use crate::runtime::Grow;

#[derive(Clone, Copy, PartialEq)]
pub enum Sorting {
    /// The list of the row's own class stays empty.
    EnemiesAlone,
    /// The row's own class, and then all others.
    FriendsApart,
    /// The row's own class, and then each other that occurs.
    ByClass,
}

pub struct Neighbors {
    pub sorting: Sorting,
    /// How many are of other classes.
    pub enemy_count: usize,
    /// The class of each list, where they are [`Sorting::ByClass`].
    pub places: Places,
    own_class: u32,
    lists: Vec<List>,
    used: usize,
}

impl Neighbors {
    pub fn new(sorting: Sorting, class_count: usize) -> Self {
        let places = Places::new(if sorting == Sorting::ByClass { class_count } else { 0 });
        Self { sorting, enemy_count: 0, places, own_class: 0, lists: vec![List::default(); 2], used: 0 }
    }

    pub fn lists(&self) -> &[List] {
        &self.lists[..self.used]
    }

    #[inline(always)]
    pub fn start(&mut self, own_class: u32) {
        for list in &mut self.lists[..self.used] {
            (list.count, list.measured) = (0, 0);
        }
        (self.own_class, self.enemy_count, self.used) = (own_class, 0, 2);
        if self.sorting == Sorting::ByClass {
            self.places.classes.clear();
            self.used = self.places.of(own_class) + 1;
        }
    }

    /// Puts lists that are [`Sorting::ByClass`] in the order of their classes, so that sums over them round
    /// alike however they were found. Returns the place of the own class. Nothing more can be added.
    pub fn sort_by_class(&mut self) -> usize {
        let (lists, classes) = (&mut self.lists[..self.used], &mut self.places.classes);
        if !classes.is_sorted() {
            lists.iter_mut().zip(&*classes).for_each(|(list, &class)| list.class = class);
            lists.sort_unstable_by_key(|list| list.class);
            classes.iter_mut().zip(&*lists).for_each(|(class, list)| *class = list.class);
        }
        classes.partition_point(|&class| class < self.own_class)
    }

    /// The class of a list, or one that no row has if it is that of all others.
    pub fn class_at(&self, place: usize) -> u32 {
        match place {
            0 => self.own_class,
            _ => self.places.classes.get(place).copied().unwrap_or(u32::MAX),
        }
    }

    #[inline(always)]
    fn place_of(&mut self, class: u32) -> usize {
        if self.sorting != Sorting::ByClass {
            return usize::from(class != self.own_class);
        }
        let place = self.places.of(class);
        self.used = self.places.classes.len();
        if place == self.lists.len() {
            self.lists.add(List::default());
        }
        place
    }

    /// Takes as the list of `class` as many of `rows` as `narrow` leaves at their front.
    #[inline(always)]
    pub fn add_list(&mut self, class: u32, rows: &[u32], narrow: impl FnOnce(&mut [u32]) -> usize) {
        let place = self.place_of(class);
        let list = &mut self.lists[place];
        list.rows.fit(list.rows.len().max(rows.len()), 0);
        list.rows[..rows.len()].copy_from_slice(rows);
        list.count = narrow(&mut list.rows[..rows.len()]);
        self.enemy_count += if place == 0 { 0 } else { list.count };
    }

    /// A row is its own neighbor, with all left to spend.
    #[inline(always)]
    pub fn add_itself(&mut self, row: u32, with_leeway: bool) {
        let list = &mut self.lists[0];
        list.make_room(1, with_leeway);
        (list.rows[0], list.count) = (row, usize::from(self.sorting != Sorting::EnemiesAlone));
        if with_leeway {
            list.leeway[0] = 1f32.to_bits();
        }
    }

    /// Takes the `marks` of some `groups` of rows, which all `are_enemies` or are all of the own class.
    #[inline(always)]
    pub fn add_groups<S: Simd>(
        &mut self,
        simd: S,
        are_enemies: bool,
        rows: &[[u32; GROUP]],
        (groups, marks): (&[u32], &[u32]),
    ) {
        let list = &mut self.lists[usize::from(are_enemies)];
        list.make_room(groups.len(), false);
        let (room, mut count) = (&mut list.rows[..], list.count);
        for (&group, &lanes) in groups.iter().zip(marks) {
            keep(simd, &rows[group as usize], lanes, &mut room[count..count + 2 * GROUP]);
            count += lanes.count_ones() as usize;
        }
        list.count = count;
        self.enemy_count = self.lists[1].count;
    }

    /// Takes some `lanes` of a group of rows.
    #[inline(always)]
    pub fn add<S: Simd, R: Rank>(
        &mut self,
        simd: S,
        rows: &[u32; GROUP],
        classes: &[R; GROUP],
        left: Option<&[u32; GROUP]>,
        mut lanes: u32,
    ) {
        let friends = R::equal(simd, classes, R::of(self.own_class));
        self.enemy_count += (lanes & !friends).count_ones() as usize;
        if self.sorting == Sorting::EnemiesAlone {
            return self.lists[1].add(simd, rows, left, lanes & !friends);
        }
        // A group seldom holds more than one class, so this seldom goes round again.
        loop {
            let first = lanes.trailing_zeros() as usize % GROUP;
            let (place, alike) = if self.sorting == Sorting::FriendsApart {
                let is_enemy = !friends >> first & 1;
                (is_enemy as usize, friends ^ is_enemy.wrapping_neg())
            } else if lanes == 0 {
                return;
            } else {
                (self.place_of(classes[first].into()), R::equal(simd, classes, classes[first]))
            };
            self.lists[place].add(simd, rows, left, lanes & alike);
            lanes &= !alike;
            if lanes == 0 {
                return;
            }
        }
    }

    /// Where gaps add up, this must follow the last [`Self::add`].
    #[inline(always)]
    pub fn measure_leeway<S: Simd>(&mut self, simd: S, geometry: &Geometry) {
        let Some(metric) = geometry.metric else { return };
        for list in &mut self.lists[..self.used] {
            for start in (list.measured..list.count).step_by(16) {
                metric.leeway(simd, &mut list.leeway[start..start + 16]);
            }
            list.measured = list.count;
        }
    }
}

/// Rows, with room past the end so that they can be added a vector at a time.
#[derive(Clone, Default)]
pub struct List {
    rows: Vec<u32>,
    count: usize,
    /// Only while lists are sorted.
    class: u32,
    /// Where gaps add up: that of the first `measured` rows, and for the rest what they have left to spend.
    leeway: Vec<u32>,
    measured: usize,
}

impl List {
    #[inline(always)]
    pub fn group(&self) -> Group<'_> {
        Group { rows: &self.rows[..self.count], leeway: &self.leeway[..self.measured] }
    }

    #[inline(always)]
    fn make_room(&mut self, groups: usize, with_leeway: bool) {
        let needed = self.count + (groups + 1) * GROUP;
        if self.rows.len() < needed {
            self.grow(needed + needed / 2, with_leeway);
        }
    }

    #[cold]
    fn grow(&mut self, length: usize, with_leeway: bool) {
        self.rows.fit(length, 0);
        self.leeway.fit(if with_leeway { length } else { 0 }, 0);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, rows: &[u32; GROUP], left: Option<&[u32; GROUP]>, lanes: u32) {
        self.make_room(1, left.is_some());
        let room = self.count..self.count + 2 * GROUP;
        keep(simd, rows, lanes, &mut self.rows[room.clone()]);
        if let Some(left) = left {
            keep(simd, left, lanes, &mut self.leeway[room]);
        }
        self.count += lanes.count_ones() as usize;
    }
}

/// Writes some `lanes` of a group to the start of `room`, and anything after them.
#[inline(always)]
fn keep<S: Simd>(simd: S, group: &[u32; GROUP], lanes: u32, room: &mut [u32]) {
    let width = S::u32s::LEN;
    // With two vectors to a group, a branch costs more than it saves.
    if width < 16 && lanes == u32::MAX {
        return room[..GROUP].copy_from_slice(group);
    }
    for part in 0..GROUP / width {
        let first = part * width;
        let kept = S::mask32s::from_bitmask(simd, u64::from(lanes >> first) & ((1 << width) - 1));
        let to = (lanes & ((1 << first) - 1)).count_ones() as usize;
        let rows = S::u32s::from_slice(simd, &group[first..first + width]);
        rows.compress(kept).store_slice(&mut room[to..to + width]);
    }
}

#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub rows: &'a [u32],
    /// Where gaps add up: how many steps each row may be off on one more attribute. Else empty.
    pub leeway: &'a [u32],
}

impl Group<'_> {
    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Self {
        Self { rows: &self.rows[range.clone()], leeway: self.leeway.get(range).unwrap_or_default() }
    }
}
