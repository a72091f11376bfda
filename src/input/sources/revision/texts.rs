//! The edits of files that are no configuration: templates, scripts, data and the lock file.

use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::merger::{Choices, aligned};
use crate::input::sources::{parse_template, split_path};
use crate::plan::config::GivenFile;
use crate::plan::expr::Span;
use crate::plan::revision::{Edit, EditId, Role, Spot};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

/// A file with more runs of differing lines than this is one edit.
const MAX_RUNS: usize = 20;

#[derive(Clone)]
pub struct Side {
    /// As functions find it.
    pub key: String,
    pub shown: Rc<str>,
    pub bytes: Option<Rc<[u8]>>,
}

pub struct TextEdits {
    sides: [Option<Side>; 2],
    /// The old and the new lines of each edit. `None` if the file is one edit as a whole.
    runs: Option<Vec<[Range<usize>; 2]>>,
    pub ids: Range<EditId>,
}

impl TextEdits {
    /// Adds what it finds to `edits`.
    pub fn new(sides: [Option<Side>; 2], edits: &mut Vec<Edit>) -> Self {
        let [old, new] = sides.each_ref().map(lines_of);
        let is_lock = sides.iter().flatten().any(|side| split_path(&side.shown).1 == LOCK_FILE);
        let is_yaml = sides
            .iter()
            .flatten()
            .any(|it| it.shown.ends_with(".yaml") || it.shown.ends_with(".yml"));
        let runs = old.as_ref().zip(new.as_ref()).map(|(old, new)| runs(old, new, is_yaml));
        let runs = runs.filter(|runs| is_lock || runs.len() <= MAX_RUNS);
        let whole = [&old, &new].map(|lines| 0..lines.as_ref().map_or(1, |it| it.len().max(1)));
        let start = edits.len();
        for ranges in runs.as_deref().unwrap_or(&[whole]) {
            let role = match (&new, &runs) {
                (Some(lines), Some(_)) if is_lock => match provider_at(lines, &ranges[1]) {
                    Some(name) => Role::ProviderVersion(name.into()),
                    None => continue,
                },
                _ if is_lock => Role::ProviderVersion("".into()),
                (_, Some(_)) => Role::Plain,
                _ => Role::File,
            };
            let [old, new] = [0, 1].map(|at| spot(sides[at].as_ref()?, &ranges[at]));
            edits.push(Edit { old, new, role, ..Edit::default() });
        }
        Self { runs: runs.filter(|_| !is_lock), sides, ids: start..edits.len() }
    }

    /// A file that comes or goes is there in every variant, and a renamed one under both names.
    pub fn files(&self, choices: Choices) -> Vec<(String, GivenFile)> {
        let own = |side: usize| self.sides[side].as_ref()?.bytes.clone();
        let bytes = match (&self.runs, lines_of(&self.sides[0]), lines_of(&self.sides[1])) {
            (Some(runs), Some(old), Some(new)) => {
                let (mut text, mut done) = (String::new(), 0);
                for ([gone, come], _) in
                    runs.iter().zip(self.ids.clone()).filter(|it| (choices.is_made)(it.1))
                {
                    text.extend(old[done..gone.start].iter().chain(&new[come.clone()]).copied());
                    done = gone.end;
                }
                Some((text + &old[done..].concat()).into_bytes().into())
            }
            _ if self.ids.clone().any(choices.is_made) => own(1).or(own(0)),
            _ => own(0).or(own(1)),
        };
        let file = |side: &Side| {
            let mut file = GivenFile::new(side.shown.clone(), bytes.clone()?, parse_template);
            file.edits = self.ids.clone();
            Some((side.key.clone(), file))
        };
        self.sides.iter().flatten().filter_map(file).collect()
    }
}

fn lines_of(side: &Option<Side>) -> Option<Vec<&str>> {
    let text = str::from_utf8(side.as_ref()?.bytes.as_ref()?).ok()?;
    Some(text.split_inclusive('\n').collect())
}

fn spot(side: &Side, lines: &Range<usize>) -> Option<Spot> {
    let (first_line, last_line) = (lines.start as u32 + 1, lines.end as u32);
    let span = Span { first_line, last_line, ..Span::default() };
    (!lines.is_empty()).then(|| Spot { file: side.shown.clone(), span })
}

/// Each line that is rewritten, and each run of lines that come or go. In YAML, a line is known by
/// the lines that it is indented beneath too, and each entry that comes or goes is a run.
fn runs(old: &[&str], new: &[&str], is_yaml: bool) -> Vec<[Range<usize>; 2]> {
    let [left, right] = [old, new].map(|lines| with_parents(lines, is_yaml));
    let is_same_key = |a: &(u64, &str), b: &(u64, &str)| {
        let key = |line: &'_ str| line.split_once(':').map(|(key, _)| key.to_owned());
        usize::from(is_yaml && a.0 == b.0 && key(a.1).is_some() && key(a.1) == key(b.1))
    };
    let pairs = aligned(&left, &right, &is_same_key);
    let (mut runs, mut ends, mut opening) = (Vec::<[Range<usize>; 2]>::new(), [0, 0], None);
    for pair in pairs {
        let lone = match pair {
            [Some(at), None] => Some(old[at]),
            [None, Some(at)] => Some(new[at]),
            _ => None,
        };
        let goes_on =
            opening.zip(lone).is_some_and(|(first, line)| !is_yaml || margin(line) > margin(first));
        if !goes_on {
            runs.push(ends.map(|end| end..end));
            opening = lone;
        }
        for side in 0..2 {
            ends[side] += usize::from(pair[side].is_some());
            runs.last_mut().into_iter().for_each(|run| run[side].end = ends[side]);
        }
    }
    runs.retain(|[gone, come]| old[gone.clone()] != new[come.clone()]);
    runs
}

/// A blank line belongs to whatever stands before it.
fn margin(line: &str) -> usize {
    line.find(|it: char| !it.is_whitespace()).unwrap_or(usize::MAX)
}

/// Each line with a hash of those that it is indented beneath.
fn with_parents<'t>(lines: &[&'t str], is_nested: bool) -> Vec<(u64, &'t str)> {
    let mut parents: Vec<(usize, u64)> = Vec::new();
    let placed = lines.iter().map(|&line| {
        parents.retain(|&(outer, _)| outer < margin(line));
        let hash = parents.last().map_or(0, |&(_, hash)| hash);
        parents.extend(is_nested.then(|| (margin(line), FxBuildHasher.hash_one((hash, line)))));
        (hash, line)
    });
    placed.collect()
}

/// The provider whose `version` these lines of a lock file have.
fn provider_at<'t>(lines: &[&'t str], range: &Range<usize>) -> Option<&'t str> {
    let version = range.clone().find(|&at| lines[at].trim_start().starts_with("version"))?;
    let header = lines[..version].iter().rfind(|line| line.starts_with("provider"))?;
    Some(split_path(header.split('"').nth(1)?).1)
}
