//! In full: each root, with the tree of what follows from it and the reason for each step.

use rustc_hash::FxHashMap;

use super::changes::{circumstance_rows, reason_rows};
use super::model::{Limits, Marker, Row, Section, Topic};
use super::names;
use crate::review::{InstanceId, PlanReview, Root};
use crate::secret::Sentence;

/// Deeper rows are not indented further.
const MAX_INDENT: usize = 6;

pub fn section(plan: &PlanReview) -> Section<'_> {
    let changes: FxHashMap<_, _> = plan.roots.iter().map(|it| (it.instance, &it.change)).collect();
    let candidate = |id: InstanceId| {
        let change = changes.get(&id).map(|&change| Sentence::new(": ").then(change.clone()));
        Row::aside(0, Sentence::new("Possible root ").instance(id).then(change.unwrap_or_default()))
    };
    let entries = plan.answering_roots().map(|(_, root)| {
        let mut rows = root_rows(plan, root);
        rows.extend(plan.other_possible_roots(&[root]).into_iter().map(candidate));
        rows.extend(tree_rows(plan, root));
        rows
    });
    Section::whole(Topic::Roots, entries)
}

fn root_rows<'a>(plan: &'a PlanReview, root: &Root) -> Vec<Row<'a>> {
    let instance = &plan.instances[root.instance];
    let doubt = if root.certain { "" } else { " (probably the root)" };
    let headline = names::group(plan, &[root.instance], Limits::NONE).words(doubt);
    let mut rows = vec![
        Row::item(0, Marker::of(instance), headline).at(&instance.place),
        Row::text(0, root.change.clone()),
    ];
    rows.extend(circumstance_rows(plan, &[root.instance], 0));
    rows.extend((!root.consequences.is_empty()).then(|| Row::aside(0, root.impact.clone())));
    rows
}

fn tree_rows<'a>(plan: &'a PlanReview, root: &Root) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for (cause, consequence) in root.steps() {
        let (id, depth) = (consequence.instance, consequence.depth.min(MAX_INDENT));
        // The change itself is sure. Only its place in this tree may not be.
        let doubt = if consequence.certain { "" } else { " (probably from this root)" };
        let headline = names::group(plan, &[id], Limits::NONE).words(doubt);
        rows.push(Row::item(depth, Marker::of(&plan.instances[id]), headline));
        let reasons = plan.reasons_from(id, cause);
        rows.extend(reason_rows(depth, &reasons, Limits::NONE));
        rows.extend(circumstance_rows(plan, &[id], depth));
    }
    rows
}
