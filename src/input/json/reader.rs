//! A pull reader for JSON. Most of a plan is values that are never looked at, and this passes over
//! them, still checking their syntax, several times as fast as `serde_json` does.

use std::borrow::Cow;

/// How deep JSON may nest.
pub const MAX_DEPTH: usize = 127;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    EndsEarly,
    Syntax,
    /// Valid JSON, but not of the type that belongs here.
    Shape,
    TooDeep,
}

pub type Result<T> = std::result::Result<T, Flaw>;

pub struct Reader<'a> {
    text: &'a str,
    /// After an error, where it is.
    pub offset: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, depth: 0 }
    }

    /// The first byte of what comes next.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<u8> {
        loop {
            match *self.text.as_bytes().get(self.offset).ok_or(Flaw::EndsEarly)? {
                byte @ 0x21.. => return Ok(byte),
                b' ' | b'\n' | b'\r' | b'\t' => self.offset += 1,
                _ => return Err(Flaw::Syntax),
            }
        }
    }

    /// Has `read` read each member's value. Null counts as an empty object.
    pub fn members(&mut self, read: &mut dyn FnMut(&mut Self, &str) -> Result<()>) -> Result<()> {
        self.sequence(b'{', b'}', &mut |reader| {
            if reader.peek()? != b'"' {
                return Err(Flaw::Syntax);
            }
            let name = reader.quoted()?;
            reader.expect(b':')?;
            read(reader, &name)
        })
    }

    /// Null counts as an empty array.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.sequence(b'[', b']', &mut |reader| read(reader).map(|item| items.push(item)))?;
        Ok(items)
    }

    /// `None` for null.
    pub fn string(&mut self) -> Result<Option<Cow<'a, str>>> {
        if self.peek()? == b'"' { self.quoted().map(Some) } else { self.null().map(|()| None) }
    }

    /// `None` for null.
    pub fn flag(&mut self) -> Result<Option<bool>> {
        match self.peek()? {
            first @ (b't' | b'f') => self.skip().map(|()| Some(first == b't')),
            _ => self.null().map(|()| None),
        }
    }

    /// The text of the next value.
    pub fn raw(&mut self) -> Result<&'a str> {
        self.peek()?;
        let start = self.offset;
        self.skip()?;
        Ok(&self.text[start..self.offset])
    }

    /// Passes over an object that repeats one already read, as an unchanged resource's does.
    pub fn skip_copy_of(&mut self, known: &str) -> bool {
        let is_copy = known.starts_with('{')
            && self.text.as_bytes()[self.offset..].starts_with(known.as_bytes());
        self.offset += if is_copy { known.len() } else { 0 };
        is_copy
    }

    pub fn skip(&mut self) -> Result<()> {
        // One bit for each open bracket, set for an object's.
        let (mut objects, mut depth) = (0_u128, 0);
        loop {
            match self.peek()? {
                b'"' => _ = self.skip_string()?,
                opening @ (b'{' | b'[') => {
                    if self.depth + depth == MAX_DEPTH {
                        return Err(Flaw::TooDeep);
                    }
                    self.offset += 1;
                    if !self.take(if opening == b'{' { b'}' } else { b']' })? {
                        (objects, depth) = (objects << 1 | u128::from(opening == b'{'), depth + 1);
                        self.skip_name(opening == b'{')?;
                        continue;
                    }
                }
                _ => self.skip_word()?,
            }
            while depth > 0 && !self.take(b',')? {
                self.expect(if objects & 1 == 1 { b'}' } else { b']' })?;
                (objects, depth) = (objects >> 1, depth - 1);
            }
            if depth == 0 {
                return Ok(());
            }
            self.skip_name(objects & 1 == 1)?;
        }
    }

    fn sequence(
        &mut self,
        opening: u8,
        closing: u8,
        read: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if !self.take(opening)? {
            return self.null();
        }
        if self.depth == MAX_DEPTH {
            return Err(Flaw::TooDeep);
        }
        if !self.take(closing)? {
            self.depth += 1;
            read(self)?;
            while self.take(b',')? {
                read(self)?;
            }
            self.expect(closing)?;
            self.depth -= 1;
        }
        Ok(())
    }

    fn null(&mut self) -> Result<()> {
        let start = self.offset;
        if self.raw()? != "null" {
            self.offset = start;
            return Err(Flaw::Shape);
        }
        Ok(())
    }

    fn quoted(&mut self) -> Result<Cow<'a, str>> {
        let start = self.offset;
        if !self.skip_string()? {
            return Ok(self.text[start + 1..self.offset - 1].into());
        }
        let unescaped = serde_json::from_str::<String>(&self.text[start..self.offset]);
        unescaped.map(Cow::Owned).map_err(|_| Flaw::Syntax)
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> Result<bool> {
        let is_next = self.peek()? == byte;
        self.offset += usize::from(is_next);
        Ok(is_next)
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Result<()> {
        if self.take(byte)? { Ok(()) } else { Err(Flaw::Syntax) }
    }

    #[inline(always)]
    fn skip_name(&mut self, is_in_object: bool) -> Result<()> {
        if !is_in_object {
            return Ok(());
        }
        if self.peek()? != b'"' {
            return Err(Flaw::Syntax);
        }
        self.skip_string()?;
        self.expect(b':')
    }

    /// True if it has escapes.
    #[inline(always)]
    fn skip_string(&mut self) -> Result<bool> {
        let bytes = self.text.as_bytes();
        self.offset = plain_text_end(bytes, self.offset + 1);
        let has_escapes = bytes.get(self.offset) != Some(&b'"');
        if has_escapes {
            self.skip_escapes()?;
        }
        self.offset += 1;
        Ok(has_escapes)
    }

    /// Goes on to the closing quote.
    fn skip_escapes(&mut self) -> Result<()> {
        let bytes = self.text.as_bytes();
        loop {
            let length = match &bytes[self.offset..] {
                [b'"', ..] => return Ok(()),
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'\\', b'u', code @ ..] if code.iter().take(4).all(u8::is_ascii_hexdigit) => 6,
                [] | [b'\\'] => return Err(Flaw::EndsEarly),
                _ => return Err(Flaw::Syntax),
            };
            self.offset = plain_text_end(bytes, bytes.len().min(self.offset + length));
        }
    }

    /// `true`, `false`, `null` or a number.
    fn skip_word(&mut self) -> Result<()> {
        let rest = &self.text.as_bytes()[self.offset..];
        let length = match rest {
            [b'n', b'u', b'l', b'l', ..] | [b't', b'r', b'u', b'e', ..] => 4,
            [b'f', b'a', b'l', b's', b'e', ..] => 5,
            _ => {
                let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
                let length = rest.iter().take_while(is_part).count();
                if !is_number(&self.text[self.offset..self.offset + length]) {
                    return Err(if length == rest.len() { Flaw::EndsEarly } else { Flaw::Syntax });
                }
                length
            }
        };
        self.offset += length;
        Ok(())
    }
}

fn is_number(word: &str) -> bool {
    let is_whole = matches!(word.as_bytes(), [b'0'] | [b'1'..=b'9', ..])
        && word.bytes().all(|byte| byte.is_ascii_digit());
    is_whole || serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok()
}

/// The first quote, backslash or control character from `offset` on, looking at 8 bytes at a time.
#[inline(always)]
fn plain_text_end(bytes: &[u8], mut offset: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    while let [a, b, c, d, e, f, g, h, ..] = bytes[offset..] {
        let word = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        // Subtracting sets the top bit of the first byte that is below what is subtracted.
        let below = word.wrapping_sub(ONES * 0x20)
            | (word ^ (ONES * b'"' as u64)).wrapping_sub(ONES)
            | (word ^ (ONES * b'\\' as u64)).wrapping_sub(ONES);
        let found = below & !word & (ONES * 0x80);
        if found != 0 {
            return offset + found.trailing_zeros() as usize / 8;
        }
        offset += 8;
    }
    let rest = bytes[offset..].iter();
    offset + rest.take_while(|byte| !matches!(byte, b'"' | b'\\' | ..0x20)).count()
}
