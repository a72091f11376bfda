//! `--fail-on`.

use itertools::Itertools;

use crate::review::{FINDING_KINDS, PlanReview, Review, Severity};

type Count = fn(&PlanReview) -> usize;

/// What can fail the gate besides a kind of finding.
const CONDITIONS: &[(&str, Count)] = &[
    ("replace", |plan| plan.summary.replace),
    ("delete", |plan| plan.summary.delete),
    ("update", |plan| plan.summary.update),
    ("create", |plan| plan.summary.create),
    ("forget", |plan| plan.summary.forget),
    ("errored", |plan| plan.errored.into()),
    ("danger", |plan| plan.findings.iter().filter(|it| it.severity == Severity::Danger).count()),
];

pub fn kinds() -> impl Iterator<Item = &'static str> {
    CONDITIONS.iter().map(|&(kind, _)| kind).chain(FINDING_KINDS.iter().copied())
}

/// "replace (6), data_loss (1)", or nothing if the review passes.
pub fn matches(review: &Review, kinds: &[String]) -> Option<String> {
    let total = |kind| review.plans.iter().map(|plan| count(plan, kind)).sum::<usize>();
    let totals = kinds.iter().unique().map(|kind| (kind, total(kind)));
    let matched = totals.filter(|&(_, total)| total > 0);
    let text = matched.map(|(kind, total)| format!("{kind} ({total})")).join(", ");
    (!text.is_empty()).then_some(text)
}

fn count(plan: &PlanReview, kind: &str) -> usize {
    if let Some((_, count)) = CONDITIONS.iter().find(|&&(name, _)| name == kind) {
        return count(plan);
    }
    let findings = plan.findings.iter().filter(|finding| finding.kind == kind);
    findings.map(|finding| finding.instances.len().max(1)).sum()
}
