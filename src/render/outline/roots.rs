//! Each root, with the tree of what follows from it.

use itertools::Itertools;

use super::changes::{circumstances, reason_rows};
use super::tree::{Node, Tree};
use super::{Limits, Marker, Row, Section, Topic, and_more, fold};
use crate::review::{Action, PlanReview, Root};
use crate::secret::{Sentence, Span};

/// Deeper rows are not indented further, and name what they follow from.
const DEEPEST: usize = 6;

/// A larger tree gets one line a row, so that its shape can be taken in at a glance.
const LARGEST_TOLD_IN_FULL: usize = 8;

pub fn section(plan: &PlanReview, limits: Limits) -> Section<'_> {
    let (groups, limits) =
        fold::groups(&plan.roots.iter().collect_vec(), limits, |root, limits| {
            fold::likeness(plan, root.instance, [(&root.change, root.certain)], limits)
        });
    let mut room = limits.entries.saturating_mul(4);
    Section::grouping(Topic::Roots, &groups, limits, |roots| {
        let mut rows = root_rows(plan, roots, limits);
        rows.extend(tree_rows(plan, &Tree::beneath(plan, roots, limits), &mut room, limits));
        rows
    })
}

fn root_rows<'a>(plan: &'a PlanReview, roots: &[&Root], limits: Limits) -> Vec<Row<'a>> {
    let (root, instance) = (roots[0], &plan.instances[roots[0].instance]);
    let members = roots.iter().map(|root| root.instance).collect_vec();
    let doubt = if root.certain { "" } else { "Possible root: " };
    let headline = Sentence::new(doubt).then(fold::headline(plan, &members, limits));
    let mut rows = vec![
        Row::item(0, Marker::of(instance), headline).at(&instance.place),
        Row::text(0, root.change.clone()),
    ];
    rows.extend(circumstances(instance).map(|text| Row::text(0, text)));
    if !root.consequences.is_empty() && roots.iter().all(|other| other.impact == root.impact) {
        let each = if roots.len() > 1 { "Each: " } else { "" };
        rows.push(Row::aside(0, Sentence::new(each).then(root.impact.clone())));
    }
    rows.extend(fold::others_row(plan, &members, limits));
    rows
}

/// `room` is how many nodes the trees of the section may still show. One tree gets up to half.
fn tree_rows<'a>(
    plan: &'a PlanReview,
    tree: &Tree<'a>,
    room: &mut usize,
    limits: Limits,
) -> Vec<Row<'a>> {
    let terse = limits.abridges() && tree.in_reading_order().nth(LARGEST_TOLD_IN_FULL).is_some();
    let mut nodes = tree.in_reading_order();
    let shown = nodes.by_ref().take(limits.entries.saturating_mul(2).min(*room));
    let shown = shown.inspect(|_| *room -= 1);
    let mut rows = shown.flat_map(|node| node_rows(plan, node, terse, limits)).collect_vec();
    let hidden = nodes.flat_map(|node| &node.members).map(|&id| plan.instances[id].action);
    let (replaced, others): (Vec<_>, Vec<_>) = hidden.partition(|&it| it == Action::Replace);
    for (count, noun) in [(replaced.len(), "replacement"), (others.len(), "change")] {
        if count > 0 {
            rows.push(Row::item(1, Marker::Plain, Sentence::new(and_more(count, noun))));
        }
    }
    rows
}

fn node_rows<'a>(plan: &PlanReview, node: &Node<'a>, terse: bool, limits: Limits) -> Vec<Row<'a>> {
    let (depth, instance) = (node.depth.min(DEEPEST), &plan.instances[node.members[0]]);
    // The change itself is sure. Only its place in this tree may not be.
    let doubt = if node.certain { "" } else { " (perhaps from this root)" };
    if terse && node.depth <= DEEPEST {
        let headline = fold::headline(plan, &node.members, Limits { details: 0, ..limits });
        let headline = headline.then(channel(node, limits)).words(doubt);
        return vec![Row::item(depth, Marker::of(instance), headline)];
    }
    let headline = fold::headline(plan, &node.members, limits).words(doubt);
    let mut rows = vec![Row::item(depth, Marker::of(instance), headline)];
    rows.extend(reason_rows(depth, &node.reasons, limits));
    rows.extend(circumstances(instance).map(|text| Row::text(depth, text)));
    rows
}

/// " through `vpc_id`": the arguments that the reasons open with.
fn channel(node: &Node, limits: Limits) -> Sentence {
    let subjects = node.reasons.iter().filter_map(|reason| match reason.text.0.first() {
        Some(Span::Code(argument)) => Some(argument),
        _ => None,
    });
    let names = subjects.unique().take(limits.details).map(|name| Sentence::default().code(name));
    let names = Sentence::default().list(names, "and");
    let is_settled = node.reasons.iter().any(|it| it.certainty.is_certain());
    match (names.is_empty(), is_settled) {
        (true, _) => names,
        (false, true) => Sentence::new(", through ").then(names),
        (false, false) => Sentence::new(", possibly through ").then(names),
    }
}
