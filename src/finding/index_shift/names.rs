//! What the elements of a shifted list are called.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::shift::{Shift, Slide};
use crate::finding::situation::Situation;
use crate::finding::wording::{code, some_of};
use crate::secret::{Sentence, Shown, bare_text, shown};

/// Of how many shifted resources the names are compared. Any of them would do.
const MAX_COMPARED: usize = 8;

/// By index, as far as they may be shown.
pub struct Names {
    pub old: FxHashMap<usize, Shown>,
    new: FxHashMap<usize, Shown>,
}

impl Names {
    /// Of several attributes that slide alike, the shortest is nearest to the list's own elements.
    pub fn of(situation: &Situation, shifts: &[Shift]) -> Self {
        let all = shifts.iter().take(MAX_COMPARED).map(|shift| Self::in_one(situation, shift));
        let length = |names: &Self| names.old.values().map(|name| name.len()).sum::<usize>();
        all.min_by_key(|names| (std::cmp::Reverse(names.old.len()), length(names)))
            .expect("there is a shift")
    }

    fn in_one(situation: &Situation, shift: &Shift) -> Self {
        let mut names = Self { old: FxHashMap::default(), new: FxHashMap::default() };
        for &(index, id) in &shift.members {
            let values = situation.redacted(id);
            for (side, names) in
                values.at(&shift.path).into_iter().zip([&mut names.old, &mut names.new])
            {
                if side.as_str().is_some() && !values.hides(&shift.path) {
                    names.insert(index, side.text().into());
                }
            }
        }
        let (start, end) = shared_ends(&names.old.values().chain(names.new.values()).collect_vec());
        for name in names.old.values_mut().chain(names.new.values_mut()) {
            *name = name.borrowed().piece(|name| &name[start..name.len() - end]).into();
        }
        names
    }

    pub fn old(&self, index: usize) -> Sentence {
        name(&self.old, index)
    }

    pub fn added(&self, slide: &Slide) -> Sentence {
        some_of(&slide.added, |&index| name(&self.new, index))
    }

    pub fn edit(&self, slide: &Slide) -> Sentence {
        let removing =
            || Sentence::new("Removing ").then(some_of(&slide.removed, |&index| self.old(index)));
        match (&slide.removed[..], &slide.added[..]) {
            ([], []) => Sentence::new("Reordering a list"),
            (_, []) => removing(),
            ([], _) => Sentence::new("Inserting ").then(self.added(slide)),
            _ => removing().words(" while adding ").then(self.added(slide)),
        }
    }
}

fn name(names: &FxHashMap<usize, Shown>, index: usize) -> Sentence {
    let shown = names.get(&index).and_then(|name| bare_text(name.borrowed()));
    shown.map_or_else(|| Sentence::new(shown!("element {}", index)), code)
}

/// The lengths of the whole words that all texts start and end with, if what remains of each is a
/// name. A zone, a host or a mail address stays whole: a piece of one is no element of any list.
fn shared_ends(texts: &[&Shown]) -> (usize, usize) {
    let Some(first) = texts.first() else { return (0, 0) };
    let joints = || first.match_indices(['-', '_', '/', ':', ' ']).map(|(at, _)| at);
    let start = joints()
        .map(|at| at + 1)
        .take_while(|&at| texts.iter().all(|text| text.starts_with(&first[..at])))
        .last()
        .unwrap_or(0);
    let shares_end = |at: &usize| {
        *at >= start && texts.iter().all(|text| text[start..].ends_with(&first[*at..]))
    };
    let end = joints().rev().take_while(shares_end).last().map_or(0, |at| first.len() - at);
    let leaves_a_name = |text: &&Shown| {
        let rest = &text[start..text.len() - end];
        rest.starts_with(char::is_alphabetic)
            && rest.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
            && !text.contains(['@', '.'])
    };
    if texts.iter().all(leaves_a_name) { (start, end) } else { (0, 0) }
}
