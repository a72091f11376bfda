//! What differs between two plans of one stack.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Positions in `Review::plans`.
    pub earlier: usize,
    pub later: usize,
    /// "10 new replacements; 9 findings gone".
    pub verdict: String,
    pub replacements: Vec<Compared>,
    /// One entry per instance that a finding concerns.
    pub findings: Vec<Compared>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    pub status: Status,
    pub address: String,
    /// Of a finding: its `kind` and `label`.
    pub kind: Option<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    New,
    Gone,
    Unchanged,
}
