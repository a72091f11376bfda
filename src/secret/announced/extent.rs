//! Where a value that stands in a text begins and ends.

use std::ops::Range;

use crate::secret::looks::SUBSTITUTIONS;

/// A quotation or a bracket that is still open after this many bytes is taken to be none.
pub const MAX_ENCLOSED: usize = 8192;
/// The same for `$(…)` and its kin.
const MAX_SUBSTITUTION: usize = 512;

/// A quotation, without its quotes, or a word.
pub fn value(text: &[u8], start: usize) -> Range<usize> {
    if let Some(lines) = long_quotation(text, start) {
        return lines;
    }
    if text.get(start).is_some_and(is_quote) {
        return quotation(text, start);
    }
    start..without_delimiter(text, start, word_end(text, start))
}

fn without_delimiter(text: &[u8], start: usize, end: usize) -> usize {
    end - usize::from(end > start && matches!(text[end - 1], b';' | b','))
}

/// The content of a heredoc, of triple quotes, or of PowerShell's here-string.
pub fn long_quotation(text: &[u8], open: usize) -> Option<Range<usize>> {
    let (start, close) = match &text[open..] {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
            (open + 3, text[open..open + 3].to_vec())
        }
        [b'@', quote, b'\r' | b'\n', ..] if is_quote(quote) => (open + 2, vec![*quote, b'@']),
        [b'<', b'<', ..] => {
            let tag = scan(text, open + 2, |byte| !b"-~ \"'".contains(byte));
            let tag = &text[tag..scan(text, tag, |byte| !is_name_byte(byte))];
            (!tag.is_empty()).then(|| (line_end(text, open), tag.to_vec()))?
        }
        _ => return None,
    };
    let near = &text[start..text.len().min(start + MAX_ENCLOSED)];
    let is_end =
        |&at: &usize| text[open] != b'<' || trim_end(&near[..at], is_blank).ends_with(b"\n");
    Some(trimmed(text, start..start + memchr::memmem::find_iter(near, &close).find(is_end)?))
}

/// It may run over lines, and go on in more quotations, as `'it''s'` and `'it'"'"'s'` do.
fn quotation(text: &[u8], open: usize) -> Range<usize> {
    let Some(close) = closing_quote(text, open, true) else {
        return open + 1..line_end(text, open);
    };
    if ends_value(text, close + 1) {
        return open + 1..close;
    }
    let end = without_delimiter(text, open, word_end(text, close + 1));
    open + 1..end - usize::from(is_quote(&text[end - 1]))
}

/// The position of the quote that closes the one at `open`.
pub fn closing_quote(text: &[u8], open: usize, over_lines: bool) -> Option<usize> {
    // The quotes within `"$(get "name")"` are its own.
    let within =
        text[open..].starts_with(b"\"$(").then(|| substitution_end(text, open + 1)).flatten();
    let (mut at, mut limit) = (within.unwrap_or(open + 1), text.len());
    while at < limit && text[at] != text[open] {
        if text[at] == b'\n' {
            limit = limit.min(if over_lines { at + MAX_ENCLOSED } else { at });
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    (at < limit).then_some(at)
}

/// As a shell reads it, except that the quote of a text around it ends it too.
pub fn word_end(text: &[u8], start: usize) -> usize {
    let mut at = substitution_end(text, start).unwrap_or(start);
    while let Some(byte) = text.get(at).filter(|byte| !byte.is_ascii_whitespace()) {
        at = match byte {
            b'\\' if text.get(at + 1).is_some_and(|next| !b"\r\n".contains(next)) => at + 2,
            _ if is_quote(byte) && at > start && ends_value(text, at + 1) => break,
            _ if is_quote(byte) => closing_quote(text, at, false).unwrap_or(at) + 1,
            _ => at + 1,
        };
    }
    at
}

/// `$(cat file)` is one word.
fn substitution_end(text: &[u8], start: usize) -> Option<usize> {
    let (open, close) =
        SUBSTITUTIONS.iter().find(|(open, _)| text[start..].starts_with(open.as_bytes()))?;
    let inner = start + open.len();
    let rest = &text[inner..text.len().min(inner + MAX_SUBSTITUTION)];
    Some(inner + memchr::memmem::find(rest, close.as_bytes())? + close.len())
}

pub fn ends_value(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(|byte| byte.is_ascii_whitespace() || b",;)]}>/|&".contains(byte))
}

pub fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}

pub fn after_blanks(text: &[u8], from: usize) -> usize {
    scan(text, from, |byte| !is_blank(byte))
}

pub fn trimmed(text: &[u8], range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_ascii_start().len();
    start..start + text[range].trim_ascii().len()
}

/// The first position from `from` whose byte passes `test`, or the end.
pub fn scan(text: &[u8], from: usize, test: impl Fn(&u8) -> bool) -> usize {
    text[from..].iter().position(test).map_or(text.len(), |offset| from + offset)
}

pub fn trim_end(text: &[u8], test: impl Fn(&u8) -> bool) -> &[u8] {
    &text[..text.iter().rposition(|byte| !test(byte)).map_or(0, |last| last + 1)]
}

/// Empty unless it is text.
pub fn as_name(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

pub fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn is_quote(byte: &u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

pub fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}
