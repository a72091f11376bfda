//! Functions of maps and objects.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use itertools::Itertools;

use super::call::{FunctionCall, list_of_texts};
use crate::eval::language::collection::{FEW_MEMBERS, wholes};
use crate::eval::language::scope::both;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::{Ty, TypeForm, convert};
use crate::eval::language::value::{Data, LazyMembers, MapKind, MemberMap, SequenceKind, Traced};
use crate::eval::trace::Trace;

/// A member of a lazy merge is looked for in no more maps than this, side by side or nested.
const MAX_LAYERS: usize = 16;

fn listed<'p>(
    call: &FunctionCall<'_, 'p>,
) -> OrStop<(SequenceKind, Vec<(Traced<'p>, Traced<'p>)>)> {
    let map = &call.arguments[0];
    let kind = match map.present()? {
        Data::Map(MapKind::Object, _) => SequenceKind::Tuple,
        Data::Map(MapKind::Map, _) => SequenceKind::List,
        Data::Map(MapKind::Unstated, _) => SequenceKind::Unstated,
        _ => return Err(Stop::Error),
    };
    call.budget().spend(map.len()?)?;
    Ok((kind, map.entries().ok_or(Stop::Opaque)?))
}

pub fn keys<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    // The keys of an unknown object are known.
    require(!matches!(call.arguments[0].data, Data::Unknown), Stop::Opaque)?;
    let (kind, entries) = listed(call)?;
    let keys = entries.into_iter().map(|(key, _)| key).collect();
    Ok(Traced::sequence(kind, keys, call.shapes(), None).with_elements_of(|| Ty::String))
}

pub fn values<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (kind, entries) = listed(call)?;
    let values = entries.into_iter().map(|(_, value)| value).collect();
    let element = || call.arguments[0].type_of().element();
    Ok(Traced::sequence(kind, values, call.shapes(), None).with_elements_of(element))
}

pub fn zipmap<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (names, values) = (call.texts(0)?, &call.arguments[1]);
    let kind = match values.data {
        Data::Sequence(SequenceKind::List, _) => MapKind::Map,
        Data::Sequence(SequenceKind::Tuple | SequenceKind::Counted, _) => MapKind::Object,
        Data::Sequence(SequenceKind::Unstated, _) => MapKind::Unstated,
        _ => return Err(Stop::Error),
    };
    require(names.len() == values.len()?, Stop::Error)?;
    // Any key may move or override a member.
    let by = Trace::computed([call.arguments[0].whole(), values.trace.clone()]);
    let members = names.iter().map(|name| (**name).into()).zip(values.parts(call.budget())?);
    let map = Traced::map(kind, members.collect(), Trace::default()).chosen_by(&by);
    Ok(map.with_elements_of(|| values.type_of().element()))
}

pub fn transpose<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let lists = Ty::String.within(TypeForm::List);
    let source =
        convert(call.arguments[0].clone(), &lists.clone().within(TypeForm::Map), call.budget());
    source.known()?;
    let mut transposed = BTreeMap::<CompactString, Vec<_>>::new();
    for (key, list) in source.entries().ok_or(Stop::Opaque)? {
        for item in list.items()? {
            transposed.entry((*call.text_of(item)?).into()).or_default().push(key.to_text()?);
        }
    }
    let members = transposed.into_iter().map(|(name, keys)| (name, list_of_texts(keys).into()));
    Ok(Traced::map(MapKind::Map, members.collect(), Trace::default())
        .with_elements_of(|| lists)
        .data)
}

pub fn merge<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (kind, layers) = (merged_kind(&call.arguments)?, Layers(call.arguments.clone()));
    let size = |layer: &Traced| match &layer.data {
        Data::Map(_, map) if map.is_lazy() && layer.weight() > FEW_MEMBERS => usize::MAX,
        Data::Map(_, map) => map.listing_if_cheap().map_or(usize::MAX, MemberMap::len),
        _ => 0,
    };
    let is_deep =
        layers.0.len() > MAX_LAYERS || layers.0.iter().any(|it| it.nesting() > MAX_LAYERS);
    if !is_deep && layers.0.iter().map(size).fold(0, usize::saturating_add) > FEW_MEMBERS {
        let merged =
            Traced::new(Traced::view(kind, Box::new(layers), &call.arguments), call.shapes());
        if let (MapKind::Map, Some(summary)) = (kind, merged.summary()) {
            summary.ty.get_or_init(|| call.arguments[0].type_of());
        }
        return Ok(merged);
    }
    layers.0.iter().try_for_each(|layer| call.budget().spend(layer.len().unwrap_or(0)))?;
    let merged = Traced::map(kind, layers.all().ok_or(Stop::Opaque)?, call.shapes());
    Ok(merged.with_elements_of(|| call.arguments[0].type_of().element()))
}

/// A map only if all are maps of one type.
fn merged_kind(layers: &[Traced]) -> OrStop<MapKind> {
    let is_unknown = |layer: &Traced| matches!(layer.data, Data::Unknown);
    require(!layers.iter().any(is_unknown), Stop::Unknown)?;
    layers.iter().try_for_each(|layer| layer.present().map(drop))?;
    let mut kinds = Vec::new();
    for layer in layers {
        kinds.push(match (&layer.data, layer.ty.as_ref().map(|ty| (ty, ty.form()))) {
            (Data::Map(kind, _), _) => *kind,
            (Data::Null, Some((_, Some(TypeForm::Map)))) => MapKind::Map,
            (Data::Null, Some((Ty::Dynamic, _) | (_, Some(TypeForm::Object)))) => MapKind::Object,
            (Data::Null, None | Some((Ty::Unsure, _) | (_, Some(TypeForm::UnstatedMap)))) => {
                MapKind::Unstated
            }
            // A bare null turns off the checks of what follows it.
            _ if layers.iter().any(|layer| layer.ty == Some(Ty::Dynamic)) => {
                return Err(Stop::Opaque);
            }
            _ => return Err(Stop::Error),
        });
    }
    let is_null_object =
        |layer: &Traced| layer.is_null() && layer.type_of().form() == Some(TypeForm::Object);
    require(layers.is_empty() || !layers.iter().all(is_null_object), Stop::Opaque)?;
    Ok(if kinds.is_empty() || kinds.contains(&MapKind::Object) {
        MapKind::Object
    } else if kinds.contains(&MapKind::Unstated)
        || layers.iter().any(|layer| !layer.type_of().is_sure())
    {
        MapKind::Unstated
    } else if layers.iter().map(Traced::type_of).all_equal() {
        MapKind::Map
    } else {
        MapKind::Object
    })
}

/// Maps and nulls. A member comes from the last that has it, and so reads the shape of those after.
struct Layers<'p>(Vec<Traced<'p>>);

impl<'p> LazyMembers<'p> for Layers<'p> {
    fn get(&self, name: &str) -> Option<Traced<'p>> {
        let mut later = Trace::default();
        for layer in self.0.iter().rev() {
            if let Some(Some(member)) = layer.keyed(name) {
                return Some(member.chosen_by(&later));
            }
            later = both(&later, &layer.trace);
        }
        None
    }

    fn all(&self) -> Option<MemberMap<'p>> {
        let (mut merged, mut later) = (MemberMap::new(), Trace::default());
        for layer in self.0.iter().rev() {
            if let Data::Map(_, map) = &layer.data {
                for (name, member) in map.all()? {
                    let taken = || member.clone().member_of(&layer.trace).chosen_by(&later);
                    merged.entry(name.clone()).or_insert_with(taken);
                }
            }
            later = both(&later, &layer.trace);
        }
        Some(merged)
    }

    fn contents(&self) -> Option<Trace<'p>> {
        Some(wholes(&self.0))
    }

    /// Goes through all but the largest.
    fn count(&self) -> Option<usize> {
        let maps = self.0.iter().filter_map(|layer| match &layer.data {
            Data::Map(_, map) => Some(map),
            _ => None,
        });
        let mut maps: Vec<_> =
            maps.map(|map| map.len().map(|length| (length, map))).try_collect().ok()?;
        let (length, largest) = maps.swap_remove(maps.iter().position_max_by_key(|it| it.0)?);
        let others: Vec<_> = maps.iter().map(|(_, map)| map.all()).collect::<Option<_>>()?;
        let added =
            others.into_iter().flat_map(MemberMap::keys).filter(|name| largest.get(name).is_none());
        Some(length + added.collect::<BTreeSet<_>>().len())
    }

    fn are_known(&self) -> Option<bool> {
        let are_known = self.0.iter().all(|layer| layer.known().is_ok());
        (are_known || self.count()? > FEW_MEMBERS).then_some(are_known)
    }
}
