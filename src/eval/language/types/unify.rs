//! Finds the one type that the branches of a conditional, or the elements of a list, all become.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Compound, Ty, TypeForm};
use crate::eval::language::budget::Budget;
use crate::eval::language::limits::descend;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::value::Traced;

pub fn unify_values(values: &[Traced], budget: &Budget) -> OrStop<Ty> {
    unify(&values.iter().map(Traced::type_of).collect_vec(), budget)
}

/// Where the input does not tell a type, the types are taken to fit together.
pub fn unify(types: &[Ty], budget: &Budget) -> OrStop<Ty> {
    budget.spend(types.len())?;
    let mut seen = FxHashSet::default();
    let types = types.iter().filter(|ty| seen.insert(*ty)).cloned().collect_vec();
    match &types[..] {
        [] => return Ok(Ty::Dynamic),
        [only] => return Ok(only.clone()),
        _ => {}
    }
    if let Some(known) = budget.unified.borrow().get(&types) {
        return known.clone();
    }
    let result = descend(|| distinct(&types, budget));
    if result != Err(Stop::Limit) {
        budget.unified.borrow_mut().insert(types, result.clone());
    }
    result
}

fn distinct(types: &[Ty], budget: &Budget) -> OrStop<Ty> {
    let compounds = types.iter().filter_map(Ty::as_compound).collect_vec();
    let has = |form| compounds.iter().any(|compound| compound.form == form);
    let only = |forms: &[TypeForm]| {
        !types.iter().any(Ty::is_primitive) && compounds.iter().all(|it| forms.contains(&it.form))
    };
    let is_unstated = has(TypeForm::UnstatedSequence) || has(TypeForm::UnstatedMap);
    if is_unstated || types.contains(&Ty::Unsure) {
        let classes = types.iter().filter(|ty| ty.is_primitive() || ty.form().is_some());
        require(classes.map(|ty| ty.form().map(TypeForm::is_sequence)).all_equal(), Stop::Opaque)?;
    }
    if types.contains(&Ty::Unsure) {
        return Ok(if types.contains(&Ty::String) { Ty::String } else { Ty::Unsure });
    }
    if is_unstated {
        return Ok(beside_empty(types).unwrap_or(Ty::Unsure));
    }
    let alike = compounds.first().is_some_and(|first| only(&[first.form]));
    if types.contains(&Ty::Dynamic) && alike {
        return Ok(Ty::Dynamic);
    }
    if alike {
        return of_one_form(&compounds, budget);
    }
    for (written, general) in [(TypeForm::Tuple, TypeForm::List), (TypeForm::Object, TypeForm::Map)]
    {
        if has(general) && only(&[written, general]) {
            require(!types.contains(&Ty::Dynamic), Stop::Opaque)?;
            return generalised(&compounds, written, general, budget);
        }
    }
    require(!has(TypeForm::Object) || !has(TypeForm::Tuple), Stop::Error)?;
    preferred(types, budget)
}

/// Whichever kind it is, `[]` or `{}` changes nothing in a collection whose elements are alike.
fn beside_empty(types: &[Ty]) -> Option<Ty> {
    let is_empty = |it: &Compound| {
        it.parts.is_empty() && matches!(it.form, TypeForm::Tuple | TypeForm::Object)
    };
    let other =
        types.iter().filter(|ty| !ty.as_compound().is_some_and(is_empty)).exactly_one().ok()?;
    let parts = &other.as_compound()?.parts;
    (parts.iter().all_equal() && !parts.contains(&Ty::Unsure)).then(|| other.clone())
}

fn of_one_form(all: &[&Compound], budget: &Budget) -> OrStop<Ty> {
    let first = all[0];
    let is_parallel =
        all.iter().all(|it| it.parts.len() == first.parts.len() && it.names == first.names);
    if !is_parallel {
        let general = if first.form == TypeForm::Tuple { TypeForm::List } else { TypeForm::Map };
        return collection_of(all, general, budget);
    }
    let across =
        |at: usize| unify(&all.iter().map(|it| it.parts[at].clone()).collect_vec(), budget);
    let parts = (0..first.parts.len()).map(across).collect::<OrStop<_>>()?;
    let result = Ty::compound(first.form, first.names.clone(), parts);
    require(all_convert(all, &result, budget)?, Stop::Opaque).map(|()| result)
}

fn collection_of(all: &[&Compound], form: TypeForm, budget: &Budget) -> OrStop<Ty> {
    let parts = all.iter().flat_map(|compound| &compound.parts).cloned().collect_vec();
    let result = unify(&parts, budget)?.within(form);
    require(all_convert(all, &result, budget)?, Stop::Error).map(|()| result)
}

/// Tuples among lists, or objects among maps: they become one of those first.
fn generalised(
    all: &[&Compound],
    written: TypeForm,
    general: TypeForm,
    budget: &Budget,
) -> OrStop<Ty> {
    let (loose, rest): (Vec<&Compound>, Vec<_>) = all.iter().partition(|it| it.form == written);
    let mut elements = rest.iter().map(|compound| compound.parts[0].clone()).collect_vec();
    // If they do not fit, Terraform goes on to try each type as it is.
    let unsure = |stop| if stop == Stop::Error { Stop::Opaque } else { stop };
    if loose.iter().any(|compound| !compound.parts.is_empty()) {
        elements.push(collection_of(&loose, general, budget).map_err(unsure)?.element());
    }
    let result = unify(&elements, budget).map_err(unsure)?.within(general);
    require(all_convert(all, &result, budget)?, Stop::Opaque).map(|()| result)
}

/// The most general of the types themselves that all the others convert to.
fn preferred(types: &[Ty], budget: &Budget) -> OrStop<Ty> {
    let rank = |ty: &Ty| match (ty, ty.form()) {
        (Ty::String, _) | (_, Some(TypeForm::List | TypeForm::Map)) => 0,
        (Ty::Dynamic, _) => 3,
        (_, Some(TypeForm::Set)) => 2,
        _ => 1,
    };
    for wanted in 0..=3 {
        let mut fitting = Vec::new();
        for candidate in types.iter().filter(|ty| rank(ty) == wanted) {
            if all(types.iter().map(|ty| converts(ty, candidate, budget)))? {
                fitting.push(candidate);
            }
        }
        match fitting[..] {
            [] => {}
            [only] => return Ok(only.clone()),
            _ => return Err(Stop::Opaque),
        }
    }
    Err(Stop::Error)
}

fn all(answers: impl Iterator<Item = OrStop<bool>>) -> OrStop<bool> {
    answers.process_results(|mut answers| answers.all(|answer| answer))
}

fn all_convert(from: &[&Compound], to: &Ty, budget: &Budget) -> OrStop<bool> {
    let to = to.as_compound().ok_or(Stop::Limit)?;
    all(from.iter().map(|from| compound_converts(from, to, budget)))
}

/// Whether some values of one type convert to the other.
pub fn converts(from: &Ty, to: &Ty, budget: &Budget) -> OrStop<bool> {
    budget.spend(1)?;
    Ok(match (from, to) {
        _ if from == to => true,
        (Ty::Dynamic | Ty::Unsure, _) | (_, Ty::Dynamic | Ty::Unsure) => true,
        (Ty::Compound(from), Ty::Compound(to)) => descend(|| compound_converts(from, to, budget))?,
        (Ty::String, other) | (other, Ty::String) => other.is_primitive(),
        _ => false,
    })
}

fn compound_converts(from: &Compound, to: &Compound, budget: &Budget) -> OrStop<bool> {
    let converts = |from, to| converts(from, to, budget);
    match (from.form, to.form) {
        (TypeForm::UnstatedSequence | TypeForm::UnstatedMap, _)
        | (_, TypeForm::UnstatedSequence | TypeForm::UnstatedMap) => {
            Ok(from.form.is_sequence() == to.form.is_sequence())
        }
        (TypeForm::Tuple, TypeForm::List | TypeForm::Set) | (TypeForm::Object, TypeForm::Map)
            if to.parts[0] == Ty::Dynamic =>
        {
            match unify(&from.parts, budget) {
                Ok(Ty::Dynamic) if from.form == TypeForm::Tuple => {
                    Ok(from.parts.iter().all(|part| *part == Ty::Dynamic))
                }
                Err(Stop::Error) => Ok(false),
                other => other.map(|_| true),
            }
        }
        (TypeForm::Tuple | TypeForm::List | TypeForm::Set, TypeForm::List | TypeForm::Set)
        | (TypeForm::Object | TypeForm::Map, TypeForm::Map) => {
            all(from.parts.iter().map(|part| converts(part, &to.parts[0])))
        }
        (TypeForm::Tuple, TypeForm::Tuple) if from.parts.len() == to.parts.len() => {
            all(from.parts.iter().zip(&to.parts).map(|(from, to)| converts(from, to)))
        }
        (TypeForm::Map, TypeForm::Object) => {
            all(to.parts.iter().map(|part| converts(&from.parts[0], part)))
        }
        (TypeForm::Object, TypeForm::Object) => all(to
            .names
            .iter()
            .zip(&to.parts)
            .map(|(name, to)| from.part(name).map_or(Ok(false), |from| converts(from, to)))),
        _ => Ok(false),
    }
}
