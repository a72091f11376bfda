//! The lines of the edited files, as they may be shown.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::plan::revision::{self, Revision, Spot};
use crate::review::Lines;
use crate::secret::{ShownLine, ShownStr};

pub struct ShownFiles<'p> {
    pub revision: &'p Revision,
    pub files: Vec<Vec<ShownLine>>,
    /// By side and path.
    pub positions: FxHashMap<(bool, Rc<str>), usize>,
}

impl<'p> ShownFiles<'p> {
    pub fn lines(&self, spot: &Spot, is_new: bool) -> Option<Lines> {
        let file = *self.positions.get(&(is_new, spot.file.clone()))?;
        Some(Lines {
            file,
            first: spot.span.first_line as usize,
            last: spot.span.last_line as usize,
        })
    }

    /// The other side of an edit whose own lines stay as they are, as when `/*` and `*/` are put
    /// around a block: those lines, with the edited ones that enclose them.
    pub fn enclosed(&self, own: Lines, is_new: bool) -> Option<Lines> {
        let sides = |line: &revision::Line| {
            if is_new { (line.new, line.old) } else { (line.old, line.new) }
        };
        let all = self.revision.files[own.file].lines.iter().map(sides).collect_vec();
        let at = |number| all.iter().position(|it| it.0 == Some(number));
        let (first, last) = (at(own.first)?, at(own.last)?);
        let only_other = |at: usize| all.get(at).filter(|it| it.0.is_none())?.1;
        let is_kept = all[first..=last].iter().all(|it| it.1.is_some());
        let (first, last) = (only_other(first.checked_sub(1)?)?, only_other(last + 1)?);
        is_kept.then_some(Lines { file: own.file, first, last })
    }

    /// Whether the lines of an edit show a word, or hide nothing.
    pub fn shows(&self, edit: &revision::Edit, word: &str) -> bool {
        let is_new = edit.new.is_some();
        let Some(Lines { file, first, last }) = self.lines(edit.spot(), is_new) else {
            return false;
        };
        let lines = self.revision.files[file].lines.iter().zip(&self.files[file]);
        let is_own = |line: &revision::Line| {
            if is_new { line.new } else { line.old }.is_some_and(|it| (first..=last).contains(&it))
        };
        lines
            .filter(|(line, _)| is_own(line))
            .any(|(_, shown)| shown.is_whole || shown.text.contains(word))
    }

    /// What one side of an edit says, if that is on one line and holds no secret.
    pub fn quote(&self, spot: &Spot, is_new: bool) -> Option<ShownStr<'_>> {
        let Lines { file, first, .. } =
            self.lines(spot, is_new).filter(|it| it.first == it.last)?;
        let edited = &self.revision.files[file];
        let number = |line: &revision::Line| if is_new { line.new } else { line.old };
        let shown =
            &self.files[file][edited.lines.iter().position(|it| number(it) == Some(first))?];
        let text = if is_new { &edited.new } else { &edited.old }.as_ref()?.text.as_deref();
        let written =
            text.and_then(|text| text.get(spot.span.start as usize..spot.span.end as usize));
        let written = written.filter(|it| !it.is_empty() && !it.contains('\n'));
        let at = written.and_then(|written| Some((shown.text.find(written)?, written.len())));
        let piece = shown
            .text
            .borrowed()
            .piece(|line| at.map_or(line.trim(), |(at, length)| &line[at..at + length]));
        Some(piece).filter(|it| shown.is_whole && !it.as_str().is_empty())
    }
}
