//! Each row's membership in the approximations of a class, of a fuzzy set, or of the whole decision.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Around, Slots, Space};
use crate::granularity::{Granules, Model, Verdict};
use crate::relation::{Granule, Places, Subject};
use crate::runtime::{Error, Listed, Result};
use crate::table::Table;

/// Two memberships for each row: in the lower and upper approximation, or in the positive and boundary region.
pub type Approximation = [Memberships; 2];

pub enum Memberships {
    Crisp(Vec<bool>),
    Graded(Vec<f64>),
}

/// [`Memberships`] that threads fill in.
enum Filling {
    Crisp(Vec<AtomicBool>),
    Graded(Slots),
}

impl Filling {
    fn new(is_graded: bool, start: impl Iterator<Item = bool>) -> Self {
        if is_graded {
            Self::Graded(Slots::new(start.map(f64::from)))
        } else {
            Self::Crisp(start.map(AtomicBool::new).listed())
        }
    }

    fn set(&self, row: usize, membership: f64) {
        match self {
            Self::Crisp(rows) => rows[row].store(membership > 0.0, Ordering::Relaxed),
            Self::Graded(rows) => rows.set(row, membership),
        }
    }

    fn finish(self) -> Memberships {
        match self {
            Self::Crisp(rows) => Memberships::Crisp(rows.into_iter().map(AtomicBool::into_inner).collect()),
            Self::Graded(rows) => Memberships::Graded(rows.finish()),
        }
    }
}

/// Working memory for judging granules.
struct Judge {
    places: Places,
    counts: Vec<f64>,
    nearest: Vec<f64>,
    verdicts: Vec<Verdict<f64>>,
}

impl Judge {
    fn new(table: &Table) -> Self {
        let (counts, nearest, verdicts) = Default::default();
        Self { places: Places::new(table.decision.class_count), counts, nearest, verdicts }
    }

    fn judge(&mut self, table: &Table, model: Model, around: Around) {
        let Self { places, counts, nearest, verdicts } = self;
        places.classes.clear();
        counts.clear();
        nearest.clear();
        for (row, similarity) in around.members() {
            let place = places.of(table.member(row).class);
            if place == counts.len() {
                counts.push(0.0);
                nearest.push(0.0);
            }
            counts[place] += similarity * table.weights().mass(row) as f64;
            nearest[place] = similarity.max(nearest[place]);
        }
        model.verdicts(
            &Granule { classes: &places.classes, counts, nearest: Some(nearest), subject: Subject::Block },
            verdicts,
        );
    }
}

impl Space<'_> {
    fn is_graded(&self) -> bool {
        self.geometry.as_ref().is_some_and(|geometry| geometry.granules() != Granules::Overlapping)
    }

    /// The lower and upper approximation of a class.
    pub fn of_class(&self, model: Model, class: u32) -> Result<Approximation> {
        let table = self.table;
        let in_class =
            || Filling::new(self.is_graded(), table.decision.classes.iter().map(|&own| own == class));
        let (lower, upper) = (in_class(), in_class());
        self.each_granule(
            false,
            || Judge::new(table),
            |judge, around| {
                judge.judge(table, model, around);
                let place = judge.places.classes.iter().position(|&found| found == class);
                let verdict = place.map_or(Verdict { lower: 0.0, upper: 0.0 }, |place| judge.verdicts[place]);
                for &row in around.subjects {
                    let is_admitted = model.admits_other_classes() || table.member(row).class == class;
                    lower.set(row as usize, verdict.lower * f64::from(is_admitted));
                    upper.set(row as usize, verdict.upper);
                }
                Ok(())
            },
        )?;
        Ok([lower.finish(), upper.finish()])
    }

    /// The positive and the boundary region of the whole decision. They may overlap.
    pub fn of_decision(&self, model: Model) -> Result<Approximation> {
        let table = self.table;
        let [positive, boundary] = [true, false]
            .map(|if_pure| Filling::new(self.is_graded(), std::iter::repeat_n(if_pure, table.rows())));
        self.each_granule(
            false,
            || Judge::new(table),
            |judge, around| {
                judge.judge(table, model, around);
                let (mut lower, mut doubt, mut uppers) = (0.0f64, 0.0f64, [0.0f64; 2]);
                for verdict in &judge.verdicts {
                    (lower, doubt) = (lower.max(verdict.lower), doubt.max(verdict.upper - verdict.lower));
                    uppers = [uppers[0].max(verdict.upper), uppers[1].max(uppers[0].min(verdict.upper))];
                }
                for &row in around.subjects {
                    if !model.admits_other_classes() {
                        // The row's own class has the greatest upper membership, through the row itself.
                        let own = judge.verdicts[judge.places.of(table.member(row).class)];
                        (lower, doubt) = (own.lower, uppers[1].max(own.upper - own.lower));
                    }
                    positive.set(row as usize, lower);
                    boundary.set(row as usize, doubt);
                }
                Ok(())
            },
        )?;
        Ok([positive.finish(), boundary.finish()])
    }

    /// The lower and upper approximation of a fuzzy set.
    pub fn of_fuzzy_set(&self, model: Model, memberships: &[f64]) -> Result<Approximation> {
        if model == Model::MaxDecision || memberships.len() != self.table.rows() {
            return Err(Error::Invalid(
                "a fuzzy set needs a membership for each row, and a model other than max-decision".into(),
            ));
        }
        let [lower, upper] =
            [(); 2].map(|()| Filling::new(true, std::iter::repeat_n(false, memberships.len())));
        self.each_granule(
            true,
            || (),
            |(), around| {
                let members =
                    around.members().map(|(row, similarity)| (row, similarity, memberships[row as usize]));
                let verdict = match model {
                    Model::Classical(logic) => members.fold(
                        Verdict { lower: 1.0f64, upper: 0.0f64 },
                        |all, (_, similarity, inside)| Verdict {
                            lower: all.lower.min(logic.implicator.implies(similarity, inside)),
                            upper: all.upper.max(logic.tnorm.and(similarity, inside)),
                        },
                    ),
                    Model::Probabilistic { alpha, beta } => {
                        let (part, size) =
                            members.fold((0.0, 0.0), |(part, size), (row, similarity, inside)| {
                                let mass = similarity * self.table.weights().mass(row) as f64;
                                (part + mass * inside, size + mass)
                            });
                        Verdict::by_share(part, size, alpha, beta)
                    }
                    Model::MaxDecision => unreachable!("refused above"),
                };
                for &row in around.subjects {
                    lower.set(row as usize, verdict.lower);
                    upper.set(row as usize, verdict.upper);
                }
                Ok(())
            },
        )?;
        Ok([lower.finish(), upper.finish()])
    }
}
