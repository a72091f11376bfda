//! Finds the plans in a text, which may hold JSON, a stream and plan text at once.

use super::refusal::Refusal;
use super::{documents, stream, text};
use crate::plan::Plan;

/// The plans in each format. All are empty if the text has none.
pub fn read(text: &str) -> Result<Vec<Vec<Plan>>, Refusal> {
    let (json, rest) = documents::read(text)?;
    let mut forms = vec![json, stream::read(&rest)?];
    match text::read(&rest) {
        Ok(plans) => forms.push(plans),
        Err(Refusal::SummaryOnly) if forms.iter().any(|plans| !plans.is_empty()) => {}
        Err(refusal) => return Err(refusal),
    }
    Ok(forms)
}

/// A quick test for words that only a plan has. The readers have the last word.
pub fn mentions_a_plan(text: &str) -> bool {
    const MARKS: [&str; 11] = [
        "\"resource_changes\"",
        "\"planned_values\"",
        "\"terraform.ui\"",
        "\"tofu.ui\"",
        " will perform the following actions",
        " planned the following actions",
        "Planning failed.",
        "Your infrastructure matches the configuration",
        "Changes to Outputs:",
        " to change, ",
        "-/+ resource \"",
    ];
    MARKS.iter().any(|mark| text.contains(mark))
}
