//! The block that makes an instance come or go.

use rustc_hash::FxHashMap;

use crate::eval::Evaluator;
use crate::eval::language::{Data, Traced};
use crate::plan::config::Meta;
use crate::plan::{Action, ActionReason, Index, InstanceId, Key, Mode, ModuleId, ResourceId};

/// The block whose instance comes or goes: a resource's, or the call of a module around it.
#[derive(Clone, Debug)]
pub struct Level<'p> {
    /// The module instance that comes or goes. `None` for the resource's own block.
    pub called: Option<ModuleId>,
    /// The module instance that has the block.
    pub module: ModuleId,
    /// `None` if the block is gone, or not known.
    pub meta: Option<&'p Meta>,
    pub key: Option<Key>,
}

/// Remembers what holds for all instances of a module or a block.
#[derive(Default)]
pub struct Levels {
    comes_or_goes: FxHashMap<ModuleId, bool>,
    /// By resource, and whether that is asked of all instances of its module.
    has_old_instances: FxHashMap<(ResourceId, bool), bool>,
    is_unedited: FxHashMap<ResourceId, bool>,
}

impl Levels {
    /// The outermost block that accounts for an instance's creation or deletion.
    pub fn of<'p>(&mut self, index: &Index<'p>, id: InstanceId) -> Level<'p> {
        let (instance, resource) = (index.instance(id), index.resource_of(id));
        let is_gone = instance.reason == Some(ActionReason::NoModule);
        let mut comes_or_goes = |module: ModuleId| {
            *self.comes_or_goes.entry(module).or_insert_with(|| {
                let resources = index.resources_within(module).into_iter();
                let managed =
                    resources.filter(|&resource| index.resources[resource].mode == Mode::Managed);
                let mut all = managed
                    .flat_map(|resource| index.current_instances(resource))
                    .map(|id| index.instance(id));
                all.all(|other| match other.action() {
                    Action::Create => index.lists_unchanged && !is_gone,
                    _ => other.reason == Some(ActionReason::NoModule),
                })
            })
        };
        let around = index.enclosing(resource.module).filter(|&module| module != 0);
        match around.filter(|&module| comes_or_goes(module)).last() {
            Some(called) => {
                let called_module = &index.modules[called];
                let (meta, key) =
                    (called_module.call.map(|call| &call.meta), called_module.key.clone());
                Level { called: Some(called), module: called_module.parent.unwrap_or(0), meta, key }
            }
            None => {
                let (meta, key) =
                    (resource.config.map(|config| &config.meta), instance.address.key.clone());
                Level { called: None, module: resource.module, meta, key }
            }
        }
    }

    /// Whether `value` gives a resource just the instances that it had, so that no edit shows.
    pub fn gives_the_old_ones<'p>(
        &mut self,
        index: &Index<'p>,
        id: InstanceId,
        level: &Level<'p>,
        value: &Traced<'p>,
    ) -> bool {
        let resource = index.resource_id(id);
        let fits = |other| {
            let instance = index.instance(other);
            let level = Level { key: instance.address.key.clone(), ..level.clone() };
            level.is_given_by(value) != Some(*instance.action() == Action::Create)
        };
        level.called.is_some()
            || *self
                .is_unedited
                .entry(resource)
                .or_insert_with(|| index.current_instances(resource).all(fits))
    }

    /// Whether the block had instances before this plan, or loses some by it.
    pub fn has_siblings(&mut self, index: &Index, id: InstanceId, level: &Level) -> bool {
        let is_old = |other| *index.instance(other).action() != Action::Create;
        let resource = index.resource_id(id);
        is_old(id)
            || *self.has_old_instances.entry((resource, level.called.is_some())).or_insert_with(
                || match level.called {
                    Some(_) => index
                        .namesakes(resource)
                        .iter()
                        .any(|&other| index.current_instances(other).any(is_old)),
                    None => index.current_instances(resource).any(is_old),
                },
            )
    }
}

impl<'p> Level<'p> {
    /// The value of its `count`, `for_each` or `enabled`.
    pub fn repetition(&self, run: &Evaluator<'p>) -> Option<Traced<'p>> {
        Some(run.repetition(self.module, self.meta?.repetition()?))
    }

    /// Whether that value gives it an instance. `None` if that cannot be told.
    pub fn is_given_by(&self, value: &Traced<'p>) -> Option<bool> {
        match (&self.key, &value.data) {
            (None, Data::Bool(is_enabled)) => Some(*is_enabled),
            (Some(Key::Index(at)), _) => Some(*at < value.text()?.parse().ok()?),
            (Some(Key::Name(key)), _) => Some(value.keyed(key)?.is_some()),
            _ => None,
        }
    }
}
