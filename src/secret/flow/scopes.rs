//! What each name in a configuration stands for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{self, TemplateRun};
use crate::plan::config::{Body, Call, Files, Meta, Module};
use crate::plan::expr::{Block, Expr, Kind};

pub struct Scopes<'p> {
    pub root: &'p Module,
    /// Those of a base differ from the plan's.
    pub files: &'p Files,
    pub modules: Vec<&'p Module>,
    callers: FxHashMap<*const Module, Vec<(&'p Module, &'p Call)>>,
    /// By the expression that uses the name.
    bindings: FxHashMap<*const Expr, Binding<'p>>,
    pub templates: Vec<Template<'p>>,
    /// By the expression that uses a name: the position of its template.
    template_names: FxHashMap<*const Expr, usize>,
}

pub struct Template<'p> {
    pub expr: &'p Expr,
    /// The variables that each of its runs gives it, and the module that they are written in.
    pub given: Vec<(&'p Module, &'p Expr)>,
}

/// A name that goes through a collection.
#[derive(Clone, Copy)]
pub struct Binding<'p> {
    pub collection: &'p Expr,
    pub gives: Yields,
}

#[derive(Clone, Copy)]
pub enum Yields {
    Key,
    Value,
    /// `each`, or the iterator of a `dynamic` block.
    Entry,
}

impl<'p> Scopes<'p> {
    pub fn of(root: &'p Module, files: &'p Files) -> Self {
        let (callers, bindings, templates, template_names) = Default::default();
        let mut scopes =
            Self { root, files, modules: vec![root], callers, bindings, templates, template_names };
        let (mut next, mut runs) = (0, Vec::new());
        while let Some(&module) = scopes.modules.get(next) {
            next += 1;
            for call in module.calls.values() {
                let Some(called) = call.module.as_deref() else { continue };
                let callers = scopes.callers.entry(called).or_default();
                scopes.modules.extend(callers.is_empty().then_some(called));
                callers.push((module, call));
            }
            module.blocks().for_each(|(meta, body)| scopes.bind_each(meta, body));
            for argument in module.arguments().filter(|argument| argument.source.is_some()) {
                argument.expr.walk(&mut |expr| {
                    scopes.bind_within(expr);
                    runs.extend(TemplateRun::of_call(module, expr));
                });
            }
            runs.extend(
                module.resources.values().filter_map(|one| TemplateRun::of_block(module, one)),
            );
        }
        scopes.bind_templates(&runs);
        scopes
    }

    /// Where a name in a template may get its value. `None` for a name in a module.
    pub fn given_to_template(&self, name: &Expr) -> Option<&[(&'p Module, &'p Expr)]> {
        Some(&self.templates[*self.template_names.get(&(name as *const _))?].given)
    }

    fn bind_templates(&mut self, runs: &[TemplateRun<'p>]) {
        let mut positions = FxHashMap::<*const Expr, usize>::default();
        for run in runs {
            for expr in files::named_by(self.files, run.path).filter_map(|file| file.template()) {
                let position = *positions.entry(expr).or_insert_with(|| self.add_template(expr));
                self.templates[position].given.push((run.module, run.variables));
            }
        }
    }

    fn add_template(&mut self, expr: &'p Expr) -> usize {
        let position = self.templates.len();
        self.templates.push(Template { expr, given: Vec::new() });
        expr.walk(&mut |part| match part.kind {
            Kind::Name(_) => _ = self.template_names.insert(part, position),
            _ => self.bind_within(part),
        });
        position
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
            self.bind("each", &for_each.expr, Yields::Entry, uses);
        }
    }

    /// Inner expressions are walked later, so their names shadow the outer ones.
    fn bind_within(&mut self, expr: &'p Expr) {
        match &expr.kind {
            Kind::For(each) => {
                let uses = || each.key.iter().chain(&each.condition).chain([&each.value]);
                self.bind(&each.value_name, &each.collection, Yields::Value, uses());
                if let Some(name) = &each.key_name {
                    self.bind(name, &each.collection, Yields::Key, uses());
                }
            }
            Kind::Blocks(blocks) => {
                for block in blocks {
                    if let Block::Dynamic { for_each, iterator, content } = block {
                        let uses = content.values().map(|argument| &argument.expr);
                        self.bind(iterator, &for_each.expr, Yields::Entry, uses);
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
        gives: Yields,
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
