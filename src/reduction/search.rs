//! The one search: add the best attribute until the target is reached, then drop what is not needed.

use super::chance::Chance;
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
    /// Start from what a search chooses on this many of the rows.
    pub sample: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Include,
    Core,
    /// Taken over from an earlier reduct.
    Keep,
    /// Chosen on a sample of the rows, which is what the step's losses are of.
    Sample,
    Add,
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub action: Action,
    pub attribute: usize,
    pub loss_before: f64,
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

pub(super) struct Search<'a> {
    problem: &'a Problem<'a>,
    pub scorer: Box<dyn Scorer + 'a>,
    target: Target,
    pub chosen: Vec<usize>,
    pub steps: Vec<Step>,
    loss: f64,
    full_loss: Option<f64>,
    /// Makes this one run of an ensemble.
    pub chance: Option<Chance<'a>>,
}

impl Problem<'_> {
    pub fn reduce(&self, options: &Options) -> Result<Reduct> {
        self.repair(&[], options)
    }

    /// Searches on from an `earlier` reduct, which comes back as it is if it still is one.
    pub fn repair(&self, earlier: &[usize], options: &Options) -> Result<Reduct> {
        let mut search = Search::start(self, earlier, options)?;
        let reached = search.run(options)?;
        search.into_reduct(reached)
    }

    /// Only the adding half of the search, by a `scorer` whose loss never rises and cannot fall below 0.
    pub fn grow_by(mut self, scorer: Box<dyn Scorer + '_>, max_size: usize) -> Result<Vec<usize>> {
        self.goal = Goal::UNKNOWN;
        (self.goal.is_monotone, self.goal.floor) = (true, Some(0.0));
        let mut search = Search::with_scorer(&self, scorer, 0.0)?;
        search.grow(max_size)?;
        Ok(search.chosen)
    }

    /// Whether `subset` reaches the target, and stops doing so without any one attribute outside `include`.
    pub fn is_reduct(&self, subset: &[usize], tolerance: f64, include: &[usize]) -> Result<bool> {
        let mut search = Search::new(self, tolerance)?;
        subset.iter().try_for_each(|&attribute| search.push(attribute))?;
        let loss = search.scorer.loss_of(subset)?;
        let ceiling = search.target.ceiling(search.scorer.loss_of(&self.completed(subset))?);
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
        Self::with_scorer(problem, problem.scorer(), tolerance)
    }

    fn with_scorer(problem: &'a Problem<'a>, scorer: Box<dyn Scorer + 'a>, tolerance: f64) -> Result<Self> {
        let loss = scorer.loss_of(&[])?;
        let target = Target { goal: problem.goal, tolerance, empty_loss: loss };
        let (chosen, steps) = Default::default();
        Ok(Self { problem, scorer, target, chosen, steps, loss, full_loss: None, chance: None })
    }

    /// A search that holds all that `options` say to start from, and an `earlier` reduct.
    pub fn start(problem: &'a Problem<'a>, earlier: &[usize], options: &Options) -> Result<Self> {
        let mut search = Self::new(problem, options.tolerance)?;
        let max_size = options.max_size.unwrap_or(usize::MAX);
        let mut start: Vec<_> =
            options.include.iter().map(|&attribute| (Action::Include, attribute)).collect();
        if options.start_from_core {
            let core = problem.core()?.into_iter().filter(|attribute| !options.include.contains(attribute));
            start.extend(core.map(|attribute| (Action::Core, attribute)));
        }
        for &attribute in earlier {
            if start.iter().all(|&(_, taken)| taken != attribute) {
                start.push((Action::Keep, attribute));
            }
        }
        if start.len() > max_size {
            return Err(Error::Invalid(format!(
                "max_size is {max_size}, but include and start give {} attributes to start from; \
                 raise max_size or start from fewer",
                start.len()
            )));
        }
        for (action, attribute) in start {
            search.add(action, attribute, None)?;
        }
        // Short prefixes leave each row many neighbors, so they are never measured on all rows.
        let sampled = problem.steps_on_sample(&search.chosen, options)?;
        if !sampled.is_empty() {
            sampled.iter().try_for_each(|step| search.push(step.attribute))?;
            search.steps.extend(sampled);
            search.loss = search.scorer.loss_of(&search.chosen)?;
        }
        Ok(search)
    }

    /// A run that goes on from here, and knows all that this search does.
    pub fn branch(&self, mut scorer: Box<dyn Scorer + 'a>, chance: Chance<'a>) -> Result<Self> {
        self.chosen.iter().try_for_each(|&attribute| scorer.add(attribute))?;
        let (chosen, steps) = (self.chosen.clone(), self.steps.clone());
        Ok(Self { scorer, chosen, steps, chance: Some(chance), ..*self })
    }

    /// Grows and prunes. False if `max_size` stopped it first.
    pub fn run(&mut self, options: &Options) -> Result<bool> {
        self.grow(options.max_size.unwrap_or(usize::MAX))?;
        let full_loss = self.full_loss()?;
        let ceiling = match &self.chance {
            Some(chance) if chance.has_given_up() => self.problem.goal.with_slack(self.loss),
            _ => self.target.ceiling(full_loss),
        };
        let reached = self.loss <= ceiling;
        if reached {
            self.prune(options.include.len(), ceiling)?;
        }
        Ok(reached)
    }

    pub fn into_reduct(mut self, reached: bool) -> Result<Reduct> {
        let full_loss = self.full_loss()?;
        let Self { chosen: attributes, steps, target, loss, .. } = self;
        let loss = if target.goal.difference(loss, full_loss) == 0.0 { full_loss } else { loss };
        Ok(Reduct { attributes, steps, loss, empty_loss: target.empty_loss, full_loss, reached })
    }

    pub fn loss(&self) -> f64 {
        self.loss
    }

    /// Asked for as late as can be: the attributes chosen by then have done most of the work.
    pub fn full_loss(&mut self) -> Result<f64> {
        let loss = match self.full_loss {
            Some(known) => known,
            None if self.problem.is_final(self.loss) => self.loss,
            None => self.scorer.loss_of(&self.problem.completed(&self.chosen))?,
        };
        Ok(*self.full_loss.insert(loss))
    }

    /// An ensemble counts its runs instead.
    fn report(&self, stage: &'static str, done: usize, total: Option<usize>) {
        if self.chance.is_none() {
            self.problem.runtime.report(stage, done, total);
        }
    }

    fn push(&mut self, attribute: usize) -> Result<()> {
        self.chosen.push(attribute);
        self.scorer.add(attribute)
    }

    fn record(&mut self, action: Action, attribute: usize, loss: f64) {
        let loss_before = std::mem::replace(&mut self.loss, loss);
        self.steps.push(Step { action, attribute, loss_before, loss });
    }

    fn add(&mut self, action: Action, attribute: usize, loss: Option<f64>) -> Result<()> {
        self.push(attribute)?;
        let loss = loss.map_or_else(|| self.scorer.loss_of(&self.chosen), Ok)?;
        self.record(action, attribute, loss);
        Ok(())
    }

    /// Drops the attribute at `place`, without which the rest have `loss`.
    pub fn remove(&mut self, place: usize, loss: f64) {
        let attribute = self.chosen.remove(place);
        self.record(Action::Drop, attribute, loss);
    }

    /// Goes on even when nothing gains: on XOR no single attribute does.
    pub fn grow(&mut self, max_size: usize) -> Result<()> {
        let Self { problem, target, .. } = *self;
        if !problem.goal.is_monotone {
            self.report("measuring all attributes", 0, None);
            self.full_loss()?;
        }
        while self.loss > target.ceiling(self.full_loss.or(problem.goal.floor).unwrap_or(0.0))
            && self.chosen.len() < max_size
            && !self.chance.as_ref().is_some_and(Chance::has_given_up)
        {
            self.report("adding attributes", self.chosen.len(), None);
            let mut candidates = problem.outside(&self.chosen);
            let losses = match &mut self.chance {
                Some(chance) => chance.draw(&mut candidates, &mut *self.scorer)?,
                None => self.scorer.losses_with(&candidates)?,
            };
            let Some(best) = problem.first_best(&losses) else {
                break;
            };
            // Under a monotone measure all attributes do at least as well as the best candidate, so a
            // clear gain shows that the target is not yet reached.
            if self.loss <= problem.goal.with_slack(target.ceiling(losses[best]))
                && self.loss <= target.ceiling(self.full_loss()?)
            {
                break;
            }
            let taken = match &mut self.chance {
                Some(chance) => chance.choose(problem, &*self.scorer, &self.chosen, &candidates, &losses)?,
                None => Some(best),
            };
            if let Some(place) = taken {
                self.add(Action::Add, candidates[place], Some(losses[place]))?;
            }
        }
        Ok(())
    }

    pub fn loss_without(&self, place: usize, ceiling: f64) -> Result<f64> {
        self.scorer.loss_within(&without(&self.chosen, place..place + 1), ceiling)
    }

    /// Drops what the target can do without, last added first, but for the first `kept`.
    fn prune(&mut self, kept: usize, ceiling: f64) -> Result<()> {
        let last_is_needed =
            self.steps.last().is_some_and(|step| step.action == Action::Add && step.loss_before > ceiling);
        let mut end = self.chosen.len() - usize::from(last_is_needed);
        loop {
            let before = self.chosen.len();
            for place in (kept..end).rev() {
                self.report("dropping attributes", end - place - 1, Some(end - kept));
                let loss = self.loss_without(place, ceiling)?;
                if loss <= ceiling {
                    self.remove(place, loss);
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
