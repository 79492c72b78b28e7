//! The core of roughrs. Each module imports only from those listed after it.
//!
//! - `bindings`: PyO3, behind the `python` feature
//! - [`reduction`]: the search, and questions about subsets of attributes
//! - [`space`]: the granule, counts and approximations of each row
//! - [`neighborhood`]: counts and candidate scoring for neighborhood, tolerance and fuzzy relations
//! - [`granularity`]: models and measures, from class counts
//! - [`relation`]: partitions, their refinement and candidate scoring
//! - [`table`]: encoded columns, classes and weights
//! - [`runtime`]: threads, vector level, interruption and errors

#![forbid(unsafe_code)]

#[cfg(feature = "python")]
mod bindings;
pub mod granularity;
pub mod neighborhood;
pub mod reduction;
pub mod relation;
pub mod runtime;
pub mod space;
pub mod table;
