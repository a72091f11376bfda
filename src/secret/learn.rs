//! Collects the secrets of plans, so that their copies can be found.

use std::rc::Rc;

use compact_str::CompactString;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::json::embedded_json;
use super::known::Known;
use super::marks::MIRRORS;
use super::names::{Context, is_pair_value, is_telling};
use super::signs::Signs;
use super::values::{is_inert, telling_document};
use super::{align, encodings, patterns};
use crate::plan::config::{Argument, Module};
use crate::plan::expr::Expr;
use crate::plan::{Action, Change, LazyValue, Object, Plan, Value, module_steps};

/// In larger plans, unchanged instances without marks are not decoded just to read their names.
const MAX_READ_IN_FULL: usize = 5000;
/// A part of a marked document or script is hunted alone if it is this long and looks random.
const MIN_RANDOM: usize = 16;

#[derive(Default)]
pub struct Secrets {
    pub known: Known,
    /// The outputs whose names say that they are secret.
    pub outputs: FxHashSet<CompactString>,
    /// The file and line of each expression that gives a secret, however short.
    pub places: FxHashSet<(Rc<str>, usize)>,
}

impl Secrets {
    pub fn of(plans: &[Plan]) -> Self {
        let mut learner = Learner { secrets: Self::default(), block_names: block_names(plans) };
        for plan in plans {
            for (name, value) in &plan.variables {
                learner.value(Context::Plain.under(name), value);
            }
            let telling = plan.outputs.iter().filter(|output| is_telling(&output.name));
            learner.secrets.outputs.extend(telling.map(|output| output.name.as_str().into()));
            for (context, change) in changes(plan) {
                learner.change(context, change);
            }
        }
        let roots = plans.iter().flat_map(|plan| plan.configuration.iter().chain(&plan.sources));
        learner.modules(roots.collect());
        for (_, change) in plans.iter().flat_map(changes) {
            learner.counterparts(change);
        }
        learner.secrets
    }
}

fn changes(plan: &Plan) -> impl Iterator<Item = (Context, &Change)> {
    let is_worth_reading = |change: &Change| {
        plan.instances.len() <= MAX_READ_IN_FULL
            || change.action != Action::NoOp
            || change.before.may_be_sensitive()
            || change.after.is_some()
    };
    let instances = plan.instances.iter().map(|instance| (&instance.address, &instance.change));
    let drift = plan.drift.iter().map(|drift| (&drift.address, &drift.change));
    let outputs =
        plan.outputs.iter().map(|output| (Context::Plain.under(&output.name), &output.change));
    (instances.chain(drift))
        .filter(move |(_, change)| is_worth_reading(change))
        .map(|(address, change)| (Context::of_type(address.resource_type()), change))
        .chain(outputs)
}

/// The names of resources and modules, which the code shows to anyone who reviews it.
fn block_names(plans: &[Plan]) -> FxHashSet<&str> {
    let (mut names, mut modules) = (FxHashSet::default(), FxHashSet::default());
    for address in plans.iter().flat_map(|plan| &plan.instances).map(|instance| &instance.address) {
        names.insert(address.name());
        if modules.insert(address.module()) {
            names.extend(module_steps(address.module()).map(|step| step.name));
        }
    }
    names
}

struct Learner<'a> {
    secrets: Secrets,
    block_names: FxHashSet<&'a str>,
}

impl Learner<'_> {
    fn change(&mut self, context: Context, change: &Change) {
        let (before, after) = (change.before.get(), change.after());
        self.value(context, before);
        let (Value::Object(old), Value::Object(new)) = (before, after) else {
            return self.value(context, after);
        };
        let is_news =
            |name, old: &Value, new: &Value| !is_inert(new) && (old != new || is_pair_value(name));
        for (name, _, member) in old.zip(new).filter(|(name, old, new)| is_news(name, old, new)) {
            self.value(context.of_member(name, new), member);
        }
    }

    fn value(&mut self, context: Context, value: &Value) {
        match value {
            Value::Sensitive(inner) => self.all_of(inner),
            // What is only likely a secret may be a secret's name, which is plain words.
            Value::String(text) | Value::Number(text)
                if context.hides(value) && (context == Context::Named || !is_plain_words(text)) =>
            {
                self.secret(text);
            }
            Value::String(text) => self.announced_in(text),
            Value::List(items) => {
                for (position, item) in items.iter().enumerate() {
                    self.value(context.of_element(items, position), item);
                }
            }
            Value::Object(members) => {
                for (name, member) in members.iter().filter(|(_, member)| !is_inert(member)) {
                    self.value(context.of_member(name, members), member);
                }
            }
            _ => {}
        }
    }

    fn all_of(&mut self, value: &Value) {
        value.for_each_leaf(&mut Vec::new(), &mut |_, leaf| {
            leaf.scalar_text().into_iter().for_each(|text| self.secret(text));
        });
    }

    fn announced_in(&mut self, text: &str) {
        if let Some(document) = telling_document(text) {
            return self.value(Context::Plain, &document);
        }
        patterns::find(text.as_bytes(), Signs::of(text.as_bytes()), &mut |range| {
            if let Some(secret) = text.get(range).filter(|secret| !is_plain_words(secret)) {
                self.with_random_lines(secret);
            }
        });
    }

    /// A secret, and those of its parts that may be used apart from it.
    fn secret(&mut self, text: &str) {
        if !self.with_random_lines(text) {
            return;
        }
        self.announced_in(text);
        embedded_json(text).unwrap_or_default().for_each_leaf(&mut Vec::new(), &mut |_, leaf| {
            if let Some(part) = leaf.as_str().filter(|part| looks_random(part)) {
                self.secrets.known.add(part);
            }
        });
        if let Some(content) = encodings::decoded_text(text) {
            self.with_random_lines(&content);
            self.announced_in(&content);
        }
    }

    /// Lines are hunted alone because a key is often indented where it is used.
    fn with_random_lines(&mut self, text: &str) -> bool {
        let text = text.trim();
        let is_new = !self.block_names.contains(text) && self.secrets.known.add(text);
        if is_new && text.contains('\n') {
            for line in text.lines().map(str::trim).filter(|line| looks_random(line)) {
                self.secrets.known.add(line);
            }
        }
        is_new
    }

    /// Learns what stands in a secret's place on the other side, or in an attribute that mirrors it.
    fn counterparts(&mut self, change: &Change) {
        let is_marked =
            change.after.iter().chain([&change.before]).any(LazyValue::may_be_sensitive);
        if !is_marked && self.secrets.known.is_empty() {
            return;
        }
        let sides = [change.before.get(), change.after()];
        self.opposite(sides[0], sides[1], true);
        for ((source, mirror), marked, other) in
            itertools::iproduct!(MIRRORS, sides, sides).filter(|_| is_marked)
        {
            self.opposite(marked.attribute(source), other.attribute(mirror), false);
        }
    }

    fn opposite(&mut self, left: &Value, right: &Value, follow_copies: bool) {
        match (left, right) {
            _ if std::ptr::eq(left, right) => {}
            // A mark on a whole collection does not tell which of its parts earned it.
            (Value::Sensitive(_), other) | (other, Value::Sensitive(_)) => {
                other.as_str().into_iter().for_each(|text| self.secret(text));
            }
            (Value::String(left), Value::String(right))
                if follow_copies
                    && left != right
                    && (self.secrets.known.contains(left)
                        || self.secrets.known.contains(right)) =>
            {
                self.secret(left);
                self.secret(right);
            }
            (Value::Object(left), Value::Object(right)) => {
                if follow_copies
                    && let Some((old, new)) = lone_key(left, right).zip(lone_key(right, left))
                {
                    self.opposite(&old.into(), &new.into(), true);
                }
                left.zip(right)
                    .for_each(|(_, left, right)| self.opposite(left, right, follow_copies));
            }
            (Value::List(left), Value::List(right)) if left.len() == right.len() => {
                let alike = left
                    .iter()
                    .zip(right)
                    .filter(|(a, b)| align::identity(a) == align::identity(b));
                alike.for_each(|(left, right)| self.opposite(left, right, follow_copies));
            }
            _ => {}
        }
    }

    fn modules(&mut self, mut pending: Vec<&Rc<Module>>) {
        let mut seen = FxHashSet::default();
        while let Some(module) = pending.pop() {
            if seen.insert(Rc::as_ptr(module)) {
                self.module(module);
                pending.extend(module.calls.values().filter_map(|call| call.module.as_ref()));
            }
        }
    }

    fn module(&mut self, module: &Module) {
        for (name, variable) in &module.variables {
            variable
                .default
                .iter()
                .for_each(|default| self.argument(name, default, variable.sensitive));
        }
        for call in module.calls.values() {
            for (name, argument) in &call.arguments {
                let declared = call.module.as_ref().and_then(|called| called.variables.get(name));
                self.argument(name, argument, declared.is_some_and(|variable| variable.sensitive));
            }
        }
        for (name, argument) in module.locals.iter().chain(&module.outputs) {
            self.argument(name, argument, false);
        }
    }

    fn argument(&mut self, name: &str, argument: &Argument, is_sensitive: bool) {
        if let Some(source) = argument.source.as_ref().filter(|_| is_sensitive || is_telling(name))
        {
            self.secrets.places.insert((source.file.clone(), source.line));
        }
        self.literals(Context::Plain.under(name), &argument.expr, is_sensitive);
    }

    /// Only literals that are themselves the result: a function's arguments are often mere names.
    fn literals(&mut self, context: Context, expr: &Expr, is_sensitive: bool) {
        match expr {
            Expr::Constant(value) if is_sensitive => self.all_of(value),
            Expr::Constant(value) => self.value(context, value),
            Expr::List(items) => {
                items.iter().for_each(|item| self.literals(context, item, is_sensitive))
            }
            Expr::Conditional(parts) => {
                parts[1..].iter().for_each(|part| self.literals(context, part, is_sensitive));
            }
            Expr::Object(members) => {
                for (key, member) in members {
                    let name = if let Expr::Constant(key) = key { key.as_str() } else { None };
                    self.literals(context.under(name.unwrap_or_default()), member, is_sensitive);
                }
            }
            Expr::Call { name, arguments, .. } if name == "sensitive" => {
                arguments.iter().for_each(|argument| self.literals(context, argument, true));
            }
            _ => {}
        }
    }
}

/// The one key that only `own` has.
fn lone_key<'a>(own: &'a Object, other: &Object) -> Option<&'a str> {
    own.iter().map(|(name, _)| name).filter(|name| other.get(name).is_none()).exactly_one().ok()
}

fn is_plain_words(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_./ ".contains(&byte))
}

fn looks_random(text: &str) -> bool {
    let kinds = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let is_hex = || text.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.len() >= MIN_RANDOM
        && !text.contains([' ', ':'])
        && (kinds.iter().all(|is_of_kind| text.as_bytes().iter().any(is_of_kind)) || is_hex())
}
