//! Finds the plan JSON in a text: one document, several in a row, or some among a log's lines.

use std::borrow::Cow;
use std::iter::once;

use serde_json::error::Category;

use super::json::{Document, first_value};
use super::refusal::{Position, Refusal, check_plan_count};
use super::signs::mentions_a_plan;
use super::{log, stream};
use crate::plan::Plan;

const FIRST_KEY: &str = "\"format_version\"";

/// What comes first once a tool has sorted the keys.
const SORTED_FIRST_KEYS: [&str; 3] = ["\"applyable\"", "\"checks\"", "\"configuration\""];

/// How much may come before JSON that is still the start of a text: a command, a fence.
const MAX_PREAMBLE: usize = 2000;

/// Whether the text starts with JSON that has nothing before its lines.
pub fn is_at_start(text: &str) -> bool {
    let head = log::head(text, MAX_PREAMBLE);
    adjacent(text, 0).is_some()
        || next_in_log(head, 0).is_some_and(|start| head[..start].ends_with('\n'))
}

/// The plans, and the text around them.
pub fn read(text: &str) -> Result<(Vec<Plan>, Cow<'_, str>), Refusal> {
    let (mut plans, mut around, mut other) = (Vec::new(), String::new(), None);
    let mut end = 0;
    while let Some(start) = adjacent(text, end).or_else(|| next_in_log(text, end)) {
        let json = &text[start..];
        check_version(json)?;
        let read = first_value::<Document>(json);
        let length = read.iter().flatten().map(|(_, length)| length).sum::<usize>();
        match read.map(|read| read.map(|(document, _)| document)) {
            Some(Ok(document)) if document.is_plan() => {
                check_major(document.format_version.as_deref().unwrap_or_default())?;
                plans.push(document.into_plan());
                check_plan_count(plans.len())?;
            }
            Some(Ok(document)) => other = other.or(Some(what_else(&document))),
            Some(Err(error)) if !plans.is_empty() && !json.contains(FIRST_KEY) => {
                // What follows the last plan is only a plan if it breaks off like one.
                if error.is_eof() {
                    return Err(refusal(&error, text, start));
                }
                break;
            }
            Some(Err(error)) => return Err(refusal(&error, text, start)),
            None => break,
        }
        around.push_str(&text[end..start]);
        end = start + length;
    }
    let rest = if end == 0 { text.into() } else { Cow::from(around + &text[end..]) };
    match other {
        Some(refusal) if plans.is_empty() && !mentions_a_plan(&rest) => Err(refusal),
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
        let is_sorted = SORTED_FIRST_KEYS.iter().any(|key| inside.starts_with(key));
        let is_plan = inside.starts_with(FIRST_KEY) || is_sorted && prefix.is_empty();
        (is_plan && !quotes_what_follows(prefix)).then_some(start)
    })
}

/// JSON and heredocs hold documents of their own.
fn quotes_what_follows(prefix: &str) -> bool {
    log::is_echo(prefix) || ["\":", "          "].iter().any(|mark| prefix.contains(mark))
}

fn start_of(json: &str) -> &str {
    /// Our own JSON has `plans` among its first keys.
    const MAX_START: usize = 200;
    log::head(json, MAX_START)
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

/// The parser's own message may quote a value, so only its position is passed on.
fn refusal(error: &serde_json::Error, text: &str, start: usize) -> Refusal {
    let before = &text[..start];
    let indent = before.len() - before.rfind('\n').map_or(0, |newline| newline + 1);
    let position = Position {
        line: before.matches('\n').count() + error.line(),
        column: error.column() + if error.line() == 1 { indent } else { 0 },
    };
    let json = &text[start..];
    let is_plan = json.contains(FIRST_KEY) || mentions_a_plan(json);
    match error.classify() {
        _ if error.to_string().starts_with("recursion limit") => Refusal::TooDeep,
        Category::Eof => Refusal::CutOff(position),
        // A pasted or echoed fragment has a line break where it was cut.
        Category::Syntax if json.trim_end().lines().count() < error.line() => {
            Refusal::CutOff(Position { line: position.line - 1, column: last_width(text) })
        }
        _ if !is_plan => Refusal::OtherJson,
        Category::Data => Refusal::MisshapenJson(position),
        _ => Refusal::BrokenJson(position),
    }
}

fn last_width(text: &str) -> usize {
    text.trim_end().lines().next_back().map_or(0, str::len)
}
