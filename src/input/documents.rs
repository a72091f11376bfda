//! Finds the plan JSON in a text: one document, several in a row, or some among a log's lines.

use std::borrow::Cow;
use std::iter::once;

use itertools::Itertools;

use super::json::{Document, Flaw, Reader};
use super::log::{self, Margin};
use super::refusal::{Position, Refusal, check_plan_count};
use super::stream;
use crate::plan::Plan;

const FIRST_KEY: &str = "\"format_version\"";

/// What comes first once a tool has sorted the keys.
const SORTED_FIRST_KEYS: [&str; 3] = ["\"applyable\"", "\"checks\"", "\"configuration\""];

/// The plans, named by their Terragrunt unit if any, and the text around them.
pub fn read(text: &str) -> Result<(Vec<Plan>, Cow<'_, str>), Refusal> {
    let refusal = match scan(text) {
        Err(refusal @ Refusal::BrokenJson(_)) => refusal,
        other => return other,
    };
    // Pretty-printed JSON in a log has the log's prefix on each line.
    let prefix = next_in_log(text, 0).map_or("", |start| log::line_before(text, start));
    let margin = Margin::new(prefix);
    let plain = text.lines().map(|line| margin.strip(line).unwrap_or(line)).join("\n");
    scan(&plain).map(|(plans, rest)| (plans, rest.into_owned().into())).map_err(|_| refusal)
}

fn scan(text: &str) -> Result<(Vec<Plan>, Cow<'_, str>), Refusal> {
    let (mut plans, mut around, mut other) = (Vec::new(), String::new(), None);
    let mut end = 0;
    while let Some(start) = adjacent(text, end).or_else(|| next_in_log(text, end)) {
        let json = &text[start..];
        check_version(json)?;
        let mut reader = Reader::new(json);
        match Document::read(&mut reader) {
            Ok(document) if document.is_plan() => {
                check_major(document.format_version.as_deref().unwrap_or_default())?;
                plans.push(Plan { name: log::unit_before(text, start), ..document.into_plan() });
                check_plan_count(plans.len())?;
            }
            Ok(document) => other = other.or(Some(what_else(&document))),
            Err(flaw) => match refusal(flaw, text, start, start + reader.offset) {
                Refusal::OtherJson if !plans.is_empty() => break,
                refusal => return Err(refusal),
            },
        }
        around.push_str(&text[end..start]);
        end = start + reader.offset;
    }
    let rest = if end == 0 { text.into() } else { Cow::from(around + &text[end..]) };
    match other {
        Some(refusal) if plans.is_empty() && !super::content::mentions_a_plan(&rest) => {
            Err(refusal)
        }
        _ => Ok((plans, rest)),
    }
}

/// An object that follows at once, as at the start of a file or in the array that `jq -s` makes.
fn adjacent(text: &str, from: usize) -> Option<usize> {
    let rest =
        text[from..].trim_start_matches(|c: char| c.is_whitespace() || "[,\u{feff}".contains(c));
    let inside = rest.strip_prefix('{')?.trim_start();
    let is_json = inside.is_empty() || inside.starts_with(['"', '}']);
    (is_json && !stream::starts_message(inside)).then_some(text.len() - rest.len())
}

fn next_in_log(text: &str, from: usize) -> Option<usize> {
    let rest = &text.as_bytes()[from..];
    let mut line_starts = once(0).chain(memchr::memchr_iter(b'\n', rest).map(|end| end + 1));
    line_starts.find_map(|line| {
        let window = &rest[line..rest.len().min(line + log::MAX_PREFIX)];
        let start = from + line + memchr::memchr2(b'{', b'\n', window)?;
        let inside = text[start..].strip_prefix('{')?.trim_start();
        let prefix = &text[from + line..start];
        let inside = Margin::new(prefix).strip(inside).map_or(inside, str::trim_start);
        let is_sorted = SORTED_FIRST_KEYS.iter().any(|key| inside.starts_with(key));
        let is_plan = inside.starts_with(FIRST_KEY) || is_sorted && prefix.is_empty();
        (is_plan && !quotes_what_follows(prefix)).then_some(start)
    })
}

/// setup-terraform's wrapper repeats its output, and JSON and heredocs hold documents of their own.
fn quotes_what_follows(prefix: &str) -> bool {
    const MARKS: [&str; 5] = ["::debug::", "::set-output", "##[debug]", "\":", "          "];
    MARKS.iter().any(|mark| prefix.contains(mark))
}

fn start_of(json: &str) -> &str {
    json.char_indices().nth(200).map_or(json, |(end, _)| &json[..end])
}

/// Comes before parsing, because a new major version may not parse as a plan.
fn check_version(json: &str) -> Result<(), Refusal> {
    let value = json[1..]
        .trim_start()
        .strip_prefix(FIRST_KEY)
        .and_then(|rest| rest.trim_start().strip_prefix(':').map(str::trim_start));
    match value.map(|value| value.strip_prefix('"')) {
        Some(Some(version)) => check_major(version),
        Some(None) if start_of(json).contains("\"plans\"") => Err(Refusal::Report),
        _ => Ok(()),
    }
}

fn check_major(version: &str) -> Result<(), Refusal> {
    match version.split(['.', '"']).next().and_then(|major| major.parse().ok()) {
        Some(major @ 2..) => Err(Refusal::MajorVersion(major)),
        _ => Ok(()),
    }
}

fn what_else(document: &Document) -> Refusal {
    let has =
        |names: &[&str]| document.unfamiliar.iter().any(|name| names.contains(&name.as_str()));
    if has(&["encrypted_data"]) {
        Refusal::Encrypted
    } else if has(&["remote_plan_format"]) {
        Refusal::Remote
    } else if has(&["lineage", "serial"])
        // What `show -json` prints when it is given no plan file.
        || document.format_version.is_some() && (has(&["values"]) || document.unfamiliar.is_empty())
    {
        Refusal::State
    } else if has(&["resource", "variable", "locals"]) {
        Refusal::JsonConfiguration
    } else {
        Refusal::OtherJson
    }
}

fn refusal(flaw: Flaw, text: &str, start: usize, at: usize) -> Refusal {
    let position = |at: usize| {
        let before = &text.as_bytes()[..at];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        Position {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: at - line_start + 1,
        }
    };
    let (json, end) = (&text[start..], text.trim_end().len());
    match flaw {
        Flaw::TooDeep => Refusal::TooDeep,
        // A pasted or echoed fragment has a line break where it was cut.
        _ if flaw == Flaw::EndsEarly || at >= end => Refusal::CutOff(position(end - 1)),
        _ if !json.contains(FIRST_KEY) && !super::content::mentions_a_plan(json) => {
            Refusal::OtherJson
        }
        Flaw::Shape => Refusal::MisshapenJson(position(at)),
        _ => Refusal::BrokenJson(position(at)),
    }
}
