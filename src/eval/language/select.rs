//! Takes elements out of collections.

use super::budget::Budget;
use super::collection::wholes;
use super::options::MAX_OPTIONS;
use super::stop::{OrStop, Stop};
use super::types::Ty;
use super::value::{Data, Sequence, SequenceKind, Traced};
use crate::eval::cutoff::Cutoff;
use crate::eval::trace::Trace;
use crate::plan::Key;

impl<'p> Traced<'p> {
    /// `self[key]`, for a constant key. An error if there is no such element.
    pub fn select(&self, key: &Key) -> Self {
        match key {
            Key::Index(index) => self.index(&Data::count(*index).into()),
            Key::Name(name) => self.index(&Data::string(name).into()),
        }
    }

    /// The keys and elements, in the order of a `for`. A set's elements are their own keys.
    /// `None` if it is no collection, or they cannot be listed.
    pub fn entries(&self) -> Option<Vec<(Self, Self)>> {
        let key = |data| Self::new(data, Trace::computed([self.trace.clone()]));
        match &self.data {
            Data::Sequence(kind, all) => {
                let entry = |(index, item)| match (kind, self.take(all, item)) {
                    (SequenceKind::Set, item) => (item.clone(), item),
                    (_, item) => (key(Data::count(index)), item),
                };
                Some(all.items.iter().enumerate().map(entry).collect())
            }
            Data::Map(_, map) => {
                let entries = map.all()?.iter().map(|(name, member)| {
                    (key(Data::string(name)), member.clone().member_of(&self.trace))
                });
                Some(entries.collect())
            }
            _ => None,
        }
    }

    /// Whether a `for_each` over it has this key, and the element there. Takes no longer for a
    /// large map or set. `None` if that cannot be told.
    pub fn keyed(&self, key: &str) -> Option<Option<Self>> {
        match &self.data {
            Data::Map(_, map) => Some(map.get(key).map(|member| member.member_of(&self.trace))),
            Data::Sequence(SequenceKind::Set | SequenceKind::Unstated, all) => {
                let position = all.position_of(&Data::string(key)).ok()?;
                Some(position.map(|at| all.items[at].clone().member_of(&self.trace)))
            }
            Data::Sequence(_, all) if all.items.is_empty() => Some(None),
            _ => None,
        }
    }

    /// `self.name`
    pub(super) fn attribute(&self, name: &str) -> Self {
        self.clone().each_option(|value| match &value.data {
            Data::Map(_, map) => match map.get(name) {
                Some(member) => member.member_of(&value.trace),
                None => Self::new(Data::Error, value.trace),
            },
            _ => value.without_elements(&Data::Null.into()),
        })
    }

    /// `self[key]`
    pub(super) fn index(&self, key: &Self) -> Self {
        if key.is_error() {
            return Self::new(Data::Error, key.trace.clone());
        }
        self.clone().each_option(|value| match &value.data {
            Data::Map(..) | Data::Sequence(..) => {
                key.clone().each_option(|key| value.element(&key))
            }
            _ => value.without_elements(key),
        })
    }

    fn element(&self, key: &Self) -> Self {
        let found = match &self.data {
            // An unknown key of no known type is accepted even by a set.
            Data::Sequence(SequenceKind::Set, _) if key.known().is_err() => Err(Stop::Opaque),
            Data::Sequence(SequenceKind::Set, _) => Err(Stop::Error),
            Data::Sequence(_, all) => key.to_number().and_then(|number| {
                let item = usize::try_from(number.integer()?).ok().and_then(|at| all.items.get(at));
                Ok(self.take(all, item.ok_or(Stop::Error)?))
            }),
            _ => key.to_text().map(|name| self.attribute(&name)),
        };
        let by = || Trace::computed([self.trace.clone(), key.whole()]);
        match found {
            Ok(element) => element.chosen_by(&key.trace),
            Err(Stop::Error) => Self::new(Data::Error, by()),
            Err(Stop::Opaque)
                if self
                    .len()
                    .is_ok_and(|length| Cutoff::Options.admits(length + 1, MAX_OPTIONS)) =>
            {
                Self::any_of(self.entries().into_iter().flatten().map(|entry| entry.1), &by())
            }
            Err(stop) => Self::stopped(stop, wholes([self, key])),
        }
    }

    /// A step into something that is no collection, or not known to be one.
    fn without_elements(&self, key: &Self) -> Self {
        let stop = match self.data {
            Data::Unknown => Stop::Unknown,
            Data::Opaque => Stop::Opaque,
            Data::Null | Data::Error => Stop::Error,
            // Anything else may be indexed by an unknown key of no known type.
            _ if key.known().is_err() => Stop::Opaque,
            _ => Stop::Error,
        };
        let result = Self::stopped(stop, Trace::computed([self.trace.clone(), key.whole()]));
        let is_dynamic = stop == Stop::Unknown && self.ty == Some(Ty::Dynamic);
        if is_dynamic { result.typed(Ty::Dynamic) } else { result }
    }

    /// One of its own items, taken by position.
    pub(super) fn take(&self, all: &Sequence<'p>, item: &Self) -> Self {
        let item = item.clone().member_of(&self.trace);
        if all.keeps_places { item } else { item.chosen_by(&self.trace) }
    }

    /// Its items, for a new sequence whose shape will read this one's.
    pub(super) fn parts(&self, budget: &Budget) -> OrStop<Vec<Self>> {
        let items = self.items()?;
        budget.spend(items.iter().map(|it| it.summary().map_or(it.weight(), |_| 1)).sum())?;
        Ok(items.iter().map(|item| item.clone().member_of(&self.trace)).collect())
    }

    pub(super) fn items(&self) -> OrStop<&[Self]> {
        match self.present()? {
            Data::Sequence(_, all) => Ok(&all.items),
            _ => Err(Stop::Error),
        }
    }

    pub(super) fn len(&self) -> OrStop<usize> {
        match &self.data {
            Data::Map(_, map) => map.len(),
            _ => Ok(self.items()?.len()),
        }
    }
}
