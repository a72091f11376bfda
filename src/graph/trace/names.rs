//! Resolves names: variables, locals, modules, resources, `each` and `count`.

use std::rc::Rc;

use compact_str::format_compact;

use super::Tracer;
use super::evaluate::Context;
use super::traced::{Hop, HopKind, Node, Traced, UNCOMPUTED};
use crate::graph::{Index, ModuleId, ResourceId};
use crate::plan::Key;
use crate::plan::config::{self, Argument, Call};
use crate::plan::expr::Step;

pub(super) type ScopeId = usize;

/// A module instance. Unlike the index, scopes include modules that have no resource in the plan.
#[derive(Clone)]
pub(super) struct Scope<'p> {
    address: Rc<str>,
    pub indexed: Option<ModuleId>,
    pub config: Option<&'p config::Module>,
    pub caller: Option<(ScopeId, &'p Call, Option<Key>)>,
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

    pub(super) fn child(
        &mut self,
        parent: ScopeId,
        name: &str,
        call: &'p Call,
        key: Option<Key>,
    ) -> ScopeId {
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

    pub(super) fn remembered(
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
    pub(super) fn named(&mut self, scope: ScopeId, kind: HopKind, name: &'p str) -> Traced<'p> {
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
    pub(super) fn repeater(&mut self, scope: ScopeId, argument: &'p Argument) -> Traced<'p> {
        let memo = Memo::Expression(std::ptr::from_ref(argument) as usize + 1);
        self.remembered(scope, memo, |tracer| {
            tracer.evaluate(&argument.expr, &mut Context::of_module(scope))
        })
    }
}
