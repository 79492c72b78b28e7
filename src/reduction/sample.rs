//! Choosing on a sample of the rows, to give the search on all of them a start.

use std::sync::Arc;

use fastrand::Rng;

use super::search::Search;
use super::{Action, Options, Problem, Step};
use crate::relation::Splitter;
use crate::runtime::{Error, Listed, Result, copied};
use crate::table::{Table, shuffle};

impl Problem<'_> {
    /// The attributes that a search of the sample adds to `chosen`. Nothing, if no sample is asked for.
    pub(super) fn steps_on_sample(&self, chosen: &[usize], options: &Options) -> Result<Vec<Step>> {
        let Some(size) = options.sample.filter(|&size| size < self.table.rows()) else {
            return Ok(Vec::new());
        };
        if self.loss_function.is_some() {
            return Err(Error::Invalid(
                "a `measure` function sees all rows, so it cannot choose on a `sample`; leave one of them out".into(),
            ));
        }
        self.runtime.report("taking a sample", 0, None);
        let rows = self.sample_rows(size)?;
        let (decision, classes) = self.table.decision.select(&rows)?;
        let mut objective = self.objective;
        if let Some(positive) = objective.risks.as_mut().and_then(|risks| risks.positive.as_mut()) {
            // Without the class that the losses are about, the sample has nothing to say.
            let Ok(class) = classes.binary_search(positive) else { return Ok(Vec::new()) };
            *positive = class as u32;
        }
        let cost = size * self.table.columns.len() * 4;
        let columns =
            self.runtime.map(cost, &self.table.columns, |column| Ok(Arc::new(column.select(&rows))))?;
        let table = Table::new(columns, Arc::new(decision))?;
        let problem = self.over(&table, &self.attributes(), objective)?;
        let start = Options { tolerance: options.tolerance, include: chosen.to_vec(), ..Options::default() };
        let mut search = Search::start(&problem, &[], &start)?;
        // Not pruned: what the sample can spare, all rows may well need.
        search.grow(options.max_size.unwrap_or(usize::MAX))?;
        Ok(search.steps[chosen.len()..].iter().map(|&step| Step { action: Action::Sample, ..step }).collect())
    }

    /// Each class gets its share to within a row. The same table always gives the same sample.
    fn sample_rows(&self, size: usize) -> Result<Vec<u32>> {
        let mut order = copied(self.canonical_order()?);
        shuffle(&mut order, &mut Rng::with_seed(0));
        let decision = &self.table.decision;
        let mut members = order.into_iter().map(|row| self.table.member(row)).listed();
        Splitter::default().split_by(&mut members, &decision.classes, decision.class_count);
        let (rows, size) = (members.len() as u64, size as u64);
        Ok((0..size).map(|place| members[((2 * place + 1) * rows / (2 * size)) as usize].row).listed())
    }
}
