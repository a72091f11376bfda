//! Sums a review up: its counts, its one line, and where a reader should look first.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::finding::STALE_INPUT;
use crate::plan::{Detail, Plan, RunMode, Tally};
use crate::prose::counted;
use crate::review::{Action, Instance, InstanceId, OriginKind, OriginRef, PlanReview, Summary};
use crate::secret::{Sentence, Shown, shown};

pub fn conclude(review: &mut PlanReview, plan: &Plan) {
    review.summary = summary(&review.instances);
    review.verdict = verdict(review, plan);
    if !review.invocations.is_empty() {
        let actions = review.invocations.iter().map(|address| Sentence::default().code(address));
        let notice = Sentence::new("Applying this plan invokes ").list(actions, "and");
        review.notices.push(notice.words("."));
    }
    review.focus = focus(review);
    let is_in_doubt = |instance: &Instance| {
        instance.action == Action::Replace
            && (instance.roots.is_empty()
                || instance.roots.iter().any(|root| !root.certain)
                || instance.causes.iter().any(|cause| !cause.certainty.is_certain()))
    };
    let has_doubts = review.instances.iter().any(is_in_doubt);
    review.wants_sources =
        has_doubts && plan.sources.is_none() && plan.detail != Detail::ActionsOnly;
    review.would_settle = has_doubts.then(|| Sentence::marked(what_would_settle(plan)));
}

fn what_would_settle(plan: &Plan) -> &'static str {
    match (plan.detail, &plan.sources) {
        _ if plan.excerpt => "The whole plan would settle it.",
        (Detail::ActionsOnly, _) => "The output of `show -json` on the saved plan would settle it.",
        (_, None) => "The `.tf` files or the saved plan would settle it.",
        _ if !plan.source_notices.is_empty() => "The sources that made this plan would settle it.",
        (Detail::ChangesOnly, _) => "The output of `show -json` on the saved plan would tell more.",
        _ if plan.revision.is_some() => "A plan of each edit alone would settle it.",
        (Detail::Full, _) => "The base or the diff of the sources would tell more.",
    }
}

/// The plan that matters most. Of equals, the last: in a transcript, that is the latest.
pub fn weightiest(plans: &[PlanReview], among: impl IntoIterator<Item = usize>) -> usize {
    let weight = |plan: &PlanReview| {
        let Summary { create, update, replace, delete, .. } = plan.summary;
        // What waits for another plan is told there too.
        let own = plan.findings.iter().filter(|finding| finding.kind != STALE_INPUT);
        let severity = own.map(|finding| finding.severity).max();
        let changes = (replace + delete, plan.problems.len(), create + update);
        (plan.errored, plan.partial, severity, changes)
    };
    among.into_iter().max_by_key(|&position| weight(&plans[position])).unwrap_or(0)
}

fn summary(instances: &[Instance]) -> Summary {
    let mut summary = Summary::default();
    for instance in instances {
        *match instance.action {
            Action::NoOp => &mut summary.unchanged,
            Action::Read => &mut summary.read,
            Action::Create => &mut summary.create,
            Action::Update => &mut summary.update,
            Action::Forget => &mut summary.forget,
            Action::Unfamiliar => &mut summary.unfamiliar,
            Action::Delete => &mut summary.delete,
            Action::Replace => &mut summary.replace,
        } += 1;
        summary.moved += usize::from(instance.moved_from.is_some());
        summary.imported += usize::from(instance.imported);
    }
    summary
}

fn verdict(review: &PlanReview, plan: &Plan) -> Shown {
    let (destroyed, harmless) = (destruction(review), harmless_work(review));
    match (destroyed, harmless) {
        (None, _) if review.errored => "Planning failed".into(),
        (Some(told), _) if review.errored && review.partial => {
            shown!("Planning failed, and the plan is partial: at least {}", told)
        }
        (Some(told), _) if review.errored => shown!("Planning failed, after {}", told),
        (destroyed, harmless) if review.partial => partial(review, plan, destroyed, harmless),
        (Some(told), _) if review.summary.replace == 0 => shown!("{}, no replacements", told),
        (Some(told), _) => told,
        (None, Some(told)) => shown!("{}, nothing destroyed", told),
        (None, None) if !review.outputs.is_empty() => "Only outputs change".into(),
        (None, None) if plan.request.mode == RunMode::RefreshOnly => {
            "Refresh only: the configuration is not planned".into()
        }
        (None, None) if !plan.is_whole() => "Incomplete plan: what it covers stays as it is".into(),
        (None, None) if review.findings.iter().any(|it| it.kind == STALE_INPUT) => {
            "No changes until another plan is applied".into()
        }
        (None, None) => "No changes".into(),
    }
}

/// It gives the plan's own counts where those say that changes are missing.
fn partial(
    review: &PlanReview,
    plan: &Plan,
    destroyed: Option<Shown>,
    harmless: Option<Shown>,
) -> Shown {
    let Summary { create, update, replace, delete, .. } = review.summary;
    let shown = create + update + 2 * replace + delete;
    let larger = plan.stated.filter(|it| it.add + it.change + it.destroy > shown);
    let stated = larger.map(|Tally { add, change, destroy }| {
        shown!("{} to add, {} to change, {} to destroy", add, change, destroy)
    });
    match (stated, destroyed.or(harmless)) {
        (Some(stated), Some(told)) => {
            shown!("Partial plan: {}, of which it shows {}", stated, told)
        }
        (Some(stated), None) => shown!("Partial plan: {}, but the changes are missing", stated),
        (None, Some(told)) => shown!("Partial plan: {}, and more may be missing", told),
        (None, None) => "Partial plan: its changes may be missing".into(),
    }
}

/// "6 replacements from 2 edits, and 1 deletion".
fn destruction(review: &PlanReview) -> Option<Shown> {
    let Summary { replace, delete, .. } = review.summary;
    let replacements = (replace > 0).then(|| {
        shown!("{}{}", counted(replace, "replacement"), changes_behind_replacements(review))
    });
    let deletions = (delete > 0).then(|| counted(delete, "deletion").into());
    joined([replacements, deletions], ", and ")
}

/// "2 changes and 1 action to invoke". Moves, imports and forgets are changes.
fn harmless_work(review: &PlanReview) -> Option<Shown> {
    let changes = review.instances.iter().filter(|instance| instance.is_changed()).count();
    let changes = (changes > 0).then(|| counted(changes, "change").into());
    let actions = review.invocations.len();
    let actions = (actions > 0).then(|| shown!("{} to invoke", counted(actions, "action")));
    joined([changes, actions], " and ")
}

fn joined(parts: [Option<Shown>; 2], joint: &'static str) -> Option<Shown> {
    Some(Shown::join(parts.into_iter().flatten(), joint)).filter(|text| !text.is_empty())
}

/// " from 2 changes", counting origins: one edited variable is one change, whatever it reaches.
fn changes_behind_replacements(review: &PlanReview) -> Shown {
    let replaced = review.instances.iter().filter(|instance| instance.action == Action::Replace);
    let origins = replaced.flat_map(|instance| &instance.origins);
    let origins = origins.filter(|it| review.origins[it.origin].kind != OriginKind::Unknown);
    let count = |test: &dyn Fn(&&OriginRef) -> bool| {
        origins.clone().filter(test).unique_by(|it| it.origin).count()
    };
    let is_edit = |it: &OriginRef| review.origins[it.origin].kind == OriginKind::Edit;
    let counted = |test: &dyn Fn(&&OriginRef) -> bool| match (
        count(&|it| test(it) && is_edit(it)),
        count(&|it| test(it) && !is_edit(it)),
    ) {
        (0, others) => counted(others, "change").into(),
        (edits, 0) => counted(edits, "edit").into(),
        (edits, others) => {
            shown!("{} and {}", counted(edits, "edit"), counted(others, "other change"))
        }
    };
    let has_base = review.edits.as_ref().is_some_and(|edits| !edits.is_guess);
    match (count(&|it| it.certain), count(&|it| it.likely)) {
        (_, 0) => Shown::default(),
        (1.., _) if has_base && count(&|it| is_edit(it)) == 0 => {
            ", not from this pull request".into()
        }
        (certain, likely) if certain < likely => {
            shown!(", probably from {}", counted(&|it| it.likely))
        }
        (certain, _) if certain < count(&|_| true) => {
            shown!(" from at least {}", counted(&|it| it.certain))
        }
        _ => shown!(" from {}", counted(&|it| it.certain)),
    }
}

/// By action, then the findings about it, then the length of its chain.
fn focus(review: &PlanReview) -> Option<InstanceId> {
    let mut weights = vec![(None, 0, 0); review.instances.len()];
    for finding in &review.findings {
        for &id in finding.instances.iter().chain(&finding.related) {
            weights[id].0 = weights[id].0.max(Some(finding.severity));
            weights[id].1 += 1;
        }
    }
    for consequence in review
        .roots
        .iter()
        .flat_map(|root| &root.consequences)
        .filter(|consequence| consequence.certain)
    {
        let depth = &mut weights[consequence.instance].2;
        *depth = consequence.depth.max(*depth);
    }
    let changed = review.instances.iter().enumerate().filter(|(_, instance)| instance.is_changed());
    changed
        .max_by_key(|&(id, instance)| (instance.action, weights[id], Reverse(id)))
        .map(|(id, _)| id)
}
