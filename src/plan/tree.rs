//! The tree of a value's changes, which diffs, causes, findings and redaction all walk.
//! A node's children are paired only when they are asked for.

use itertools::Either;

use super::pairing::{Matching, pair_elements};
use super::sequence::Pair;
use super::{Key, Object, Path, Value};

/// One part of a value, on both sides of a change. A side that lacks the part is null.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub before: &'a Value,
    pub after: &'a Value,
}

/// The way from a node to one of its children.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChildStep<'a> {
    Member(&'a str),
    Element(Pair),
}

/// What does not count as a change. Sensitivity marks never do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tolerance {
    Exact,
    /// Null, `""` and empty collections are alike, as they are to most providers.
    Empties,
    /// Null is like any type's zero: providers write an unset attribute both ways.
    Unset,
}

impl ChildStep<'_> {
    /// An element goes by its new position, if it has one.
    pub fn key(self) -> Key {
        match self {
            ChildStep::Member(name) => name.into(),
            ChildStep::Element(pair) => Key::Index(pair.after.or(pair.before).unwrap_or_default()),
        }
    }

    /// Whether a list gains or loses this element.
    pub fn resizes(self) -> bool {
        matches!(self, ChildStep::Element(pair) if pair.both().is_none())
    }
}

impl<'a> Node<'a> {
    pub fn new(before: &'a Value, after: &'a Value) -> Self {
        Self { before, after }
    }

    /// By name. A side that is no object has none.
    pub fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        static NONE: Object = Object::EMPTY;
        let [old, new] = [self.before, self.after].map(|side| side.as_object().unwrap_or(&NONE));
        old.zip(new).map(|(name, before, after)| (name, Self { before, after }))
    }

    /// A side that is no list has none.
    pub fn elements(self, matching: Matching) -> impl ExactSizeIterator<Item = (Pair, Self)> {
        let [old, new] = [self.before, self.after].map(|side| side.as_list().unwrap_or_default());
        let at = |items: &'a [Value], at: Option<usize>| at.map_or(&Value::Null, |at| &items[at]);
        let node = move |pair: Pair| (pair, Self::new(at(old, pair.before), at(new, pair.after)));
        pair_elements(old, new, matching).into_iter().map(node)
    }

    /// Of two objects or two lists, beneath their marks too. Lists of unequal length do not line
    /// up by position, and so have none.
    pub fn children(
        self,
        matching: Matching,
    ) -> Option<impl Iterator<Item = (ChildStep<'a>, Self)>> {
        match (self.before.unmarked(), self.after.unmarked()) {
            (Value::Object(_), Value::Object(_)) => Some(Either::Left(
                self.members().map(|(name, node)| (ChildStep::Member(name), node)),
            )),
            (Value::List(old), Value::List(new))
                if matching != Matching::ByPosition || old.len() == new.len() =>
            {
                let elements = self.elements(matching);
                Some(Either::Right(elements.map(|(pair, node)| (ChildStep::Element(pair), node))))
            }
            _ => None,
        }
    }

    /// Whether the sides are sure to be alike. An unknown value is like nothing.
    pub fn is_same(self, tolerance: Tolerance) -> bool {
        match tolerance {
            Tolerance::Exact => self.before.same_as(self.after),
            _ => {
                self.all_leaves(&|leaf| leaf.is_same(Tolerance::Exact) || leaf.is_noise(tolerance))
            }
        }
    }

    /// Whether this node itself only moves between ways to write nothing.
    pub fn is_noise(self, tolerance: Tolerance) -> bool {
        let Self { before, after } = self;
        match tolerance {
            Tolerance::Exact => false,
            Tolerance::Empties => before.is_empty() && after.is_empty(),
            Tolerance::Unset => {
                before.is_null() && after.is_zero() || after.is_null() && before.is_zero()
            }
        }
    }

    /// Whether `test` holds for each of the smallest parts that line up by position.
    pub fn all_leaves(self, test: &dyn Fn(Self) -> bool) -> bool {
        match self.children(Matching::ByPosition) {
            Some(mut children) => children.all(|(_, child)| child.all_leaves(test)),
            None => test(self),
        }
    }

    /// Visits those of the same parts that change. Their paths hold on both sides.
    pub fn for_each_changed_leaf(self, path: &mut Path, visit: &mut dyn FnMut(&[Key], Self)) {
        let Some(children) = self.children(Matching::ByPosition) else {
            return if !self.is_same(Tolerance::Exact) {
                visit(path, self)
            };
        };
        for (step, child) in children.filter(|(_, child)| !child.is_same(Tolerance::Exact)) {
            path.push(step.key());
            child.for_each_changed_leaf(path, visit);
            path.pop();
        }
    }
}
