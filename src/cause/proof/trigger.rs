//! Which entry of `replace_triggered_by` fires: read from the sources, or deduced without them.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::candidates::MAX_LISTED;
use super::group::Rule;
use super::{Group, Prover};
use crate::cause::changing::Changing;
use crate::cause::link::{Among, Fact, Many, Why};
use crate::eval::Cutoff;
use crate::plan::config::{Trigger, TriggerInstance};
use crate::plan::{
    Action, ActionReason, Detail, Index, Instance, InstanceId, Key, Path, ResourceId, differences,
};

/// Bounds the untriggered instances of a block that each candidate is tested against.
const MAX_WITNESSES: usize = 16;

/// Whether an entry in the block of instance `id` fires. A resource fires it if any instance is updated
/// or replaced, an instance if that one is, and an attribute if it also differs or is unknown.
pub fn fires(index: &Index, id: InstanceId, entry: &Trigger) -> bool {
    let that = firing_actions(index);
    targets(index, id, entry)
        .any(|target| that.iter().any(|&that| sets_off(index, target, entry, that)))
}

/// OpenTofu 1.12 also counts creation. Where the input does not say what made the plan, that is a last resort.
fn firing_actions(index: &Index) -> &'static [Changing] {
    if index.plan.creation_fires_triggers == Some(false) {
        &[Changing::Firing]
    } else {
        &[Changing::Firing, Changing::Created]
    }
}

pub fn targets<'i>(
    index: &'i Index,
    id: InstanceId,
    entry: &Trigger,
) -> impl Iterator<Item = InstanceId> + use<'i> {
    let resource = index.resource_in(index.resource_of(id).module, &entry.resource);
    let key = match &entry.instance {
        TriggerInstance::Any => None,
        TriggerInstance::Fixed(key) => Some(key),
        TriggerInstance::OwnKey => index.instance(id).address.key.as_ref(),
    };
    let all = resource
        .filter(|_| key.is_none())
        .map_or(&[][..], |resource| &index.resources[resource].instances);
    all.iter()
        .copied()
        .chain(resource.zip(key).and_then(|(resource, key)| index.instance_of(resource, Some(key))))
}

fn sets_off(index: &Index, target: InstanceId, entry: &Trigger, that: Changing) -> bool {
    let target = index.instance(target);
    let has_values = index.plan.detail != Detail::ActionsOnly;
    that.admits(target)
        && (entry.path.is_empty()
            || !has_values
            || !target.before().at(&entry.path).same_as(target.after().at(&entry.path))
            || target.before().at(&entry.path) != target.after().at(&entry.path))
}

impl<'p> Prover<'_, 'p> {
    pub(super) fn why_triggered(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let lifecycle =
            self.index.resource_of(id).config.and_then(|config| config.lifecycle.as_ref());
        let mut groups = Vec::new();
        for &that in firing_actions(self.index) {
            if groups.is_empty() || self.index.plan.creation_fires_triggers == Some(true) {
                let entries = lifecycle.into_iter().flat_map(|lifecycle| &lifecycle.triggers);
                groups.extend(
                    entries.flat_map(|entry| self.fired(id, entry, that)).collect::<Vec<_>>(),
                );
            }
        }
        if groups.is_empty() { vec![self.deduced_trigger(id)] } else { groups }
    }

    fn fired(&mut self, id: InstanceId, entry: &'p Trigger, that: Changing) -> Vec<Group<'p>> {
        let index = self.index;
        let resource = index.resource_in(index.resource_of(id).module, &entry.resource);
        let many = resource.map(|resource| Many { among: Among::Resource(resource), that });
        let many = many.filter(|_| entry.instance == TriggerInstance::Any && entry.path.is_empty());
        let fired: Vec<_> = match many {
            Some(many) => self.members(many).iter().copied().take(MAX_LISTED + 1).collect(),
            None => targets(index, id, entry)
                .filter(|&target| sets_off(index, target, entry, that))
                .collect(),
        };
        // Not every version fires on a sensitivity mark alone.
        let differs = |target: &Instance| {
            !target.before().at(&entry.path).same_as(target.after().at(&entry.path))
        };
        let is_sure = |source| entry.path.is_empty() || differs(index.instance(source));
        let groups = fired.into_iter().enumerate().map(|(position, source)| {
            let link = match many {
                Some(many) if position == MAX_LISTED => {
                    self.facts.link(Why::Others, Fact::AllOf(many))
                }
                _ => self.facts.link(
                    Why::Triggered { source, entry: Some(entry) },
                    Fact::Attribute(source, entry.path.clone()),
                ),
            };
            if is_sure(source) {
                Group::proven(Rule::SourcesSaySo, link)
            } else {
                Group::maybe(vec![link.likely()])
            }
        });
        groups.collect()
    }

    /// A trigger is a dependency in the same module instance with an action that fires.
    fn deduced_trigger(&mut self, id: InstanceId) -> Group<'p> {
        let index = self.index;
        let module = index.resource_of(id).module;
        let witnesses = self.untriggered(index.resource_id(id));
        let has_witness_here =
            witnesses.iter().any(|&other| index.resource_id(other) == index.resource_id(id));
        let listed = self.state_dependencies(id).map(|all| {
            all.into_iter()
                .filter(|&other| index.resources[other].module == module)
                .collect::<Vec<_>>()
        });
        let why = |source| Why::Triggered { source, entry: None };
        let mut links = Vec::new();
        for &that in firing_actions(index) {
            let passes = |prover: &Self, other| {
                (listed.is_some() || prover.could_depend_on(id, other))
                    && !is_ruled_out(index, id, other, &witnesses)
            };
            if has_witness_here {
                // A trigger that spares a sibling names an instance by the same key.
                let key = index.instance(id).address.key.as_ref();
                let resources = listed.as_deref().unwrap_or(&index.modules[module].resources);
                let partners =
                    resources.iter().filter_map(|&resource| index.instance_of(resource, key));
                let partners: Vec<_> = partners
                    .filter(|&other| that.admits(index.instance(other)) && passes(self, other))
                    .collect();
                links.extend(
                    partners
                        .into_iter()
                        .map(|other| self.facts.link(why(other), Fact::ChangedSomehow(other))),
                );
            } else {
                let sets = listed.as_ref().map_or(vec![Among::Module(module)], |all| {
                    all.iter().copied().map(Among::Resource).collect()
                });
                links.extend(self.candidates(
                    sets.into_iter().map(|among| Many { among, that }),
                    passes,
                    why,
                ));
            }
        }
        if links.is_empty() {
            // With `-refresh=false`, the state lacks a trigger that was only just added.
            let many = Many { among: Among::Module(module), that: Changing::Firing };
            links = self.candidates([many], |prover, other| prover.could_depend_on(id, other), why);
            links.push(Why::Unseen.into());
        } else if index.plan.excerpt {
            links.push(Why::Unseen.into());
        }
        Group::one_of(Rule::OneOfWhatChanges, links)
    }

    /// Instances of the same block, in any instance of its module, that were planned and not triggered.
    fn untriggered(&mut self, resource: ResourceId) -> Rc<[InstanceId]> {
        let index = self.index;
        let witnesses = self.untriggered.entry(resource).or_insert_with(|| {
            let is_witness = |&id: &InstanceId| {
                let instance = index.instance(id);
                let exists =
                    matches!(instance.action(), Action::NoOp | Action::Update | Action::Replace(_));
                let is_planned = !instance.unplanned
                    && (!index.plan.excerpt || *instance.action() != Action::NoOp);
                exists && is_planned && instance.reason != Some(ActionReason::Triggered)
            };
            let namesakes = Cutoff::Witnesses.first(MAX_WITNESSES, index.namesakes(resource));
            let others = namesakes.into_iter().copied().filter(|&other| other != resource);
            let blocks = [resource].into_iter().chain(others);
            blocks
                .flat_map(|block| {
                    Cutoff::Witnesses
                        .first(MAX_WITNESSES, index.current_instances(block).filter(is_witness))
                })
                .collect()
        });
        witnesses.clone()
    }
}

/// Whether every entry that could name `candidate` would also have fired for one of the `witnesses`.
fn is_ruled_out(
    index: &Index,
    id: InstanceId,
    candidate: InstanceId,
    witnesses: &[InstanceId],
) -> bool {
    let key = |id| index.instance(id).address.key.as_ref();
    let would_fire = |witness, key: Option<&Key>| {
        let resource = index
            .resource_in(index.resource_of(witness).module, index.resource_of(candidate).block);
        resource
            .and_then(|resource| index.instance_of(resource, key))
            .is_some_and(|other| changes_at_least(index, other, candidate))
    };
    let not_by_name = witnesses.iter().any(|&witness| would_fire(witness, key(candidate)));
    let could_share_key = key(id).is_some() && key(id) == key(candidate);
    not_by_name
        && (!could_share_key || witnesses.iter().any(|&witness| would_fire(witness, key(witness))))
}

/// Whether whatever changes in `model` changes in `other` too.
fn changes_at_least(index: &Index, other: InstanceId, model: InstanceId) -> bool {
    let changed = |id| -> FxHashSet<Path> {
        let instance = index.instance(id);
        differences(instance.before(), instance.after(), &[])
            .into_iter()
            .map(|shift| shift.path)
            .collect()
    };
    let has_values = index.plan.detail != Detail::ActionsOnly;
    other == model
        || has_values
            && Changing::Firing.admits(index.instance(other))
            && changed(model).is_subset(&changed(other))
}
