//! Row weights as whole *masses*, so that counts are exact and the same in any order of adding.

use crate::runtime::{Error, Listed, Result, copied, filled};

/// The most rows that whole weights stand for, so that sums of counts stay finite.
const MOST_ROWS: f64 = 1e300;

pub struct Weights {
    /// Each row's mass, unless they are all 1.
    masses: Option<Vec<i64>>,
    pub total: i64,
    /// Whether all rows of a class weigh the same, so that counting rows is enough.
    pub even_within_classes: bool,
    /// How many rows the table stands for: the sum of whole weights, else its own number of rows.
    pub sample_size: f64,
    /// Powers of two that together turn a mass back into a weight. One alone might overflow.
    units: [f64; 2],
}

/// Turns weights into masses. Scaling by powers of two keeps whole weights exact. The total ends just under 2^62.
pub struct MassScale {
    near_one: f64,
    scale: f64,
}

impl MassScale {
    /// `total` adds the weights up as it sees them through a function, which keeps the sum finite.
    pub fn new(heaviest: f64, total: impl FnOnce(&dyn Fn(f64) -> f64) -> f64) -> Self {
        let near_one = 2f64.powi(-(heaviest.log2() / 2.0) as i32);
        let total = total(&|weight| weight * near_one * near_one);
        Self { near_one, scale: 2f64.powi(61 - total.log2().floor() as i32) }
    }

    pub fn mass(&self, weight: f64) -> i64 {
        ((weight * self.near_one * self.near_one * self.scale).round() as i64).max(1)
    }
}

impl Weights {
    pub(super) fn new(weights: Option<&[f64]>, classes: &[u32], class_count: usize) -> Result<Self> {
        let rows = classes.len();
        let Some(weights) = weights else {
            return Ok(Self::of_masses(None, classes, class_count));
        };
        if weights.len() != rows || !weights.iter().all(|&weight| weight > 0.0 && weight.is_finite()) {
            return Err(Error::Invalid("weights must be one positive, finite number for each row".into()));
        }
        let heaviest = weights.iter().copied().fold(0.0, f64::max);
        let scale = MassScale::new(heaviest, |shrunk| weights.iter().copied().map(shrunk).sum());
        let masses = weights.iter().map(|&weight| scale.mass(weight)).listed();
        let whole = weights.iter().all(|weight| weight.fract() == 0.0);
        Ok(Self {
            sample_size: if whole { weights.iter().sum::<f64>().min(MOST_ROWS) } else { rows as f64 },
            units: [1.0 / (scale.scale * scale.near_one), 1.0 / scale.near_one],
            ..Self::of_masses(Some(masses), classes, class_count)
        })
    }

    pub(super) fn of_masses(masses: Option<Vec<i64>>, classes: &[u32], class_count: usize) -> Self {
        let mut class_mass = filled(None, if masses.is_some() { class_count } else { 0 });
        let even_within_classes = classes
            .iter()
            .zip(masses.iter().flatten())
            .all(|(&class, &mass)| *class_mass[class as usize].get_or_insert(mass) == mass);
        Self {
            total: masses.as_ref().map_or(classes.len() as i64, |masses| masses.iter().sum()),
            masses,
            even_within_classes,
            sample_size: classes.len() as f64,
            units: [1.0; 2],
        }
    }

    pub(super) fn in_shares(&self) -> Self {
        Self { masses: self.masses.as_deref().map(copied), units: [1.0 / self.total as f64, 1.0], ..*self }
    }

    #[inline(always)]
    pub fn mass(&self, row: u32) -> i64 {
        self.masses.as_ref().map_or(1, |masses| masses[row as usize])
    }

    #[inline(always)]
    pub fn of_mass(&self, mass: f64) -> f64 {
        mass * self.units[0] * self.units[1]
    }

    /// The mass of any row, if they are all alike.
    #[inline(always)]
    pub fn common_mass(&self) -> Option<i64> {
        self.masses.is_none().then_some(1)
    }

    /// The mass of any row in the class of `row`, if they are all alike.
    #[inline(always)]
    pub fn common_mass_in_class_of(&self, row: u32) -> Option<i64> {
        self.even_within_classes.then(|| self.mass(row))
    }
}
