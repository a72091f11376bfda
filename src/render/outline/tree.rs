//! The consequences of like roots laid over one another, with like siblings merged.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Limits;
use super::changes::reasons;
use super::fold::{self, Likeness};
use crate::review::{Confidence, Consequence, InstanceId, PlanReview, Reason, Root};

/// The node that stands for the roots themselves.
const TOP: usize = 0;

pub struct Tree<'a> {
    plan: &'a PlanReview,
    nodes: Vec<Node<'a>>,
    by_instance: FxHashMap<InstanceId, usize>,
    by_likeness: FxHashMap<(usize, Confidence, Likeness), usize>,
}

#[derive(Default)]
pub struct Node<'a> {
    pub members: Vec<InstanceId>,
    pub depth: usize,
    pub confidence: Confidence,
    /// How the first member follows from the instance above it.
    pub reasons: Vec<&'a Reason>,
    children: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn beneath(plan: &'a PlanReview, roots: &[&Root], limits: Limits) -> Self {
        let (by_instance, by_likeness) = Default::default();
        let mut tree = Self { plan, nodes: vec![Node::default()], by_instance, by_likeness };
        for root in roots {
            let mut ancestors = vec![(TOP, root.instance)];
            for consequence in root.tree() {
                ancestors.truncate(consequence.depth);
                let above = ancestors[ancestors.len() - 1];
                ancestors.push((tree.place(&consequence, above, limits), consequence.instance));
            }
        }
        tree
    }

    fn place(&mut self, what: &Consequence, above: (usize, InstanceId), limits: Limits) -> usize {
        let (id, confidence, (parent, cause)) = (what.instance, what.confidence(), above);
        if let Some(&position) = self.by_instance.get(&id) {
            return position;
        }
        let reasons = reasons(self.plan, &self.plan.instances[id])
            .filter(|reason| reason.cause.is_some_and(|it| it.instance == cause))
            .max_set_by_key(|reason| reason.confidence());
        let said = reasons.iter().map(|reason| (&reason.text, reason.confidence()));
        let key = (parent, confidence, fold::likeness(self.plan, id, said, limits));
        let position = *self.by_likeness.entry(key).or_insert(self.nodes.len());
        if position == self.nodes.len() {
            let depth = self.nodes[parent].depth + 1;
            self.nodes.push(Node { depth, confidence, reasons, ..Node::default() });
            self.nodes[parent].children.push(position);
        }
        self.nodes[position].members.push(id);
        self.by_instance.insert(id, position);
        position
    }

    /// Without the roots.
    pub fn in_reading_order(&self) -> impl Iterator<Item = &Node<'a>> {
        let mut pending = self.nodes[TOP].children.iter().rev().collect_vec();
        std::iter::from_fn(move || {
            let node = &self.nodes[*pending.pop()?];
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }
}
