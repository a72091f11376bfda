//! Values with their secrets hidden: the only ones of which a review can be written.

use std::borrow::Cow;
use std::ops::Deref;

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::json::embedded_json;
use super::shown::ShownStr;
use crate::plan::{Key, Matching, Node, Pair, Side, Value};

/// The texts that a review shows anyway, and that a diff without its sources may therefore show.
pub type OpenTexts = FxHashSet<CompactString>;

/// Both sides of a change.
pub struct Redacted<'a> {
    pub(super) before: Cow<'a, Value>,
    pub(super) after: Cow<'a, Value>,
}

/// One side, or a part of it.
#[derive(Clone, Copy, PartialEq)]
pub struct ShownValue<'a>(pub(super) &'a Value);

impl Redacted<'_> {
    pub fn before(&self) -> ShownValue<'_> {
        ShownValue(&self.before)
    }

    pub fn after(&self) -> ShownValue<'_> {
        ShownValue(&self.after)
    }

    /// The old and the new value at `path`.
    pub fn at(&self, path: &[Key]) -> [ShownValue<'_>; 2] {
        [self.before().at(path), self.after().at(path)]
    }

    /// Adds the keys and the lines of both sides.
    pub fn add_texts_to(&self, open: &mut OpenTexts) {
        for side in [&self.before, &self.after] {
            side.for_each_leaf(&mut Vec::new(), &mut |path, leaf| {
                open.extend(path.iter().filter_map(Key::name).map(Into::into));
                open.extend(
                    leaf.scalar_text()
                        .into_iter()
                        .flat_map(str::lines)
                        .map(|line| line.trim().into()),
                );
            });
        }
    }

    /// Whether any part of the value at `path` is hidden, on either side.
    pub fn hides(&self, path: &[Key]) -> bool {
        self.at(path).iter().any(|side| side.has_hidden_part())
    }

    /// Whether a secret at `path` changes. Nothing may then be said of how the two sides differ.
    pub fn changes_a_secret(&self, path: &[Key]) -> bool {
        let is_sided = |part: &Value| match part {
            Value::Sensitive(inner) => **inner != Value::Withheld(Side::Both),
            _ => false,
        };
        self.at(path).iter().any(|side| side.any(&is_sided))
    }

    /// The JSON within two strings. A side that is no string is null.
    pub fn documents(before: ShownValue, after: ShownValue) -> Option<Redacted<'static>> {
        let parse = |side: ShownValue| side.as_str().map_or(Some(Value::Null), embedded_json);
        Some(Redacted { before: Cow::Owned(parse(before)?), after: Cow::Owned(parse(after)?) })
    }
}

fn is_hidden(part: &Value) -> bool {
    match part {
        Value::Sensitive(_) | Value::Withheld(_) => true,
        Value::String(text) => {
            text.contains("sensitive value)") || text.contains("(sensitive key ")
        }
        Value::Object(members) => {
            members.iter().any(|(name, _)| name.starts_with("(sensitive key "))
        }
        _ => false,
    }
}

impl<'a> ShownValue<'a> {
    pub const NULL: Self = Self(&Value::Null);

    /// The lifetime in `select` lets it give nothing but a part of this value.
    pub fn part(self, select: impl for<'v> FnOnce(&'v Value) -> &'v Value) -> Self {
        Self(select(self.0))
    }

    /// As [`ShownValue::part`], for parts that are picked from two values together.
    pub fn parts<T>(
        [left, right]: [Self; 2],
        select: impl for<'v> FnOnce(&'v Value, &'v Value) -> (T, [&'v Value; 2]),
    ) -> (T, [Self; 2]) {
        let (found, parts) = select(left.0, right.0);
        (found, parts.map(Self))
    }

    /// A part of a sensitive value is that value again.
    pub fn at(self, path: &[Key]) -> Self {
        Self(path.iter().fold(self.0, |value, key| match value {
            Value::Sensitive(_) => value,
            _ => value.get(key),
        }))
    }

    pub fn has_hidden_part(self) -> bool {
        self.any(&is_hidden)
    }

    /// A string, number or bool as a string. Empty for anything else.
    pub fn text(self) -> ShownStr<'a> {
        ShownStr(self.0.scalar_text().unwrap_or_default())
    }

    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.0.as_list().unwrap_or_default().iter().map(Self)
    }

    /// The members of two objects side by side. What is no object has none.
    pub fn members_beside(self, other: Self) -> impl Iterator<Item = (ShownStr<'a>, Self, Self)> {
        let members = Node::new(self.0, other.0).members();
        members.map(|(name, node)| (ShownStr(name), Self(node.before), Self(node.after)))
    }

    /// The same for the elements of two lists.
    pub fn elements_beside(
        self,
        other: Self,
        matching: Matching,
    ) -> impl ExactSizeIterator<Item = (Pair, Self, Self)> {
        let elements = Node::new(self.0, other.0).elements(matching);
        elements.map(|(pair, node)| (pair, Self(node.before), Self(node.after)))
    }
}

impl Deref for ShownValue<'_> {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.0
    }
}
