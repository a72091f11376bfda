//! Finds the secrets that a text itself announces: `TOKEN=…`, `password: …`, `user:…@host`.

use std::ops::Range;

use memchr::memmem;

use super::names::{self, is_pair_name, is_pair_value, is_telling};
use super::signs::Signs;

/// How far a `name: API_TOKEN` speaks for a following `value:`, and how far back a name is read.
const REACH: usize = 120;

pub fn find(text: &[u8], signs: Signs, found: &mut dyn FnMut(Range<usize>)) {
    let mut report = |value: Range<usize>| {
        if str::from_utf8(&text[value.clone()]).is_ok_and(is_literal) {
            found(value);
        }
    };
    if signs.has_at() {
        url_passwords(text, &mut report);
    }
    if signs.has_space() {
        credentials(text, &mut report);
        private_keys(text, &mut report);
        flags(text, &mut report);
    }
    if signs.has_assignment() && names::may_tell(text) {
        assignments(text, &mut report);
    }
}

/// Not a setting, a pointer to a secret, or a shell's `$NAME`.
fn is_literal(value: &str) -> bool {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    names::may_be_secret(value) && !value.strip_prefix('$').is_some_and(is_name)
}

fn assignments(text: &[u8], report: &mut impl FnMut(Range<usize>)) {
    let (mut announced_until, mut covered) = (0, 0);
    for sign in memchr::memchr2_iter(b'=', b':', text) {
        let Some((name, starts_line)) = name_before(text, sign).filter(|_| sign >= covered) else {
            continue;
        };
        if is_pair_name(name) {
            let label = value_after(&text[..text.len().min(sign + REACH)], sign, false);
            let tells = str::from_utf8(&text[label]).is_ok_and(is_telling);
            announced_until = if tells { sign + REACH } else { 0 };
        } else if is_telling(name) || is_pair_value(name) && sign < announced_until {
            let value = value_after(text, sign, starts_line);
            covered = value.end;
            report(value);
        }
    }
}

/// The name that the sign assigns to, and whether only indentation stands before it.
fn name_before(text: &[u8], sign: usize) -> Option<(&str, bool)> {
    let is_quoted = text[..sign].last().is_some_and(is_quote);
    // A bare colon joins the parts of an ARN, a time or an image name.
    if text[sign] == b':' && !is_quoted && text.get(sign + 1) != Some(&b' ') {
        return None;
    }
    let from = sign.saturating_sub(REACH);
    let before = trim_end(&text[from..sign], |byte| *byte == b' ' || is_quote(byte));
    let lead = trim_end(before, is_name_byte);
    let margin = trim_end(lead, |byte| matches!(byte, b' ' | b'\t'));
    let starts_line = margin.last().map_or(from == 0, |byte| *byte == b'\n');
    Some((str::from_utf8(&before[lead.len()..]).ok()?, starts_line))
}

fn value_after(text: &[u8], sign: usize, starts_line: bool) -> Range<usize> {
    let start = scan(text, sign + 1, |byte| !matches!(byte, b' ' | b'\t'));
    let line_end = || scan(text, start, |byte| matches!(byte, b'\r' | b'\n'));
    match text[start..] {
        [quote, ..] if is_quote(&quote) => start + 1..closing_quote(text, start),
        [b'|' | b'>', b'\n' | b'\r' | b'-' | b'+', ..] => indented_block(text, sign, line_end()),
        // An escaped quote is read once it is unescaped.
        [b'{' | b'[' | b'=', ..] | [b'\\', b'"', ..] => start..start,
        _ if starts_line => start..start + text[start..line_end()].trim_ascii_end().len(),
        _ => start..scan(text, start, |byte| ends_word(byte) || matches!(byte, b'&' | b';')),
    }
}

/// The position of the quote that closes the one at `open`, or the end of the line.
pub fn closing_quote(text: &[u8], open: usize) -> usize {
    let mut at = open + 1;
    while at < text.len() && text[at] != text[open] && text[at] != b'\n' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    at.min(text.len())
}

/// A YAML block: the lines after `header_end` that are indented further than the line of `sign`.
fn indented_block(text: &[u8], sign: usize, header_end: usize) -> Range<usize> {
    let indent = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    let header = memchr::memrchr(b'\n', &text[..sign]).map_or(0, |end| end + 1);
    let outer = indent(&text[header..sign]);
    let lines = text[header_end..].split_inclusive(|byte| *byte == b'\n');
    let within = lines.take_while(|line| line.trim_ascii().is_empty() || indent(line) > outer);
    let block = &text[header_end..header_end + within.map(<[u8]>::len).sum::<usize>()];
    let start = header_end + indent(block);
    start..start + block.trim_ascii().len()
}

/// `scheme://user:password@host`.
fn url_passwords(text: &[u8], report: &mut impl FnMut(Range<usize>)) {
    for scheme_end in memmem::find_iter(text, "://") {
        let start = scheme_end + 3;
        let authority = &text[start..scan(text, start, |byte| ends_word(byte) || *byte == b'/')];
        if let Some(at) = memchr::memrchr(b'@', authority)
            && let Some(colon) = memchr::memchr(b':', &authority[..at])
        {
            report(start + colon + 1..start + at);
        }
    }
}

/// `Bearer …` and `Basic …`, where what follows is no English word.
fn credentials(text: &[u8], report: &mut impl FnMut(Range<usize>)) {
    for at in memchr::memchr_iter(b'B', text) {
        let Some(scheme) =
            ["Bearer ", "Basic "].iter().find(|scheme| text[at..].starts_with(scheme.as_bytes()))
        else {
            continue;
        };
        let token = at + scheme.len()..scan(text, at + scheme.len(), ends_word);
        let is_unwordy = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_uppercase();
        if token.len() >= 12 && text[token.clone()][1..].iter().any(is_unwordy) {
            report(token);
        }
    }
}

fn private_keys(text: &[u8], report: &mut impl FnMut(Range<usize>)) {
    let mut at = 0;
    while let Some(offset) = memchr::memchr(b'P', &text[at..]) {
        at += offset + 1;
        let labels = ["RIVATE KEY-----", "RIVATE KEY BLOCK-----"];
        if let Some(label) = labels.iter().find(|label| text[at..].starts_with(label.as_bytes())) {
            let start = scan(text, at + label.len(), |byte| !byte.is_ascii_whitespace());
            let end = memmem::find(&text[start..], b"-----END")
                .map_or(text.len(), |length| start + length);
            report(start..start + text[start..end].trim_ascii_end().len());
            at = scan(text, end, |byte| *byte == b'K');
        }
    }
}

/// `--password hunter2`.
fn flags(text: &[u8], report: &mut impl FnMut(Range<usize>)) {
    for dash in memchr::memchr_iter(b'-', text) {
        if dash == 0 || !text[dash - 1..].starts_with(b" --") {
            continue;
        }
        let end = scan(text, dash, |byte| !is_name_byte(byte));
        let name = str::from_utf8(&text[dash..end]).unwrap_or_default();
        let takes_value =
            matches!(text[end..], [b' ', next, ..] if !matches!(next, b'-' | b'\\' | b'|'));
        if takes_value && is_telling(name) && !name.ends_with("stdin") {
            report(value_after(text, end, false));
        }
    }
}

/// The first position from `from` whose byte passes `test`, or the end.
pub fn scan(text: &[u8], from: usize, test: impl Fn(&u8) -> bool) -> usize {
    text[from..].iter().position(test).map_or(text.len(), |offset| from + offset)
}

fn trim_end(text: &[u8], test: impl Fn(&u8) -> bool) -> &[u8] {
    &text[..text.iter().rposition(|byte| !test(byte)).map_or(0, |last| last + 1)]
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

fn is_quote(byte: &u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

fn ends_word(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || is_quote(byte)
}
