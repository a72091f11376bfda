//! Whether the value that an expression gives is the one that the plan has.

use itertools::Itertools;

use crate::eval::Cutoff;
use crate::plan::{Value, parse_value};

/// Longer lists are not searched for elements that stand elsewhere.
const MAX_SEARCHED: usize = 100;

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Same,
    Unsure,
    /// Another value, unless the provider stores it in another form than it is given.
    OtherValue,
    OtherShape,
}

impl Fit {
    pub fn differs(self) -> bool {
        self >= Fit::OtherValue
    }
}

/// What may lie between an expression's value and the plan's.
#[derive(Clone, Copy)]
pub struct Leeway {
    /// A provider converts types, adds members and makes sets of lists.
    pub has_provider: bool,
    /// Text leaves out what does not change.
    pub is_abridged: bool,
}

impl Leeway {
    pub const NONE: Self = Self { has_provider: false, is_abridged: false };

    pub fn fit(self, given: &Value, planned: &Value) -> Fit {
        match (given.unmarked(), planned.unmarked()) {
            (Value::Unknown | Value::Withheld(_), _) | (_, Value::Unknown | Value::Withheld(_)) => {
                Fit::Unsure
            }
            (Value::Null, Value::Null) => Fit::Same,
            _ if self.has_provider && given.is_empty() && planned.is_empty() => Fit::Same,
            (Value::Null, _) if self.has_provider => Fit::Unsure,
            (_, Value::Null) if self.has_provider && given.has_withheld() => Fit::Unsure,
            (Value::Object(_), Value::Object(_)) => self.members(given, planned),
            (Value::List(items), Value::Object(_)) if self.has_provider && items.len() == 1 => {
                self.fit(&items[0], planned)
            }
            (Value::List(items), Value::List(others)) => self.elements(items, others),
            _ => match (given.scalar_text(), planned.scalar_text()) {
                (Some(left), Some(right)) => self.scalars(given, planned, left, right),
                _ => Fit::OtherShape,
            },
        }
    }

    fn scalars(self, given: &Value, planned: &Value, left: &str, right: &str) -> Fit {
        let is_same_json =
            || parse_value(left).is_some_and(|json| Some(json) == parse_value(right));
        match (given.unmarked(), planned.unmarked()) {
            (given, planned) if given == planned => Fit::Same,
            // Plans round what has no exact decimal form.
            (Value::Number(_), Value::Number(_))
                if left.contains('.') && left.parse::<f64>() == right.parse() =>
            {
                Fit::Same
            }
            _ if self.has_provider && left == right => Fit::Same,
            _ if self.is_abridged
                && left.contains('\n')
                && as_printed(left).eq(as_printed(right)) =>
            {
                Fit::Same
            }
            _ if (self.has_provider || self.is_abridged) && left.starts_with(['{', '[']) => {
                match parse_value(left).zip(parse_value(right)) {
                    _ if is_same_json() => Fit::Same,
                    Some((left, right)) if self.is_abridged => self.fit(&left, &right),
                    _ => Fit::OtherValue,
                }
            }
            _ => Fit::OtherValue,
        }
    }

    fn members(self, given: &Value, planned: &Value) -> Fit {
        let (Some(own), Some(others)) = (given.as_object(), planned.as_object()) else {
            return Fit::OtherShape;
        };
        let fit =
            |(name, member, other): (&str, &Value, &Value)| match (own.get(name), others.get(name))
            {
                (Some(_), None) if self.is_abridged => Fit::Same,
                (None, Some(_)) if self.has_provider => {
                    if own.is_empty() {
                        Fit::Unsure
                    } else {
                        Fit::Same
                    }
                }
                (None, Some(_)) => Fit::OtherShape,
                _ => self.fit(member, other),
            };
        own.zip(others).map(fit).max().unwrap_or(Fit::Same)
    }

    fn elements(self, items: &[Value], others: &[Value]) -> Fit {
        if !self.has_provider {
            let hides = |other: &Value| matches!(other, Value::Withheld(_));
            let fit = |(item, other)| {
                if self.is_abridged && hides(other) { Fit::Same } else { self.fit(item, other) }
            };
            let fits = items.iter().zip(others).map(fit);
            return if items.len() == others.len() {
                fits.max().unwrap_or(Fit::Same)
            } else {
                Fit::OtherShape
            };
        }
        if others.len() > items.len() || others.len() < items.iter().unique().count() {
            return if self.is_abridged
                && others.len() < items.len()
                && items[0].as_object().is_some()
            {
                Fit::Unsure
            } else {
                Fit::OtherShape
            };
        }
        let exact: rustc_hash::FxHashSet<_> = others.iter().map(Value::unmarked).collect();
        let best = |(position, item): (usize, &Value)| match others
            .get(position)
            .map(|other| self.fit(item, other))
        {
            Some(Fit::Same) => Fit::Same,
            _ if item.scalar_text().is_some() && exact.contains(item) => Fit::Same,
            _ if !Cutoff::ElementsSearched.admits(others.len(), MAX_SEARCHED) => Fit::Unsure,
            _ => others.iter().map(|other| self.fit(item, other)).min().unwrap_or(Fit::OtherShape),
        };
        items.iter().enumerate().map(best).max().unwrap_or(Fit::Same)
    }

    /// Whether two results of one expression are different values to the resource that takes them.
    /// `None` if that cannot be told.
    pub fn tells_apart(self, left: &Value, right: &Value) -> Option<bool> {
        if right.has_unknown() && !left.has_unknown() {
            Some(true)
        } else if left.same_as(right) {
            (!left.has_withheld()).then_some(false)
        } else if !Self::NONE.fit(left, right).differs() {
            None
        } else if !self.has_provider {
            Some(true)
        } else {
            let leeway = Self { is_abridged: false, ..self };
            (leeway.fit(left, right).differs() || leeway.fit(right, left).differs()).then_some(true)
        }
    }
}

/// Whether two values are the same but for their types, as `80` and `"80"` are.
pub fn has_same_text(left: &Value, right: &Value) -> bool {
    left.scalar_text().is_some() && left.scalar_text() == right.scalar_text()
}

/// Plan text drops the space around a string of several lines, and logs that at the end of each.
fn as_printed(text: &str) -> impl Iterator<Item = &str> {
    text.trim().lines().map(str::trim_end)
}
