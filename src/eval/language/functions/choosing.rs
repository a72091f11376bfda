//! Functions that pass on one value as it is.

use super::call::FunctionCall;
use crate::eval::cutoff::Cutoff;
use crate::eval::language::options::MAX_OPTIONS;
use crate::eval::language::scope::both;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::{Ty, TypeForm, convert, unify_values};
use crate::eval::language::value::{Data, MapKind, SequenceKind, Traced};
use crate::eval::trace::Trace;

pub fn converted<'p>(call: &FunctionCall<'_, 'p>, to: Ty) -> OrStop<Traced<'p>> {
    let result = convert(call.arguments[0].clone(), &to, call.budget());
    Ok(if result.present().is_err() { Traced { ty: None, ..result } } else { result })
}

pub fn coalesce<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let common = unify_values(&call.arguments, call.budget())?;
    let (mut options, mut by) = (Vec::new(), Trace::default());
    for argument in &call.arguments {
        let value = convert(argument.clone(), &common, call.budget());
        match &value.data {
            Data::Null => {}
            Data::String(text) if text.is_empty() => require(common != Ty::Dynamic, Stop::Opaque)?,
            Data::Error => return Err(Stop::Opaque),
            Data::Opaque => options.push(Traced::opaque(value.trace.clone()).chosen_by(&by)),
            _ => {
                options.push(Traced { ty: None, ..value }.chosen_by(&by));
                return Ok(Traced::one_of(options));
            }
        }
        by = both(&by, &value.trace);
    }
    Err(if options.is_empty() { Stop::Error } else { Stop::Opaque })
}

pub fn coalescelist<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    for argument in call.arguments.iter().take_while(|it| it.present().is_ok()) {
        let may_be_list = match (&argument.data, argument.ty.as_ref()) {
            (Data::Sequence(kind, _), _) => *kind != SequenceKind::Set,
            (Data::Null, None | Some(Ty::Unsure)) => true,
            (Data::Null, Some(ty)) => {
                matches!(
                    ty.form(),
                    Some(TypeForm::List | TypeForm::Tuple | TypeForm::UnstatedSequence)
                )
            }
            _ => false,
        };
        require(may_be_list, Stop::Error)?;
    }
    let (mut options, mut by) = (Vec::new(), Trace::default());
    for argument in &call.arguments {
        match &argument.data {
            Data::Opaque => options.push(Traced::opaque(argument.trace.clone()).chosen_by(&by)),
            Data::Null => {}
            Data::Sequence(_, all) if all.items.is_empty() => {}
            _ => {
                options.push(Traced { ty: None, ..argument.clone() }.chosen_by(&by));
                return Ok(Traced::one_of(options));
            }
        }
        by = both(&by, &argument.trace);
    }
    Err(if options.is_empty() { Stop::Error } else { Stop::Opaque })
}

/// An unknown key is looked at before the collection is.
fn refusal(key: &Traced) -> Stop {
    key.present().err().unwrap_or(Stop::Error)
}

pub fn element<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (list, index) = (&call.arguments[0], &call.arguments[1]);
    let Data::Sequence(kind, all) = &list.data else { return Err(refusal(index)) };
    if *kind == SequenceKind::Set || all.items.is_empty() {
        return Ok(Traced::stopped(refusal(index), call.shapes()));
    }
    let position = match index.present().and_then(|_| call.integer(1)) {
        // Only newer versions count from the end.
        Ok(position @ 0..) => (position % all.items.len() as i64) as usize,
        Ok(_) | Err(Stop::Opaque) if Cutoff::Options.admits(all.items.len() + 1, MAX_OPTIONS) => {
            return Ok(Traced::any_of(list.parts(call.budget())?, &call.shapes()));
        }
        other => return Err(other.err().unwrap_or(Stop::Opaque)),
    };
    let element = list.take(all, &all.items[position]).chosen_by(&index.trace);
    // The length decides where the index wraps round.
    let may_wrap = all.keeps_places && call.integer(1)? > 0;
    Ok(if may_wrap { element.chosen_by(&list.trace) } else { element })
}

pub fn lookup<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (map, key) = (&call.arguments[0], &call.arguments[1]);
    let Data::Map(kind, _) = map.data else { return Err(refusal(key)) };
    require(key.summary().is_none(), Stop::Error)?;
    let default = call.arguments.get(2).map(|default| match kind {
        MapKind::Object => default.clone(),
        MapKind::Map => convert(default.clone(), &map.type_of().element(), call.budget()),
        MapKind::Unstated => in_either_kind(default, map, call),
    });
    require(!default.as_ref().is_some_and(Traced::is_error), Stop::Error)?;
    let member = map.index(key);
    let result = match (&member.data, default) {
        (Data::Error, Some(default)) => default.chosen_by(&member.trace),
        (Data::OneOf(_) | Data::Opaque, Some(default)) if key.text().is_none() => {
            let default = default.chosen_by(&key.trace);
            Traced::one_of(vec![member, default])
        }
        _ => member,
    };
    Ok(match (map.known(), &result.data) {
        (Ok(()), _) | (_, Data::Unknown) => result,
        // Except in the newest versions, one unknown member makes every lookup unknown.
        _ => Traced::one_of(vec![result, Traced::new(Data::Unknown, map.whole())]),
    })
}

/// A map converts the default to the type of its elements, and an object does not.
fn in_either_kind<'p>(
    default: &Traced<'p>,
    map: &Traced<'p>,
    call: &FunctionCall<'_, 'p>,
) -> Traced<'p> {
    let Data::Map(_, members) = &map.data else { return default.clone() };
    let first = members.all().and_then(|all| all.values().find(|member| !member.is_null()));
    let element = first.map_or(Ty::Unsure, Traced::type_of);
    let as_element = match convert(default.clone(), &element, call.budget()) {
        _ if default.is_null() => return default.clone().typed(Ty::Unsure),
        converted if converted.is_error() => return default.clone(),
        converted => converted,
    };
    match (&default.data, &as_element.data) {
        (Data::Number(_) | Data::Bool(_), Data::String(_) | Data::OrText(_))
        | (Data::Sequence(..) | Data::Map(..), _) => {
            convert(default.clone(), &Ty::Unsure, call.budget())
        }
        _ => Traced::one_of(vec![default.clone(), as_element]),
    }
}

pub fn one<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let list = &call.arguments[0];
    match (list.items()?, list.type_of()) {
        ([], ty) => {
            let ty = if ty.form() == Some(TypeForm::Tuple) { Ty::Dynamic } else { ty.element() };
            Ok(Traced::new(Data::Null, call.shapes()).typed(ty))
        }
        ([only], _) => Ok(only.clone().member_of(&list.trace).chosen_by(&list.trace)),
        _ => Ok(Traced::new(Data::Error, call.shapes())),
    }
}
