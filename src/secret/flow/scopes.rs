//! What each name in a configuration stands for.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::config::{Argument, Body, Call, Meta, Module};
use crate::plan::expr::{Block, Expr, Kind};

pub struct Scopes<'p> {
    pub root: &'p Module,
    pub modules: Vec<&'p Module>,
    callers: FxHashMap<*const Module, Vec<(&'p Module, &'p Call)>>,
    /// By the expression that uses the name.
    bindings: FxHashMap<*const Expr, Binding<'p>>,
}

/// A name that goes through a collection.
#[derive(Clone, Copy)]
pub struct Binding<'p> {
    pub collection: &'p Expr,
    pub gives: Gives,
}

#[derive(Clone, Copy)]
pub enum Gives {
    Key,
    Value,
    /// `each`, or the iterator of a `dynamic` block.
    Entry,
}

impl<'p> Scopes<'p> {
    pub fn of(root: &'p Module) -> Self {
        let (callers, bindings) = Default::default();
        let mut scopes = Self { root, modules: vec![root], callers, bindings };
        let mut next = 0;
        while let Some(&module) = scopes.modules.get(next) {
            next += 1;
            for call in module.calls.values() {
                let Some(called) = call.module.as_deref() else { continue };
                let callers = scopes.callers.entry(called).or_default();
                scopes.modules.extend(callers.is_empty().then_some(called));
                callers.push((module, call));
            }
            blocks(module).for_each(|(meta, body)| scopes.bind_each(meta, body));
            for argument in arguments(module).filter(|argument| argument.source.is_some()) {
                argument.expr.walk(&mut |expr| scopes.bind_within(expr));
            }
        }
        scopes
    }

    pub fn callers(&self, module: &Module) -> &[(&'p Module, &'p Call)] {
        self.callers.get(&(module as *const _)).map_or(&[], Vec::as_slice)
    }

    pub fn binding(&self, name: &Expr) -> Option<Binding<'p>> {
        self.bindings.get(&(name as *const _)).copied()
    }

    fn bind_each(&mut self, meta: &'p Meta, body: &'p Body) {
        if let Some(for_each) = &meta.for_each {
            let uses = body.values().map(|argument| &argument.expr);
            self.bind("each", &for_each.expr, Gives::Entry, uses);
        }
    }

    /// Inner expressions are walked later, so their names shadow the outer ones.
    fn bind_within(&mut self, expr: &'p Expr) {
        match &expr.kind {
            Kind::For(each) => {
                let uses = || each.key.iter().chain(&each.condition).chain([&each.value]);
                self.bind(&each.value_name, &each.collection, Gives::Value, uses());
                if let Some(name) = &each.key_name {
                    self.bind(name, &each.collection, Gives::Key, uses());
                }
            }
            Kind::Blocks(blocks) => {
                for block in blocks {
                    if let Block::Dynamic { for_each, iterator, content } = block {
                        let uses = content.values().map(|argument| &argument.expr);
                        self.bind(iterator, &for_each.expr, Gives::Entry, uses);
                    }
                }
            }
            _ => {}
        }
    }

    fn bind(
        &mut self,
        name: &str,
        collection: &'p Expr,
        gives: Gives,
        uses: impl Iterator<Item = &'p Expr>,
    ) {
        for outer in uses {
            outer.walk(&mut |expr| {
                if matches!(&expr.kind, Kind::Name(used) if used == name) {
                    self.bindings.insert(expr, Binding { collection, gives });
                }
            });
        }
    }
}

/// The resources and module calls of a module.
pub fn blocks(module: &Module) -> impl Iterator<Item = (&Meta, &Body)> {
    let resources = module.resources.values().map(|one| (&one.meta, &one.arguments));
    resources.chain(module.calls.values().map(|call| (&call.meta, &call.arguments)))
}

/// Every outermost expression of a module.
pub fn arguments(module: &Module) -> impl Iterator<Item = &Argument> {
    let in_blocks = blocks(module)
        .flat_map(|(meta, body)| body.values().chain(&meta.count).chain(&meta.for_each));
    let defaults = module.variables.values().filter_map(|variable| variable.default.as_ref());
    let settings = module.settings.iter().flat_map(Body::values);
    in_blocks
        .chain(settings)
        .chain(defaults)
        .chain(module.locals.values())
        .chain(module.outputs.values())
}

/// Whether `expr`, or a local that it reads, has a reference whose names pass `test`.
pub fn reads(module: &Module, expr: &Expr, test: impl Fn(&[&str]) -> bool) -> bool {
    let (mut pending, mut seen, mut found) = (vec![expr], FxHashSet::default(), false);
    while let Some(expr) = pending.pop().filter(|_| !found) {
        expr.walk(&mut |part| match part.reference()[..] {
            [] | [_] => {}
            ["local", name, ..] => {
                let local = module.locals.get(name).filter(|_| seen.insert(name));
                pending.extend(local.map(|local| &local.expr));
            }
            ref names => found |= test(names),
        });
    }
    found
}
