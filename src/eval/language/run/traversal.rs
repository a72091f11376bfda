//! References, and the steps into a value.

use super::{INSTANCE, Interpreter};
use crate::eval::language::collection::wholes;
use crate::eval::language::stop::Stop;
use crate::eval::language::types::{Ty, TypeForm};
use crate::eval::language::value::{Data, Sequence, SequenceKind, Traced};
use crate::eval::trace::Trace;
use crate::plan::expr::{Expr, Kind, Step};

impl<'p> Interpreter<'_, 'p> {
    pub(super) fn traversal(&mut self, start: &'p Expr, steps: &'p [Step]) -> Traced<'p> {
        if let Kind::Name(name) = &start.kind {
            return self.reference(name, steps);
        }
        let value = self.value(start);
        self.steps(value, steps)
    }

    pub(super) fn reference(&mut self, name: &'p str, steps: &'p [Step]) -> Traced<'p> {
        let (value, rest) = match self.bindings.iter().rposition(|(bound, _)| *bound == name) {
            Some(position) => {
                self.outermost = self.outermost.min(position + 1);
                (self.bindings[position].1.clone(), steps)
            }
            None => {
                let (value, rest) = self.scope.reference(name, steps);
                // The scope may have run an index itself, out of sight of this run.
                let taken = &steps[..steps.len().saturating_sub(rest.len())];
                if matches!(name, "each" | "count" | "self") || !taken.iter().all(is_constant) {
                    self.outermost = INSTANCE;
                }
                (value, rest)
            }
        };
        self.steps(value, rest)
    }

    fn steps(&mut self, mut value: Traced<'p>, steps: &'p [Step]) -> Traced<'p> {
        if let Err(stop) = self.budget.spend(steps.len()) {
            return Traced::stopped(stop, Trace::default());
        }
        for step in steps {
            if matches!(value.data, Data::Unknown) && value.ty != Some(Ty::Dynamic) {
                self.doubt();
            }
            value = match step {
                Step::Attribute(name) => value.attribute(name),
                Step::Index(key) => value.index(&self.value(key)),
                Step::Splat(inner) => value.each_option(|value| self.splat(value, inner)),
            };
        }
        value
    }

    fn splat(&mut self, source: Traced<'p>, steps: &'p [Step]) -> Traced<'p> {
        let Ok(_level) = self.budget.enter() else { return super::past_limit().0 };
        let shape = Trace::computed([source.trace.clone()]);
        let (kind, keeps_places, items) = match &source.data {
            Data::Error => return Traced::new(Data::Error, source.trace),
            Data::Null => return self.splat_of_null(&source),
            Data::Unknown | Data::Opaque => return self.splat_of_absent(source, steps),
            Data::Sequence(kind, all) => {
                let kind = if *kind == SequenceKind::Set { SequenceKind::List } else { *kind };
                (kind, all.keeps_places, source.parts(self.budget))
            }
            _ => (SequenceKind::Tuple, false, Ok(vec![source.clone()])),
        };
        let Ok(items) = items else { return Traced::stopped(Stop::Limit, shape) };
        let mut results = Vec::with_capacity(items.len());
        for item in items {
            let result = self.steps(item, steps);
            if result.is_error() {
                return Traced::new(Data::Error, Trace::computed([shape, result.trace]))
                    .typed(Ty::Unsure);
            }
            self.note_element(&result);
            results.push(result);
        }
        // The steps must suit the type of the elements, even if there are none.
        if results.is_empty() && kind == SequenceKind::List && !steps.is_empty() {
            self.doubt();
        }
        Traced::new(Data::Sequence(kind, Sequence::new(results, keeps_places)), shape)
            .with_elements_of(|| steps.iter().fold(source.type_of().element(), type_after))
    }

    /// No elements, unless it is a null list.
    fn splat_of_null(&mut self, source: &Traced<'p>) -> Traced<'p> {
        let (ty, shape) = (source.type_of(), Trace::computed([source.trace.clone()]));
        if ty.form().is_some_and(TypeForm::is_sequence) {
            return Traced::new(Data::Error, shape);
        }
        if ty == Ty::Unsure {
            self.doubt();
        }
        Traced::sequence(SequenceKind::Tuple, Vec::new(), shape, None)
    }

    fn splat_of_absent(&mut self, source: Traced<'p>, steps: &'p [Step]) -> Traced<'p> {
        // An unknown value that is no sequence, and known not to be null, gives a tuple of one.
        let ty = source.type_of();
        let may_be_single = ty != Ty::Dynamic && !ty.form().is_some_and(TypeForm::is_sequence);
        let is_unknown = matches!(source.data, Data::Unknown) && !may_be_single;
        let element = self.steps(Traced::opaque(source.trace), steps);
        Traced::stopped(if is_unknown { Stop::Unknown } else { Stop::Opaque }, wholes([&element]))
    }
}

fn is_constant(step: &Step) -> bool {
    matches!(step, Step::Attribute(_) | Step::Index(Expr { kind: Kind::Constant(_), .. }))
}

fn type_after(ty: Ty, step: &Step) -> Ty {
    match (step, ty.as_compound()) {
        (Step::Attribute(name), Some(object)) => object.part(name).cloned().unwrap_or(Ty::Unsure),
        _ => Ty::Unsure,
    }
}
