//! A k-d tree that a lot of queries walks together, one to a lane. A box is skipped once no lane needs it.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Points;
use super::catch::{Aim, Catch, Hit};
use super::metric::{LANES, Lot, Metric, Totals, lanes_of, measure, under};
use crate::runtime::{Grow, Listed, Result, Runtime, with_room};

#[derive(Clone, Copy)]
struct Node {
    start: usize,
    end: usize,
    /// The second child, or 0 in a leaf. The first is the next node.
    second: usize,
    attribute: usize,
    cut: f64,
}

pub struct Tree {
    /// In the order of the leaves.
    pub rows: Vec<u32>,
    points: Points,
    nodes: Vec<Node>,
    boxes: Vec<[f64; 2]>,
}

impl Tree {
    pub fn new(points: &Points, rows: Vec<u32>, leaf: usize, runtime: &Runtime) -> Result<Self> {
        let none = Points { cells: Vec::new(), width: points.width };
        let mut tree = Self { rows, points: none, nodes: Vec::new(), boxes: Vec::new() };
        tree.grow(points, 0, tree.rows.len(), leaf, runtime)?;
        tree.points.cells = with_room(tree.rows.len() * points.width);
        tree.rows.iter().for_each(|&row| tree.points.cells.extend_from_slice(points.row(row)));
        Ok(tree)
    }

    fn grow(
        &mut self,
        points: &Points,
        start: usize,
        end: usize,
        leaf: usize,
        runtime: &Runtime,
    ) -> Result<()> {
        runtime.check()?;
        let node = self.nodes.len();
        self.nodes.add(Node { start, end, second: 0, attribute: 0, cut: 0.0 });
        self.boxes.fit((node + 1) * points.width, [f64::INFINITY, f64::NEG_INFINITY]);
        let (ends, rows) = (&mut self.boxes[node * points.width..], &mut self.rows[start..end]);
        for &row in &*rows {
            for ([low, high], &cell) in ends.iter_mut().zip(points.row(row)) {
                // A wild cell is everywhere.
                let (least, most) = if cell.is_nan() { (f64::MIN, f64::MAX) } else { (cell, cell) };
                (*low, *high) =
                    (if least < *low { least } else { *low }, if most > *high { most } else { *high });
            }
        }
        if rows.len() <= leaf {
            return Ok(());
        }
        let spans = ends.iter().map(|&[low, high]| if low == f64::MIN { 0.0 } else { high - low });
        let attribute = spans.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |widest| widest.0);
        // All leaves but the last are full, so that leaves of queries fill the lanes.
        let half = rows.len().div_ceil(leaf) / 2 * leaf;
        let mut keyed: Vec<Hit> = rows.iter().map(|&row| (points.row(row)[attribute], row)).listed();
        let cut = keyed.select_nth_unstable_by(half, |a, b| a.0.total_cmp(&b.0)).1.0;
        rows.iter_mut().zip(keyed).for_each(|(row, keyed)| *row = keyed.1);
        self.grow(points, start, start + half, leaf, runtime)?;
        self.nodes[node] = Node { start, end, second: self.nodes.len(), attribute, cut };
        self.grow(points, start + half, end, leaf, runtime)
    }

    /// The children of a node, the one on the side of the query in `lane` first.
    #[inline(always)]
    fn children(&self, node: usize, lot: &Lot, lane: usize) -> Option<[usize; 2]> {
        let Node { second, attribute, cut, .. } = self.nodes[node];
        let is_low = lot.cell(attribute, lane) < cut;
        (second != 0).then_some(if is_low { [node + 1, second] } else { [second, node + 1] })
    }

    /// The totals from each query to each row of a node.
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, node: usize, metric: Metric, lot: &Lot, totals: &mut Vec<Totals>) {
        let (Node { start, end, .. }, width) = (self.nodes[node], self.points.width);
        totals.fit(end - start, [0.0; LANES]);
        measure(simd, metric, lot, &self.points.cells[start * width..end * width], totals);
    }

    /// The smallest node around the query in `lane` that holds `rows` rows.
    fn home(&self, lot: &Lot, lane: usize, rows: usize) -> usize {
        let mut node = 0;
        while let Some([near, _]) = self.children(node, lot, lane)
            && self.nodes[near].end - self.nodes[near].start >= rows
        {
            node = near;
        }
        node
    }
}

/// Fills the `catch`.
#[simd]
pub fn walk<S: Simd>(simd: S, tree: &Tree, metric: Metric, lot: &Lot, catch: &mut Catch) {
    let (width, mut totals) = (tree.points.width, Vec::new());
    if let Aim::Nearest(keep) = catch.aim
        && tree.nodes.len() > 1
        && 4 * keep < tree.rows.len()
    {
        // No one order of walking suits all lanes, so each starts with a bound from the rows around it.
        let (mut measured, mut own) = (usize::MAX, Vec::new());
        for lane in 0..lot.queries {
            let home = tree.home(lot, lane, keep);
            if std::mem::replace(&mut measured, home) != home {
                tree.measure(simd, home, metric, lot, &mut totals);
            }
            own.clear();
            own.add_all(totals.iter().map(|totals| totals[lane]));
            let last = *own.select_nth_unstable_by(keep - 1, f64::total_cmp).1;
            // The slack keeps rounding in a box's total from hiding that very row.
            catch.bounds[lane] = (last + last.abs() * 1e-9).next_up();
        }
    }
    let mut stack = vec![0];
    while let Some(node) = stack.pop() {
        let least = metric.to_box(simd, lot, &tree.boxes[node * width..][..width]);
        let Some(lane) = lanes_of(under(simd, &least, &catch.bounds)).next() else { continue };
        if let Some([near, far]) = tree.children(node, lot, lane) {
            stack.extend([far, near]);
            continue;
        }
        tree.measure(simd, node, metric, lot, &mut totals);
        for (totals, &row) in totals.iter().zip(&tree.rows[tree.nodes[node].start..]) {
            let lanes = under(simd, totals, &catch.bounds);
            if lanes != 0 {
                catch.take(lanes, totals, row);
            }
        }
    }
    catch.finish();
}
