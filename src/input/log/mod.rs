//! Takes off what terminals, CI systems and Terragrunt put around a tool's output.
//!
//! No system's format is known here. Some lines can only be a plan's own (`anchor`). What stands
//! around their text has a `shape`, which is learnt (`frame`, `suffix`) and taken off the other lines too,
//! as is what stands between them (`filler`). A part of it may name a unit (`label`).

mod anchor;
mod filler;
mod frame;
mod label;
mod line;
mod prefix;
mod records;
mod shape;
mod suffix;
mod terminal;

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::refusal::{Position, Refusal, check_line_count};
use frame::Frames;
use line::LogLine;
pub use prefix::{MAX_PREFIX, head, is_echo};
pub use terminal::{plain, shown};

/// What one Terragrunt unit or one container wrote. Lines of no unit have an empty name.
pub struct UnitLog<'a> {
    pub name: String,
    pub text: Cow<'a, str>,
    /// How many lines and columns of the log come before each line. Empty if nothing was taken off.
    offsets: Vec<Position>,
}

impl UnitLog<'_> {
    /// Where the log has what is at this position of the unit's text.
    pub fn in_log(&self, position: Position) -> Position {
        let offset = self.offsets.get(position.line.saturating_sub(1));
        offset.map_or(position, |offset| Position {
            line: offset.line + 1,
            column: offset.column + position.column,
        })
    }
}

/// Gives each unit to `read`, in order of appearance.
pub fn each_unit(
    text: &str,
    mut read: impl FnMut(&UnitLog) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let mut read_part = |name: &str, text: &str| {
        units(text)?.into_iter().try_for_each(|unit| {
            let name = [name, &unit.name].into_iter().filter(|name| !name.is_empty()).join(" ");
            read(&UnitLog { name, ..unit })
        })
    };
    check_line_count(text.as_bytes())?;
    let text = plain(text);
    match records::unwrap(&text) {
        Some(parts) => parts.iter().try_for_each(|(name, text)| read_part(name, &plain(text))),
        None => read_part("", &text),
    }
}

/// Whether the first line is a record of a log in JSON.
pub fn starts_with_record(text: &str) -> bool {
    let text = text.trim_start();
    records::is_record(memchr::memchr(b'\n', text.as_bytes()).map_or(text, |end| &text[..end]))
}

fn units(text: &str) -> Result<Vec<UnitLog<'_>>, Refusal> {
    // The messages of records have lines of their own.
    check_line_count(text.as_bytes())?;
    let lines = text.lines().map(shown).collect_vec();
    let frames = Frames::learn(&lines)?;
    let mut sorted = Vec::<(String, Vec<LogLine>)>::new();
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
    let unit = |(name, mut own): (String, Vec<LogLine>)| {
        filler::remove(&mut own);
        if frames.are_bare() && own.len() == lines.len() {
            return UnitLog { name, text: text.into(), offsets: Vec::new() };
        }
        let text: String = own.iter().flat_map(|line| [line.text, "\n"]).collect();
        UnitLog { name, text: text.into(), offsets: own.iter().map(|line| line.offset).collect() }
    };
    Ok(sorted.into_iter().map(unit).collect())
}
