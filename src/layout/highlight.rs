//! What a selection lights up: its chain, and the dependencies beside it.

use rustc_hash::FxHashSet;

use super::{Edge, EdgeKind, Index, Scene};
use crate::review::{InstanceId, PlanReview};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Highlight {
    pub selected: usize,
    /// By node: on the selection's chain, or removed with something on it.
    pub on_chain: Vec<bool>,
    /// By node: on the chain, or one dependency from the selection.
    pub lit: Vec<bool>,
    /// The ends of the chain's edges.
    links: FxHashSet<(usize, usize)>,
}

impl Scene {
    /// Where a node stands for several instances, only the chain of `id` is lit.
    pub fn highlight(&self, plan: &PlanReview, index: &Index, id: InstanceId) -> Option<Highlight> {
        let selected = self.home(id)?;
        let (before, after) = (plan.reasons_behind([id]), index.followers.reasons_after(plan, id));
        let reasons = before.keys().chain(after.keys()).map(|&reason| &plan.reasons[reason]);
        let caused =
            reasons.map(|it| (it.cause.map_or(it.instance, |by| by.instance), it.instance));
        let follows = |other: InstanceId| {
            other == id || plan.instances[other].reasons.iter().any(|it| after.contains_key(it))
        };
        let attached = index.attachments.iter().filter(|it| it.1 == id || follows(it.0));
        let (mut on_chain, mut links) = (vec![false; self.nodes.len()], FxHashSet::default());
        for (from, to) in caused.chain(attached.copied()).chain([(id, id)]) {
            let (from, to) = (self.home(from), self.home(to));
            from.into_iter().chain(to).for_each(|home| on_chain[home] = true);
            links.extend(from.zip(to));
        }
        let mut highlight = Highlight { selected, lit: on_chain.clone(), on_chain, links };
        for edge in self.edges.iter().filter(|edge| edge.kind == EdgeKind::Dependency) {
            if edge.touches(selected) {
                (highlight.lit[edge.from], highlight.lit[edge.to]) = (true, true);
            }
        }
        Some(highlight)
    }
}

impl Highlight {
    pub fn lights(&self, edge: &Edge) -> bool {
        match edge.kind {
            EdgeKind::Dependency => edge.touches(self.selected),
            _ => self.links.contains(&(edge.from, edge.to)),
        }
    }
}
