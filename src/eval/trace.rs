//! What a value was read from. Traces share their parts, so making one never copies another.

use std::rc::Rc;

use crate::plan::config::{Resource, Source};
use crate::plan::expr::Expr;
use crate::plan::revision::EditId;
use crate::plan::{InstanceId, Path};

/// Where a trace begins.
#[derive(Clone, Debug)]
pub enum Leaf<'p> {
    /// A constant, or the brackets of a list or an object.
    Literal(&'p Expr),
    /// A part of a variable of the root module.
    Variable(&'p str, Path),
    /// A file that was given, or a literal within it if it is run as a template.
    File(&'p str, Option<&'p Expr>),
    Attribute(InstanceId, Path, Extent),
    /// The instances of a resource, by its position in the index.
    Instances(usize, Extent),
    /// A function whose result differs from run to run.
    Volatile(&'p str),
    /// Something that reads no resource, and whose value the input lacks: `terraform.workspace`.
    Outside(&'p str),
    /// A data source that the input does not list, by its name in its module.
    Data(&'p str, &'p Resource),
    /// In a variant: a text that this edit gives, or takes away.
    Edit(EditId),
    /// In a variant: something that this edit may change in a way that no run shows.
    UnseenEdit(EditId),
    /// It may read anything: a local without sources, or an expression past a limit.
    Hidden,
}

/// How much of a collection is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// Which keys or positions it has.
    Shape,
    Whole,
}

/// A name that a value passes through.
#[derive(Clone, Debug)]
pub struct Hop<'p> {
    pub kind: HopKind,
    pub name: &'p str,
    /// The module instance that has the name.
    pub module: Rc<str>,
    pub expr: &'p Expr,
    pub source: Option<&'p Source>,
    /// It is written in a module that was downloaded, which the user does not edit.
    pub is_downloaded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HopKind {
    Local,
    /// An argument of a module call.
    Input,
    /// A variable of a called module that is left at its default.
    Default,
    Output,
    ForEach,
    /// An argument of a data source, which decides its result.
    Query,
}

/// What lies somewhere within a trace, which saves walking it to find out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Holds(u16);

impl Holds {
    pub const NOTHING: Self = Self(0);
    /// A part of an instance.
    pub const RESOURCE: Self = Self(1);
    /// A part of an instance that the plan changes.
    pub const CHANGE: Self = Self(2);
    pub const VOLATILE: Self = Self(4);
    pub const HIDDEN: Self = Self(8);
    /// A value that the plan does not show, and that is taken from the files at hand.
    pub const ASSUMED: Self = Self(16);
    /// A part of an instance that gains or loses its sensitivity mark.
    pub const NEW_MARK: Self = Self(32);
    /// An input that has been given its old value.
    pub const OLD_INPUT: Self = Self(64);
    /// A value that the input does not give exactly: a rounded number, or what text lays out anew.
    pub const APPROXIMATE: Self = Self(128);
    pub const EDIT: Self = Self(256);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Debug)]
pub enum Derivation<'p> {
    Leaf(Leaf<'p>),
    /// The same value, under a name.
    Via(Hop<'p>, Trace<'p>),
    /// The same value as `result`. `by` decided a branch, a key, a filter or a position.
    Chosen {
        by: Trace<'p>,
        result: Trace<'p>,
    },
    /// The same value as `part`, taken by its key from a collection. It came the collection's way,
    /// but owes nothing to which other keys that has.
    Member {
        of: Trace<'p>,
        part: Trace<'p>,
    },
    /// A new value, made from all of these.
    Computed(Vec<Trace<'p>>),
}

#[derive(Debug)]
struct Node<'p> {
    step: Derivation<'p>,
    holds: Holds,
}

/// The default trace reads nothing.
#[derive(Clone, Debug, Default)]
pub struct Trace<'p>(Option<Rc<Node<'p>>>);

impl<'p> Trace<'p> {
    pub fn leaf(leaf: Leaf<'p>, holds: Holds) -> Self {
        Self(Some(Rc::new(Node { step: Derivation::Leaf(leaf), holds })))
    }

    pub fn hidden() -> Self {
        Self::leaf(Leaf::Hidden, Holds::HIDDEN)
    }

    pub fn volatile(function: &'p str) -> Self {
        Self::leaf(Leaf::Volatile(function), Holds::VOLATILE)
    }

    pub fn edits(edits: impl IntoIterator<Item = EditId>, leaf: fn(EditId) -> Leaf<'p>) -> Self {
        Self::computed(edits.into_iter().map(|edit| Self::leaf(leaf(edit), Holds::EDIT)))
    }

    pub fn computed(inputs: impl IntoIterator<Item = Self>) -> Self {
        let inputs: Vec<_> = inputs.into_iter().filter(|input| input.0.is_some()).collect();
        if inputs.is_empty() { Self::default() } else { Self::of(Derivation::Computed(inputs)) }
    }

    pub fn via(self, hop: Hop<'p>) -> Self {
        Self::of(Derivation::Via(hop, self))
    }

    pub fn chosen_by(self, by: &Self) -> Self {
        if by.0.is_none() {
            self
        } else {
            Self::of(Derivation::Chosen { by: by.clone(), result: self })
        }
    }

    pub fn member_of(self, collection: &Self) -> Self {
        match collection.step() {
            None | Some(Derivation::Leaf(_) | Derivation::Computed(_)) => self,
            _ => Self::of(Derivation::Member { of: collection.clone(), part: self }),
        }
    }

    pub fn step(&self) -> Option<&Derivation<'p>> {
        self.0.as_ref().map(|node| &node.step)
    }

    /// Whether any of `wanted` may lie within.
    pub fn holds(&self, wanted: Holds) -> bool {
        self.0.as_ref().is_some_and(|node| node.holds.0 & wanted.0 != 0)
    }

    /// The same for every clone, and for no other trace that is alive.
    pub fn identity(&self) -> usize {
        self.0.as_ref().map_or(0, |node| Rc::as_ptr(node).addr())
    }

    fn of(mut step: Derivation<'p>) -> Self {
        let mut holds = Holds::NOTHING;
        step.for_each_part(|part| {
            holds = holds.and(part.0.as_ref().map_or(Holds::NOTHING, |node| node.holds));
        });
        Self(Some(Rc::new(Node { step, holds })))
    }
}

impl<'p> Derivation<'p> {
    /// Keeps in `orphans` those that nothing else holds, and that have parts of their own.
    fn give_up_parts(&mut self, orphans: &mut Vec<Rc<Node<'p>>>) {
        self.for_each_part(|part| {
            if let Some(node) = part.0.take()
                && Rc::strong_count(&node) == 1
                && !matches!(node.step, Derivation::Leaf(_))
            {
                orphans.push(node);
            }
        });
    }

    fn for_each_part(&mut self, mut visit: impl FnMut(&mut Trace<'p>)) {
        match self {
            Derivation::Leaf(_) => {}
            Derivation::Via(_, inner) => visit(inner),
            Derivation::Chosen { by: first, result: second }
            | Derivation::Member { of: first, part: second } => {
                visit(first);
                visit(second);
            }
            Derivation::Computed(inputs) => inputs.iter_mut().for_each(visit),
        }
    }
}

/// A trace can be far deeper than a browser's stack.
impl Drop for Node<'_> {
    fn drop(&mut self) {
        if matches!(self.step, Derivation::Leaf(_)) {
            return;
        }
        let mut orphans = Vec::new();
        self.step.give_up_parts(&mut orphans);
        while let Some(mut orphan) = orphans.pop() {
            if let Some(node) = Rc::get_mut(&mut orphan) {
                node.step.give_up_parts(&mut orphans);
            }
        }
    }
}
