//! The attribute diff of one object, as lines ready to show.

mod strings;
#[cfg(test)]
mod tests;
mod writer;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::plan::{Path, Value};
pub use crate::secret::brief_value;

/// Lines in reading order: forcing attributes first, then edits, then effects, then what is unchanged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff(pub Vec<DiffLine>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub depth: u16,
    pub mark: Mark,
    pub role: Role,
    /// The attribute name or map key. Empty for list elements, closing brackets and lines of a string.
    pub key: CompactString,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Same,
    Added,
    Removed,
    Changed,
}

/// The part that a line plays in the change. Lines within a value share its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The line to label "forces replacement".
    Forces,
    /// Within, or around, a value that forces the replacement.
    Forcing,
    /// A change that forces nothing.
    Edit,
    /// Differs only because the object is made anew: computed again, or back to a default.
    Effect,
    Context,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// A value that is added, removed or kept, or a line of a multi-line string.
    Value(CompactString),
    Change {
        before: CompactString,
        after: CompactString,
    },
    /// `{`, `[`, `jsonencode({`, `<<-EOT`, and their ends.
    Bracket(CompactString),
    /// Unchanged parts: "12 unchanged attributes", and the lines to show when unfolded (may be empty).
    Folded {
        label: CompactString,
        lines: String,
    },
}

impl Diff {
    /// `before` and `after` are redacted already.
    pub fn between(before: &Value, after: &Value, forcing: &[Path], replaced: bool) -> Self {
        Self(writer::lines(before, after, forcing, replaced))
    }
}
