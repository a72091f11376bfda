//! Text that may be shown. Outside `secret/` it can only be made of our own words, of numbers, and
//! of other such text.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use compact_str::{CompactString, ToCompactString};
use serde::{Deserialize, Serialize};

use crate::prose::{self, Counted, Prose};

/// Text that we wrote, or that the [`Redactor`](super::Redactor) has passed.
///
/// ```
/// # use whyplan::{plan::Plan, secret::{Redactor, Sentence}};
/// fn title(plan: &Plan, redactor: &Redactor) -> Sentence {
///     Sentence::new("In ").code(redactor.text(&plan.name))
/// }
/// ```
///
/// Without the redactor, that does not compile:
///
/// ```compile_fail
/// # use whyplan::{plan::Plan, secret::{Redactor, Sentence}};
/// fn title(plan: &Plan, redactor: &Redactor) -> Sentence {
///     Sentence::new("In ").code(plan.name.as_str())
/// }
/// ```
///
/// It deserialises, because the text of a stored review was redacted when that was made.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shown(pub(super) CompactString);

/// A borrowed piece of [`Shown`] text or of a redacted value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ShownStr<'a>(pub(super) &'a str);

pub type Sentence = Prose<Shown>;
pub type Span = prose::Span<Shown>;

/// As `format!` with plain `{}`, for parts that may be shown.
macro_rules! shown {
    ($template:literal, $($part:expr),+ $(,)?) => {{
        const PARTS: usize = [$(stringify!($part)),+].len();
        const _: () = assert!($crate::secret::Shown::holes($template) == PARTS);
        $crate::secret::Shown::fill($template, &[$($crate::secret::Shown::from($part)),+])
    }};
}
pub(crate) use shown;

impl Shown {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn borrowed(&self) -> ShownStr<'_> {
        ShownStr(&self.0)
    }

    pub fn push(&mut self, more: impl Into<Self>) {
        self.0.push_str(&more.into());
    }

    pub fn join(parts: impl IntoIterator<Item: Into<Self>>, joint: &'static str) -> Self {
        let mut whole = Self::default();
        for (position, part) in parts.into_iter().enumerate() {
            whole.0.push_str(if position == 0 { "" } else { joint });
            whole.push(part);
        }
        whole
    }

    pub fn in_lower_case(&self) -> Self {
        Self(self.0.to_lowercase())
    }

    /// For [`shown!`].
    pub fn fill(template: &'static str, parts: &[Self]) -> Self {
        let parts = parts.iter().map(Self::as_str);
        Self(itertools::interleave(template.split("{}"), parts).collect())
    }

    /// For [`shown!`].
    pub const fn holes(template: &str) -> usize {
        let (mut rest, mut count) = (template.as_bytes(), 0);
        while let [first, after @ ..] = rest {
            count += (*first == b'{' && matches!(after, [b'}', ..])) as usize;
            rest = after;
        }
        count
    }
}

impl<'a> ShownStr<'a> {
    pub fn as_str(self) -> &'a str {
        self.0
    }

    /// The lifetime in `select` lets it give nothing but a piece of this text.
    pub fn piece(self, select: impl for<'t> FnOnce(&'t str) -> &'t str) -> Self {
        Self(select(self.0))
    }

    /// As [`ShownStr::piece`].
    pub fn pieces(self, split: impl for<'t> FnOnce(&'t str) -> Vec<&'t str>) -> Vec<Self> {
        split(self.0).into_iter().map(Self).collect()
    }

    /// The longest start within `limit` bytes.
    pub fn cut(self, limit: usize) -> Self {
        Self(cut(self.0, limit))
    }
}

pub(super) fn cut(text: &str, limit: usize) -> &str {
    (0..=limit.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// Only what is compiled in lives this long: `clippy.toml` forbids leaking.
impl From<&'static str> for Shown {
    fn from(own_words: &'static str) -> Self {
        Self(CompactString::const_new(own_words))
    }
}

impl From<usize> for Shown {
    fn from(number: usize) -> Self {
        Self(number.to_compact_string())
    }
}

impl From<Counted> for Shown {
    fn from(counted: Counted) -> Self {
        Self(counted.to_compact_string())
    }
}

impl From<&Shown> for Shown {
    fn from(text: &Shown) -> Self {
        text.clone()
    }
}

impl From<ShownStr<'_>> for Shown {
    fn from(piece: ShownStr) -> Self {
        Self(piece.0.into())
    }
}

impl prose::Text for Shown {
    fn number(number: usize) -> Self {
        number.into()
    }

    fn append(&mut self, more: &Self) {
        self.0.push_str(more);
    }
}

impl Deref for Shown {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Deref for ShownStr<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.0
    }
}

impl AsRef<str> for Shown {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Shown {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq<str> for Shown {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl PartialEq<&str> for Shown {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

impl fmt::Debug for Shown {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), out)
    }
}
