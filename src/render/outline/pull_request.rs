//! With a base: each edit with what it causes, then what comes from elsewhere, then the other edits.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Limits, Marker, Row, Section, Topic, fold, origins};
use crate::prose::counted;
use crate::review::{Action, Confidence, Edit, Edits, Effect, InstanceId, Outcome, PlanReview};
use crate::secret::{Sentence, Shown, shown};

/// Deeper rows are not indented further.
const DEEPEST: usize = 5;

pub fn sections<'a>(plan: &'a PlanReview, edits: &'a Edits, limits: Limits) -> Vec<Section<'a>> {
    let (caused, others) = plan.outcomes_by_side();
    let by_origin: FxHashMap<_, _> = edits.list.iter().map(|edit| (edit.origin, edit)).collect();
    let causing =
        caused.iter().filter_map(|outcome| Some((*by_origin.get(&outcome.origin)?, Some(outcome))));
    let idle = edits.list.iter().filter(|edit| edit.effects.iter().all(|effect| effect.is_beside));
    let (harmless, beside): (Vec<_>, Vec<_>) = idle.partition(|edit| edit.effects.is_empty());
    let reaching = causing.chain(beside.into_iter().map(|edit| (edit, None)));
    let destroys = |outcomes: &[Outcome]| {
        outcomes.iter().any(|it| it.confidence().is_answer() && it.worst() >= Action::Delete)
    };
    let is_worst_elsewhere = destroys(&others) && !destroys(&caused);
    let unrelated_topic = if edits.is_guess { Topic::UnmatchedChanges } else { Topic::Unrelated };
    let harmless_topic =
        if edits.proves_harmless() { Topic::Harmless } else { Topic::UnmatchedEdits };
    let mut unrelated = origins::listed(unrelated_topic, others, limits, |outcome| {
        let destroyed = outcome.told().iter().filter(|(_, action, _)| *action >= Action::Delete);
        let destroyed = folded_rows(plan, destroyed.map(|&(.., id)| id), "", limits);
        [origins::row(plan, outcome)].into_iter().chain(destroyed).collect()
    });
    if unrelated.entries.is_empty() && !caused.is_empty() {
        let nothing = |words| vec![Row::item(0, Marker::Plain, Sentence::new(words))];
        unrelated = Section::listing(unrelated_topic, [plan.nothing_unrelated()], limits, nothing);
    }
    let mut harmless = Section::listing(harmless_topic, harmless, limits, |edit| {
        let origin = &plan.origins[edit.origin];
        vec![Row::item(0, Marker::Plain, origin.text.clone()).at(&origin.place)]
    });
    let unread = shown!(
        "{} that this configuration does not name.",
        counted(edits.unread_files, "other file")
    );
    let unread =
        (edits.unread_files > 0).then(|| vec![Row::item(0, Marker::Plain, Sentence::new(unread))]);
    harmless.entries.extend(unread.map(|rows| super::Entry { rows, count: 1 }));
    let rows = |(edit, outcome)| edit_rows(plan, edit, outcome, limits);
    let reaching = Section::listing(Topic::Edits, reaching, limits, rows);
    match is_worst_elsewhere {
        true => vec![unrelated, reaching, harmless],
        false => vec![reaching, unrelated, harmless],
    }
}

/// Instances beneath an origin, with those that are alike in one row.
fn folded_rows<'a>(
    plan: &PlanReview,
    instances: impl Iterator<Item = InstanceId>,
    remark: &'static str,
    limits: Limits,
) -> Vec<Row<'a>> {
    let likeness = |id, limits| fold::likeness(plan, id, [], limits);
    let (groups, _) = fold::groups(&instances.collect_vec(), limits, likeness);
    let (shown, rest) = groups.split_at(groups.len().min(limits.details));
    let row = |members: &Vec<InstanceId>| {
        let text = fold::headline(plan, members, Limits { details: 0, ..limits }).words(remark);
        Row::item(1, Marker::of(&plan.instances[members[0]]), text)
    };
    let more = Row::more(1, rest.iter().map(Vec::len).sum(), "change").map(Row::into_item);
    shown.iter().map(row).chain(more).collect()
}

fn edit_rows<'a>(
    plan: &'a PlanReview,
    edit: &'a Edit,
    outcome: Option<&Outcome>,
    limits: Limits,
) -> Vec<Row<'a>> {
    let origin = &plan.origins[edit.origin];
    let consequences = plan.consequences_of(edit, outcome.map_or(&[], std::slice::from_ref));
    let marker = outcome.map_or(Marker::Plain, |outcome| Marker::action(outcome.worst()));
    let mut rows = vec![
        Row::item(0, marker, origin.text.clone().words(" ").words(consequences)).at(&origin.place),
    ];
    let inside = edit.inside.iter().take(limits.details);
    rows.extend(inside.map(|note| Row::text(0, Sentence::new("Inside: ").then(note.text.clone()))));
    rows.extend(Row::more(0, edit.inside.len().saturating_sub(limits.details), "difference"));
    let nodes = nodes(plan, edit, limits);
    let is_loud = |node: &Node| plan.instances[node.members[0]].action >= Action::Delete;
    let (mut shown, mut left_out) = (Vec::new(), 0);
    // What is destroyed gets the room first.
    let mut room = limits
        .entries
        .saturating_sub(nodes.iter().filter(|node| is_loud(node)).count())
        .min(limits.details);
    for node in &nodes {
        let has_room = is_loud(node) || room > 0;
        room -= usize::from(!is_loud(node) && has_room);
        match has_room && shown.len() < limits.entries {
            true => shown.push(node),
            false => left_out += node.members.len(),
        }
    }
    let mut depth = 0;
    for node in shown {
        depth = node.depth.min(depth + 1).min(DEEPEST);
        rows.push(Row::item(
            depth,
            Marker::of(&plan.instances[node.members[0]]),
            headline(plan, edit, node, limits),
        ));
    }
    rows.extend(Row::more(1, left_out, "change").map(Row::into_item));
    let beside = edit.effects.iter().filter(|effect| effect.is_beside).map(|it| it.instance);
    let replaced = beside.filter(|&id| plan.instances[id].action == Action::Replace);
    rows.extend(folded_rows(plan, replaced, ": replaced for another reason", limits));
    rows
}

struct Node<'a> {
    members: Vec<InstanceId>,
    first: &'a Effect,
    confidence: Confidence,
    depth: usize,
    children: Vec<usize>,
}

/// An edit's effects with like siblings merged, in reading order.
fn nodes<'a>(plan: &PlanReview, edit: &'a Edit, limits: Limits) -> Vec<Node<'a>> {
    let (mut nodes, mut tops) = (Vec::<Option<Node>>::new(), Vec::new());
    let (mut by_instance, mut by_likeness) = (FxHashMap::default(), FxHashMap::default());
    for effect in &edit.effects {
        let (id, parent) =
            (effect.instance, effect.after.and_then(|it| by_instance.get(&it).copied().flatten()));
        let Some(listed) = plan.instances[id].origins.iter().find(|it| it.origin == edit.origin)
        else {
            by_instance.insert(id, parent);
            continue;
        };
        let confidence = listed.confidence();
        let key = (
            parent,
            confidence,
            &effect.through,
            effect.needs_others,
            fold::likeness(plan, id, [], limits),
        );
        let position = *by_likeness.entry(key).or_insert(nodes.len());
        if position == nodes.len() {
            let above = parent.and_then(|parent: usize| nodes[parent].as_mut());
            let depth = above.as_ref().map_or(1, |node| node.depth + 1);
            above.map_or(&mut tops, |node| &mut node.children).push(position);
            nodes.push(Some(Node {
                members: Vec::new(),
                first: effect,
                confidence,
                depth,
                children: Vec::new(),
            }));
        }
        nodes[position].iter_mut().for_each(|node| node.members.push(id));
        by_instance.insert(id, Some(position));
    }
    let mut pending = tops.into_iter().rev().collect_vec();
    let next = || {
        let node = nodes[pending.pop()?].take()?;
        pending.extend(node.children.iter().rev());
        Some(node)
    };
    std::iter::from_fn(next).collect()
}

fn headline(plan: &PlanReview, edit: &Edit, node: &Node, limits: Limits) -> Sentence {
    let Effect { through, needs_others, instance, .. } = node.first;
    let mut text = fold::headline(plan, &node.members, Limits { details: 0, ..limits });
    if !through.is_empty() {
        text = text.words(", through ").code(through);
    }
    if *needs_others {
        let others = plan.instances[*instance]
            .origins
            .iter()
            .filter(|it| it.origin != edit.origin && it.likely);
        let name = |origin: usize| match &plan.origins[origin] {
            it if it.kind.is_unrelated() => Sentence::new("a change from elsewhere"),
            it => Sentence::default().code(
                it.place.as_ref().map_or(Shown::default(), |at| shown!("{}:{}", &at.file, at.line)),
            ),
        };
        let names = others.map(|it| name(it.origin)).dedup().take(limits.details).collect_vec();
        text =
            if names.is_empty() { text } else { text.words(", together with ").list(names, "and") };
    }
    text.words(node.confidence.doubt().map_or(Shown::default(), |doubt| shown!(" ({})", doubt)))
}
