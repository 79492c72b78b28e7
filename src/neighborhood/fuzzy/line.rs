//! Scoring an attribute on its own by each row's nearest row of another class, which a sort finds.

use fearless_simd::{dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

use super::kernel::{Kernel, above};
use crate::neighborhood::Geometry;
use crate::relation::{Cells, LANES, Loss, Splitter, Tallies, Tally};
use crate::runtime::Runtime;
use crate::table::Member;

/// `members` are all the rows, of at least two classes.
pub fn score(
    geometry: &Geometry,
    attribute: usize,
    kernel: Kernel,
    members: &[Member],
    loss: &dyn Loss,
    runtime: &Runtime,
) -> Tally {
    let mut sorted = members.to_vec();
    Splitter::default().split(&mut sorted, &geometry.table.columns[attribute]);
    let positions: Vec<f64> = sorted.iter().map(|member| geometry.position(attribute, member.row)).collect();
    let tame = positions.partition_point(|position| !position.is_nan());

    // Rows of one class in a row have the same two nearest enemies: those just before and after them.
    let mut gaps = vec![0.0; sorted.len().next_multiple_of(LANES)];
    let mut before = f64::NEG_INFINITY;
    for i in 0..tame {
        before = if i > 0 && sorted[i - 1].class != sorted[i].class { positions[i - 1] } else { before };
        gaps[i] = positions[i] - before;
    }
    let mut after = f64::INFINITY;
    for i in (1..tame).rev() {
        after = if sorted[i - 1].class != sorted[i].class { positions[i] } else { after };
        gaps[i - 1] = gaps[i - 1].min(after - positions[i - 1]);
    }
    if let [first, others @ ..] = &sorted[tame..] {
        let spared = others.iter().all(|other| other.class == first.class).then_some(first.class);
        gaps.iter_mut()
            .zip(&sorted)
            .filter(|(_, member)| Some(member.class) != spared)
            .for_each(|(gap, _)| *gap = 0.0);
    }

    let (mut cells, mut sum, demands) = (Cells::default(), Tallies::default(), loss.demands());
    for (members, gaps) in sorted.chunks(LANES).zip(gaps.chunks(LANES)) {
        cells.rows[members.len()..].fill(0.0);
        for (rows, member) in cells.rows.iter_mut().zip(members) {
            *rows = geometry.table.weights().mass(member.row) as f64 * demands.stake(member.class);
        }
        dispatch!(runtime.level, simd => similarities(simd, kernel, gaps, &mut cells.counts[1]));
        loss.add_cells(&cells, members.len(), &mut sum);
    }
    sum.total()
}

#[simd]
fn similarities<S: Simd>(simd: S, kernel: Kernel, gaps: &[f64], similarities: &mut [f64]) {
    for (gaps, similarities) in gaps.chunks_exact(8).zip(similarities.chunks_exact_mut(8)) {
        let joined = kernel.join::<S, false>(simd, f64x8::splat(simd, 1.0), f64x8::from_slice(simd, gaps));
        above(simd, joined, kernel.zero).store_slice(similarities);
    }
}
