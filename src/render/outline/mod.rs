//! What the terminal, the comment and a report's summary say, in order, before any markup.
//!
//! In brief, the lead gives the answer and trees show how it spreads. The length then depends on
//! [`Limits`], not on the size of the plan. In full, every finding, origin and root has its own entry.

mod cascade;
mod changes;
mod detail;
mod fold;
mod lead;
mod model;
mod names;
mod origins;
mod overview;
mod pull_request;
mod roots;
mod tree;
mod values;
mod warnings;

pub use detail::{details, explanation};
pub use fold::{BlockId, block};
pub use lead::{LeadPoint, points};
pub use model::{
    Chapter, Code, Entry, Folding, Limits, Marker, Row, RowContent, Section, Topic, and_more,
};
pub use names::Namer;
pub use overview::headline;
pub use warnings::findings;

use itertools::Itertools;

use crate::review::{PlanReview, Problem, ProblemKind, Review};
use crate::secret::Sentence;
use changes::Told;

/// The overview if there are several plans, then each plan, starting with the one that matters most.
pub fn parts(review: &Review, limits: Limits) -> Vec<Chapter<'_>> {
    let mut parts = match review.plans.as_slice() {
        [plan] => vec![part(plan, review.notices.iter().chain(&plan.notices), limits)],
        plans => {
            let others = (0..plans.len()).filter(|&position| position != review.opening_plan);
            let is_earlier = |position| review.comparisons.iter().any(|it| it.earlier == position);
            let others = others.sorted_by_key(|&position| is_earlier(position));
            let named = [review.opening_plan].into_iter().chain(others).map(|position| {
                let plan = &plans[position];
                Chapter { name: Some(&plan.name), ..part(plan, &plan.notices, limits) }
            });
            [overview::part(review, limits)].into_iter().chain(named).collect()
        }
    };
    for part in &mut parts {
        part.sections.retain(|section| !section.entries.is_empty());
    }
    parts
}

fn part<'a>(
    plan: &'a PlanReview,
    notices: impl IntoIterator<Item = &'a Sentence>,
    limits: Limits,
) -> Chapter<'a> {
    let mut sections = vec![
        warnings::notices(notices, plan.would_settle.as_ref(), limits),
        warnings::problems(plan, limits),
    ];
    let told = match limits.abridges() {
        true => add_in_brief(&mut sections, plan, limits),
        false => add_in_full(&mut sections, plan),
    };
    let mut others = changes::section(plan, Topic::Others, &told, limits);
    others.entries.extend(changes::outputs(plan, limits));
    sections.extend([
        changes::section(plan, Topic::Unexplained, &told, limits),
        changes::section(plan, Topic::Deletes, &told, limits),
        changes::section(plan, Topic::Reads, &told, limits),
        changes::drift(plan, &told, limits),
        others,
    ]);
    sections.extend(plan.edits.iter().map(|edits| pull_request::idle(plan, edits, limits)));
    if limits.abridges() {
        let mut namer = Namer::new(plan);
        let rows = sections.iter_mut().flat_map(|it| &mut it.entries).flat_map(|it| &mut it.rows);
        rows.filter_map(|row| row.content.sentence_mut()).for_each(|it| *it = namer.name(it));
    }
    Chapter {
        plan,
        is_overview: false,
        name: None,
        verdict: plan.headline().to_string(),
        tally: overview::tally(plan.summary),
        own_counts: plan.own_counts(),
        sections,
    }
}

/// `sections` are the notices and the problems. Only errors come before the lead.
fn add_in_brief<'a>(sections: &mut Vec<Section<'a>>, plan: &'a PlanReview, limits: Limits) -> Told {
    let points = lead::points(plan, limits);
    let mut told = Told {
        in_a_tree: vec![false; plan.instances.len()],
        in_the_lead: vec![false; plan.origins.len()],
    };
    points.iter().filter_map(|point| point.origin).for_each(|at| told.in_the_lead[at] = true);
    let is_error =
        |it: &Problem| matches!(it.kind, ProblemKind::PlanError | ProblemKind::ApplyError);
    sections.insert(0, lead::section(points, limits));
    if plan.problems.iter().any(is_error) {
        sections.rotate_right(1);
    }
    sections.push(warnings::acceptances(plan, limits));
    sections.extend(cascade::sections(plan, &mut told, limits));
    told
}

fn add_in_full<'a>(sections: &mut Vec<Section<'a>>, plan: &'a PlanReview) -> Told {
    sections.push(warnings::findings(plan, Limits::NONE));
    sections.push(warnings::acceptances(plan, Limits::NONE));
    match &plan.edits {
        Some(edits) => sections.extend(pull_request::sections(plan, edits)),
        None => sections.push(origins::section(plan)),
    }
    sections.push(roots::section(plan));
    Told { in_a_tree: plan.instances_in_trees(), in_the_lead: vec![false; plan.origins.len()] }
}
