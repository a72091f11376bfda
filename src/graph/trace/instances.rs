//! Resources and module calls as values: one instance, or a list or map of them.

use super::evaluate::Context;
use super::names::{Memo, Scope, ScopeId};
use super::select::as_name;
use super::traced::{Grip, HopKind, Node, Traced};
use super::{Tracer, World};
use crate::graph::ResourceId;
use crate::plan::config::{Call, Meta};
use crate::plan::expr::Step;
use crate::plan::{Action, Detail, Key};

/// Above any real `count`, so that a wild index in the input cannot exhaust memory.
const MAX_COUNT: usize = 100_000;

impl<'p> Tracer<'_, 'p> {
    /// Evaluates only the output that is named, since two modules may each read the other's.
    pub(super) fn module(
        &mut self,
        name: &'p str,
        steps: &'p [Step],
        context: &mut Context<'p>,
    ) -> (Traced<'p>, &'p [Step]) {
        let scope = context.scope;
        let Some(call) = self.scopes[scope].config.and_then(|config| config.calls.get(name)) else {
            return (Traced::hidden(), &[]);
        };
        let is_repeated = call.meta.count.is_some() || call.meta.for_each.is_some();
        match steps {
            [Step::Attribute(output), rest @ ..] if !is_repeated => {
                let called = self.child(scope, name, call, None);
                return (self.named(called, HopKind::Output, output), rest);
            }
            [Step::Index(by), Step::Attribute(output), rest @ ..]
                if call.meta.for_each.is_some() =>
            {
                let by = self.evaluate(by, context);
                if let Some(key) = self.value(&by).scalar_text().map(Key::from)
                    && self.has_instance(scope, call, &key)
                {
                    let called = self.child(scope, name, call, Some(key));
                    return (self.named(called, HopKind::Output, output).chosen_by(&by), rest);
                }
            }
            _ => {}
        }
        (
            self.remembered(scope, Memo::Module(name), |tracer| {
                tracer.whole_module(scope, name, call, is_repeated)
            }),
            steps,
        )
    }

    fn has_instance(&mut self, scope: ScopeId, call: &'p Call, key: &Key) -> bool {
        let Some(for_each) = &call.meta.for_each else { return false };
        let collection = self.repeater(scope, for_each);
        !self.is_sequence(&collection) && !self.select(&collection, key).is_missing()
    }

    fn whole_module(
        &mut self,
        scope: ScopeId,
        name: &'p str,
        call: &'p Call,
        is_repeated: bool,
    ) -> Traced<'p> {
        let Some(config) = call.module.as_deref() else { return Traced::hidden() };
        let outputs = |tracer: &mut Self, key| {
            let called = tracer.child(scope, name, call, key);
            let outputs = config
                .outputs
                .keys()
                .map(|output| (output.clone(), tracer.named(called, HopKind::Output, output)));
            Traced::object(outputs.collect())
        };
        if !is_repeated {
            return outputs(self, None);
        }
        let declared = self.declared_keys(scope, &call.meta);
        let partial = declared.is_none();
        let keys = declared.unwrap_or_else(|| {
            let children = self.scopes[scope]
                .indexed
                .into_iter()
                .flat_map(|module| &self.index.modules[module].children);
            let called = children
                .map(|&child| &self.index.modules[child])
                .filter(|child| child.name == name);
            called.filter_map(|child| child.key.clone()).collect()
        });
        if partial && keys.is_empty() {
            return Traced::new(Node::Each(outputs(self, None)));
        }
        let instances =
            keys.into_iter().map(|key| (key.clone(), outputs(self, Some(key)))).collect();
        collection(instances, call.meta.count.is_some(), partial)
    }

    fn declared_keys(&mut self, scope: ScopeId, meta: &'p Meta) -> Option<Vec<Key>> {
        let repeater = self.repeater(scope, meta.count.as_ref().or(meta.for_each.as_ref())?);
        if meta.count.is_some() {
            let count: usize = self.value(&repeater).scalar_text()?.parse().ok()?;
            return (count <= MAX_COUNT.min(self.fuel))
                .then(|| (0..count).map(Key::Index).collect());
        }
        match self.items(&repeater) {
            Some(items) => {
                items.iter().map(|item| self.value(item).scalar_text().map(Key::from)).collect()
            }
            None => Some(
                self.elements(&repeater)
                    .filter(|all| !all.partial)?
                    .items
                    .into_iter()
                    .map(|(key, _)| key)
                    .collect(),
            ),
        }
    }

    pub(super) fn resource(&mut self, scope: ScopeId, block: &str) -> Traced<'p> {
        let Scope { indexed, config, caller, .. } = &self.scopes[scope];
        let is_stand_in = caller.as_ref().is_some_and(|(_, call, key)| {
            key.is_none() && (call.meta.count.is_some() || call.meta.for_each.is_some())
        });
        let meta =
            config.and_then(|config| config.resources.get(block)).map(|resource| &resource.meta);
        let partial = self.index.plan.detail != Detail::Full;
        let Some(resource) = indexed.and_then(|module| self.index.resource_in(module, block))
        else {
            return match meta {
                _ if self.index.plan.excerpt => Traced::hidden(),
                Some(meta)
                    if !partial
                        && !is_stand_in
                        && (meta.count.is_some() || meta.for_each.is_some()) =>
                {
                    collection(Vec::new(), meta.count.is_some(), false)
                }
                _ => Traced::uncomputed(),
            };
        };
        self.remembered(scope, Memo::Resource(resource), |tracer| {
            tracer.instances(resource, meta, partial)
        })
    }

    fn instances(&self, resource: ResourceId, meta: Option<&Meta>, partial: bool) -> Traced<'p> {
        let present = self.index.current_instances(resource).filter(|&id| {
            match self.index.instance(id).action() {
                Action::Create => self.world == World::After,
                Action::Delete | Action::Forget => self.world == World::Before,
                _ => true,
            }
        });
        let instances = present.map(|id| {
            (
                self.index.instance(id).address.key.clone(),
                Traced::new(Node::Attribute(id, Vec::new())),
            )
        });
        let Some(meta) = meta.filter(|meta| meta.count.is_some() || meta.for_each.is_some()) else {
            let mut instances: Vec<_> = instances.collect();
            return match instances.iter().position(|(key, _)| key.is_none()) {
                Some(position) => instances.swap_remove(position).1,
                None if meta.is_some() => Traced::missing(),
                None => Traced::derived(
                    Grip::Maybe,
                    instances.into_iter().map(|(_, value)| value).collect(),
                ),
            };
        };
        let keyed = instances.filter_map(|(key, value)| Some((key?, value))).collect();
        Traced::new(Node::Instances(resource, collection(keyed, meta.count.is_some(), partial)))
    }
}

/// The instances of a repeated block as a list or an object.
fn collection(instances: Vec<(Key, Traced)>, is_counted: bool, partial: bool) -> Traced {
    let whole = if is_counted {
        let mut items = Vec::new();
        for (key, instance) in instances {
            if let Key::Index(index @ ..MAX_COUNT) = key {
                items.resize(items.len().max(index + 1), Traced::uncomputed());
                items[index] = instance;
            }
        }
        Traced::list(items)
    } else {
        let named = instances.into_iter().filter(|(key, _)| key.name().is_some());
        Traced::object(named.map(|(key, instance)| (as_name(&key), instance)).collect())
    };
    if partial { Traced::new(Node::Partial(whole)) } else { whole }
}
