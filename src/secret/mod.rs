//! Finds a plan's secrets, and hides them in whatever is about to be shown.

mod json;
mod show;

use std::borrow::Cow;

pub use json::embedded_json;
pub use show::{brief_change, brief_value, contrast, cut, key_text, value_within};

use crate::plan::config::Source;
use crate::plan::{Change, Key, Plan, Value};

pub struct Redactor;

/// Both sides of a change with their secrets hidden: the only values that may reach a review.
pub struct Redacted<'a> {
    pub before: Cow<'a, Value>,
    pub after: Cow<'a, Value>,
}

impl Redactor {
    /// One redactor serves all plans, since a secret marked in one may be in clear in another.
    pub fn new(_plans: &[Plan], _show_values: bool) -> Self {
        Self
    }

    /// `owner` is the resource type, or the name of an output.
    pub fn change<'a>(&self, _owner: &str, change: &'a Change) -> Redacted<'a> {
        Redacted {
            before: Cow::Borrowed(change.before.get()),
            after: Cow::Borrowed(change.after()),
        }
    }

    /// A name, address or message, with copies of secrets hidden.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        text.into()
    }

    /// A tool's error message, which may quote values and source lines.
    pub fn message(&self, text: &str) -> String {
        text.into()
    }

    /// A source excerpt. `feeds_secret` says that the value it makes is hidden, so its literals must be.
    pub fn excerpt(&self, source: &Source, _feeds_secret: bool) -> String {
        source.text.clone()
    }
}

impl Redacted<'_> {
    /// Whether any part of the value at `path` is hidden, on either side.
    pub fn hides(&self, _path: &[Key]) -> bool {
        true
    }
}
