//! Fayyad and Irani 1993: cut where class entropy is least, for as long as that shortens the description.

use super::in_order;
use crate::runtime::{Result, Runtime};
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
struct Mixture {
    size: f64,
    entropy: f64,
    classes: f64,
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
            splitter.known = (0..=weights.total).map(|mass| splitter.bits(mass)).collect();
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

    pub fn cuts(&self, column: &Column, runtime: &Runtime) -> Result<Vec<u32>> {
        let decision = &self.table.decision;
        let cell = |(code, row)| Cell {
            code,
            class: decision.classes[row as usize],
            mass: decision.weights.mass(row),
        };
        let cells: Vec<Cell> = in_order(column).into_iter().map(cell).collect();
        let (mut cuts, mut pending) = (Vec::new(), vec![&cells[..]]);
        let (mut counts, mut above) = (vec![(0, 0.0); decision.class_count], Vec::new());
        while let Some(cells) = pending.pop() {
            runtime.check()?;
            above.clear();
            let whole = self.sweep(cells.iter().rev(), &mut counts, |bits| above.push(bits));
            if whole.classes < 2.0 {
                continue;
            }
            let (mut least, mut best, mut place) = (f64::INFINITY, None, 0);
            self.sweep(cells[..cells.len() - 1].iter(), &mut counts, |below| {
                place += 1;
                let bits = below + above[cells.len() - place - 1];
                if bits < least - TIE * whole.size && cells[place - 1].code != cells[place].code {
                    (least, best) = (bits, Some(place));
                }
            });
            let Some((lower, upper)) = best.map(|place| cells.split_at(place)) else { continue };
            let sides = [lower, upper].map(|side| self.sweep(side.iter(), &mut counts, |_| ()));
            // log₂(3^k − 2), which does not overflow for many classes.
            let naming = whole.classes * 3_f64.log2() + (1.0 - 2.0 * 3_f64.powf(-whole.classes)).log2();
            let delta = naming - whole.classes * whole.entropy
                + sides.iter().map(|side| side.classes * side.entropy).sum::<f64>();
            if whole.size * whole.entropy - least
                > (whole.size - 1.0).max(1.0).log2() + delta + TIE * whole.size
            {
                cuts.push(lower[lower.len() - 1].code);
                pending.extend([lower, upper]);
            }
        }
        Ok(cuts)
    }

    /// Shows `visit` size times entropy after each cell. `counts`, a mass and its bits, are zero before and after.
    #[inline]
    fn sweep<'c>(
        &self,
        cells: impl Iterator<Item = &'c Cell> + Clone,
        counts: &mut [(i64, f64)],
        mut visit: impl FnMut(f64),
    ) -> Mixture {
        let (mut mass, mut of_classes, mut classes) = (0, 0.0, 0_u32);
        for cell in cells.clone() {
            let (count, bits) = &mut counts[cell.class as usize];
            classes += u32::from(*count == 0);
            (mass, *count) = (mass + cell.mass, *count + cell.mass);
            let before = std::mem::replace(bits, self.bits(*count));
            of_classes += *bits - before;
            visit(self.bits(mass) - of_classes);
        }
        cells.for_each(|cell| counts[cell.class as usize] = (0, 0.0));
        let size = mass as f64 * self.unit;
        Mixture { size, entropy: (self.bits(mass) - of_classes) / size, classes: f64::from(classes) }
    }
}
