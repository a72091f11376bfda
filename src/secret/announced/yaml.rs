//! What indentation says: values that go on over lines, members of a telling name, and the data
//! of a Kubernetes Secret. It reads lines, since YAML often sits within a script or a template.

use std::ops::Range;

use super::commands::of_argument;
use super::extent::{self, after_blanks, as_name, is_blank, is_name_byte, is_quote, scan, trimmed};
use super::report::Report;
use crate::secret::context::Context;

/// A line that is neither empty nor a comment.
struct Entry<'a> {
    /// The column of its key, or of its value if it has none.
    column: usize,
    starts_item: bool,
    key: Option<&'a str>,
    value: Range<usize>,
    parent: Option<usize>,
    /// The first entry of the mapping or list that it is in.
    group: usize,
    /// The end of the last line beneath it.
    end: usize,
}

pub fn find(text: &[u8], report: Report) {
    let entries = entries(text);
    let mut groups = vec![Vec::new(); entries.len()];
    entries.iter().for_each(|entry| groups[entry.group].push(entry));
    let (mut contexts, mut covered) = (Vec::with_capacity(entries.len()), 0);
    for entry in &entries {
        let outer = entry.parent.map_or(Context::Plain, |parent| contexts[parent]);
        let siblings = &groups[entry.group];
        let own = siblings.partition_point(|other| other.value.start < entry.value.start);
        let context = match entry.key {
            Some(key) => outer.beside(key, |name| {
                let near = &siblings
                    [own.saturating_sub(MAX_KEYS_APART)..siblings.len().min(own + MAX_KEYS_APART)];
                near.iter().find(|other| other.key == Some(name)).map(|other| other.text(text))
            }),
            None if entry.starts_item => {
                let earlier = siblings[..own].iter().rev().map(|other| other.text(text));
                outer.max(of_argument(entry.text(text), earlier))
            }
            None => outer,
        };
        contexts.push(context);
        if context >= Context::About && entry.value.start >= covered {
            let scalar = entry.scalar(text, context);
            covered = if context.is_telling() { scalar.end } else { covered };
            report(scalar, context);
        }
    }
}

/// How many keys apart `kind` and `data`, or `name` and `value`, may be.
const MAX_KEYS_APART: usize = 12;

impl Entry<'_> {
    fn text<'t>(&self, text: &'t [u8]) -> &'t str {
        as_name(&text[self.value.clone()]).trim_matches(['"', '\''])
    }

    /// Empty if the entry holds a collection.
    fn scalar(&self, text: &[u8], context: Context) -> Range<usize> {
        let start = self.value.start;
        match text[self.value.clone()] {
            [] | [b'{' | b'[', b'}' | b']'] | [b'{' | b'['] => start..start,
            [quote, ..] if is_quote(&quote) => extent::value(text, start),
            // Only Kubernetes Secrets are not found as assignments.
            [b'{' | b'[', .., b'}' | b']' | b','] if context < Context::Whole => start..start,
            _ if is_block_header(&text[start..]) => trimmed(text, self.value.end..self.end),
            _ => start..self.end,
        }
    }
}

/// `|`, `>-` and the like, at the end of a line.
pub fn is_block_header(text: &[u8]) -> bool {
    let is_indicator = |byte: &u8| byte.is_ascii_digit() || matches!(byte, b'-' | b'+');
    matches!(text.first(), Some(b'|' | b'>'))
        && matches!(
            text.get(after_blanks(text, scan(text, 1, |byte| !is_indicator(byte)))),
            Some(b'\n' | b'\r')
        )
}

fn entries(text: &[u8]) -> Vec<Entry<'_>> {
    let (mut entries, mut open, mut start) = (Vec::<Entry>::new(), Vec::<usize>::new(), 0);
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        let (range, own) = (start..start + line.trim_ascii_end().len(), entries.len());
        start += line.len();
        let Some(mut entry) = entry(text, range, own) else { continue };
        let mut previous = None;
        while let Some(last) = open.pop_if(|last| entries[*last].column >= entry.column) {
            entries[last].end = entries[own - 1].value.end;
            previous = Some(&entries[last]).map(|last| (last.column, last.key, last.group));
        }
        if let Some((column, key, group)) = previous
            && column == entry.column
            && key.is_some() == entry.key.is_some()
            && !(entry.starts_item && key.is_some())
        {
            entry.group = group;
        }
        entry.parent = open.last().copied();
        open.push(own);
        entries.push(entry);
    }
    let end = entries.last().map_or(0, |last| last.value.end);
    open.into_iter().for_each(|entry| entries[entry].end = end);
    entries
}

fn entry(text: &[u8], line: Range<usize>, own: usize) -> Option<Entry<'_>> {
    let text = &text[..line.end];
    let margin = after_blanks(text, line.start);
    let mut start = margin;
    while text[start..].starts_with(b"- ") {
        start = after_blanks(text, start + 1);
    }
    let quotes = usize::from(is_quote(text.get(start).filter(|first| **first != b'#')?));
    let key_end = scan(text, start + quotes, |byte| !is_name_byte(byte) && *byte != b'/');
    let colon = key_end + quotes;
    let has_key = text.get(colon) == Some(&b':') && text.get(colon + 1).is_none_or(is_blank);
    Some(Entry {
        column: start - line.start,
        starts_item: start > margin,
        key: has_key.then(|| as_name(&text[start + quotes..key_end])),
        value: if has_key { after_blanks(text, colon + 1) } else { start }..line.end,
        parent: None,
        group: own,
        end: line.end,
    })
}
