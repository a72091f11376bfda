//! Why input cannot be used.

use serde::{Deserialize, Serialize};

use crate::prose::Draft;

/// What is wrong with the input, and what to do about it.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{problem} {remedy}")]
pub struct InputError {
    pub problem: Draft,
    pub remedy: Draft,
}
