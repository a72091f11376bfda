//! Attribute values, with what is unknown or sensitive marked in place.

use compact_str::CompactString;
use itertools::{Either, EitherOrBoth, Itertools};

use super::member_names::{MemberNames, compare};
use super::{Key, Path};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(CompactString),
    String(CompactString),
    /// A list, set or tuple, which plans do not tell apart.
    List(Vec<Value>),
    Object(Object),
    /// Known after apply.
    Unknown,
    Sensitive(Box<Value>),
    /// A value that exists but is not shown, by the input or by redaction.
    Withheld(Side),
}

/// Makes withheld values compare as they should: equal only if the value is on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
    Both,
}

impl Value {
    /// The value beneath a sensitivity mark.
    pub fn unmarked(&self) -> &Value {
        match self {
            Value::Sensitive(inner) => inner.unmarked(),
            other => other,
        }
    }

    /// Looks beneath sensitivity marks, so the result is not safe to show. A part of an unknown or
    /// withheld value is that value again, and a missing part is null.
    pub fn get(&self, key: &Key) -> &Value {
        match (self.unmarked(), key) {
            (_, Key::Name(name)) => self.attribute(name),
            (Value::List(items), Key::Index(index)) => items.get(*index).unwrap_or(&Value::Null),
            (_, Key::Index(index)) => self.attribute(&index.to_string()),
        }
    }

    /// As [`Value::get`].
    pub fn attribute(&self, name: &str) -> &Value {
        match self.unmarked() {
            Value::Object(members) => members.get(name).unwrap_or(&Value::Null),
            opaque @ (Value::Unknown | Value::Withheld(_)) => opaque,
            _ => &Value::Null,
        }
    }

    /// As [`Value::get`].
    pub fn at(&self, path: &[Key]) -> &Value {
        path.iter().fold(self, Value::get)
    }

    pub fn as_str(&self) -> Option<&str> {
        match self.unmarked() {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// A string, number or bool as Terraform would convert it to a string.
    pub fn scalar_text(&self) -> Option<&str> {
        match self.unmarked() {
            Value::String(text) | Value::Number(text) => Some(text),
            Value::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        match self.unmarked() {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&Object> {
        match self.unmarked() {
            Value::Object(members) => Some(members),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.unmarked(), Value::Null)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.unmarked(), Value::Unknown)
    }

    /// Null, or an empty string or collection.
    pub fn is_empty(&self) -> bool {
        match self.unmarked() {
            Value::Null => true,
            Value::String(text) => text.is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Object(members) => members.is_empty(),
            _ => false,
        }
    }

    /// Empty, false or 0.
    pub fn is_zero(&self) -> bool {
        self.is_empty() || matches!(self.scalar_text(), Some("false" | "0"))
    }

    /// Whether `test` holds for this value or any part of it.
    pub fn any(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self)
            || match self {
                Value::Sensitive(inner) => inner.any(test),
                Value::List(items) => items.iter().any(|item| item.any(test)),
                Value::Object(members) => members.values.iter().any(|member| member.any(test)),
                _ => false,
            }
    }

    pub fn has_unknown(&self) -> bool {
        self.any(&|part| matches!(part, Value::Unknown))
    }

    pub fn has_withheld(&self) -> bool {
        self.any(&|part| matches!(part, Value::Withheld(_)))
    }

    /// Whether two values are sure to be equal, sensitivity aside. An unknown value equals nothing.
    pub fn same_as(&self, other: &Value) -> bool {
        match (self.unmarked(), other.unmarked()) {
            (Value::String(left), Value::String(right)) => left == right,
            (Value::Unknown, _) => false,
            (Value::List(left), Value::List(right)) => {
                left.len() == right.len() && left.iter().zip(right).all(|(a, b)| a.same_as(b))
            }
            (Value::Object(left), Value::Object(right)) => {
                left.has_names_of(right)
                    && left.values.iter().zip(&right.values).all(|(a, b)| a.same_as(b))
            }
            (left, right) => left == right,
        }
    }

    /// Visits every part that is no collection, beneath sensitivity marks too.
    pub fn for_each_leaf<'a>(&'a self, path: &mut Path, visit: &mut impl FnMut(&[Key], &'a Value)) {
        let mut descend = |key: Key, part: &'a Value| {
            path.push(key);
            part.for_each_leaf(path, visit);
            path.pop();
        };
        match self.unmarked() {
            Value::List(items) => {
                items.iter().enumerate().for_each(|(index, item)| descend(Key::Index(index), item));
            }
            Value::Object(members) => {
                members.iter().for_each(|(name, member)| descend(name.into(), member));
            }
            leaf => visit(path, leaf),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::String(text.into())
    }
}

impl From<&Key> for Value {
    fn from(key: &Key) -> Self {
        match key {
            Key::Index(index) => Value::Number(index.to_string().into()),
            Key::Name(name) => Value::String(name.clone()),
        }
    }
}

/// Members sorted by name. Vectors take half the memory of a map, and large plans have millions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Object {
    names: MemberNames,
    values: Vec<Value>,
}

impl Object {
    pub const EMPTY: Self = Self { names: MemberNames::NONE, values: Vec::new() };

    /// Takes a value for each name.
    pub fn new(names: MemberNames, values: Vec<Value>) -> Self {
        assert_eq!(names.as_slice().len(), values.len());
        Self { names, values }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.names.position(name).ok().map(|position| &self.values[position])
    }

    /// The member of that name, added as null if there is none.
    pub fn entry(&mut self, name: &str) -> &mut Value {
        let position = self.names.position(name).unwrap_or_else(|position| {
            self.names.insert(position, name);
            self.values.insert(position, Value::Null);
            position
        });
        &mut self.values[position]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.names.as_slice().iter().map(CompactString::as_str).zip(&self.values)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.names.as_slice().iter().map(CompactString::as_str).zip(&mut self.values)
    }

    pub fn names(&self) -> &MemberNames {
        &self.names
    }

    pub fn has_names_of(&self, other: &Object) -> bool {
        self.names == other.names
    }

    /// The members of both objects side by side, with null for one that is missing.
    pub fn zip<'a>(
        &'a self,
        other: &'a Object,
    ) -> impl Iterator<Item = (&'a str, &'a Value, &'a Value)> {
        if self.names.is_shared_with(&other.names) {
            let both = self.iter().zip(&other.values);
            return Either::Left(both.map(|((name, left), right)| (name, left, right)));
        }
        let pairs = self.iter().merge_join_by(other.iter(), |a, b| compare(a.0, b.0));
        Either::Right(pairs.map(|pair| match pair {
            EitherOrBoth::Both((name, left), (_, right)) => (name, left, right),
            EitherOrBoth::Left((name, left)) => (name, left, &Value::Null),
            EitherOrBoth::Right((name, right)) => (name, &Value::Null, right),
        }))
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }
}

/// Of two members with one name, the later wins.
impl From<Vec<(CompactString, Value)>> for Object {
    fn from(mut members: Vec<(CompactString, Value)>) -> Self {
        if !members.is_sorted_by(|a, b| compare(&a.0, &b.0).is_lt()) {
            members.reverse();
            members.sort_by(|a, b| compare(&a.0, &b.0));
            members.dedup_by(|a, b| a.0 == b.0);
        }
        let mut names = Vec::with_capacity(members.len());
        let mut values = Vec::with_capacity(members.len());
        for (name, member) in members {
            names.push(name);
            values.push(member);
        }
        Self { names: MemberNames::from_sorted(names), values }
    }
}

impl<Name: Into<CompactString>> FromIterator<(Name, Value)> for Object {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(members: I) -> Self {
        members.into_iter().map(|(name, member)| (name.into(), member)).collect::<Vec<_>>().into()
    }
}
