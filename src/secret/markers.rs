//! What is written in the place of a value that is unknown or secret.

use crate::plan::Side;

pub const UNKNOWN: &str = "(known after apply)";
pub const SENSITIVE: &str = "(sensitive value)";

/// What stands for a secret within a string. It differs between the sides if the secret does.
pub fn marker(side: Side) -> &'static str {
    match side {
        Side::Before => "(old sensitive value)",
        Side::After => "(new sensitive value)",
        Side::Both => SENSITIVE,
    }
}
