//! JSON that is kept as text until something reads it.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, Visitor};
use serde_json::value::RawValue;

use crate::plan::Value;

/// How deep JSON may nest: the limit of `serde_json`.
pub const MAX_DEPTH: usize = 127;

/// The name of the newtype for which our own deserializer gives the text of a value.
pub const NAME: &str = "RawJson";

/// Valid JSON that is not decoded yet. Unless `MAY_BE_DEEP`, it is shallow enough to be.
#[derive(Clone, Copy)]
pub struct Raw<'a, const MAY_BE_DEEP: bool>(pub(super) &'a str);

pub type RawJson<'a> = Raw<'a, false>;
pub type DeepJson<'a> = Raw<'a, true>;

impl<'a, const MAY_BE_DEEP: bool> Raw<'a, MAY_BE_DEEP> {
    pub fn text(self) -> &'a str {
        self.0
    }
}

impl<'a> From<&'a RawValue> for DeepJson<'a> {
    fn from(json: &'a RawValue) -> Self {
        Self(json.get())
    }
}

impl PartialEq for RawJson<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) || self.0 == other.0
    }
}

impl<'de: 'a, 'a, const MAY_BE_DEEP: bool> Deserialize<'de> for Raw<'a, MAY_BE_DEEP> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, Text { may_be_deep: MAY_BE_DEEP }).map(Self)
    }
}

struct Text {
    may_be_deep: bool,
}

impl<'de> Visitor<'de> for Text {
    type Value = &'de str;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON value")
    }

    /// From our own deserializer, which passes nothing deep.
    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<&'de str, E> {
        Ok(text)
    }

    /// From `serde_json`.
    fn visit_newtype_struct<D: Deserializer<'de>>(self, json: D) -> Result<&'de str, D::Error> {
        let text = <&RawValue>::deserialize(json)?.get();
        let may_be_too_deep = !self.may_be_deep
            && text.len() > 2 * MAX_DEPTH
            && memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(MAX_DEPTH).is_some();
        if may_be_too_deep {
            serde_json::from_str::<Value>(text).map_err(D::Error::custom)?;
        }
        Ok(text)
    }
}
