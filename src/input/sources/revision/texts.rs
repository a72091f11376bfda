//! The edits of files that are no configuration: templates, scripts, data and the lock file.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::lines::{Shape, runs};
use super::merger::Choices;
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
    runs: Option<(Shape, Vec<[Range<usize>; 2]>)>,
    pub ids: Range<EditId>,
}

impl TextEdits {
    /// Adds what it finds to `edits`.
    pub fn new(sides: [Option<Side>; 2], edits: &mut Vec<Edit>) -> Self {
        let [old, new] = sides.each_ref().map(lines_of);
        let is_lock = sides.iter().flatten().any(|side| split_path(&side.shown).1 == LOCK_FILE);
        let both = old.as_ref().zip(new.as_ref()).zip(sides[1].as_ref());
        let runs = both.map(|((old, new), side)| {
            let shape = Shape::of(&side.shown, [old, new]);
            (shape, runs(old, new, shape))
        });
        let (shape, runs) = runs.filter(|(_, runs)| is_lock || runs.len() <= MAX_RUNS).unzip();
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
        Self { runs: shape.zip(runs).filter(|_| !is_lock), sides, ids: start..edits.len() }
    }

    /// A file that comes or goes is there in every variant, and a renamed one under both names.
    pub fn files(&self, choices: Choices) -> Vec<(String, GivenFile)> {
        let own = |side: usize| self.sides[side].as_ref()?.bytes.clone();
        let bytes = match (&self.runs, lines_of(&self.sides[0]), lines_of(&self.sides[1])) {
            (Some((shape, runs)), Some(old), Some(new))
                if !self.ids.clone().map(choices.is_made).all_equal() =>
            {
                let (mut lines, mut done) = (Vec::new(), 0);
                for ([gone, come], _) in
                    runs.iter().zip(self.ids.clone()).filter(|it| (choices.is_made)(it.1))
                {
                    lines.extend(old[done..gone.start].iter().chain(&new[come.clone()]));
                    done = gone.end;
                }
                lines.extend(&old[done..]);
                Some(shape.mixed(&lines).into_bytes().into())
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

/// The provider whose `version` these lines of a lock file have.
fn provider_at<'t>(lines: &[&'t str], range: &Range<usize>) -> Option<&'t str> {
    let version = range.clone().find(|&at| lines[at].trim_start().starts_with("version"))?;
    let header = lines[..version].iter().rfind(|line| line.starts_with("provider"))?;
    Some(split_path(header.split('"').nth(1)?).1)
}
