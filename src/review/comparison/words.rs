//! A comparison's verdict and caveats, and why there is none.

use super::fates::shows_less;
use super::{Compared, Comparison, Status};
use crate::plan::{Action, Detail, Plan};
use crate::prose::counted;
use crate::review::PlanReview;
use crate::secret::{Sentence, Shown, shown};
use crate::stack::{Apart, Basis, PlanPair, Stacks};

/// How many pairs of plans are named as not compared. The rest are counted.
const MAX_APART: usize = 3;

/// `plans` and `reviews` are the earlier and the later.
pub fn add(
    comparison: &mut Comparison,
    pair: PlanPair,
    plans: [&Plan; 2],
    reviews: [&PlanReview; 2],
) {
    let tallies = comparison.lists().into_iter().filter_map(|(list, noun)| tally(list, noun));
    comparison.verdict = match Shown::join(tallies, "; ") {
        told if !told.is_empty() => told,
        _ if plans.iter().all(|plan| plan.is_whole()) => {
            "no replacements or findings in either".into()
        }
        _ => "too little is planned to compare".into(),
    };
    if pair.is_assumed {
        comparison.verdict.push(", if both are of one stack");
    }

    let [earlier, later] = reviews.map(|review| Sentence::default().code(&review.name));
    let order = match pair.basis {
        Basis::Names => Some(" is taken for the earlier plan because of its name."),
        Basis::Given => Some(" is taken for the earlier plan only because it was given first."),
        _ => None,
    };
    let order =
        order.map(|why| Sentence::new("The order is a guess: ").then(earlier.clone()).words(why));
    let assumed = pair
        .is_assumed
        .then(|| Sentence::new("No object in the two plans shows that they are of one stack."));
    let has_unknown = comparison.findings.iter().any(|entry| entry.status == Status::Unknown);
    let unsure = match shortfall(plans[1]) {
        Some(why) => Some(later.words(why).words(", so it does not show that anything is gone.")),
        None => (has_unknown && shows_less(plans[1], plans[0])).then(|| {
            later.words(" comes with less detail or without sources, which may hide a finding.")
        }),
    };
    let unseen = shortfall(plans[0]).map(|why| {
        earlier.words(why).words(", so what is new may only have been missing from it.")
    });
    let may_be_refresh = plans[1].detail == Detail::ActionsOnly
        && plans[1].is_whole()
        && plans[1].instances.iter().all(|one| *one.action() == Action::NoOp);
    let refresh = may_be_refresh.then(|| {
        Sentence::marked("The stream of a `-refresh-only` run would have no changes either.")
    });
    comparison.notes = [unsure, refresh, unseen, assumed, order].into_iter().flatten().collect();
}

/// "10 replacements new, 6 unchanged".
fn tally(entries: &[Compared], noun: &'static str) -> Option<Shown> {
    let runs = entries.chunk_by(|a, b| a.status == b.status).enumerate().map(|(position, run)| {
        let count: Shown =
            if position == 0 { counted(run.len(), noun).into() } else { run.len().into() };
        shown!("{} {}", count, run[0].status.words())
    });
    (!entries.is_empty()).then(|| Shown::join(runs, ", "))
}

fn shortfall(plan: &Plan) -> Option<&'static str> {
    match () {
        _ if plan.errored => Some(" failed"),
        _ if plan.excerpt => Some(" is only part of a plan"),
        _ => (!plan.is_whole()).then_some(" does not plan every resource"),
    }
}

/// Notices for a reader who expects a comparison.
pub fn not_compared(stacks: &Stacks, plans: &[Plan], reviews: &[PlanReview]) -> Vec<Sentence> {
    let told = stacks.apart.iter().take(MAX_APART).map(|&([first, second], why)| {
        let names = Sentence::default().code(&reviews[first].name).words(" and ");
        names.code(&reviews[second].name).words(" are not compared: ").words(match why {
            Apart::OtherUnits => "they are of different units.",
            Apart::OtherAddresses => "they have too few resources in common to be of one stack.",
            Apart::OtherObjects => "their objects have other ids, as those of two environments do.",
            Apart::NoEvidence => "no object in them shows that they are of one stack.",
        })
    });
    let mut told: Vec<_> = told.collect();
    if let more @ 1.. = stacks.apart.len().saturating_sub(MAX_APART) {
        told.push(Sentence::new(shown!("Likewise for {} of plans.", counted(more, "more pair"))));
    }
    let are_units = plans.iter().all(|plan| plan.unit.is_some());
    if told.is_empty() && stacks.pairs.is_empty() && plans.len() > 1 && !are_units {
        told.push(Sentence::new("No two of these plans are of one stack, so none is compared."));
    }
    told
}
