//! The training rows of each class that lie nearest to new rows, for classifiers.
//!
//! Rows become points (`chart`), each class gets a tree of them (`tree`), and sixteen new rows that lie close
//! together walk it at once (`metric`). `prototypes` asks how well the best rows alone would classify.

mod chart;
mod metric;
mod prototypes;
mod tree;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use chart::Chart;
use fearless_simd::dispatch;
pub use metric::Metric;
use metric::{LANES, Lot};
pub use prototypes::hits_by_prefix;
use tree::{Catch, Hit, Tree};

use super::fuzzy::Kernel;
use super::{Fuzzy, REACH};
use crate::runtime::{Error, Result, Runtime};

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

impl Metric {
    pub fn fuzzy(fuzzy: Fuzzy, attributes: usize) -> Self {
        Self::Fuzzy(Kernel::new(fuzzy, attributes))
    }
}

/// OWA weights for one class, nearest row first: over its own rows, and over those of all other classes.
pub type Weighting<'a> = [&'a [f64]; 2];

pub struct Index {
    /// One for each class.
    trees: Vec<Tree>,
    metric: Metric,
    has_wild: bool,
    pub rows: usize,
    pub width: usize,
}

impl Index {
    pub fn new(points: &Points, classes: &[u32], metric: Metric, runtime: &Runtime) -> Result<Self> {
        let mut members = vec![Vec::new(); classes.iter().max().map_or(0, |&last| last as usize + 1)];
        (0..).zip(classes).for_each(|(row, &class)| members[class as usize].push(row));
        let trees = runtime.map(points.cells.len() * 10, members, |rows| {
            Tree::new(points, rows, runtime.grain(LEAF), runtime)
        })?;
        Ok(Self { trees, metric, has_wild: points.has_wild(), rows: points.rows(), width: points.width })
    }

    pub fn classes(&self) -> usize {
        self.trees.len()
    }

    /// For each query and class, the rows within a distance of 1.
    pub fn counts(&self, queries: &Points, runtime: &Runtime) -> Result<Vec<u32>> {
        let reach = match self.metric {
            Metric::Minkowski { power, .. } if power.is_finite() => REACH.powf(power),
            _ => REACH,
        };
        let catch = |lanes, _| Some(Catch::new(lanes, 0, reach.next_up()));
        self.answer(queries, self.classes(), runtime, catch, |catches, lane, counts| {
            counts.iter_mut().zip(catches).for_each(|(count, catch)| *count = catch.counts[lane]);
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
        let catch = |lanes, class: usize| {
            let keep = weightings[class][0].len().max(outside);
            (keep > 0).then(|| Catch::new(lanes, keep, f64::INFINITY))
        };
        self.answer(queries, self.classes(), runtime, catch, |catches, lane, sums| {
            let mut all = Vec::new();
            for (class, (catch, [own, _])) in catches.iter().zip(weightings).enumerate() {
                let start = all.len();
                all.extend(catch.hits[lane].iter().map(|hit| (self.metric.similarity(hit.0), class)));
                sums[class] = [weighted(own, all[start..].iter()), 0.0];
            }
            if outside > 0 {
                // The stable sort merges the runs that are there.
                all.sort_by(|a, b| b.0.total_cmp(&a.0));
                for (class, [_, others]) in weightings.iter().enumerate() {
                    sums[class][1] = weighted(others, all.iter().filter(|near| near.1 != class));
                }
            }
        })
    }

    /// For each query, the distances and rows of the `count` nearest in the first class.
    pub fn neighbors(&self, queries: &Points, count: usize, runtime: &Runtime) -> Result<Vec<Hit>> {
        let catch = |lanes, _| Some(Catch::new(lanes, count, f64::INFINITY));
        let hits = self.answer(queries, count, runtime, catch, |catches, lane, hits: &mut [Hit]| {
            hits.fill((f64::INFINITY, 0));
            for (hit, &(total, row)) in hits.iter_mut().zip(&catches[0].hits[lane]) {
                *hit = (self.metric.distance(total), row);
            }
        })?;
        if hits.iter().any(|hit| hit.0.is_infinite()) {
            return Err(Error::Invalid("the distances overflow; scale the columns down".into()));
        }
        Ok(hits)
    }

    /// Walks each class's tree with its `catch`, if any, and lets `sum_up` write `size` values for each query.
    fn answer<T: Copy + Default + Send>(
        &self,
        queries: &Points,
        size: usize,
        runtime: &Runtime,
        catch: impl Fn(usize, usize) -> Option<Catch> + Sync,
        sum_up: impl Fn(&[Catch], usize, &mut [T]) + Sync,
    ) -> Result<Vec<T>> {
        let order = Tree::new(queries, (0..queries.rows() as u32).collect(), LANES, runtime)?.rows;
        let mut answers = vec![T::default(); order.len() * size];
        let mut slots: Vec<_> = answers.chunks_mut(size).map(Some).collect();
        let mut slots: Vec<_> = order.iter().filter_map(|&row| slots[row as usize].take()).collect();
        let is_plain = self.metric.is_plain() && !self.has_wild && !queries.has_wild();
        let (done, cost) =
            (AtomicUsize::new(0), order.len().saturating_mul(self.rows * (self.width + 8)) / 4);
        runtime.map(cost, order.chunks(LANES).zip(slots.chunks_mut(LANES)), |(rows, slots)| {
            let lot = Lot::new(queries, rows);
            let catches = self.trees.iter().enumerate().map(|(class, tree)| {
                let Some(mut catch) = catch(rows.len(), class) else { return Catch::new(0, 0, 0.0) };
                self.walk(tree, &lot, &mut catch, is_plain, runtime);
                catch
            });
            let catches: Vec<_> = catches.collect();
            slots.iter_mut().enumerate().for_each(|(lane, slot)| sum_up(&catches, lane, slot));
            runtime.report(
                "finding neighbors",
                done.fetch_add(rows.len(), Ordering::Relaxed),
                Some(order.len()),
            );
            Ok(())
        })?;
        Ok(answers)
    }

    fn walk(&self, tree: &Tree, lot: &Lot, catch: &mut Catch, is_plain: bool, runtime: &Runtime) {
        if is_plain {
            dispatch!(runtime.level, simd => tree::walk::<_, true>(simd, tree, self.metric, lot, catch));
        } else {
            dispatch!(runtime.level, simd => tree::walk::<_, false>(simd, tree, self.metric, lot, catch));
        }
    }
}

fn weighted<'a>(weights: &[f64], nearest: impl Iterator<Item = &'a (f64, usize)>) -> f64 {
    weights.iter().zip(nearest).fold(0.0, |sum, (weight, near)| sum + weight * near.0)
}
