//! Lines that can only be a plan's own, and where their own text starts and ends.

use super::{MAX_PREFIX, head, is_echo};
use crate::plan::Address;

/// How much of a line is searched: a prefix, a long address and a phrase.
const MAX_SEARCHED: usize = 1000;

const SIGNS: [&str; 11] = ["-/+", "+/-", "+/.", "./+", "!~", "<=", "+", "-", "~", "!", "."];

/// The column of `resource` in a block's first line.
pub const BLOCK_COLUMN: usize = 4;
const HEADER_COLUMN: usize = 2;
const ATTRIBUTE_SIGN_COLUMN: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnchorKind {
    Refresh,
    /// What comes before the changes, in text or in a stream.
    Opening,
    Header,
    Block,
    Summary,
    NoChanges,
    Outputs,
    Apply,
    Diagnostic,
    /// Of a stream.
    Message,
    /// Plan JSON on one line.
    Document,
    /// Of plan JSON that is pretty-printed.
    Member,
    Attribute,
}

#[derive(Clone, Copy)]
pub struct Anchor {
    pub kind: AnchorKind,
    /// Where the prefix ends, without the white space after it.
    pub prefix: usize,
    /// Where the line's own text starts, with its own indentation as far as that is known.
    pub edge: usize,
    /// Where its own text ends, if the words tell.
    pub end: Option<usize>,
    /// Other tools and people write such words too, or they run on from what is before them.
    pub is_doubtful: bool,
}

/// Phrases that start a line, and those that may end it.
const STATEMENTS: [(&str, AnchorKind, &[&str]); 15] = [
    ("Terraform will perform the following", AnchorKind::Opening, &[" actions:"]),
    ("OpenTofu will perform the following", AnchorKind::Opening, &[" actions:"]),
    ("Terraform used the selected providers", AnchorKind::Opening, &[]),
    ("OpenTofu used the selected providers", AnchorKind::Opening, &[]),
    ("Terraform planned the following actions", AnchorKind::Opening, &[" a problem:"]),
    ("OpenTofu planned the following actions", AnchorKind::Opening, &[" a problem:"]),
    ("An execution plan has been generated", AnchorKind::Opening, &[" shown below."]),
    ("Note: Objects have changed outside", AnchorKind::Opening, &[" Terraform", " OpenTofu"]),
    ("No changes. Your infra", AnchorKind::NoChanges, &[" the configuration."]),
    ("No changes. Infra", AnchorKind::NoChanges, &[" up-to-date."]),
    ("No changes. No objects", AnchorKind::NoChanges, &[" destroyed."]),
    ("No current changes. ", AnchorKind::NoChanges, &[]),
    ("Planning failed.", AnchorKind::NoChanges, &[]),
    ("Changes to Outputs:", AnchorKind::Outputs, &[":"]),
    ("Apply complete! ", AnchorKind::Apply, &[]),
];

const PROGRESS: [(&str, AnchorKind); 6] = [
    (": Refreshing state...", AnchorKind::Refresh),
    (": Reading...", AnchorKind::Refresh),
    (": Read complete after ", AnchorKind::Refresh),
    (": Creating...", AnchorKind::Apply),
    (": Modifying...", AnchorKind::Apply),
    (": Destroying...", AnchorKind::Apply),
];

const HEADER_VERBS: [&str; 6] =
    [" will ", " must be ", " is tainted", " has ", " was deferred", " (deposed object "];

pub fn find(line: &str) -> Option<Anchor> {
    if line.is_empty() {
        return None;
    }
    let head = head(line, MAX_SEARCHED);
    // Most lines are no anchor, and one byte is far quicker to look for than several phrases.
    let has = |mark| memchr::memchr(mark, head.as_bytes()).is_some();
    let (has_quote, has_colon) = (has(b'"'), has(b':'));
    (has(b'#').then(|| header(head)).flatten())
        .or_else(|| has_quote.then(|| block(head).or_else(|| message(head, line)))?)
        .or_else(|| has_colon.then(|| progress(head))?)
        .or_else(|| (has_quote && has_colon).then(|| document(head))?)
        .or_else(|| head.bytes().any(|it| it.is_ascii_uppercase()).then(|| statement(head))?)
        .or_else(|| has_colon.then(|| summary(head))?)
        .or_else(|| (has_colon || has(b'.')).then(|| diagnostic(head))?)
}

/// A changed attribute, which is all that there is to go by in the body of a block.
pub fn find_attribute(line: &str) -> Option<Anchor> {
    let start = line.find("~ ")?;
    let (_, value) = line[start..].split_once(" = ")?;
    at(line, AnchorKind::Attribute, start, ATTRIBUTE_SIGN_COLUMN).filter(|_| value.contains(" -> "))
}

/// Where the text starts, after any sign. Comment bots move signs left, but leave this as it was.
pub fn column(text: &str) -> usize {
    let start = text.trim_ascii_start();
    let unsigned = start.split_once(' ').filter(|(sign, _)| SIGNS.contains(sign));
    text.len() - unsigned.map_or(start, |(_, rest)| rest.trim_ascii_start()).len()
}

/// Whether the line may be part of a block or of JSON, or may be a header.
pub fn may_be_of_plan(line: &str) -> bool {
    let text = line.trim_start();
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    let is_element = last_word.strip_suffix(',').is_some_and(|value| {
        ["true", "false", "null"].contains(&value) || !value.ends_with(char::is_alphabetic)
    });
    let phrases = [" = ", " -> ", "# (", "(because ", " will be ", " must be ", " has moved to "];
    // A bot moves the sign of a heredoc's line to the left edge.
    column(text) > BLOCK_COLUMN
        || is_element
        || text.starts_with(['{', '}', ']', ')', '"'])
        || text.ends_with(['{', '[', '(', '}'])
        || ["EOT", "***"].iter().any(|start| text.starts_with(start))
        || phrases.iter().any(|phrase| text.contains(phrase))
}

/// `None` if what comes before `start` makes it someone's value.
fn at(line: &str, kind: AnchorKind, start: usize, indent: usize) -> Option<Anchor> {
    let before = &line[..start];
    let prefix = before.trim_end();
    let is_value = !prefix.is_empty()
        && (before.contains(" = ")
            || ["\"", "{\""].iter().any(|start| prefix.trim_start().starts_with(start))
            || prefix.matches('"').count() % 2 == 1
            || is_echo(prefix));
    let is_set_apart = !before.ends_with(|c: char| c.is_alphanumeric() || "'`(".contains(c));
    (prefix.len() <= MAX_PREFIX && !is_value).then(|| Anchor {
        kind,
        prefix: prefix.len(),
        edge: head(line, start.saturating_sub(indent).max(prefix.len())).len(),
        end: None,
        is_doubtful: !is_set_apart,
    })
}

/// The position after the first of these endings that follows `start`.
fn end_of(line: &str, start: usize, endings: &[&str]) -> Option<usize> {
    endings.iter().find_map(|ending| Some(start + line[start..].find(ending)? + ending.len()))
}

fn header(line: &str) -> Option<Anchor> {
    const ENDINGS: [&str; 4] =
        [" will be created", " will be destroyed", " in-place", " read during apply"];
    line.match_indices("# ").take_while(|(start, _)| *start <= MAX_PREFIX).find_map(|(start, _)| {
        let (_, phrase) = Address::parse_prefix(&line[start + 2..])?;
        HEADER_VERBS.iter().find(|verb| phrase.starts_with(*verb))?;
        // A replacement's phrase goes on if it keeps the old object.
        let endings: &[_] =
            if phrase.contains("will not be") { &[] } else { &["must be replaced"] };
        let phrase_start = line.len() - phrase.len();
        let end = end_of(line, phrase_start, &ENDINGS).or(end_of(line, phrase_start, endings));
        Some(Anchor { end, ..at(line, AnchorKind::Header, start, HEADER_COLUMN)? })
    })
}

fn block(line: &str) -> Option<Anchor> {
    let keyword = line.find(" resource \"").or_else(|| line.find(" data \""))? + 1;
    let signed = line[..keyword].trim_end();
    let start = SIGNS.iter().find_map(|sign| signed.strip_suffix(sign))?.len();
    let end = end_of(line, keyword, &["\" {}", "\" {", "\" ***"])?;
    let indent = BLOCK_COLUMN.saturating_sub(keyword - start);
    Some(Anchor { end: Some(end), ..at(line, AnchorKind::Block, start, indent)? })
}

fn message(head: &str, line: &str) -> Option<Anchor> {
    let start = head.find("{\"@level\"")?;
    let kind = if line.contains("\"type\":\"version\"") {
        AnchorKind::Opening
    } else if line.contains("\"operation\":\"plan\"") {
        AnchorKind::Summary
    } else {
        AnchorKind::Message
    };
    Some(Anchor { is_doubtful: false, ..at(head, kind, start, 0)? })
}

fn document(line: &str) -> Option<Anchor> {
    const KEYS: [(&str, &[&str]); 4] = [
        ("\"format_version\":", &["\","]),
        ("\"terraform_version\":", &["\","]),
        ("\"planned_values\":", &["{},", "{"]),
        ("\"resource_changes\":", &["[],", "["]),
    ];
    let anchor = KEYS.iter().find_map(|(key, endings)| {
        let start = line.find(key)?;
        match line[..start].trim_end().strip_suffix('{') {
            Some(before) => at(line, AnchorKind::Document, before.len(), 0),
            None => {
                let end = end_of(line, start + key.len(), endings);
                let end = end.filter(|end| !line[*end..].contains('"'));
                Some(Anchor { end, ..at(line, AnchorKind::Member, start, 0)? })
            }
        }
    })?;
    Some(Anchor { is_doubtful: false, ..anchor })
}

fn progress(line: &str) -> Option<Anchor> {
    let (end, kind) = PROGRESS.iter().find_map(|(news, kind)| Some((line.find(news)?, *kind)))?;
    let is_letter = |c: char| c.is_alphabetic() || c == '_';
    let starts = line[..end].char_indices().take_while(|(start, _)| *start <= MAX_PREFIX);
    let mut words =
        starts.filter(|&(start, c)| is_letter(c) && !line[..start].ends_with(is_letter));
    let (start, _) = words.find(|&(start, _)| Address::parse(&line[start..end]).is_some())?;
    at(line, kind, start, 0)
}

fn statement(line: &str) -> Option<Anchor> {
    STATEMENTS.iter().find_map(|(phrase, kind, endings)| {
        let start = line.find(phrase)?;
        Some(Anchor { end: end_of(line, start, endings), ..at(line, *kind, start, 0)? })
    })
}

/// Comment bots repeat it among words of their own.
fn summary(line: &str) -> Option<Anchor> {
    let start = line.rfind("Plan: ").filter(|start| line[*start..].contains(" to change, "))?;
    let end = end_of(line, start, &[" to invoke.", " to forget.", " to destroy."]);
    Some(Anchor { end, is_doubtful: true, ..at(line, AnchorKind::Summary, start, 0)? })
}

fn diagnostic(line: &str) -> Option<Anchor> {
    let first = |phrases: &[&str]| phrases.iter().find_map(|phrase| line.find(phrase));
    if let Some(start) = first(&["│ Error: ", "│ Warning: ", "Error: Provider produced "]) {
        return at(line, AnchorKind::Diagnostic, start, 0);
    }
    if let Some(start) = first(&["Error: "]) {
        return Some(Anchor { is_doubtful: true, ..at(line, AnchorKind::Diagnostic, start, 0)? });
    }
    let start = line.find("  on ").filter(|start| !line[..*start].trim_end().ends_with('│'))?;
    let (_, number) = line[start..].split_once(".tf line ")?;
    at(line, AnchorKind::Diagnostic, start + 2, 2).filter(|_| number.starts_with(char::is_numeric))
}
