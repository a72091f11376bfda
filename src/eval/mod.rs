//! Runs a configuration's expressions against a plan, and says what each part of a value was read
//! from. It does not know why things change.

mod cutoff;
mod evaluator;
mod instances;
pub mod language;
mod modules;
mod names;
mod planned;
mod reads;
pub mod trace;
mod variant;
mod world;

pub use cutoff::{Cutoff, Cutoffs, Shortfall};
pub use evaluator::{Evaluator, gives, is_provider_of};
pub use planned::{UNCOMPUTED, last_applied, plain_value};
pub use reads::{Read, Reads, Route, copied_leaf};
pub use world::{Input, OldInputs, Rehearsal, Rehearsed, Revised, Time, World};
