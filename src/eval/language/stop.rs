//! The ways in which an operation gives no value.

use crate::eval::Cutoff;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Terraform surely fails.
    Error,
    /// The result is known after apply.
    Unknown,
    /// The result cannot be told exactly.
    Opaque,
    /// It takes more work, room or depth than is allowed.
    Limit,
}

pub type OrStop<T> = Result<T, Stop>;

/// Stops in this way unless the condition holds.
pub fn require(condition: bool, otherwise: Stop) -> OrStop<()> {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// Stops at a limit, which is noted.
pub fn within(cutoff: Cutoff, count: usize, limit: usize) -> OrStop<()> {
    require(cutoff.admits(count, limit), Stop::Limit)
}
