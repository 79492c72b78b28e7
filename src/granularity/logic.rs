//! The connectives with which the classical model approximates fuzzy sets (Radzikowska and Kerre 2002).

use super::ROUNDING;
use super::amount::Amount;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Logic {
    pub tnorm: TNorm,
    pub implicator: Implicator,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TNorm {
    #[default]
    Min,
    Product,
    Lukasiewicz,
}

impl TNorm {
    pub const NAMED: [(&str, Self); 3] =
        [("min", Self::Min), ("product", Self::Product), ("lukasiewicz", Self::Lukasiewicz)];

    pub fn and(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Min => a.min(b),
            Self::Product => a * b,
            Self::Lukasiewicz => (b - (1.0 - a)).max(0.0),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Implicator {
    #[default]
    KleeneDienes,
    Lukasiewicz,
    Reichenbach,
    Godel,
    Goguen,
}

impl Implicator {
    pub const NAMED: [(&str, Self); 5] = [
        ("kleene-dienes", Self::KleeneDienes),
        ("lukasiewicz", Self::Lukasiewicz),
        ("reichenbach", Self::Reichenbach),
        ("godel", Self::Godel),
        ("goguen", Self::Goguen),
    ];

    pub fn implies(self, a: f64, b: f64) -> f64 {
        match self {
            Self::KleeneDienes => (1.0 - a).max(b),
            Self::Lukasiewicz => (1.0 - a + b).min(1.0),
            Self::Reichenbach => (1.0 - a + a * b).min(1.0),
            Self::Godel | Self::Goguen if a <= b * (1.0 + ROUNDING) => 1.0,
            Self::Godel => b,
            Self::Goguen => b / a,
        }
    }

    /// 1 − I(a, 0): how far a row of another class, this similar, keeps a row out of a lower approximation.
    #[inline(always)]
    pub(super) fn doubt<A: Amount>(self, a: A) -> A {
        if matches!(self, Self::Godel | Self::Goguen) { a.above(a.like(0.0)) } else { a.lesser(a.like(1.0)) }
    }
}
