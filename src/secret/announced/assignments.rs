//! `TOKEN=…`, `password: …`, `'secret' => …`, and `name: API_TOKEN` with its `value: …`.

use std::ops::Range;

use super::extent::{
    self, MAX_ENCLOSED, after_blanks, as_name, closing_quote, ends_value, is_blank, is_name_byte,
    is_quote, line_end, scan, trim_end, trimmed,
};
use super::report::{Report, ScannedEnds};
use crate::secret::context::{Context, is_pair_name, is_pair_value};
use crate::secret::looks;
use crate::secret::words::is_among;

/// How far apart the halves of a pair may be, and how far back a name is read.
const MAX_DISTANCE: usize = 160;
/// What stands before the credentials in an `Authorization` header.
const SCHEMES: &str = "bearer basic token apikey";

struct Assignment<'a> {
    name: &'a str,
    /// What stands before the name, up to [`MAX_DISTANCE`].
    lead: &'a [u8],
    starts_line: bool,
    name_is_quoted: bool,
    /// It may only join the parts of an ARN, a time or an image's name.
    is_bare_colon: bool,
    start: usize,
}

pub fn find(text: &[u8], report: Report) {
    let (mut label, mut unlabelled, mut read) = (None, None::<Assignment>, ScannedEnds::default());
    for sign in memchr::memchr2_iter(b'=', b':', text) {
        let is_new = read.is_new(sign, Context::Named);
        let Some(found) = is_new.then(|| Assignment::at(text, sign)).flatten() else { continue };
        let mut context = Context::of_name(found.name);
        if is_pair_name(found.name) && !found.is_bare_colon {
            let near = &text[..text.len().min(found.start + MAX_DISTANCE)];
            let named = as_name(&text[extent::value(near, found.start)]);
            let said = Context::of_name(named.split([',', '=']).next().unwrap_or_default());
            label = Some((said, sign));
            if let Some(value) = unlabelled.take().filter(|one| is_pair(text, one.start, sign)) {
                value.report(text, said, &mut ScannedEnds::default(), report);
            }
        } else if is_pair_value(found.name) {
            let Some((said, _)) = label.take().filter(|(_, at)| is_pair(text, *at, sign)) else {
                unlabelled = Some(found);
                continue;
            };
            context = said;
        }
        found.report(text, context, &mut read, report);
    }
}

/// Whether two positions are in one object, or one item of a list.
fn is_pair(text: &[u8], first: usize, second: usize) -> bool {
    let is_item = |line: &[u8]| line.trim_ascii_start().starts_with(b"- ");
    let between = &text[first.min(second)..second];
    between.len() <= MAX_DISTANCE
        && !between.iter().any(|byte| matches!(byte, b'{' | b'<'))
        && !between.split(|byte| *byte == b'\n').skip(1).any(is_item)
}

impl<'a> Assignment<'a> {
    fn at(text: &'a [u8], sign: usize) -> Option<Self> {
        let from = sign.saturating_sub(MAX_DISTANCE);
        let spaced = trim_end(&text[from..sign], |byte| is_blank(byte) || b"?+".contains(byte));
        let named = trim_end(spaced, |byte| is_quote(byte) || *byte == b']');
        let lead = trim_end(named, is_name_byte);
        let margin = trim_end(lead, is_blank);
        let length = match text[sign..] {
            [b'=', b'=' | b'>', ..] | [b':', b'=', ..] => 2,
            _ => 1,
        };
        let name_is_quoted = named.len() < spaced.len();
        let is_attached = text.get(sign + 1).is_some_and(|next| !is_blank(next) && !is_quote(next));
        (lead.len() < named.len()).then(|| Self {
            name: as_name(&named[lead.len()..]),
            lead,
            starts_line: margin.last().map_or(from == 0, |byte| *byte == b'\n'),
            name_is_quoted,
            is_bare_colon: text[sign] == b':' && length == 1 && is_attached && !name_is_quoted,
            start: after_blanks(text, sign + length),
        })
    }

    fn report(&self, text: &[u8], mut context: Context, read: &mut ScannedEnds, report: Report) {
        if self.is_bare_colon {
            let is_in_path = matches!(self.lead.last(), Some(b':' | b'/'));
            context = context.min(if is_in_path { Context::Plain } else { Context::About });
        }
        if !read.is_new(self.start, context) {
            return;
        }
        let value = match text[self.start..] {
            // An escaped quote is read once it is unescaped, and a block as YAML.
            [b'\\', b'"' | b'\r' | b'\n', ..] => return,
            _ if super::yaml::is_block_header(&text[self.start..]) => return,
            [b'{' | b'[', ..] if is_collection(&text[self.start..]) => {
                if self.start >= read.collections {
                    read.collections = collection(text, self.start, context, report);
                }
                return;
            }
            [quote, ..] if is_quote(&quote) => extent::value(text, self.start),
            _ if self.assigns_code(text) => {
                let end = line_end(&text[..text.len().min(self.start + MAX_DISTANCE)], self.start);
                return literals(text, self.start..end, context.min(Context::Possible), report);
            }
            _ => extent::long_quotation(text, self.start).unwrap_or_else(|| self.unquoted(text)),
        };
        read.up_to(value.end, context);
        let scheme_end = scan(&text[..value.end], value.start, is_blank);
        if scheme_end < value.end && is_among(SCHEMES, as_name(&text[value.start..scheme_end])) {
            report(after_blanks(&text[..value.end], scheme_end)..value.end, Context::Named);
        } else {
            report(value, context);
        }
    }

    /// As in `token = response.json()` or `$token = Get-Token`, where a value would have quotes.
    fn assigns_code(&self, text: &[u8]) -> bool {
        let callee = &text[self.start..scan(text, self.start, |byte| !is_name_byte(byte))];
        let has_bracket = matches!(text.get(self.start + callee.len()), Some(b'(' | b'['));
        let is_call = has_bracket && callee.iter().any(|byte| matches!(byte, b'.' | b'_'));
        let declarations = ["$", "const ", "let ", "var "];
        let is_declared = (has_bracket || !callee.is_empty())
            && declarations.iter().any(|end| self.lead.ends_with(end.as_bytes()));
        text[..self.start].ends_with(b" = ")
            && (is_declared || is_call)
            && looks::is_wordlike(as_name(callee))
    }

    fn unquoted(&self, text: &[u8]) -> Range<usize> {
        let start = self.start;
        // Most fields are short, and the list that they are in may be long.
        let near = &text[..text.len().min(start + MAX_DISTANCE)];
        let field = |delimiter| match field_end(near, start, delimiter) {
            end if end < start + MAX_DISTANCE / 2 => end,
            _ => field_end(text, start, delimiter),
        };
        let end = match self.lead.last() {
            Some(b'?' | b'&') => field(b'&'),
            Some(&delimiter @ (b',' | b';')) => field(delimiter),
            Some(&quote) if is_quote(&quote) && !self.name_is_quoted => {
                enclosed_end(text, start, &[quote])
            }
            _ if self.starts_line => {
                let line = text[start..line_end(text, start)].trim_ascii_end();
                start + line.strip_suffix(b" \\").unwrap_or(line).len()
            }
            _ => return extent::value(text, start),
        };
        trimmed(text, start..end)
    }
}

/// The end of the quotation that `start` is within, or of its line.
fn enclosed_end(text: &[u8], start: usize, quotes: &[u8]) -> usize {
    let ends = |&at: &usize| {
        matches!(text[at], b'\n' | b'\r')
            || quotes.contains(&text[at]) && text[at - 1] != b'\\' && ends_value(text, at + 1)
    };
    (start..text.len()).find(ends).unwrap_or(text.len())
}

/// In a query or a connection string, a delimiter ends a value only if another field follows it.
fn field_end(text: &[u8], start: usize, delimiter: u8) -> usize {
    let fields = match delimiter {
        b';' => &text[..enclosed_end(text, start, b"\"'")],
        _ => &text[..extent::word_end(text, start)],
    };
    let starts_field = |at: &usize| {
        let end = scan(fields, at + 1, |byte| !is_name_byte(byte) && *byte != b' ');
        let name = as_name(&fields[at + 1..end]).trim();
        match fields[end..] {
            [] => name.is_empty(),
            [b'=', next, ..] => next != b'=' && !name.is_empty() && looks::is_wordlike(name),
            _ => false,
        }
    };
    let mut delimiters = memchr::memchr_iter(delimiter, &fields[start..]).map(|at| start + at);
    delimiters.find(|at| *at > start && starts_field(at)).unwrap_or(fields.len())
}

/// As against a password that starts with a bracket.
fn is_collection(text: &[u8]) -> bool {
    match text {
        [b'{', b'{', ..] => false,
        [b'[', b'{', next, ..] | [_, next, ..] if next.is_ascii_whitespace() || is_quote(next) => {
            true
        }
        [_, b']' | b'}', ..] => ends_value(text, 2),
        _ => false,
    }
}

/// Reports the quoted values up to the bracket that closes the one at `open`, and returns its place.
fn collection(text: &[u8], open: usize, context: Context, report: Report) -> usize {
    let (mut at, mut depth, mut inner) = (open, 0, context);
    while at < text.len().min(open + MAX_ENCLOSED) && (depth > 0 || at == open) {
        match text[at] {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            b'=' | b':' => {
                inner = Assignment::at(text, at).map_or(inner, |member| context.under(member.name));
            }
            quote if is_quote(&quote) => {
                let Some(close) = closing_quote(text, at, false) else { break };
                if !matches!(text.get(after_blanks(text, close + 1)), Some(b':' | b'=')) {
                    report(at + 1..close, inner);
                }
                at = close;
            }
            _ => {}
        }
        at += 1;
    }
    at
}

/// Reports the quotations that start within a piece of code.
fn literals(text: &[u8], code: Range<usize>, context: Context, report: Report) {
    let mut at = code.start;
    while let Some(open) = (at..code.end).find(|&at| is_quote(&text[at])) {
        let Some(close) = closing_quote(text, open, false) else { return };
        report(open + 1..close, context);
        at = close + 1;
    }
}
