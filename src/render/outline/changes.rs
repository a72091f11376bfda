//! What the plan does apart from the replacements that have a root.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Limits, Marker, Row, Section, Topic, edits, fold};
use crate::order::Arrange;
use crate::review::{Action, Certainty, Instance, InstanceId, PlanReview, Reason};
use crate::secret::{Sentence, shown};

pub fn section(plan: &PlanReview, topic: Topic, limits: Limits) -> Section<'_> {
    let in_a_tree = instances_in_trees(plan);
    let belongs = |&id: &InstanceId| topic_of(&plan.instances[id], in_a_tree[id]) == Some(topic);
    let groups = most_serious_groups(plan, (0..plan.instances.len()).filter(belongs), limits);
    Section::grouping(topic, &groups, limits, |members| rows(plan, members, limits))
}

fn instances_in_trees(plan: &PlanReview) -> Vec<bool> {
    let mut found = vec![false; plan.instances.len()];
    for root in &plan.roots {
        found[root.instance] = true;
        root.consequences.iter().for_each(|consequence| found[consequence.instance] = true);
    }
    found
}

fn topic_of(instance: &Instance, in_a_tree: bool) -> Option<Topic> {
    match instance.action {
        Action::Replace if instance.roots.is_empty() => Some(Topic::Unexplained),
        Action::Replace => None,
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
        let said = reasons(plan, instance).map(|it| (&it.text, it.certainty.is_certain()));
        fold::likeness(plan, id, said.chain([(&changed, true)]), limits)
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
    let shown = reasons.iter().take(limits.details).map(|reason| reason_row(depth, reason));
    shown.chain(Row::more(depth, reasons.len().saturating_sub(limits.details), "reason")).collect()
}

pub fn reason_row(depth: usize, reason: &Reason) -> Row<'_> {
    let mut text = reason.text.clone();
    if reason.certainty != Certainty::Stated {
        text = text.words(shown!(" ({})", reason.certainty.label()));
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
