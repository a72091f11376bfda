//! Takes off what terminals, CI systems and Terragrunt put around a tool's output.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The lines that one Terragrunt unit wrote. Lines of no unit have an empty name.
pub struct Unit<'a> {
    pub name: &'a str,
    pub lines: Vec<&'a str>,
}

/// The text without colour, and with ordinary spaces and line breaks.
pub fn plain(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    if text.contains('\r') && !text.trim_end().contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    if text.contains('\u{a0}') {
        text = text.replace('\u{a0}', " ").into();
    }
    if text.contains('\x1b') {
        // Piece by piece, because the library drops tabs and carriage returns.
        let pieces = text.split_inclusive(['\n', '\r', '\t']);
        text = pieces.map(without_escapes).collect::<String>().into();
    } else if text.contains("[0m") && text.lines().any(|line| line.trim_end().ends_with("[0m")) {
        text = without_colour_remains(&text).into();
    }
    text
}

fn without_escapes(piece: &str) -> Cow<'_, str> {
    if !piece.contains('\x1b') {
        return piece.into();
    }
    let content = piece.trim_end_matches(['\n', '\r', '\t']);
    (strip_ansi_escapes::strip_str(content) + &piece[content.len()..]).into()
}

/// A clipboard or a web page drops the escape character of a colour code, or shows another.
fn without_colour_remains(text: &str) -> String {
    let mut pieces = text.split('[');
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let after_code = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        match after_code.strip_prefix('m').filter(|_| after_code.len() < piece.len()) {
            Some(rest) => {
                let stand_ins = ["\u{fffd}", "␛", "←", "^["];
                let kept = stand_ins.iter().find_map(|stand_in| plain.strip_suffix(stand_in));
                plain.truncate(kept.map_or(plain.len(), str::len));
                plain.push_str(rest);
            }
            None => plain.extend(["[", piece]),
        }
    }
    plain
}

/// Sorts interleaved lines by unit, in order of appearance.
pub fn units(text: &str) -> Vec<Unit<'_>> {
    let mut units = Vec::new();
    let mut positions = FxHashMap::default();
    for line in text.lines() {
        // A terminal shows only what follows a carriage return.
        let shown = line.trim_end().rsplit('\r').next().unwrap_or_default();
        let (name, content) = split_prefix(shown);
        let position = *positions.entry(name).or_insert_with(|| {
            units.push(Unit { name, lines: Vec::new() });
            units.len() - 1
        });
        units[position].lines.push(content);
    }
    units
}

/// No log puts more than this before a line.
pub const MAX_PREFIX: usize = 300;

/// What the line has before this position, or nothing if that is too long for a prefix.
pub fn line_before(text: &str, position: usize) -> &str {
    let window = position.saturating_sub(MAX_PREFIX);
    match memchr::memrchr(b'\n', &text.as_bytes()[window..position]) {
        Some(newline) => &text[window + newline + 1..position],
        None if window == 0 => &text[..position],
        None => "",
    }
}

/// The unit whose line has reached this position.
pub fn unit_before(text: &str, position: usize) -> String {
    split_prefix(&plain(line_before(text, position))).0.into()
}

/// The unit, and the line without timestamps and Terragrunt's prefix.
fn split_prefix(line: &str) -> (&str, &str) {
    // `gh run view --log` puts the job and the step first.
    let after_columns = line.splitn(3, '\t').nth(2).and_then(after_timestamp);
    let stamped = after_columns.or_else(|| after_timestamp(line));
    let rest = std::iter::successors(stamped, |rest| after_timestamp(rest)).last().unwrap_or(line);
    let levels = ["STDOUT ", "STDERR ", "INFO   ", "WARN   ", "ERROR  ", "DEBUG  "];
    let logged = levels
        .iter()
        .find_map(|level| rest.strip_prefix(level).or((level.trim_end() == rest).then_some("")));
    let (unit, rest) = split_unit(logged.unwrap_or(rest));
    match rest.split_once(':') {
        Some((program, output)) if logged.is_some() && is_program(program) => {
            (unit, after_one_space(output))
        }
        _ => (unit, rest),
    }
}

/// `terraform` or a wrapper's name, which an address and `Plan:` or `Error:` are not.
fn is_program(word: &str) -> bool {
    let name = word
        .trim_end_matches(".exe")
        .trim_end_matches(".sh")
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || "-_/".contains(c))
}

fn split_unit(line: &str) -> (&str, &str) {
    let bracketed = line.strip_prefix('[').and_then(|inside| inside.split_once(']'));
    match bracketed {
        Some((name, rest))
            if !name.is_empty()
                && !name.contains('"')
                && (rest.is_empty() || rest.starts_with(' ')) =>
        {
            let is_level = ["INFO", "WARN", "WARNING", "ERROR", "DEBUG"].contains(&name);
            (if is_level { "" } else { name }, after_one_space(rest))
        }
        _ => ("", line),
    }
}

/// Takes off `12:00:00.123 `, `2026-01-01T12:00:00Z ` or `[2026-01-01 12:00:00] `.
fn after_timestamp(line: &str) -> Option<&str> {
    // Anything indented further is a plan's own content.
    const MAX_INDENT: usize = 7;
    let start = line.trim_start_matches([' ', '|', '>', '\u{feff}']);
    let stamp = start.strip_prefix('[').unwrap_or(start);
    if line.len() - start.len() > MAX_INDENT || !stamp.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let after_date = stamp.trim_start_matches(|c: char| c.is_ascii_digit() || "-/".contains(c));
    let time = after_date.strip_prefix([' ', 'T']).unwrap_or(stamp);
    let rest = time.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,+-Z".contains(c));
    if time[..time.len() - rest.len()].matches(':').count() < 2 {
        return None;
    }
    let rest = after_one_space(rest.strip_prefix(']').unwrap_or(rest));
    // GitLab then numbers the stream.
    Some(match rest.as_bytes() {
        [b'0', b'0'..=b'9', b'O' | b'E'] => "",
        [b'0', b'0'..=b'9', b'O' | b'E', b' ' | b'+', ..] => &rest[4..],
        _ => rest,
    })
}

fn after_one_space(text: &str) -> &str {
    text.strip_prefix([' ', '\t']).unwrap_or(text)
}

/// Whatever else stands before each line, learnt from a line whose real start is known: `| `,
/// `> `, a container's name, a line number. Its numbers and its spacing may vary.
#[derive(Clone, Copy, Default)]
pub struct Margin<'a>(&'a str);

impl<'a> Margin<'a> {
    pub fn new(prefix: &'a str) -> Self {
        Self(prefix.trim())
    }

    pub fn strip<'line>(&self, line: &'line str) -> Option<&'line str> {
        let is_digit = |c: char| c.is_ascii_digit();
        let mut steps = self.0.chars().dedup_by(|a, b| is_digit(*a) && is_digit(*b));
        let start = if self.0.is_empty() { line } else { line.trim_start() };
        steps.try_fold(start, |rest, expected| match expected {
            '0'..='9' => rest.starts_with(is_digit).then(|| rest.trim_start_matches(is_digit)),
            space if space.is_whitespace() => Some(rest.trim_start()),
            other => rest.strip_prefix(other),
        })
    }
}
