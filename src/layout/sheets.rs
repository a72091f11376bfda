//! The diff, cut into passages so that each edit's consequences can stand beside its lines.

use std::ops::Range;

use itertools::Itertools;

use super::EditIndex;
use crate::review::{EditId, Edits, SourceLine};

/// Passages are drawn whole, so a long edit is several.
const MAX_PASSAGE_LINES: usize = 6;

/// One file of the diff.
#[derive(Debug, Default)]
pub struct Sheet {
    /// A position in [`Edits::files`].
    pub file: usize,
    /// Those that stand in it, the worst first.
    pub edits: Vec<EditId>,
    pub passages: Vec<Passage>,
}

/// Adjacent lines that belong to the same edits, or to none.
#[derive(Debug, Default)]
pub struct Passage {
    /// Positions in the file's lines. Empty for an edit whose lines the review does not have.
    pub lines: Range<usize>,
    /// Lines of the file are left out before it.
    pub follows_gap: bool,
    /// The worst first.
    pub edits: Vec<EditId>,
    /// Those whose consequences stand here. Each edit has one such passage in the diff.
    pub told: Vec<EditId>,
}

/// The file with the worst edit comes first, and those that change no resource last.
pub fn sheets(edits: &Edits, blame: &EditIndex) -> Vec<Sheet> {
    let mut files: Vec<_> = edits.files.iter().map(|file| Marks::new(&file.lines)).collect();
    for id in (0..edits.list.len()).sorted_by_key(|&id| blame.rank(id)) {
        let (edit, mut anchor) = (&edits.list[id], None);
        let home = edit.lines().file;
        for (side, lines) in [edit.old, edit.new].into_iter().enumerate() {
            let Some(lines) = lines else { continue };
            let first = files[lines.file].claim(id, side, lines.first, lines.last);
            anchor = first.filter(|_| lines.file == home).or(anchor);
        }
        files[home].anchors.push((id, anchor));
    }
    let sheet = |(file, marks): (usize, &Marks)| marks.sheet(file, &edits.files[file].lines);
    let mut sheets: Vec<_> = files.iter().enumerate().map(sheet).collect();
    sheets.sort_by_key(|sheet| sheet.edits.first().map_or(usize::MAX, |&id| blame.rank(id)));
    sheets
}

/// Which edits the lines of one file belong to.
struct Marks {
    /// Of the old and of the new side: each line's number and position.
    numbered: [Vec<(usize, usize)>; 2],
    owners: Vec<Vec<EditId>>,
    /// The edits that stand in this file, each with the line that its consequences go beside.
    anchors: Vec<(EditId, Option<usize>)>,
}

impl Marks {
    fn new(lines: &[SourceLine]) -> Self {
        let side = |number: fn(&SourceLine) -> Option<usize>| {
            lines.iter().enumerate().filter_map(|(at, line)| Some((number(line)?, at))).collect()
        };
        Self {
            numbered: [side(|line| line.old), side(|line| line.new)],
            owners: vec![Vec::new(); lines.len()],
            anchors: Vec::new(),
        }
    }

    /// Returns the position of the first line that is there.
    fn claim(&mut self, id: EditId, side: usize, first: usize, last: usize) -> Option<usize> {
        let numbered = &self.numbered[side];
        let onwards = &numbered[numbered.partition_point(|&(number, _)| number < first)..];
        let within = &onwards[..onwards.partition_point(|&(number, _)| number <= last)];
        for &(_, at) in within {
            if self.owners[at].last() != Some(&id) {
                self.owners[at].push(id);
            }
        }
        Some(within.first()?.1)
    }

    fn sheet(&self, file: usize, lines: &[SourceLine]) -> Sheet {
        let (mut passages, mut reached) = (Vec::<Passage>::new(), [None; 2]);
        for (at, (line, owners)) in lines.iter().zip(&self.owners).enumerate() {
            let mut follows_gap = false;
            for (reached, number) in reached.iter_mut().zip([line.old, line.new]) {
                follows_gap |=
                    number.zip(*reached).is_some_and(|(now, last)| now.abs_diff(last) > 1);
                *reached = number.or(reached.filter(|_| !follows_gap));
            }
            let goes_on = |last: &&mut Passage| {
                !follows_gap && last.edits == *owners && last.lines.len() < MAX_PASSAGE_LINES
            };
            match passages.last_mut().filter(goes_on) {
                Some(last) => last.lines.end += 1,
                None => passages.push(Passage {
                    lines: at..at + 1,
                    follows_gap,
                    edits: owners.clone(),
                    told: Vec::new(),
                }),
            }
        }
        for &(id, anchor) in &self.anchors {
            let line = anchor.unwrap_or(lines.len());
            let at = passages.partition_point(|passage| passage.lines.end <= line);
            if anchor.is_none() {
                let lines = line..line;
                passages.push(Passage { lines, edits: vec![id], ..Passage::default() });
            }
            passages[at].told.push(id);
        }
        Sheet { file, edits: self.anchors.iter().map(|&(id, _)| id).collect(), passages }
    }
}
