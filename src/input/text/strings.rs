//! Turns the two ways of printing a long string, heredocs and `jsonencode`, back into strings.

use super::line::Sign;
use super::sides::Sides;
use crate::plan::Value;

/// The lines of a heredoc on both sides.
pub struct Heredoc<'a> {
    /// Where the string's own text starts in each line.
    column: usize,
    is_diff: bool,
    before: Vec<&'a str>,
    after: Vec<&'a str>,
}

impl<'a> Heredoc<'a> {
    pub fn new(sign: Sign, opening_column: usize) -> Self {
        let (before, after) = (Vec::new(), Vec::new());
        Self { column: opening_column + 4, is_diff: sign == Sign::Change, before, after }
    }

    pub fn push(&mut self, line: &'a str) {
        let indent = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
        let first = indent(line);
        let sign = match line.as_bytes()[first..] {
            [sign @ (b'+' | b'-')] | [sign @ (b'+' | b'-'), b' ', ..] if first < self.column => {
                sign
            }
            _ => b' ',
        };
        let start = if sign == b' ' { first } else { first + 1 + indent(&line[first + 1..]) };
        let text = &line[start.min(self.column)..];
        if sign != b'+' || !self.is_diff {
            self.before.push(text);
        }
        if sign != b'-' || !self.is_diff {
            self.after.push(text);
        }
    }

    pub fn finish(self) -> Sides {
        // Only a string with a line break is printed so.
        let end = if self.before.len().max(self.after.len()) == 1 { "\n" } else { "" };
        let [before, mut after] = [self.before, self.after].map(|lines| lines.join("\n") + end);
        // The text shows no white space at the ends of lines, so that is where they differ.
        if self.is_diff && before == after {
            after.push('\n');
        }
        Sides::new(before.as_str().into(), after.as_str().into())
    }
}

/// What is hidden is the same on both sides, so the two strings differ where the real ones do.
pub fn json_strings(document: Sides, differs_in_spacing: bool) -> Sides {
    let is_forcing = !document.forcing.is_empty();
    let mut strings = document.map(|value| {
        let mut text = String::new();
        write_json(&value, &mut text);
        text.as_str().into()
    });
    if differs_in_spacing
        && let Some(Value::String(old)) = &mut strings.before
        && old.starts_with(['{', '['])
    {
        old.insert(1, ' ');
    }
    strings.forcing.clear();
    if is_forcing {
        strings.force();
    }
    strings
}

fn write_json(value: &Value, out: &mut String) {
    let quoted = |text: &str| serde_json::to_string(text).unwrap_or_default();
    let close = |out: &mut String, bracket| {
        out.truncate(out.strip_suffix(',').map_or(out.len(), str::len));
        out.push(bracket);
    };
    match value {
        Value::String(text) => out.push_str(&quoted(text)),
        Value::Withheld(_) => out.push_str("\"(unchanged)\""),
        Value::List(items) => {
            out.push('[');
            for item in items {
                write_json(item, out);
                out.push(',');
            }
            close(out, ']');
        }
        Value::Object(members) => {
            out.push('{');
            for (name, member) in members.iter() {
                out.extend([quoted(name).as_str(), ":"]);
                write_json(member, out);
                out.push(',');
            }
            close(out, '}');
        }
        other => out.push_str(other.scalar_text().unwrap_or("null")),
    }
}
