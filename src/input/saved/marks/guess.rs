//! Marks what may be a secret, where neither the file nor the table of schemas can say.

use super::{mark, mark_at, schemas};
use crate::looks::{self, words::is_among, words::words};
use crate::plan::{Path, Value};

/// What the name of an object ends in, which is shown whatever it looks like.
const LABELS: &str = "id ids uuid name names";
/// Beside one of these, an id may be what lets one in.
const PASSES: &str = "secret token key session";

#[derive(Clone, Copy)]
pub enum Guess<'a> {
    /// Strings that look generated. For a listed provider, whose version may not be the table's.
    Generated,
    /// What the new value marks.
    Like(&'a [Path]),
    /// Attributes with a name that a listed provider marks, such as `content` or `result`.
    Payloads,
    /// Those at any depth, and every string but words, labels and pointers.
    Doubtful,
}

impl Guess<'_> {
    /// True if it marks anything new.
    pub fn mark(self, object: &mut Value) -> bool {
        match self {
            Guess::Like(paths) => count(paths.iter().map(|path| mark_at(object, path))) > 0,
            _ => self.mark_under("", object),
        }
    }

    fn mark_under(self, name: &str, value: &mut Value) -> bool {
        let is_blank = value.is_empty() || matches!(value, Value::Bool(_) | Value::Unknown);
        match value {
            _ if is_blank => false,
            _ if !matches!(self, Guess::Generated) && schemas::is_payload(name) => mark(value),
            _ if matches!(self, Guess::Payloads) && !name.is_empty() => false,
            Value::String(text) => self.suspects(name, text) && mark(value),
            Value::List(items) => count(items.iter_mut().map(|it| self.mark_under(name, it))) > 0,
            Value::Object(members) => {
                count(members.iter_mut().map(|(name, it)| self.mark_under(name, it))) > 0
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

/// Unlike `any`, it goes on to the end.
fn count(marked: impl Iterator<Item = bool>) -> usize {
    marked.filter(|is_marked| *is_marked).count()
}
