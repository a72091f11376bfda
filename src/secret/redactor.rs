//! The one way from a plan's text and values to those that may be shown.

use std::borrow::Cow;

use super::context::Context;
use super::excerpt::{self, Veil};
use super::learn::Secrets;
use super::marks::open_part;
use super::messages::{self, Vocabulary};
use super::redacted::Redacted;
use super::shown::{Sentence, Shown};
use super::{spans, values};
use crate::plan::config::Source;
use crate::plan::{Change, Key, Plan, Value, path_text};
use crate::prose::Draft;

pub struct Redactor {
    pub(super) secrets: Secrets,
    /// What messages may keep, if no values are shown.
    vocabulary: Option<Vocabulary>,
}

impl Redactor {
    /// One redactor serves all plans, since a secret marked in one may be in clear in another.
    pub fn new(plans: &[Plan], show_values: bool) -> Self {
        let vocabulary = (!show_values).then(|| Vocabulary::of(plans));
        Self { secrets: Secrets::of(plans), vocabulary }
    }

    pub fn shows_values(&self) -> bool {
        self.vocabulary.is_none()
    }

    /// The limits that the search for secrets ran into.
    pub fn notices(&self) -> &[Sentence] {
        if self.shows_values() { &self.secrets.notices } else { &[] }
    }

    /// `owner` is the resource type, or the name of an output.
    pub fn change<'a>(&self, owner: &str, change: &'a Change) -> Redacted<'a> {
        let of_output = self.secrets.outputs.get(owner).copied().unwrap_or(Context::Plain);
        let context = of_output.max(Context::of_type(owner));
        self.redact(context, change.before.get(), change.after())
    }

    /// Two values that stand under `name`, such as those that an error message quotes.
    pub fn named<'a>(&self, name: &str, before: &'a Value, after: &'a Value) -> Redacted<'a> {
        self.redact(Context::Plain.under(name), before, after)
    }

    /// The old and the new value of a variable or a literal, which is written at `source`.
    pub fn input<'a>(
        &self,
        name: &str,
        source: Option<&Source>,
        [before, after]: [&'a Value; 2],
    ) -> Redacted<'a> {
        let context = self.secrets.inputs.context(name, source, [before, after]);
        if context < Context::Whole {
            return self.redact(context, before, after);
        }
        // A mark also hides a switch, and the keys and size of a collection.
        let (mut before, mut after) = (before.clone(), after.clone());
        values::withhold(&mut before, &mut after, true);
        Redacted { before: Cow::Owned(before), after: Cow::Owned(after) }
    }

    /// A name or an address, with copies of secrets hidden. Values go through [`Redactor::change`].
    pub fn text(&self, text: &str) -> Shown {
        Shown(spans::hide(text, &self.secrets.known).into())
    }

    /// A path into the values of `change`, as far as it may be followed.
    pub fn path(&self, change: &Change, path: &[Key]) -> Shown {
        self.text(&path_text(open_part(change, path)))
    }

    pub fn sentence(&self, draft: &Draft) -> Sentence {
        draft.map(|text| self.text(text))
    }

    /// Code that we made of names and addresses. `None` if it holds a secret, since it would not
    /// work with a gap.
    pub fn code(&self, code: &str) -> Option<Shown> {
        (spans::hide_copies(code, &self.secrets.known) == code).then(|| Shown(code.into()))
    }

    /// A tool's error message, which may quote values and source lines.
    pub fn message(&self, text: &str) -> Shown {
        let text = spans::hide_copies(text, &self.secrets.known);
        self.text(&match &self.vocabulary {
            Some(vocabulary) => vocabulary.keep_only(&text),
            None => messages::without_named_values(&text),
        })
    }

    /// A source excerpt. `is_for_secret` says that the value it makes is hidden, so its literals must be.
    pub fn excerpt(&self, source: &Source, is_for_secret: bool) -> Shown {
        let mut veil = self.secrets.veils.get(source).map(Cow::Borrowed);
        if is_for_secret || !self.shows_values() {
            veil.get_or_insert_with(|| Cow::Owned(Veil::default())).to_mut().open_lines.clear();
        }
        Shown(excerpt::redact(&source.text, veil.as_deref(), &self.secrets.known).into())
    }

    fn redact<'a>(&self, context: Context, before: &'a Value, after: &'a Value) -> Redacted<'a> {
        let hider = values::Hider {
            known: &self.secrets.known,
            members: &self.secrets.members,
            show_values: self.shows_values(),
        };
        let (mut before, mut after) = (Cow::Borrowed(before), Cow::Borrowed(after));
        if hider.has_work(context, &before, &after) {
            hider.hide_change(context, before.to_mut(), after.to_mut());
        }
        Redacted { before, after }
    }
}
