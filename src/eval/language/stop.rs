//! The ways in which an operation gives no value.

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

pub type Outcome<T> = Result<T, Stop>;

/// Stops in this way unless the condition holds.
pub fn require(condition: bool, otherwise: Stop) -> Outcome<()> {
    if condition { Ok(()) } else { Err(otherwise) }
}
