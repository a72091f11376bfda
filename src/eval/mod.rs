//! Runs a configuration's expressions, and says what each part of a value was read from.

pub mod language;
pub mod trace;
