//! One line of a diff.

use macro_rules_attribute::apply;

use crate::secret::Shown;
use crate::showable;

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct DiffLine {
    pub depth: u16,
    pub mark: Mark,
    pub role: Role,
    /// The attribute name or map key. Empty for list elements, closing brackets and lines of a string.
    pub key: Shown,
    pub content: Content,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Same,
    Added,
    Removed,
    Changed,
}

/// The part that a line plays in the change. Lines within a value share its role.
#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// A value that is added, removed or kept, or a line of a multi-line string.
    Value(Shown),
    Change {
        before: Shown,
        after: Shown,
    },
    /// `{`, `[`, `jsonencode({`, `<<-EOT`, and their ends.
    Bracket(Shown),
    /// Unchanged parts: "12 unchanged attributes", and the lines to show when unfolded (may be empty).
    Folded {
        label: Shown,
        lines: Shown,
    },
}
