//! What can be selected, and its name in a URL.

use crate::review::{Instance, InstanceId, OriginId, PlanReview, Review};

/// What the detail panel shows, by its position in the review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    Instance(InstanceId),
    Finding(usize),
    Origin(OriginId),
    Problem(usize),
    Output(usize),
    Drift(usize),
    Comparison(usize),
}

/// The instance that stands for a selection in the graph.
pub fn subject(plan: &PlanReview, selection: Selection) -> Option<InstanceId> {
    match selection {
        Selection::Instance(id) => Some(id),
        Selection::Finding(at) => {
            let finding = &plan.findings[at];
            let parent = finding.attachments.first().map(|(parent, _)| parent);
            parent.or(finding.instances.first()).copied()
        }
        Selection::Origin(at) => first_change(plan, at),
        Selection::Problem(at) => plan.problems[at].instance,
        Selection::Drift(at) => plan.drift[at].instance,
        Selection::Output(_) | Selection::Comparison(_) => None,
    }
}

/// The weightiest root that comes from an origin or, without one, its most serious change.
fn first_change(plan: &PlanReview, origin: OriginId) -> Option<InstanceId> {
    let is_from_it = |&id: &InstanceId| {
        plan.instances[id]
            .origins
            .iter()
            .any(|it| it.origin == origin && it.confidence().is_answer())
    };
    let root = plan.answering_roots().map(|(_, root)| root.instance).find(is_from_it);
    let changes = (0..plan.instances.len()).rev().filter(is_from_it);
    root.or_else(|| changes.max_by_key(|&id| plan.instances[id].action))
}

fn instance_name(instance: &Instance) -> String {
    match &instance.deposed {
        Some(key) => format!("{} deposed {key}", instance.address),
        None => instance.address.to_string(),
    }
}

pub fn selection_name(plan: &PlanReview, selection: Selection) -> String {
    let (kind, position) = match selection {
        Selection::Instance(id) => return instance_name(&plan.instances[id]),
        Selection::Finding(at) => ("finding", at),
        Selection::Origin(at) => ("origin", at),
        Selection::Problem(at) => ("problem", at),
        Selection::Output(at) => ("output", at),
        Selection::Drift(at) => ("drift", at),
        Selection::Comparison(at) => ("comparison", at),
    };
    format!("{kind}:{}", position + 1)
}

pub fn selection_named(review: &Review, plan: &PlanReview, name: &str) -> Option<Selection> {
    let numbered = || {
        let (kind, number) = name.split_once(':')?;
        let at = number.parse::<usize>().ok()?.checked_sub(1)?;
        let (selection, count) = match kind {
            "finding" => (Selection::Finding(at), plan.findings.len()),
            "origin" => (Selection::Origin(at), plan.origins.len()),
            "problem" => (Selection::Problem(at), plan.problems.len()),
            "output" => (Selection::Output(at), plan.outputs.len()),
            "drift" => (Selection::Drift(at), plan.drift.len()),
            "comparison" => (Selection::Comparison(at), review.comparisons.len()),
            _ => return None,
        };
        (at < count).then_some(selection)
    };
    let is_named =
        |one: &Instance| name.starts_with(one.address.as_str()) && instance_name(one) == name;
    numbered().or_else(|| plan.instances.iter().position(is_named).map(Selection::Instance))
}
