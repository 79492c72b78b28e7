//! Fayyad and Irani 1993: cut where class entropy is least, for as long as that shortens the description.

use super::in_order;
use crate::runtime::{Grow, Listed, Result, Runtime, filled};
use crate::table::{Column, Table};

/// Amounts of information this close, in bits per row, tie.
const TIE: f64 = 1e-9;

#[derive(Clone, Copy)]
struct Cell {
    code: u32,
    class: u32,
    mass: i64,
}

/// What is known of some cells' classes.
#[derive(Clone, Copy)]
struct Mixture {
    mass: i64,
    /// Size times entropy.
    bits: f64,
    classes: u32,
}

pub struct Splitter<'a> {
    table: &'a Table,
    /// Rows to a unit of mass.
    unit: f64,
    /// `bits` of every count, if rows have no weights.
    known: Vec<f64>,
}

impl<'a> Splitter<'a> {
    pub fn new(table: &'a Table) -> Self {
        let weights = table.weights();
        let mut splitter =
            Self { table, unit: weights.sample_size / weights.total as f64, known: Vec::new() };
        if weights.common_mass().is_some() {
            splitter.known = (0..=weights.total).map(|mass| splitter.bits(mass)).listed();
        }
        splitter
    }

    /// n log₂ n. Size times entropy is this of the size, less this of each class.
    #[inline]
    fn bits(&self, mass: i64) -> f64 {
        self.known.get(mass as usize).copied().unwrap_or_else(|| {
            let rows = mass as f64 * self.unit;
            if mass == 0 { 0.0 } else { rows * rows.log2() }
        })
    }

    /// The best cut never parts values that all have one class, so each run of those is one cell, with its last code.
    fn cells(&self, column: &Column) -> Vec<Cell> {
        let decision = &self.table.decision;
        let (mut cells, mut was_pure) = (Vec::<Cell>::new(), false);
        for same in in_order(column).chunk_by(|first, next| first[0] == next[0]) {
            let class_of = |row: u32| decision.classes[row as usize];
            let is_pure = same.iter().all(|&[_, row]| class_of(row) == class_of(same[0][1]));
            for &[code, row] in same {
                let (class, mass) = (class_of(row), decision.weights.mass(row));
                match cells.last_mut() {
                    Some(last) if last.class == class && (last.code == code || (was_pure && is_pure)) => {
                        (last.code, last.mass) = (code, last.mass + mass)
                    }
                    _ => cells.add(Cell { code, class, mass }),
                }
            }
            was_pure = is_pure;
        }
        cells
    }

    pub fn cuts(&self, column: &Column, runtime: &Runtime) -> Result<Vec<u32>> {
        let cells = self.cells(column);
        let (mut cuts, mut pending) = (Vec::new(), vec![&cells[..]]);
        let (mut counts, mut above) = (filled((0, 0.0), self.table.decision.class_count), Vec::new());
        while let Some(cells) = pending.pop() {
            runtime.check()?;
            above.clear();
            self.sweep(cells.iter().rev(), &mut counts, |mixture| above.add(mixture));
            let Some(whole) = above.pop().filter(|whole| whole.classes > 1) else { continue };
            let size = whole.mass as f64 * self.unit;
            let (mut least, mut best, mut place) = (f64::INFINITY, None, 0);
            self.sweep(cells[..cells.len() - 1].iter(), &mut counts, |lower| {
                place += 1;
                let upper = above[above.len() - place];
                if lower.bits + upper.bits < least - TIE * size && cells[place - 1].code != cells[place].code
                {
                    (least, best) = (lower.bits + upper.bits, Some((place, lower, upper)));
                }
            });
            let Some((place, lower, upper)) = best else { continue };
            let spread = |side: Mixture| f64::from(side.classes) * side.bits / (side.mass as f64 * self.unit);
            // log₂(3^k − 2), which does not overflow for many classes.
            let classes = f64::from(whole.classes);
            let naming = classes * 3_f64.log2() + (1.0 - 2.0 * 3_f64.powf(-classes)).log2();
            let delta = naming - spread(whole) + spread(lower) + spread(upper);
            if whole.bits - least > (size - 1.0).max(1.0).log2() + delta + TIE * size {
                cuts.add(cells[place - 1].code);
                pending.add_all([&cells[..place], &cells[place..]]);
            }
        }
        Ok(cuts)
    }

    /// Shows `visit` the mixture after each cell. `counts`, a mass and its bits, are zero before and after.
    #[inline]
    fn sweep<'c>(
        &self,
        cells: impl Iterator<Item = &'c Cell> + Clone,
        counts: &mut [(i64, f64)],
        mut visit: impl FnMut(Mixture),
    ) {
        let (mut mass, mut of_classes, mut classes) = (0, 0.0, 0);
        for cell in cells.clone() {
            let (count, bits) = &mut counts[cell.class as usize];
            classes += u32::from(*count == 0);
            (mass, *count) = (mass + cell.mass, *count + cell.mass);
            let before = std::mem::replace(bits, self.bits(*count));
            of_classes += *bits - before;
            visit(Mixture { mass, bits: self.bits(mass) - of_classes, classes });
        }
        cells.for_each(|cell| counts[cell.class as usize] = (0, 0.0));
    }
}
