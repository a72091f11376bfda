//! The order of an apply: which steps wait for which.
//!
//! An object is created or updated after what it depends on, and destroyed before that. Between a
//! destroy and a create that are tied either way, the destroy comes first, unless it is one that
//! `create_before_destroy` puts off. A step that fails stops all that wait for it, and no other.

use rustc_hash::FxHashSet;

use crate::cause::{Causes, Certainty};
use crate::graph::Graph;
use crate::plan::{Action, Index, InstanceId, Order, ResourceId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ApplyStep {
    /// Or an update.
    Create(InstanceId),
    Destroy(InstanceId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Toward {
    Dependencies,
    Dependants,
}

/// The steps of a resource's instances that have to wait.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Waiting {
    Creates,
    Destroys,
    LateDestroys,
}

pub struct ApplyOrder {
    dependencies: Vec<Vec<ResourceId>>,
    dependants: Vec<Vec<ResourceId>>,
    /// The resources whose objects are destroyed last.
    creates_first: Vec<bool>,
}

impl ApplyOrder {
    pub fn new(graph: &Graph, causes: &Causes) -> Self {
        let index = &graph.index;
        let resources = 0..index.resources.len();
        let mut dependencies: Vec<_> =
            resources.map(|id| graph.dependencies.of(id).to_vec()).collect();
        let mut creates_first = vec![false; dependencies.len()];
        let instances = index.plan.instances.iter().enumerate();
        for (id, one) in instances.filter(|(_, one)| one.action().is_replace()) {
            let own = index.resource_id(id);
            creates_first[own] |= *one.action() == Action::Replace(Order::CreateFirst);
            if index.plan.config().is_none() {
                // Plan text has no references, but a chain of causes follows them.
                let links = causes.links(id).into_iter();
                let likely = links.filter(|(_, certainty)| *certainty >= Certainty::Likely);
                let sources = likely.filter_map(|(link, _)| link.why.source());
                dependencies[own].extend(sources.map(|it| index.resource_id(it)));
            }
        }
        let mut dependants = vec![Vec::new(); dependencies.len()];
        for (id, all) in dependencies.iter_mut().enumerate() {
            let mut seen = FxHashSet::from_iter([id]);
            all.retain(|&other| seen.insert(other));
            all.iter().for_each(|&other| dependants[other].push(id));
        }
        Self { dependencies, dependants, creates_first }
    }

    pub fn next_to(&self, resource: ResourceId, toward: Toward) -> &[ResourceId] {
        match toward {
            Toward::Dependencies => &self.dependencies[resource],
            Toward::Dependants => &self.dependants[resource],
        }
    }

    /// The instances of all the resources that lie that way from these instances.
    pub fn beyond(&self, index: &Index, ids: &[InstanceId], toward: Toward) -> Vec<InstanceId> {
        let mut pending: Vec<_> = ids.iter().map(|&id| index.resource_id(id)).collect();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(resource) = pending.pop() {
            for &other in self.next_to(resource, toward).iter().filter(|&&it| seen.insert(it)) {
                found.extend(&index.resources[other].instances);
                pending.push(other);
            }
        }
        found
    }

    /// Whether an instance is destroyed only after the creates that it is tied to. A plan does not
    /// say so of a plain deletion, which goes as its block's replacements do.
    pub fn is_destroyed_late(&self, index: &Index, id: InstanceId) -> bool {
        let one = index.instance(id);
        match one.action() {
            Action::Replace(order) => *order == Order::CreateFirst,
            Action::Delete => one.deposed.is_some() || self.creates_first[index.resource_id(id)],
            _ => false,
        }
    }

    /// These steps, and all that never run if they fail.
    pub fn stopped_by(&self, index: &Index, steps: &[ApplyStep]) -> FxHashSet<ApplyStep> {
        use {Toward::*, Waiting::*};
        let (mut stopped, mut pending) = (FxHashSet::default(), steps.to_vec());
        let mut swept = FxHashSet::default();
        while let Some(step) = pending.pop() {
            if !stopped.insert(step) {
                continue;
            }
            let (ApplyStep::Create(id) | ApplyStep::Destroy(id)) = step;
            let (one, is_late) = (index.instance(id), self.is_destroyed_late(index, id));
            let sweeps: &[_] = match step {
                ApplyStep::Create(_) if *one.action() == Action::Create => {
                    &[(Dependants, Creates), (Dependants, LateDestroys)]
                }
                ApplyStep::Create(_) => {
                    pending.extend(is_late.then_some(ApplyStep::Destroy(id)));
                    &[
                        (Dependants, Creates),
                        (Dependants, LateDestroys),
                        (Dependencies, LateDestroys),
                    ]
                }
                ApplyStep::Destroy(_) if is_late => &[(Dependencies, Destroys)],
                ApplyStep::Destroy(_) => {
                    pending.extend(one.action().is_replace().then_some(ApplyStep::Create(id)));
                    &[(Dependencies, Destroys), (Dependencies, Creates), (Dependants, Creates)]
                }
            };
            for &(toward, waiting) in sweeps {
                let mut resources = vec![index.resource_id(id)];
                while let Some(resource) = resources.pop() {
                    let next = self.next_to(resource, toward).iter();
                    for &other in next.filter(|&&it| swept.insert((it, toward, waiting))) {
                        let ids = index.resources[other].instances.iter();
                        pending.extend(ids.filter_map(|&id| self.step(index, id, waiting)));
                        resources.push(other);
                    }
                }
            }
        }
        stopped
    }

    fn step(&self, index: &Index, id: InstanceId, waiting: Waiting) -> Option<ApplyStep> {
        let action = index.instance(id).action();
        match waiting {
            Waiting::Creates => {
                matches!(action, Action::Create | Action::Update | Action::Replace(_))
                    .then_some(ApplyStep::Create(id))
            }
            Waiting::Destroys => action.destroys().then_some(ApplyStep::Destroy(id)),
            Waiting::LateDestroys => {
                self.is_destroyed_late(index, id).then_some(ApplyStep::Destroy(id))
            }
        }
    }
}
