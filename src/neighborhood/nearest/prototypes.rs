//! Leave-one-out accuracy of the nearest neighbor, for every threshold of prototype selection at once
//! (Verbiest et al. 2013). As prototypes are added a row's nearest one changes seldom, so only changes are noted.

use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::Points;
use super::metric::{LANES, Lot, Metric, lanes_of, spill, under};
use crate::runtime::{Result, Runtime};

struct Ranking<'a> {
    points: &'a Points,
    classes: &'a [u32],
    order: &'a [u32],
    metric: Metric,
    /// What each row of `order` adds to the hits.
    changes: Vec<AtomicI64>,
}

/// For each start of `order`, how many rows have the class of their nearest other row in it. The first row wins ties.
pub fn hits_by_prefix(
    points: &Points,
    classes: &[u32],
    order: &[u32],
    metric: Metric,
    runtime: &Runtime,
) -> Result<Vec<i64>> {
    let changes = order.iter().map(|_| AtomicI64::new(0)).collect();
    let (ranking, done) = (Ranking { points, classes, order, metric, changes }, AtomicUsize::new(0));
    runtime.map(order.len().saturating_mul(points.cells.len()) / 4, order.chunks(LANES), |rows| {
        dispatch!(runtime.level, simd => follow(simd, &ranking, rows));
        runtime.report("trying thresholds", done.fetch_add(rows.len(), Relaxed), Some(order.len()));
        Ok(())
    })?;
    let hits = ranking.changes.into_iter().scan(0, |hits, change| {
        *hits += change.into_inner();
        Some(*hits)
    });
    Ok(hits.collect())
}

#[simd]
fn follow<S: Simd>(simd: S, ranking: &Ranking, rows: &[u32]) {
    let Ranking { points, classes, order, metric, changes } = ranking;
    let (lot, in_use) = (Lot::new(points, rows), (1 << rows.len()) - 1);
    let mut bounds = [f64::INFINITY; LANES];
    let (mut nearest, mut is_hit) = ([(f64::INFINITY, u32::MAX); LANES], [false; LANES]);
    for (&prototype, change) in order.iter().zip(changes) {
        let totals = metric.to_point::<S, false>(simd, &lot, points.row(prototype));
        for lane in lanes_of(under(simd, totals, &bounds) & in_use) {
            let found = (spill(totals)[lane], prototype);
            if prototype != rows[lane] && found < nearest[lane] {
                let hits = classes[prototype as usize] == classes[rows[lane] as usize];
                change.fetch_add(i64::from(hits) - i64::from(is_hit[lane]), Relaxed);
                (nearest[lane], bounds[lane], is_hit[lane]) = (found, found.0.next_up(), hits);
            }
        }
    }
}
