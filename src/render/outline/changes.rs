//! What the plan does apart from the replacements that have a root.

use std::cmp::Reverse;

use itertools::Itertools;

use super::model::{Entry, Limits, Marker, Row, Section, Topic};
use super::{fold, names, values};
use crate::review::{
    Action, Certainty, Confidence, Drift, Instance, InstanceId, Origin, OriginKind, PlanReview,
    Reason, answer_and_rest,
};
use crate::secret::{Sentence, shown};

/// What stands above these sections, and is not said again.
pub struct Told {
    /// For each instance, whether a tree has it.
    pub in_a_tree: Vec<bool>,
    /// For each origin, whether the lead has it.
    pub in_the_lead: Vec<bool>,
}

impl Told {
    pub fn has_origin_of(&self, instance: &Instance) -> bool {
        instance.origins.iter().any(|it| it.confidence().is_answer() && self.in_the_lead[it.origin])
    }
}

pub fn section<'a>(plan: &'a PlanReview, topic: Topic, told: &Told, limits: Limits) -> Section<'a> {
    let belongs =
        |&id: &InstanceId| topic_of(&plan.instances[id], told.in_a_tree[id]) == Some(topic);
    let mut groups = most_serious_groups(plan, (0..plan.instances.len()).filter(belongs), limits);
    if limits.abridges() {
        groups = with_sweeps_joined(groups, |id| {
            let instance = &plan.instances[id];
            let is_plain = instance.action == Action::Update
                && instance.moved_from.is_none()
                && !instance.imported;
            let values = is_plain.then(|| values::wholly_told(&instance.diff, limits))??;
            Some(values.then(made_outside(plan, instance).unwrap_or_default()))
        });
    }
    Section::grouping(topic, &groups, limits, |members| rows(plan, members, told, limits))
}

fn topic_of(instance: &Instance, in_a_tree: bool) -> Option<Topic> {
    match instance.action {
        Action::Replace => (!in_a_tree).then_some(Topic::Unexplained),
        Action::Delete => (!in_a_tree).then_some(Topic::Deletes),
        Action::Read => (!in_a_tree).then_some(Topic::Reads),
        _ => instance.is_changed().then_some(Topic::Others),
    }
}

/// Joins the groups of which just the same is said, such as a tag that is edited everywhere.
fn with_sweeps_joined(
    groups: Vec<Vec<usize>>,
    words: impl Fn(usize) -> Option<Sentence>,
) -> Vec<Vec<usize>> {
    let shared = |group: &Vec<usize>| group.iter().map(|&it| words(it)).all_equal_value().ok()?;
    let said = groups.iter().map(shared).collect_vec();
    let positions = (0..groups.len()).collect_vec();
    let sweep = |at: usize| said[at].as_ref().ok_or(at);
    let joined = fold::group_by(&positions, sweep).into_iter();
    joined.map(|all| all.into_iter().flat_map(|at| groups[at].iter().copied()).collect()).collect()
}

pub fn most_serious_groups(
    plan: &PlanReview,
    ids: impl Iterator<Item = InstanceId>,
    limits: Limits,
) -> Vec<Vec<InstanceId>> {
    let (mut groups, _) = fold::groups(&ids.collect_vec(), limits, |id, limits| {
        let instance = &plan.instances[id];
        let changed = values::changed_names(&instance.diff, limits);
        let outside = made_outside(plan, instance).unwrap_or_default();
        let said = reasons(plan, instance).map(|it| (&it.text, it.confidence()));
        fold::likeness(
            plan,
            id,
            said.chain([&changed, &outside].map(|it| (it, Confidence::Certain))),
            limits,
        )
    });
    groups.sort_by_key(|members| Reverse(plan.instances[members[0]].action));
    groups
}

pub fn reasons<'a>(
    plan: &'a PlanReview,
    instance: &'a Instance,
) -> impl Iterator<Item = &'a Reason> {
    instance.reasons.iter().map(|&reason| &plan.reasons[reason])
}

fn rows<'a>(
    plan: &'a PlanReview,
    members: &[InstanceId],
    told: &Told,
    limits: Limits,
) -> Vec<Row<'a>> {
    let instance = &plan.instances[members[0]];
    let mut headline = names::group(plan, members, limits);
    let mut beneath = Vec::new();
    match instance.action {
        Action::Update => {
            let (shared, each) = values::of_group(plan, members, &|_| true, 0, limits);
            (headline, beneath) = (values::beside(headline, shared), each);
        }
        Action::Forget | Action::Unfamiliar => {
            headline = headline.words(" ").words(instance.fate())
        }
        _ => {}
    }
    let outside =
        members.iter().map(|&id| made_outside(plan, &plan.instances[id])).all_equal_value();
    headline = headline.then(outside.ok().flatten().unwrap_or_default());
    let mut row = Row::item(0, Marker::of(instance), headline);
    let origin = members
        .iter()
        .map(|&id| sole_input(plan, &plan.instances[id]).map(|it| &it.place))
        .all_equal_value();
    if let Ok(Some(place)) = origin
        && !told.has_origin_of(instance)
    {
        row = row.at(place);
    }
    let mut rows = vec![row];
    rows.extend(beneath);
    rows.extend(circumstance_rows(plan, members, 0));
    let is_explained =
        matches!(instance.action, Action::Delete | Action::Read) && told.has_origin_of(instance);
    if !matches!(instance.action, Action::Update | Action::Create) && !is_explained {
        let reasons = reason_rows(0, &reasons(plan, instance).collect_vec(), limits);
        rows.extend(names::only_the_first(members, 0).filter(|_| !reasons.is_empty()));
        rows.extend(reasons);
    }
    rows
}

/// The edit or input that it certainly comes from, if it has no other origin.
fn sole_input<'a>(plan: &'a PlanReview, instance: &Instance) -> Option<&'a Origin> {
    let only = instance.origins.iter().exactly_one().ok().filter(|it| it.certain)?;
    Some(&plan.origins[only.origin])
        .filter(|it| matches!(it.kind, OriginKind::Edit | OriginKind::Input))
}

/// Ends the row of an update or a create that answers drift in the object itself.
fn made_outside(plan: &PlanReview, instance: &Instance) -> Option<Sentence> {
    let is_own_drift = |origin: &Origin| {
        origin.kind == OriginKind::Drift
            && origin.instance.is_some_and(|id| std::ptr::eq(&plan.instances[id], instance))
    };
    let answers =
        instance.origins.iter().any(|it| it.certain && is_own_drift(&plan.origins[it.origin]));
    match instance.action {
        Action::Update if answers => {
            Some(Sentence::new(", undoing a change made outside Terraform"))
        }
        Action::Create if answers => Some(Sentence::new(", which was deleted outside Terraform")),
        _ => None,
    }
}

/// What the symbol of an action does not say. Instances that share a row all move, or all are imported.
pub fn circumstance_rows<'a>(
    plan: &PlanReview,
    members: &[InstanceId],
    depth: usize,
) -> Vec<Row<'a>> {
    let (moves, is_imported) = match members {
        [_] => ("It moves from ", "It is imported."),
        _ => ("They move, the first from ", "They are imported."),
    };
    let first = &plan.instances[members[0]];
    let moved = first.moved_from.as_ref().map(|from| Sentence::new(moves).code(from).words("."));
    let imported = first.imported.then(|| Sentence::new(is_imported));
    moved.into_iter().chain(imported).map(|text| Row::text(depth, text)).collect()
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

/// In brief, without what the row of a change or the lead says of it.
pub fn drift<'a>(plan: &'a PlanReview, told: &Told, limits: Limits) -> Section<'a> {
    let origins = plan
        .origins
        .iter()
        .zip(&told.in_the_lead)
        .filter(|(it, is_told)| **is_told && it.kind == OriginKind::Drift);
    let in_the_lead = origins.filter_map(|(origin, _)| origin.instance).collect_vec();
    let is_told =
        |id| in_the_lead.contains(&id) || made_outside(plan, &plan.instances[id]).is_some();
    let is_worth_a_row =
        |it: &Drift| !(it.is_noise || limits.abridges() && it.instance.is_some_and(is_told));
    let mut groups = plan.drift.iter().positions(is_worth_a_row).map(|at| vec![at]).collect_vec();
    if limits.abridges() {
        groups = with_sweeps_joined(groups, |at| {
            (!plan.drift[at].deleted).then(|| values::wholly_told(&plan.drift[at].diff, limits))?
        });
    }
    Section::grouping(Topic::Drift, &groups, limits, |group| {
        let name = |&at: &usize| match plan.drift[at].instance {
            Some(id) => Sentence::default().instance(id),
            None => Sentence::default().code(&plan.drift[at].address),
        };
        let names = Sentence::default().list_some(group.iter().map(name), names::MAX_NAMED);
        vec![match &plan.drift[group[0]] {
            drift if drift.deleted => {
                Row::item(0, Marker::action(Action::Delete), names.words(" was deleted"))
            }
            drift => Row::item(
                0,
                Marker::action(Action::Update),
                values::beside(names, values::in_words(&drift.diff, &|_| true, limits)),
            ),
        }]
    })
}

/// They end the other changes, in a row for each action.
pub fn outputs(plan: &PlanReview, limits: Limits) -> impl Iterator<Item = Entry<'_>> {
    let alike = fold::group_by(&plan.outputs.iter().collect_vec(), |output| output.action);
    alike.into_iter().map(move |outputs| {
        let names = outputs.iter().map(|output| Sentence::default().code(&output.name));
        let text = Sentence::new(if outputs.len() == 1 { "Output " } else { "Outputs " });
        let row =
            Row::item(0, Marker::action(outputs[0].action), text.list_some(names, limits.entries));
        Entry { rows: vec![row], count: outputs.len() }
    })
}
