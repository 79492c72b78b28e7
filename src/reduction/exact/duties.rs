//! Which pairs of rows a reduct must tell apart, and which attributes do so.

use super::Meter;
use super::clauses::words_for;
use super::labels::labelled_blocks;
use crate::granularity::{Granules, Measure, Model, Objective};
use crate::neighborhood::{Finder, Geometry, Visit};
use crate::reduction::Problem;
use crate::runtime::{Error, Listed, Result, zeroed};
use crate::table::{Member, Table, with_codes};

/// What a subset must keep for a measure to stay as it is under all attributes.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Each row's class shares.
    Shares,
    /// Every pair of rows of different classes that is apart.
    Pairs,
    /// Every pure granule.
    Purity,
    /// Pairs of rows settle the measure only if all granules are pure.
    Consistency,
}

impl Form {
    fn of(Objective { measure, model, .. }: Objective) -> Result<Self> {
        use Measure::*;
        let is_classical = match model {
            Model::Classical(_) => true,
            Model::Probabilistic { alpha, beta } => alpha == 1.0 && beta == 0.0,
            Model::MaxDecision => matches!(measure, BoundaryRoughness | MixedUncertainty),
        };
        match measure {
            Entropy | Gini => Ok(Self::Shares),
            Granularity => Ok(Self::Pairs),
            MajorityGranularity | Cost => Err(refusal(measure, "", "use dependency or granularity")),
            _ if !is_classical => {
                Err(refusal(measure, " under this `model`", "leave the model out, or use granularity"))
            }
            Dependency | Coverage | BalancedCoverage | BoundaryRoughness => Ok(Self::Purity),
            _ => Ok(Self::Consistency),
        }
    }
}

fn refusal(measure: Measure, when: &str, way_out: &str) -> Error {
    let name = Measure::NAMED.iter().find(|(_, named)| *named == measure).map_or("", |(name, _)| name);
    Error::Invalid(format!(
        "exact reducts need a measure that pairs of rows settle, and {name} is not one{when}; \
         {way_out} as the `measure`"
    ))
}

/// Two members must be told apart if their classes differ, either is a subject, and some attribute can.
pub struct Duties<'a> {
    pub table: &'a Table,
    /// Nothing under equivalence, where the members stand for blocks. Otherwise they are all the rows.
    pub geometry: Option<&'a Geometry<'a>>,
    pub members: Vec<Member>,
    /// The rows that are no subjects, since their granules can never be pure. Empty if there are none.
    lost: Vec<bool>,
    /// Whether no attribute tells apart some pair that would otherwise matter.
    has_inseparable: bool,
}

impl<'a> Duties<'a> {
    pub fn new(problem: &'a Problem<'a>, objective: Objective, meter: &Meter) -> Result<Self> {
        let (table, form) = (problem.table, Form::of(objective)?);
        let geometry = problem.geometry.as_ref().filter(|geometry| geometry.granules() != Granules::Blocks);
        let inconsistent = || {
            let when = " where all attributes together leave rows of different classes alike";
            Err(refusal(objective.measure, when, "use dependency or granularity"))
        };
        meter.runtime.report("measuring all attributes", 0, None);
        meter.spend(table.rows() * (table.columns.len() + 16))?;
        let Some(geometry) = geometry else {
            let (members, is_consistent) = labelled_blocks(table, form, meter.runtime)?;
            if form == Form::Consistency && !is_consistent {
                return inconsistent();
            }
            return Ok(Self { table, geometry: None, members, lost: Vec::new(), has_inseparable: false });
        };
        if !geometry.attributes_act_alone() {
            return Err(Error::Invalid(
                "exact reducts need single attributes to tell rows apart, which they do not where gaps add up \
                 or are graded. Use Neighborhood as the `relation`, with chebyshev as the `metric` and \
                 dependency as the `measure`"
                    .into(),
            ));
        }
        let members = (0..table.rows() as u32).map(|row| table.member(row)).listed();
        let mut lost = mixed_granules(geometry, &members, &problem.attributes(), meter)?;
        let is_consistent = !lost.contains(&true);
        if matches!(form, Form::Shares | Form::Consistency) && !is_consistent {
            return inconsistent();
        }
        let has_inseparable = form == Form::Pairs && !is_consistent;
        if form != Form::Purity {
            lost.clear();
        }
        Ok(Self { table, geometry: Some(geometry), members, lost, has_inseparable })
    }

    pub fn attributes(&self) -> usize {
        self.table.columns.len()
    }

    pub fn is_subject(&self, row: u32) -> bool {
        self.lost.get(row as usize) != Some(&true)
    }

    /// Whether the pair matters, and `subject` is the one of the two that answers for it.
    #[inline]
    pub fn binds(&self, subject: Member, other: Member) -> bool {
        subject.class != other.class
            && (subject.row < other.row || !self.is_subject(other.row))
            && (!self.has_inseparable || self.are_separable([subject.row, other.row]))
    }

    fn are_separable(&self, pair: [u32; 2]) -> bool {
        (0..self.attributes()).any(|attribute| {
            let mut found = false;
            self.compare(attribute, &[pair], |_, is_apart| found = is_apart);
            found
        })
    }

    /// Calls `visit` with the place of each pair, and whether `attribute` tells it apart.
    #[inline]
    pub fn compare(&self, attribute: usize, pairs: &[[u32; 2]], mut visit: impl FnMut(usize, bool)) {
        let axis = self.geometry.map(|geometry| &geometry.axes()[attribute]);
        with_codes!(self.table.columns[attribute], codes => {
            let code = |row: u32| u32::from(codes[row as usize]);
            let pairs = pairs.iter().map(|&[a, b]| [code(a), code(b)]).enumerate();
            match axis {
                None => pairs.for_each(|(place, [a, b])| visit(place, a != b)),
                Some(axis) => pairs.for_each(|(place, [a, b])| {
                    let [first, last] = axis.reach[a as usize];
                    visit(place, ((b < first) | (b > last)) & (Some(b) != axis.wild));
                }),
            }
        });
    }

    /// The clause of each pair, one after another.
    pub fn clauses(&self, pairs: &[[u32; 2]]) -> Vec<u64> {
        let words = words_for(self.attributes());
        let mut bits: Vec<u64> = zeroed(pairs.len() * words);
        for attribute in 0..self.attributes() {
            self.compare(attribute, pairs, |place, is_apart| {
                bits[place * words + attribute / 64] |= u64::from(is_apart) << (attribute % 64);
            });
        }
        bits
    }
}

/// For each of `members`, which are all the rows, whether it has a neighbor of another class.
fn mixed_granules(
    geometry: &Geometry,
    members: &[Member],
    all: &[usize],
    meter: &Meter,
) -> Result<Vec<bool>> {
    let runtime = meter.runtime;
    let finder = Finder::new(geometry, all, members.len(), runtime)?;
    let lots = runtime.map(members.len() * 300, members.chunks(runtime.grain(64)), |lot| {
        let mut visit = Visit::default();
        let is_mixed = |member: &Member| {
            finder.find(*member, &mut visit);
            meter.spend(query_steps(members.len(), &visit))?;
            Ok(visit.rows.iter().any(|&row| members[row as usize].class != member.class))
        };
        lot.iter().map(is_mixed).collect::<Result<Vec<_>>>()
    })?;
    Ok(lots.into_iter().flatten().listed())
}

/// A guess at what finding one granule took.
pub fn query_steps(rows: usize, visit: &Visit) -> usize {
    200 + rows / 16 + 4 * visit.rows.len()
}
