//! Rows as GitHub-flavoured Markdown. Any of the plan's text that could mean something there, to
//! the parser or to the filters for mentions, references and links, is set as code.

use std::fmt::Write;

use itertools::Itertools;

use crate::render::escape::{markup, shortened, visible};
use crate::render::outline::{Entry, Marker, Row, RowContent};
use crate::render::{diff_text, html};
use crate::review::{DiffLine, Mark, PlanReview, Severity};
use crate::secret::{Sentence, Span};

/// Of a value, a word or a line of code.
const MAX_LENGTH: usize = 400;
/// GitHub takes no run of over 80 backticks as a delimiter, and other parsers stop sooner.
const MAX_TICKS: usize = 30;

pub fn words(text: &str) -> String {
    let mut out = String::new();
    push_words(&mut out, text);
    out
}

pub fn code(text: &str) -> String {
    let mut out = String::new();
    push_code(&mut out, text);
    out
}

fn push_words(out: &mut String, text: &str) {
    for (position, word) in shortened(text, 4 * MAX_LENGTH).split([' ', '\n']).enumerate() {
        // At the start of a line, spaces would make code, and `1.` a list.
        let margin = out.trim_end_matches([' ', '-']);
        let starts_line = margin.ends_with('\n') || margin.is_empty() && !out.is_empty();
        if position > 0 && !starts_line {
            out.push(' ');
        }
        let is_item = starts_line
            && word.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok());
        if is_inert(word) && !is_item { out.push_str(word) } else { push_code(out, word) }
    }
}

fn is_inert(word: &str) -> bool {
    let plain =
        |character: char| character.is_alphanumeric() || ",.;'\"()-/?!%…’→×·“”".contains(character);
    word.strip_suffix(':').unwrap_or(word).chars().all(plain)
        && !word.starts_with(['-', '/'])
        && !word.to_ascii_lowercase().contains("www.")
}

fn push_code(out: &mut String, text: &str) {
    if text.is_empty() {
        return;
    }
    if out.ends_with('`') {
        // Touching delimiters would run together, and leave both spans unclosed.
        out.push('\u{200b}');
    }
    let text = code_line(text);
    let ticks = "`".repeat(longest_tick_run(&text) + 1);
    // A parser takes one space from each end, if both have one and there is more between them.
    let is_spaced = text.starts_with(' ') && text.ends_with(' ') && !text.trim().is_empty();
    let padding = if text.contains('`') || is_spaced { " " } else { "" };
    out.extend([&ticks, padding, &text, padding, &ticks]);
}

/// One line, in which every run of backticks is shorter than a delimiter can be.
fn code_line(text: &str) -> String {
    let longest = "`".repeat(MAX_TICKS);
    visible(&shortened(text, MAX_LENGTH))
        .replace(&format!("{longest}`"), &format!("{longest}\\u0060"))
}

fn longest_tick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

fn push_sentence(out: &mut String, plan: &PlanReview, sentence: &Sentence) {
    for span in &sentence.0 {
        match span {
            Span::Words(text) => push_words(out, text),
            Span::Code(text) => push_code(out, text),
            Span::Instance(id) => push_code(out, &plan.instances[*id as usize].address),
        }
    }
}

pub fn marker(marker: Marker) -> String {
    match marker {
        Marker::Action(..) => format!("`{}` ", marker.symbol()),
        Marker::Severity(Severity::Danger) => "🛑 ".into(),
        Marker::Severity(Severity::Warning) => "⚠️ ".into(),
        Marker::Severity(Severity::Note) => "ℹ️ ".into(),
        Marker::Plain => String::new(),
    }
}

/// Nested list items.
pub fn list(plan: &PlanReview, rows: &[Row]) -> String {
    self::rows(plan, rows, 1)
}

/// The entry's headline, with the rest folded beneath it.
pub fn folded(plan: &PlanReview, entry: &Entry) -> String {
    let Some((Row { content: RowContent::Item(marker, headline), .. }, body)) =
        entry.rows.split_first()
    else {
        return list(plan, &entry.rows);
    };
    let symbol = match marker {
        Marker::Severity(_) => self::marker(*marker),
        _ => format!("<code>{}</code> ", markup(marker.symbol())),
    };
    let headline = html::sentence(plan, headline).replace('`', "&#96;");
    let body = rows(plan, body, 0);
    format!("<details><summary>{symbol}{headline}</summary>\n\n{body}\n</details>\n")
}

fn rows(plan: &PlanReview, rows: &[Row], levels_in: usize) -> String {
    let mut out = String::new();
    let mut in_paragraph = false;
    for row in rows {
        let indent = "  ".repeat(row.depth + levels_in);
        match &row.content {
            RowContent::Item(kind, text) => {
                let (open, close) = if kind.is_loud() { ("<b>", "</b>") } else { ("", "") };
                let _ = write!(out, "{}- {}{open}", "  ".repeat(row.depth), marker(*kind));
                push_sentence(&mut out, plan, text);
                out.push_str(close);
            }
            RowContent::Point(kind, label, text) => {
                let _ = write!(out, "- {}", marker(*kind));
                if !label.is_empty() {
                    let _ = write!(out, "<b>{}</b> · ", words(label));
                }
                push_sentence(&mut out, plan, text);
            }
            RowContent::Text(text) | RowContent::Aside(text) => {
                if in_paragraph {
                    out.insert_str(out.len() - 1, "  ");
                }
                out.push_str(&indent);
                push_sentence(&mut out, plan, text);
            }
            RowContent::Code(code) => push_fenced(&mut out, &indent, code.language, &code.lines),
            RowContent::Tucked(code) => {
                let count = code.lines.len();
                let _ = write!(out, "{indent}<details><summary>{count} lines</summary>\n\n");
                push_fenced(&mut out, &indent, code.language, &code.lines);
                let _ = write!(out, "\n\n{indent}</details>\n");
            }
            RowContent::Diff(lines) => {
                let lines = lines.iter().map(|line| diff_line(line)).collect_vec();
                push_fenced(&mut out, &indent, "diff", &lines);
            }
        }
        if let Some(place) = row.place {
            out.push_str(" <sub>");
            push_code(&mut out, &place.file_and_line());
            out.push_str("</sub>");
        }
        out.push('\n');
        in_paragraph = !matches!(
            row.content,
            RowContent::Code(_) | RowContent::Tucked(_) | RowContent::Diff(_)
        );
    }
    out
}

/// GitHub colours `!` as a change, but not `~`.
fn diff_line(line: &DiffLine) -> String {
    let text = diff_text::whole(line);
    if line.mark == Mark::Changed { text.replacen('~', "!", 1) } else { text }
}

fn push_fenced(out: &mut String, indent: &str, language: &str, lines: &[impl AsRef<str>]) {
    let lines = lines.iter().map(|line| code_line(line.as_ref())).collect_vec();
    let longest_run = lines.iter().map(|line| longest_tick_run(line)).max();
    let fence = "`".repeat(longest_run.unwrap_or(0).max(2) + 1);
    let _ = writeln!(out, "{indent}{fence}{language}");
    for line in lines {
        let _ = writeln!(out, "{indent}{line}");
    }
    out.extend([indent, &fence]);
}
