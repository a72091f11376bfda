//! What the diff holds, in order, as plain data.

use crate::layout::Sheet;
use crate::review::{Action, OriginId, Outcome};
use crate::ui::folds::{Fold, Folds};
use crate::ui::session::Opened;

/// In a longer diff, the files that change no resource start folded.
const SHORT_DIFF: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum DiffRow {
    File {
        sheet: usize,
        open: bool,
    },
    Passage {
        sheet: usize,
        at: usize,
    },
    /// The heading of the changes that no edit reaches.
    Unrelated,
    Origin(OriginId),
    /// What the diff leaves out.
    End,
}

pub fn starts_open(opened: &Opened, sheet: &Sheet) -> bool {
    let files = opened.plan().edits.iter().flat_map(|edits| &edits.files);
    let mut lines = files.flat_map(|file| &file.lines);
    !is_harmless(opened, sheet) || lines.nth(SHORT_DIFF).is_none()
}

pub fn is_harmless(opened: &Opened, sheet: &Sheet) -> bool {
    sheet.edits.first().is_none_or(|&id| opened.index.blame.is_harmless(id))
}

/// Of a file's worst edit.
pub fn outcome<'a>(opened: &'a Opened, sheet: &Sheet) -> Option<&'a Outcome> {
    opened.index.blame.outcome(*sheet.edits.first()?)
}

/// The worst comes first, be it a file or what is not from the pull request.
pub fn rows(opened: &Opened, sheets: &[Sheet], folds: &Folds) -> Vec<DiffRow> {
    let unrelated = &opened.index.blame.unrelated;
    let destroys = |outcome: &Outcome| outcome.worst() >= Action::Delete;
    let is_grave = unrelated.first().is_some_and(destroys);
    let comes_first = |sheet: &Sheet| {
        outcome(opened, sheet).is_some_and(|outcome| !is_grave || destroys(outcome))
    };
    let before = sheets.iter().take_while(|sheet| comes_first(sheet)).count();
    let file = |sheet: usize| {
        let chosen = folds.get(&Fold::File(sheets[sheet].file)).copied();
        let open = chosen.unwrap_or_else(|| starts_open(opened, &sheets[sheet]));
        let shown = if open { sheets[sheet].passages.len() } else { 0 };
        let passages = (0..shown).map(move |at| DiffRow::Passage { sheet, at });
        [DiffRow::File { sheet, open }].into_iter().chain(passages)
    };
    let mut rows: Vec<_> = (0..before).flat_map(file).collect();
    rows.push(DiffRow::Unrelated);
    rows.extend(unrelated.iter().map(|outcome| DiffRow::Origin(outcome.origin)));
    rows.extend((before..sheets.len()).flat_map(file));
    rows.push(DiffRow::End);
    rows
}
