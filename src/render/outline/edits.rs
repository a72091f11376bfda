//! An update's diff in a few words.

use std::iter::once;

use itertools::Itertools;

use super::Limits;
use super::changes::more;
use crate::review::{Content, Diff, DiffLine, Mark, Role};
use crate::secret::{Sentence, Shown};

/// An attribute with more or longer changes than this is only named.
const MAX_SPELLED_OUT: usize = 2;
const MAX_VALUE: usize = 40;

/// ": `ami`, `tags` and 2 more", or nothing.
pub fn names(diff: &Diff, limits: Limits) -> Sentence {
    listed(diff, limits, &mut |lines| vec![name(lines)])
}

/// The same, with the values of short changes: ": `charm.base` `"22"` → `"24"` and `tags`".
pub fn values(diff: &Diff, limits: Limits) -> Sentence {
    let mut previous: Vec<DiffLine> = Vec::new();
    listed(diff, limits, &mut |lines| {
        // As `tags_all` does `tags`.
        let repeats = lines.len() > 1 && changes(&lines[1..]).eq(&previous);
        previous = changes(&lines[1..]).cloned().collect();
        spelled_out(lines).filter(|_| !repeats).unwrap_or_else(|| vec![name(lines)])
    })
}

fn listed(
    diff: &Diff,
    limits: Limits,
    describe: &mut dyn FnMut(&[DiffLine]) -> Vec<Sentence>,
) -> Sentence {
    let attributes = diff.0.chunk_by(|_, next| next.depth > 0 || next.key.is_empty());
    let mut changed = attributes.filter(|lines| {
        lines[0].mark != Mark::Same && lines[0].role != Role::Effect && !lines[0].key.is_empty()
    });
    let mut shown = changed.by_ref().take(limits.details).flat_map(describe).collect_vec();
    shown.extend(Some(changed.count()).filter(|&count| count > 0).map(more));
    if shown.is_empty() { Sentence::default() } else { Sentence::new(": ").list(shown, "and") }
}

fn name(lines: &[DiffLine]) -> Sentence {
    Sentence::default().code(&lines[0].key)
}

fn changes(lines: &[DiffLine]) -> impl Iterator<Item = &DiffLine> {
    lines.iter().filter(|line| line.mark != Mark::Same)
}

/// Each change within one attribute, if all are from one short value to another.
fn spelled_out(lines: &[DiffLine]) -> Option<Vec<Sentence>> {
    // A placeholder, such as `(known after apply)`, is no value.
    let is_brief = |value: &str| value.len() <= MAX_VALUE && !value.starts_with('(');
    let (mut parents, mut found) = (Vec::new(), Vec::new());
    for line in changes(lines) {
        parents.truncate(line.depth.into());
        match &line.content {
            Content::Bracket(_) => parents.push(&line.key),
            Content::Change { before, after }
                if is_brief(before) && is_brief(after) && found.len() < MAX_SPELLED_OUT =>
            {
                let keys = parents.iter().copied().chain(once(&line.key));
                let path =
                    Sentence::default().code(Shown::join(keys.filter(|key| !key.is_empty()), "."));
                found.push(path.words(" ").code(before).words(" → ").code(after));
            }
            _ => return None,
        }
    }
    Some(found).filter(|found| !found.is_empty())
}
