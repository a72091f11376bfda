//! Functions of lists and tuples.

use itertools::Itertools;

use super::call::{FunctionCall, list};
use super::strings::graphemes;
use crate::eval::language::collection::wholes;
use crate::eval::language::limits::descend;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::{Ty, TypeForm, convert, unify_values};
use crate::eval::language::value::{Data, SequenceKind, Traced};
use crate::eval::trace::Trace;

pub fn length<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let value = &call.arguments[0];
    let length = match &value.data {
        Data::String(_) => graphemes(&call.text(0)?)?.len(),
        Data::Unknown if value.ty == Some(Ty::Dynamic) => return Err(Stop::Unknown),
        // The length of an unknown tuple is known.
        Data::Unknown => return Err(Stop::Opaque),
        Data::Null => return Ok(Traced::new(Data::Error, call.shapes())),
        _ => value.len()?,
    };
    Ok(Traced::new(Data::count(length), call.shapes()))
}

pub fn alltrue<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    for item in call.arguments[0].parts(call.budget())? {
        if item.is_null() || !item.to_bool()? {
            return Ok(Data::Bool(false));
        }
    }
    Ok(Data::Bool(true))
}

pub fn anytrue<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let items = call.arguments[0].parts(call.budget())?;
    if items.iter().any(|item| item.to_bool() == Ok(true)) {
        return Ok(Data::Bool(true));
    }
    let is_opaque = |item: &Traced| item.present().err() == Some(Stop::Opaque);
    require(!items.iter().any(is_opaque), Stop::Opaque)?;
    call.arguments[0].known().map(|()| Data::Bool(false))
}

pub fn chunklist<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (items, shape) = (call.arguments[0].parts(call.budget())?, call.shapes());
    let size = Some(call.size(1)?).filter(|&size| size > 0).unwrap_or(usize::MAX);
    let chunks = items.chunks(size).map(|chunk| list(chunk.to_vec(), shape.clone(), || Ty::Unsure));
    Ok(list(chunks.collect(), shape, || call.arguments[0].type_of()))
}

pub fn compact<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    call.arguments[0].known()?;
    let mut items = call.arguments[0].parts(call.budget())?;
    require(items.iter().all(|item| item.present().is_ok()), Stop::Opaque)?;
    items.retain(|item| item.text().is_some_and(|text| !text.is_empty()));
    Ok(list(items, wholes(&call.arguments), || Ty::String))
}

pub fn sort<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    // Newer versions keep the length of a list with unknown elements.
    let source =
        convert(call.arguments[0].clone(), &Ty::String.within(TypeForm::List), call.budget());
    require(!source.is_error(), Stop::Error)?;
    source.known().or(Err(Stop::Opaque))?;
    let items =
        source.parts(call.budget())?.into_iter().map(|item| Ok((call.text_of(&item)?, item)));
    let items = items.collect::<OrStop<Vec<_>>>()?.into_iter();
    let sorted = items.sorted_by(|a, b| a.0.cmp(&b.0)).map(|(_, item)| item).collect();
    Ok(list(sorted, wholes(&call.arguments), || Ty::String))
}

fn kind(value: &Traced) -> OrStop<SequenceKind> {
    match value.present()? {
        Data::Sequence(SequenceKind::Counted, _) => Ok(SequenceKind::Tuple),
        Data::Sequence(kind, _) => Ok(*kind),
        _ => Err(Stop::Error),
    }
}

pub fn concat<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let kinds: Vec<_> = call.arguments.iter().map(kind).try_collect()?;
    require(!kinds.contains(&SequenceKind::Set), Stop::Error)?;
    let (kind, element) = if kinds.contains(&SequenceKind::Tuple) {
        (SequenceKind::Tuple, Ty::Dynamic)
    } else if kinds.contains(&SequenceKind::Unstated) {
        (SequenceKind::Unstated, element_if_lists(call))
    } else {
        match unify_values(&call.arguments, call.budget()) {
            Ok(common) => (SequenceKind::List, common.element()),
            Err(Stop::Error) => (SequenceKind::Tuple, Ty::Dynamic),
            Err(stop) => return Err(stop),
        }
    };
    let mut items = Vec::new();
    for argument in &call.arguments {
        let parts = argument.parts(call.budget())?.into_iter();
        items.extend(parts.map(|part| convert(part, &element, call.budget())));
    }
    require(!items.iter().any(Traced::is_error), Stop::Opaque)?;
    let is_mixed = kind == SequenceKind::List && element.has_dynamic() && !items.is_empty();
    require(!is_mixed, Stop::Opaque)?;
    Ok(Traced::sequence(kind, items, call.shapes(), None).with_elements_of(|| element))
}

/// Lists are unified and tuples are not, which makes no difference if their elements are alike.
fn element_if_lists(call: &FunctionCall) -> Ty {
    let mut types = call.arguments.iter().flat_map(|argument| match argument.items() {
        Ok([]) | Err(_) => vec![argument.type_of().element()],
        Ok(items) => items.iter().map(Traced::type_of).collect(),
    });
    if types.all_equal_value().is_ok_and(|ty| ty != Ty::Unsure) { Ty::Dynamic } else { Ty::Unsure }
}

pub fn flatten<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (mut items, mut shape) = (Vec::new(), Vec::new());
    // With anything unknown within, Terraform does not check that it is a sequence.
    require(call.arguments[0].items().is_ok() || call.arguments[0].known().is_ok(), Stop::Opaque)?;
    flatten_into(&call.arguments[0], call, &mut items, &mut shape)?;
    Ok(Traced::sequence(SequenceKind::Tuple, items, Trace::computed(shape), None))
}

fn flatten_into<'p>(
    sequence: &Traced<'p>,
    call: &FunctionCall,
    items: &mut Vec<Traced<'p>>,
    shape: &mut Vec<Trace<'p>>,
) -> OrStop<()> {
    shape.push(sequence.trace.clone());
    for part in sequence.parts(call.budget())? {
        match &part.data {
            Data::Sequence(..) => descend(|| flatten_into(&part, call, items, shape))?,
            Data::Unknown if part.ty == Some(Ty::Dynamic) => return Err(Stop::Unknown),
            Data::Unknown if part.ty == Some(Ty::String) => items.push(part),
            Data::Unknown | Data::Opaque | Data::OneOf(_) => return Err(Stop::Opaque),
            _ => {
                // It could as well have been a sequence.
                shape.push(part.trace.clone());
                items.push(part);
            }
        }
    }
    Ok(())
}

pub fn reverse<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let source = &call.arguments[0];
    let kind = match kind(source)? {
        SequenceKind::Set => SequenceKind::List,
        kind => kind,
    };
    let items = source.parts(call.budget())?.into_iter().rev().collect();
    Ok(Traced::sequence(kind, items, call.shapes(), None)
        .with_elements_of(|| source.type_of().element()))
}

pub fn slice<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let source = &call.arguments[0];
    let kind = kind(source)?;
    let range = source.items()?.get(call.size(1)?..call.size(2)?);
    let Some(items) = range.filter(|_| kind != SequenceKind::Set) else {
        return Ok(Traced::new(Data::Error, call.shapes()));
    };
    call.budget().spend(items.len())?;
    let items = items.iter().map(|item| item.clone().member_of(&source.trace)).collect();
    Ok(Traced::sequence(kind, items, call.shapes(), None)
        .with_elements_of(|| source.type_of().element()))
}
