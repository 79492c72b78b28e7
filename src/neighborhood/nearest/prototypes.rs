//! Leave-one-out accuracy of the nearest neighbor, for every threshold of prototype selection at once
//! (Verbiest et al. 2013). As prototypes are added a row's nearest one changes seldom, so only changes are noted.

use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::Points;
use super::metric::{LANES, Lot, Metric, lanes_of, measure, under};
use crate::runtime::{Listed, Result, Runtime, with_room};

struct Ranking<'a> {
    points: &'a Points,
    /// Those of `points`, in `order`.
    cells: Vec<f64>,
    classes: &'a [u32],
    order: &'a [u32],
    metric: Metric,
    /// What each row of `order` adds to the hits.
    changes: Vec<AtomicI64>,
}

/// For each start of `order`, how many rows have the class of their nearest other row in it. The first row wins ties.
/// `order` holds every row once, and no cell is wild.
pub fn hits_by_prefix(
    points: &Points,
    classes: &[u32],
    order: &[u32],
    metric: Metric,
    runtime: &Runtime,
) -> Result<Vec<i64>> {
    let changes = order.iter().map(|_| AtomicI64::new(0)).listed();
    let mut cells = with_room(points.cells.len());
    order.iter().for_each(|&row| cells.extend_from_slice(points.row(row)));
    let (ranking, done) = (Ranking { points, cells, classes, order, metric, changes }, AtomicUsize::new(0));
    runtime.map(order.len().saturating_mul(points.cells.len()) / 4, order.chunks(LANES), |rows| {
        dispatch!(runtime.level, simd => follow(simd, &ranking, rows));
        runtime.report("trying thresholds", done.fetch_add(rows.len(), Relaxed), Some(order.len()));
        Ok(())
    })?;
    let hits = ranking.changes.into_iter().scan(0, |hits, change| {
        *hits += change.into_inner();
        Some(*hits)
    });
    Ok(hits.listed())
}

#[simd]
fn follow<S: Simd>(simd: S, ranking: &Ranking, rows: &[u32]) {
    const BATCH: usize = 32;
    let Ranking { points, cells, classes, order, metric, changes } = ranking;
    let lot = Lot::new(points, rows, false);
    let (mut bounds, mut totals) = (lot.bounds(f64::INFINITY), [[0.0; LANES]; BATCH]);
    let (mut nearest, mut is_hit) = ([(f64::INFINITY, u32::MAX); LANES], [false; LANES]);
    for (cells, start) in cells.chunks(BATCH * points.width).zip((0..).step_by(BATCH)) {
        measure(simd, *metric, &lot, cells, &mut totals);
        for (totals, (&prototype, change)) in totals.iter().zip(order[start..].iter().zip(&changes[start..]))
        {
            for lane in lanes_of(under(simd, totals, &bounds)) {
                let found = (totals[lane], prototype);
                if prototype != rows[lane] && found < nearest[lane] {
                    let hits = classes[prototype as usize] == classes[rows[lane] as usize];
                    change.fetch_add(i64::from(hits) - i64::from(is_hit[lane]), Relaxed);
                    (nearest[lane], bounds[lane], is_hit[lane]) = (found, found.0.next_up(), hits);
                }
            }
        }
    }
}
