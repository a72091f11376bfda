//! Finds where a text holds secrets, in clear or encoded.

use std::borrow::Cow;
use std::ops::Range;

use super::announced::extent::scan;
use super::encodings::{self, MAX_INFLATED, is_base64};
use super::escapes::Escaping;
use super::known::Known;
use super::markers::SENSITIVE;
use super::signs::Signs;
use super::{announced, tokens};
use crate::plan::Object;

/// How many encodings deep a secret is followed. Base64 that lies deeper is hidden unread.
const MAX_LAYERS: usize = 3;

#[derive(Clone, Debug)]
pub struct SecretSpan {
    pub range: Range<usize>,
    /// The text around it says that it is a secret, as it would of another value in its place.
    pub is_announced: bool,
}

#[derive(Clone, Copy)]
struct Search<'a> {
    known: &'a Known,
    takes_announcements: bool,
}

impl<'a> Search<'a> {
    fn all(known: &'a Known) -> Self {
        Self { known, takes_announcements: true }
    }
}

/// In order, apart, and on character boundaries.
pub fn find(text: &str, known: &Known) -> Vec<SecretSpan> {
    merged(text, in_layers(text.as_bytes(), Search::all(known), MAX_LAYERS))
}

/// Only copies as they stand, without the letters that touch them.
pub fn exact_copies(text: &str, known: &Known) -> Vec<SecretSpan> {
    let mut copies = Vec::new();
    known
        .find(text.as_bytes(), &mut |range| copies.push(SecretSpan { range, is_announced: false }));
    merged(text, copies)
}

pub fn has_any(text: &str, known: &Known) -> bool {
    let signs = Signs::of(text.as_bytes());
    if !signs.is_plain() {
        let search = || !in_layers(text.as_bytes(), Search::all(known), MAX_LAYERS).is_empty();
        return known.searched.answer(text, search);
    }
    let mut found = false;
    known.find(text.as_bytes(), &mut |_| found = true);
    tokens::find(text.as_bytes(), signs, &mut |_| found = true);
    found
}

pub fn is_in_names(object: &Object, known: &Known) -> bool {
    let search = || object.iter().any(|(name, _)| has_any(name, known));
    known.searched_names.answer(object.names(), search)
}

fn merged(text: &str, mut found: Vec<SecretSpan>) -> Vec<SecretSpan> {
    found.sort_by_key(|span| (span.range.start, !span.is_announced));
    let mut merged: Vec<SecretSpan> = Vec::new();
    for SecretSpan { mut range, is_announced } in found {
        range.start = (0..=range.start).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        range.end =
            (range.end..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len());
        match merged.last_mut() {
            Some(last) if range.start <= last.range.end => {
                last.is_announced &= is_announced || range.end <= last.range.end;
                last.range.end = last.range.end.max(range.end);
            }
            _ => merged.push(SecretSpan { range, is_announced }),
        }
    }
    merged
}

fn in_layers(text: &[u8], search: Search, layers: usize) -> Vec<SecretSpan> {
    let (mut spans, known) = (Vec::new(), search.known);
    let signs = Signs::of(text);
    if search.takes_announcements {
        announced::find(text, signs, &mut |range, context| {
            spans.push(SecretSpan { range, is_announced: context.is_telling() });
        });
    }
    let mut found = |range| spans.push(SecretSpan { range, is_announced: false });
    tokens::find(text, signs, &mut found);
    copies(text, known, &mut found);
    let may_be_folded = known.may_be_folded && signs.has_line_break();
    if let Some(joined) = may_be_folded.then(|| Escaping::Fold.undo(text)).flatten() {
        copies(&joined.bytes, known, &mut |copy| found(joined.origin(copy)));
    }
    let blobs = signs.may_have_blob.then(|| encodings::blobs(text)).into_iter().flatten();
    let whole = |blob| SecretSpan { range: widened(text, blob, 0), is_announced: false };
    let Some(layers) = layers.checked_sub(1) else {
        spans.extend(blobs.filter(|(_, content)| is_text(content)).map(|(blob, _)| whole(blob)));
        return spans;
    };
    let escapings = Escaping::OF_CHARACTERS.into_iter().filter(|_| signs.has_escape());
    for plain in escapings.filter_map(|escaping| escaping.undo(text)) {
        let inner = in_layers(&plain.bytes, search, layers).into_iter();
        spans.extend(inner.map(|span| SecretSpan { range: plain.origin(span.range), ..span }));
    }
    for (blob, content) in blobs {
        let is_cut = content.len() >= MAX_INFLATED;
        if is_cut || !in_layers(content.as_bytes(), Search::all(known), layers).is_empty() {
            spans.push(whole(blob));
        }
    }
    spans
}

/// As against what a long name or an id happens to decode to.
fn is_text(content: &str) -> bool {
    !content.contains(char::REPLACEMENT_CHARACTER)
}

fn copies(text: &[u8], known: &Known, found: &mut dyn FnMut(Range<usize>)) {
    let mut covered = 0;
    known.find(text, &mut |copy| {
        if copy.end > covered {
            let range = widened(text, copy, covered);
            covered = range.end;
            found(range);
        }
    });
}

/// A copy within base64 shares bits with its neighbours, so the whole run goes with it.
fn widened(text: &[u8], copy: Range<usize>, floor: usize) -> Range<usize> {
    if !text[copy.clone()].iter().all(|byte| is_base64(byte) || b"-_ \r\n".contains(byte)) {
        return copy;
    }
    let is_outside = |byte: &u8| !is_base64(byte) || *byte == b'/';
    let floor = floor.min(copy.start);
    let start =
        text[floor..copy.start].iter().rposition(is_outside).map_or(floor, |last| floor + last + 1);
    start..scan(text, scan(text, copy.end, is_outside), |byte| *byte != b'=')
}

/// `text` with each span replaced by what `marker` gives for its content.
pub fn replaced(text: &str, spans: &[SecretSpan], marker: impl Fn(&str) -> &'static str) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for SecretSpan { range, .. } in spans {
        result.extend([&text[done..range.start], marker(&text[range.clone()])]);
        done = range.end;
    }
    result + &text[done..]
}

pub fn hide<'a>(text: &'a str, known: &Known) -> Cow<'a, str> {
    if has_any(text, known) {
        replaced(text, &find(text, known), |_| SENSITIVE).into()
    } else {
        text.into()
    }
}

/// Hides only tokens and copies, for code in which `password = var.password` is no secret.
pub fn hide_copies(text: &str, known: &Known) -> String {
    let copies =
        in_layers(text.as_bytes(), Search { known, takes_announcements: false }, MAX_LAYERS);
    replaced(text, &merged(text, copies), |_| SENSITIVE)
}
