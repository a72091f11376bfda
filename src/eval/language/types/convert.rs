//! Converts a value to a type. Every part keeps its trace.

use itertools::Itertools;

use super::blur::blur;
use super::remembered::remembered;
use super::ty::Target;
use super::unify::{converts, unify_values};
use super::{Compound, Ty, TypeForm};
use crate::eval::language::budget::Budget;
use crate::eval::language::sets;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::value::{Data, MapKind, Sequence, SequenceKind, Traced};
use crate::eval::trace::Trace;

pub fn convert<'p>(value: Traced<'p>, to: &Ty, budget: &Budget) -> Traced<'p> {
    if *to == Ty::Dynamic {
        return value;
    }
    value.each_option(|value| {
        one(&value, to, budget).unwrap_or_else(|stop| match Traced::stopped(stop, value.whole()) {
            opaque if stop == Stop::Opaque && !to.has_dynamic() => opaque.typed(to.clone()),
            other => other,
        })
    })
}

fn one<'p>(value: &Traced<'p>, to: &Ty, budget: &Budget) -> OrStop<Traced<'p>> {
    let data = match (&value.data, to) {
        (Data::Error, _) => return Ok(value.clone()),
        (Data::Null | Data::Unknown | Data::Opaque, _) => return absent(value, to, budget),
        (_, Ty::Unsure) => return blur(value),
        (_, Ty::String) => Data::String(value.to_text()?),
        (_, Ty::Number) => Data::Number(value.to_number()?),
        (_, Ty::Bool) => Data::Bool(value.to_bool()?),
        (Data::Sequence(..) | Data::Map(..), Ty::Compound(compound)) => {
            let is_unstated =
                matches!(compound.form, TypeForm::UnstatedSequence | TypeForm::UnstatedMap);
            if (is_unstated || to.is_sure()) && value.type_of() == *to {
                return Ok(value.clone());
            }
            if is_unstated {
                return blur(value);
            }
            let work = || collection(value, compound, budget);
            let data = remembered(value, Target::Type(to.clone()), work)?;
            let converted = Traced::new(data, value.trace.clone());
            // In a set, the elements' values decide their places.
            let is_set = compound.form == TypeForm::Set;
            return Ok(if is_set { converted.shaped_by(value.whole()) } else { converted });
        }
        _ => return Err(Stop::Error),
    };
    Ok(Traced::new(data, value.trace.clone()))
}

/// A value of which there is only the type.
fn absent<'p>(value: &Traced<'p>, to: &Ty, budget: &Budget) -> OrStop<Traced<'p>> {
    let from = value.type_of();
    // Only the type of a null is beyond doubt, and a missing attribute may be optional.
    if !converts(&from, to, budget)? {
        return Err(if value.is_null() && from.is_primitive() {
            Stop::Error
        } else {
            Stop::Opaque
        });
    }
    Ok(value.clone().typed(filled(to, &from)))
}

/// The target, with what the source says in place of `any`.
fn filled(to: &Ty, from: &Ty) -> Ty {
    match (to, to.form()) {
        _ if !to.has_dynamic() || *from == Ty::Dynamic || from == to => to.clone(),
        (Ty::Dynamic, _) => from.clone(),
        (_, Some(form @ (TypeForm::List | TypeForm::Set | TypeForm::Map))) => {
            filled(&to.element(), &from.element()).within(form)
        }
        _ => Ty::Unsure,
    }
}

fn collection<'p>(value: &Traced<'p>, to: &Compound, budget: &Budget) -> OrStop<Data<'p>> {
    let converted = match (&value.data, to.form) {
        (Data::Sequence(_, all), TypeForm::List) => {
            let items = elements(all.items.clone(), value, to, budget)?;
            Data::Sequence(SequenceKind::List, Sequence::new(items, all.keeps_places)).into()
        }
        (Data::Sequence(_, all), TypeForm::Set) => {
            let items = sets::arrange(elements(all.items.clone(), value, to, budget)?, budget)?;
            Traced::sequence(SequenceKind::Set, items, Trace::default(), None)
        }
        (Data::Sequence(kind, all), TypeForm::Tuple) => {
            let is_tuple = !matches!(kind, SequenceKind::List | SequenceKind::Set);
            require(is_tuple && all.items.len() == to.parts.len(), Stop::Error)?;
            let items =
                all.items.iter().zip(&to.parts).map(|(item, to)| part(item.clone(), to, budget));
            let items = Sequence::new(items.try_collect()?, all.keeps_places);
            Data::Sequence(SequenceKind::Tuple, items).into()
        }
        (Data::Map(_, map), TypeForm::Map) => {
            let members = map.listing()?;
            let values = elements(members.values().cloned().collect(), value, to, budget)?;
            Traced::map(
                MapKind::Map,
                members.keys().cloned().zip(values).collect(),
                Trace::default(),
            )
        }
        (Data::Map(_, map), TypeForm::Object) => {
            let members = to.names.iter().zip(&to.parts).map(|(name, to)| {
                Ok((name.clone(), part(map.get(name).ok_or(Stop::Error)?, to, budget)?))
            });
            Traced::map(MapKind::Object, members.collect::<OrStop<_>>()?, Trace::default())
        }
        _ => return Err(Stop::Error),
    };
    let element = || match value.type_of() {
        from if matches!(from.form(), Some(TypeForm::Tuple | TypeForm::Object)) => {
            to.parts[0].clone()
        }
        from if to.parts[0] == Ty::Dynamic => from.element(),
        _ => to.parts[0].clone(),
    };
    Ok(converted.with_elements_of(element).data)
}

fn part<'p>(value: Traced<'p>, to: &Ty, budget: &Budget) -> OrStop<Traced<'p>> {
    budget.spend(1)?;
    let converted = convert(value, to, budget);
    require(!converted.is_error(), Stop::Error).map(|()| converted)
}

/// Converts the elements of `source` for a list, set or map, in which all have one type.
fn elements<'p>(
    items: Vec<Traced<'p>>,
    source: &Traced<'p>,
    to: &Compound,
    budget: &Budget,
) -> OrStop<Vec<Traced<'p>>> {
    let all_to = |items: Vec<_>, to: &Ty| -> OrStop<Vec<_>> {
        items.into_iter().map(|item| part(item, to, budget)).collect()
    };
    let element = &to.parts[0];
    let is_uniform = matches!(
        source.data,
        Data::Sequence(SequenceKind::List | SequenceKind::Set, _) | Data::Map(MapKind::Map, _)
    );
    if is_uniform && items.is_empty() {
        require(converts(&source.type_of().element(), element, budget)?, Stop::Opaque)?;
    }
    let items = all_to(items, element)?;
    if !element.has_dynamic() || items.len() < 2 || is_uniform && *element == Ty::Dynamic {
        return Ok(items);
    }
    // Terraform does not unify the elements of a set a second time.
    let is_unified = *element == Ty::Dynamic || to.form != TypeForm::Set;
    let items = if is_unified {
        let common = unify_values(&items, budget)?;
        let is_mixed = common == Ty::Dynamic && items.iter().any(|it| it.type_of() != Ty::Dynamic);
        require(!is_mixed || to.form == TypeForm::Map, Stop::Error)?;
        all_to(items, &common)?
    } else {
        items
    };
    let types = items.iter().map(Traced::type_of).filter(|ty| *ty != Ty::Dynamic);
    require(types.filter(|ty| ty.is_sure() || !is_unified).all_equal(), Stop::Opaque)?;
    let shared = Ty::shared_by(&items);
    let settle = |item: Traced<'p>| match item.ty {
        Some(Ty::Dynamic) => item.typed(shared.clone()),
        _ => item,
    };
    Ok(items.into_iter().map(settle).collect())
}
