//! The places at which a configuration itself says that a value is a secret.

use std::ops::Range;

use super::Ingredients;
use super::demand::{Demand, Grip};
use super::scopes::Scopes;
use crate::plan::Plan;
use crate::plan::config::{Body, Module};
use crate::plan::expr::{Block, Expr, Kind};
use crate::secret::announced;
use crate::secret::context::Context;
use crate::secret::signs::Signs;

/// Stands for an interpolation. It looks random, so that every announcement takes it.
const STAND_IN: &str = "q7Xk2mZ9vR4tB6nW";

/// Sensitive variables, telling names, and what a text or a command announces.
pub fn demands<'p>(
    scopes: &Scopes<'p>,
    plan: &Plan,
    flow: &mut Ingredients<'p>,
) -> Vec<Demand<'p>> {
    let mut demands = Vec::new();
    for &module in &scopes.modules {
        let mut sinks = Sinks { module, demands: &mut demands };
        for (name, variable) in &module.variables {
            variable
                .written_values()
                .for_each(|given| sinks.add(&given.expr, of_variable(module, name)));
        }
        for call in module.calls.values() {
            for (name, given) in &call.arguments {
                let context = match call.module.as_deref() {
                    // A saved plan has every file, so one that does not parse declares it.
                    Some(called)
                        if plan.saved_as.is_some() && !called.variables.contains_key(name) =>
                    {
                        Context::Whole
                    }
                    Some(called) => of_variable(called, name),
                    None => Context::of_name(name),
                };
                sinks.add(&given.expr, context);
            }
        }
        for (name, given) in module.locals.iter().chain(&module.outputs) {
            sinks.add(&given.expr, Context::of_name(name));
        }
        for given in module.sensitive_outputs.iter().filter_map(|name| module.outputs.get(name)) {
            sinks.add_with(&given.expr, Context::Whole, Grip::Part);
        }
        module.settings.iter().for_each(|body| sinks.body(body, Context::Plain));
        // Without a source, only the plan's values of a resource can be shown.
        for (block, resource) in
            module.resources.iter().filter(|(_, one)| one.meta.source.is_some())
        {
            let kind = block.rsplit('.').nth(1).unwrap_or_default();
            sinks.body(&resource.arguments, Context::of_type(kind));
        }
        for argument in module.arguments() {
            argument.expr.walk(&mut |expr| match &expr.kind {
                // It may announce a secret, or have a telling member.
                Kind::Constant(value) => {
                    flow.reached.push((value, Context::Plain, Grip::Itself));
                }
                _ if argument.source.is_none() => {}
                _ => sinks.within(expr),
            });
        }
    }
    // No name in a template is a module's, so any module will do.
    let mut sinks = Sinks { module: scopes.root, demands: &mut demands };
    for template in &scopes.templates {
        template.expr.walk(&mut |expr| sinks.within(expr));
    }
    demands
}

pub fn of_variable(module: &Module, name: &str) -> Context {
    let is_sensitive = module.variables.get(name).is_some_and(|variable| variable.sensitive);
    if is_sensitive { Context::Whole } else { Context::of_name(name) }
}

struct Sinks<'a, 'p> {
    module: &'p Module,
    demands: &'a mut Vec<Demand<'p>>,
}

impl<'p> Sinks<'_, 'p> {
    fn add(&mut self, expr: &'p Expr, context: Context) {
        self.add_with(expr, context, Grip::Itself);
    }

    fn add_with(&mut self, expr: &'p Expr, context: Context, grip: Grip) {
        if context >= Context::About {
            self.demands.push(Demand::new(self.module, expr, context, grip));
        }
    }

    fn body(&mut self, body: &'p Body, outer: Context) {
        for (name, argument) in body {
            self.add(
                &argument.expr,
                outer.beside(name, |other| self.label(&body.get(other)?.expr)),
            );
        }
    }

    /// The sinks that one expression makes of its parts.
    fn within(&mut self, expr: &'p Expr) {
        match &expr.kind {
            Kind::Object(members) => {
                let member = |name: &str| members.iter().find(|(key, _)| text(key) == Some(name));
                for (key, value) in members {
                    let name = self.label(key).unwrap_or_default();
                    self.add(
                        value,
                        Context::Plain.beside(name, |other| self.label(&member(other)?.1)),
                    );
                }
            }
            Kind::Blocks(blocks) => {
                for Block::Static(body) | Block::Dynamic { content: body, .. } in blocks {
                    self.body(body, Context::Plain);
                }
            }
            Kind::List(items) => {
                for (position, item) in items.iter().enumerate() {
                    let earlier =
                        items[..position].iter().rev().map(|one| text(one).unwrap_or_default());
                    self.add(item, announced::of_argument(text(item).unwrap_or(STAND_IN), earlier));
                }
            }
            Kind::Template(parts) => self.template(parts.iter().map(|part| (text(part), part))),
            Kind::Conditional(parts) => self.alternatives(&parts[1..]),
            Kind::Call { name, arguments, .. } => match (name.as_str(), &arguments[..]) {
                ("sensitive", [value]) => self.add(value, Context::Whole),
                ("coalesce" | "try" | "==" | "!=", _) => self.alternatives(arguments),
                ("format", [pattern, values @ ..]) => self.format(pattern, values),
                ("lookup", [map, key, default]) => {
                    let by_key = Context::of_name(text(key).unwrap_or_default());
                    self.add(default, by_key.max(self.of_reference(map)));
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// A literal's text, or the last literal part of a template: `"/${var.env}/password"`.
    fn label(&self, expr: &'p Expr) -> Option<&'p str> {
        match &expr.kind {
            Kind::Template(parts) => parts.iter().rev().find_map(text),
            _ => text(expr),
        }
    }

    /// The fallback for a secret is one too, and so is what it is compared with.
    fn alternatives(&mut self, options: &'p [Expr]) {
        let context = options.iter().map(|option| self.of_reference(option)).max();
        for option in options.iter().filter(|_| context >= Some(Context::Named)) {
            self.add_with(option, Context::Named, Grip::Copy);
        }
    }

    fn of_reference(&self, expr: &Expr) -> Context {
        match expr.reference()[..] {
            ["var", name] => of_variable(self.module, name).min(Context::Named),
            [_, .., last] => Context::of_name(last),
            _ => Context::Plain,
        }
    }

    fn format(&mut self, pattern: &'p Expr, values: &'p [Expr]) {
        let mut pieces = text(pattern).unwrap_or_default().split('%');
        let first = (pieces.next(), pattern);
        let rest = pieces.zip(values).flat_map(|(piece, value)| {
            let verb =
                piece.find(|letter: char| letter.is_ascii_alphabetic()).map_or(0, |at| at + 1);
            [(None, value), (Some(&piece[verb..]), pattern)]
        });
        self.template([first].into_iter().chain(rest));
    }

    /// Reads the parts as one text, since one may announce another.
    fn template(&mut self, parts: impl Iterator<Item = (Option<&'p str>, &'p Expr)>) {
        let (mut whole, mut places) = (String::new(), Vec::new());
        for (literal, part) in parts {
            let start = whole.len();
            whole += literal.unwrap_or(STAND_IN);
            places.push((start..whole.len(), literal, part));
        }
        let alone: Vec<_> = (places.iter())
            .map(|(place, literal, _)| announcements(literal.unwrap_or_default(), place.start))
            .collect();
        for (secret, context) in announcements(&whole, 0) {
            let first = places.partition_point(|(place, ..)| place.end <= secret.start);
            let touched = places.iter().zip(&alone).skip(first);
            for ((place, literal, part), alone) in
                touched.take_while(|((one, ..), _)| one.start < secret.end)
            {
                match literal {
                    None if *place == secret => self.add_with(part, context, Grip::Copy),
                    None => self.add_with(part, context, Grip::Part),
                    // The excerpt's own search finds this one, and leaves the rest of the literal.
                    Some(_) if alone.iter().any(|(own, _)| *own == secret) => {}
                    Some(_) if context.is_telling() => {
                        self.add_with(part, context, Grip::Bystander)
                    }
                    Some(_) => {}
                }
            }
        }
    }
}

fn announcements(text: &str, offset: usize) -> Vec<(Range<usize>, Context)> {
    let mut found = Vec::new();
    announced::find(text.as_bytes(), Signs::of(text.as_bytes()), &mut |range, context| {
        found.push((offset + range.start..offset + range.end, context));
    });
    found
}

fn text(expr: &Expr) -> Option<&str> {
    if let Kind::Constant(value) = &expr.kind { value.as_str() } else { None }
}
