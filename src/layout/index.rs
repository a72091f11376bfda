//! What every scene of a plan needs to look up, worked out once.

use rustc_hash::FxHashMap;

use crate::review::{InstanceId, PlanReview, ResourceId, Severity};

/// Chains are followed this far to tell steps apart.
const FARTHEST_STEP: u8 = 3;

#[derive(Default)]
pub struct Index {
    /// The inverse of `Resource::depends_on`.
    pub dependants: Vec<Vec<ResourceId>>,
    /// The inverse of `Instance::causes`.
    pub effects: Vec<Vec<InstanceId>>,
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
    pub severity: Option<Severity>,
    /// How many causes lie between a start of its chain and it, up to `FARTHEST_STEP`.
    pub step: u8,
}

impl Index {
    pub fn new(plan: &PlanReview) -> Self {
        let mut index = Self {
            dependants: vec![Vec::new(); plan.resources.len()],
            effects: vec![Vec::new(); plan.instances.len()],
            marks: vec![Marks::default(); plan.instances.len()],
            ..Self::default()
        };
        for (id, resource) in plan.resources.iter().enumerate() {
            resource.depends_on.iter().for_each(|&other| index.dependants[other].push(id));
        }
        for (id, instance) in plan.instances.iter().enumerate() {
            instance.causes.iter().for_each(|cause| index.effects[cause.instance].push(id));
            index.marks[id].step = step(plan, id);
        }
        for (position, root) in plan.roots.iter().enumerate() {
            index.roots.insert(root.instance, position);
            index.marks[root.instance].is_root = root.certain;
        }
        index.mark_findings(plan);
        index
    }

    fn mark_findings(&mut self, plan: &PlanReview) {
        for finding in &plan.findings {
            for &id in &finding.instances {
                self.marks[id].severity = self.marks[id].severity.max(Some(finding.severity));
            }
            for &(parent, child) in &finding.attachments {
                self.marks[child].left_behind = true;
                self.attachments.push((parent, child));
            }
        }
    }
}

/// `start`, its likeliest cause, that one's, and so on. Endless where causes form a cycle.
pub(super) fn lineage(plan: &PlanReview, start: InstanceId) -> impl Iterator<Item = InstanceId> {
    std::iter::successors(Some(start), |&id| Some(plan.instances[id].causes.first()?.instance))
}

fn step(plan: &PlanReview, id: InstanceId) -> u8 {
    lineage(plan, id).skip(1).take(FARTHEST_STEP.into()).count() as u8
}

pub(super) fn step_text(step: u8) -> String {
    match step {
        1 => "1 step".into(),
        FARTHEST_STEP => format!("{step} or more steps"),
        _ => format!("{step} steps"),
    }
}
