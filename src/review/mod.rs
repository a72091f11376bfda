//! Plain, serialisable, redacted data with its sentences: all that any output sees.

mod build;
mod comparison;
mod diff;
mod findings;
mod model;
mod query;
mod workspace;

pub use comparison::*;
pub use diff::*;
pub use findings::*;
pub use model::*;
pub use query::ChainStep;
pub use workspace::{Options, Workspace};

pub use crate::input::{
    InputError, InputFile, check_size, is_worth_entering, is_worth_keeping, is_worth_reading,
};
