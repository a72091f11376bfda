//! Plain, redacted data with its sentences: all that any output sees.

mod build;
mod comparison;
mod diff;
mod findings;
mod model;
mod query;

pub use build::Options;
pub use comparison::*;
pub use diff::*;
pub use findings::*;
pub use model::*;
pub use query::ChainStep;
