//! Single instances in full.

use std::cmp::Reverse;

use itertools::Itertools;

use super::changes::{most_serious_groups, reason_row, reasons, told_reasons};
use super::model::{Entry, Limits, Marker, Row, RowContent};
use super::warnings::{code_row, finding_rows, problem_rows};
use super::{names, origins, values};
use crate::review::{
    Action, ChainStep, Confidence, Diff, Instance, InstanceId, Note, PlanReview, Reason, Role,
};
use crate::secret::{Sentence, shown};

/// Everything that the review knows of one instance, as titled runs of rows.
pub fn explanation(plan: &PlanReview, id: InstanceId) -> Vec<(&'static str, Vec<Row<'_>>)> {
    let instance = &plan.instances[id];
    let problems = plan.problems.iter().filter(|problem| problem.instance == Some(id));
    let findings = plan
        .findings
        .iter()
        .filter(|finding| finding.instances.contains(&id) || finding.related.contains(&id));
    let diff = (!instance.diff.0.is_empty())
        .then(|| Row::new(0, RowContent::Diff(instance.diff.0.iter().collect())));
    let (answer, candidates): (Vec<_>, Vec<_>) =
        plan.chain(id).into_iter().partition(|step| step.confidence.is_answer());
    let rows = |steps: &[ChainStep]| steps.iter().flat_map(|it| step_rows(plan, it)).collect();
    let is_in_doubt = plan.reasons_behind([id]).values().any(|it| *it != Confidence::Certain);
    let settle = plan.would_settle.as_ref().filter(|_| is_in_doubt);
    let mut runs = vec![
        ("Origin", origins::rows_of(plan, id)),
        ("Why", rows(&answer)),
        ("Other candidates", rows(&candidates)),
        (
            "To be sure",
            settle.map(|text| Row::item(0, Marker::Plain, text.clone())).into_iter().collect(),
        ),
        ("Also", remarks(instance).map(Row::into_item).collect()),
        ("Errors", problems.flat_map(|problem| problem_rows(problem, Limits::NONE)).collect()),
        ("Findings", findings.flat_map(|finding| finding_rows(finding, Limits::NONE)).collect()),
        ("Attributes", Vec::from_iter(diff)),
    ];
    runs.retain(|(_, rows)| !rows.is_empty());
    runs
}

fn step_rows<'a>(plan: &'a PlanReview, step: &ChainStep) -> Vec<Row<'a>> {
    let instance = &plan.instances[step.instance];
    let doubt = match step.confidence {
        Confidence::Certain => "",
        Confidence::Likely => " (probably a cause)",
        Confidence::Possible => " (a possible cause)",
    };
    let headline = Sentence::default().instance(step.instance).words(" ").words(instance.fate());
    let mut rows = vec![Row::item(0, Marker::of(instance), headline.words(doubt))];
    let reasons = step.reasons.iter().map(|&reason| &plan.reasons[reason]);
    for reason in reasons.sorted_by_key(|reason| Reverse(reason.confidence())) {
        rows.extend(routed_reason_rows(reason));
        let excerpt = reason.place.as_ref().map_or("", |place| &place.excerpt);
        rows.extend(code_row("hcl", excerpt, Limits::NONE));
    }
    rows
}

fn routed_reason_rows(reason: &Reason) -> impl Iterator<Item = Row<'_>> {
    [reason_row(0, reason)].into_iter().chain(reason.route.iter().map(Row::hop))
}

fn remarks(instance: &Instance) -> impl Iterator<Item = Row<'_>> {
    instance.notes.iter().map(|Note { text, place }| Row::text(0, text.clone()).at(place))
}

/// Each change with its own reasons and its diff, the most serious first. An entry starts with its
/// headline, and is built only when asked for.
pub fn details(plan: &PlanReview, limits: Limits) -> impl Iterator<Item = Entry<'_>> {
    let changed = (0..plan.instances.len()).filter(|&id| plan.instances[id].is_changed());
    most_serious_groups(plan, changed, limits).into_iter().flat_map(move |members| {
        let (variants, others) = values::variants(plan, &members, &|_| true, limits);
        let told = variants.into_iter().map(move |members| detail(plan, &members, limits));
        told.chain((!others.is_empty()).then(|| with_other_values(plan, &others, limits)))
    })
}

fn detail<'a>(plan: &'a PlanReview, members: &[InstanceId], limits: Limits) -> Entry<'a> {
    let instance = &plan.instances[members[0]];
    let mut rows =
        vec![Row::item(0, Marker::of(instance), names::addresses(plan, members, limits))];
    if instance.action != Action::NoOp {
        let fate = Sentence::new(shown!("It {}.", instance.fate()));
        rows.push(Row::text(0, fate).at(&instance.place));
    }
    let (told, folded) = told_reasons(0, reasons(plan, instance), limits);
    let mut said =
        told.into_iter().flat_map(routed_reason_rows).chain(folded).chain(remarks(instance));
    rows.extend(said.by_ref().take(limits.entries));
    rows.extend(Row::more(0, said.count(), "detail"));
    rows.extend(brief_diff_rows(&instance.diff, limits));
    Entry { rows, count: members.len() }
}

fn with_other_values<'a>(plan: &PlanReview, members: &[InstanceId], limits: Limits) -> Entry<'a> {
    let some = members.iter().map(|&id| Sentence::default().instance(id));
    let headline = Sentence::new(shown!("{} more, with other values", members.len()));
    let rows = vec![
        Row::item(0, Marker::of(&plan.instances[members[0]]), headline),
        Row::text(
            0,
            Sentence::new("The HTML report has the diffs of ")
                .list_some(some, limits.details)
                .words("."),
        ),
    ];
    Entry { rows, count: members.len() }
}

/// Leaves out what differs only because the object is made anew.
fn brief_diff_rows(diff: &Diff, limits: Limits) -> impl Iterator<Item = Row<'_>> {
    let telling = diff.0.iter().filter(|line| line.role != Role::Effect);
    let shown: Vec<_> = telling.take(limits.lines).collect();
    let rest = Row::more(0, diff.0.len() - shown.len(), "line");
    (!shown.is_empty()).then(|| Row::new(0, RowContent::Diff(shown))).into_iter().chain(rest)
}
