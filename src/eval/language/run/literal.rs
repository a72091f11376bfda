//! Constants, lists, objects and strings as they are written.

use std::rc::Rc;

use itertools::Itertools;

use super::Interpreter;
use crate::eval::language::collection::wholes;
use crate::eval::language::scope::both;
use crate::eval::language::stop::{OrStop, Stop};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, MapKind, MemberMap, SequenceKind, Traced};
use crate::eval::trace::Trace;
use crate::plan::Value;
use crate::plan::expr::{Expr, Kind};

impl<'p> Interpreter<'_, 'p> {
    pub(super) fn constant(&mut self, expr: &'p Expr, value: &Value) -> Traced<'p> {
        let plain = Traced::constant(value, &Trace::default());
        let given = self.scope.literal(expr, plain.clone());
        match (&plain.data, &given.data) {
            (Data::Null, Data::Null) => given.typed(Ty::Dynamic),
            // The elements have no expression of their own to be traced to.
            (Data::Sequence(_, a), Data::Sequence(_, b)) if Rc::ptr_eq(a, b) => {
                Traced::constant(value, &given.trace)
            }
            (Data::Map(_, a), Data::Map(_, b)) if Rc::ptr_eq(a, b) => {
                Traced::constant(value, &given.trace)
            }
            _ => given,
        }
    }

    pub(super) fn list(&mut self, expr: &'p Expr, items: &'p [Expr]) -> Traced<'p> {
        let items = self.values(items);
        let failure = items.iter().find(|item| item.is_error()).cloned();
        let list = Traced::sequence(SequenceKind::Tuple, items, Trace::default(), None);
        match failure {
            Some(failure) => failure.typed(list.type_of()),
            None => self.scope.literal(expr, list),
        }
    }

    pub(super) fn object(&mut self, expr: &'p Expr, written: &'p [(Expr, Expr)]) -> Traced<'p> {
        let mut members = Vec::with_capacity(written.len());
        for (key, value) in written {
            members.push((self.value(key), self.value(value)));
        }
        let parts = || members.iter().flat_map(|(key, value)| [key, value]);
        let object = listing(&members, written)
            .map(|all| Traced::map(MapKind::Object, all, Trace::default()));
        let keys = wholes(members.iter().map(|(key, _)| key));
        match (object, parts().find(|part| part.is_error())) {
            (object, Some(failure)) => {
                failure.clone().typed(object.map_or(Ty::Dynamic, |object| object.type_of()))
            }
            (Ok(object), _) if members.is_empty() => self.scope.literal(expr, object),
            (Ok(object), _) => self.scope.literal(expr, object).shaped_by(keys),
            (Err(Stop::Error), _) => Traced::new(Data::Error, keys),
            (Err(stop), _) => {
                let brackets = self.scope.literal(expr, Data::Opaque.into());
                Traced::stopped(stop, Trace::computed([wholes(parts()), brackets.whole()]))
            }
        }
    }

    pub(super) fn template(&mut self, parts: &'p [Expr]) -> Traced<'p> {
        let parts = self.values(parts);
        let texts = parts.iter().map(Traced::to_text).collect_vec();
        if let Some(failed) = texts.iter().position(|text| *text == Err(Stop::Error)) {
            return Traced::new(Data::Error, parts[failed].trace.clone()).typed(Ty::String);
        }
        let joined = gathered(texts).and_then(|texts| {
            self.budget
                .spend_on_text(texts.iter().fold(0, |sum, it| it.len().saturating_add(sum)))?;
            Ok(Data::string(&texts.concat()))
        });
        match joined {
            Ok(text) => Traced::new(text, wholes(&parts)),
            Err(stop) => Traced::stopped(stop, wholes(&parts)).typed(Ty::String),
        }
    }
}

/// A failure settles it, and after that one part that is surely unknown.
fn gathered(texts: Vec<OrStop<Rc<str>>>) -> OrStop<Vec<Rc<str>>> {
    let settled = [Stop::Error, Stop::Unknown].into_iter().find(|&stop| texts.contains(&Err(stop)));
    settled.map_or_else(|| texts.into_iter().collect(), Err)
}

/// Of two members with one name the later wins, so each depends on the computed keys after it.
fn listing<'p>(
    members: &[(Traced<'p>, Traced<'p>)],
    written: &[(Expr, Expr)],
) -> OrStop<MemberMap<'p>> {
    let names = gathered(members.iter().map(|(key, _)| key.to_text()).collect())?;
    let (mut listing, mut later_keys) = (MemberMap::new(), Trace::default());
    for (((key, value), name), (expr, _)) in members.iter().zip(names).zip(written).rev() {
        let by = both(&key.trace, &later_keys);
        listing.entry((*name).into()).or_insert_with(|| value.clone().chosen_by(&by));
        if !matches!(expr.kind, Kind::Constant(_)) {
            later_keys = by;
        }
    }
    Ok(listing)
}
