//! The OWA positive region (Cornelis, Verbiest and Jensen 2010), as a scorer.
//!
//! A row's loss is the weighted sum of its similarities to the rows of other classes, greatest first. Only those
//! above 0 are ever held, for one row at a time, and they are sorted only if some reach past the weights of 0.

use crate::granularity::TNorm;
use crate::relation::Scorer;
use crate::runtime::{Grow, Listed, Result, Runtime, with_room, zeroed};
use crate::table::{Column, Table};

const BAND: usize = 32;

pub struct OwaScorer<'a> {
    /// Each attribute's cells, in standard deviations.
    columns: Vec<Vec<f64>>,
    classes: &'a [u32],
    tnorm: TNorm,
    /// One for each row, none negative.
    weights: &'a [f64],
    /// How many weights are 0 before the first that is not.
    ignored: usize,
    added: Vec<usize>,
    runtime: &'a Runtime,
}

/// Rows with their similarity to one row.
type Similar = Vec<(u32, f64)>;

impl<'a> OwaScorer<'a> {
    /// No cell of `table` is missing.
    pub fn new(table: &'a Table, tnorm: TNorm, weights: &'a [f64], runtime: &'a Runtime) -> Result<Self> {
        let cost = table.rows() * table.columns.len() * 4;
        Ok(Self {
            columns: runtime.map(cost, &table.columns, |column| Ok(standardized(column)))?,
            classes: &table.decision.classes,
            tnorm,
            weights,
            ignored: weights.iter().take_while(|&&weight| weight == 0.0).count(),
            added: Vec::new(),
            runtime,
        })
    }

    /// Keeps in `to` those of `from` that stay similar to `row` with one more attribute.
    fn narrow(&self, row: usize, attribute: usize, from: &Similar, to: &mut Similar) {
        #[inline(always)]
        fn keep(cells: &[f64], row: usize, from: &Similar, to: &mut Similar, join: impl Fn(f64, f64) -> f64) {
            to.fit(from.len(), (0, 0.0));
            let (center, slots, mut kept) = (cells[row], &mut to[..], 0);
            for &(other, similarity) in from {
                let similarity = join(similarity, (cells[other as usize] - center).abs());
                slots[kept] = (other, similarity);
                kept += usize::from(similarity > 0.0);
            }
            to.truncate(kept);
        }
        let cells = &self.columns[attribute];
        match self.tnorm {
            TNorm::Lukasiewicz => keep(cells, row, from, to, |similarity, gap| similarity - gap),
            TNorm::Min => keep(cells, row, from, to, |similarity, gap| similarity.min(1.0 - gap)),
            TNorm::Product => keep(cells, row, from, to, |similarity, gap| similarity * (1.0 - gap)),
        }
    }

    fn weigh(&self, similar: &Similar, bits: &mut Vec<u64>) -> f64 {
        if similar.len() <= self.ignored {
            return 0.0;
        }
        // Positive floats sort as their bits do.
        bits.clear();
        bits.add_all(similar.iter().map(|(_, similarity)| !similarity.to_bits()));
        if self.ignored > 0 {
            bits.select_nth_unstable(self.ignored);
        }
        bits[self.ignored..].sort_unstable();
        bits.iter()
            .zip(self.weights)
            .skip(self.ignored)
            .map(|(bits, weight)| weight * f64::from_bits(!bits))
            .sum()
    }

    /// The loss of `subset` with each of `candidates`, where None adds nothing.
    fn losses(&self, subset: &[usize], candidates: &[Option<usize>]) -> Result<Vec<f64>> {
        let rows = self.classes.len();
        let cost = (rows * rows).saturating_mul(candidates.len() + 1);
        let bands = self.runtime.map(cost, (0..rows).step_by(BAND), |start| {
            let (mut similar, mut narrowed, mut bits) = (Similar::new(), Similar::new(), Vec::new());
            let mut losses = zeroed::<f64>(candidates.len());
            for row in start..rows.min(start + BAND) {
                self.runtime.check()?;
                similar.fit(rows, (0, 0.0));
                let mut kept = 0;
                for (other, &class) in (0..).zip(self.classes) {
                    similar[kept] = (other, 1.0);
                    kept += usize::from(class != self.classes[row]);
                }
                similar.truncate(kept);
                for &attribute in subset {
                    if similar.len() > self.ignored {
                        self.narrow(row, attribute, &similar, &mut narrowed);
                        std::mem::swap(&mut similar, &mut narrowed);
                    }
                }
                if similar.len() <= self.ignored {
                    continue;
                }
                for (loss, &candidate) in losses.iter_mut().zip(candidates) {
                    let left = candidate.map_or(&similar, |attribute| {
                        self.narrow(row, attribute, &similar, &mut narrowed);
                        &narrowed
                    });
                    *loss += self.weigh(left, &mut bits);
                }
            }
            Ok(losses)
        })?;
        Ok((0..candidates.len())
            .map(|i| bands.iter().map(|band| band[i]).sum::<f64>() / rows as f64)
            .listed())
    }

    /// On one attribute the other rows are in order already, on either side of a row, and only need merging.
    fn loss_alone(&self, attribute: usize) -> Result<f64> {
        let mut line: Vec<(f64, u32)> =
            self.columns[attribute].iter().copied().zip(self.classes.iter().copied()).listed();
        line.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut loss, mut others) = (0.0, with_room(line.len() + 2));
        for class in 0..=self.classes.iter().copied().max().unwrap_or(0) {
            others.clear();
            others.push(f64::NEG_INFINITY);
            others.extend(line.iter().filter(|cell| cell.1 != class).map(|cell| cell.0));
            others.push(f64::INFINITY);
            if others.len() - 2 <= self.ignored {
                continue;
            }
            // The ignored rows are those after `before`: a window that only ever slides up.
            let (mut before, mut last) = (0, (f64::NAN, 0.0));
            for &(center, _) in line.iter().filter(|cell| cell.1 == class) {
                self.runtime.check()?;
                if center != last.0 {
                    while center - others[before + 1] > others[before + 1 + self.ignored] - center {
                        before += 1;
                    }
                    last = (center, self.merge(&others, center, before));
                }
                loss += last.1;
            }
        }
        Ok(loss / line.len() as f64)
    }

    fn merge(&self, others: &[f64], center: f64, before: usize) -> f64 {
        let (mut low, mut high, mut sum) = (before, before + 1 + self.ignored, 0.0);
        for weight in &self.weights[self.ignored..] {
            let (down, up) = (center - others[low], others[high] - center);
            let gap = if down < up { down } else { up };
            if gap >= 1.0 {
                break;
            }
            sum += weight * (1.0 - gap);
            (low, high) = (low - usize::from(down < up), high + usize::from(down >= up));
        }
        sum
    }
}

impl Scorer for OwaScorer<'_> {
    fn add(&mut self, attribute: usize) -> Result<()> {
        self.added.push(attribute);
        Ok(())
    }

    fn losses_with(&mut self, candidates: &[usize]) -> Result<Vec<f64>> {
        if self.added.is_empty() {
            let cost = self.classes.len().pow(2).saturating_mul(candidates.len());
            return self.runtime.map(cost, candidates, |&attribute| self.loss_alone(attribute));
        }
        self.losses(&self.added, &candidates.iter().copied().map(Some).listed())
    }

    fn loss_within(&self, subset: &[usize], _ceiling: f64) -> Result<f64> {
        Ok(self.losses(subset, &[None])?[0])
    }
}

/// By the deviation of the population, which divides by n.
fn standardized(column: &Column) -> Vec<f64> {
    let (rows, span) = (column.rows(), column.half_gap(0, column.levels.len() - 1));
    if span == 0.0 {
        return zeroed(rows);
    }
    let mut cells = (0..rows as u32).map(|row| column.half_gap(0, column.code(row) as usize) / span).listed();
    let mean = cells.iter().sum::<f64>() / rows as f64;
    let deviation = (cells.iter().map(|cell| (cell - mean).powi(2)).sum::<f64>() / rows as f64).sqrt();
    cells.iter_mut().for_each(|cell| *cell = (*cell - mean) / deviation);
    cells
}
