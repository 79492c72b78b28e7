//! Counts and candidate scoring for neighborhood relations (Hu et al. 2008), and for the tolerance
//! relation (Kryszkiewicz 1998), which is the neighborhood of radius 0 where missing cells match all.
//!
//! On one attribute a row's neighbors are an interval of codes (`axis`). Over several they are found in an
//! `index`, and then counted for many candidates at once (`panel`). Where very many rows share
//! their neighbors, a sliding window is quicker (`sweep`). Relations that grade nearness are in `fuzzy`.

mod axis;
mod finder;
mod found;
mod fuzzy;
mod index;
mod kept;
mod metric;
pub mod nearest;
mod order;
mod owa;
mod panel;
mod rank;
mod rows;
mod scale;
mod scorer;
mod sweep;

use std::sync::OnceLock;

pub use axis::Axis;
pub use finder::{Finder, Visit};
pub use fuzzy::{Combine, Fuzzy, Similarity};
pub use owa::OwaScorer;
pub use scale::Scale;

use crate::granularity::Granules;
use crate::relation::{Loss, Scorer};
use crate::runtime::{Listed, Result, Runtime, copied, zeroed};
use crate::table::Table;

/// The radius is inclusive for numbers as typed: 0.4 − 0.3 is a hair above 0.1.
const REACH: f64 = 1.0 + 1e-9;

/// Which rows count as alike. With every radius 0 and no wild cells, it is equivalence.
#[derive(Clone)]
pub struct Relation {
    /// One for each attribute; 0 asks for equal values.
    pub radii: Vec<f64>,
    pub scale: Scale,
    /// Minkowski's p, from 1 up; infinity is Chebyshev.
    pub power: f64,
    pub missing_matches_any: bool,
    /// If given, gaps in radii are graded instead, and `power` plays no part.
    pub fuzzy: Option<Fuzzy>,
}

impl Relation {
    pub fn equivalence(attributes: usize) -> Self {
        Self {
            radii: zeroed(attributes),
            scale: Scale::None,
            power: f64::INFINITY,
            missing_matches_any: false,
            fuzzy: None,
        }
    }
}

/// A relation laid over a table.
pub struct Geometry<'a> {
    table: &'a Table,
    axes: Vec<Axis>,
    /// Where the gaps of a crisp relation add up over several attributes.
    metric: Option<metric::Metric>,
    /// Unless it comes to the same as a crisp relation.
    fuzzy: Option<Fuzzy>,
    /// Made as they are needed, and once for all the scorers.
    panels: OnceLock<Vec<OnceLock<panel::Panel>>>,
    fuzzy_panels: OnceLock<Vec<OnceLock<fuzzy::Panel>>>,
}

impl<'a> Geometry<'a> {
    /// Nothing where the relation is plainly equivalence, which needs no axes.
    pub fn new(table: &'a Table, relation: &Relation, runtime: &Runtime) -> Result<Option<Self>> {
        let attributes = || table.columns.iter().zip(relation.radii.iter().copied());
        let averages = relation.fuzzy.is_some_and(|fuzzy| fuzzy.combine == Combine::Mean);
        let is_graded = averages || relation.radii.iter().any(|&radius| radius > 0.0);
        if !is_graded && attributes().all(|(column, _)| !(column.has_missing && relation.missing_matches_any))
        {
            return Ok(None);
        }
        let relation = &Relation {
            radii: copied(&relation.radii),
            fuzzy: relation.fuzzy.filter(|_| is_graded),
            ..*relation
        };
        let cost = table.rows() * table.columns.len() * 8;
        let axes = runtime.map(cost, attributes(), |(column, radius)| {
            Ok(Axis::new(column, radius, relation, table.weights()))
        })?;
        let gaps_add_up = relation.power.is_finite()
            && relation.fuzzy.is_none()
            && axes.iter().filter(|axis| !axis.is_exact).count() > 1;
        let metric = gaps_add_up.then(|| metric::Metric::new(relation.power, &axes));
        let (panels, fuzzy_panels) = Default::default();
        Ok(Some(Self { table, axes, metric, fuzzy: relation.fuzzy, panels, fuzzy_panels }))
    }

    /// The same relation on `table`, each of whose columns has cells of the attribute in `sources`.
    pub fn over<'b>(&self, table: &'b Table, sources: &[usize]) -> Geometry<'b> {
        let parts = sources.iter().zip(&table.columns);
        let axes = parts.map(|(&source, part)| self.axes[source].narrowed(&self.table.columns[source], part));
        let (panels, fuzzy_panels) = Default::default();
        Geometry { table, axes: axes.listed(), metric: self.metric, fuzzy: self.fuzzy, panels, fuzzy_panels }
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// Whether rows are alike exactly if each attribute by itself finds them so.
    pub fn attributes_act_alone(&self) -> bool {
        self.fuzzy.is_none() && self.metric.is_none()
    }

    pub fn granules(&self) -> Granules {
        match self.fuzzy {
            Some(Fuzzy { combine: Combine::Mean, .. }) => Granules::Averaged,
            Some(_) => Granules::Fuzzy,
            None if self.axes.iter().all(|axis| axis.is_exact && axis.wild.is_none()) => Granules::Blocks,
            None => Granules::Overlapping,
        }
    }

    pub fn scorer(&'a self, loss: &'a dyn Loss, runtime: &'a Runtime) -> Box<dyn Scorer + 'a> {
        let widths = self.table.columns.iter().map(|column| column.width());
        if let Some(fuzzy) = self.fuzzy {
            Box::new(fuzzy::FuzzyScorer::new(self, fuzzy, loss, runtime))
        } else if widths.fold(self.table.decision.class_count, usize::max) < runtime.grain(1 << 16).max(8) {
            Box::new(scorer::Neighborhood::<u16>::new(self, loss, runtime))
        } else {
            Box::new(scorer::Neighborhood::<u32>::new(self, loss, runtime))
        }
    }

    fn adds_up(&self, attribute: usize) -> bool {
        self.metric.is_some() && !self.axes[attribute].is_exact
    }

    #[inline(always)]
    fn reach(&self, attribute: usize, row: u32) -> [u32; 2] {
        self.axes[attribute].reach[self.table.columns[attribute].code(row) as usize]
    }

    #[inline(always)]
    fn position(&self, attribute: usize, row: u32) -> f64 {
        self.axes[attribute].positions[self.table.columns[attribute].code(row) as usize]
    }
}
