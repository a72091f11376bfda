//! Sequences and maps. What is learnt of one is kept with it, so that each reader pays only once.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use compact_str::CompactString;

use super::budget::{BYTES_PER_STEP, MAX_KEY_BYTES, MAX_NESTING, MAX_WEIGHT, descend};
use super::equality::Positions;
use super::stop::{Outcome, Stop, require};
use super::types::{Target, Ty};
use super::value::{Data, Traced, wholes};
use crate::eval::trace::{Holds, Trace};

/// Only what reads one of these can be known after apply.
const MAY_BE_UNKNOWN: Holds =
    Holds::RESOURCE.and(Holds::CHANGE).and(Holds::VOLATILE).and(Holds::HIDDEN);

/// A map of more members than this is worked out only as far as it is asked for.
pub(super) const FEW_MEMBERS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceKind {
    Tuple,
    List,
    Set,
    /// From a plan, which does not tell the three apart.
    Unstated,
    /// The instances of a block with `count`: a tuple whose elements never change places.
    Counted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    Object,
    Map,
    /// From a plan, which does not tell the two apart.
    Unstated,
}

pub(super) type Listing<'p> = BTreeMap<CompactString, Traced<'p>>;

pub struct Sequence<'p> {
    pub(super) items: Vec<Traced<'p>>,
    /// It is counted, or made element by element from one that is.
    pub(super) keeps_places: bool,
    pub(super) positions: OnceCell<Positions>,
    pub(super) facts: Facts<'p>,
}

/// The members of a map, worked out only when they are asked for.
pub trait Members<'p> {
    fn get(&self, name: &str) -> Option<Traced<'p>>;

    /// `None` if they cannot be listed, which makes any use of the whole opaque.
    fn all(&self) -> Option<BTreeMap<CompactString, Traced<'p>>>;

    /// What all members are read from, if that can be said without working them out.
    fn contents(&self) -> Option<Trace<'p>>;

    /// How many there are, if that can be said without working them out.
    fn count(&self) -> Option<usize> {
        None
    }

    /// Whether no part of any can be unknown. `None` to find out by working them out.
    fn are_known(&self) -> Option<bool> {
        None
    }
}

pub struct Map<'p> {
    lazy: Option<Box<dyn Members<'p> + 'p>>,
    listing: OnceCell<Option<Listing<'p>>>,
    pub(super) facts: Facts<'p>,
}

#[derive(Default)]
pub(super) struct Facts<'p> {
    nesting: usize,
    weight: usize,
    contents: OnceCell<Trace<'p>>,
    known: OnceCell<Outcome<()>>,
    pub ty: OnceCell<Ty>,
    pub converted: RefCell<Vec<(Target, Outcome<Data<'p>>)>>,
}

/// Unlike `get_or_init`, this allows `work` to come back to the same cell.
pub(super) fn once<T>(cell: &OnceCell<T>, work: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let result = work();
        cell.get_or_init(|| result)
    })
}

impl<'p> Facts<'p> {
    fn of<'a>(parts: impl IntoIterator<Item = &'a Traced<'p>>) -> Self
    where
        'p: 'a,
    {
        let mut facts = Self { nesting: 1, weight: 1, ..Self::default() };
        for part in parts {
            facts.nesting = facts.nesting.max(part.nesting() + 1);
            facts.weight = facts.weight.saturating_add(part.weight());
        }
        facts
    }
}

impl<'p> Sequence<'p> {
    pub(super) fn new(items: Vec<Traced<'p>>, keeps_places: bool) -> Rc<Self> {
        Rc::new(Self { facts: Facts::of(&items), items, keeps_places, positions: OnceCell::new() })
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

    pub(super) fn listing(&self) -> Outcome<&Listing<'p>> {
        self.all().ok_or(Stop::Opaque)
    }

    /// As [`Map::all`], unless that would run a module's outputs or go through whole resources.
    pub(super) fn listing_if_cheap(&self) -> Option<&Listing<'p>> {
        let is_data = |contents: Trace| !contents.holds(Holds::RESOURCE.and(Holds::HIDDEN));
        let is_cheap = self.lazy.as_ref().is_none_or(|lazy| lazy.contents().is_some_and(is_data));
        is_cheap.then(|| self.all())?
    }

    pub(super) fn len(&self) -> Outcome<usize> {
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
    /// `contents` stands for the traces of all the items, and saves gathering them.
    pub fn sequence(
        kind: SequenceKind,
        items: Vec<Self>,
        shape: Trace<'p>,
        contents: Option<Trace<'p>>,
    ) -> Self {
        let sequence = Sequence::new(items, kind == SequenceKind::Counted);
        if let Some(contents) = contents {
            sequence.facts.contents.get_or_init(|| contents);
        }
        Self::new(Data::Sequence(kind, sequence), shape)
    }

    pub fn map(kind: MapKind, members: BTreeMap<CompactString, Self>, shape: Trace<'p>) -> Self {
        let mut facts = Facts::of(members.values());
        if members.keys().any(|name| name.len() > MAX_KEY_BYTES) {
            facts.weight = usize::MAX;
        }
        let map = Map { lazy: None, listing: Some(members).into(), facts };
        Self::new(Data::Map(kind, Rc::new(map)), shape)
    }

    pub fn lazy_map(kind: MapKind, members: impl Members<'p> + 'p, shape: Trace<'p>) -> Self {
        Self::new(Self::view(kind, Box::new(members), &[]), shape)
    }

    /// A lazy map that holds on to other values.
    pub(super) fn view(kind: MapKind, lazy: Box<dyn Members<'p> + 'p>, of: &[Self]) -> Data<'p> {
        let map = Map { lazy: Some(lazy), listing: OnceCell::new(), facts: Facts::of(of) };
        Data::Map(kind, Rc::new(map))
    }

    /// What any part of it is read from. Asking again, of any clone, costs nothing.
    pub fn whole(&self) -> Trace<'p> {
        match self.contents() {
            contents if contents.step().is_none() => self.trace.clone(),
            contents => Trace::computed([self.trace.clone(), contents.member_of(&self.trace)]),
        }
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
        self.facts().map_or_else(Trace::default, |facts| {
            once(&facts.contents, || descend(gather).unwrap_or_else(|_| Trace::hidden())).clone()
        })
    }

    /// Stops if any part of it is unknown, or may be.
    pub(super) fn known(&self) -> Outcome<()> {
        match &self.data {
            Data::Sequence(_, all) => *once(&all.facts.known, || all_known(&mut all.items.iter())),
            Data::Map(_, map) => *once(&map.facts.known, || {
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

    pub(super) fn facts(&self) -> Option<&Facts<'p>> {
        match &self.data {
            Data::Sequence(_, all) | Data::OneOf(all) => Some(&all.facts),
            Data::Map(_, map) => Some(&map.facts),
            _ => None,
        }
    }

    pub(super) fn nesting(&self) -> usize {
        self.facts().map_or(0, |facts| facts.nesting)
    }

    pub(super) fn weight(&self) -> usize {
        match &self.data {
            Data::String(text) => 1 + text.len() / BYTES_PER_STEP,
            _ => self.facts().map_or(1, |facts| facts.weight),
        }
    }

    /// Opaque if it is too deep or too large.
    pub(super) fn bounded(self) -> Self {
        let fits = self.nesting() <= MAX_NESTING && self.weight() <= MAX_WEIGHT;
        if fits { self } else { Self::stopped(Stop::Limit, self.whole()) }
    }
}

/// One part that is surely unknown settles it, whatever the others are.
fn all_known(parts: &mut dyn Iterator<Item = &Traced>) -> Outcome<()> {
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
