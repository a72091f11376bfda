//! Sentences that keep our words apart from the plan's, so that every output can escape the latter.

use std::fmt;

use compact_str::{CompactString, ToCompactString};
use serde::{Deserialize, Serialize};

/// What sentences are made of. Any kind can hold what we wrote ourselves.
pub trait Text: From<&'static str> + AsRef<str> {
    fn append(&mut self, more: &Self);

    fn number(number: usize) -> Self;
}

impl Text for CompactString {
    fn append(&mut self, more: &Self) {
        self.push_str(more);
    }

    fn number(number: usize) -> Self {
        number.to_compact_string()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Span<T> {
    /// Running text. It may quote a tool's message, so it is escaped like the rest.
    Words(T),
    /// A name, value or command.
    Code(T),
    /// An instance of the plan that the sentence is about, by its position there.
    Instance(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Prose<T>(pub Vec<Span<T>>);

/// A reader's sentence, which may name anything. A review takes it only once it is redacted.
pub type Draft = Prose<CompactString>;

impl<T: Text> Prose<T> {
    pub fn new(words: impl Into<T>) -> Self {
        Self(Vec::new()).words(words)
    }

    /// Reads backticks as code marks. Only for text that we wrote, hence `'static`.
    pub fn marked(text: &'static str) -> Self {
        let parts = text.split('`').enumerate();
        parts.fold(Self(Vec::new()), |sentence, (position, part)| {
            if position % 2 == 0 { sentence.words(part) } else { sentence.code(part) }
        })
    }

    pub fn words(mut self, words: impl Into<T>) -> Self {
        match (self.0.last_mut(), words.into()) {
            (_, words) if words.as_ref().is_empty() => {}
            (Some(Span::Words(last)), words) => last.append(&words),
            (_, words) => self.0.push(Span::Words(words)),
        }
        self
    }

    pub fn code(mut self, code: impl Into<T>) -> Self {
        self.0.push(Span::Code(code.into()));
        self
    }

    pub fn instance(mut self, position: usize) -> Self {
        self.0.push(Span::Instance(position as u32));
        self
    }

    pub fn then(self, rest: Self) -> Self {
        rest.0.into_iter().fold(self, |mut sentence, span| match span {
            Span::Words(words) => sentence.words(words),
            other => {
                sentence.0.push(other);
                sentence
            }
        })
    }

    /// Appends "a", "a and b" or "a, b and c", with the given last joint.
    pub fn list(mut self, items: impl IntoIterator<Item = Self>, joint: &'static str) -> Self {
        let mut items = items.into_iter().enumerate().peekable();
        while let Some((position, item)) = items.next() {
            self = match (position, items.peek()) {
                (0, _) => self,
                (_, Some(_)) => self.words(", "),
                (_, None) => self.words(" ").words(joint).words(" "),
            }
            .then(item);
        }
        self
    }

    /// The first `limit` of them: "a, b and 2 more".
    pub fn list_some(self, items: impl ExactSizeIterator<Item = Self>, limit: usize) -> Self {
        let rest = items.len().saturating_sub(limit);
        let more = (rest > 0).then(|| Self::new(T::number(rest)).words(" more"));
        self.list(items.take(limit).chain(more), "and")
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same sentence, with each of its texts converted.
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Prose<U> {
        let span = |span: &Span<T>| match span {
            Span::Words(words) => Span::Words(convert(words)),
            Span::Code(code) => Span::Code(convert(code)),
            Span::Instance(position) => Span::Instance(*position),
        };
        Prose(self.0.iter().map(span).collect())
    }

    /// Plain text with backticks around code, given the address of each instance.
    pub fn to_text<'a>(&self, address: impl Fn(usize) -> &'a str) -> String {
        let mut text = String::new();
        for span in &self.0 {
            match span {
                Span::Words(words) => text.push_str(words.as_ref()),
                Span::Code(code) => text.extend(["`", code.as_ref(), "`"]),
                Span::Instance(position) => text.extend(["`", address(*position as usize), "`"]),
            }
        }
        text
    }
}

/// For sentences that stand outside any plan, such as errors.
impl<T: Text> fmt::Display for Prose<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.to_text(|_| "a resource"))
    }
}

/// "1 replacement", "2 replacements".
#[derive(Clone, Copy)]
pub struct Counted {
    count: usize,
    adjective: Option<&'static str>,
    noun: &'static str,
}

pub fn counted(count: usize, noun: &'static str) -> Counted {
    Counted { count, adjective: None, noun }
}

impl Counted {
    /// "2 more replacements".
    pub fn more(self) -> Self {
        Self { adjective: Some("more"), ..self }
    }
}

impl fmt::Display for Counted {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} ", self.count)?;
        self.adjective.into_iter().try_for_each(|adjective| write!(out, "{adjective} "))?;
        write!(out, "{}{}", self.noun, if self.count == 1 { "" } else { "s" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_english() {
        let list = |items: &[&str]| {
            let items = items.iter().map(|item| Draft::default().code(*item));
            Draft::default().list(items, "or").to_string()
        };
        assert_eq!(list(&["a"]), "`a`");
        assert_eq!(list(&["a", "b", "c"]), "`a`, `b` or `c`");
    }

    #[test]
    fn only_our_own_backticks_mark_code() {
        assert_eq!(Draft::marked("run `tofu`").0[1], Span::Code("tofu".into()));
        assert_eq!(Draft::new("run `tofu`").0.len(), 1);
    }
}
