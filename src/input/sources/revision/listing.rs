//! An edited file as a diff shows it.

use std::rc::Rc;

use compact_str::CompactString;
use itertools::Itertools;

use super::texts::FileSide;
use crate::input::given::decode;
use crate::input::sources::excerpts::Excerpts;
use crate::input::sources::names::{self, FileRole};
use crate::input::sources::syntax::SourceBlock;
use crate::input::sources::{json_syntax, native_syntax, tfvars};
use crate::plan::config::{Body, Source};
use crate::plan::pair_equals;
use crate::plan::revision::{EditedFile, FileText, Line};

/// Lines that are shown on each side of a difference.
const CONTEXT: usize = 3;

pub fn edited_file(sides: &[Option<FileSide>; 2]) -> EditedFile {
    let [old, new] = sides.each_ref().map(|side| side.as_ref().map(file_text));
    let lines_of = |side: &'_ Option<FileText>| match side {
        Some(file) => Some(file.text.as_ref()?.lines().map(String::from).collect_vec()),
        None => Some(Vec::new()),
    };
    let lines = lines_of(&old).zip(lines_of(&new)).map(|(old, new)| hunks(old, new));
    EditedFile { old, new, lines: lines.unwrap_or_default() }
}

fn hunks(mut old: Vec<String>, mut new: Vec<String>) -> Vec<Line> {
    let pairs = pair_equals(&old, &new);
    let is_near_an_edit = |at: usize| {
        let mut around = pairs.iter().take(at + CONTEXT + 1).skip(at.saturating_sub(CONTEXT));
        around.any(|pair| pair.both().is_none())
    };
    let shown = pairs.iter().enumerate().filter(|(at, _)| is_near_an_edit(*at));
    let line = shown.map(|(_, pair)| Line {
        old: pair.before.map(|at| at + 1),
        new: pair.after.map(|at| at + 1),
        text: match (pair.before, pair.after) {
            (_, Some(at)) => std::mem::take(&mut new[at]),
            (at, None) => std::mem::take(&mut old[at.unwrap_or_default()]),
        },
    });
    line.collect()
}

fn file_text(side: &FileSide) -> FileText {
    let text = side.bytes.as_deref().map(decode).filter(|text| !text.contains('\0'));
    let arguments = text.as_ref().and_then(|text| arguments(&side.shown, text));
    FileText { path: side.shown.clone(), text: text.map(Into::into), arguments }
}

fn arguments(path: &str, text: &str) -> Option<Vec<(CompactString, Rc<Source>)>> {
    let parse = if path.ends_with(".json") { json_syntax::parse } else { native_syntax::parse };
    let mut bodies: Vec<Body> = Vec::new();
    let mut pending: Vec<SourceBlock> = Vec::new();
    match names::role(path)? {
        FileRole::Values => bodies.push(tfvars::parse(path, text).ok()?),
        _ => pending = parse(&Excerpts::new(path, text)).ok()?,
    }
    while let Some(block) = pending.pop() {
        bodies.push(block.arguments);
        pending.extend(block.blocks);
    }
    Some(bodies.into_iter().flatten().filter_map(|(name, it)| Some((name, it.source?))).collect())
}
