//! Marks what may be a secret, where neither the file nor the table of schemas can say.

use super::apply::{mark, mark_at};
use super::schemas;
use crate::looks::{self, words::is_among, words::words};
use crate::plan::{Path, Value};

/// What the name of an object ends in, which is shown whatever it looks like.
const LABELS: &str = "id ids uuid name names";
/// Beside one of these, an id may be what lets one in.
const PASSES: &str = "secret token key session";
/// Attributes for whatever a resource stores or makes, whose names do not tell a secret.
const PAYLOADS: &str =
    "base64 content contents data hex payload plaintext result text value values";

#[derive(Clone, Copy)]
pub enum Guess<'a> {
    /// Strings that look generated. For a listed provider, whose version may not be the table's.
    Generated,
    At(&'a [Path]),
    /// The object's own [`PAYLOADS`].
    Payloads,
    /// Those, and as `Doubtful` in each block of a kind that this old value has none of.
    Beyond(&'a Value),
    /// What has a name that a listed provider marks, and every string but words, labels and pointers.
    Doubtful,
}

impl Guess<'_> {
    /// True if it marks anything new.
    pub fn mark(self, object: &mut Value) -> bool {
        match (self, &mut *object) {
            (Guess::At(paths), _) => any_of_all(paths.iter().map(|path| mark_at(object, path))),
            (Guess::Payloads, Value::Object(members)) => {
                let payloads = members.iter_mut().filter(|(name, _)| is_among(PAYLOADS, name));
                any_of_all(payloads.map(|(_, payload)| !is_blank(payload) && mark(payload)))
            }
            (Guess::Beyond(old), _) => {
                Guess::Payloads.mark(object) | mark_new_blocks("", object, old)
            }
            _ => self.mark_under("", object),
        }
    }

    fn mark_under(self, name: &str, value: &mut Value) -> bool {
        match value {
            _ if is_blank(value) => false,
            _ if matches!(self, Guess::Doubtful) && schemas::is_marked_somewhere(name) => {
                mark(value)
            }
            Value::String(text) => self.suspects(name, text) && mark(value),
            Value::List(items) => any_of_all(items.iter_mut().map(|it| self.mark_under(name, it))),
            Value::Object(members) => {
                any_of_all(members.iter_mut().map(|(name, it)| self.mark_under(name, it)))
            }
            _ => false,
        }
    }

    fn suspects(self, name: &str, text: &str) -> bool {
        let is_label = || {
            words(name).last().is_some_and(|last| is_among(LABELS, last))
                && !words(name).any(|word| is_among(PASSES, word))
        };
        let is_odd = match self {
            Guess::Generated => looks::is_random(text),
            _ => !looks::is_wordlike(text),
        };
        is_odd && !is_label() && !looks::is_harmless(text)
    }
}

fn mark_new_blocks(name: &str, new: &mut Value, old: &Value) -> bool {
    match new {
        Value::Object(_) if old.as_object().is_none() => Guess::Doubtful.mark_under(name, new),
        Value::Object(members) => any_of_all(
            members.iter_mut().map(|(name, it)| mark_new_blocks(name, it, old.attribute(name))),
        ),
        Value::List(items) => {
            let old = old.as_list().unwrap_or_default();
            let alike = |position: usize| old.get(position).or(old.first()).unwrap_or(&Value::Null);
            let each = items.iter_mut().enumerate();
            any_of_all(each.map(|(position, it)| mark_new_blocks(name, it, alike(position))))
        }
        _ => false,
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_empty() || matches!(value, Value::Bool(_) | Value::Unknown)
}

/// Unlike `any`, it goes on to the end.
fn any_of_all(marked: impl Iterator<Item = bool>) -> bool {
    marked.filter(|is_marked| *is_marked).count() > 0
}
