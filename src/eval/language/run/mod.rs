//! Runs expressions.

mod attempt;
mod blocks;
mod call;
mod conditional;
mod literal;
mod repetition;
mod template_file;
mod template_string;
mod traversal;

use super::budget::Budget;
use super::collection::wholes;
use super::scope::{Risk, Scope};
use super::stop::Stop;
use super::value::{Data, Traced};
use crate::eval::trace::{Leaf, Trace};
use crate::plan::expr::{Expr, Kind};

pub fn evaluate<'p>(expr: &'p Expr, scope: &dyn Scope<'p>) -> Traced<'p> {
    Interpreter::new(scope).value(expr)
}

/// The level of `each`, `count` and `self`. That of a binding is its position, from 1.
const INSTANCE: usize = 0;

struct Interpreter<'a, 'p> {
    scope: &'a dyn Scope<'p>,
    budget: &'a Budget,
    /// The variables of the `for` expressions and `dynamic` blocks around, innermost last.
    bindings: Vec<(&'p str, Traced<'p>)>,
    /// The lowest level that the current expression has read.
    outermost: usize,
    /// What this run has put into `SharedResults`, and no larger shared expression has made needless.
    kept: Vec<*const Expr>,
    is_within_try: bool,
    /// Of the current expression. Kept up only within `try` and `can`.
    risk: Risk<'p>,
}

impl<'a, 'p> Interpreter<'a, 'p> {
    fn new(scope: &'a dyn Scope<'p>) -> Self {
        Self {
            scope,
            budget: scope.budget(),
            bindings: Vec::new(),
            outermost: usize::MAX,
            kept: Vec::new(),
            is_within_try: false,
            risk: Risk::default(),
        }
    }

    fn value(&mut self, expr: &'p Expr) -> Traced<'p> {
        let (value, risk) = self.apart(expr);
        // Whatever is done with a string may take as long as reading it.
        if matches!(value.data, Data::String(_)) && self.budget.spend(value.weight() - 1).is_err() {
            return Traced::stopped(Stop::Limit, value.trace);
        }
        if self.is_within_try {
            self.note(expr, &value, risk);
        }
        value
    }

    fn values(&mut self, all: &'p [Expr]) -> Vec<Traced<'p>> {
        let mut values = Vec::with_capacity(all.len());
        for expr in all {
            values.push(self.value(expr));
        }
        values
    }

    /// Runs an expression whose failure need not be that of the one around it.
    fn apart(&mut self, expr: &'p Expr) -> (Traced<'p>, Risk<'p>) {
        let Ok(_level) = self.budget.enter() else { return past_limit() };
        if let Some(known) = self.scope.shared().0.borrow().get(&(expr as *const _)) {
            return known.clone();
        }
        let outermost = std::mem::replace(&mut self.outermost, usize::MAX);
        let (around, kept) = (std::mem::take(&mut self.risk), self.kept.len());
        let mut result = (self.by_kind(expr).bounded(), std::mem::replace(&mut self.risk, around));
        if let Some(edit) = expr.span.edit {
            result.0.trace = result.0.trace.chosen_by(&Trace::edits([edit as usize], Leaf::Edit));
        }
        if self.outermost > self.bindings.len() {
            self.share(expr, &result, kept);
        }
        self.outermost = self.outermost.min(outermost);
        result
    }

    fn share(&mut self, expr: &'p Expr, result: &(Traced<'p>, Risk<'p>), parts_from: usize) {
        let mut shared = self.scope.shared().0.borrow_mut();
        for part in self.kept.drain(parts_from..) {
            shared.remove(&part);
        }
        shared.insert(expr, result.clone());
        self.kept.push(expr);
    }

    fn by_kind(&mut self, expr: &'p Expr) -> Traced<'p> {
        match &expr.kind {
            Kind::Constant(value) => self.constant(expr, value),
            Kind::Name(name) => self.reference(name, &[]),
            Kind::Traversal(start, steps) => self.traversal(start, steps),
            Kind::List(items) => self.list(expr, items),
            Kind::Object(members) => self.object(expr, members),
            Kind::Template(parts) => self.template(parts),
            Kind::Call { name, arguments, expand_last } => self.call(name, arguments, *expand_last),
            Kind::Conditional(parts) => self.conditional(parts),
            Kind::For(each) => self.for_expression(each),
            Kind::Blocks(blocks) => self.blocks(blocks),
            Kind::Opaque(references) => self.mentioned(references),
        }
    }

    fn mentioned(&mut self, references: &'p [Expr]) -> Traced<'p> {
        Traced::opaque(wholes(&self.values(references)))
    }
}

fn past_limit<'p>() -> (Traced<'p>, Risk<'p>) {
    (Traced::stopped(Stop::Limit, Trace::default()), Risk::default())
}
