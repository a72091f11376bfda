//! What a diff says by itself, with each file's commits joined into one patch.

use std::collections::BTreeMap;

use super::{HunkLine, LineKind, UnifiedDiff};
use crate::input::base::{Patch, PatchLine, listing};

struct Joined<'a> {
    old_path: Option<&'a str>,
    new_path: Option<&'a str>,
    lines: Vec<HunkLine>,
    /// Of the last commit, whose numbers hold.
    headings: &'a [(usize, String)],
}

pub fn patches(diff: &UnifiedDiff) -> Vec<Patch> {
    let mut files = BTreeMap::<&str, Joined>::new();
    for commit in &diff.commits {
        let mut joined = Vec::new();
        for file in commit.iter().filter(|file| !listing::is_left_out_of(file)) {
            let old_path = file.old_path.as_deref().filter(|_| !file.is_copy);
            let (new_path, lines) = (file.new_path.as_deref(), file.lines().cloned().collect());
            let headings = &file.headings;
            let earlier = files.remove(old_path.unwrap_or(file.path()));
            joined.push((
                file.path(),
                match earlier {
                    Some(it) => Joined { new_path, lines: join(it.lines, lines), headings, ..it },
                    None => Joined { old_path, new_path, lines, headings },
                },
            ));
        }
        files.extend(joined);
    }
    let files = files.into_values().filter(|file| file.old_path.or(file.new_path).is_some());
    let patch = |Joined { old_path, new_path, lines, headings }| Patch {
        old_path: old_path.map(String::from),
        new_path: new_path.map(String::from),
        lines: lines.into_iter().map(numbered).collect(),
        headings: headings.iter().cloned().collect(),
    };
    files.map(patch).collect()
}

fn numbered(HunkLine { kind, old, new, text }: HunkLine) -> PatchLine {
    PatchLine {
        old: (kind != LineKind::Added).then_some(old.max(1) as usize),
        new: (kind != LineKind::Removed).then_some(new.max(1) as usize),
        text: text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into(),
    }
}

/// Merges by the numbers of the version between the two commits.
fn join(first: Vec<HunkLine>, second: Vec<HunkLine>) -> Vec<HunkLine> {
    let (mut first, mut second) = (first.into_iter().peekable(), second.into_iter().peekable());
    // How far each commit has moved the lines after the last one taken from it.
    let (mut first_shift, mut second_shift, mut lines) = (0, 0, Vec::new());
    let shift = |line: &HunkLine| {
        line.new - line.old + i64::from(line.kind == LineKind::Added)
            - i64::from(line.kind == LineKind::Removed)
    };
    loop {
        let a =
            first.peek().map(|line| (line.new, if line.kind == LineKind::Removed { 0 } else { 2 }));
        let b =
            second.peek().map(|line| (line.old, if line.kind == LineKind::Added { 1 } else { 2 }));
        let earlier = first.next_if(|_| b.is_none() || a <= b);
        let later = second.next_if(|_| a.is_none() || b <= a);
        first_shift = earlier.as_ref().map_or(first_shift, shift);
        second_shift = later.as_ref().map_or(second_shift, shift);
        lines.extend(match (earlier, later) {
            (None, None) => return lines,
            (Some(line), None) => Some(HunkLine { new: line.new + second_shift, ..line }),
            (None, Some(line)) => Some(HunkLine { old: line.old - first_shift, ..line }),
            (Some(a), Some(b)) => match (a.kind, b.kind) {
                (LineKind::Added, LineKind::Removed) => None,
                (LineKind::Same, kind) | (kind, _) => Some(HunkLine { kind, old: a.old, ..b }),
            },
        });
    }
}
