//! `--fail-on`.

use itertools::Itertools;

use super::Failure;
use crate::review::{FINDING_KINDS, PlanReview, Review, Severity};

const UNRELATED: &str = "unrelated";

type Count = fn(&PlanReview) -> usize;

/// What can fail the gate besides a kind of finding.
const CONDITIONS: &[(&str, Count)] = &[
    ("replace", |plan| plan.summary.replace),
    ("delete", |plan| plan.summary.delete),
    ("update", |plan| plan.summary.update),
    ("create", |plan| plan.summary.create),
    ("forget", |plan| plan.summary.forget),
    ("errored", |plan| plan.errored.into()),
    (UNRELATED, |plan| plan.unrelated_changes().len()),
    ("danger", |plan| plan.findings.iter().filter(|it| it.severity == Severity::Danger).count()),
];

pub fn kinds() -> impl Iterator<Item = &'static str> {
    CONDITIONS.iter().map(|&(kind, _)| kind).chain(FINDING_KINDS.iter().copied())
}

/// A gate must not pass for want of what it needs.
pub fn check_usable(review: &Review, kinds: &[String], has_base: bool) -> Result<(), Failure> {
    let is_blind = |plan: &&PlanReview| plan.edits.as_ref().is_none_or(|edits| edits.is_guess);
    let is_asked = kinds.iter().any(|kind| kind == UNRELATED);
    let Some(plan) = review.plans.iter().find(is_blind).filter(|_| is_asked) else { return Ok(()) };
    Err(match (&plan.edits, has_base) {
        (None, false) => Failure::Usage(
            "--fail-on unrelated has to know what was edited.\nGive the sources, and --base or a \
             diff: `whyplan plan.json . --base origin/main`."
                .into(),
        ),
        (Some(_), _) => Failure::Unusable(
            "--fail-on unrelated cannot go by a diff without its sources, which allows only \
             guesses.\nGive the configuration's folder too."
                .into(),
        ),
        (None, true) => Failure::Unusable(format!(
            "--fail-on unrelated cannot judge `{}`, whose changes are not tied to edits.\nGive \
             the sources that it was made from.\n{}",
            plan.name,
            plan.notices.iter().map(|notice| plan.text(notice)).join("\n")
        )),
    })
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
