//! A diff line in the style of Terraform's own output.

use crate::review::{Content, DiffLine, Mark, Role};

pub const FORCES: &str = "# forces replacement";

pub fn symbol(mark: Mark) -> char {
    match mark {
        Mark::Same => ' ',
        Mark::Added => '+',
        Mark::Removed => '-',
        Mark::Changed => '~',
    }
}

/// The line without its symbol or label.
pub fn body(line: &DiffLine) -> String {
    let mut text = "    ".repeat(line.depth.into());
    if !line.key.is_empty() {
        text.extend([&line.key, " = "]);
    }
    match &line.content {
        Content::Value(value) | Content::Bracket(value) => text.push_str(value),
        Content::Change { before, after } => text.extend([before, " -> ", after]),
        Content::Folded { label, .. } => text.extend(["# (", label, ")"]),
    }
    text
}

pub fn whole(line: &DiffLine) -> String {
    let text = format!("{} {}", symbol(line.mark), body(line));
    if line.role == Role::Forces { format!("{text} {FORCES}") } else { text }
}
