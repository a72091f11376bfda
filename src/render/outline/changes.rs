//! What the plan does apart from the replacements that have a root.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Limits, Marker, Row, Section, Topic, edits, fold};
use crate::order::Arrange;
use crate::review::{
    Action, Certainty, Confidence, Instance, InstanceId, PlanReview, Reason, answer_and_rest,
};
use crate::secret::{Sentence, shown};

pub fn section(plan: &PlanReview, topic: Topic, limits: Limits) -> Section<'_> {
    let in_a_tree = plan.instances_in_trees();
    let belongs = |&id: &InstanceId| topic_of(&plan.instances[id], in_a_tree[id]) == Some(topic);
    let groups = most_serious_groups(plan, (0..plan.instances.len()).filter(belongs), limits);
    Section::grouping(topic, &groups, limits, |members| rows(plan, members, limits))
}

fn topic_of(instance: &Instance, in_a_tree: bool) -> Option<Topic> {
    match instance.action {
        Action::Replace => (!in_a_tree).then_some(Topic::Unexplained),
        Action::Delete => Some(Topic::Deletes),
        Action::Read => (!in_a_tree).then_some(Topic::Reads),
        _ => instance.is_changed().then_some(Topic::Others),
    }
}

pub fn most_serious_groups(
    plan: &PlanReview,
    ids: impl Iterator<Item = InstanceId>,
    limits: Limits,
) -> Vec<Vec<InstanceId>> {
    let (mut groups, _) = fold::groups(&ids.collect_vec(), limits, |id, limits| {
        let instance = &plan.instances[id];
        let changed = edits::names(&instance.diff, limits);
        let said = reasons(plan, instance).map(|it| (&it.text, it.confidence()));
        fold::likeness(plan, id, said.chain([(&changed, Confidence::Certain)]), limits)
    });
    groups.order_by_key(|members| Reverse(plan.instances[members[0]].action));
    groups
}

pub fn reasons<'a>(
    plan: &'a PlanReview,
    instance: &'a Instance,
) -> impl Iterator<Item = &'a Reason> {
    instance.reasons.iter().map(|&reason| &plan.reasons[reason])
}

fn rows<'a>(plan: &'a PlanReview, members: &[InstanceId], limits: Limits) -> Vec<Row<'a>> {
    let instance = &plan.instances[members[0]];
    let mut headline = fold::headline(plan, members, limits);
    match instance.action {
        Action::Update => {
            let each = members.iter().map(|&id| edits::values(&plan.instances[id].diff, limits));
            let shared = each.dedup().exactly_one();
            headline =
                headline.then(shared.unwrap_or_else(|_| edits::names(&instance.diff, limits)));
        }
        Action::Forget | Action::Unfamiliar => {
            headline = headline.words(" ").words(instance.fate())
        }
        _ => {}
    }
    let mut rows = vec![Row::item(0, Marker::of(instance), headline)];
    rows.extend(fold::others_row(plan, members, limits));
    rows.extend(circumstances(instance).map(|text| Row::text(0, text)));
    if !matches!(instance.action, Action::Update | Action::Create) {
        rows.extend(reason_rows(0, &reasons(plan, instance).collect_vec(), limits));
    }
    rows
}

/// What the symbol of its action does not say.
pub fn circumstances(instance: &Instance) -> impl Iterator<Item = Sentence> {
    let moved = instance
        .moved_from
        .as_ref()
        .map(|from| Sentence::new("It moves from ").code(from).words("."));
    let imported = instance.imported.then(|| Sentence::new("It is imported."));
    [moved, imported].into_iter().flatten()
}

pub fn reason_rows<'a>(depth: usize, reasons: &[&'a Reason], limits: Limits) -> Vec<Row<'a>> {
    let (told, folded) = told_reasons(depth, reasons.iter().copied(), limits);
    let shown = told.iter().take(limits.details).map(|reason| reason_row(depth, reason));
    let more = Row::more(depth, told.len().saturating_sub(limits.details), "reason");
    shown.chain(more).chain(folded).collect()
}

/// The reasons to tell, the surest first, and a row that counts the others.
pub fn told_reasons<'a>(
    depth: usize,
    reasons: impl Iterator<Item = &'a Reason>,
    limits: Limits,
) -> (Vec<&'a Reason>, Option<Row<'a>>) {
    let (mut told, mut folded) = answer_and_rest(reasons, |reason| reason.confidence());
    if !limits.abridges() {
        told.append(&mut folded);
    }
    (told, Row::folded(depth, folded.len(), "other possible reason"))
}

pub fn reason_row(depth: usize, reason: &Reason) -> Row<'_> {
    let mut text = reason.text.clone();
    // The best guess says "probably" in its own words.
    if reason.certainty != Certainty::Stated && reason.confidence() != Confidence::Likely {
        text = text.words(shown!(" ({})", reason.label()));
    }
    Row::text(depth, text).at(&reason.place)
}

pub fn more(count: usize) -> Sentence {
    Sentence::new(shown!("{} more", count))
}

pub fn drift(plan: &PlanReview, limits: Limits) -> Section<'_> {
    let noteworthy = plan.drift.iter().filter(|drift| !drift.is_noise);
    Section::listing(Topic::Drift, noteworthy, limits, |drift| {
        let address = Sentence::default().code(&drift.address);
        let (action, what) = match drift.deleted {
            true => (Action::Delete, Sentence::new(" was deleted")),
            false => (Action::Update, edits::values(&drift.diff, limits)),
        };
        vec![Row::item(0, Marker::action(action), address.then(what))]
    })
}

pub fn outputs(plan: &PlanReview, limits: Limits) -> Section<'_> {
    Section::listing(Topic::Outputs, &plan.outputs, limits, |output| {
        vec![Row::item(0, Marker::action(output.action), Sentence::default().code(&output.name))]
    })
}
