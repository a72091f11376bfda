//! Sequences and maps. What is learnt of one is kept with it, so that each reader pays only once.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use compact_str::CompactString;

use super::limits::{BYTES_PER_STEP, MAX_KEY_BYTES, MAX_NESTING, MAX_WEIGHT, descend};
use super::number::Number;
use super::stop::{OrStop, Stop, require};
use super::value::{
    CollectionSummary, Data, LazyMembers, Map, MapKind, MemberMap, Sequence, SequenceKind, Traced,
};
use crate::eval::Cutoff;
use crate::eval::trace::{Holds, Trace};
use crate::plan::Value;

/// Only what reads one of these can be known after apply.
const MAY_BE_UNKNOWN: Holds =
    Holds::RESOURCE.and(Holds::CHANGE).and(Holds::VOLATILE).and(Holds::HIDDEN);

/// The weight of a map with a key that is too long, and of whatever holds that.
const HAS_LONG_KEY: usize = usize::MAX;
/// A map of more members than this is worked out only as far as it is asked for.
pub(super) const FEW_MEMBERS: usize = 64;

/// Unlike `get_or_init`, this allows `work` to come back to the same cell.
pub(super) fn once<T>(cell: &OnceCell<T>, work: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let result = work();
        cell.get_or_init(|| result)
    })
}

impl<'p> CollectionSummary<'p> {
    fn of<'a>(parts: impl IntoIterator<Item = &'a Traced<'p>>) -> Self
    where
        'p: 'a,
    {
        let mut summary = Self { nesting: 1, weight: 1, ..Self::default() };
        for part in parts {
            summary.nesting = summary.nesting.max(part.nesting() + 1);
            summary.weight = summary.weight.saturating_add(part.weight());
        }
        summary
    }
}

impl<'p> Sequence<'p> {
    pub(super) fn new(items: Vec<Traced<'p>>, keeps_places: bool) -> Rc<Self> {
        Rc::new(Self {
            summary: CollectionSummary::of(&items),
            items,
            keeps_places,
            positions: OnceCell::new(),
        })
    }

    /// Their traces lack the sequence's own.
    pub fn items(&self) -> &[Traced<'p>] {
        &self.items
    }
}

impl<'p> Map<'p> {
    /// Its trace lacks the map's own.
    pub fn get(&self, name: &str) -> Option<Traced<'p>> {
        match (self.listing.get(), &self.lazy) {
            (Some(Some(listing)), _) => listing.get(name).cloned(),
            (_, lazy) => lazy.as_ref()?.get(name),
        }
    }

    /// Works out every member. Their traces lack the map's own.
    pub fn all(&self) -> Option<&BTreeMap<CompactString, Traced<'p>>> {
        once(&self.listing, || self.lazy.as_ref()?.all()).as_ref()
    }

    pub(super) fn listing(&self) -> OrStop<&MemberMap<'p>> {
        self.all().ok_or(Stop::Opaque)
    }

    /// As [`Map::all`], unless that would run a module's outputs or go through whole resources.
    pub(super) fn listing_if_cheap(&self) -> Option<&MemberMap<'p>> {
        let is_data = |contents: Trace| !contents.holds(Holds::RESOURCE.and(Holds::HIDDEN));
        let is_cheap = self.lazy.as_ref().is_none_or(|lazy| lazy.contents().is_some_and(is_data));
        is_cheap.then(|| self.all())?
    }

    pub(super) fn len(&self) -> OrStop<usize> {
        let count = self
            .lazy
            .as_ref()
            .filter(|_| self.listing.get().is_none())
            .and_then(|lazy| lazy.count());
        count.map_or_else(|| Ok(self.listing()?.len()), Ok)
    }

    pub(super) fn is_lazy(&self) -> bool {
        self.lazy.is_some()
    }
}

impl<'p> Traced<'p> {
    /// Every part of it has the same trace.
    pub fn constant(value: &Value, trace: &Trace<'p>) -> Self {
        let data = match value {
            Value::Null => Data::Null,
            Value::Bool(flag) => Data::Bool(*flag),
            Value::Number(text) => Number::parse(text).map_or(Data::Opaque, Data::Number),
            Value::String(text) => Data::string(text),
            Value::List(items) => {
                let items = items.iter().map(|item| Self::constant(item, trace)).collect();
                let contents = Some(trace.clone());
                return Self::sequence(SequenceKind::Unstated, items, trace.clone(), contents);
            }
            Value::Object(members) => {
                let members =
                    members.iter().map(|(name, part)| (name.into(), Self::constant(part, trace)));
                return Self::map(MapKind::Unstated, members.collect(), trace.clone());
            }
            Value::Unknown => Data::Unknown,
            Value::Sensitive(inner) => return Self::constant(inner, trace),
            Value::Withheld(_) => Data::Opaque,
        };
        Self::new(data, trace.clone())
    }

    /// `contents` stands for the traces of all the items, and saves gathering them.
    pub fn sequence(
        kind: SequenceKind,
        items: Vec<Self>,
        shape: Trace<'p>,
        contents: Option<Trace<'p>>,
    ) -> Self {
        let sequence = Sequence::new(items, kind == SequenceKind::Counted);
        if let Some(contents) = contents {
            sequence.summary.contents.get_or_init(|| contents);
        }
        Self::new(Data::Sequence(kind, sequence), shape)
    }

    pub fn map(kind: MapKind, members: BTreeMap<CompactString, Self>, shape: Trace<'p>) -> Self {
        let mut summary = CollectionSummary::of(members.values());
        if members.keys().any(|name| !Cutoff::KeyBytes.admits(name.len(), MAX_KEY_BYTES)) {
            summary.weight = HAS_LONG_KEY;
        }
        let map = Map { lazy: None, listing: Some(members).into(), summary };
        Self::new(Data::Map(kind, Rc::new(map)), shape)
    }

    pub fn lazy_map(kind: MapKind, members: impl LazyMembers<'p> + 'p, shape: Trace<'p>) -> Self {
        Self::new(Self::view(kind, Box::new(members), &[]), shape)
    }

    /// A lazy map that holds on to other values.
    pub(super) fn view(
        kind: MapKind,
        lazy: Box<dyn LazyMembers<'p> + 'p>,
        of: &[Self],
    ) -> Data<'p> {
        let map =
            Map { lazy: Some(lazy), listing: OnceCell::new(), summary: CollectionSummary::of(of) };
        Data::Map(kind, Rc::new(map))
    }

    /// What any part of it is read from. Asking again, of any clone, costs nothing.
    pub fn whole(&self) -> Trace<'p> {
        match self.contents() {
            contents if contents.step().is_none() => self.trace.clone(),
            contents => Trace::computed([self.trace.clone(), contents.member_of(&self.trace)]),
        }
    }

    /// As a `count` or a `for_each`: what decides which instances it gives.
    pub fn deciding(&self) -> Trace<'p> {
        if matches!(self.data, Data::Map(..)) { self.trace.clone() } else { self.whole() }
    }

    /// What its elements are read from.
    pub(super) fn contents(&self) -> Trace<'p> {
        let gather = || match &self.data {
            Data::Map(_, map) => match map.lazy.as_ref().and_then(|lazy| lazy.contents()) {
                Some(contents) => Ok(contents),
                None => Ok(wholes(map.listing()?.values())),
            },
            Data::Sequence(_, all) => Ok(wholes(&all.items)),
            // The trace of a `OneOf` covers its options already.
            _ => Ok(Trace::default()),
        };
        self.summary().map_or_else(Trace::default, |summary| {
            once(&summary.contents, || descend(gather).unwrap_or_else(|_| Trace::hidden())).clone()
        })
    }

    /// Stops if any part of it is unknown, or may be.
    pub(super) fn known(&self) -> OrStop<()> {
        match &self.data {
            Data::Sequence(_, all) => {
                *once(&all.summary.known, || all_known(&mut all.items.iter()))
            }
            Data::Map(_, map) => *once(&map.summary.known, || {
                match map.lazy.as_ref().and_then(|lazy| lazy.are_known()) {
                    Some(are_known) => require(are_known, Stop::Opaque),
                    None => all_known(&mut map.listing()?.values()),
                }
            }),
            Data::OneOf(options) => all_known(&mut options.items.iter()).or(Err(Stop::Opaque)),
            Data::OrText(_) => Ok(()),
            Data::Opaque => require(!self.trace.holds(MAY_BE_UNKNOWN), Stop::Opaque),
            _ => self.present().map(drop),
        }
    }

    pub(super) fn summary(&self) -> Option<&CollectionSummary<'p>> {
        match &self.data {
            Data::Sequence(_, all) | Data::OneOf(all) => Some(&all.summary),
            Data::Map(_, map) => Some(&map.summary),
            _ => None,
        }
    }

    pub(super) fn nesting(&self) -> usize {
        self.summary().map_or(0, |summary| summary.nesting)
    }

    pub(super) fn weight(&self) -> usize {
        match &self.data {
            Data::String(text) => 1 + text.len() / BYTES_PER_STEP,
            _ => self.summary().map_or(1, |summary| summary.weight),
        }
    }

    /// Opaque if it is too deep or too large.
    pub(super) fn bounded(self) -> Self {
        // A key that is too long has been noted as such.
        let fits = self.weight() != HAS_LONG_KEY
            && Cutoff::ValueNesting.admits(self.nesting(), MAX_NESTING)
            && Cutoff::ValueParts.admits(self.weight(), MAX_WEIGHT);
        if fits { self } else { Self::stopped(Stop::Limit, self.whole()) }
    }
}

/// One part that is surely unknown settles it, whatever the others are.
fn all_known(parts: &mut dyn Iterator<Item = &Traced>) -> OrStop<()> {
    descend(|| {
        let mut result = Ok(());
        for part in parts {
            match part.known() {
                Ok(()) => {}
                Err(Stop::Unknown) => return Err(Stop::Unknown),
                Err(_) => result = Err(Stop::Opaque),
            }
        }
        result
    })
}

/// What any part of any of these is read from.
pub(super) fn wholes<'a, 'p: 'a>(values: impl IntoIterator<Item = &'a Traced<'p>>) -> Trace<'p> {
    Trace::computed(values.into_iter().map(Traced::whole))
}
