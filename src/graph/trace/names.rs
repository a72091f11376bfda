//! Resolves names: variables, locals, modules, resources, `each` and `count`.

use std::rc::Rc;

use compact_str::format_compact;

use super::evaluate::Context;
use super::select::as_name;
use super::traced::{Grip, Hop, HopKind, Node, Traced, UNCOMPUTED};
use super::{Tracer, World};
use crate::graph::{Index, ModuleId, ResourceId};
use crate::plan::config::{self, Argument, Call, Meta};
use crate::plan::expr::Step;
use crate::plan::{Action, Detail, Key};

/// Above any real `count`, so that a wild index in the input cannot exhaust memory.
const MAX_COUNT: usize = 100_000;

pub(super) type ScopeId = usize;

/// A module instance. Unlike the index, scopes include modules that have no resource in the plan.
#[derive(Clone)]
pub(super) struct Scope<'p> {
    address: Rc<str>,
    indexed: Option<ModuleId>,
    config: Option<&'p config::Module>,
    caller: Option<(ScopeId, &'p Call, Option<Key>)>,
}

impl<'p> Scope<'p> {
    pub fn root(index: &Index<'p>) -> Self {
        Self { address: "".into(), indexed: Some(0), config: index.plan.config(), caller: None }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Memo<'p> {
    Variable(&'p str),
    Local(&'p str),
    Output(&'p str),
    Module(&'p str),
    Resource(ResourceId),
    /// By its place in memory.
    Expression(usize),
}

impl<'p> Tracer<'_, 'p> {
    pub(super) fn scope_of(&mut self, module: ModuleId) -> ScopeId {
        let index = self.index;
        if module == 0 {
            return 0;
        }
        if let Some(&known) = self.scopes_by_address.get(index.modules[module].address) {
            return known;
        }
        let inward: Vec<_> = index.enclosing(module).map(|module| &index.modules[module]).collect();
        let calls = inward.into_iter().rev().filter_map(|module| Some((module, module.call?)));
        calls.fold(0, |parent, (module, call)| {
            self.child(parent, module.name, call, module.key.clone())
        })
    }

    fn child(&mut self, parent: ScopeId, name: &str, call: &'p Call, key: Option<Key>) -> ScopeId {
        let outer = &self.scopes[parent].address;
        let dot = if outer.is_empty() { "" } else { "." };
        let address = format!(
            "{outer}{dot}module.{name}{}",
            key.as_ref().map(Key::to_string).unwrap_or_default()
        );
        *self.scopes_by_address.entry(address).or_insert_with_key(|address| {
            self.scopes.push(Scope {
                address: address.as_str().into(),
                indexed: self.index.module_at(address),
                config: call.module.as_deref(),
                caller: Some((parent, call, key)),
            });
            self.scopes.len() - 1
        })
    }

    /// The object that a traversal starts from, and the steps left to take into it.
    pub(super) fn resolve(
        &mut self,
        root: &'p str,
        steps: &'p [Step],
        context: &mut Context<'p>,
    ) -> (Traced<'p>, &'p [Step]) {
        if let Some(position) = context.bindings.iter().rposition(|(name, _)| *name == root) {
            self.outermost_binding = self.outermost_binding.min(position + 1);
            return (context.bindings[position].1.clone(), steps);
        }
        let [Step::Attribute(name), rest @ ..] = steps else { return (Traced::hidden(), &[]) };
        let scope = context.scope;
        match (root, rest) {
            ("var", _) => (
                self.remembered(scope, Memo::Variable(name), |tracer| tracer.variable(scope, name)),
                rest,
            ),
            ("local", _) => (self.named(scope, HopKind::Local, name), rest),
            ("each" | "count", _) => (self.repetition(name, context), rest),
            ("module", _) => self.module(name, rest, context),
            ("path" | "terraform" | "tofu" | "self" | "ephemeral", _) => {
                (Traced::uncomputed(), &[])
            }
            ("data", [Step::Attribute(second), rest @ ..]) => {
                (self.resource(scope, &format_compact!("data.{name}.{second}")), rest)
            }
            _ => (self.resource(scope, &format_compact!("{root}.{name}")), rest),
        }
    }

    fn remembered(
        &mut self,
        scope: ScopeId,
        memo: Memo<'p>,
        evaluate: impl FnOnce(&mut Self) -> Traced<'p>,
    ) -> Traced<'p> {
        let key = (scope, memo);
        if let Some(known) = self.memo.get(&key) {
            return known.clone().unwrap_or_else(Traced::hidden);
        }
        self.memo.insert(key.clone(), None);
        let outer = self.outermost_binding;
        let value = evaluate(self);
        self.outermost_binding = outer;
        self.memo.insert(key, Some(value.clone()));
        value
    }

    fn hop(&self, scope: ScopeId, kind: HopKind, name: &'p str, argument: &'p Argument) -> Hop<'p> {
        Hop {
            kind,
            name,
            module: self.scopes[scope].address.clone(),
            source: argument.source.as_deref(),
        }
    }

    /// A local or an output.
    fn named(&mut self, scope: ScopeId, kind: HopKind, name: &'p str) -> Traced<'p> {
        let Some(config) = self.scopes[scope].config else { return Traced::hidden() };
        let (declared, memo) = match kind {
            HopKind::Local => (&config.locals, Memo::Local(name)),
            _ => (&config.outputs, Memo::Output(name)),
        };
        let Some(argument) = declared.get(name) else { return Traced::hidden() };
        self.remembered(scope, memo, |tracer| {
            tracer
                .evaluate(&argument.expr, &mut Context::of_module(scope))
                .via(tracer.hop(scope, kind, name, argument))
        })
    }

    fn variable(&mut self, scope: ScopeId, name: &'p str) -> Traced<'p> {
        let Scope { config, caller, .. } = self.scopes[scope].clone();
        let declared = config.and_then(|config| config.variables.get(name));
        let default = declared
            .and_then(|declared| declared.default.as_ref())
            .filter(|_| caller.is_some())
            .map(|default| {
                self.evaluate(&default.expr, &mut Context::of_module(scope)).via(self.hop(
                    scope,
                    HopKind::Default,
                    name,
                    default,
                ))
            });
        let given = match caller {
            // Without the plan's value, a default says nothing: a tfvars file may override it.
            None => Traced::new(Node::Variable(
                name,
                self.index.plan.variables.get(name).cloned().unwrap_or(UNCOMPUTED),
            )),
            Some((parent, call, key)) => match call.arguments.get(name) {
                Some(argument) => self
                    .evaluate(&argument.expr, &mut Context::of_block(parent, &call.meta, key))
                    .via(self.hop(scope, HopKind::Input, name, argument)),
                None => default.clone().unwrap_or_else(Traced::hidden),
            },
        };
        match declared {
            Some(declared) => self.convert(given, &declared.conversion, default),
            None => given,
        }
    }

    /// `each.key`, `each.value` or `count.index`.
    fn repetition(&mut self, member: &str, context: &Context<'p>) -> Traced<'p> {
        self.outermost_binding = 0;
        let for_each =
            context.block.and_then(|block| block.for_each.as_ref()).filter(|_| member == "value");
        let Some(for_each) = for_each else {
            return context.key.as_ref().map_or_else(Traced::uncomputed, Traced::constant);
        };
        let collection = self.repeater(context.scope, for_each).via(self.hop(
            context.scope,
            HopKind::ForEach,
            "for_each",
            for_each,
        ));
        match &context.key {
            // The elements of a set are their own keys, so an instance's element cannot change.
            Some(key) if self.is_sequence(&collection) => Traced::constant(key),
            Some(key) => self.select(&collection, key),
            None => self.select_any(&collection),
        }
    }

    /// The value of a `count` or `for_each`.
    fn repeater(&mut self, scope: ScopeId, argument: &'p Argument) -> Traced<'p> {
        let memo = Memo::Expression(std::ptr::from_ref(argument) as usize + 1);
        self.remembered(scope, memo, |tracer| {
            tracer.evaluate(&argument.expr, &mut Context::of_module(scope))
        })
    }

    /// Evaluates only the output that is named, since two modules may each read the other's.
    fn module(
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

    fn resource(&mut self, scope: ScopeId, block: &str) -> Traced<'p> {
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
