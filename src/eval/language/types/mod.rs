//! The types of values, as far as they are known, and conversions between them.

mod blur;
mod convert;
mod of_value;
mod remembered;
mod ty;
mod unify;

pub(super) use convert::convert;
pub(super) use remembered::remembered;
pub(super) use ty::{Compound, Target, Ty, TypeForm};
pub(super) use unify::{unify, unify_values};
