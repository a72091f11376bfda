//! Lets serde read through [`Tokens`], and leaves what that turns down to `serde_json`.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::raw;
use super::tokens::{MAX_SCANNED_DEPTH, Tokens};

/// The value that `text` starts with, and its length. `None` if there is only white space.
pub fn first_value<'a, T: Deserialize<'a>>(
    text: &'a str,
) -> Option<Result<(T, usize), serde_json::Error>> {
    scanned(text).map(Ok).or_else(|| {
        let mut values = serde_json::Deserializer::from_str(text).into_iter();
        Some(values.next()?.map(|value| (value, values.byte_offset())))
    })
}

pub(super) fn scanned<'a, T: Deserialize<'a>>(text: &'a str) -> Option<(T, usize)> {
    let mut reader = Deserializer { tokens: Tokens::new(text), depth: 0 };
    T::deserialize(&mut reader).ok().map(|value| (value, reader.tokens.position()))
}

struct Deserializer<'a> {
    tokens: Tokens<'a>,
    depth: usize,
}

/// It needs no details, since `serde_json` then reads the text again.
#[derive(Debug, thiserror::Error)]
#[error("the quick reader turns it down")]
struct Declined;

impl de::Error for Declined {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

impl<'a> Deserializer<'a> {
    fn collection<T>(
        &mut self,
        [open, close]: [u8; 2],
        visit: impl FnOnce(&mut Parts<'_, 'a>) -> Result<T, Declined>,
    ) -> Result<T, Declined> {
        if self.depth == MAX_SCANNED_DEPTH || !self.tokens.take(open) {
            return Err(Declined);
        }
        self.depth += 1;
        let mut parts = Parts { reader: self, close, is_first: true, is_open: true };
        let value = visit(&mut parts)?;
        if parts.is_open {
            return Err(Declined);
        }
        self.depth -= 1;
        Ok(value)
    }
}

impl<'de> de::Deserializer<'de> for &mut Deserializer<'de> {
    type Error = Declined;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        match self.tokens.peek() {
            Some(b'"') => self.deserialize_str(visitor),
            Some(b'{') => self.deserialize_map(visitor),
            Some(b'[') => self.deserialize_seq(visitor),
            _ => match self.tokens.word().ok_or(Declined)? {
                "null" => visitor.visit_unit(),
                "true" => visitor.visit_bool(true),
                "false" => visitor.visit_bool(false),
                digits => {
                    let number: serde_json::Number = digits.parse().or(Err(Declined))?;
                    number.deserialize_any(visitor).or(Err(Declined))
                }
            },
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        match self.tokens.string().ok_or(Declined)? {
            Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
            Cow::Owned(text) => visitor.visit_str(&text),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        self.deserialize_str(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        self.collection(*b"[]", |parts| visitor.visit_seq(parts))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        self.collection(*b"{}", |parts| visitor.visit_map(parts))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Declined> {
        self.deserialize_map(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        match self.tokens.peek() {
            Some(b'n') => self.tokens.skip().ok_or(Declined).and_then(|()| visitor.visit_none()),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Declined> {
        match name {
            raw::NAME => visitor.visit_borrowed_str(self.tokens.raw().ok_or(Declined)?),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Declined> {
        self.tokens.skip().ok_or(Declined)?;
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct
        tuple tuple_struct enum
    }
}

/// The elements of an array, or the members of an object.
struct Parts<'r, 'a> {
    reader: &'r mut Deserializer<'a>,
    close: u8,
    is_first: bool,
    is_open: bool,
}

impl Parts<'_, '_> {
    fn has_more(&mut self) -> Result<bool, Declined> {
        let is_first = std::mem::take(&mut self.is_first);
        self.is_open =
            self.is_open && self.reader.tokens.has_more(is_first, self.close).ok_or(Declined)?;
        Ok(self.is_open)
    }
}

impl<'de> SeqAccess<'de> for Parts<'_, 'de> {
    type Error = Declined;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Declined> {
        self.has_more()?.then(|| seed.deserialize(&mut *self.reader)).transpose()
    }
}

impl<'de> MapAccess<'de> for Parts<'_, 'de> {
    type Error = Declined;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Declined> {
        match self.has_more()? {
            true if self.reader.tokens.peek() != Some(b'"') => Err(Declined),
            true => seed.deserialize(&mut *self.reader).map(Some),
            false => Ok(None),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Declined> {
        self.reader.tokens.take(b':').then_some(()).ok_or(Declined)?;
        seed.deserialize(&mut *self.reader)
    }
}
