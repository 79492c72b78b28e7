//! Telling whether a reduct still is one as rows come and go, from the blocks that they touch (after Jing 2017).
//!
//! That takes the loss of no attributes, of all, of the reduct B, and of each B − a. Their sums are exact, so a
//! changed block's old terms can be taken out. A block of B − a is made of the blocks of B for each value of a.

mod blocks;
mod rows;

use blocks::{BlockCounts, Change, share};
pub use rows::Arrivals;
use rows::Rows;

use super::search::Target;
use super::{Reduct, without};
use crate::granularity::{Goal, Granules, Objective, Terms};
use crate::relation::{Batch, Equivalence, Loss, Scorer, Tally};
use crate::runtime::{Grow, Listed, Result, Runtime, copied};
use crate::table::Table;

/// Watches over one reduct under equivalence.
pub struct Watch {
    rows: Rows,
    objective: Objective,
    tolerance: f64,
    terms: Terms,
    class_masses: Vec<i64>,
    /// The rows now in the table, and how many of them have a weight that is not whole.
    present: i64,
    fractional: i64,
    of_reduct: BlockCounts,
    of_all: BlockCounts,
    sums: Vec<(Subset, Vec<Tally>)>,
}

#[derive(Clone, Copy)]
enum Subset {
    All,
    Reduct,
    Without(usize),
}

impl Watch {
    /// None if the measure weighs each class by its size, so that any change would touch every block.
    pub fn new(
        table: &Table,
        objective: Objective,
        tolerance: f64,
        reduct: &[usize],
        include: &[usize],
        runtime: &Runtime,
    ) -> Result<Option<Self>> {
        let class_masses = copied(&table.decision.class_masses);
        let terms = Terms::new(objective, Granules::Blocks, &class_masses, runtime)?;
        if terms.demands().stakes.is_some() {
            return Ok(None);
        }
        let others = (0..table.columns.len()).filter(|attribute| !reduct.contains(attribute));
        let all: Vec<usize> = reduct.iter().copied().chain(others).listed();
        let mut subsets = vec![(Subset::All, copied(&all)), (Subset::Reduct, reduct.to_vec())];
        let mut scorer = Equivalence::new(table, &terms, runtime);
        for (place, &attribute) in reduct.iter().enumerate() {
            scorer.add(attribute)?;
            if !include.contains(&attribute) {
                subsets.push((Subset::Without(attribute), without(reduct, place..place + 1)));
            }
        }
        let mut sums = Vec::new();
        for (subset, attributes) in &subsets {
            runtime.report("preparing for changes", sums.len(), Some(subsets.len()));
            sums.push((*subset, scorer.sums_within(attributes, f64::INFINITY)?));
        }
        drop(scorer);

        let rows = Rows::new(table.clone());
        let counted = runtime.map(table.rows() * 100, [reduct.to_vec(), all], |attributes| {
            BlockCounts::new(&rows, attributes, runtime)
        })?;
        let Ok([of_reduct, of_all]) = <[_; 2]>::try_from(counted) else { unreachable!() };
        let present = table.rows() as i64;
        let fractional = (0..present as u32).filter(|&row| is_fractional(&rows, row)).count() as i64;
        Ok(Some(Self {
            rows,
            objective,
            tolerance,
            terms,
            class_masses,
            present,
            fractional,
            of_reduct,
            of_all,
            sums,
        }))
    }

    /// The reduct on the changed table, with no steps, if it is sure to be one still.
    /// Otherwise, and after an error, this watch is of no more use.
    pub fn update(
        &mut self,
        removed: &[u32],
        arrivals: &Arrivals,
        runtime: &Runtime,
    ) -> Result<Option<(Reduct, Goal)>> {
        let added = self.rows.append(arrivals);
        let signed = removed.iter().map(|&row| (row, -1)).chain(added.map(|row| (row, 1)));
        let changes: Vec<Change> = signed
            .map(|(row, sign)| {
                let (class, mass) = self.rows.count_of(row);
                Change { row, class, mass: sign * mass }
            })
            .listed();
        if !self.recount_classes(&changes, runtime) {
            return Ok(None);
        }

        let [in_reduct, in_all] = [&self.of_reduct, &self.of_all].map(|blocks| {
            changes.iter().map(|&change| (blocks.key_of(&self.rows, change.row), change)).listed()
        });
        self.sums = runtime.map(changes.len() * self.sums.len() * 100, &self.sums, |(subset, sums)| {
            let keyed = if matches!(subset, Subset::All) { &in_all } else { &in_reduct };
            Ok((*subset, self.changed_sums(*subset, sums, copied(keyed), runtime)?))
        })?;
        for (blocks, keyed) in [(&mut self.of_reduct, in_reduct), (&mut self.of_all, in_all)] {
            keyed.into_iter().for_each(|(key, change)| blocks.apply(&self.rows, key, change));
        }
        Ok(self.verdict())
    }

    /// Returns whether the sums keep their meaning.
    fn recount_classes(&mut self, changes: &[Change], runtime: &Runtime) -> bool {
        let total = self.class_masses.iter().copied().chain(changes.iter().map(|change| change.mass));
        if !(1..=1 << 62).contains(&total.map(i128::from).sum::<i128>()) {
            return false;
        }
        let before = copied(&self.class_masses);
        for &Change { row, class, mass } in changes {
            self.class_masses.fit(self.class_masses.len().max(class as usize + 1), 0);
            self.class_masses[class as usize] += mass;
            self.present += mass.signum();
            self.fractional += mass.signum() * i64::from(is_fractional(&self.rows, row));
        }
        // Losses may suit only some sets of classes, and a limit counts only those that occur: both are for
        // a fresh start to judge.
        let occur = |masses: &[i64]| masses.iter().map(|&mass| mass > 0).listed();
        if self.objective.risks.is_some() && occur(&before) != occur(&self.class_masses) {
            return false;
        }
        let Ok(terms) = Terms::new(self.objective, Granules::Blocks, &self.class_masses, runtime) else {
            return false;
        };
        let before = std::mem::replace(&mut self.terms, terms);
        self.terms.shares_sums_with(&before)
    }

    /// The subset's `sums` as they will be after the changes, which come with the keys of their blocks.
    fn changed_sums(
        &self,
        subset: Subset,
        sums: &[Tally],
        mut keyed: Vec<(u128, Change)>,
        runtime: &Runtime,
    ) -> Result<Vec<Tally>> {
        let blocks = if matches!(subset, Subset::All) { &self.of_all } else { &self.of_reduct };
        let mut shares = vec![0];
        if let Subset::Without(attribute) = subset {
            shares = (0..self.rows.widths[attribute]).map(|code| share(attribute, code)).listed();
            for (key, change) in &mut keyed {
                *key ^= shares[self.rows.code(change.row, attribute) as usize];
            }
        }
        keyed.sort_unstable_by_key(|&(key, _)| key);
        let (mut old, mut new, mut counts) = (Batch::new(&self.terms), Batch::new(&self.terms), Vec::new());
        for block in keyed.chunk_by(|a, b| a.0 == b.0) {
            runtime.check()?;
            counts.clear();
            shares.iter().for_each(|share| blocks.gather(&self.rows, block[0].0 ^ share, &mut counts));
            self.push(&mut old, &mut counts);
            counts.add_all(block.iter().map(|(_, change)| (change.class, change.mass)));
            self.push(&mut new, &mut counts);
        }
        Ok(sums.iter().zip(old.take()).zip(new.take()).map(|((&sum, old), new)| sum + -old + new).collect())
    }

    /// Adds the terms of a block, whose `counts` may name a class several times.
    fn push(&self, batch: &mut Batch, counts: &mut Vec<(u32, i64)>) {
        // Removals come first in each class, which keeps the running mass in range.
        counts.sort_unstable();
        counts.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            kept.1 += if is_same { next.1 } else { 0 };
            is_same
        });
        counts.retain(|&(_, mass)| mass > 0);
        if counts.len() > usize::from(self.terms.demands().skips_pure) {
            batch.push_counts(counts.iter().copied());
        }
    }

    fn verdict(&self) -> Option<(Reduct, Goal)> {
        let weight = self.rows.first.weights().of_mass(self.class_masses.iter().sum::<i64>() as f64);
        let goal = self.terms.goal(if self.fractional == 0 { weight } else { self.present as f64 });
        let mut whole = Batch::new(&self.terms);
        self.push(&mut whole, &mut (0..).zip(self.class_masses.iter().copied()).listed());
        let empty_loss = self.terms.loss(&whole.take());
        let losses: Vec<f64> = self.sums.iter().map(|(_, sums)| self.terms.loss(sums)).collect();
        let (full_loss, loss) = (losses[0], losses[1]);
        let ceiling = Target { goal, tolerance: self.tolerance, empty_loss }.ceiling(full_loss);
        (loss <= ceiling && losses[2..].iter().all(|&without| without > ceiling)).then(|| {
            let loss = if goal.difference(loss, full_loss) == 0.0 { full_loss } else { loss };
            let attributes = self.of_reduct.attributes.clone();
            (Reduct { attributes, steps: Vec::new(), loss, empty_loss, full_loss, reached: true }, goal)
        })
    }
}

fn is_fractional(rows: &Rows, row: u32) -> bool {
    rows.first.weights().of_mass(rows.count_of(row).1 as f64).fract() != 0.0
}
