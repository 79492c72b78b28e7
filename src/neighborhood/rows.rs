//! Scoring rows one by one: each row's neighbors are found once, and then counted on every panel.

use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;

use super::Geometry;
use super::found::{Neighbors, Sorting};
use super::index::{self, Index, Query};
use super::kept::Kept;
use super::panel::{self, Center, Masses, Panel, Witnesses};
use super::rank::Rank;
use crate::relation::{Cells, Granule, LANES, Loss, Needs, Subject, Tallies, Totals};
use crate::runtime::{Grow, Result, Runtime, filled};
use crate::table::Member;

/// So many neighbors of other classes most often hold a witness against every candidate.
const ENOUGH_ENEMIES: usize = 48;

/// A panel, its first attribute, and the lanes that are candidates.
pub struct Asked<'a> {
    pub panel: &'a Panel,
    pub first: usize,
    pub wanted: u64,
}

pub struct Task<'a, R> {
    pub geometry: &'a Geometry<'a>,
    pub source: &'a Source<'a, R>,
    pub loss: &'a dyn Loss,
    pub totals: &'a Totals<'a>,
    pub panels: &'a [Asked<'a>],
    pub runtime: &'a Runtime,
}

/// Where neighbors come from.
pub enum Source<'a, R> {
    Index(&'a Index<'a, R>, &'a [Member]),
    /// Those of fewer attributes, and the attributes to narrow them by.
    Kept(&'a Kept, &'a [usize]),
}

impl<R> Source<'_, R> {
    pub fn members(&self) -> &[Member] {
        match self {
            Self::Index(_, members) => members,
            Self::Kept(kept, _) => &kept.members,
        }
    }
}

#[derive(Default)]
pub struct Outcome {
    /// The rows that have no neighbor of another class.
    pub settled: Vec<u32>,
    /// The neighbors of the rest, if there was room.
    pub kept: Option<Kept>,
}

pub fn sorting(loss: &dyn Loss) -> Sorting {
    match loss.demands().needs {
        Needs::Purity => Sorting::EnemiesAlone,
        Needs::OwnClass => Sorting::FriendsApart,
        Needs::EveryClass => Sorting::ByClass,
    }
}

/// Adds the terms of the task's rows to the totals, and keeps their neighbors if they fit in `room`.
#[simd]
pub fn score<S: Simd, R: Rank>(simd: S, task: &Task<R>, room: usize) -> Result<Outcome> {
    let Task { geometry, source, loss, runtime, .. } = *task;
    let (table, lanes, demands) = (geometry.table, panel::lanes::<R>(geometry), loss.demands());
    let (members, index) =
        (source.members(), if let Source::Index(index, _) = *source { Some(index) } else { None });
    let (sorting, mut kept) = (sorting(loss), (room > 0).then(Kept::default));
    let sets = task.panels.chunks(LANES / lanes);
    let mut sums = filled(Tallies::default(), sets.len() * demands.sums);
    let (mut query, mut found) = (Query::default(), Neighbors::new(sorting, table.decision.class_count));
    let (mut cells, mut granule, mut settled) = (Cells::default(), Vec::new(), Vec::new());
    for (place, &member) in members.iter().enumerate() {
        runtime.check()?;
        task.panels.iter().take(4).for_each(|asked| asked.panel.expect(member.row));
        match *source {
            Source::Index(index, _) => {
                members.get(place + 1).into_iter().for_each(|&next| index.expect(next));
                let may_stop = sorting == Sorting::EnemiesAlone && kept.is_none();
                let enough = if may_stop { runtime.grain(ENOUGH_ENEMIES) } else { usize::MAX };
                index::find(simd, index, member, enough, &mut query, &mut found);
            }
            Source::Kept(kept, attributes) => kept.narrow(geometry, place, attributes, &mut found),
        }
        if found.enemy_count == 0 && demands.skips_pure {
            settled.add(member.row);
            continue;
        }
        if let Some(so_far) = &mut kept {
            so_far.keep(member, &found);
            kept.take_if(|kept| kept.len() > room);
        }
        let center = Center { geometry, row: member.row, gapped: index.map_or(&[], |index| &index.gapped) };
        let mass = table.weights().mass(member.row) as f64;
        let mut own_place = 0;
        if sorting == Sorting::ByClass {
            own_place = found.sort_by_class();
            granule.fit(granule.len().max(found.lists().len()), [0.0; LANES]);
        } else if cells.rows[0] != mass * demands.stake(member.class) {
            cells.rows.fill(mass * demands.stake(member.class));
        }
        for (set, sums) in sets.clone().zip(sums.chunks_mut(demands.sums)) {
            let counts = match sorting {
                Sorting::ByClass => &mut granule[..found.lists().len()],
                _ => &mut cells.counts,
            };
            for (place, asked) in set.iter().enumerate() {
                let first_lane = place * lanes;
                if sorting == Sorting::EnemiesAlone {
                    let pure = pure_lanes(simd, index, asked, &center, &mut query, &mut found);
                    mark_mixed(simd, pure, &mut counts[1][first_lane..first_lane + lanes]);
                } else {
                    let mut masses = Masses { found: &found, weights: table.weights(), counts, first_lane };
                    panel::ask::<S, R, _>(simd, asked.panel, &center, &mut masses);
                }
            }
            let last = &set[set.len() - 1];
            let used = (set.len() - 1) * lanes + last.wanted.ilog2() as usize + 1;
            if sorting == Sorting::ByClass {
                let (classes, subject) = (&found.places.classes, Subject::Rows { place: own_place, mass });
                loss.add_granules(&Granule { classes, counts, nearest: None, subject }, used, sums);
            } else {
                loss.add_cells(&cells, used, &mut sums[0]);
            }
        }
    }
    for (set, sums) in sets.zip(sums.chunks(demands.sums)) {
        for (place, &Asked { first, wanted, .. }) in set.iter().enumerate() {
            let wanted = (0..lanes).filter(|lane| wanted >> lane & 1 == 1);
            task.totals.add_lanes(wanted.map(|lane| (place * lanes + lane, first + lane)), sums);
        }
    }
    Ok(Outcome { settled, kept })
}

/// The candidates that leave no neighbor of another class. More are found only while one of them may.
#[inline(always)]
fn pure_lanes<S: Simd, R: Rank>(
    simd: S,
    index: Option<&Index<R>>,
    asked: &Asked,
    center: &Center,
    query: &mut Query,
    found: &mut Neighbors,
) -> u64 {
    let (mut lacking, mut tried) = (asked.wanted, 0);
    loop {
        let enemies = found.lists()[1].group().part(tried..found.enemy_count);
        let mut witnesses = Witnesses { enemies, lacking };
        panel::ask::<S, R, _>(simd, asked.panel, center, &mut witnesses);
        (lacking, tried) = (witnesses.lacking, found.enemy_count);
        let Some(index) = index.filter(|_| lacking != 0 && !query.is_over()) else { return lacking };
        index::find_more(simd, index, 4 * tried, query, found);
    }
}

#[inline(always)]
fn mark_mixed<S: Simd>(simd: S, pure: u64, others: &mut [f64]) {
    for (part, eight) in others.chunks_exact_mut(8).enumerate() {
        let pure = mask64x8::from_bitmask(simd, pure >> (8 * part) & 0xff);
        pure.select(f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0)).store_slice(eight);
    }
}
