//! What a selection lights up: its chain, and the dependencies beside it.

use rustc_hash::FxHashSet;

use super::{Edge, EdgeKind, EditStep, Scene, SceneIndex, edits};
use crate::review::{EditId, InstanceId, PlanReview};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Highlight {
    /// The root, which is not drawn, for an edit that has no node.
    pub selected: usize,
    /// By node: on the selection's chain, or removed with something on it.
    pub on_chain: Vec<bool>,
    /// By node: on the chain, or one dependency from the selection.
    pub lit: Vec<bool>,
    /// The ends of the chain's edges.
    links: FxHashSet<(usize, usize)>,
}

/// The nodes at the ends of a link, where they are in view.
type Ends = (Option<usize>, Option<usize>);

impl Scene {
    /// Where a node stands for several instances, only the chain of `id` is lit.
    pub fn highlight(
        &self,
        plan: &PlanReview,
        index: &SceneIndex,
        id: InstanceId,
    ) -> Option<Highlight> {
        let selected = self.home(id)?;
        let (before, after) = (plan.reasons_behind([id]), index.followers.reasons_after(plan, id));
        let reasons = before.keys().chain(after.keys()).map(|&reason| &plan.reasons[reason]);
        let caused =
            reasons.map(|it| (it.cause.map_or(it.instance, |by| by.instance), it.instance));
        let follows = |other: InstanceId| {
            other == id || plan.instances[other].reasons.iter().any(|it| after.contains_key(it))
        };
        let attached = index.attachments.iter().filter(|it| it.1 == id || follows(it.0));
        let pairs = caused.chain(attached.copied()).chain([(id, id)]);
        let mut ends: Vec<_> = pairs.map(|(from, to)| (self.home(from), self.home(to))).collect();
        for edit in index.blame.behind(plan, id) {
            let mut wanted = Some(id);
            for step in index.blame.told(plan, edit).iter().rev() {
                if wanted == Some(step.effect.instance) {
                    ends.push(self.ends(edit, step));
                    wanted = step.after;
                }
            }
        }
        let mut highlight = self.lighting(selected, ends);
        for edge in self.edges.iter().filter(|edge| edge.kind == EdgeKind::Dependency) {
            if edge.touches(selected) {
                (highlight.lit[edge.from], highlight.lit[edge.to]) = (true, true);
            }
        }
        Some(highlight)
    }

    /// Lights all that an edit causes or changes, and what is removed with that.
    pub fn highlight_edit(&self, plan: &PlanReview, index: &SceneIndex, id: EditId) -> Highlight {
        let told = index.blame.told(plan, id);
        let mut ends: Vec<_> = told.iter().map(|step| self.ends(id, step)).collect();
        let reached: FxHashSet<_> = told.iter().map(|step| step.effect.instance).collect();
        let reasons = reached.iter().flat_map(|&it| &plan.instances[it].reasons);
        let reasons = reasons.map(|&it| &plan.reasons[it]).filter(|it| it.confidence().is_answer());
        let caused = reasons.filter_map(|it| Some((it.cause?.instance, it.instance)));
        let onward = caused.chain(index.attachments.iter().copied());
        let onward = onward.filter(|(from, _)| reached.contains(from));
        ends.extend(onward.map(|(from, to)| (self.home(from), self.home(to))));
        let beside = edits(plan)[id].effects.iter().filter(|effect| effect.is_beside);
        ends.extend(beside.map(|effect| (None, self.home(effect.instance))));
        self.lighting(self.edit_home(id).unwrap_or(0), ends)
    }

    fn ends(&self, edit: EditId, step: &EditStep) -> Ends {
        let from = step.after.map_or(self.edit_home(edit), |after| self.home(after));
        (from, self.home(step.effect.instance))
    }

    fn lighting(&self, selected: usize, ends: Vec<Ends>) -> Highlight {
        let (mut on_chain, mut links) = (vec![false; self.nodes.len()], FxHashSet::default());
        for (from, to) in ends {
            from.into_iter().chain(to).for_each(|home| on_chain[home] = true);
            links.extend(from.zip(to));
        }
        Highlight { selected, lit: on_chain.clone(), on_chain, links }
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
