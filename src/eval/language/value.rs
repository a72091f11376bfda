//! Values that remember what they were read from.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use compact_str::CompactString;

use crate::eval::trace::{Hop, Trace};
use crate::plan::Key;

#[derive(Clone)]
pub struct Traced<'p> {
    pub data: Data<'p>,
    /// Of a collection: its way here, and what decides which elements it has. Each element has a
    /// trace of its own.
    pub trace: Trace<'p>,
}

#[derive(Clone)]
pub enum Data<'p> {
    Null,
    Bool(bool),
    Number(Number),
    String(Rc<str>),
    Sequence(SequenceKind, Rc<Sequence<'p>>),
    Map(MapKind, Rc<Map<'p>>),
    /// Known after apply.
    Unknown,
    /// Could not be worked out. It may be anything, unknown and an error included.
    Opaque,
    /// Terraform would surely fail here, unless within `try` or `can`.
    Error,
}

#[derive(Clone, PartialEq)]
pub struct Number(CompactString);

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self(text.into()))
    }
}

/// As Terraform converts it to a string.
impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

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

pub struct Sequence<'p> {
    items: Vec<Traced<'p>>,
    contents: OnceCell<Trace<'p>>,
}

/// The members of a map, worked out only when they are asked for.
pub trait Members<'p> {
    fn get(&self, name: &str) -> Option<Traced<'p>>;

    /// `None` if they cannot be listed, which makes any use of the whole opaque.
    fn all(&self) -> Option<BTreeMap<CompactString, Traced<'p>>>;

    /// What all members are read from, if that can be said without working them out.
    fn contents(&self) -> Option<Trace<'p>>;
}

pub struct Map<'p>(Box<dyn Members<'p> + 'p>);

impl<'p> Traced<'p> {
    pub fn new(data: Data<'p>, trace: Trace<'p>) -> Self {
        Self { data, trace }
    }

    pub fn opaque(trace: Trace<'p>) -> Self {
        Self::new(Data::Opaque, trace)
    }

    /// `contents` stands for the traces of all the items, and saves gathering them.
    pub fn sequence(
        kind: SequenceKind,
        items: Vec<Self>,
        shape: Trace<'p>,
        contents: Option<Trace<'p>>,
    ) -> Self {
        let contents = contents.map_or_else(OnceCell::new, OnceCell::from);
        Self::new(Data::Sequence(kind, Rc::new(Sequence { items, contents })), shape)
    }

    pub fn lazy_map(kind: MapKind, members: impl Members<'p> + 'p, shape: Trace<'p>) -> Self {
        Self::new(Data::Map(kind, Rc::new(Map(Box::new(members)))), shape)
    }

    pub fn via(self, hop: Hop<'p>) -> Self {
        Self { trace: self.trace.via(hop), ..self }
    }

    pub fn chosen_by(self, by: &Trace<'p>) -> Self {
        Self { trace: self.trace.chosen_by(by), ..self }
    }

    /// What any part of it is read from. Asking again, of any clone, costs nothing.
    pub fn whole(&self) -> Trace<'p> {
        match &self.data {
            Data::Sequence(_, all) => all.contents.get().cloned().unwrap_or_default(),
            Data::Map(_, all) => all.0.contents().unwrap_or_default(),
            _ => self.trace.clone(),
        }
    }

    /// `self[key]`, for a constant key. An error if there is no such element.
    pub fn select(&self, _key: &Key) -> Self {
        Self::opaque(self.whole())
    }

    /// The keys and elements, in the order of a `for`. A set's elements are their own keys.
    /// `None` if it is no collection, or they cannot be listed.
    pub fn entries(&self) -> Option<Vec<(Self, Self)>> {
        match &self.data {
            Data::Sequence(_, all) => {
                Some(all.items.iter().map(|it| (it.clone(), it.clone())).collect())
            }
            _ => None,
        }
    }

    /// Whether a `for_each` over it has this key, and the element there. Takes no longer for a
    /// large map or set. `None` if that cannot be told.
    pub fn keyed(&self, _key: &str) -> Option<Option<Self>> {
        None
    }

    /// A string, number or bool as Terraform converts it to a string.
    pub fn text(&self) -> Option<Rc<str>> {
        None
    }
}
