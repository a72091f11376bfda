//! The tree of what is visible: open boxes, and the nodes within them.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::grouping::{Cluster, Grouper, Sibling, Unit, total};
use super::view::modules_around;
use super::{NodeKey, NodeTally, SceneIndex, Unfolding, View, ViewState};
use crate::review::{InstanceId, PlanReview};

/// Unasked, more sibling modules than this open together or not at all.
const FEW_MODULES: usize = 8;

pub(super) struct Item {
    pub unit: Unit,
    /// The root is its own parent.
    pub parent: usize,
    pub open: bool,
    pub group: Option<Cluster>,
}

#[derive(Default)]
pub(super) struct Outline {
    /// Parents first. The first is the root module.
    pub items: Vec<Item>,
    /// For each instance in view, the closed item that stands for it.
    pub homes: Vec<Option<usize>>,
    /// For each resource in view, the item that stands for it, which may be open.
    pub resource_homes: Vec<Option<usize>>,
    /// For each edit in view, the closed item that stands for it.
    pub edit_homes: Vec<Option<usize>>,
    /// How many edits [`NodeKey::OtherEdits`] stands for.
    pub other_edits: usize,
    /// With another instance revealed, or none, it might be another outline.
    pub depends_on_revealed: bool,
}

impl Outline {
    pub fn new(plan: &PlanReview, index: &SceneIndex, state: &ViewState) -> Self {
        let (budget, limit) = match (state.unfolding, state.view) {
            (Unfolding::Least, _) => (0, 40),
            (Unfolding::Legible, View::Everything) => (110, 100),
            (Unfolding::Legible, _) => (56, 40),
            (Unfolding::Most, _) => (3000, 1000),
        };
        let shown = state.shown(plan, index);
        let contents = Contents::new(plan, index, &shown, limit);
        let way = state.revealed.map(|id| index.way_to_root(plan, id)).unwrap_or_default();
        let chain = || way.iter().copied();
        let pinned = keys_around(plan, chain().chain(plan.focus));
        let builder = Builder {
            grouper: Grouper { plan, index, pinned, limit },
            revealed: keys_around(plan, chain()),
            shown: &shown,
            contents,
            state,
            budget,
        };
        let (items, has_opened) = builder.items();
        let has_groups = items.iter().any(|item| item.group.is_some());
        let mut outline = Self::with_homes(items, plan, &shown);
        outline.depends_on_revealed = has_opened || has_groups || state.view == View::Nearby;
        outline.add_edits(plan, index, state);
        outline
    }

    fn with_homes(items: Vec<Item>, plan: &PlanReview, shown: &[bool]) -> Self {
        let mut modules = vec![None; plan.modules.len()];
        let mut resource_homes = vec![None; plan.resources.len()];
        let mut homes = vec![None; plan.instances.len()];
        for (at, item) in items.iter().enumerate() {
            let members = item.group.iter().filter(|_| !item.open).flat_map(|group| &group.members);
            for unit in members.chain([&item.unit]) {
                match unit.key {
                    NodeKey::Module(id) if !item.open => modules[id] = Some(at),
                    NodeKey::Resource(id) => resource_homes[id] = Some(at),
                    NodeKey::Instance(id) => {
                        homes[id] = Some(at);
                        resource_homes[plan.instances[id].resource].get_or_insert(at);
                    }
                    _ => {}
                }
            }
        }
        for (id, module) in plan.modules.iter().enumerate() {
            modules[id] = modules[id].or(module.parent.and_then(|parent| modules[parent]));
        }
        for (id, instance) in plan.instances.iter().enumerate().filter(|(id, _)| shown[*id]) {
            let resource = &mut resource_homes[instance.resource];
            *resource = resource.or(modules[plan.resources[instance.resource].module]);
            homes[id] = homes[id].or(*resource);
        }
        Self { items, homes, resource_homes, ..Self::default() }
    }
}

/// The keys of the instances and of all that contains them.
fn keys_around(
    plan: &PlanReview,
    instances: impl Iterator<Item = InstanceId>,
) -> FxHashSet<NodeKey> {
    let mut keys = FxHashSet::default();
    for id in instances {
        keys.extend([NodeKey::Instance(id), NodeKey::Resource(plan.instances[id].resource)]);
        keys.extend(modules_around(plan, id).map(NodeKey::Module));
    }
    keys
}

/// What each module has in view.
struct Contents {
    modules: Vec<Vec<Unit>>,
    resources: Vec<Vec<Unit>>,
    /// About how many nodes it takes to show all of a module.
    weights: Vec<usize>,
}

impl Contents {
    fn new(plan: &PlanReview, index: &SceneIndex, shown: &[bool], limit: usize) -> Self {
        let count = plan.modules.len();
        let (mut modules, mut resources) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (id, resource) in plan.resources.iter().enumerate() {
            let mut tally = NodeTally::default();
            for &instance in resource.instances.iter().filter(|&&instance| shown[instance]) {
                tally.add(&NodeTally::of(plan, index, instance));
            }
            let key = match tally.total() {
                0 => continue,
                1 => NodeKey::Instance(tally.lead),
                _ => NodeKey::Resource(id),
            };
            resources[resource.module].push(Unit { key, tally });
        }
        let mut weights = vec![0; count];
        for (id, module) in plan.modules.iter().enumerate().rev() {
            modules[id].reverse();
            let tally = total(resources[id].iter().chain(&modules[id]));
            weights[id] += resources[id].len().min(limit) + modules[id].len();
            if let Some(parent) = module.parent.filter(|_| tally.total() > 0) {
                weights[parent] += weights[id];
                modules[parent].push(Unit { key: NodeKey::Module(id), tally });
            }
        }
        Self { modules, resources, weights }
    }
}

struct Builder<'a> {
    grouper: Grouper<'a>,
    state: &'a ViewState,
    shown: &'a [bool],
    contents: Contents,
    revealed: FxHashSet<NodeKey>,
    /// How many nodes to aim for, in the whole scene and again in whatever the user opens.
    budget: usize,
}

impl Builder<'_> {
    /// Also whether any is open only for what is revealed.
    fn items(&self) -> (Vec<Item>, bool) {
        let mut has_opened = false;
        let unit = Unit { key: NodeKey::Module(0), tally: NodeTally::default() };
        let mut items = vec![Item { unit, parent: 0, open: true, group: None }];
        let mut pending =
            VecDeque::from_iter(self.contents.weights.first().map(|_| (0, self.budget)));
        while let Some((parent, budget)) = pending.pop_front() {
            let mut parts = self.children(&items[parent]);
            parts.sort_by_key(|part| Reverse(part.unit.tally.rank));
            let shares = self.share(budget, &parts);
            for (Sibling { unit, group }, share) in parts.into_iter().zip(shares) {
                let asked = self.state.toggled.get(&unit.key).copied();
                let open = asked.unwrap_or(self.hides_revealed(&unit) || share.is_some());
                has_opened |= open && asked.is_none() && share.is_none();
                if open {
                    pending.push_back((items.len(), share.unwrap_or(self.budget)));
                }
                items.push(Item { unit, parent, open, group });
            }
        }
        (items, has_opened)
    }

    /// A resource's node speaks for its lead, and needs no opening for that one.
    fn hides_revealed(&self, unit: &Unit) -> bool {
        match unit.key {
            NodeKey::Module(_) => self.revealed.contains(&unit.key),
            NodeKey::Resource(resource) => self.state.revealed.is_some_and(|id| {
                let is_within = self.grouper.plan.instances[id].resource == resource;
                is_within && self.shown[id] && id != unit.tally.lead
            }),
            _ => false,
        }
    }

    fn children(&self, item: &Item) -> Vec<Sibling> {
        let Grouper { plan, index, .. } = self.grouper;
        match (item.unit.key, &item.group) {
            (key, Some(group)) => self.grouper.open(key, group),
            (key @ NodeKey::Module(id), _) => {
                let mut parts = self.grouper.arrange(key, &self.contents.resources[id]);
                parts.extend(self.grouper.arrange(key, &self.contents.modules[id]));
                parts
            }
            (key @ NodeKey::Resource(id), _) => {
                let shown = plan.resources[id].instances.iter().filter(|&&id| self.shown[id]);
                let unit = |&id| Unit {
                    key: NodeKey::Instance(id),
                    tally: NodeTally::of(plan, index, id),
                };
                self.grouper.arrange(key, &shown.map(unit).collect::<Vec<_>>())
            }
            _ => Vec::new(),
        }
    }

    /// The budget of each part that opens unasked. It does not depend on what the user has
    /// toggled, so that opening one module never closes another.
    fn share(&self, budget: usize, parts: &[Sibling]) -> Vec<Option<usize>> {
        let weight = |part: &Sibling| match part.unit.key {
            NodeKey::Module(id) => Some(self.contents.weights[id]),
            _ => None,
        };
        let mut left = budget.saturating_sub(parts.len());
        let weights = || parts.iter().filter_map(weight);
        let opens_none = match self.state.unfolding {
            Unfolding::Least => true,
            Unfolding::Legible => {
                weights().count() > FEW_MODULES && weights().sum::<usize>() > left
            }
            Unfolding::Most => false,
        };
        if opens_none {
            return vec![None; parts.len()];
        }
        let share = |part| {
            let weight = weight(part)?;
            let opens = weight <= left || left * 2 > budget || parts.len() == 1;
            let share = opens.then_some(weight.min(left))?;
            left -= share;
            Some(share)
        };
        parts.iter().map(share).collect()
    }
}
