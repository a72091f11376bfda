//! The edits of files that are no configuration: templates, scripts, data and the lock file.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::lines::{LineRun, MAX_RUNS, TextFormat, runs};
use super::merger::Choices;
use crate::input::companions::LOCK_FILE;
use crate::input::sources::{parse_template, split_path};
use crate::plan::config::{GivenFile, Listed};
use crate::plan::expr::SourceSpan;
use crate::plan::revision::{Edit, EditId, EditRole, Spot};
use crate::prose::Draft;

#[derive(Clone)]
pub struct FileSide {
    /// As functions find it.
    pub key: String,
    pub shown: Rc<str>,
    pub bytes: Option<Rc<[u8]>>,
}

pub struct TextEdits {
    sides: [Option<FileSide>; 2],
    /// `None` if the file is one edit as a whole.
    runs: Option<(TextFormat, Vec<LineRun>)>,
    pub ids: Range<EditId>,
    /// The edit that adds, removes or renames the file.
    pub naming: Option<EditId>,
    has_too_many_runs: bool,
}

impl TextEdits {
    /// Adds what it finds to `edits`.
    pub fn new(sides: [Option<FileSide>; 2], edits: &mut Vec<Edit>) -> Self {
        let [old, new] = sides.each_ref().map(lines_of);
        let is_lock = sides.iter().flatten().any(|side| split_path(&side.shown).1 == LOCK_FILE);
        let both = old.as_ref().zip(new.as_ref()).zip(sides[1].as_ref());
        let runs = both.map(|((old, new), side)| {
            let format = TextFormat::of(&side.shown, [old, new]);
            (format, runs(old, new, format))
        });
        let has_too_many_runs =
            !is_lock && runs.as_ref().is_some_and(|(_, runs)| runs.len() > MAX_RUNS);
        let (format, runs) = runs.filter(|_| !has_too_many_runs).unzip();
        let whole = [&old, &new].map(|lines| 0..lines.as_ref().map_or(1, |it| it.len().max(1)));
        let start = edits.len();
        for ranges in runs.as_deref().unwrap_or(&[whole]) {
            let role = match (&new, &runs) {
                (Some(lines), Some(_)) if is_lock => match provider_at(lines, &ranges[1]) {
                    Some(name) => EditRole::ProviderVersion(name.into()),
                    None => continue,
                },
                _ if is_lock => EditRole::ProviderVersion("".into()),
                (_, Some(_)) => EditRole::Plain,
                _ => EditRole::File,
            };
            let [old, new] = [0, 1].map(|at| spot(sides[at].as_ref()?, &ranges[at]));
            edits.push(Edit { old, new, role, ..Edit::default() });
        }
        let ids = start..edits.len();
        let naming = match &sides {
            _ if is_lock => None,
            [Some(old), Some(new)] if old.key == new.key => None,
            [Some(old), Some(new)] => {
                let role = EditRole::Renames(old.shown.as_ref().into());
                let [old, new] = [old, new].map(|side| spot(side, &(0..1)));
                edits.push(Edit { old, new, role, ..Edit::default() });
                Some(ids.end)
            }
            _ => Some(start),
        };
        Self { runs: format.zip(runs).filter(|_| !is_lock), sides, ids, naming, has_too_many_runs }
    }

    /// Under which of its names a variant's folder has it.
    pub fn listed(&self, choices: Choices) -> impl Iterator<Item = (String, Listed)> {
        self.sides.iter().zip([false, true]).filter_map(move |(side, is_new)| {
            let is_there = self.naming.is_none_or(|edit| (choices.is_made)(edit) == is_new);
            Some((side.as_ref()?.key.clone(), Listed { is_there, edit: self.naming }))
        })
    }

    /// `None` if the variant has all of its edits, or none.
    fn partly_made(&self, choices: Choices) -> Option<String> {
        let is_whole = self.ids.clone().map(choices.is_made).all_equal();
        let (format, runs) = self.runs.as_ref().filter(|_| !is_whole)?;
        let (old, new) = (lines_of(&self.sides[0])?, lines_of(&self.sides[1])?);
        let made = runs.iter().zip(self.ids.clone()).filter(|it| (choices.is_made)(it.1));
        Some(format.mixed([&old, &new], made.map(|it| it.0)))
    }

    /// A file that comes or goes is there in every variant, and a renamed one under both names.
    pub fn files(&self, choices: Choices) -> Vec<(String, GivenFile)> {
        let own = |side: usize| self.sides[side].as_ref()?.bytes.clone();
        let bytes = match self.partly_made(choices) {
            Some(text) => Some(text.into_bytes().into()),
            None if self.ids.clone().any(choices.is_made) => own(1).or(own(0)),
            None => own(0).or(own(1)),
        };
        let file = |side: &FileSide| {
            let mut file = GivenFile::new(side.shown.clone(), bytes.clone()?, parse_template);
            file.edits = self.ids.clone();
            Some((side.key.clone(), file))
        };
        self.sides.iter().flatten().filter_map(file).collect()
    }
}

/// Names the files that are past [`MAX_RUNS`].
pub fn notice(texts: &[TextEdits]) -> Option<Draft> {
    const MAX_NAMED: usize = 3;
    let whole = texts.iter().filter(|text| text.has_too_many_runs).flat_map(|text| &text.sides[1]);
    let names = whole.map(|side| Draft::default().code(&*side.shown)).collect_vec();
    (!names.is_empty()).then(|| {
        let start = format!(
            "A file that differs in more than the limit of {MAX_RUNS} places counts as one edit, \
             so no line is named in "
        );
        Draft::new(start).list_some(names.into_iter(), MAX_NAMED).words(".")
    })
}

fn lines_of(side: &Option<FileSide>) -> Option<Vec<&str>> {
    let text = str::from_utf8(side.as_ref()?.bytes.as_ref()?).ok()?;
    Some(text.split_inclusive('\n').collect())
}

fn spot(side: &FileSide, lines: &Range<usize>) -> Option<Spot> {
    let (first_line, last_line) = (lines.start as u32 + 1, lines.end as u32);
    let span = SourceSpan { first_line, last_line, ..SourceSpan::default() };
    (!lines.is_empty()).then(|| Spot { file: side.shown.clone(), span })
}

/// The provider whose `version` these lines of a lock file have.
fn provider_at<'t>(lines: &[&'t str], range: &Range<usize>) -> Option<&'t str> {
    let version = range.clone().find(|&at| lines[at].trim_start().starts_with("version"))?;
    let header = lines[..version].iter().rfind(|line| line.starts_with("provider"))?;
    Some(split_path(header.split('"').nth(1)?).1)
}
