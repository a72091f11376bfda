//! The edits that a diff shows without its sources: each line that it rewrites, and each run of
//! lines that come or go.

use std::rc::Rc;

use compact_str::{CompactString, format_compact};
use itertools::Itertools;

use crate::input::base::{Patch, PatchLine};
use crate::input::sources::names::{is_source_path, is_tfvars_path};
use crate::plan::Key;
use crate::plan::expr::SourceSpan;
use crate::plan::revision::{Edit, EditRole, EditedFile, FileText, Line, Revision, Spot};

/// Each line of a run is compared with each other. In a longer one, new spacing counts as an edit.
const MAX_RESPACED_RUN: usize = 200;

pub fn revision(patches: &[Patch]) -> Revision {
    let mut revision = Revision::default();
    for patch in patches {
        let paths = [&patch.old_path, &patch.new_path].map(|path| path.as_deref().map(Rc::from));
        revision.edits.extend(edits(patch, &paths));
        let [old, new] = paths.map(|it| Some(FileText { path: it?, text: None, arguments: None }));
        let line = |it: &PatchLine| Line { old: it.old, new: it.new, text: it.text.clone() };
        revision.files.push(EditedFile { old, new, lines: patch.lines.iter().map(line).collect() });
    }
    revision
}

fn edits(patch: &Patch, paths: &[Option<Rc<str>>; 2]) -> Vec<Edit> {
    let path = paths.iter().flatten().next_back().map_or("", |path| path);
    let is_edited = |line: &PatchLine| line.old.is_none() || line.new.is_none();
    let (mut edits, mut block, mut last) = (Vec::new(), CompactString::default(), 0);
    for run in patch.lines.chunk_by(|a, b| is_edited(a) && is_edited(b)) {
        if !is_edited(&run[0]) {
            let is_next = run[0].new == Some(last + 1);
            let heading = run[0].new.and_then(|number| title(patch.headings.get(&number)?));
            let around = if is_next { Some(block) } else { heading };
            let is_closed = run[0].text.starts_with('}');
            block = title(&run[0].text).or(around.filter(|_| !is_closed)).unwrap_or_default();
            last = run[0].new.unwrap_or(last);
            continue;
        }
        last = run.iter().filter_map(|line| line.new).max().unwrap_or(last);
        for sides in parts(run, is_source_path(path)) {
            let first = sides[1].first().or(sides[0].first()).map_or("", |line| &line.text);
            block = title(first).unwrap_or(block);
            let name_of = |line| argument_name(line).filter(|_| is_source_path(path));
            let name = name_of(first);
            let role = match sides[0].first().and_then(|line| name_of(&line.text)).zip(name) {
                Some((old, new)) if old != new && !is_tfvars_path(path) => {
                    EditRole::Displaces(old.into())
                }
                _ => EditRole::Plain,
            };
            let (block, path) = match name {
                Some(name) if is_tfvars_path(path) && first.starts_with(name) => {
                    (format_compact!("var.{name}"), Vec::new())
                }
                Some(name) if block == "local" => (format_compact!("local.{name}"), Vec::new()),
                _ => (block.clone(), Vec::from_iter(name.map(Key::from))),
            };
            let [old, new] = [0, 1].map(|side| spot(paths[side].as_ref()?, &sides[side]));
            edits.push(Edit { old, new, block, path, role, ..Edit::default() });
        }
    }
    edits
}

/// The old and the new lines of each edit in a run. Spacing and comments in code make none.
fn parts(run: &[PatchLine], is_code: bool) -> Vec<[Vec<&PatchLine>; 2]> {
    let bare = |line: &PatchLine| line.text.split_whitespace().join("");
    let counts = |line: &&PatchLine| {
        let text = bare(line);
        let is_kept =
            |other: &PatchLine| other.new.is_some() != line.new.is_some() && bare(other) == text;
        let is_respaced =
            run.len() <= MAX_RESPACED_RUN && text.contains('=') && run.iter().any(is_kept);
        !is_code
            || !(text.is_empty() || text.starts_with('#') || text.starts_with("//") || is_respaced)
    };
    let (gone, come): (Vec<_>, Vec<_>) = run.iter().filter(counts).partition(|it| it.new.is_none());
    match gone.len() == come.len() {
        true => gone.into_iter().zip(come).map(|(old, new)| [vec![old], vec![new]]).collect(),
        false => vec![[gone, come]],
    }
}

fn spot(file: &Rc<str>, lines: &[&PatchLine]) -> Option<Spot> {
    let number = |line: &&PatchLine| line.old.or(line.new).unwrap_or(0) as u32;
    let (first_line, last_line) = (number(lines.first()?), number(lines.last()?));
    Some(Spot {
        file: file.clone(),
        span: SourceSpan { first_line, last_line, ..SourceSpan::default() },
    })
}

/// What the configuration calls the block that a line opens.
fn title(line: &str) -> Option<CompactString> {
    let words = line.split([' ', '"']).filter(|word| !word.is_empty());
    let words = words.take_while(|word| is_name(word)).collect_vec();
    Some(match words[..] {
        _ if line.starts_with(' ') || !line.contains('{') => return None,
        ["resource", kind, name] => format_compact!("{kind}.{name}"),
        ["variable", name] => format_compact!("var.{name}"),
        ["locals"] => "local".into(),
        ["data", _, _] | ["module" | "output" | "provider", _] => words.join(".").into(),
        _ => return None,
    })
}

fn argument_name(line: &str) -> Option<&str> {
    line.split_once('=').map(|(name, _)| name.trim()).filter(|name| is_name(name))
}

fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '-'))
}
