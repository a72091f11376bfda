//! Sets of candidates that many instances share, so that pointing at them all makes no product.

use std::rc::Rc;

use itertools::Itertools;

use super::group::Rule;
use super::{Group, Prover};
use crate::cause::link::{Among, Changing, Fact, Link, Many, Why};
use crate::cause::old_values::can_be_referred_to;
use crate::plan::{Action, Instance, InstanceId, Mode, ResourceId, Side, Value};

/// Candidates past these are reached only through their set.
pub const MAX_LISTED: usize = 8;
const MAX_CONSIDERED: usize = 200;

impl Changing {
    /// What there is to explain about an instance that is a candidate for this.
    pub fn fact(self, id: InstanceId) -> Fact {
        if self == Changing::ToUnknown { Fact::LeftUnknown(id) } else { Fact::ChangedSomehow(id) }
    }

    pub fn admits(self, instance: &Instance) -> bool {
        let action = instance.action();
        match self {
            _ if *action == Action::NoOp => false,
            Changing::AtAll => instance.address.mode == Mode::Managed,
            _ if !can_be_referred_to(instance) => false,
            Changing::Anyhow => true,
            Changing::Firing => matches!(action, Action::Update | Action::Replace(_)),
            Changing::Created => *action == Action::Create,
            Changing::InNumber => {
                matches!(action, Action::Create | Action::Delete | Action::Forget)
            }
            Changing::ToKnown if *action == Action::Read => false,
            // A plan that shows no values may change any.
            _ if instance.before().is_null() && instance.after().is_null() => true,
            Changing::ToKnown | Changing::ToUnknown => {
                self.admits_value(instance.before(), instance.after())
            }
        }
    }

    /// Text shows neither the new value of a sensitive attribute, nor whether it is known.
    pub fn admits_value(self, old: &Value, new: &Value) -> bool {
        let is_withheld = |part: &Value| *part == Value::Withheld(Side::After);
        if new.any(&is_withheld) {
            return true;
        }
        if self == Changing::ToUnknown { new.has_unknown() } else { has_known_change(old, new) }
    }
}

pub fn has_known_change(old: &Value, new: &Value) -> bool {
    match (old.unmarked(), new.unmarked()) {
        (_, Value::Unknown) => false,
        (Value::Object(old), Value::Object(new)) => {
            old.len() != new.len() && old.iter().any(|(name, _)| new.get(name).is_none())
                || old.zip(new).any(|(_, old, new)| gains_a_key(old, new))
                || old.zip(new).any(|(_, old, new)| has_known_change(old, new))
        }
        (Value::List(old), Value::List(new)) if old.len() == new.len() => {
            old.iter().zip(new).any(|(old, new)| has_known_change(old, new))
        }
        _ => !old.same_as(new),
    }
}

/// A key is known even if its value is not.
pub fn gains_a_key(old: &Value, new: &Value) -> bool {
    let both = old.as_object().zip(new.as_object());
    both.is_some_and(|(old, new)| new.iter().any(|(name, _)| old.get(name).is_none()))
}

impl<'p> Prover<'_, 'p> {
    pub(super) fn members(&mut self, many: Many) -> Rc<[InstanceId]> {
        let (index, large_reads) = (self.index, &self.large_reads);
        let members = self.members.entry(many).or_insert_with(|| {
            let mut all: Vec<_> = match many.among {
                Among::Resource(resource) => index.resources[resource].instances.clone(),
                Among::Module(module) => {
                    let resources = index.modules[module].resources.iter();
                    resources.flat_map(|&id| &index.resources[id].instances).copied().collect()
                }
                Among::Plan => (0..index.plan.instances.len()).collect(),
                Among::ReadBy(number) => {
                    large_reads.list(number).iter().map(|(id, _)| *id).dedup().collect()
                }
            };
            all.retain(|&id| many.that.admits(index.instance(id)));
            all.into()
        });
        members.clone()
    }

    pub(super) fn why_any_of(&mut self, many: Many) -> Vec<Group<'p>> {
        let links = match many.among {
            // Each is read, so each is likely to count.
            Among::ReadBy(number) => {
                let (reads, members) = (self.large_reads.list(number), self.members(many));
                let reads = reads.iter().filter(|(id, _)| members.binary_search(id).is_ok());
                let fact = |(id, path): &(InstanceId, Vec<_>)| match path[..] {
                    [] => many.that.fact(*id),
                    _ => Fact::Attribute(*id, path.clone()),
                };
                reads.map(|read| self.facts.within(fact(read)).likely()).collect()
            }
            _ => {
                self.members(many).iter().map(|&id| self.facts.within(many.that.fact(id))).collect()
            }
        };
        vec![Group::one_of(Rule::OneOfWhatChanges, links)]
    }

    pub(super) fn why_all_of(&mut self, many: Many) -> Vec<Group<'p>> {
        let group = |&id| Group::proven(Rule::SourcesSaySo, self.facts.within(Fact::Changed(id)));
        let members = self.members.get(&many).cloned().unwrap_or_default();
        members.iter().map(group).collect()
    }

    /// Candidates from the sets, in their order: links to the first few that pass, and to the rest by set.
    pub(super) fn candidates(
        &mut self,
        sets: impl IntoIterator<Item = Many>,
        passes: impl Fn(&Self, InstanceId) -> bool,
        why: impl Fn(InstanceId) -> Why<'p>,
    ) -> Vec<Link<'p>> {
        let (mut listed, mut others) = (Vec::new(), Vec::new());
        for many in sets {
            let members = self.members(many);
            let room =
                if matches!(many.among, Among::ReadBy(_)) { 0 } else { MAX_LISTED - listed.len() };
            let considered = members.iter().take(MAX_CONSIDERED);
            let passed: Vec<_> =
                considered.filter(|&&id| passes(self, id)).take(room + 1).collect();
            if passed.len() > room || members.len() > MAX_CONSIDERED {
                others.push(self.facts.link(Why::Others, Fact::AnyOf(many)));
            }
            listed.extend(
                passed
                    .into_iter()
                    .take(room)
                    .map(|&id| self.facts.link(why(id), many.that.fact(id))),
            );
        }
        listed.append(&mut others);
        listed
    }

    /// Whether `id` could depend on `other`, where nothing says that it does.
    pub(super) fn could_depend_on(&self, id: InstanceId, other: InstanceId) -> bool {
        self.dependencies.allows(self.index.resource_id(id), self.index.resource_id(other))
    }

    /// What the state says an instance depends on, direct dependencies first. `None` without state.
    pub(super) fn state_dependencies(&self, id: InstanceId) -> Option<Vec<ResourceId>> {
        let names = self.index.instance(id).prior_dependencies.as_ref()?;
        let (own, module) = (self.index.resource_id(id), self.index.resource_of(id).module);
        let listed =
            names.iter().flat_map(|name| self.index.state_dependency(module, name).into_owned());
        let direct =
            self.dependencies.unexplained(own).iter().chain(self.dependencies.of(own)).copied();
        Some(direct.chain(listed).filter(|&other| other != own).unique().collect())
    }

    /// Where an expression that is not all visible may lead.
    pub(super) fn unseen_reach(&self, id: InstanceId) -> Vec<Among> {
        match self.state_dependencies(id) {
            Some(resources) => resources.into_iter().map(Among::Resource).collect(),
            None => vec![Among::Plan],
        }
    }

    pub(super) fn is_among(&self, reader: InstanceId, id: InstanceId, among: Among) -> bool {
        match among {
            Among::Resource(resource) => self.index.resource_id(id) == resource,
            Among::Module(module) => self.index.resource_of(id).module == module,
            Among::Plan => self.could_depend_on(reader, id),
            Among::ReadBy(number) => {
                self.large_reads.list(number).binary_search_by_key(&id, |(id, _)| *id).is_ok()
            }
        }
    }
}
