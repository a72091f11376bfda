//! Passes over JSON text eight bytes at a time. Most of a plan is only checked and skipped, which
//! `serde_json` does several times more slowly.
//!
//! `None` means that the text is broken or unusual. It is then left to `serde_json`.

use std::borrow::Cow;

use crate::plan::{Value, parse_value};

/// How deep it goes: one level for each bit of a word.
pub const MAX_SCANNED_DEPTH: usize = u64::BITS as usize - 1;

pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    last_raw: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, last_raw: "" }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// The first byte of the next token.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        token(self.text.as_bytes(), &mut self.at)
    }

    /// Passes the next token if it is `sign`.
    #[inline(always)]
    pub fn take(&mut self, sign: u8) -> bool {
        let is_next = self.peek() == Some(sign);
        self.at += usize::from(is_next);
        is_next
    }

    /// Passes the comma before an element or a member, or else the bracket after the last.
    #[inline(always)]
    pub fn has_more(&mut self, is_first: bool, close: u8) -> Option<bool> {
        if self.take(close) { Some(false) } else { (is_first || self.take(b',')).then_some(true) }
    }

    #[inline(always)]
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        let start = self.take(b'"').then_some(self.at)?;
        let stop = plain_end(self.text.as_bytes(), start);
        if self.text.as_bytes().get(stop) != Some(&b'"') {
            return self.escaped_string(start).map(Cow::Owned);
        }
        self.at = stop + 1;
        self.text.get(start..stop).map(Cow::Borrowed)
    }

    fn escaped_string(&mut self, start: usize) -> Option<String> {
        self.at = string_end(self.text.as_bytes(), start)?;
        serde_json::from_str(&self.text[start - 1..self.at]).ok()
    }

    /// A number, a bool or null, as it is written.
    pub fn word(&mut self) -> Option<&'a str> {
        let start = self.peek().map(|_| self.at)?;
        self.at = word_end(self.text.as_bytes(), start)?;
        self.text.get(start..self.at)
    }

    /// The same as a value.
    pub fn word_value(&mut self) -> Option<Value> {
        const EXACT_DIGITS: usize = u64::MAX.ilog10() as usize;
        Some(match self.word()? {
            "null" => Value::Null,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            word if word.len() <= EXACT_DIGITS && word.bytes().all(|it| it.is_ascii_digit()) => {
                Value::Number(word.into())
            }
            word => parse_value(word)?,
        })
    }

    /// The text of the next value. An unchanged object is written twice in a row, and is scanned once.
    pub fn raw(&mut self) -> Option<&'a str> {
        let first = self.peek()?;
        let start = self.at;
        if first == b'{' && starts_with_object(&self.text.as_bytes()[start..], self.last_raw) {
            self.at += self.last_raw.len();
        } else {
            self.skip()?;
            self.last_raw = self.text.get(start..self.at)?;
        }
        Some(self.last_raw)
    }

    pub fn skip(&mut self) -> Option<()> {
        self.at = value_end(self.text.as_bytes(), self.at)?;
        Some(())
    }
}

/// WebAssembly's `memcmp` goes byte by byte.
fn starts_with_object(text: &[u8], object: &str) -> bool {
    let Some(text) = text.get(..object.len()).filter(|_| !object.is_empty()) else { return false };
    let ((words, end), (own_words, own_end)) = (text.as_chunks(), object.as_bytes().as_chunks());
    let is_same = |(a, b): (&[u8; 8], &[u8; 8])| u64::from_le_bytes(*a) == u64::from_le_bytes(*b);
    words.iter().zip(own_words).all(is_same) && end == own_end
}

#[inline(always)]
fn token(text: &[u8], at: &mut usize) -> Option<u8> {
    loop {
        match *text.get(*at)? {
            byte if byte > b' ' => return Some(byte),
            b' ' | b'\n' | b'\r' | b'\t' => *at += 1,
            control => return Some(control),
        }
    }
}

fn value_end(text: &[u8], mut at: usize) -> Option<usize> {
    // Beneath a leading 1, a bit for each open bracket, which is set for an object's.
    let mut open = 1_u64;
    loop {
        let first = token(text, &mut at)?;
        let mut has_ended = true;
        if first == b'"' {
            at = string_end(text, at + 1)?;
        } else if first == b'{' || first == b'[' {
            open = open.checked_mul(2)? + u64::from(first == b'{');
            at += 1;
            has_ended = matches!(token(text, &mut at)?, b'}' | b']');
        } else {
            at = word_end(text, at)?;
        }
        while has_ended {
            if open == 1 {
                return Some(at);
            }
            match token(text, &mut at)? {
                b',' => has_ended = false,
                close if close == if open & 1 == 1 { b'}' } else { b']' } => open >>= 1,
                _ => return None,
            }
            at += 1;
        }
        if open & 1 == 1 {
            (token(text, &mut at)? == b'"').then_some(())?;
            at = string_end(text, at + 1)?;
            at = (token(text, &mut at)? == b':').then_some(at + 1)?;
        }
    }
}

/// `at` is within the string.
#[inline(always)]
fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = plain_end(text, at);
        if *text.get(at)? == b'"' {
            return Some(at + 1);
        }
        at += escape_length(&text[at..])?;
    }
}

fn escape_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => Some(2),
        [b'\\', b'u', rest @ ..] => rest.get(..4)?.iter().all(u8::is_ascii_hexdigit).then_some(6),
        _ => None,
    }
}

/// The next quote, backslash or control character, or the end of the text.
#[inline(always)]
fn plain_end(text: &[u8], mut at: usize) -> usize {
    const EACH: u64 = u64::MAX / 0xff;
    while let Some(chunk) = text.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*chunk);
        // Flipping one bit puts the quote just above the control characters. A subtraction then
        // sets the top bit of the first byte that is too small.
        let quotes = (word ^ (EACH * 0x02)).wrapping_sub(EACH * 0x21);
        let backslashes = (word ^ (EACH * b'\\' as u64)).wrapping_sub(EACH);
        let stops = (quotes | backslashes) & !word & (EACH * 0x80);
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while text.get(at).is_some_and(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')) {
        at += 1;
    }
    at
}

fn word_end(text: &[u8], mut at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b'n', b'u', b'l', b'l', ..] | [b't', b'r', b'u', b'e', ..] => return Some(at + 4),
        [b'f', b'a', b'l', b's', b'e', ..] => return Some(at + 5),
        [b'-', ..] => at += 1,
        _ => {}
    }
    let digits_end = |start: usize| {
        let count = text.get(start..)?.iter().take_while(|it| it.is_ascii_digit()).count();
        (count > 0).then_some(start + count)
    };
    at = digits_end(at).filter(|&end| text[at] != b'0' || end == at + 1)?;
    if text.get(at) == Some(&b'.') {
        at = digits_end(at + 1)?;
    }
    match text[at..] {
        [b'e' | b'E', b'+' | b'-', ..] => digits_end(at + 2),
        [b'e' | b'E', ..] => digits_end(at + 1),
        _ => Some(at),
    }
}
