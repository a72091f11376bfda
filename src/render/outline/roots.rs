//! Each root, with the tree of what follows from it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::reason_rows;
use super::{Limits, Marker, Row, Section, Topic, fold};
use crate::prose::Sentence;
use crate::review::{Action, InstanceId, PlanReview, Reason, Root};

/// Deeper rows are not indented further. Their reasons still name what they follow from.
const DEEPEST: usize = 5;

pub fn section(plan: &PlanReview, limits: Limits) -> Section<'_> {
    let groups = fold::groups(plan.roots.iter(), |root| {
        fold::likeness(plan, root.instance, [(&root.change, root.certain)], limits)
    });
    Section::grouping(Topic::Roots, &groups, limits, |roots| rows(plan, roots, limits))
}

fn rows<'a>(plan: &'a PlanReview, roots: &[&Root], limits: Limits) -> Vec<Row<'a>> {
    let (root, tree) = (roots[0], Tree::beneath(plan, roots, limits));
    let instance = &plan.instances[root.instance];
    let headline = doubted(fold::headline(plan, &tree.nodes[0].members, limits), root.certain);
    let mut rows = vec![
        Row::item(0, Marker::of(instance), headline).at(&instance.place),
        Row::text(0, root.change.clone()),
    ];
    if !root.consequences.is_empty() && roots.iter().all(|other| other.impact == root.impact) {
        let each = if roots.len() > 1 { "Each: " } else { "" };
        rows.push(Row::aside(0, Sentence::new(each).then(root.impact.clone())));
    }
    let mut nodes = tree.in_reading_order().skip(1);
    for node in nodes.by_ref().take(limits.entries) {
        let (depth, instance) = (node.depth.min(DEEPEST), &plan.instances[node.members[0]]);
        let headline = doubted(fold::headline(plan, &node.members, limits), node.certain);
        rows.push(Row::item(depth, Marker::of(instance), headline));
        rows.extend(reason_rows(depth, &node.reasons, limits));
    }
    let hidden = nodes.flat_map(|node| &node.members).map(|&id| plan.instances[id].action);
    let (replaced, others): (Vec<_>, Vec<_>) = hidden.partition(|&it| it == Action::Replace);
    for (count, noun) in [(replaced.len(), "replacement"), (others.len(), "change")] {
        if count > 0 {
            rows.push(Row::item(1, Marker::Plain, Sentence::new(super::and_more(count, noun))));
        }
    }
    rows
}

fn doubted(headline: Sentence, certain: bool) -> Sentence {
    if certain { headline } else { Sentence::new("Possibly ").then(headline) }
}

/// The trees of like roots laid over one another, with like siblings merged. The roots are node 0.
struct Tree<'a> {
    nodes: Vec<Node<'a>>,
}

#[derive(Default)]
struct Node<'a> {
    members: Vec<InstanceId>,
    depth: usize,
    certain: bool,
    /// How the first member follows from the root.
    reasons: Vec<&'a Reason>,
    children: Vec<usize>,
}

impl<'a> Tree<'a> {
    fn beneath(plan: &'a PlanReview, roots: &[&Root], limits: Limits) -> Self {
        let members = roots.iter().map(|root| root.instance).collect();
        let mut nodes = vec![Node { members, ..Node::default() }];
        let mut by_likeness = FxHashMap::default();
        let mut by_instance = FxHashMap::default();
        for root in roots {
            let following = root.consequences.iter().map(|consequence| consequence.instance);
            let within: FxHashSet<_> = following.chain([root.instance]).collect();
            let mut ancestors = vec![0];
            for consequence in &root.consequences {
                ancestors.truncate(consequence.depth.max(1));
                let (id, certain) = (consequence.instance, consequence.certain);
                let parent = ancestors[ancestors.len() - 1];
                ancestors.push(*by_instance.entry(id).or_insert_with(|| {
                    let reasons = reasons_within(plan, id, &within);
                    let said = reasons.iter().map(|it| (&it.text, it.certainty.is_certain()));
                    let key = (parent, certain, fold::likeness(plan, id, said, limits));
                    let position = *by_likeness.entry(key).or_insert_with(|| {
                        let (position, depth) = (nodes.len(), nodes[parent].depth + 1);
                        nodes.push(Node { depth, certain, reasons, ..Node::default() });
                        nodes[parent].children.push(position);
                        position
                    });
                    nodes[position].members.push(id);
                    position
                }));
            }
        }
        Self { nodes }
    }

    fn in_reading_order(&self) -> impl Iterator<Item = &Node<'a>> {
        let mut pending = vec![0];
        std::iter::from_fn(move || {
            let node = &self.nodes[pending.pop()?];
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }
}

/// The reasons of `id` that lead back into `within`, wherever they are recorded.
fn reasons_within<'a>(
    plan: &'a PlanReview,
    id: InstanceId,
    within: &FxHashSet<InstanceId>,
) -> Vec<&'a Reason> {
    let reasons = plan.instances[id].reasons.iter().map(|&reason| &plan.reasons[reason]);
    reasons.filter(|it| it.cause.is_some_and(|cause| within.contains(&cause.instance))).collect()
}
