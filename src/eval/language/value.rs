//! Values that remember what they were read from.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::number::Number;
use super::stop::{OrStop, Stop};
use super::types::{Target, Ty};
use crate::eval::trace::{Hop, Trace};

#[derive(Clone)]
pub struct Traced<'p> {
    pub data: Data<'p>,
    /// Of a collection: its way here, and what decides which elements it has. Each element has a
    /// trace of its own.
    pub trace: Trace<'p>,
    /// The type of a value that does not show it, such as a null, if that is known.
    pub ty: Option<Ty>,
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
    /// Opaque, but one of these. Its trace covers them all.
    OneOf(Rc<Sequence<'p>>),
    /// This number or bool, or else its text: it was unified with a type that is not known.
    OrText(Rc<Data<'p>>),
}

impl Data<'_> {
    /// Terraform normalises every string.
    pub fn string(text: &str) -> Self {
        if text.is_ascii() || is_nfc(text) {
            Self::String(text.into())
        } else {
            Self::String(text.nfc().collect::<String>().into())
        }
    }

    pub fn count(count: usize) -> Self {
        Self::Number((count as i64).into())
    }

    pub(super) fn text(&self) -> Option<Rc<str>> {
        match self {
            Self::String(text) => Some(text.clone()),
            Self::Number(number) => Some(number.as_str().into()),
            Self::Bool(flag) => Some(if *flag { "true" } else { "false" }.into()),
            Self::OrText(inner) => inner.text(),
            _ => None,
        }
    }
}

/// A value that reads nothing.
impl<'p> From<Data<'p>> for Traced<'p> {
    fn from(data: Data<'p>) -> Self {
        Self::new(data, Trace::default())
    }
}

impl<'p> Traced<'p> {
    pub fn new(data: Data<'p>, trace: Trace<'p>) -> Self {
        Self { data, trace, ty: None }
    }

    pub fn opaque(trace: Trace<'p>) -> Self {
        Self::new(Data::Opaque, trace)
    }

    pub fn via(self, hop: Hop<'p>) -> Self {
        Self { trace: self.trace.via(hop), ..self }
    }

    pub fn chosen_by(self, by: &Trace<'p>) -> Self {
        Self { trace: self.trace.chosen_by(by), ..self }
    }

    /// A string, number or bool as Terraform converts it to a string.
    pub fn text(&self) -> Option<Rc<str>> {
        self.data.text()
    }

    pub(super) fn stopped(stop: Stop, trace: Trace<'p>) -> Self {
        let data = match stop {
            Stop::Error => Data::Error,
            Stop::Unknown => Data::Unknown,
            Stop::Opaque | Stop::Limit => Data::Opaque,
        };
        let hidden = (stop == Stop::Limit).then(Trace::hidden);
        Self::new(data, Trace::computed([trace].into_iter().chain(hidden)))
    }

    pub(super) fn typed(self, ty: Ty) -> Self {
        Self { ty: Some(ty), ..self }
    }

    /// A string that is known only after apply.
    pub fn unknown_text(trace: Trace<'p>) -> Self {
        Self::new(Data::Unknown, trace).typed(Ty::String)
    }

    pub(super) fn member_of(self, collection: &Trace<'p>) -> Self {
        Self { trace: self.trace.member_of(collection), ..self }
    }

    /// Adds to what decides which elements it has, and not to its way here.
    pub(super) fn shaped_by(self, by: Trace<'p>) -> Self {
        let shape = Trace::computed([self.trace.clone(), by]);
        Self { trace: shape.member_of(&self.trace), ..self }
    }

    pub(super) fn is_error(&self) -> bool {
        matches!(self.data, Data::Error)
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// Stops unless this is a value, whatever its elements may be.
    pub(super) fn present(&self) -> OrStop<&Data<'p>> {
        match &self.data {
            Data::Error => Err(Stop::Error),
            Data::Unknown => Err(Stop::Unknown),
            Data::Opaque | Data::OneOf(_) | Data::OrText(_) => Err(Stop::Opaque),
            data => Ok(data),
        }
    }

    /// Converted to a string that is not null.
    pub(super) fn to_text(&self) -> OrStop<Rc<str>> {
        self.text().ok_or_else(|| self.present().err().unwrap_or(Stop::Error))
    }

    /// Converted to a number that is not null.
    pub(super) fn to_number(&self) -> OrStop<Number> {
        match &self.data {
            Data::Number(number) => Ok(number.clone()),
            Data::Bool(_) => Err(Stop::Error),
            _ => Number::read(&self.to_text()?),
        }
    }

    /// Converted to a bool that is not null.
    pub(super) fn to_bool(&self) -> OrStop<bool> {
        match &self.data {
            Data::Bool(flag) => Ok(*flag),
            Data::Number(_) => Err(Stop::Error),
            Data::OrText(inner) if matches!(**inner, Data::Number(_)) => Err(Stop::Opaque),
            _ => match &*self.to_text()? {
                "true" | "1" => Ok(true),
                "false" | "0" => Ok(false),
                _ => Err(Stop::Error),
            },
        }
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

pub(super) type MemberMap<'p> = BTreeMap<CompactString, Traced<'p>>;

pub struct Sequence<'p> {
    pub(super) items: Vec<Traced<'p>>,
    /// It is counted, or made element by element from one that is.
    pub(super) keeps_places: bool,
    pub(super) positions: OnceCell<Positions>,
    pub(super) summary: CollectionSummary<'p>,
}

/// The members of a map, worked out only when they are asked for.
pub trait LazyMembers<'p> {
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
    pub(super) lazy: Option<Box<dyn LazyMembers<'p> + 'p>>,
    pub(super) listing: OnceCell<Option<MemberMap<'p>>>,
    pub(super) summary: CollectionSummary<'p>,
}

#[derive(Default)]
pub(super) struct CollectionSummary<'p> {
    pub(super) nesting: usize,
    pub(super) weight: usize,
    pub(super) contents: OnceCell<Trace<'p>>,
    pub(super) known: OnceCell<OrStop<()>>,
    pub ty: OnceCell<Ty>,
    pub converted: RefCell<Vec<(Target, OrStop<Data<'p>>)>>,
}

/// Where a sequence first has each string, number and bool.
pub struct Positions {
    pub(super) first: FxHashMap<(Ty, Rc<str>), usize>,
    /// The first element that is unknown or may be anything.
    pub(super) first_doubt: Option<usize>,
}
