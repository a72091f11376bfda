//! What the user has asked to see, and which instances that is.

use rustc_hash::FxHashMap;

use super::index::losses;
use super::{ACTIONS, NodeKey, SceneIndex};
use crate::review::{Action, EditId, InstanceId, ModuleId, PlanReview, Reason};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// All changes and their causes, beneath the diff.
    Edits,
    /// What is destroyed, all that leads to it, and what goes with it.
    #[default]
    Causes,
    Changes,
    Everything,
    /// The revealed instance and its neighbours.
    Nearby,
}

impl View {
    /// The view that answers the reviewer's question soonest.
    pub fn opening(plan: &PlanReview) -> Self {
        if plan.edits.is_some() {
            View::Edits
        } else if plan.summary.replace > 0 {
            View::Causes
        } else if plan.instances.iter().any(|instance| instance.is_changed()) {
            View::Changes
        } else {
            View::Everything
        }
    }

    /// Whether it leaves out plain dependencies, and causes that are only possible.
    pub fn is_about_causes(self) -> bool {
        matches!(self, View::Edits | View::Causes)
    }
}

/// How much is open before the user opens or closes anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unfolding {
    Least,
    /// About a screenful.
    #[default]
    Legible,
    Most,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewState {
    pub view: View,
    /// The actions to show. Empty for all.
    pub actions: Vec<Action>,
    /// The Changes view only stands in for Causes, which has little of what the filter shows.
    pub returns_to_causes: bool,
    pub unfolding: Unfolding,
    /// What the user has opened (true) or closed.
    pub toggled: FxHashMap<NodeKey, bool>,
    /// An instance to keep in sight with its way to its root, whatever it takes to open.
    pub revealed: Option<InstanceId>,
    /// Causes that are only possible are drawn in every view if they are on the chain of this one.
    pub selected: Option<InstanceId>,
    /// An edit that has a node of its own, however many are worse.
    pub selected_edit: Option<EditId>,
}

impl ViewState {
    pub fn opening(plan: &PlanReview) -> Self {
        Self { view: View::opening(plan), ..Self::default() }
    }

    /// Changes as little as it takes to give `id` a node that speaks for it.
    pub fn reveal(&mut self, plan: &PlanReview, index: &SceneIndex, id: InstanceId) {
        let instance = &plan.instances[id];
        (self.revealed, self.selected) = (Some(id), Some(id));
        let modules = modules_around(plan, id).map(NodeKey::Module);
        for key in modules.chain([NodeKey::Resource(instance.resource)]) {
            if self.toggled.get(&key) == Some(&false) {
                self.toggled.remove(&key);
            }
        }
        if !self.allows(instance.action) {
            self.filter(Vec::new());
        }
        if !self.shown(plan, index)[id] {
            self.view = match (instance.is_changed(), &plan.edits) {
                (true, Some(_)) => View::Edits,
                (true, None) => View::Changes,
                (false, _) => View::Everything,
            };
            self.returns_to_causes = false;
        }
    }

    /// What is revealed as a view begins: the selection, unless all modules are to be closed.
    pub fn revealed_at_first(&self, selected: Option<InstanceId>) -> Option<InstanceId> {
        selected.filter(|_| self.unfolding != Unfolding::Least || self.view == View::Nearby)
    }

    pub fn turn_to(&mut self, view: View, selected: Option<InstanceId>) {
        (self.view, self.returns_to_causes) = (view, false);
        self.revealed = self.revealed_at_first(selected);
    }

    /// Starts afresh from `unfolding`, whatever the user has opened or closed.
    pub fn unfold(
        &mut self,
        plan: &PlanReview,
        index: &SceneIndex,
        unfolding: Unfolding,
        selected: Option<InstanceId>,
    ) {
        self.unfolding = unfolding;
        self.toggled.clear();
        if self.view != View::Nearby {
            self.revealed = self.revealed_at_first(selected);
        } else if unfolding == Unfolding::Least {
            // The centre must stay revealed, which would keep its modules open.
            let way = self.revealed.into_iter().flat_map(|id| index.way_to_root(plan, id));
            let modules = way.flat_map(|id| modules_around(plan, id)).filter(|&id| id != 0);
            self.toggled.extend(modules.map(|id| (NodeKey::Module(id), false)));
        }
    }

    pub fn toggle_filter(&mut self, action: Action) {
        let is_wanted = |it: &Action| self.actions.contains(it) != (*it == action);
        self.filter(ACTIONS.into_iter().filter(is_wanted).collect());
    }

    fn filter(&mut self, actions: Vec<Action>) {
        let needs_changes = actions.iter().any(|&action| action < Action::Delete);
        if needs_changes && self.view == View::Causes {
            (self.view, self.returns_to_causes) = (View::Changes, true);
        } else if !needs_changes && self.returns_to_causes {
            (self.view, self.returns_to_causes) = (View::Causes, false);
        }
        self.actions = actions;
    }

    pub fn allows(&self, action: Action) -> bool {
        self.actions.is_empty() || self.actions.contains(&action)
    }

    /// Whether each instance is in the view, in a node of its own or not.
    pub(super) fn shown(&self, plan: &PlanReview, index: &SceneIndex) -> Vec<bool> {
        let mut shown = match (self.view, self.revealed) {
            (View::Edits, _) => {
                let changed = plan.instances.iter().map(|one| one.is_changed());
                changed.zip(self.losses_and_causes(plan, index)).map(|(a, b)| a || b).collect()
            }
            (View::Causes, _) => self.losses_and_causes(plan, index),
            (View::Changes, _) => plan.instances.iter().map(|one| one.is_changed()).collect(),
            (View::Nearby, Some(centre)) => neighbourhood(plan, index, centre),
            (View::Everything | View::Nearby, _) => vec![true; plan.instances.len()],
        };
        if !self.actions.is_empty() {
            for (shown, instance) in shown.iter_mut().zip(&plan.instances) {
                *shown &= self.allows(instance.action);
            }
        }
        shown
    }

    /// The reasons that are drawn, where both their ends are in the view.
    pub(super) fn reasons<'a>(&self, plan: &'a PlanReview, index: &SceneIndex) -> Vec<&'a Reason> {
        let answers: Vec<_> = match self.view {
            View::Edits => plan.reasons.iter().filter(|it| it.confidence().is_answer()).collect(),
            View::Causes => {
                let answers = index.behind_losses.iter().filter(|(_, it)| it.is_answer());
                answers.map(|(&id, _)| &plan.reasons[id]).collect()
            }
            _ => return plan.reasons.iter().collect(),
        };
        let candidates = self.selected.into_iter().flat_map(|id| index.candidates(plan, id));
        answers.into_iter().chain(candidates.map(|id| &plan.reasons[id])).collect()
    }

    fn losses_and_causes(&self, plan: &PlanReview, index: &SceneIndex) -> Vec<bool> {
        let mut shown = vec![false; plan.instances.len()];
        let reasons = self.reasons(plan, index);
        let causes = reasons.iter().filter_map(|reason| Some(reason.cause?.instance));
        let roots = plan.answering_roots().map(|(_, root)| root.instance);
        let attached = index.attachments.iter().map(|&(_, child)| child);
        losses(plan).chain(causes).chain(roots).chain(attached).for_each(|id| shown[id] = true);
        shown
    }
}

/// Innermost first.
pub(super) fn modules_around(plan: &PlanReview, id: InstanceId) -> impl Iterator<Item = ModuleId> {
    let innermost = plan.resources[plan.instances[id].resource].module;
    std::iter::successors(Some(innermost), |&module| plan.modules[module].parent)
}

fn neighbourhood(plan: &PlanReview, index: &SceneIndex, centre: InstanceId) -> Vec<bool> {
    let mut shown = vec![false; plan.instances.len()];
    let instance = &plan.instances[centre];
    let dependencies = plan.resources[instance.resource].depends_on.iter();
    let resources = dependencies.chain(&index.dependants[instance.resource]);
    let instances = resources.flat_map(|&resource| &plan.resources[resource].instances);
    let causes = instance.causes.iter().map(|cause| &cause.instance);
    let effects = index.followers.effects(plan, centre);
    for &id in instances.chain(causes).chain(effects.iter().map(|(id, _)| id)).chain([&centre]) {
        shown[id] = true;
    }
    shown
}
