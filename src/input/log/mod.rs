//! Takes off what terminals, CI systems and Terragrunt put around a tool's output.
//!
//! No system's format is known here. Some lines can only be a plan's own (`anchor`). What stands
//! around their text has a `shape`, which is learnt (`frame`, `suffix`) and taken off the other lines too,
//! as is what stands between them (`filler`). A part of it may name a unit (`label`).

mod anchor;
mod filler;
mod frame;
mod label;
mod records;
mod shape;
mod suffix;
mod terminal;

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::refusal::{MAX_LINES, Position, Refusal};
use anchor::Kind;
use frame::Frames;
pub use terminal::{plain, shown};

/// No log puts more than this before a line.
pub const MAX_PREFIX: usize = 300;

/// What one Terragrunt unit or one container wrote. Lines of no unit have an empty name.
pub struct Unit<'a> {
    pub name: String,
    pub text: Cow<'a, str>,
    /// How many lines and columns of the log come before each line. Empty if nothing was taken off.
    offsets: Vec<Position>,
}

impl Unit<'_> {
    /// Where the log has what is at this position of the unit's text.
    pub fn in_log(&self, position: Position) -> Position {
        let offset = self.offsets.get(position.line.saturating_sub(1));
        offset.map_or(position, |offset| Position {
            line: offset.line + 1,
            column: offset.column + position.column,
        })
    }
}

/// A line without its prefix and its suffix.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    anchor: Option<Kind>,
    offset: Position,
}

/// Gives each unit to `read`, in order of appearance.
pub fn each_unit(
    text: &str,
    mut read: impl FnMut(&Unit) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let mut read_part = |name: &str, text: &str| {
        units(text)?.into_iter().try_for_each(|unit| {
            let name = [name, &unit.name].into_iter().filter(|name| !name.is_empty()).join(" ");
            read(&Unit { name, ..unit })
        })
    };
    let text = plain(text);
    match records::unwrap(&text) {
        Some(parts) => parts.iter().try_for_each(|(name, text)| read_part(name, &plain(text))),
        None => read_part("", &text),
    }
}

/// Whether the first line is a record of a log in JSON.
pub fn starts_with_record(text: &str) -> bool {
    text.trim_start().lines().next().is_some_and(records::is_record)
}

/// setup-terraform's wrapper prints its output a second time.
pub fn is_echo(prefix: &str) -> bool {
    ["::debug::", "::set-output", "##[debug]"].iter().any(|mark| prefix.contains(mark))
}

/// The whole characters in the first `bytes` of the text.
pub fn head(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

fn units(text: &str) -> Result<Vec<Unit<'_>>, Refusal> {
    if memchr::memchr_iter(b'\n', text.as_bytes()).count() > MAX_LINES {
        return Err(Refusal::TooManyLines);
    }
    let lines = text.lines().map(shown).collect_vec();
    let frames = Frames::learn(&lines);
    let mut sorted = Vec::<(String, Vec<Line>)>::new();
    let mut positions = FxHashMap::<String, usize>::default();
    let mut last = 0;
    frames.take_off(&lines, |name, line| {
        if let Some(name) = name.filter(|name| sorted.get(last).is_none_or(|it| it.0 != *name)) {
            last = *positions.entry(name.into()).or_insert_with(|| {
                sorted.push((name.into(), Vec::new()));
                sorted.len() - 1
            });
        }
        sorted[last].1.push(line);
    });
    let unit = |(name, mut own): (String, Vec<Line>)| {
        filler::remove(&mut own);
        if frames.are_bare() && own.len() == lines.len() {
            return Unit { name, text: text.into(), offsets: Vec::new() };
        }
        let text: String = own.iter().flat_map(|line| [line.text, "\n"]).collect();
        Unit { name, text: text.into(), offsets: own.iter().map(|line| line.offset).collect() }
    };
    Ok(sorted.into_iter().map(unit).collect())
}
