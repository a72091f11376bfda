//! What every scene of a plan needs to look up, worked out once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::EditIndex;
use crate::review::{
    Action, Confidence, Followers, InstanceId, PlanReview, Reached, ReasonId, ResourceId, Severity,
};

/// Chains are followed this far to tell steps apart.
const FARTHEST_STEP: u8 = 3;
/// Of a longer chain, only these nearest steps and its start are kept in sight.
const NEAREST_STEPS: usize = 24;

#[derive(Default)]
pub struct SceneIndex {
    /// The inverse of `Resource::depends_on`.
    pub dependants: Vec<Vec<ResourceId>>,
    pub followers: Followers,
    pub blame: EditIndex,
    /// The reasons behind all that is replaced or destroyed.
    pub(super) behind_losses: Reached,
    /// `(parent, child)`, from every finding.
    pub attachments: Vec<(InstanceId, InstanceId)>,
    pub(super) marks: Vec<Marks>,
    /// Positions in `PlanReview::roots`.
    pub roots: FxHashMap<InstanceId, usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    pub is_root: bool,
    pub left_behind: bool,
    /// No edit is behind it, although there is a base.
    pub is_unrelated: bool,
    pub severity: Option<Severity>,
    /// How many causes lie between a start of its chain and it, up to `FARTHEST_STEP`.
    pub step: u8,
}

impl SceneIndex {
    pub fn new(plan: &PlanReview) -> Self {
        let mut index = Self {
            dependants: vec![Vec::new(); plan.resources.len()],
            followers: Followers::new(plan),
            blame: EditIndex::new(plan),
            behind_losses: plan.reasons_behind(losses(plan)),
            marks: vec![Marks::default(); plan.instances.len()],
            ..Self::default()
        };
        for (id, resource) in plan.resources.iter().enumerate() {
            resource.depends_on.iter().for_each(|&other| index.dependants[other].push(id));
        }
        for (id, marks) in index.marks.iter_mut().enumerate() {
            marks.step = step(plan, id);
        }
        for (position, root) in plan.roots.iter().enumerate() {
            index.roots.insert(root.instance, position);
            index.marks[root.instance].is_root = root.certain;
        }
        for id in plan.unrelated_changes() {
            index.marks[id].is_unrelated = index.blame.behind(plan, id).is_empty();
        }
        index.mark_findings(plan);
        index
    }

    /// Whether selecting `id` adds candidates to the Causes view.
    pub fn has_candidates(&self, plan: &PlanReview, id: InstanceId) -> bool {
        self.candidates(plan, id).next().is_some()
    }

    /// The reasons on the chain of `id` that lead to a loss, but are no part of its answer.
    pub(super) fn candidates(
        &self,
        plan: &PlanReview,
        id: InstanceId,
    ) -> impl Iterator<Item = ReasonId> {
        let chain = [plan.reasons_behind([id]), self.followers.reasons_after(plan, id)];
        let reasons = chain.into_iter().flat_map(Reached::into_keys);
        reasons.filter(|reason| self.behind_losses.get(reason) == Some(&Confidence::Possible))
    }

    /// One step up a chain: the best cause of `id`, or else what takes it along when it goes.
    pub fn cause_of(&self, plan: &PlanReview, id: InstanceId) -> Option<InstanceId> {
        let parent = || self.attachments.iter().find(|it| it.1 == id).map(|it| it.0);
        plan.lineage(id).next().or_else(parent)
    }

    /// One step down a chain.
    pub fn effect_of(&self, plan: &PlanReview, id: InstanceId) -> Option<InstanceId> {
        let child = || self.attachments.iter().find(|it| it.0 == id).map(|it| it.1);
        self.followers.effects(plan, id).first().map(|it| it.0).or_else(child)
    }

    /// What must be in sight to follow `id` back to its root, starting with itself.
    pub fn way_to_root(&self, plan: &PlanReview, id: InstanceId) -> Vec<InstanceId> {
        let parent = self.cause_of(plan, id).filter(|_| plan.lineage(id).next().is_none());
        // A lineage may be a cycle.
        let causes = plan.lineage(parent.unwrap_or(id)).take(plan.reasons.len());
        let mut way = [id].into_iter().chain(parent).chain(causes);
        let mut nearest: Vec<_> = way.by_ref().take(NEAREST_STEPS).collect();
        nearest.extend(way.last());
        nearest
    }

    fn mark_findings(&mut self, plan: &PlanReview) {
        let accepted = plan.accepted();
        for finding in &plan.findings {
            let unaccepted: FxHashSet<_> = (finding.concerns())
                .flat_map(|(kind, ids)| ids.iter().filter(|&&id| !accepted.part(finding, kind, id)))
                .collect();
            for &id in finding.instances.iter().filter(|id| unaccepted.contains(id)) {
                self.marks[id].severity = self.marks[id].severity.max(Some(finding.severity));
            }
            for &(parent, child) in &finding.attachments {
                self.marks[child].left_behind = true;
                self.attachments.push((parent, child));
            }
        }
    }
}

pub(super) fn losses(plan: &PlanReview) -> impl Iterator<Item = InstanceId> {
    (0..plan.instances.len()).filter(|&id| plan.instances[id].action >= Action::Delete)
}

/// Only for grouping, which needs one number for each instance at little cost.
fn step(plan: &PlanReview, id: InstanceId) -> u8 {
    let cause = |&id: &InstanceId| {
        let first = plan.instances[id].causes.first()?;
        first.confidence().is_answer().then_some(first.instance)
    };
    std::iter::successors(cause(&id), cause).take(FARTHEST_STEP.into()).count() as u8
}

pub(super) fn step_text(step: u8) -> String {
    match step {
        1 => "1 step".into(),
        FARTHEST_STEP => format!("{step} or more steps"),
        _ => format!("{step} steps"),
    }
}
