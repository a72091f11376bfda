//! Plain, redacted data with its sentences: all that any output sees.

mod acceptance;
mod accepting;
mod answer;
mod build;
mod chain;
mod comparison;
mod diff;
mod edits;
mod findings;
mod ids;
mod model;
mod names;
mod note;
mod query;
mod relatedness;
mod stakes;

pub use acceptance::Acceptance;
pub use accepting::{AcceptanceRule, Accepted, DANGER, UNRELATED, instance_kinds};
pub use answer::{Confidence, Outcome, answer_and_rest, doubt_notice};
pub use build::Options;
pub use chain::{ChainStep, Followers, Reached};
pub use comparison::{Compared, Comparison, Status};
pub use diff::{Content, Diff, DiffLine, Mark, Role};
pub use edits::*;
pub use findings::*;
pub use ids::*;
pub use model::*;
pub use names::in_module;
pub use note::{Note, Place};
pub use stakes::Question;
