//! Changes that follow from one another, with like siblings merged.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::fold::{self, Likeness};
use super::model::Limits;
use super::values;
use crate::review::{Confidence, Edit, InstanceId, PlanReview, Root};
use crate::secret::{Shown, Span};

/// How a change follows from the one above it, or from what starts the tree.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Relation<'a> {
    /// The arguments that it arrives by.
    pub through: Vec<&'a Shown>,
    pub confidence: Confidence,
    /// What starts the tree is not enough by itself.
    pub needs_others: bool,
}

pub struct TreeNode<'a> {
    pub members: Vec<InstanceId>,
    pub link: Relation<'a>,
    /// 0 at the top.
    pub depth: usize,
    /// A position among the nodes, before this one's.
    pub parent: Option<usize>,
}

pub struct Tree<'a> {
    plan: &'a PlanReview,
    limits: Limits,
    nodes: Vec<TreeNode<'a>>,
    by_instance: FxHashMap<InstanceId, Option<usize>>,
    by_likeness: FxHashMap<(Option<usize>, Relation<'a>, Likeness), usize>,
}

impl<'a> Tree<'a> {
    fn new(plan: &'a PlanReview, limits: Limits) -> Self {
        let (nodes, by_instance, by_likeness) = Default::default();
        Self { plan, limits, nodes, by_instance, by_likeness }
    }

    /// The changes that list an edit as their origin.
    pub fn of_edit(plan: &'a PlanReview, edit: &'a Edit, limits: Limits) -> Vec<TreeNode<'a>> {
        let mut tree = Self::new(plan, limits);
        for effect in &edit.effects {
            let mut origins = plan.instances[effect.instance].origins.iter();
            let listed = origins.find(|it| it.origin == edit.origin).map(|it| it.confidence());
            match listed.filter(|it| it.is_answer() || !limits.abridges()) {
                Some(confidence) => {
                    let through = Vec::from_iter(Some(&effect.through).filter(|it| !it.is_empty()));
                    let link = Relation { through, confidence, needs_others: effect.needs_others };
                    tree.add(effect.instance, effect.after, link);
                }
                // What follows from it moves up.
                None => _ = tree.by_instance.insert(effect.instance, tree.node_of(effect.after)),
            }
        }
        tree.in_reading_order()
    }

    /// Like roots, laid over one another.
    pub fn of_roots(plan: &'a PlanReview, roots: &[&Root], limits: Limits) -> Vec<TreeNode<'a>> {
        let mut tree = Self::new(plan, limits);
        for root in roots {
            let through = values::decisive_names(&plan.instances[root.instance]);
            let link = Relation { through, confidence: root.confidence(), needs_others: false };
            tree.add(root.instance, None, link);
        }
        for (cause, consequence) in roots.iter().flat_map(|root| root.steps()) {
            let id = consequence.instance;
            // Reasons open with the argument that they are about.
            let reasons = plan.reasons_from(id, cause);
            let through = reasons.iter().filter_map(|reason| match reason.text.0.first()? {
                Span::Code(argument) => Some(argument),
                _ => None,
            });
            let confidence =
                reasons.iter().map(|it| it.confidence()).fold(consequence.confidence(), Ord::min);
            tree.add(
                id,
                Some(cause),
                Relation { through: through.unique().collect(), confidence, needs_others: false },
            );
        }
        tree.in_reading_order()
    }

    fn node_of(&self, instance: Option<InstanceId>) -> Option<usize> {
        *self.by_instance.get(&instance?)?
    }

    fn add(&mut self, id: InstanceId, after: Option<InstanceId>, link: Relation<'a>) {
        if self.by_instance.contains_key(&id) {
            return;
        }
        let parent = self.node_of(after);
        let key = (parent, link.clone(), fold::likeness(self.plan, id, [], self.limits));
        let position = *self.by_likeness.entry(key).or_insert(self.nodes.len());
        if position == self.nodes.len() {
            let depth = parent.map_or(0, |parent| self.nodes[parent].depth + 1);
            self.nodes.push(TreeNode { members: Vec::new(), link, depth, parent });
        }
        self.nodes[position].members.push(id);
        self.by_instance.insert(id, Some(position));
    }

    fn in_reading_order(self) -> Vec<TreeNode<'a>> {
        let by_parent =
            self.nodes.into_iter().enumerate().map(|(at, node)| (node.parent, (at, node)));
        let mut children = by_parent.into_group_map();
        let mut beneath = |old: Option<usize>, parent: Option<usize>| {
            let nodes = children.remove(&old).unwrap_or_default().into_iter().rev();
            nodes.map(move |(at, node)| (at, TreeNode { parent, ..node }))
        };
        let (mut pending, mut ordered) = (beneath(None, None).collect_vec(), Vec::new());
        while let Some((old, node)) = pending.pop() {
            pending.extend(beneath(Some(old), Some(ordered.len())));
            ordered.push(node);
        }
        ordered
    }
}
