//! Finds a plan's secrets, and hides them in whatever is about to be shown.

pub mod align;
mod encodings;
mod excerpt;
mod json;
mod known;
mod learn;
mod messages;
mod names;
mod patterns;
mod show;
mod signs;
mod spans;
mod strings;
#[cfg(test)]
mod tests;
mod values;

use std::borrow::Cow;

pub use encodings::decoded_text;
pub use json::embedded_json;
pub use show::{brief_change, brief_value, contrast, cut, key_text, push_member, value_within};

use crate::plan::config::Source;
use crate::plan::{Change, Key, Plan, Value};
use learn::Secrets;
use names::Context;

pub struct Redactor {
    secrets: Secrets,
    show_values: bool,
}

/// Both sides of a change with their secrets hidden: the only values that may reach a review.
pub struct Redacted<'a> {
    pub before: Cow<'a, Value>,
    pub after: Cow<'a, Value>,
}

impl Redactor {
    /// One redactor serves all plans, since a secret marked in one may be in clear in another.
    pub fn new(plans: &[Plan], show_values: bool) -> Self {
        Self { secrets: Secrets::of(plans), show_values }
    }

    pub fn shows_values(&self) -> bool {
        self.show_values
    }

    /// `owner` is the resource type, or the name of an output.
    pub fn change<'a>(&self, owner: &str, change: &'a Change) -> Redacted<'a> {
        let is_output = self.secrets.outputs.contains(owner);
        let context = if is_output { Context::Named } else { Context::of_type(owner) };
        self.redact(context, change.before.get(), change.after())
    }

    /// Two values that stand under `name`, such as those that an error message quotes.
    pub fn named<'a>(&self, name: &str, before: &'a Value, after: &'a Value) -> Redacted<'a> {
        self.redact(Context::Plain.under(name), before, after)
    }

    /// A name, address or message, with copies of secrets hidden.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        spans::hide(text, &self.secrets.known)
    }

    /// Code of our own making, in which `password = …` announces nothing.
    pub fn code(&self, code: &str) -> String {
        spans::hide_copies(code, &self.secrets.known)
    }

    /// A tool's error message, which may quote values and source lines.
    pub fn message(&self, text: &str) -> String {
        let text = self.code(text);
        let hide = if self.show_values {
            messages::without_named_values
        } else {
            messages::without_values
        };
        self.text(&hide(&text)).into()
    }

    /// A source excerpt. `feeds_secret` says that the value it makes is hidden, so its literals must be.
    pub fn excerpt(&self, source: &Source, feeds_secret: bool) -> String {
        let hide_all = feeds_secret
            || !self.show_values
            || self.secrets.places.contains(&(source.file.clone(), source.line));
        excerpt::redact(&source.text, hide_all, &self.secrets.known)
    }

    fn redact<'a>(&self, context: Context, before: &'a Value, after: &'a Value) -> Redacted<'a> {
        let hider = values::Hider { known: &self.secrets.known, show_values: self.show_values };
        let (mut before, mut after) = (Cow::Borrowed(before), Cow::Borrowed(after));
        if hider.has_work(context, &before, &after) {
            hider.hide_change(context, before.to_mut(), after.to_mut());
        }
        Redacted { before, after }
    }
}

impl Redacted<'_> {
    /// Whether any part of the value at `path` is hidden, on either side.
    pub fn hides(&self, path: &[Key]) -> bool {
        [&self.before, &self.after].iter().any(|side| values::has_hidden(side.at(path)))
    }
}
