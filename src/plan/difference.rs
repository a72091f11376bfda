//! Breaks the change of a value down into the changes of its smallest parts.

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::{Key, Path, Value};
use crate::input::json::parse_value;

/// One part's change. A part that comes or goes is null on the other side.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference<'p> {
    pub path: Path,
    pub before: &'p Value,
    pub after: &'p Value,
    /// A list gains or loses this element.
    pub resizes: bool,
}

impl<'p> Difference<'p> {
    /// An instance comes or goes, which is known although its values may not be.
    pub fn of_presence() -> Self {
        Self { path: Path::new(), before: &Value::Null, after: &Value::Null, resizes: true }
    }

    pub fn is_unknown(&self) -> bool {
        self.after.has_unknown()
    }

    /// Text shows neither the new value of a sensitive attribute, nor whether it is known.
    pub fn is_withheld(&self) -> bool {
        matches!(self.after.unmarked(), Value::Withheld(_))
    }

    /// The same text in another case, spacing or JSON layout.
    pub fn is_respelling(&self) -> bool {
        let (old, new) = (self.old_text().trim(), self.new_text().trim());
        let is_same_json = || parse_value(old).is_some_and(|json| Some(json) == parse_value(new));
        !old.is_empty() && (old.eq_ignore_ascii_case(new) || is_same_json())
    }

    pub fn old_text(&self) -> &'p str {
        self.before.scalar_text().unwrap_or_default()
    }

    pub fn new_text(&self) -> &'p str {
        self.after.scalar_text().unwrap_or_default()
    }

    /// An unknown value makes what is made from it unknown, and a known one cannot.
    pub fn could_follow_from(&self, source: &Difference) -> bool {
        self.is_withheld()
            || source.is_withheld()
            || if self.is_unknown() { source.is_unknown() } else { !source.after.is_unknown() }
    }
}

/// `path` is where the two values lie, and begins each difference's own path.
pub fn differences<'p>(before: &'p Value, after: &'p Value, path: &[Key]) -> Vec<Difference<'p>> {
    let mut found = Vec::new();
    collect(before, after, &mut path.to_vec(), false, &mut found);
    found
}

/// Providers write an unset attribute as null or as its type's zero, and move between the two.
fn is_unset(value: &Value) -> bool {
    value.is_empty() || matches!(value.scalar_text(), Some("false" | "0"))
}

fn collect<'p>(
    before: &'p Value,
    after: &'p Value,
    path: &mut Path,
    resizes: bool,
    found: &mut Vec<Difference<'p>>,
) {
    let is_noise =
        !resizes && (before.is_null() && is_unset(after) || after.is_null() && is_unset(before));
    if is_noise || before.same_as(after) {
        return;
    }
    let mut descend = |key: Key, before, after, resizes| {
        path.push(key);
        collect(before, after, path, resizes, found);
        path.pop();
    };
    match (before.unmarked(), after.unmarked()) {
        (Value::Object(old), Value::Object(new)) => {
            let changed = old.zip(new).filter(|(_, before, after)| !before.same_as(after));
            changed.for_each(|(name, before, after)| descend(name.into(), before, after, false));
        }
        (Value::List(old), Value::List(new)) => {
            let (gone, come) = (lacking(old, new), lacking(new, old));
            if gone.is_empty() && come.is_empty() {
                return found.push(Difference { path: path.clone(), before, after, resizes });
            }
            for pair in gone.into_iter().zip_longest(come) {
                match pair {
                    EitherOrBoth::Both(from, to) => {
                        descend(Key::Index(to), &old[from], &new[to], false)
                    }
                    EitherOrBoth::Left(from) => {
                        descend(Key::Index(from), &old[from], &Value::Null, true)
                    }
                    EitherOrBoth::Right(to) => {
                        descend(Key::Index(to), &Value::Null, &new[to], true)
                    }
                }
            }
        }
        (Value::List(_) | Value::Object(_), Value::Unknown | Value::Null) => {
            let so_far = found.len();
            before.for_each_leaf(&mut path.clone(), &mut |path, before| {
                found.extend((!before.is_empty()).then(|| Difference {
                    path: path.to_vec(),
                    before,
                    after,
                    resizes,
                }));
            });
            if found.len() == so_far {
                found.push(Difference { path: path.clone(), before, after, resizes });
            }
        }
        _ => found.push(Difference { path: path.clone(), before, after, resizes }),
    }
}

/// The positions of the elements that `other` lacks. A list may be a set, where places mean nothing.
fn lacking(items: &[Value], other: &[Value]) -> Vec<usize> {
    let mut counts = FxHashMap::<&Value, usize>::default();
    other
        .iter()
        .filter(|item| !item.has_unknown())
        .for_each(|item| *counts.entry(item.unmarked()).or_default() += 1);
    let is_lacking = |item: &Value| {
        counts
            .get_mut(item.unmarked())
            .filter(|count| **count > 0)
            .map(|count| *count -= 1)
            .is_none()
    };
    items.iter().positions(is_lacking).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::path_text;

    fn check(before: &str, after: &str) -> Vec<String> {
        let (before, after) = (parse_value(before).unwrap(), parse_value(after).unwrap());
        let text = |shift: Difference| {
            format!("{}: {}>{}", path_text(&shift.path), shift.old_text(), shift.new_text())
        };
        differences(&before, &after, &[]).into_iter().map(text).collect()
    }

    #[test]
    fn elements_are_matched_wherever_they_stand() {
        assert_eq!(check(r#"["a","b","c"]"#, r#"["c","a","d","e"]"#), ["[2]: b>d", "[3]: >e"]);
    }

    #[test]
    fn a_new_order_is_a_change_of_the_list() {
        assert_eq!(check(r#"{"ids":[1,2]}"#, r#"{"ids":[2,1]}"#), ["ids: >"]);
    }

    #[test]
    fn unset_is_unset_however_it_is_written() {
        assert_eq!(
            check(r#"{"a":false,"b":{},"c":true}"#, r#"{"a":null,"c":false}"#),
            ["c: true>false"]
        );
    }
}
