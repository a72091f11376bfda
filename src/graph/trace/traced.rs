//! A value that remembers how it was made.

use std::collections::BTreeMap;
use std::rc::Rc;

use compact_str::CompactString;

use crate::graph::ResourceId;
use crate::plan::config::Source;
use crate::plan::{InstanceId, Path, Side, Value};

/// Keeps recursion over a value, and dropping it, within a browser's stack.
const MAX_HEIGHT: u16 = 150;
/// Values share their parts, so a few lines can describe one too large to write out.
pub(super) const MAX_SIZE: usize = 1_000_000;

/// A value that could not be worked out.
pub(super) const UNCOMPUTED: Value = Value::Withheld(Side::Both);

/// How surely a change of an input changes a result. Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grip {
    /// The result may not use it at all: one of several branches or members.
    Maybe,
    /// The expression mentions it, which is all that plan JSON says.
    Mentioned,
    /// The result is a function of it, which may ignore a change.
    Lossy,
    /// Any change shows in the result.
    Exact,
}

/// A name that a value passes through.
#[derive(Clone, Debug, PartialEq)]
pub struct Hop<'p> {
    pub kind: HopKind,
    pub name: &'p str,
    /// The module instance that has the name.
    pub module: Rc<str>,
    pub source: Option<&'p Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HopKind {
    Local,
    /// An argument of a module call.
    Input,
    /// A variable of a called module that is left at its default.
    Default,
    Output,
    ForEach,
}

pub(super) type Members<'p> = BTreeMap<CompactString, Traced<'p>>;

pub(super) enum Node<'p> {
    Constant(Value),
    /// A variable of the root module.
    Variable(&'p str, Value),
    Attribute(InstanceId, Path),
    /// The mere existence of an instance, which is all that counting it reads.
    Presence(InstanceId),
    List(Vec<Traced<'p>>),
    /// Sorted strings, each its own key.
    Set(Vec<Traced<'p>>),
    Object(Members<'p>),
    /// A list or object that may have further members, which do not change.
    Partial(Traced<'p>),
    /// An object with the `known` members, and any others of `rest`.
    Merged {
        known: Traced<'p>,
        rest: Traced<'p>,
    },
    /// A collection whose keys are not known, and whose every element is like this.
    Each(Traced<'p>),
    /// All instances of a resource with `count` or `for_each`.
    Instances(ResourceId, Traced<'p>),
    Via(Hop<'p>, Traced<'p>),
    /// A result, and the condition or key that picked it.
    Chosen {
        by: Traced<'p>,
        result: Traced<'p>,
    },
    OneOf(Vec<Traced<'p>>),
    Derived {
        value: Value,
        grip: Grip,
        inputs: Vec<Traced<'p>>,
    },
    /// A function whose result differs on every run.
    Volatile(&'p str),
    /// It may read anything: a local without sources, or an expression past a limit.
    Hidden,
    /// An error: no such member or instance.
    Missing,
}

struct Measured<'p> {
    node: Node<'p>,
    height: u16,
    size: usize,
}

#[derive(Clone)]
pub struct Traced<'p>(Rc<Measured<'p>>);

impl<'p> Traced<'p> {
    pub(super) fn new(node: Node<'p>) -> Self {
        let (mut height, mut size) = (0, 1_usize);
        node.for_each_part(|part| {
            height = height.max(part.0.height + 1);
            size = size.saturating_add(part.0.size);
        });
        if matches!(node, Node::Derived { .. } | Node::OneOf(_)) {
            size = 1;
        }
        if height > MAX_HEIGHT {
            Self::hidden()
        } else {
            Self(Rc::new(Measured { node, height, size }))
        }
    }

    pub fn hidden() -> Self {
        Self::new(Node::Hidden)
    }

    pub(super) fn missing() -> Self {
        Self::new(Node::Missing)
    }

    pub(super) fn constant(value: impl Into<Value>) -> Self {
        Self::new(Node::Constant(value.into()))
    }

    pub(super) fn list(items: Vec<Self>) -> Self {
        Self::new(Node::List(items))
    }

    pub(super) fn object(members: Members<'p>) -> Self {
        Self::new(Node::Object(members))
    }

    pub(super) fn computed(value: Value, grip: Grip, inputs: Vec<Self>) -> Self {
        Self::new(Node::Derived { value, grip, inputs })
    }

    pub(super) fn derived(grip: Grip, inputs: Vec<Self>) -> Self {
        Self::computed(UNCOMPUTED, grip, inputs)
    }

    /// A value that reads nothing that changes, and cannot be worked out.
    pub(super) fn uncomputed() -> Self {
        Self::derived(Grip::Exact, Vec::new())
    }

    pub(super) fn one_of(mut options: Vec<Self>) -> Self {
        options.retain(|option| !option.is_missing());
        match options.len() {
            0 => Self::missing(),
            1 => options.remove(0),
            _ => Self::new(Node::OneOf(options)),
        }
    }

    pub(super) fn via(self, hop: Hop<'p>) -> Self {
        Self::new(Node::Via(hop, self))
    }

    pub(super) fn chosen_by(self, by: &Self) -> Self {
        match by.node() {
            Node::Constant(_) => self,
            _ => Self::new(Node::Chosen { by: by.clone(), result: self }),
        }
    }

    pub(super) fn node(&self) -> &Node<'p> {
        &self.0.node
    }

    pub(super) fn size(&self) -> usize {
        self.0.size
    }

    pub(super) fn identity(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }

    /// The value beneath the nodes that only record its way here.
    pub(super) fn core(&self) -> &Self {
        match self.node() {
            Node::Via(_, inner)
            | Node::Chosen { result: inner, .. }
            | Node::Instances(_, inner) => inner.core(),
            _ => self,
        }
    }

    /// Gives a part of this value's core the same way here.
    pub(super) fn carry(&self, part: Self) -> Self {
        match self.node() {
            Node::Via(hop, inner) => inner.carry(part).via(hop.clone()),
            Node::Chosen { by, result } => result.carry(part).chosen_by(by),
            _ => part,
        }
    }

    /// Whether the configuration sets nothing here.
    pub fn is_missing(&self) -> bool {
        matches!(self.core().node(), Node::Missing)
    }

    /// Whether each member is known apart from the others.
    pub fn is_object(&self) -> bool {
        matches!(self.core().node(), Node::Object(_) | Node::Merged { .. })
    }

    /// How many elements or nested blocks are written out.
    pub fn length(&self) -> Option<usize> {
        match self.core().node() {
            Node::List(items) => Some(items.len()),
            _ => None,
        }
    }
}

impl<'p> Node<'p> {
    fn for_each_part(&self, mut visit: impl FnMut(&Traced<'p>)) {
        match self {
            Node::List(parts)
            | Node::Set(parts)
            | Node::OneOf(parts)
            | Node::Derived { inputs: parts, .. } => {
                parts.iter().for_each(visit);
            }
            Node::Object(members) => members.values().for_each(visit),
            Node::Partial(inner)
            | Node::Each(inner)
            | Node::Instances(_, inner)
            | Node::Via(_, inner) => visit(inner),
            Node::Chosen { by: first, result: second }
            | Node::Merged { known: first, rest: second } => {
                visit(first);
                visit(second);
            }
            _ => {}
        }
    }
}
