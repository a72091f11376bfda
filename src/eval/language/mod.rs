//! The configuration language: its values, operators and functions. It knows nothing of plans.
//!
//! What it cannot run is opaque, never guessed. A result's trace holds everything that could
//! have changed the result. One thing is assumed: where the input does not tell a value's type, as
//! of a null in a plan, that type does not make the expression fail.

mod budget;
mod collection;
mod conform;
mod equality;
mod functions;
mod json;
mod limits;
mod number;
mod options;
mod run;
mod scope;
mod select;
mod sets;
mod stop;
mod types;
mod value;

pub use budget::Budget;
pub use conform::conform;
pub use functions::function_names;
pub use number::Number;
pub use run::evaluate;
pub use scope::{FileInScope, Scope, SharedResults};
pub use value::{Data, LazyMembers, Map, MapKind, Sequence, SequenceKind, Traced};
