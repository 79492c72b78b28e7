//! Fuzzy relations (Jensen and Shen 2009).
//!
//! The similarity of two rows starts at 1 and falls with each attribute (`kernel`), so that over a box of rows it
//! has a bound, and a tree of boxes finds the rows that matter (`tree`, `search`). A pass over the rows (`round`)
//! weighs these for many candidates at once (`panel`) into granules (`gather`): as they are found, if only the
//! nearest count, or else from lists that all candidates share (`list`). On one attribute alone, the rows that
//! matter are next in line (`line`, `rail`). `witness` spares most passes when attributes are dropped.

mod gather;
mod kernel;
mod line;
mod list;
mod panel;
mod rail;
mod round;
mod scorer;
mod search;
mod tree;
mod witness;

pub(super) use kernel::{Form, Kernel, above, in_each_form};
pub(super) use panel::Panel;
pub(super) use scorer::FuzzyScorer;
pub(super) use search::{Visitor, Walk, search};
pub(super) use tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fuzzy {
    pub similarity: Similarity,
    pub combine: Combine,
}

/// From a scaled gap on one attribute to a similarity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Similarity {
    Linear,
    Gaussian,
}

impl Similarity {
    pub const NAMED: [(&str, Self); 2] = [("linear", Self::Linear), ("gaussian", Self::Gaussian)];

    /// A gap at which the similarity is safely 0, in floats.
    pub(super) fn horizon(self) -> f64 {
        if self == Self::Linear { 2.0 } else { 40.0 }
    }
}

/// From the similarities on several attributes to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Combine {
    Lukasiewicz,
    Min,
    Product,
    Mean,
}

impl Combine {
    pub const NAMED: [(&str, Self); 4] = [
        ("lukasiewicz", Self::Lukasiewicz),
        ("min", Self::Min),
        ("product", Self::Product),
        ("mean", Self::Mean),
    ];
}
