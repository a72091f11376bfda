//! Functions that compare elements.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::call::{FunctionCall, list};
use crate::eval::language::collection::wholes;
use crate::eval::language::equality::equal;
use crate::eval::language::json;
use crate::eval::language::sets::arrange;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::{Ty, TypeForm, convert, unify, unify_values};
use crate::eval::language::value::{Data, SequenceKind, Traced};
use crate::eval::trace::Trace;

pub fn contains<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (list, wanted) = (&call.arguments[0], &call.arguments[1]);
    // Only newer versions take a null.
    require(!wanted.is_null(), Stop::Opaque)?;
    wanted.present()?;
    let Data::Sequence(_, all) = &list.data else { return Err(Stop::Error) };
    let position = match wanted.summary() {
        None => all.any_position_of(&wanted.data)?,
        Some(_) => search(call)?,
    };
    let reads = match position {
        Some(at) => {
            wholes([&all.items[at].clone().member_of(&list.trace).chosen_by(&list.trace), wanted])
        }
        None => wholes(&call.arguments),
    };
    Ok(Traced::new(Data::Bool(position.is_some()), reads))
}

pub fn index<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let position = match (&call.arguments[0].data, &call.arguments[1]) {
        (Data::Sequence(SequenceKind::Set, _), _) => None,
        (Data::Sequence(_, all), wanted) if wanted.summary().is_none() => {
            all.position_of(&wanted.data)?
        }
        _ => search(call)?,
    };
    position.map(Data::count).ok_or(Stop::Error)
}

/// Where the first argument has the second.
fn search(call: &FunctionCall) -> OrStop<Option<usize>> {
    for (position, item) in call.arguments[0].items()?.iter().enumerate() {
        call.budget().spend(1)?;
        if equal(item, &call.arguments[1], call.budget())? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

/// Tells apart values of one type.
fn identities(items: &[Traced], call: &FunctionCall) -> OrStop<Vec<String>> {
    items.iter().map(|item| json::encode(item, call.budget())).collect()
}

pub fn distinct<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let source = &call.arguments[0];
    source.known()?;
    let (items, mut seen) = (source.parts(call.budget())?, BTreeSet::new());
    let identified = identities(&items, call)?.into_iter().zip(items);
    let kept = identified.filter_map(|(identity, item)| seen.insert(identity).then_some(item));
    Ok(list(kept.collect(), wholes([source]), || source.type_of().element()))
}

pub fn matchkeys<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let values = &call.arguments[0];
    call.arguments.iter().try_for_each(Traced::known).or(Err(Stop::Opaque))?;
    let common = unify_values(&call.arguments[1..], call.budget())?;
    let keys = |position: usize| {
        let converted = convert(call.arguments[position].clone(), &common, call.budget());
        identities(converted.items().or(Err(Stop::Opaque))?, call)
    };
    let (keys, wanted) = (keys(1)?, BTreeSet::from_iter(keys(2)?));
    require(keys.len() == values.len()?, Stop::Error)?;
    let pairs = keys.iter().zip(values.parts(call.budget())?);
    let kept = pairs.filter(|(key, _)| wanted.contains(*key)).map(|(_, value)| value);
    let shape = Trace::computed([values.trace.clone(), wholes(&call.arguments[1..])]);
    Ok(list(kept.collect(), shape, || values.type_of().element()))
}

/// The elements of each set, converted to one type, and that type.
fn unified<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<(Vec<Vec<Traced<'p>>>, Ty)> {
    call.arguments.iter().try_for_each(Traced::known).or(Err(Stop::Opaque))?;
    let elements = call.arguments.iter().map(|set| (set.len(), set.type_of().element()));
    let types = elements.filter(|it| *it != (Ok(0), Ty::Dynamic)).map(|(_, ty)| ty).collect_vec();
    let common = unify(&types, call.budget())?;
    require(!common.has_dynamic() || types.iter().all_equal(), Stop::Opaque)?;
    let converted = |set: &Traced<'p>| {
        let parts = set.parts(call.budget())?.into_iter();
        let parts = parts.map(|part| convert(part, &common, call.budget())).collect_vec();
        require(!parts.iter().any(Traced::is_error), Stop::Opaque).map(|()| parts)
    };
    Ok((call.arguments.iter().map(converted).try_collect()?, common))
}

pub fn set<'p>(
    items: Vec<Traced<'p>>,
    element: Ty,
    call: &FunctionCall<'_, 'p>,
) -> OrStop<Traced<'p>> {
    let items = arrange(items, call.budget())?;
    let set = Traced::sequence(SequenceKind::Set, items, wholes(&call.arguments), None);
    Ok(set.with_elements_of(|| element))
}

pub fn union<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (sets, element) = unified(call)?;
    set(sets.concat(), element, call)
}

pub fn intersection<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    filtered(call, true)
}

pub fn difference<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    filtered(call, false)
}

/// The elements of the first set that each other one has, or lacks.
fn filtered<'p>(call: &FunctionCall<'_, 'p>, keeps_shared: bool) -> OrStop<Traced<'p>> {
    let (mut sets, element) = unified(call)?;
    let first = sets.remove(0);
    let mut kept = identities(&first, call)?.into_iter().zip(first).collect_vec();
    for other in sets {
        let other = BTreeSet::from_iter(identities(&other, call)?);
        kept.retain(|(identity, _)| other.contains(identity) == keeps_shared);
    }
    set(kept.into_iter().map(|(_, item)| item).collect(), element, call)
}

pub fn product<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (mut factors, mut types, mut is_set) = (Vec::new(), Vec::new(), false);
    call.arguments.iter().try_for_each(|it| it.present().map(drop)).or(Err(Stop::Opaque))?;
    for argument in &call.arguments {
        let Data::Sequence(kind, all) = &argument.data else { return Err(Stop::Error) };
        is_set |= *kind == SequenceKind::Set;
        let common = unify_values(&all.items, call.budget())?;
        require(!common.has_dynamic() || all.items.is_empty(), Stop::Opaque)?;
        let factor = convert(argument.clone(), &Ty::Dynamic.within(TypeForm::List), call.budget());
        types.push(factor.type_of().element());
        factors.push(factor.parts(call.budget()).or(Err(Stop::Opaque))?);
    }
    call.budget().spend(factors.iter().map(Vec::len).fold(factors.len(), usize::saturating_mul))?;
    let tuple = |items| Traced::sequence(SequenceKind::Tuple, items, Trace::default(), None);
    let tuples = factors.into_iter().multi_cartesian_product().map(tuple).collect();
    let element = Ty::compound(TypeForm::Tuple, Vec::new(), types);
    if is_set { set(tuples, element, call) } else { Ok(list(tuples, call.shapes(), || element)) }
}
