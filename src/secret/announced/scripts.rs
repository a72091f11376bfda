//! The arguments of the commands in a text: `--password …`, `curl -u user:…`, `echo … | chpasswd`.

use std::ops::Range;

use super::commands::{self, Expected};
use super::extent::{self, after_blanks, as_name, is_quote, scan};
use super::report::{Report, ScannedEnds};
use crate::secret::context::Context;
use crate::secret::words::is_among;

/// Words of a command that reads a secret from its input.
const READERS: &str = "passwd --password-stdin --with-token";
/// An `echo` of more words is a message.
const MAX_ECHOED: usize = 4;

pub fn find(text: &[u8], report: Report) {
    let mut line = Line {
        text,
        report,
        command: Vec::new(),
        input: None,
        reader: None,
        read: ScannedEnds::default(),
    };
    let mut at = 0;
    while at < text.len() {
        let end = scan(text, at, parts_words);
        if end > at {
            line.arguments(at..end);
            line.inputs(at..end);
        } else if text[at] == b'\n' {
            line.command.clear();
            (line.input, line.reader) = (None, None);
        }
        at = end.max(at + 1);
    }
}

struct Line<'a> {
    text: &'a [u8],
    report: Report<'a>,
    /// The words of the current command so far.
    command: Vec<&'a str>,
    /// Where the text starts that is echoed, or given as a heredoc.
    input: Option<usize>,
    /// What the command or the file that takes that text makes of it.
    reader: Option<Expected>,
    read: ScannedEnds,
}

impl Line<'_> {
    fn arguments(&mut self, place: Range<usize>) {
        let (text, word) = (self.text, as_name(&self.text[place.clone()]));
        if let Some((offset, argument)) =
            commands::attached(word, self.command.iter().rev().copied())
        {
            self.announce(place.start + offset, argument);
        }
        let scheme = word.bytes().rposition(|byte| byte == b':').map(|colon| &word[colon + 1..]);
        self.command.push(scheme.filter(|last| is_scheme(last)).unwrap_or(word));
        if let Some(start) = next_start(text, place.end)
            && let Some(argument) = commands::next_argument(self.command.iter().rev().copied())
        {
            self.announce(start, argument);
        }
        if let Some(value) = second_of_call(text, place.clone()) {
            self.announce(value, Expected::Secret(Context::of_name(word)));
        } else if matches!(text[place.end..], [b'(', quote, ..] if is_quote(&quote)) {
            // `SetPassword("…")`, but also `get_secret("db")`.
            let context = Context::of_name(word).min(Context::Possible);
            self.announce(place.end + 1, Expected::Secret(context));
        }
        if matches!(word, "|" | "||" | "&&") || word.ends_with(';') {
            self.command.clear();
        } else if self.command.len() > 2 * commands::MAX_WORDS_BACK {
            self.command.drain(..commands::MAX_WORDS_BACK);
        }
    }

    fn inputs(&mut self, place: Range<usize>) {
        let (text, word) = (self.text, as_name(&self.text[place.clone()]));
        let is_written =
            word.starts_with('>') || matches!(self.command[..], [.., ">" | ">>" | "tee" | "-a", _]);
        match word {
            "echo" | "printf" => self.input = echoed(text, place.end),
            "<<<" => self.input = Some(after_blanks(text, place.end)),
            "chpasswd" => self.reader = Some(Expected::Login),
            "&&" | "||" => (self.input, self.reader) = (None, None),
            _ if word.starts_with("<<") => self.input = Some(place.start),
            _ if is_written => {
                let context = Context::of_file(word.trim_start_matches('>').trim_end_matches(';'));
                self.reader = context.is_telling().then_some(Expected::Secret(context));
            }
            _ if is_among(READERS, word) || word == "-S" && self.command.contains(&"sudo") => {
                self.reader = Some(Expected::Secret(Context::Named));
            }
            _ => {}
        }
        if let Some((start, argument)) = self.input.zip(self.reader) {
            report_argument(text, start, argument, self.report);
            (self.input, self.reader) = (None, None);
        }
    }

    fn announce(&mut self, start: usize, argument: Expected) {
        let context =
            if let Expected::Secret(context) = argument { context } else { Context::Named };
        if self.read.is_new(start, context) {
            self.read.up_to(report_argument(self.text, start, argument, self.report), context);
        }
    }
}

/// Quotes do, so that a command within a quotation is read like any other.
fn parts_words(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || is_quote(byte) || b",()[]`".contains(byte)
}

/// As in `Authorization:Bearer`.
fn is_scheme(word: &str) -> bool {
    is_among("bearer basic", word)
}

/// Where the argument after a word starts, in a command or in a list such as `["-p", "…"]`.
fn next_start(text: &[u8], word_end: usize) -> Option<usize> {
    let gap = match text[word_end..] {
        [quote, b',', ..] if is_quote(&quote) => {
            return Some(scan(text, word_end + 2, |byte| !byte.is_ascii_whitespace()))
                .filter(|&start| text.get(start).is_some_and(is_quote));
        }
        [quote, ..] if is_quote(&quote) => word_end + 1,
        _ => word_end,
    };
    Some(after_blanks(text, gap)).filter(|&start| start > gap)
}

/// The value in `define('DB_PASSWORD', '…')`.
fn second_of_call(text: &[u8], word: Range<usize>) -> Option<usize> {
    let is_first = matches!(text[..word.start], [.., b'(', quote] if is_quote(&quote));
    (is_first && text.get(word.end + 1) == Some(&b',')).then(|| next_start(text, word.end))?
}

/// Where the last argument of an `echo` starts, if a pipe or a redirection follows it.
fn echoed(text: &[u8], echo_end: usize) -> Option<usize> {
    let text = &text[..text.len().min(echo_end + extent::MAX_ENCLOSED)];
    let mut start = after_blanks(text, echo_end);
    for _ in 0..MAX_ECHOED {
        let next = after_blanks(text, extent::word_end(text, start));
        let is_attached = text[start..next].iter().any(|byte| b"|>".contains(byte));
        if is_attached || matches!(text.get(next), Some(b'|' | b'>')) {
            return Some(start);
        }
        start = next;
    }
    None
}

/// Returns how far it has read.
fn report_argument(text: &[u8], start: usize, argument: Expected, report: Report) -> usize {
    let value = extent::value(text, start);
    let is_quoted = value.start > start;
    let content = as_name(&text[value.clone()]);
    if !is_quoted && commands::is_no_argument(content) {
        return start;
    }
    let context = match argument {
        Expected::Secret(context) => context,
        Expected::Quoted if is_quoted => Context::Named,
        Expected::Quoted => Context::About,
        Expected::Login => {
            let colon = value.start + content.find(':').unwrap_or(content.len());
            // An API key is often given as the user, with no password.
            let has_password = colon + 1 < value.end;
            report(
                value.start..colon,
                if has_password { Context::About } else { Context::Possible },
            );
            report((colon + 1).min(value.end)..value.end, Context::Named);
            return value.end;
        }
    };
    report(value.clone(), context);
    value.end
}
