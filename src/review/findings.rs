//! Findings as the outputs see them.

use serde::{Deserialize, Serialize};

use super::InstanceId;
use crate::prose::Sentence;

/// One warning. Repeats are grouped, so it may concern many instances.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The stable name that `--fail-on` and the JSON output use, such as `left_behind`.
    pub kind: String,
    /// The same for people: "Left behind".
    pub label: String,
    pub severity: Severity,
    /// Makes sense alone.
    pub title: Sentence,
    pub evidence: Vec<Sentence>,
    /// The instances that it concerns.
    pub instances: Vec<InstanceId>,
    /// Other instances on which to show it: for `left_behind`, the replaced parent.
    pub related: Vec<InstanceId>,
    /// `(parent, child)`: the child goes when the parent is replaced. Drawn in the Causes view.
    pub attachments: Vec<(InstanceId, InstanceId)>,
    pub fixes: Vec<Fix>,
}

/// Least severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Note,
    Warning,
    Danger,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub advice: Sentence,
    /// Ready to copy.
    pub snippet: Option<Snippet>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Snippet {
    Hcl(String),
    Shell(String),
}

/// Every value of [`Finding::kind`].
pub const FINDING_KINDS: &[&str] = &[
    "left_behind",
    "data_loss",
    "name_collision",
    "only_grows",
    "never_converges",
    "tainted",
    "deferred_read",
    "missing_move",
    "index_shift",
    "cosmetic_change",
    "always_replaced",
    "drift",
    "inherited_order",
    "prevent_destroy",
];
