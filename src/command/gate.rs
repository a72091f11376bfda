//! `--fail-on`.

use itertools::Itertools;

use super::error::CommandError;
use crate::review::{
    DANGER, FINDING_KINDS, PlanReview, Review, Severity, UNRELATED, instance_kinds,
};
use crate::workspace::Workspace;

const ERRORED: &str = "errored";
const HINT: &str = "\nTo let pass what is meant, add --accept KIND:ADDRESS, or a comment `# whyplan:accept KIND reason` on its block.";

pub fn kinds() -> impl Iterator<Item = &'static str> {
    [ERRORED].into_iter().chain(instance_kinds())
}

/// A gate must not pass for want of what it needs.
pub fn check_usable(
    review: &Review,
    kinds: &[String],
    workspace: &Workspace,
) -> Result<(), CommandError> {
    let is_blind = |plan: &&PlanReview| plan.edits.as_ref().is_none_or(|edits| edits.is_guess);
    if !kinds.iter().any(|kind| kind == UNRELATED) {
        return Ok(());
    }
    // The edits are those of a stack's latest plan.
    let superseded = workspace.superseded();
    let latest = review.plans.iter().enumerate().filter(|(at, _)| !superseded.contains(at));
    let Some(plan) = latest.map(|(_, plan)| plan).find(is_blind) else { return Ok(()) };
    Err(match (&plan.edits, workspace.has_base()) {
        (None, false) => CommandError::Usage(
            "--fail-on unrelated has to know what was edited.\nGive the sources, and --base or a \
             diff: `whyplan plan.json . --base origin/main`."
                .into(),
        ),
        (Some(_), _) => CommandError::Unusable(
            "--fail-on unrelated cannot go by a diff without its sources, which allows only \
             guesses.\nGive the configuration's folder too."
                .into(),
        ),
        (None, true) => CommandError::Unusable(format!(
            "--fail-on unrelated cannot judge `{}`, whose changes are not tied to edits.\nGive \
             the sources that it was made from.\n{}",
            plan.name,
            plan.notices.iter().map(|notice| plan.text(notice)).join("\n")
        )),
    })
}

/// "replace (6), data_loss (1)", or nothing if the review passes. A partial plan never does.
pub fn matches(review: &Review, kinds: &[String]) -> Option<String> {
    let total = |kind| review.plans.iter().map(|plan| count(plan, kind)).sum::<usize>();
    let totals = kinds.iter().unique().map(|kind| (kind, total(kind)));
    let matched = totals.filter(|&(_, total)| total > 0);
    let text = matched.map(|(kind, total)| format!("{kind} ({total})")).join(", ");
    let hint = if text.starts_with(ERRORED) { "" } else { HINT };
    let partial = review.plans.iter().find(|plan| plan.partial && !kinds.is_empty());
    let unseen = partial.map(|plan| {
        format!("`{}` is only part of a plan, and the rest may match. Give all of it.", plan.name)
    });
    let matched = (!text.is_empty()).then(|| text + hint);
    matched.into_iter().chain(unseen).reduce(|matched, unseen| format!("{matched}\n{unseen}"))
}

/// What is not accepted.
fn count(plan: &PlanReview, kind: &str) -> usize {
    let (accepted, findings) = (plan.accepted(), plan.findings.iter());
    match kind {
        ERRORED => plan.errored.into(),
        DANGER => {
            findings.filter(|it| it.severity == Severity::Danger && !accepted.whole(it)).count()
        }
        _ if FINDING_KINDS.contains(&kind) => {
            let concerns = findings.flat_map(|it| it.concerns().map(move |concern| (it, concern)));
            let open = concerns.filter(|(_, (own, _))| **own == kind).map(|(finding, (_, ids))| {
                ids.iter().filter(|&&id| !accepted.part(finding, kind, id)).count()
                    + usize::from(ids.is_empty())
            });
            open.sum()
        }
        _ => plan.having(kind).into_iter().filter(|&id| !accepted.has(kind, id)).count(),
    }
}
