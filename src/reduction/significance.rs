//! What each attribute is worth to a subset, from inside or outside it.

use super::{Problem, without};
use crate::relation::Scorer;
use crate::runtime::{Listed, Result, zeroed};

impl Problem<'_> {
    /// For every attribute, by position: how much the loss of `subset` rises without it if it is inside,
    /// or falls with it if it is outside.
    pub fn significance(&self, subset: &[usize]) -> Result<Vec<f64>> {
        let mut scorer = self.scorer();
        subset.iter().try_for_each(|&attribute| scorer.add(attribute))?;
        let loss = scorer.loss_of(subset)?;
        let mut significance = zeroed(self.table.columns.len());
        let outside = self.outside(subset);
        if !outside.is_empty() {
            for (&attribute, with) in outside.iter().zip(scorer.losses_with(&outside)?) {
                significance[attribute] = self.goal.difference(loss, with);
            }
        }
        for (attribute, without) in self.losses_without_each(&*scorer, subset, loss)? {
            significance[attribute] = self.goal.difference(without, loss);
        }
        Ok(significance)
    }

    /// The attributes that the whole table cannot do without, in column order.
    pub fn core(&self) -> Result<Vec<usize>> {
        let mut attributes = self.attributes();
        let significance = self.significance(&attributes)?;
        attributes.retain(|&attribute| significance[attribute] > 0.0);
        Ok(attributes)
    }

    /// The loss of `subset` without each attribute, but for those whose going changes nothing.
    ///
    /// Whole groups are left out first, and halved only if that matters, so a wide table takes few passes.
    fn losses_without_each(
        &self,
        scorer: &dyn Scorer,
        subset: &[usize],
        loss: f64,
    ) -> Result<Vec<(usize, f64)>> {
        let groups_tell = self.goal.is_monotone || self.is_final(loss);
        let size = if groups_tell { subset.len().div_ceil(4).max(1) } else { 1 };
        let mut groups: Vec<_> =
            (0..subset.len()).step_by(size).map(|start| start..subset.len().min(start + size)).listed();
        let mut found = Vec::new();
        while !groups.is_empty() {
            let losses = self.losses_of(scorer, &groups, "leaving attributes out", |group| {
                without(subset, group.clone())
            })?;
            for (group, without) in std::mem::take(&mut groups).into_iter().zip(losses) {
                if group.len() == 1 {
                    found.push((subset[group.start], without));
                } else if self.goal.difference(without, loss) != 0.0 {
                    let middle = group.start.midpoint(group.end);
                    groups.extend([group.start..middle, middle..group.end]);
                }
            }
        }
        Ok(found)
    }
}
