//! Gives a variable's value its declared type.

use super::run::evaluate;
use super::scope::Scope;
use super::stop::{OrStop, Stop, require};
use super::types::{Target, Ty, convert, remembered};
use super::value::{Data, MapKind, MemberMap, Sequence, SequenceKind, Traced};
use crate::eval::trace::Trace;
use crate::plan::{Member, Type};

/// A variable's value as its declared type makes it: `optional` defaults, then conversion.
pub fn conform<'p>(value: Traced<'p>, to: &'p Type, scope: &dyn Scope<'p>) -> Traced<'p> {
    convert(completed(value, to, scope), &to.into(), scope.budget()).bounded()
}

fn has_optional(declared: &Type) -> bool {
    match declared {
        Type::List(element) | Type::Set(element) | Type::Map(element) => has_optional(element),
        Type::Tuple(parts) => parts.iter().any(has_optional),
        Type::Object(members) => members.values().any(|it| it.is_optional || has_optional(&it.of)),
        _ => false,
    }
}

/// With every optional attribute that it lacks.
fn completed<'p>(value: Traced<'p>, to: &'p Type, scope: &dyn Scope<'p>) -> Traced<'p> {
    if !has_optional(to) {
        return value;
    }
    value.each_option(|value| {
        let data = match (&value.data, to) {
            (Data::Map(..), Type::Object(_)) => object(&value, to, scope),
            (Data::Map(..) | Data::Sequence(..), _) if value.len() != Ok(0) => {
                remembered(&value, Target::Defaults(to), || collection(&value, to, scope))
            }
            (Data::Opaque, _) => Err(Stop::Opaque),
            // Its own type may lack the optional attributes.
            (Data::Null | Data::Unknown, _) if value.type_of().form().is_some() => {
                return value.typed(Ty::Unsure);
            }
            (Data::Sequence(..), _) if value.type_of().element().form().is_some() => {
                Ok(Data::Sequence(SequenceKind::Unstated, Sequence::new(Vec::new(), false)))
            }
            (Data::Map(..), _) if value.type_of().element().form().is_some() => {
                Ok(Traced::map(MapKind::Unstated, MemberMap::new(), Trace::default()).data)
            }
            _ => return value,
        };
        match data {
            Ok(data) => Traced::new(data, value.trace),
            Err(stop) => {
                Traced::stopped(stop, Trace::computed([value.whole(), defaults(to, scope)]))
            }
        }
    })
}

/// What all the defaults within a type read.
fn defaults<'p>(declared: &'p Type, scope: &dyn Scope<'p>) -> Trace<'p> {
    match declared {
        Type::List(element) | Type::Set(element) | Type::Map(element) => defaults(element, scope),
        Type::Tuple(parts) => Trace::computed(parts.iter().map(|part| defaults(part, scope))),
        Type::Object(members) => Trace::computed(members.values().flat_map(|member| {
            let own = member.default.as_ref().map(|default| evaluate(default, scope).whole());
            own.into_iter().chain([defaults(&member.of, scope)])
        })),
        _ => Trace::default(),
    }
}

fn collection<'p>(value: &Traced<'p>, to: &'p Type, scope: &dyn Scope<'p>) -> OrStop<Data<'p>> {
    scope.budget().spend(value.len()?)?;
    let part = |part: &Traced<'p>, to| completed(part.clone(), to, scope);
    let (all, items) = match (&value.data, to) {
        (Data::Map(_, map), Type::Map(element)) => {
            let members = map.listing()?.iter().map(|(name, it)| (name.clone(), part(it, element)));
            return Ok(Traced::map(MapKind::Object, members.collect(), Trace::default()).data);
        }
        // The defaults may reorder it.
        (Data::Sequence(SequenceKind::Set, _), Type::List(_)) => return Err(Stop::Opaque),
        (Data::Sequence(_, all), Type::List(element) | Type::Set(element)) => {
            (all, all.items.iter().map(|item| part(item, element)).collect())
        }
        (Data::Sequence(_, all), Type::Tuple(parts)) => {
            require(all.items.len() == parts.len(), Stop::Error)?;
            (all, all.items.iter().zip(&**parts).map(|(item, to)| part(item, to)).collect())
        }
        _ => return Err(Stop::Error),
    };
    Ok(Data::Sequence(SequenceKind::Tuple, Sequence::new(items, all.keeps_places)))
}

fn object<'p>(value: &Traced<'p>, to: &'p Type, scope: &dyn Scope<'p>) -> OrStop<Data<'p>> {
    let (Data::Map(_, map), Type::Object(declared)) = (&value.data, to) else {
        return Err(Stop::Error);
    };
    scope.budget().spend(declared.len())?;
    let members = declared.iter().map(|(name, member)| {
        let given = match map.get(name) {
            Some(given) => given,
            None if member.is_optional => {
                Traced::from(Data::Null).typed(Ty::Dynamic).chosen_by(&value.trace)
            }
            None => return Err(Stop::Error),
        };
        Ok((name.clone(), given.each_option(|given| attribute(given, member, scope))))
    });
    Ok(Traced::map(MapKind::Object, members.collect::<OrStop<_>>()?, Trace::default()).data)
}

fn attribute<'p>(given: Traced<'p>, member: &'p Member, scope: &dyn Scope<'p>) -> Traced<'p> {
    let default = |expr| conform(evaluate(expr, scope), &member.of, scope);
    match (&given.data, &member.default) {
        (Data::Null, Some(expr)) => default(expr).chosen_by(&given.trace),
        (Data::Opaque, Some(expr)) => {
            let given = completed(given, &member.of, scope);
            Traced::opaque(Trace::computed([given.trace, default(expr).whole()]))
        }
        _ => completed(given, &member.of, scope),
    }
}
