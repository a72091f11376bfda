//! Gathers siblings that are too many to draw into groups through which causes can be followed.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{NodeKey, NodeTally, SceneIndex};
use crate::review::{InstanceId, PlanReview, ResourceId};

const MAX_GROUPS: usize = 20;
/// An opened group shows up to this many members singly.
const MAX_MEMBERS: usize = 120;
const MAX_LANDMARKS: usize = 10;
/// A resource that this many depend on is a landmark.
const HUB_DEPENDANTS: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub key: NodeKey,
    pub tally: NodeTally,
}

pub(super) fn total<'a>(units: impl IntoIterator<Item = &'a Unit>) -> NodeTally {
    let mut sum = NodeTally::default();
    units.into_iter().for_each(|unit| sum.add(&unit.tally));
    sum
}

/// What the members of a group have in common. Opening a large group goes on to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum CommonTrait {
    /// The same action, the same distance from the same landmark. For modules, the same tally.
    Story,
    /// The same resource type, or the same module call.
    Kind,
    /// Only that they are listed together.
    Range,
    /// Nothing: these fitted no other group.
    Rest,
}

pub(super) struct Cluster {
    pub members: Vec<Unit>,
    pub likeness: CommonTrait,
    /// The root or hub that the members hang from.
    pub landmark: Option<ResourceId>,
}

pub(super) struct Sibling {
    pub unit: Unit,
    pub group: Option<Cluster>,
}

pub(super) struct Grouper<'a> {
    pub plan: &'a PlanReview,
    pub index: &'a SceneIndex,
    /// Never put in a group.
    pub pinned: FxHashSet<NodeKey>,
    /// How many siblings may stand singly.
    pub limit: usize,
}

impl Grouper<'_> {
    /// `units` are all modules, or none is.
    pub fn arrange(&self, parent: NodeKey, units: &[Unit]) -> Vec<Sibling> {
        let modules = matches!(units.first(), Some(Unit { key: NodeKey::Module(_), .. }));
        let limit = if modules { self.limit * 3 / 5 } else { self.limit };
        if units.len() <= limit {
            return units.iter().map(single).collect();
        }
        let landmarks = match (modules, parent) {
            (false, NodeKey::Module(_)) => self.landmarks(units),
            _ => Vec::new(),
        };
        let stands_out = |unit: &&Unit| {
            self.pinned.contains(&unit.key) || landmarks.contains(&self.resource(unit.tally.lead))
        };
        let mut parts: Vec<_> = units.iter().filter(stands_out).map(single).collect();
        let others = units.iter().filter(|unit| !stands_out(unit));
        let landmark = |unit: &Unit| self.landmark_of(unit.tally.lead, &landmarks);
        let story = |unit: &Unit| match unit.key {
            NodeKey::Module(_) => hash(unit.tally.counts),
            _ => hash((unit.tally.rank, landmark(unit), self.index.marks[unit.tally.lead].step)),
        };
        let groups = split(others, story, CommonTrait::Story);
        let mut room = (limit / 4).saturating_sub(groups.len());
        for (id, mut group) in groups {
            if group.members.len() <= room + 1 {
                room -= group.members.len() - 1;
                parts.extend(group.members.iter().map(single));
            } else {
                group.landmark = landmark(&group.members[0]);
                parts.push(grouped(hash((parent, modules, id)), group));
            }
        }
        parts
    }

    /// What an opened group shows.
    pub fn open(&self, key: NodeKey, group: &Cluster) -> Vec<Sibling> {
        let members = &group.members;
        if members.len() <= MAX_MEMBERS {
            return members.iter().map(single).collect();
        }
        let kinds = split(members.iter(), |unit| self.kind(unit), CommonTrait::Kind);
        let mostly_rest = |group: &Cluster| {
            group.likeness == CommonTrait::Rest && group.members.len() * 2 > members.len()
        };
        let helps = kinds.len() > 1 && !kinds.iter().any(|(_, group)| mostly_rest(group));
        let groups = if helps { kinds } else { ranges(members) };
        let part = |(id, group): (u64, Cluster)| match group.members.as_slice() {
            [only] => single(only),
            _ => grouped(hash((key, id)), group),
        };
        groups.into_iter().map(part).collect()
    }

    fn resource(&self, id: InstanceId) -> ResourceId {
        self.plan.instances[id].resource
    }

    fn kind(&self, unit: &Unit) -> u64 {
        match unit.key {
            NodeKey::Module(id) => hash(&self.plan.modules[id].name),
            _ => hash(&self.plan.resources[self.resource(unit.tally.lead)].resource_type),
        }
    }

    /// The roots that replace most, then the resources that most depend on.
    fn landmarks(&self, units: &[Unit]) -> Vec<ResourceId> {
        let prominence = |unit: &Unit| {
            let lead = unit.tally.lead;
            let root = unit.tally.has_root.then(|| self.index.roots.get(&lead)).flatten();
            let consequences = root.map_or(0, |&root| self.plan.roots[root].consequences.len());
            let dependants = self.index.dependants[self.resource(lead)].len();
            let is_hub = dependants >= HUB_DEPENDANTS.max(units.len() / 100)
                && self.plan.instances[lead].causes.is_empty();
            (consequences > 0 || is_hub).then_some((consequences, dependants, self.resource(lead)))
        };
        let mut ranked: Vec<_> = units.iter().filter_map(prominence).collect();
        ranked.sort_by_key(|&(consequences, dependants, _)| Reverse((consequences, dependants)));
        ranked.into_iter().take(MAX_LANDMARKS).map(|(.., resource)| resource).collect()
    }

    fn landmark_of(&self, id: InstanceId, landmarks: &[ResourceId]) -> Option<ResourceId> {
        let instance = &self.plan.instances[id];
        let roots = instance.roots.iter().filter(|root| root.certain);
        let mut roots = roots.map(|root| self.resource(root.instance));
        let mut dependencies = self.plan.resources[instance.resource].depends_on.iter().copied();
        if instance.causes.is_empty() {
            dependencies.find(|resource| landmarks.contains(resource))
        } else {
            roots.find(|resource| landmarks.contains(resource))
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn single(unit: &Unit) -> Sibling {
    Sibling { unit: *unit, group: None }
}

fn grouped(id: u64, group: Cluster) -> Sibling {
    Sibling {
        unit: Unit { key: NodeKey::Group(id), tally: total(&group.members) },
        group: Some(group),
    }
}

/// Groups of units that are alike, most serious first. The least of them share the last group.
fn split<'a>(
    units: impl Iterator<Item = &'a Unit>,
    trait_of: impl Fn(&Unit) -> u64,
    likeness: CommonTrait,
) -> Vec<(u64, Cluster)> {
    let mut alike: FxHashMap<u64, Vec<Unit>> = FxHashMap::default();
    units.for_each(|unit| alike.entry(trait_of(unit)).or_default().push(*unit));
    let mut lists: Vec<_> = alike.into_iter().collect();
    lists.sort_by_key(|(_, list)| (Reverse((list[0].tally.rank, list.len())), list[0].tally.lead));
    let rest = lists.split_off(lists.len().min(MAX_GROUPS));
    let rest: Vec<_> = rest.into_iter().flat_map(|(_, members)| members).collect();
    let group = |members, likeness| Cluster { members, likeness, landmark: None };
    let rest = (!rest.is_empty()).then(|| (0, group(rest, CommonTrait::Rest)));
    lists.into_iter().map(|(id, members)| (id, group(members, likeness))).chain(rest).collect()
}

fn ranges(units: &[Unit]) -> Vec<(u64, Cluster)> {
    let length = units.len().div_ceil(MAX_GROUPS).max(MAX_MEMBERS / 3);
    let group = |members: &[Unit]| Cluster {
        members: members.to_vec(),
        likeness: CommonTrait::Range,
        landmark: None,
    };
    (0..).zip(units.chunks(length).map(group)).collect()
}
