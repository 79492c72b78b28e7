//! Models: from the counts of a granule to the approximations that it lies in.

use super::ROUNDING;
use super::amount::Amount;
use super::logic::Logic;
use crate::relation::{Granule, Subject};
use crate::runtime::Grow;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Model {
    Classical(Logic),
    /// 0 ≤ β ≤ α ≤ 1, and α > 0.
    Probabilistic {
        alpha: f64,
        beta: f64,
    },
    /// After Fan et al. 2018.
    MaxDecision,
}

impl Default for Model {
    fn default() -> Self {
        Self::Classical(Logic::default())
    }
}

/// The losses of a three-way decision (Yao 2010).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Risks {
    /// For accepting, deferring and rejecting: the loss for a row in the concept, and for one outside.
    pub losses: [[f64; 2]; 3],
    /// The only class that is decided on, if not all are.
    pub positive: Option<u32>,
}

impl Risks {
    /// The least risk, of a row that is in the concept with this probability.
    #[inline(always)]
    pub(super) fn least<A: Amount>(&self, probability: A) -> A {
        let (inside, outside) = (probability, probability.complement());
        let [accept, defer, reject] = &self.losses;
        (inside * accept[0] + outside * accept[1])
            .lesser(inside * defer[0] + outside * defer[1])
            .lesser(inside * reject[0] + outside * reject[1])
    }

    /// The size that a least risk can have. It ignores a loss so great that its action is all but forbidden.
    pub(super) fn unit(&self) -> f64 {
        let safest =
            self.losses.iter().map(|[inside, outside]| inside.max(*outside)).fold(f64::MAX, f64::min);
        self.of_certainty().iter().fold(safest.abs().max(1e-300), |most, loss| loss.abs().max(most))
    }

    /// The loss of deciding rightly on a row in the concept, and on one outside.
    pub(super) fn of_certainty(&self) -> [f64; 2] {
        [self.losses[0][0], self.losses[2][1]]
    }
}

/// The memberships of a granule's subject in the approximations of one class.
#[derive(Clone, Copy)]
pub struct Verdict<A> {
    /// See [`Model::admits_other_classes`].
    pub lower: A,
    pub upper: A,
}

/// A granule with what all its classes' verdicts hang on.
pub(super) struct Survey<'a, T, A, R> {
    granule: &'a Granule<'a, T>,
    read: R,
    pub size: A,
    pub largest: A,
    second_largest: A,
    second_nearest: A,
}

impl<'a, T, A: Amount, R: Fn(&T) -> A> Survey<'a, T, A, R> {
    #[inline(always)]
    pub fn new(granule: &'a Granule<'a, T>, read: R) -> Self {
        let zero = read(&granule.counts[0]).like(0.0);
        let mut survey =
            Self { granule, read, size: zero, largest: zero, second_largest: zero, second_nearest: zero };
        let mut nearest = zero;
        for place in 0..granule.classes.len() {
            let (count, near) = (survey.count(place), survey.nearest(place));
            survey.size = survey.size + count;
            survey.second_largest = survey.second_largest.greater(survey.largest.lesser(count));
            survey.largest = survey.largest.greater(count);
            survey.second_nearest = survey.second_nearest.greater(nearest.lesser(near));
            nearest = nearest.greater(near);
        }
        survey
    }

    #[inline(always)]
    pub fn count(&self, place: usize) -> A {
        (self.read)(&self.granule.counts[place])
    }

    #[inline(always)]
    fn nearest(&self, place: usize) -> A {
        match self.granule.nearest {
            Some(nearest) => (self.read)(&nearest[place]),
            // No row has a mass under 1.
            None => self.count(place).lesser(self.size.like(1.0)),
        }
    }

    /// The mass of the subject.
    #[inline(always)]
    pub fn rows(&self) -> A {
        match self.granule.subject {
            Subject::Block => self.size,
            Subject::Rows { mass, .. } => self.size.like(mass),
        }
    }

    /// The mass of the subject's rows of one class.
    #[inline(always)]
    pub fn rows_at(&self, place: usize) -> A {
        match self.granule.subject {
            Subject::Block => self.count(place),
            Subject::Rows { place: own, mass } => self.size.like(if own == place { mass } else { 0.0 }),
        }
    }
}

impl Model {
    /// If not, [`Verdict::lower`] holds for the rows of that class alone, and is 0 for the others.
    pub fn admits_other_classes(self) -> bool {
        matches!(self, Self::Probabilistic { .. })
    }

    /// The verdict on each class of `granule`.
    pub fn verdicts(self, granule: &Granule<f64>, verdicts: &mut Vec<Verdict<f64>>) {
        let survey = Survey::new(granule, |&count| count);
        verdicts.clear();
        verdicts.add_all((0..granule.classes.len()).map(|place| self.verdict(&survey, place)));
    }

    #[inline(always)]
    pub(super) fn verdict<T, A: Amount, R: Fn(&T) -> A>(
        self,
        survey: &Survey<T, A, R>,
        place: usize,
    ) -> Verdict<A> {
        let lower = match self {
            // A row's nearest class is its own, through itself.
            Self::Classical(logic) => logic.implicator.doubt(survey.second_nearest).complement(),
            Self::MaxDecision => survey.count(place).above(survey.second_largest * (1.0 + ROUNDING)),
            Self::Probabilistic { alpha, beta } => {
                return Verdict::by_share(survey.count(place), survey.size, alpha, beta);
            }
        };
        Verdict { lower, upper: survey.nearest(place) }
    }
}

impl<A: Amount> Verdict<A> {
    /// On a set, crisp or fuzzy, that holds `part` of a granule's `size`.
    #[inline(always)]
    pub fn by_share(part: A, size: A, alpha: f64, beta: f64) -> Self {
        let lower = part.above(size * (alpha - ROUNDING).max(alpha / 2.0));
        Self { lower, upper: lower.greater(part.above(size * (beta + ROUNDING).min(beta * 2.0))) }
    }
}
