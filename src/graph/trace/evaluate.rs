//! Evaluates each kind of expression.

use std::collections::BTreeMap;

use super::Tracer;
use super::names::{Memo, ScopeId};
use super::select::Elements;
use super::traced::{Grip, Members, Node, Traced};
use crate::plan::config::{Body, Meta};
use crate::plan::expr::{Block, Expr, For, Kind, Step};
use crate::plan::{Key, Value};

/// Keeps recursion within a browser's stack.
const MAX_DEPTH: usize = 120;
/// Steps for one argument, which nested `for` expressions could otherwise multiply without end.
const FUEL: usize = 2_000_000;

/// Where an expression stands.
pub(super) struct Context<'p> {
    pub scope: ScopeId,
    /// The block around it, which gives meaning to `each` and `count`.
    pub block: Option<&'p Meta>,
    /// `None` stands for any instance of a repeated block.
    pub key: Option<Key>,
    /// The variables of `for` expressions and `dynamic` blocks, outermost first.
    pub bindings: Vec<(&'p str, Traced<'p>)>,
}

impl<'p> Context<'p> {
    pub fn of_module(scope: ScopeId) -> Self {
        Self { scope, block: None, key: None, bindings: Vec::new() }
    }

    pub fn of_block(scope: ScopeId, block: &'p Meta, key: Option<Key>) -> Self {
        Self { scope, block: Some(block), key, bindings: Vec::new() }
    }
}

impl<'p> Tracer<'_, 'p> {
    pub(super) fn start(&mut self, expr: &'p Expr, context: &mut Context<'p>) -> Traced<'p> {
        self.fuel = FUEL;
        self.evaluate(expr, context)
    }

    pub(super) fn evaluate(&mut self, expr: &'p Expr, context: &mut Context<'p>) -> Traced<'p> {
        if self.depth == MAX_DEPTH || self.fuel == 0 {
            return Traced::hidden();
        }
        self.fuel -= 1;
        self.depth += 1;
        let is_costly = match &expr.kind {
            Kind::Traversal(_, steps) => steps.iter().any(|step| matches!(step, Step::Splat(_))),
            other => matches!(other, Kind::For(_) | Kind::Call { .. }),
        };
        let value = if is_costly && context.key.is_some() {
            self.shared(expr, context)
        } else {
            self.by_kind(expr, context)
        };
        self.depth -= 1;
        value
    }

    /// Evaluates once for all instances of a block, if the result turns out to use no binding from outside it.
    fn shared(&mut self, expr: &'p Expr, context: &mut Context<'p>) -> Traced<'p> {
        let key = (context.scope, Memo::Expression(std::ptr::from_ref(expr) as usize));
        if let Some(Some(known)) = self.memo.get(&key) {
            return known.clone();
        }
        let outer = std::mem::replace(&mut self.outermost_binding, usize::MAX);
        let value = self.by_kind(expr, context);
        if self.outermost_binding > context.bindings.len() {
            self.memo.insert(key, Some(value.clone()));
        }
        self.outermost_binding = self.outermost_binding.min(outer);
        value
    }

    fn by_kind(&mut self, expr: &'p Expr, context: &mut Context<'p>) -> Traced<'p> {
        match &expr.kind {
            Kind::Constant(value) => Traced::constant(value.clone()),
            Kind::Name(name) => self.resolve(name, &[], context).0,
            Kind::Traversal(start, steps) => {
                let (value, rest) = match &start.kind {
                    Kind::Name(name) => self.resolve(name, steps, context),
                    _ => (self.evaluate(start, context), &steps[..]),
                };
                self.traverse(value, rest, context)
            }
            Kind::List(items) => Traced::list(self.all(items, context)),
            Kind::Object(members) => {
                let pairs = members.iter().map(|(key, value)| {
                    (self.evaluate(key, context), self.evaluate(value, context))
                });
                let pairs = pairs.collect();
                self.keyed(pairs, false)
            }
            Kind::Template(parts) => {
                let parts = self.all(parts, context);
                self.call("template", parts)
            }
            Kind::Call { name, arguments, expand_last } => {
                let mut arguments = self.all(arguments, context);
                if *expand_last && let Some(last) = arguments.pop() {
                    let Some(items) = self.items(&last) else {
                        arguments.push(last);
                        return Traced::derived(Grip::Maybe, arguments);
                    };
                    arguments.extend(items);
                }
                self.call(name, arguments)
            }
            Kind::Conditional(parts) => self.conditional(parts, context),
            Kind::For(each) => self.for_expression(each, context),
            Kind::Blocks(blocks) => self.blocks(blocks, context),
            Kind::Opaque(references) => {
                Traced::derived(Grip::Mentioned, self.all(references, context))
            }
        }
    }

    fn all(&mut self, exprs: &'p [Expr], context: &mut Context<'p>) -> Vec<Traced<'p>> {
        exprs.iter().map(|expr| self.evaluate(expr, context)).collect()
    }

    fn traverse(
        &mut self,
        start: Traced<'p>,
        steps: &'p [Step],
        context: &mut Context<'p>,
    ) -> Traced<'p> {
        steps.iter().fold(start, |value, step| match step {
            Step::Attribute(name) => self.select(&value, &Key::Name(name.clone())),
            Step::Index(key) => {
                let key = self.evaluate(key, context);
                self.select_by(&value, &key)
            }
            Step::Splat(inner) => self.splat(&value, inner, context),
        })
    }

    fn splat(
        &mut self,
        from: &Traced<'p>,
        steps: &'p [Step],
        context: &mut Context<'p>,
    ) -> Traced<'p> {
        let elements = match self.is_null(from) {
            _ if self.is_sequence(from) => self.elements(from),
            Some(true) => return from.carry(Traced::list(Vec::new())),
            Some(false) if !matches!(from.core().node(), Node::Each(_)) => {
                Some(Elements { items: vec![(Key::Index(0), from.clone())], partial: false })
            }
            _ => None,
        };
        let Some(Elements { items, partial }) = elements else {
            return Traced::new(Node::Each(self.traverse(self.select_any(from), steps, context)));
        };
        let list = Traced::list(
            items.into_iter().map(|(_, item)| self.traverse(item, steps, context)).collect(),
        );
        if partial { Traced::new(Node::Partial(list)) } else { list }
    }

    fn conditional(
        &mut self,
        [condition, yes, no]: &'p [Expr; 3],
        context: &mut Context<'p>,
    ) -> Traced<'p> {
        let condition = self.evaluate(condition, context);
        let result = match self.value(&condition).scalar_text() {
            Some("true") => self.evaluate(yes, context),
            Some("false") => self.evaluate(no, context),
            _ => Traced::one_of(vec![self.evaluate(yes, context), self.evaluate(no, context)]),
        };
        result.chosen_by(&condition)
    }

    /// Calls `body` with each key and element or, if the keys are not known, once with a stand-in.
    /// The flag is false if there may be further elements, and absent for a stand-in.
    fn repeat<T>(
        &mut self,
        collection: &Traced<'p>,
        mut body: impl FnMut(&mut Self, Traced<'p>, Traced<'p>) -> T,
    ) -> (Vec<T>, Option<bool>) {
        match self.elements(collection).filter(|elements| elements.items.len() < self.fuel) {
            Some(Elements { items, partial }) => {
                self.fuel -= items.len();
                let is_set = matches!(collection.core().node(), Node::Set(_));
                let results = items.into_iter().map(|(key, item)| {
                    body(self, if is_set { item.clone() } else { Traced::constant(&key) }, item)
                });
                (results.collect(), Some(!partial))
            }
            None => {
                let key = Traced::derived(Grip::Maybe, vec![collection.clone()]);
                let element = self.select_any(collection);
                (vec![body(self, key, element)], None)
            }
        }
    }

    fn for_expression(&mut self, each: &'p For, context: &mut Context<'p>) -> Traced<'p> {
        let collection = self.evaluate(&each.collection, context);
        let (mut filters, mut undecided) = (Vec::new(), false);
        let (results, whole) = self.repeat(&collection, |tracer, key, element| {
            let outer = context.bindings.len();
            context.bindings.extend(each.key_name.as_deref().map(|name| (name, key)));
            context.bindings.push((&each.value_name, element));
            let filter =
                each.condition.as_ref().map(|condition| tracer.evaluate(condition, context));
            let verdict = filter.as_ref().map_or(Value::Bool(true), |filter| tracer.value(filter));
            filters.extend(filter);
            undecided |= verdict.scalar_text().is_none();
            let result = (verdict.scalar_text() != Some("false")).then(|| {
                let key = each
                    .key
                    .as_ref()
                    .map_or_else(Traced::uncomputed, |key| tracer.evaluate(key, context));
                let value = tracer.evaluate(&each.value, context);
                let kept = verdict.scalar_text().is_some();
                (key, if kept { value } else { Traced::one_of(vec![value, Traced::uncomputed()]) })
            });
            context.bindings.truncate(outer);
            result
        });
        let pairs: Vec<_> = results.into_iter().flatten().collect();
        let is_complete = whole == Some(true) && !undecided;
        let values = |pairs: Vec<(Traced<'p>, Traced<'p>)>| {
            pairs.into_iter().map(|(_, value)| value).collect()
        };
        let result = match each.key {
            Some(_) if is_complete => self.keyed(pairs, each.grouped),
            Some(_) if whole.is_some() => {
                Traced::new(Node::Partial(self.keyed(pairs, each.grouped)))
            }
            None if is_complete => Traced::list(values(pairs)),
            None if whole.is_some() => Traced::derived(Grip::Exact, values(pairs)),
            _ => Traced::new(Node::Each(Traced::one_of(values(pairs)))),
        };
        // A filter decides which elements there are, but has no part in any of them.
        if filters.is_empty() || each.key.is_some() && is_complete {
            return result;
        }
        result.chosen_by(&Traced::derived(Grip::Lossy, filters))
    }

    /// An object from keys and values.
    pub(super) fn keyed(&self, pairs: Vec<(Traced<'p>, Traced<'p>)>, grouped: bool) -> Traced<'p> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (key, value) in &pairs {
            let Some(name) = self.value(key).scalar_text().map(Into::into) else {
                let (keys, values) = pairs.into_iter().unzip();
                let any = Traced::new(Node::Each(Traced::one_of(values)));
                return any.chosen_by(&Traced::derived(Grip::Lossy, keys));
            };
            groups.entry(name).or_default().push(value.clone().chosen_by(key));
        }
        let member =
            |mut values: Vec<_>| if grouped { Some(Traced::list(values)) } else { values.pop() };
        Traced::object(
            groups.into_iter().filter_map(|(name, values)| Some((name, member(values)?))).collect(),
        )
    }

    fn blocks(&mut self, blocks: &'p [Block], context: &mut Context<'p>) -> Traced<'p> {
        let (mut bodies, mut is_complete) = (Vec::new(), true);
        for block in blocks {
            match block {
                Block::Static(body) => bodies.push(self.body(body, context)),
                Block::Dynamic { for_each, iterator, content } => {
                    let collection = self.evaluate(&for_each.expr, context);
                    let (made, whole) = self.repeat(&collection, |tracer, key, value| {
                        let members = Members::from([("key".into(), key), ("value".into(), value)]);
                        context.bindings.push((iterator, Traced::object(members)));
                        let body = tracer.body(content, context);
                        context.bindings.pop();
                        body
                    });
                    if whole.is_none() {
                        bodies.push(Traced::derived(Grip::Maybe, made).chosen_by(&collection));
                    } else {
                        bodies.extend(made);
                    }
                    is_complete &= whole == Some(true);
                }
            }
        }
        if is_complete { Traced::list(bodies) } else { Traced::derived(Grip::Exact, bodies) }
    }

    fn body(&mut self, body: &'p Body, context: &mut Context<'p>) -> Traced<'p> {
        Traced::object(
            body.iter()
                .map(|(name, argument)| (name.clone(), self.evaluate(&argument.expr, context)))
                .collect(),
        )
    }
}
