//! Each root, with the tree of what follows from it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{circumstances, reason_rows};
use super::tree::{Node, Tree};
use super::{Limits, Marker, Row, Section, Topic, and_more, fold};
use crate::review::{Action, Confidence, InstanceId, PlanReview, Root};
use crate::secret::{Sentence, Span};

/// Deeper rows are not indented further, and name what they follow from.
const DEEPEST: usize = 6;

/// A larger tree gets one line a row, so that its shape can be taken in at a glance.
const LARGEST_TOLD_IN_FULL: usize = 8;

pub fn section(plan: &PlanReview, limits: Limits) -> Section<'_> {
    let roots = plan.answering_roots().map(|(_, root)| root).collect_vec();
    let changes = plan.roots.iter().map(|root| (root.instance, &root.change)).collect();
    let (groups, limits) = fold::groups(&roots, limits, |root, limits| {
        fold::likeness(plan, root.instance, [(&root.change, root.confidence())], limits)
    });
    let mut room = limits.entries.saturating_mul(4);
    Section::grouping(Topic::Roots, &groups, limits, |roots| {
        let mut rows = root_rows(plan, roots, limits);
        rows.extend(candidate_rows(plan, roots, &changes, limits));
        rows.extend(tree_rows(plan, &Tree::beneath(plan, roots, limits), &mut room, limits));
        rows
    })
}

fn root_rows<'a>(plan: &'a PlanReview, roots: &[&Root], limits: Limits) -> Vec<Row<'a>> {
    let (root, instance) = (roots[0], &plan.instances[roots[0].instance]);
    let members = roots.iter().map(|root| root.instance).collect_vec();
    let doubt = if root.certain { "" } else { " (probably the root)" };
    let headline = fold::headline(plan, &members, limits).words(doubt);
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

/// What else the replacements in these trees may have come from.
fn candidate_rows<'a>(
    plan: &PlanReview,
    roots: &[&Root],
    changes: &FxHashMap<InstanceId, &Sentence>,
    limits: Limits,
) -> Vec<Row<'a>> {
    let members =
        roots.iter().flat_map(|root| root.tree().map(|it| it.instance).chain([root.instance]));
    let own: FxHashSet<_> = roots.iter().map(|root| root.instance).collect();
    let candidates = members
        .flat_map(|id| &plan.instances[id].roots)
        .filter(|root| !root.confidence().is_answer() && !own.contains(&root.instance))
        .map(|root| root.instance)
        .unique();
    if limits.abridges() {
        return Row::folded(0, candidates.count(), "other possible root").into_iter().collect();
    }
    let row = |id| {
        let change = changes.get(&id).map(|&change| Sentence::new(": ").then(change.clone()));
        Row::aside(0, Sentence::new("Possible root ").instance(id).then(change.unwrap_or_default()))
    };
    candidates.map(row).collect()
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
    let doubt =
        if node.confidence == Confidence::Certain { "" } else { " (probably from this root)" };
    if terse && node.depth <= DEEPEST {
        let headline = fold::headline(plan, &node.members, Limits { details: 0, ..limits });
        let channel = channel(node, limits);
        // One "probably" to a line is enough.
        let is_hedged =
            !channel.is_empty() && node.reasons.iter().all(|it| !it.certainty.is_certain());
        let headline = headline.then(channel).words(if is_hedged { "" } else { doubt });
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
    let opening = match node.reasons.iter().map(|it| it.confidence()).max() {
        _ if names.is_empty() => return names,
        Some(Confidence::Certain) => ", through ",
        Some(Confidence::Likely) => ", probably through ",
        _ => ", possibly through ",
    };
    Sentence::new(opening).then(names)
}
