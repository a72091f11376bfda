//! Sets of candidates that many instances share, so that suspecting them all makes no product.

use std::rc::Rc;

use itertools::Itertools;

use super::inquiry::Inquiry;
use super::{Fact, Link, Why};
use crate::graph::{ModuleId, ResourceId};
use crate::order::Arrange;
use crate::plan::differences;
use crate::plan::{Action, ActionReason, Instance, InstanceId, Mode, Value};

/// Candidates past these are only reached through their pool.
pub const MAX_LISTED: usize = 8;
const MAX_CONSIDERED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    pub extent: Extent,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Resource(ResourceId),
    /// Without the modules within it.
    Module(ModuleId),
    Plan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wanted {
    /// Has a value that is known only after apply.
    Unknown,
    /// Is created or read late, so it has no old values to rule it out by.
    Blind,
    /// Has a known value that changes, or comes or goes.
    Known,
    /// Has a value that changes unseen, in a text plan.
    Withheld,
    /// Is updated or replaced, which fires triggers.
    Firing,
    Created,
    /// Is one of several, and is created or deleted, which changes their count.
    Counted,
    /// Is managed and has any action, which defers data sources.
    Pending,
}

/// No expression can name a deposed object, or one whose block is gone.
pub fn can_be_referred_to(instance: &Instance) -> bool {
    use ActionReason::{NoMoveTarget, NoResourceConfig, WrongRepetition};
    instance.deposed.is_none()
        && !matches!(instance.reason, Some(NoResourceConfig | NoMoveTarget | WrongRepetition))
}

impl Wanted {
    /// What there is to explain about an instance that is suspected for this.
    pub fn fact(self) -> fn(InstanceId) -> Fact {
        if self == Wanted::Unknown { Fact::LeftUnknown } else { Fact::ChangedSomehow }
    }

    pub fn admits(self, instance: &Instance) -> bool {
        let changes = || differences(instance.before(), instance.after(), &[]).into_iter();
        match self {
            _ if *instance.action() == Action::NoOp => false,
            Wanted::Pending => instance.address.mode == Mode::Managed,
            _ if !can_be_referred_to(instance) => false,
            Wanted::Unknown => {
                instance.after().any(&|part| matches!(part, Value::Unknown))
                    || changes().any(|shift| shift.is_withheld())
            }
            Wanted::Blind => matches!(instance.action(), Action::Read | Action::Create),
            Wanted::Known => {
                *instance.action() != Action::Read
                    && changes().any(|shift| !shift.after.is_unknown())
            }
            Wanted::Withheld => changes().any(|shift| shift.is_withheld()),
            Wanted::Firing => matches!(instance.action(), Action::Update | Action::Replace(_)),
            Wanted::Counted => {
                instance.address.key.is_some()
                    && matches!(instance.action(), Action::Create | Action::Delete)
            }
            Wanted::Created => *instance.action() == Action::Create,
        }
    }
}

impl<'p> Inquiry<'_, 'p> {
    /// Blind ones come first, since the others were not found by their old values.
    pub fn members(&mut self, pool: Pool) -> Rc<[InstanceId]> {
        let index = self.index;
        let members = self.pools.entry(pool).or_insert_with(|| {
            let mut all: Vec<_> = match pool.extent {
                Extent::Resource(resource) => index.resources[resource].instances.clone(),
                Extent::Module(module) => index.modules[module]
                    .resources
                    .iter()
                    .flat_map(|&id| &index.resources[id].instances)
                    .copied()
                    .collect(),
                Extent::Plan => (0..index.plan.instances.len()).collect(),
            };
            all.retain(|&id| pool.wanted.admits(index.instance(id)));
            all.order_by_key(|&id| !Wanted::Blind.admits(index.instance(id)));
            all.into()
        });
        members.clone()
    }

    pub fn links_to_members(&mut self, pool: Pool, fact: fn(InstanceId) -> Fact) -> Vec<Link<'p>> {
        self.members(pool).iter().map(|&id| self.within(fact(id))).collect()
    }

    /// Candidates from the pools, in their order: links to the first few that pass, and to the rest by pool.
    pub fn candidates(
        &mut self,
        pools: impl IntoIterator<Item = Pool>,
        passes: impl Fn(&Self, InstanceId) -> bool,
        why: impl Fn(InstanceId) -> Why<'p>,
    ) -> Vec<Link<'p>> {
        let (mut listed, mut others) = (Vec::new(), Vec::new());
        for pool in pools {
            let members = self.members(pool);
            let room = MAX_LISTED - listed.len();
            let passed: Vec<_> = members
                .iter()
                .take(MAX_CONSIDERED)
                .filter(|&&id| passes(self, id))
                .take(room + 1)
                .collect();
            if passed.len() > room || members.len() > MAX_CONSIDERED {
                others.push(self.link(Why::Others, Fact::AnyOf(pool)));
            }
            listed.extend(
                passed.into_iter().take(room).map(|&id| self.link(why(id), pool.wanted.fact()(id))),
            );
        }
        listed.append(&mut others);
        listed
    }

    /// Whether `id` could depend on `other`, where nothing says that it does.
    pub fn could_depend_on(&self, id: InstanceId, other: InstanceId) -> bool {
        let (own, other) = (self.index.resource_id(id), self.index.resource_id(other));
        own != other && !self.dependencies.reaches(other, own)
    }

    /// What the state says an instance depends on, direct dependencies first. `None` without state.
    pub fn state_dependencies(&self, id: InstanceId) -> Option<Vec<ResourceId>> {
        let names = self.index.instance(id).prior_dependencies.as_ref()?;
        let (own, module) = (self.index.resource_id(id), self.index.resource_of(id).module);
        let listed =
            names.iter().flat_map(|name| self.index.state_dependency(module, name).into_owned());
        let direct =
            self.dependencies.unexplained(own).iter().chain(self.dependencies.of(own)).copied();
        Some(direct.chain(listed).filter(|&other| other != own).unique().collect())
    }
}
