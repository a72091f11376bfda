//! `try` and `can`.

use super::Interpreter;
use crate::eval::language::scope::{Risk, both};
use crate::eval::language::stop::Stop;
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, Traced};
use crate::eval::trace::Trace;
use crate::plan::expr::{Expr, Kind};

impl<'p> Interpreter<'_, 'p> {
    /// Adds a part's risk to that of the expression around it.
    pub(super) fn note(&mut self, part: &'p Expr, value: &Traced<'p>, risk: Risk<'p>) {
        self.risk.add(risk);
        if can_fail(part) {
            let is_doubtful = may_be_error(part, value);
            self.risk.add(Risk { reads: value.trace.clone(), is_doubtful });
        }
    }

    /// As [`Interpreter::note`], for what a splat takes from one element.
    pub(super) fn note_element(&mut self, value: &Traced<'p>) {
        if self.is_within_try {
            let is_doubtful = matches!(value.data, Data::Opaque | Data::OneOf(_));
            self.risk.add(Risk { reads: value.trace.clone(), is_doubtful });
        }
    }

    /// Terraform may fail here, where nothing else shows it.
    pub(super) fn doubt(&mut self) {
        self.risk.is_doubtful = true;
    }

    pub(super) fn first_to_succeed(&mut self, arguments: &'p [Expr]) -> Traced<'p> {
        let (mut options, mut by) = (Vec::new(), Trace::default());
        for argument in arguments {
            let (value, risk) = self.attempt(argument);
            by = both(&by, &risk.reads);
            let may_fail = risk.is_doubtful || value.is_error();
            let failure = value.trace.clone();
            let successes = value.alternatives().into_iter().filter(|it| !it.is_error());
            options.extend(successes.map(|success| if_known(success).chosen_by(&by)));
            if !may_fail {
                return Traced::one_of(options);
            }
            by = both(&by, &failure);
        }
        options.push(Traced::new(Data::Error, by));
        Traced::one_of(options)
    }

    pub(super) fn succeeds(&mut self, argument: &'p Expr) -> Traced<'p> {
        let (value, risk) = self.attempt(argument);
        let (data, reads) = match value.known() {
            _ if value.is_error() => (Data::Bool(false), value.trace),
            Ok(()) if !risk.is_doubtful => (Data::Bool(true), value.trace),
            Err(Stop::Unknown) if !risk.is_doubtful => (Data::Unknown, value.whole()),
            _ => (Data::Opaque, value.whole()),
        };
        Traced::new(data, Trace::computed([reads, risk.reads])).typed(Ty::Bool)
    }

    fn attempt(&mut self, argument: &'p Expr) -> (Traced<'p>, Risk<'p>) {
        let was_within = std::mem::replace(&mut self.is_within_try, true);
        let (value, mut risk) = self.apart(argument);
        self.is_within_try = was_within;
        if value.is_error() {
            return (value, Risk::default());
        }
        risk.is_doubtful |= may_be_error(argument, &value);
        // An element that is selected later will not carry the collection's shape.
        if value.summary().is_some() && matches!(argument.kind, Kind::Call { .. } | Kind::For(_)) {
            risk.reads = both(&risk.reads, &value.trace);
        }
        (value, risk)
    }
}

/// `try` gives nothing until all of its result is known.
fn if_known(value: Traced) -> Traced {
    match value.known() {
        Ok(()) => value,
        Err(Stop::Unknown) => Traced::new(Data::Unknown, value.whole()).typed(Ty::Dynamic),
        Err(_) if value.summary().is_none() => Traced::opaque(value.trace),
        Err(_) => Traced::one_of(vec![Traced::new(Data::Unknown, value.whole()), value]),
    }
}

fn can_fail(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Constant(_) | Kind::Name(_) | Kind::List(_) => false,
        Kind::Object(members) => {
            members.iter().any(|(key, _)| !matches!(key.kind, Kind::Constant(_)))
        }
        Kind::Traversal(_, steps) => {
            steps.len() > 1
                || !matches!(expr.reference()[..], ["var" | "local" | "each" | "count", _])
        }
        _ => true,
    }
}

/// An operation on an unknown value fails if that has the wrong type, which is seldom known.
fn may_be_error(expr: &Expr, value: &Traced) -> bool {
    let is_operation = !matches!(expr.kind, Kind::Name(_) | Kind::Traversal(..));
    match &value.data {
        Data::Opaque | Data::Error => true,
        Data::Unknown => is_operation,
        Data::OneOf(options) => options.items.iter().any(|option| may_be_error(expr, option)),
        _ => false,
    }
}
