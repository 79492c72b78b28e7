//! The one search: add the best attribute until the target is reached, then drop what is not needed.

use super::{Problem, without};
use crate::granularity::Goal;
use crate::relation::Scorer;
use crate::runtime::{Error, Result};

#[derive(Clone, Default)]
pub struct Options {
    /// The share of what all attributes gain that may be given up.
    pub tolerance: f64,
    pub max_size: Option<usize>,
    pub include: Vec<usize>,
    pub start_from_core: bool,
    /// Attributes to start from as well, which unlike `include` may be dropped.
    pub start: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Include,
    Core,
    /// Taken over from an earlier reduct.
    Keep,
    Start,
    Add,
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub action: Action,
    pub attribute: usize,
    /// The loss after this step.
    pub loss: f64,
}

#[derive(Debug, PartialEq)]
pub struct Reduct {
    /// In the order chosen.
    pub attributes: Vec<usize>,
    pub steps: Vec<Step>,
    pub loss: f64,
    pub empty_loss: f64,
    pub full_loss: f64,
    /// False if `max_size` stopped the search first.
    pub reached: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub goal: Goal,
    pub tolerance: f64,
    pub empty_loss: f64,
}

impl Target {
    /// The greatest loss that reaches the target, were `full_loss` that of all attributes. It rises with it.
    pub fn ceiling(self, full_loss: f64) -> f64 {
        self.goal.with_slack(full_loss + self.tolerance * (self.empty_loss - full_loss).max(0.0))
    }
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    scorer: Box<dyn Scorer + 'a>,
    target: Target,
    chosen: Vec<usize>,
    steps: Vec<Step>,
    full_loss: Option<f64>,
}

impl Problem<'_> {
    pub fn reduce(&self, options: &Options) -> Result<Reduct> {
        self.repair(&[], options)
    }

    /// Searches on from an `earlier` reduct, which comes back as it is if it still is one.
    pub fn repair(&self, earlier: &[usize], options: &Options) -> Result<Reduct> {
        let mut search = Search::new(self, options.tolerance)?;
        let max_size = options.max_size.unwrap_or(usize::MAX);
        let mut start: Vec<_> =
            options.include.iter().map(|&attribute| (Action::Include, attribute)).collect();
        if options.start_from_core {
            let core = self.core()?.into_iter().filter(|attribute| !options.include.contains(attribute));
            start.extend(core.map(|attribute| (Action::Core, attribute)));
        }
        for &attribute in &options.start {
            if start.iter().all(|&(_, taken)| taken != attribute) {
                start.push((Action::Start, attribute));
            }
        }
        for &attribute in earlier {
            if start.iter().all(|&(_, started)| started != attribute) {
                start.push((Action::Keep, attribute));
            }
        }
        if start.len() > max_size {
            return Err(Error::Invalid(format!(
                "max_size is {max_size}, but include and start give {} attributes to start from; raise max_size or start from fewer",
                start.len()
            )));
        }
        for (action, attribute) in start {
            search.add(action, attribute, None)?;
        }
        search.grow(max_size)?;

        let full_loss = search.full_loss()?;
        let reached = search.loss() <= search.target.ceiling(full_loss);
        if reached {
            search.prune(options.include.len(), search.target.ceiling(full_loss))?;
        }
        let loss =
            if self.goal.difference(search.loss(), full_loss) == 0.0 { full_loss } else { search.loss() };
        let Search { chosen: attributes, steps, target, .. } = search;
        Ok(Reduct { attributes, steps, loss, empty_loss: target.empty_loss, full_loss, reached })
    }

    /// Whether `subset` reaches the target, and stops doing so without any one attribute outside `include`.
    pub fn is_reduct(&self, subset: &[usize], tolerance: f64, include: &[usize]) -> Result<bool> {
        let mut search = Search::new(self, tolerance)?;
        for &attribute in subset {
            search.scorer.add(attribute)?;
            search.chosen.push(attribute);
        }
        let loss = search.scorer.loss_of(subset)?;
        let rest = [subset, &self.outside(subset)].concat();
        let ceiling = search.target.ceiling(search.scorer.loss_of(&rest)?);
        if loss > ceiling || !include.iter().all(|attribute| subset.contains(attribute)) {
            return Ok(false);
        }
        for place in (0..subset.len()).rev().filter(|&place| !include.contains(&subset[place])) {
            self.runtime.report("checking attributes", subset.len() - place - 1, Some(subset.len()));
            if search.loss_without(place, ceiling)? <= ceiling {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem<'a>, tolerance: f64) -> Result<Self> {
        let scorer = problem.scorer();
        let target = Target { goal: problem.goal, tolerance, empty_loss: scorer.loss_of(&[])? };
        Ok(Self { problem, scorer, target, chosen: Vec::new(), steps: Vec::new(), full_loss: None })
    }

    fn loss(&self) -> f64 {
        self.steps.last().map_or(self.target.empty_loss, |step| step.loss)
    }

    /// Asked for as late as can be: the attributes chosen by then have done most of the work.
    fn full_loss(&mut self) -> Result<f64> {
        let loss = match self.full_loss {
            Some(known) => known,
            None if self.problem.is_final(self.loss()) => self.loss(),
            None => self.scorer.loss_of(&[&self.chosen[..], &self.problem.outside(&self.chosen)].concat())?,
        };
        Ok(*self.full_loss.insert(loss))
    }

    fn add(&mut self, action: Action, attribute: usize, loss: Option<f64>) -> Result<()> {
        self.scorer.add(attribute)?;
        self.chosen.push(attribute);
        let loss = loss.map_or_else(|| self.scorer.loss_of(&self.chosen), Ok)?;
        self.steps.push(Step { action, attribute, loss });
        Ok(())
    }

    /// Goes on even when nothing gains: on XOR no single attribute does.
    fn grow(&mut self, max_size: usize) -> Result<()> {
        let Self { problem, target, .. } = *self;
        if !problem.goal.is_monotone {
            problem.runtime.report("measuring all attributes", 0, None);
            self.full_loss()?;
        }
        while self.loss() > target.ceiling(self.full_loss.or(problem.goal.floor).unwrap_or(0.0))
            && self.chosen.len() < max_size
        {
            problem.runtime.report("adding attributes", self.chosen.len(), None);
            let candidates = problem.outside(&self.chosen);
            let losses = self.scorer.losses_with(&candidates)?;
            let least = losses.iter().copied().fold(f64::INFINITY, f64::min);
            let Some(best) = losses.iter().position(|&loss| loss <= problem.goal.with_slack(least)) else {
                break;
            };
            // Under a monotone measure all attributes do at least as well as the best candidate, so a
            // clear gain shows that the target is not yet reached.
            if self.loss() <= problem.goal.with_slack(target.ceiling(least))
                && self.loss() <= target.ceiling(self.full_loss()?)
            {
                break;
            }
            self.add(Action::Add, candidates[best], Some(losses[best]))?;
        }
        Ok(())
    }

    fn loss_without(&self, place: usize, ceiling: f64) -> Result<f64> {
        self.scorer.loss_within(&without(&self.chosen, place..place + 1), ceiling)
    }

    /// Drops what the target can do without, last added first, but for the first `kept`.
    fn prune(&mut self, kept: usize, ceiling: f64) -> Result<()> {
        // The search would not have added its last attribute had the others been enough.
        let last_is_needed = self.steps.last().is_some_and(|step| step.action == Action::Add);
        let mut end = self.chosen.len() - usize::from(last_is_needed);
        loop {
            let before = self.chosen.len();
            for place in (kept..end).rev() {
                self.problem.runtime.report("dropping attributes", end - place - 1, Some(end - kept));
                let loss = self.loss_without(place, ceiling)?;
                if loss <= ceiling {
                    self.steps.push(Step {
                        action: Action::Drop,
                        attribute: self.chosen.remove(place),
                        loss,
                    });
                }
            }
            // Only a measure that can fall as attributes go may now spare one that it needed before.
            let goal = self.problem.goal;
            let may_fall =
                !goal.is_monotone && goal.floor.is_none_or(|floor| ceiling > goal.with_slack(floor));
            if self.chosen.len() == before || !may_fall {
                return Ok(());
            }
            end = self.chosen.len();
        }
    }
}
