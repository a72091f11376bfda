//! A diff in a few words, and how the values differ among instances that share a row.

use std::hash::{Hash, Hasher};
use std::iter::once;

use itertools::Itertools;
use rustc_hash::FxHasher;

use super::model::{Limits, Row};
use super::{fold, names};
use crate::review::{
    Action, Content, Diff, DiffLine, Instance, InstanceId, Mark, PlanReview, Role,
};
use crate::secret::{Sentence, Shown, UNKNOWN, shown};

/// An attribute with more or longer changes than this is only named.
const MAX_SPELLED_OUT: usize = 2;
const MAX_VALUE: usize = 40;

/// Picks attributes by their names.
pub type Choice<'a> = &'a dyn Fn(&str) -> bool;

/// The lines of each changed attribute, without one that only repeats the last, as `tags_all` does.
fn attributes<'a>(diff: &'a Diff, choice: Choice<'a>) -> impl Iterator<Item = &'a [DiffLine]> {
    let all = diff.0.chunk_by(|_, next| next.depth > 0 || next.key.is_empty());
    let changed = all.filter(|lines| {
        lines[0].mark != Mark::Same && lines[0].role != Role::Effect && !lines[0].key.is_empty()
    });
    let repeats = |first: &&[DiffLine], next: &&[DiffLine]| {
        next.len() > 1
            && next[0].key.starts_with(&*first[0].key)
            && changes(&first[1..]).eq(changes(&next[1..]))
    };
    changed.dedup_by(repeats).filter(move |lines| choice(&lines[0].key))
}

fn changes(lines: &[DiffLine]) -> impl Iterator<Item = &DiffLine> {
    lines.iter().filter(|line| line.mark != Mark::Same)
}

fn name(lines: &[DiffLine]) -> Sentence {
    Sentence::default().code(&lines[0].key)
}

/// "`ami`, `tags` and 2 more".
pub fn changed_names(diff: &Diff, limits: Limits) -> Sentence {
    Sentence::default()
        .list_some(attributes(diff, &|_| true).map(name).collect_vec().into_iter(), limits.details)
}

/// The attributes that force its replacement, or that its update changes.
pub fn decisive_names(instance: &Instance) -> Vec<&Shown> {
    let is_decisive = |role| match instance.action {
        Action::Replace => role <= Role::Forcing,
        action => action == Action::Update,
    };
    let decisive = attributes(&instance.diff, &|_| true).filter(|lines| is_decisive(lines[0].role));
    decisive.map(|lines| &lines[0].key).collect()
}

/// "`charm.base` `"22"` → `"24"` and `tags`": short changes with their values, and others by name.
pub fn in_words(diff: &Diff, choice: Choice, limits: Limits) -> Sentence {
    let each = attributes(diff, choice)
        .flat_map(|lines| spelled_out(lines).unwrap_or_else(|| vec![name(lines)]));
    Sentence::default().list_some(each.collect_vec().into_iter(), limits.details)
}

/// The same, if that leaves nothing out.
pub fn wholly_told(diff: &Diff, limits: Limits) -> Option<Sentence> {
    let each: Option<Vec<_>> = attributes(diff, &|_| true).map(spelled_out).collect();
    let each = each?.concat();
    (1..=limits.details).contains(&each.len()).then(|| Sentence::default().list(each, "and"))
}

/// Whether [`in_words`] gives the values of this attribute.
pub fn is_spelled_out(diff: &Diff, attribute: &str) -> bool {
    attributes(diff, &|name| name == attribute).any(|lines| spelled_out(lines).is_some())
}

/// A name, and what there is to say of its values.
pub fn beside(name: Sentence, values: Sentence) -> Sentence {
    if values.is_empty() { name } else { name.words(" · ").then(values) }
}

/// Each change within one attribute, if there are few and all have short values.
fn spelled_out(lines: &[DiffLine]) -> Option<Vec<Sentence>> {
    // A placeholder, such as `(known after apply)`, is no value.
    let is_brief = |value: &str| value.len() <= MAX_VALUE && !value.starts_with('(');
    let (mut parents, mut found) = (Vec::new(), Vec::new());
    for line in changes(lines) {
        parents.truncate(line.depth.into());
        let keys = parents.iter().copied().chain(once(&line.key));
        let path = Sentence::default().code(Shown::join(keys.filter(|key| !key.is_empty()), "."));
        match (&line.content, line.mark) {
            // The lines of a text make no sense one by one.
            (Content::Bracket(opening), _) if !opening.starts_with("<<") => parents.push(&line.key),
            (Content::Change { before, after }, _) if is_brief(before) && is_brief(after) => {
                found.push(path.words(" ").code(before).words(" → ").code(after));
            }
            (Content::Value(value), mark) if is_brief(value) => {
                let verb = match (mark, line.key.is_empty()) {
                    (Mark::Added, true) => " gains ",
                    (Mark::Added, false) => " is set to ",
                    (_, true) => " loses ",
                    (_, false) => " is no longer ",
                };
                found.push(
                    path.words(verb).code(value.borrowed().piece(|it| it.trim_end_matches(','))),
                );
            }
            _ => return None,
        }
        if found.len() > MAX_SPELLED_OUT {
            return None;
        }
    }
    Some(found).filter(|found| !found.is_empty())
}

/// Of the old values and of the new. An old value that only becomes unknown, such as an id, differs
/// in every instance and tells nothing.
fn fingerprints(diff: &Diff, choice: Choice) -> [u64; 2] {
    let [mut old, mut new] = [FxHasher::default(), FxHasher::default()];
    for line in attributes(diff, choice).flat_map(changes) {
        (&line.key, line.depth).hash(&mut new);
        match &line.content {
            Content::Change { after, .. } if *after == UNKNOWN => {}
            Content::Change { before, after } => {
                before.hash(&mut old);
                after.hash(&mut new);
            }
            Content::Value(value) => {
                value.hash(if line.mark == Mark::Added { &mut new } else { &mut old })
            }
            Content::Bracket(_) | Content::Folded { .. } => {}
        }
    }
    [old.finish(), new.finish()]
}

/// The first few sets of members whose values change in just the same way, and all the other members.
/// Where some must be left out, the rarest new values are kept: they are the likeliest mistakes.
pub fn variants(
    plan: &PlanReview,
    members: &[InstanceId],
    choice: Choice,
    limits: Limits,
) -> (Vec<Vec<InstanceId>>, Vec<InstanceId>) {
    let printed = members
        .iter()
        .map(|&id| (id, fingerprints(&plan.instances[id].diff, choice)))
        .collect_vec();
    let mut variants = fold::group_by(&printed, |(_, both)| both);
    if variants.len() > limits.details {
        let counts = printed.iter().counts_by(|(_, [_, new])| *new);
        variants.sort_by_key(|variant| counts[&variant[0].1[1]]);
    }
    let mut variants =
        variants.into_iter().map(|variant| variant.into_iter().map(|(id, _)| id).collect_vec());
    (variants.by_ref().take(limits.details).collect(), variants.flatten().collect())
}

/// What to say beside the name of a group, and beneath it a row for each way in which its values change.
pub fn of_group<'a>(
    plan: &PlanReview,
    members: &[InstanceId],
    choice: Choice,
    depth: usize,
    limits: Limits,
) -> (Sentence, Vec<Row<'a>>) {
    let (variants, others) = variants(plan, members, choice, limits);
    let said = variants
        .iter()
        .map(|alike| in_words(&plan.instances[alike[0]].diff, choice, limits))
        .collect_vec();
    match (said.iter().all_equal_value(), said.len()) {
        (Ok(shared), 1) => return (shared.clone(), Vec::new()),
        (Ok(shared), _) => return (shared.clone().words(", with values that differ"), Vec::new()),
        _ => {}
    }
    let row = |(alike, words): (&Vec<_>, _)| {
        Row::text(depth, names::within(plan, alike, members).words(" ").then(words))
    };
    let rest = Sentence::new(shown!("… and {} more, with other values", others.len()));
    let rest = (!others.is_empty()).then(|| Row::aside(depth, rest));
    (Sentence::default(), variants.iter().zip(said).map(row).chain(rest).collect())
}
