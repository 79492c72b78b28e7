//! The training rows that lie nearest to new rows, for classifiers.
//!
//! Rows become points (`chart`) in a tree (`tree`), and sixteen new rows that lie close together walk it at once
//! (`metric`, `catch`). `prototypes` asks how well the best rows alone would classify.

mod catch;
mod chart;
mod metric;
mod prototypes;
mod tree;

use std::sync::atomic::{AtomicUsize, Ordering};

use catch::{Aim, Catch, Hit};
pub use chart::Chart;
use fearless_simd::dispatch;
pub use metric::Metric;
use metric::{LANES, Lot};
pub use prototypes::hits_by_prefix;
use tree::Tree;

use super::REACH;
use crate::runtime::{Error, Grow, Listed, Result, Runtime, copied, filled};

const LEAF: usize = 32;

/// Rows of `width` numbers each, at least one. NaN is a wild cell, with no gap to any other.
pub struct Points {
    pub cells: Vec<f64>,
    pub width: usize,
}

impl Points {
    pub fn rows(&self) -> usize {
        self.cells.len() / self.width
    }

    #[inline(always)]
    fn row(&self, row: u32) -> &[f64] {
        &self.cells[row as usize * self.width..][..self.width]
    }

    fn has_wild(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_nan())
    }
}

/// OWA weights for one class, nearest row first: over its own rows, and over those of all other classes.
pub type Weighting<'a> = [&'a [f64]; 2];

pub struct Index {
    /// One for each class, or one for all.
    trees: Vec<Tree>,
    classes: Vec<u32>,
    class_count: usize,
    metric: Metric,
    has_wild: bool,
    pub rows: usize,
    pub width: usize,
}

impl Index {
    /// Only [`Self::owa`] needs the rows `by_class`, and [`Self::neighbors`] cannot use them so.
    pub fn new(
        points: &Points,
        classes: &[u32],
        by_class: bool,
        metric: Metric,
        runtime: &Runtime,
    ) -> Result<Self> {
        let class_count = classes.iter().max().map_or(0, |&last| last as usize + 1);
        let mut members = filled(Vec::new(), if by_class { class_count } else { 1 });
        (0..)
            .zip(classes)
            .for_each(|(row, &class)| members[if by_class { class as usize } else { 0 }].add(row));
        let trees = runtime.map(points.cells.len() * 10, members, |rows| {
            Tree::new(points, rows, runtime.grain(LEAF), runtime)
        })?;
        let (has_wild, rows, width) = (points.has_wild(), points.rows(), points.width);
        Ok(Self { trees, classes: copied(classes), class_count, metric, has_wild, rows, width })
    }

    /// For each query and class, the rows within a distance of 1.
    pub fn counts(&self, queries: &Points, runtime: &Runtime) -> Result<Vec<u32>> {
        let reach = match self.metric {
            Metric::Minkowski { power, .. } if power.is_finite() => REACH.powf(power),
            _ => REACH,
        };
        self.answer(queries, self.class_count, runtime, |lot, answers| {
            let mut catch = Catch::counting(lot, &self.classes, self.class_count, reach.next_up());
            self.trees.iter().for_each(|tree| self.walk(tree, lot, &mut catch, runtime));
            for (lane, counts) in answers.iter_mut().enumerate() {
                counts.iter_mut().zip(&catch.counts).for_each(|(count, lanes)| *count = lanes[lane]);
            }
        })
    }

    /// For each query and class, the rows that are as near as any.
    pub fn ties(&self, queries: &Points, runtime: &Runtime) -> Result<Vec<u32>> {
        self.answer(queries, self.class_count, runtime, |lot, answers| {
            let mut catch = Catch::new(lot, Aim::Ties);
            self.trees.iter().for_each(|tree| self.walk(tree, lot, &mut catch, runtime));
            for (counts, hits) in answers.iter_mut().zip(&catch.hits) {
                hits.iter().for_each(|&(_, row)| counts[self.classes[row as usize] as usize] += 1);
            }
        })
    }

    /// For each query and class, the weighted sums of the similarities to the nearest rows inside and outside it.
    pub fn owa(
        &self,
        queries: &Points,
        weightings: &[Weighting],
        runtime: &Runtime,
    ) -> Result<Vec<[f64; 2]>> {
        let outside = weightings.iter().map(|[_, others]| others.len()).max().unwrap_or(0);
        self.answer(queries, self.trees.len(), runtime, |lot, answers: &mut [&mut [[f64; 2]]]| {
            let mut catch = Catch::new(lot, Aim::Ties);
            let mut nearest: [Vec<(f64, usize)>; LANES] = Default::default();
            for (class, (tree, [own, _])) in self.trees.iter().zip(weightings).enumerate() {
                if own.len().max(outside) == 0 {
                    continue;
                }
                catch.restart(lot, Aim::Nearest(own.len().max(outside)));
                self.walk(tree, lot, &mut catch, runtime);
                for ((sums, hits), nearest) in answers.iter_mut().zip(&catch.hits).zip(&mut nearest) {
                    let start = nearest.len();
                    nearest.add_all(hits.iter().map(|hit| (self.metric.similarity(hit.0), class)));
                    sums[class][0] = weighted(own, nearest[start..].iter());
                    nearest.truncate(start + outside);
                }
            }
            for (sums, nearest) in answers.iter_mut().zip(&mut nearest).filter(|_| outside > 0) {
                // Similarities are not negative, so they sort as their bits do.
                let greatest_first = |near: &(f64, usize)| !near.0.to_bits();
                // No class has more than half of these.
                if nearest.len() > 2 * outside {
                    nearest.select_nth_unstable_by_key(2 * outside, greatest_first);
                    nearest.truncate(2 * outside);
                }
                nearest.sort_unstable_by_key(greatest_first);
                for (class, ([_, others], sums)) in weightings.iter().zip(sums.iter_mut()).enumerate() {
                    sums[1] = weighted(others, nearest.iter().filter(|near| near.1 != class));
                }
            }
        })
    }

    /// For each query, the distances and rows of the `count` nearest.
    pub fn neighbors(&self, queries: &Points, count: usize, runtime: &Runtime) -> Result<Vec<Hit>> {
        let hits = self.answer(queries, count, runtime, |lot, answers: &mut [&mut [Hit]]| {
            let mut catch = Catch::new(lot, Aim::Nearest(count));
            self.walk(&self.trees[0], lot, &mut catch, runtime);
            for (answer, hits) in answers.iter_mut().zip(&catch.hits) {
                answer.fill((f64::INFINITY, 0));
                for (hit, &(total, row)) in answer.iter_mut().zip(hits) {
                    *hit = (self.metric.distance(total), row);
                }
            }
        })?;
        if hits.iter().any(|hit| hit.0.is_infinite()) {
            return Err(Error::Invalid("the distances overflow; scale the columns down".into()));
        }
        Ok(hits)
    }

    /// Lets `task` write `size` values for each query, a lot of queries that lie close together at a time.
    fn answer<T: Copy + Default + Send>(
        &self,
        queries: &Points,
        size: usize,
        runtime: &Runtime,
        task: impl Fn(&Lot, &mut [&mut [T]]) + Sync,
    ) -> Result<Vec<T>> {
        let mut answers = filled(T::default(), queries.rows().saturating_mul(size));
        let order = Tree::new(queries, (0..queries.rows() as u32).listed(), LANES, runtime)?.rows;
        let mut slots = answers.chunks_mut(size).map(Some).listed();
        let mut slots = order.iter().filter_map(|&row| slots[row as usize].take()).listed();
        let meets_wild = self.has_wild || queries.has_wild();
        let (done, cost) =
            (AtomicUsize::new(0), order.len().saturating_mul(self.rows * (self.width + 8)) / 4);
        runtime.map(cost, order.chunks(LANES).zip(slots.chunks_mut(LANES)), |(rows, slots)| {
            task(&Lot::new(queries, rows, meets_wild), slots);
            runtime.report(
                "finding neighbors",
                done.fetch_add(rows.len(), Ordering::Relaxed),
                Some(order.len()),
            );
            Ok(())
        })?;
        Ok(answers)
    }

    fn walk(&self, tree: &Tree, lot: &Lot, catch: &mut Catch, runtime: &Runtime) {
        dispatch!(runtime.level, simd => tree::walk(simd, tree, self.metric, lot, catch));
    }
}

fn weighted<'a>(weights: &[f64], nearest: impl Iterator<Item = &'a (f64, usize)>) -> f64 {
    weights.iter().zip(nearest).fold(0.0, |sum, (weight, near)| sum + weight * near.0)
}
