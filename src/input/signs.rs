//! Quick tests of what a text is, before any reader has it.

use itertools::Itertools;
use strip_ansi_escapes::strip_str;

use crate::plan::Address;

/// A quick test for words that only a plan has. The readers have the last word.
pub fn mentions_a_plan(text: &str) -> bool {
    const MARKS: [&str; 10] = [
        "\"resource_changes\"",
        "\"planned_values\"",
        "\"terraform.ui\"",
        "\"tofu.ui\"",
        " will perform the following actions",
        " planned the following actions",
        "Planning failed.",
        "Your infrastructure matches the configuration",
        "Changes to Outputs:",
        "-/+ resource \"",
    ];
    // Our own text has the counts too, but not the word before them.
    let has_summary = || text.contains(" to change, ") && text.contains("Plan:");
    MARKS.iter().any(|mark| text.contains(mark)) || has_summary()
}

/// `show` prints a state as blocks, each beneath a comment with its address.
pub fn is_printed_state(text: &str) -> bool {
    // Enough for a prompt, and the first two lines.
    const MAX_START_LETTERS: usize = 1000;
    let start: String = text.chars().take(MAX_START_LETTERS).collect();
    let start = start.lines().map(|line| strip_str(line).trim().to_owned());
    start.tuple_windows().any(|(comment, block)| {
        let address = comment.strip_prefix("# ").and_then(Address::parse_prefix);
        address.is_some_and(|(address, rest)| {
            (rest == ":" || rest.starts_with(": ("))
                && block.ends_with(&format!("\"{}\" {{", address.name()))
        })
    })
}

/// Whether the first thing after any comments is a block of Terraform's language.
pub fn starts_as_hcl(text: &str) -> bool {
    let mut rest = text.trim_start();
    while let Some((_, end)) = [("#", "\n"), ("//", "\n"), ("/*", "*/")]
        .into_iter()
        .find(|(start, _)| rest.starts_with(start))
    {
        rest = rest.split_once(end).map_or("", |(_, after)| after.trim_start());
    }
    let (keyword, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(0));
    let next = rest.trim_start_matches(' ').chars().next();
    match keyword {
        "resource" | "data" | "ephemeral" | "module" | "variable" | "output" | "provider"
        | "check" => next == Some('"'),
        "terraform" | "locals" | "moved" | "import" | "removed" => next == Some('{'),
        _ => false,
    }
}
