//! Sentences that keep our words apart from the plan's, so that every output can escape the latter.

use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Span {
    /// Running text. It may quote a tool's message, so it is escaped like the rest.
    Words(CompactString),
    /// A name, value or command.
    Code(CompactString),
    /// An instance of the plan that the sentence is about, by its position there.
    Instance(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sentence(pub Vec<Span>);

impl Sentence {
    pub fn new(words: impl AsRef<str>) -> Self {
        Self::default().words(words)
    }

    /// Reads backticks as code marks. Only for text that we wrote, hence `'static`.
    pub fn marked(text: &'static str) -> Self {
        let parts = text.split('`').enumerate();
        parts.fold(Self::default(), |sentence, (position, part)| {
            if position % 2 == 0 { sentence.words(part) } else { sentence.code(part) }
        })
    }

    pub fn words(mut self, words: impl AsRef<str>) -> Self {
        match (self.0.last_mut(), words.as_ref()) {
            (_, "") => {}
            (Some(Span::Words(last)), words) => last.push_str(words),
            (_, words) => self.0.push(Span::Words(words.into())),
        }
        self
    }

    pub fn code(mut self, code: impl AsRef<str>) -> Self {
        self.0.push(Span::Code(code.as_ref().into()));
        self
    }

    pub fn instance(mut self, position: usize) -> Self {
        self.0.push(Span::Instance(position as u32));
        self
    }

    pub fn then(self, rest: Sentence) -> Self {
        rest.0.into_iter().fold(self, |mut sentence, span| match span {
            Span::Words(words) => sentence.words(words),
            other => {
                sentence.0.push(other);
                sentence
            }
        })
    }

    /// Appends "a", "a and b" or "a, b and c", with the given last joint.
    pub fn list(mut self, items: impl IntoIterator<Item = Sentence>, joint: &str) -> Self {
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

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Plain text with backticks around code, given the address of each instance.
    pub fn to_text<'a>(&self, address: impl Fn(usize) -> &'a str) -> String {
        let mut text = String::new();
        for span in &self.0 {
            match span {
                Span::Words(words) => text.push_str(words),
                Span::Code(code) => text.extend(["`", code, "`"]),
                Span::Instance(position) => text.extend(["`", address(*position as usize), "`"]),
            }
        }
        text
    }
}

/// For sentences that stand outside any plan, such as errors.
impl fmt::Display for Sentence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.to_text(|_| "a resource"))
    }
}

/// "1 replacement", "2 replacements".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_english() {
        let list = |items: &[&str]| {
            let items = items.iter().map(|item| Sentence::default().code(item));
            Sentence::default().list(items, "or").to_string()
        };
        assert_eq!(list(&["a"]), "`a`");
        assert_eq!(list(&["a", "b", "c"]), "`a`, `b` or `c`");
    }

    #[test]
    fn only_our_own_backticks_mark_code() {
        assert_eq!(Sentence::marked("run `tofu`").0[1], Span::Code("tofu".into()));
        assert_eq!(Sentence::new("run `tofu`").0.len(), 1);
    }
}
