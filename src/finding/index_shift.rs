//! Values that slide between the indexes of a `count`, because a list lost or gained an element.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::scene::Scene;
use super::snippets::hcl_string;
use super::wording::{agree, code, first_few, grouped, instances, some_of};
use super::{Finding, Severity, Snippet, edits};
use crate::order::Arrange;
use crate::order::Ordered;
use crate::plan::{Action, Address, InstanceId, Key, Path, module_steps};
use crate::prose::counted;
use crate::secret::{Sentence, Shown, bare_text, shown};

/// How many of an instance's edited attributes are tried as the one that identifies it.
const MAX_CANDIDATES: usize = 8;

/// An address around its innermost `count` index, which may be a module's.
type Family<'a> = (&'a str, &'a str);

/// The instances of one family, and how their values move.
struct Shift<'a> {
    family: Family<'a>,
    /// By rising index.
    members: Vec<(usize, InstanceId)>,
    path: Path,
    slide: Slide,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Slide {
    /// The old and the new index of each value that stays in the list.
    kept: Vec<(usize, usize)>,
    removed: Vec<usize>,
    added: Vec<usize>,
}

pub fn check(scene: &Scene) -> Vec<Finding> {
    let families = grouped(scene.current().filter_map(|(id, one)| {
        let (family, index) = family(&one.address)?;
        Some((family, (index, id)))
    }));
    let shifts = families.into_iter().filter_map(|(family, members)| shift(scene, family, members));
    let by_slide = grouped(shifts.map(|shift| (shift.slide.clone(), shift)));
    by_slide.into_iter().map(|(_, shifts)| finding(scene, &shifts)).collect()
}

fn family(address: &Address) -> Option<(Family<'_>, usize)> {
    if let Some(Key::Index(index)) = address.key {
        return Some(((address.resource(), ""), index));
    }
    let counted = module_steps(address.module()).filter_map(|step| match step.key {
        Some(Key::Index(index)) => Some((step.address, index)),
        _ => None,
    });
    let (module, index) = counted.last()?;
    Some(((module.rsplit_once('[')?.0, &address.as_str()[module.len()..]), index))
}

fn shift<'a>(
    scene: &Scene,
    family: Family<'a>,
    mut members: Vec<(usize, InstanceId)>,
) -> Option<Shift<'a>> {
    members.order();
    let is_modified = |action: &Action| *action == Action::Update || action.is_replace();
    let first =
        members.iter().map(|&(_, id)| scene.instance(id)).find(|one| is_modified(one.action()))?;
    let mut edits = if members.len() > 1 { edits::of(first) } else { Vec::new() };
    edits.order_by_key(|edit| (!first.replace_paths.contains(&edit.path), edit.path.len()));
    let mut paths = edits.into_iter().map(|edit| edit.path).take(MAX_CANDIDATES);
    let is_open = |path: &Path| {
        !members.iter().any(|&(_, id)| scene.changes_a_secret(id, std::slice::from_ref(path)))
    };
    let (path, slide) = paths.find_map(|path| {
        slide(scene, &members, &path).filter(|_| is_open(&path)).map(|slide| (path, slide))
    })?;
    Some(Shift { family, members, path, slide })
}

/// `None` unless the text at `path` tells all members apart, and some of it changes index.
fn slide(scene: &Scene, members: &[(usize, InstanceId)], path: &Path) -> Option<Slide> {
    let (mut old, mut new) = (FxHashMap::default(), FxHashMap::default());
    for &(index, id) in members {
        let one = scene.instance(id);
        // Plan text has no values for what does not change.
        if *one.action() == Action::NoOp && one.before().at(path).is_null() {
            continue;
        }
        for (side, indexes) in [(one.before(), &mut old), (one.after(), &mut new)] {
            if !side.is_null() && indexes.insert(side.at(path).as_str()?, index).is_some() {
                return None;
            }
        }
    }
    let lone = |side: &FxHashMap<&str, usize>, other: &FxHashMap<&str, usize>| {
        side.iter()
            .filter(|(text, _)| !other.contains_key(*text))
            .map(|(_, &index)| index)
            .ordered()
            .collect_vec()
    };
    let kept = old
        .iter()
        .filter_map(|(text, &from)| Some((from, *new.get(text)?)))
        .ordered()
        .collect_vec();
    let slide = Slide { kept, removed: lone(&old, &new), added: lone(&new, &old) };
    let sliding = slide.kept.iter().filter(|(from, to)| from != to).count();
    // One value that turns up again among many new ones is chance.
    (sliding > 0 && 2 * sliding >= slide.removed.len().min(slide.added.len())).then_some(slide)
}

fn finding(scene: &Scene, shifts: &[Shift]) -> Finding {
    let members = shifts.iter().flat_map(|shift| shift.members.iter().map(|&(_, id)| id));
    let ids = members
        .filter(|&id| !matches!(scene.instance(id).action(), Action::NoOp | Action::Create))
        .collect_vec();
    let with = |test: fn(&Action) -> bool| {
        ids.iter().copied().filter(|&id| test(scene.instance(id).action())).collect_vec()
    };
    let (replaced, updated) = (with(Action::is_replace), with(|action| *action == Action::Update));
    let names = Names::of(scene, &shifts[0]);
    let (outcome, severity) = match replaced.len() {
        0 => (shown!("rewrites {}", counted(updated.len(), "resource")), Severity::Warning),
        count => (shown!("replaces {}", counted(count, "resource")), Severity::Danger),
    };
    let title = names
        .edit(&shifts[0].slide)
        .then(Sentence::marked(" shifts `count` indexes, which "))
        .words(outcome);
    let mut lines = first_few(shifts, |shift| movement(scene, shift));
    lines.extend(misleading_deletes(scene, &shifts[0], &names));
    if !updated.is_empty() {
        lines.push(
            instances(&updated)
                .words(agree(&updated, " is", " are"))
                .words(" updated in place, so an existing object passes to another element."),
        );
    }
    let advice = "Use `for_each`, so that each element keeps its own address, and add `moved` blocks to the root module. \
        Match the keys to those of your `for_each`.";
    Finding::new(severity, title, ids)
        .because(lines)
        .fix(Sentence::marked(advice), blocks(scene, shifts, &names))
}

fn movement(scene: &Scene, shift: &Shift) -> Sentence {
    let sliding = shift.slide.kept.iter().filter(|(from, to)| from != to).collect_vec();
    let (start, end) = shift.family;
    Sentence::new("In ")
        .code(scene.text(&format!("{start}[*]{end}")))
        .words(", ")
        .code(scene.path(shift.members[0].1, &shift.path))
        .words(agree(&sliding, " moves from index ", " moves from indexes "))
        .then(some_of(&sliding, |(from, _)| Sentence::new(*from)))
        .words(" to ")
        .then(some_of(&sliding, |(_, to)| Sentence::new(*to)))
        .words(".")
}

/// The plan deletes the last indexes, whichever elements were taken out.
fn misleading_deletes(scene: &Scene, shift: &Shift, names: &Names) -> Option<Sentence> {
    let deleted =
        shift.members.iter().filter(|&&(_, id)| *scene.instance(id).action() == Action::Delete);
    let staying = deleted
        .map(|&(index, _)| index)
        .filter(|index| shift.slide.removed.binary_search(index).is_err())
        .collect_vec();
    (!staying.is_empty()).then(|| {
        Sentence::new("The plan's plain deletion names ")
            .then(some_of(&staying, |&index| name(&names.old, index)))
            .words(agree(&staying, ", which stays in the list.", ", which stay in the list."))
    })
}

fn blocks(scene: &Scene, shifts: &[Shift], names: &Names) -> Option<Snippet> {
    let mut moves = Vec::new();
    for shift in shifts.iter().unique_by(|shift| shift.family.0) {
        let address = scene.hcl_address(&scene.instance(shift.members[0].1).address)?;
        let steps =
            module_steps(&address).nth(module_steps(shift.family.0).count().saturating_sub(1));
        let counted = if shift.family.1.is_empty() { &address } else { steps?.address };
        let start = counted.rsplit_once('[')?.0;
        for (from, _) in &shift.slide.kept {
            moves.push((
                format!("{start}[{from}]"),
                format!("{start}[{}]", hcl_string(names.old.get(from)?)),
            ));
        }
    }
    scene.moved_blocks(moves.into_iter())
}

/// The list's elements by index, as far as they may be shown: each value without what all share.
struct Names {
    old: FxHashMap<usize, Shown>,
    new: FxHashMap<usize, Shown>,
}

impl Names {
    fn of(scene: &Scene, shift: &Shift) -> Self {
        let mut names = Self { old: FxHashMap::default(), new: FxHashMap::default() };
        for &(index, id) in &shift.members {
            let values = scene.redacted(id);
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

    fn edit(&self, slide: &Slide) -> Sentence {
        let list = |names, indexes: &[usize]| some_of(indexes, |&index| name(names, index));
        match (&slide.removed[..], &slide.added[..]) {
            ([], []) => Sentence::new("Reordering a list"),
            (removed, []) => Sentence::new("Removing ").then(list(&self.old, removed)),
            ([], added) => Sentence::new("Inserting ").then(list(&self.new, added)),
            (removed, added) => Sentence::new("Removing ")
                .then(list(&self.old, removed))
                .words(" while adding ")
                .then(list(&self.new, added)),
        }
    }
}

fn name(names: &FxHashMap<usize, Shown>, index: usize) -> Sentence {
    let shown = names.get(&index).and_then(|name| bare_text(name.borrowed()));
    shown.map_or_else(|| Sentence::new(shown!("element {}", index)), code)
}

/// The lengths of the whole words that all texts start and end with, if a word remains of each.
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
    let has_word = |text: &&Shown| text[start..text.len() - end].contains(char::is_alphabetic);
    if texts.iter().all(has_word) { (start, end) } else { (0, 0) }
}
