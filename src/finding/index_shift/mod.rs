//! Values that slide between the indexes of a `count`, because a list lost or gained an element.

mod extent;
mod fixes;
mod names;
mod shift;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::situation::Situation;
use super::wording::{agree, first_few, instances, some_of};
use super::{Finding, Severity, changed_parts};
use crate::grouping::grouped;
use crate::plan::{Action, Address, InstanceId, Key, Path, module_steps};
use crate::prose::counted;
use crate::secret::{Sentence, shown};
use names::Names;
use shift::{Family, Members, Shift, Slide};

/// How many of an instance's edited attributes are tried as the one that identifies it.
const MAX_CANDIDATES: usize = 64;

pub fn check(situation: &Situation) -> Vec<Finding> {
    let families = grouped(situation.current().filter_map(|(id, one)| {
        let (family, index) = family(&one.address)?;
        Some((family, (index, id)))
    }));
    let shifts =
        families.iter().filter_map(|(family, members)| shift(situation, *family, members.clone()));
    let by_slide = grouped(shifts.map(|shift| (shift.slide.clone(), shift)));
    by_slide.into_iter().map(|(_, shifts)| finding(situation, &shifts, &families)).collect()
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

fn shift<'a>(situation: &Situation, family: Family<'a>, mut members: Members) -> Option<Shift<'a>> {
    members.sort();
    let is_modified = |action: &Action| *action == Action::Update || action.is_replace();
    let first = members
        .iter()
        .map(|&(_, id)| situation.instance(id))
        .find(|one| is_modified(one.action()))?;
    let mut edits = if members.len() > 1 { changed_parts::of(first) } else { Vec::new() };
    edits.sort_by_key(|edit| (!first.replace_paths.contains(&edit.path), edit.path.len()));
    let mut paths = edits.into_iter().map(|edit| edit.path);
    let is_open = |path: &Path| {
        !members.iter().any(|&(_, id)| situation.changes_a_secret(id, std::slice::from_ref(path)))
    };
    let found = paths.by_ref().take(MAX_CANDIDATES).find_map(|path| {
        slide(situation, &members, &path).filter(|_| is_open(&path)).map(|slide| (path, slide))
    });
    if found.is_none() && paths.next().is_some() {
        situation.note_limit(shown!("Only {} changed values of a counted resource are checked for a shift of indexes, so one may be missed.", MAX_CANDIDATES));
    }
    let (path, slide) = found?;
    Some(Shift { family, members, path, slide })
}

/// `None` unless the text at `path` tells all members apart, and some of it changes index.
fn slide(situation: &Situation, members: &[(usize, InstanceId)], path: &Path) -> Option<Slide> {
    let (mut old, mut new) = (FxHashMap::default(), FxHashMap::default());
    for &(index, id) in members {
        let one = situation.instance(id);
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
            .sorted()
            .collect_vec()
    };
    let kept =
        old.iter().filter_map(|(text, &from)| Some((from, *new.get(text)?))).sorted().collect_vec();
    let slide = Slide { kept, removed: lone(&old, &new), added: lone(&new, &old) };
    let sliding = slide.kept.iter().filter(|(from, to)| from != to).count();
    // One value that turns up again among many new ones is chance.
    (sliding > 0 && 2 * sliding >= slide.removed.len().min(slide.added.len())).then_some(slide)
}

fn finding(situation: &Situation, shifts: &[Shift], families: &[(Family, Members)]) -> Finding {
    let members = shifts.iter().flat_map(|shift| shift.members.iter().map(|&(_, id)| id));
    let ids = members
        .filter(|&id| !matches!(situation.instance(id).action(), Action::NoOp | Action::Create))
        .collect_vec();
    let with = |test: fn(&Action) -> bool| {
        ids.iter().copied().filter(|&id| test(situation.instance(id).action())).collect_vec()
    };
    let (replaced, updated) = (with(Action::is_replace), with(|action| *action == Action::Update));
    let names = Names::of(situation, shifts);
    let (verb, hit, severity) = match replaced.is_empty() {
        true => ("rewrites ", updated.clone(), Severity::Warning),
        false => ("replaces ", replaced, Severity::Danger),
    };
    // In a fragment, the values at its ends only seem to come and go. Computed ones are no elements.
    let is_unclear = situation.plan.excerpt
        || extent::bound_to_index(situation, &shifts[0].members, &shifts[0].slide).is_some();
    let edit =
        if is_unclear { Sentence::new("An edit of a list") } else { names.edit(&shifts[0].slide) };
    let shift = edit.then(Sentence::marked(" shifts `count` indexes, which "));
    let title = shift.clone().words(shown!("{}{}", verb, counted(hit.len(), "resource")));
    let mut lines = first_few(shifts, |shift| movement(situation, shift));
    lines.extend(misleading_deletes(situation, &shifts[0], &names).filter(|_| !is_unclear));
    if !updated.is_empty() {
        lines.push(
            instances(&updated)
                .words(agree(&updated, " is", " are"))
                .words(" updated in place, so an existing object passes to another element."),
        );
    }
    let fixes = fixes::of(situation, shifts, families, &names);
    let finding = Finding::new(severity, title, ids).saying(Vec::new(), shift.words(verb));
    finding.saying(hit, Sentence::default()).because(lines).fixes(fixes)
}

fn movement(situation: &Situation, shift: &Shift) -> Sentence {
    let sliding = shift.slide.kept.iter().filter(|(from, to)| from != to).collect_vec();
    let (start, end) = shift.family;
    Sentence::new("In ")
        .code(situation.text(&format!("{start}[*]{end}")))
        .words(", ")
        .code(situation.path(shift.members[0].1, &shift.path))
        .words(agree(&sliding, " moves from index ", " moves from indexes "))
        .then(some_of(&sliding, |(from, _)| Sentence::new(*from)))
        .words(" to ")
        .then(some_of(&sliding, |(_, to)| Sentence::new(*to)))
        .words(".")
}

/// The plan deletes the last indexes, whichever elements were taken out.
fn misleading_deletes(situation: &Situation, shift: &Shift, names: &Names) -> Option<Sentence> {
    let deleted =
        shift.members.iter().filter(|&&(_, id)| *situation.instance(id).action() == Action::Delete);
    let staying = deleted
        .map(|&(index, _)| index)
        .filter(|index| shift.slide.removed.binary_search(index).is_err())
        .collect_vec();
    (!staying.is_empty()).then(|| {
        Sentence::new("The plan's plain deletion names ")
            .then(some_of(&staying, |&index| names.old(index)))
            .words(agree(&staying, ", which stays in the list.", ", which stay in the list."))
    })
}
