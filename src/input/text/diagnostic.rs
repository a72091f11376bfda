//! Reads an error or a warning, in its box or, as with `-no-color`, without one.

use super::landmark::landmark;
use super::line::LineCursor;
use crate::plan::{Address, Diagnostic};

/// Without a box nothing marks the end, and the log goes on with whatever came next.
const MAX_UNBOXED_PARAGRAPHS: usize = 3;

pub struct Printed {
    pub diagnostic: Diagnostic,
    /// It has what only Terraform's have, so it shows a run even where nothing else does.
    pub is_unmistakable: bool,
}

/// `None` if the line only looks like one, as a CI system's own errors do.
pub fn read(cursor: &mut LineCursor, during_apply: bool) -> Option<Printed> {
    let first = cursor.peek()?;
    cursor.advance();
    let title = first.trim_start();
    let is_boxed = title.starts_with('│');
    let lines = if is_boxed { boxed(cursor) } else { unboxed(cursor, first.len() - title.len()) };
    let (severity, summary) = title.trim_start_matches(['│', ' ']).split_once(": ")?;
    let mut diagnostic = Diagnostic {
        is_error: severity == "Error",
        summary: summary.into(),
        detail: String::new(),
        address: None,
        place: None,
        during_apply,
    };
    let mut paragraphs = Vec::new();
    for paragraph in lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()) {
        // The source lines below the place are left out: they may hold secrets.
        if !read_context(paragraph, &mut diagnostic) {
            paragraphs.push(unwrapped(paragraph));
        }
    }
    if !is_boxed {
        paragraphs.truncate(MAX_UNBOXED_PARAGRAPHS);
    }
    diagnostic.detail = paragraphs.join("\n\n");
    let is_unmistakable = is_boxed
        || diagnostic.address.is_some()
        || diagnostic.place.is_some()
        || summary.starts_with("Provider produced ");
    let is_exit_status = summary.contains("exit") && summary.contains(" code ");
    let has_its_form = lines.first().is_none_or(|line| line.is_empty()) && !is_exit_status;
    (is_unmistakable || has_its_form).then_some(Printed { diagnostic, is_unmistakable })
}

fn boxed<'a>(cursor: &mut LineCursor<'a>) -> Vec<&'a str> {
    let mut lines = Vec::new();
    while let Some(inside) = cursor.peek().and_then(|line| line.trim_start().strip_prefix('│')) {
        lines.push(inside.strip_prefix(' ').unwrap_or(inside));
        cursor.advance();
    }
    lines
}

fn unboxed<'a>(cursor: &mut LineCursor<'a>, indent: usize) -> Vec<&'a str> {
    let mut lines = Vec::new();
    while let Some(line) = cursor.peek().filter(|line| !is_something_else(line)) {
        let own_indent = line.len() - line.trim_start_matches(' ').len();
        lines.push(&line[own_indent.min(indent)..]);
        cursor.advance();
    }
    lines
}

fn is_something_else(line: &str) -> bool {
    const OPENINGS: [&str; 16] = [
        "```",
        "</",
        "::",
        "##[",
        "[command]",
        "$ ",
        "❯",
        "PS ",
        "──",
        "----",
        "╷",
        "Note: ",
        "Releasing state",
        "Saved the plan",
        "Do you ",
        "Outputs:",
    ];
    let text = line.trim_start();
    let first_word = text.split(' ').next().unwrap_or_default();
    let is_prompt = first_word.contains('@') && first_word.ends_with(['$', '#']);
    is_prompt
        || OPENINGS.iter().any(|opening| text.starts_with(opening))
        || landmark(line).is_some()
}

/// Takes the instance and the place from `with ADDRESS,` and `on FILE line 3, in ...:`.
fn read_context(paragraph: &[&str], diagnostic: &mut Diagnostic) -> bool {
    let mut is_context = false;
    for line in paragraph.iter().take(2).map(|line| line.trim_start()) {
        let instance = line.strip_prefix("with ").and_then(|rest| rest.strip_suffix(','));
        if let Some(address) = instance.and_then(Address::parse) {
            diagnostic.address = Some(address.to_string());
            is_context = true;
        } else if let Some(place) = place(line) {
            diagnostic.place = Some(place);
            is_context = true;
        }
    }
    is_context
}

fn place(line: &str) -> Option<String> {
    let (file, rest) = line.strip_prefix("on ")?.split_once(" line ")?;
    let number: u32 = rest.split([',', ':']).next()?.parse().ok()?;
    Some(format!("{file}:{number}"))
}

/// Undoes the wrapping to the terminal's width, which leaves indented lines alone.
fn unwrapped(paragraph: &[&str]) -> String {
    let mut text = String::new();
    for line in paragraph {
        if !text.is_empty() {
            text.push(if line.starts_with([' ', '\t']) { '\n' } else { ' ' });
        }
        text.push_str(line);
    }
    text
}
