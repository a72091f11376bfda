//! Walks an old and a new text side by side, numbers their differences, and takes a side of each.

use std::hash::Hash;
use std::rc::Rc;

use compact_str::CompactString;
use itertools::{EitherOrBoth, Itertools};

use crate::input::sources::names;
use crate::plan::expr::SourceSpan;
use crate::plan::revision::{Edit, EditId, EditRole, Spot};
use crate::plan::{Key, Path, pair_equals};

/// Which edits a variant has.
#[derive(Clone, Copy)]
pub struct Choices<'a> {
    pub is_made: &'a dyn Fn(EditId) -> bool,
    /// All of them, once they have been found.
    pub edits: &'a [Edit],
    /// What is not edited is taken from the old files, so that its lines are theirs.
    pub is_base: bool,
}

impl Choices<'_> {
    pub const SURVEY: Self = Self { is_made: &|_| false, edits: &[], is_base: true };
}

/// The same two texts give the same edits in the same order, whatever is chosen.
pub struct Merger<'a> {
    choices: Choices<'a>,
    first: EditId,
    pub found: Vec<Edit>,
    pub files: [Rc<str>; 2],
    pub block: CompactString,
    path: Path,
}

impl<'a> Merger<'a> {
    pub fn new(choices: Choices<'a>, first: EditId, block: CompactString) -> Self {
        let files = Default::default();
        Self { choices, first, found: Vec::new(), files, block, path: Path::new() }
    }

    /// Notes one more edit, and says whether it is made.
    pub fn edit(&mut self, spans: [Option<SourceSpan>; 2], role: EditRole) -> (EditId, bool) {
        // Where an override comes or goes, the line that it covers is not edited.
        let is_override = |side: usize| names::is_override(names::split(&self.files[side]).1);
        let is_covered =
            |side: usize| spans[1 - side].is_some() && is_override(1 - side) && !is_override(side);
        let [old, new] = [0, 1].map(|side| {
            let span = spans[side].filter(|_| !is_covered(side));
            span.map(|span| Spot { file: self.files[side].clone(), span })
        });
        let (id, block, path) = (self.next(), self.block.clone(), self.path.clone());
        self.found.push(Edit { old, new, block, path, role, ..Edit::default() });
        (id, (self.choices.is_made)(id))
    }

    /// Notes one more edit, and gives the side that the variant has.
    pub fn choose<'t, T>(
        &mut self,
        sides: [Option<&'t T>; 2],
        span: impl Fn(&T) -> SourceSpan,
    ) -> (EditId, Option<&'t T>) {
        let (id, is_made) = self.edit(sides.map(|side| side.map(&span)), EditRole::Plain);
        let is_kept = self.choices.edits.get(id).is_some_and(|it| it.role == EditRole::Declares);
        (id, if is_kept { sides[0].or(sides[1]) } else { sides[usize::from(is_made)] })
    }

    pub fn next(&self) -> EditId {
        self.first + self.found.len()
    }

    /// The first edit from `start` on that is made.
    pub fn made_since(&self, start: EditId) -> Option<EditId> {
        (start..self.next()).find(|&id| (self.choices.is_made)(id))
    }

    /// Of two things that need no edit.
    pub fn either<'t, T>(&self, old: &'t T, new: &'t T) -> &'t T {
        if self.choices.is_base { old } else { new }
    }

    pub fn under<T>(&mut self, key: Option<Key>, walk: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.path.len();
        self.path.extend(key);
        let result = walk(self);
        self.path.truncate(length);
        result
    }
}

/// Positions in two sequences. Between equal elements, the others are paired where `likeness`
/// finds them alike, and else in order if as many go as come.
pub fn aligned<T: Hash>(
    old: &[T],
    new: &[T],
    likeness: &dyn Fn(&T, &T) -> usize,
) -> Vec<[Option<usize>; 2]> {
    let pairs = pair_equals(old, new);
    let mut aligned = Vec::new();
    for run in pairs.chunk_by(|a, b| a.both().is_none() && b.both().is_none()) {
        let gone = run.iter().filter_map(|pair| pair.before).collect_vec();
        let come = run.iter().filter_map(|pair| pair.after).collect_vec();
        aligned.extend(paired(&gone, &come, &|left, right| likeness(&old[left], &new[right])));
    }
    aligned
}

/// Longer runs of differing elements are not searched for likenesses.
const MAX_COMPARED: usize = 2500;

fn paired(
    gone: &[usize],
    come: &[usize],
    likeness: &dyn Fn(usize, usize) -> usize,
) -> Vec<[Option<usize>; 2]> {
    let all = (0..gone.len()).cartesian_product(0..come.len());
    let is_small = (2..=MAX_COMPARED).contains(&(gone.len() * come.len()));
    let scored = all.take_while(|_| is_small).map(|(a, b)| (likeness(gone[a], come[b]), a, b));
    let best = scored.max_by_key(|&(score, a, b)| (score, std::cmp::Reverse(a.abs_diff(b))));
    if let Some((1.., a, b)) = best {
        let before = paired(&gone[..a], &come[..b], likeness);
        let after = paired(&gone[a + 1..], &come[b + 1..], likeness);
        return [before, vec![[Some(gone[a]), Some(come[b])]], after].concat();
    }
    if gone.len() == come.len() {
        return gone.iter().zip(come).map(|(&a, &b)| [Some(a), Some(b)]).collect();
    }
    gone.iter().map(|&a| [Some(a), None]).chain(come.iter().map(|&b| [None, Some(b)])).collect()
}

pub fn sides<T>(pair: EitherOrBoth<T>) -> [Option<T>; 2] {
    pair.left_and_right().into()
}

/// From the start of one to the end of the other.
pub fn joined(first: SourceSpan, last: SourceSpan) -> SourceSpan {
    SourceSpan {
        start: first.start.min(last.start),
        end: first.end.max(last.end),
        first_line: first.first_line.min(last.first_line),
        last_line: first.last_line.max(last.last_line),
        edit: None,
    }
}
