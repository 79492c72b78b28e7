//! Each measure's formula, as terms that add up over rows and a loss made from their sums.
//!
//! A term is what a row adds beyond what it would with a pure granule, which is why such rows can be skipped.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

use super::amount::Amount;
use super::log::log2_of_one_plus_ratio;
use super::measure::{Goal, Granules, Measure, Objective};
use super::model::{Model, Risks, Survey, Verdict};
use super::{Implicator, ROUNDING};
use crate::relation::{Cells, Demands, Granule, Lanes, Loss, Needs, Tallies, Tally};
use crate::runtime::{Error, Listed, Result, Runtime};

/// Self-information keeps two sums for each class and candidate.
const MAX_SELF_INFORMATION_CLASSES: usize = 10_000;

/// An objective on the classes of one table.
pub struct Terms {
    objective: Objective,
    granules: Granules,
    demands: Demands,
    /// Brings the total mass to at most 1, as a tally needs. A power of two, so whole counts stay exact.
    scale: f64,
    /// A further power of two, for terms that add up over the classes too, or have a size of their own.
    shrink: f64,
    /// Both times `scale`.
    total: f64,
    class_sizes: Vec<f64>,
    level: Level,
}

impl Terms {
    /// A class of mass 0 takes no part.
    pub fn new(
        objective: Objective,
        granules: Granules,
        class_masses: &[i64],
        runtime: &Runtime,
    ) -> Result<Self> {
        let Objective { measure, risks, .. } = objective;
        if measure.is_self_information() && class_masses.len() > MAX_SELF_INFORMATION_CLASSES {
            return Err(Error::Invalid(format!(
                "self-information takes up to {MAX_SELF_INFORMATION_CLASSES} classes, and there are {}; \
                 choose another `measure`, such as roughness",
                class_masses.len()
            )));
        }
        if measure == Measure::Cost && risks.is_none() {
            return Err(Error::Invalid(
                "cost needs the loss of each decision; pass Losses as the `model`".into(),
            ));
        }
        let total: i64 = class_masses.iter().sum();
        let scale = 1.0 / (total as u64).next_power_of_two() as f64;
        let mut shrink = (8.0 / class_masses.len().next_power_of_two() as f64).min(1.0);
        if let Some(risks) = risks.filter(|_| measure == Measure::Cost) {
            shrink /= 2f64.powi(risks.unit().log2().ceil() as i32);
        }
        Ok(Self {
            objective,
            granules,
            demands: demands(objective, granules, class_masses),
            scale,
            shrink,
            total: total as f64 * scale,
            class_sizes: class_masses.iter().map(|&mass| mass as f64 * scale).listed(),
            level: runtime.level,
        })
    }

    /// `rows` is how many the table stands for.
    pub fn goal(&self, rows: f64) -> Goal {
        Goal::new(self.objective, self.granules, self.loss(&vec![Tally::default(); self.demands.sums]), rows)
    }

    /// Whether sums made for `other`, on a table that has since changed, mean the same here.
    pub fn shares_sums_with(&self, other: &Self) -> bool {
        (self.scale, self.shrink, &self.demands) == (other.scale, other.shrink, &other.demands)
    }

    /// Hands `add` each term of a granule, with the number of its sum.
    #[inline(always)]
    fn terms<T, A: Amount>(
        &self,
        granule: &Granule<T>,
        read: impl Fn(&T) -> A,
        mut add: impl FnMut(usize, A),
    ) {
        use Measure::*;
        let Objective { measure, model, risks } = self.objective;
        let survey = Survey::new(granule, read);
        let (rows, zero) = (survey.rows() * self.scale, survey.size.like(0.0));
        let (mut greatest, mut first, mut second) = (zero, zero, zero);
        for (place, &class) in granule.classes.iter().enumerate() {
            let own_rows = survey.rows_at(place) * self.scale;
            let verdict = model.verdict(&survey, place);
            let lower = verdict.lower * if model.admits_other_classes() { rows } else { own_rows };
            let upper = verdict.upper * rows;
            match (measure, &risks) {
                (Dependency, _) => greatest = greatest.greater(lower),
                (Coverage | BalancedCoverage, _) => {
                    first = first + own_rows * self.demands.stake(class) * verdict.lower.complement();
                }
                (Roughness, _) => (first, second) = (first + (upper - lower), second + (upper - own_rows)),
                (BoundaryRoughness | MixedUncertainty, _) => greatest = greatest.greater(upper - lower),
                (SelfInformation | SelfInformationLower | SelfInformationUpper | SelfInformationSum, _) => {
                    add(2 * class as usize, own_rows - lower);
                    add(2 * class as usize + 1, upper - own_rows);
                }
                (Cost, Some(risks)) if risks.positive.is_none_or(|positive| positive == class) => {
                    let least = risks.least(survey.count(place) / survey.size.greater(zero.like(1.0)));
                    let [inside, outside] = risks.of_certainty();
                    first = first + own_rows * (least + -inside) + (rows - own_rows) * (least + -outside);
                }
                _ => {}
            }
        }
        match measure {
            Dependency => add(0, rows - greatest),
            Coverage | BalancedCoverage => add(0, first),
            BoundaryRoughness => add(0, greatest),
            Cost => add(0, first * self.shrink),
            Roughness => {
                add(0, first * self.shrink);
                add(1, second * self.shrink);
            }
            MajorityGranularity | MixedUncertainty => {
                add(0, rows * (survey.largest * self.scale));
                add(1, greatest);
            }
            _ => {}
        }
    }

    fn self_information(&self, sums: &[Tally]) -> f64 {
        // f(p) = −(1 − p) ln p for p = part / whole, from their gap, which is known more exactly.
        let information = |gap: f64, whole: f64| {
            let lack = if whole > 0.0 { gap / whole } else { 1.0 }.clamp(0.0, 1.0 - 1e-5);
            -lack * if lack < 0.5 { (-lack).ln_1p() } else { (1.0 - lack).max(1e-5).ln() }
        };
        let of_class = |(&size, sums): (&f64, &[Tally])| {
            let (short, over) = (sums[0].value(), sums[1].value());
            let upper = if size + over > ROUNDING * size { size + over } else { 0.0 };
            match self.objective.measure {
                Measure::SelfInformation => information((sums[0] + sums[1]).value(), upper),
                Measure::SelfInformationLower => information(short, size),
                Measure::SelfInformationUpper => information(over, upper),
                _ => information(short, size) + information(over, upper),
            }
        };
        self.class_sizes.iter().zip(sums.chunks(2)).filter(|(size, _)| **size > 0.0).map(of_class).sum()
    }

    /// The cost where every row's class is certain.
    fn least_cost(&self, risks: &Risks) -> f64 {
        let [inside, outside] = risks.of_certainty();
        let (share_inside, classes) = match risks.positive {
            Some(class) => (self.class_sizes[class as usize] / self.total, 1),
            None => (1.0, self.class_sizes.iter().filter(|&&size| size > 0.0).count()),
        };
        share_inside * inside + (classes as f64 - share_inside) * outside
    }
}

fn demands(objective: Objective, granules: Granules, class_masses: &[i64]) -> Demands {
    use Measure::*;
    let Objective { measure, model, .. } = objective;
    let is_crisp = matches!(granules, Granules::Blocks | Granules::Overlapping);
    let needs = match (measure, model) {
        (Entropy | Granularity | Gini, _) | (Coverage | BalancedCoverage, Model::Probabilistic { .. }) => {
            Needs::OwnClass
        }
        (Dependency | Coverage | BalancedCoverage | BoundaryRoughness, Model::Classical(_)) => Needs::Purity,
        (BoundaryRoughness, Model::MaxDecision) if is_crisp => Needs::Purity,
        _ => Needs::EveryClass,
    };
    let stakes = (measure == BalancedCoverage).then(|| {
        let classes = class_masses.iter().filter(|&&mass| mass > 0).count();
        let even_share = class_masses.iter().sum::<i64>() as f64 / classes as f64;
        class_masses.iter().map(|&mass| even_share / mass.max(1) as f64).listed()
    });
    let by_majority = matches!(measure, MajorityGranularity | MixedUncertainty);
    let is_classical = matches!(model, Model::Classical(_));
    Demands {
        needs,
        sums: if measure.is_self_information() {
            2 * class_masses.len()
        } else {
            1 + usize::from(by_majority || measure == Roughness)
        },
        skips_pure: !by_majority,
        stakes,
        reads_counts: !is_classical || !measure.hangs_on_model() || by_majority || measure == Cost,
        reads_nearest: measure.hangs_on_model()
            && measure != Cost
            && !model.admits_other_classes()
            && (is_classical || !measure.higher_is_better()),
    }
}

impl Loss for Terms {
    fn demands(&self) -> &Demands {
        &self.demands
    }

    fn add_cells(&self, cells: &Cells, lanes: usize, sum: &mut Tallies) {
        dispatch!(self.level, simd => add_cells(simd, self, cells, lanes, sum));
    }

    fn add_granule(&self, granule: &Granule<f64>, sums: &mut [Tally]) {
        self.terms(granule, |&count| count, |sum, term| sums[sum] = sums[sum] + Tally::of(term));
    }

    fn add_granules(&self, granules: &Granule<Lanes>, lanes: usize, sums: &mut [Tallies]) {
        dispatch!(self.level, simd => add_granules(simd, self, granules, lanes, sums));
    }

    fn loss(&self, sums: &[Tally]) -> f64 {
        let mean = |sum: usize| sums[sum].value() / self.total;
        match (self.objective.measure, &self.objective.risks) {
            (measure, _) if measure.is_self_information() => self.self_information(sums),
            (Measure::Granularity | Measure::MajorityGranularity, _) => mean(0) / self.total,
            (Measure::MixedUncertainty, _) => mean(0) / self.total * mean(1),
            (Measure::Roughness, _) => {
                let upper = self.shrink + mean(1);
                if upper > ROUNDING * self.shrink { (mean(0) / upper).min(1.0) } else { 0.0 }
            }
            (Measure::Cost, Some(risks)) => self.least_cost(risks) + mean(0) / self.shrink,
            _ => mean(0),
        }
    }
}

#[simd]
fn add_cells<S: Simd>(simd: S, terms: &Terms, cells: &Cells, lanes: usize, sum: &mut Tallies) {
    for first in (0..lanes).step_by(8) {
        let eight = first..first + 8;
        let rows = f64x8::from_slice(simd, &cells.rows[eight.clone()]);
        // An empty lane has no rows, but its term must still be finite.
        let own = f64x8::from_slice(simd, &cells.counts[0][eight.clone()]).max(1.0);
        let other = f64x8::from_slice(simd, &cells.counts[1][eight]);
        let term = match (terms.objective.measure, terms.objective.model) {
            (Measure::Entropy, _) => log2_of_one_plus_ratio(other, own),
            (Measure::Granularity, _) => other * terms.scale,
            (Measure::Gini, _) => other / (own + other),
            (_, Model::Classical(logic)) => logic.implicator.doubt(other),
            (_, Model::Probabilistic { alpha, beta }) => {
                Verdict::by_share(own, own + other, alpha, beta).lower.complement()
            }
            (_, Model::MaxDecision) => Implicator::default().doubt(other),
        };
        sum.add(simd, first, term * (rows * terms.scale));
    }
}

#[simd]
fn add_granules<S: Simd>(
    simd: S,
    terms: &Terms,
    granules: &Granule<Lanes>,
    lanes: usize,
    sums: &mut [Tallies],
) {
    for first in (0..lanes).step_by(8) {
        terms.terms(
            granules,
            #[inline(always)]
            |lanes| f64x8::from_slice(simd, &lanes[first..first + 8]),
            #[inline(always)]
            |sum, term| sums[sum].add(simd, first, term),
        );
    }
}
