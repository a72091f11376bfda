//! The arguments of the commands in a text: `--password …`, `curl -u user:…`, `echo … | chpasswd`.

use std::ops::Range;

use super::Report;
use super::commands::{self, Argument};
use super::extent::{self, after_blanks, as_name, is_quote, scan};
use crate::secret::names::Context;
use crate::secret::words::is_among;

/// Words of a command that reads a secret from its input.
const READERS: &str = "chpasswd passwd --password-stdin --with-token";
const MAX_ECHOED: usize = 4;

pub fn find(text: &[u8], report: Report) {
    let (mut command, mut echo_end, mut at, mut covered) = (Vec::new(), None, 0, 0);
    while at < text.len() {
        if parts_words(&text[at]) {
            if text[at] == b'\n' {
                (command, echo_end) = (Vec::new(), None);
            }
            at += 1;
            continue;
        }
        let (start, end) = (at, scan(text, at, parts_words));
        let word = as_name(&text[start..end]);
        let mut announce = |value: usize, argument| {
            if value >= covered {
                covered = report_argument(text, value, argument, report);
            }
        };
        if let Some((offset, argument)) = commands::attached(word, command.iter().rev().copied()) {
            announce(start + offset, argument);
        }
        command.push(word.rsplit(':').next().filter(|last| is_scheme(last)).unwrap_or(word));
        if let Some(argument) = commands::next_argument(command.iter().rev().copied()) {
            next_start(text, end).into_iter().for_each(|value| announce(value, argument));
        }
        if let Some(value) = second_of_call(text, start..end) {
            announce(value, Argument::Secret(Context::of_name(word)));
        }
        if is_among("echo printf", word) {
            echo_end = Some(end);
        } else if is_among(READERS, word) || word == "-S" && command.contains(&"sudo") {
            let given = echo_end.take().and_then(|echo_end| piped(text, echo_end));
            let kind =
                if word == "chpasswd" { Argument::Login } else { Argument::Secret(Context::Named) };
            given.into_iter().for_each(|value| _ = report_argument(text, value, kind, report));
        }
        if matches!(word, "|" | "||" | "&&") || word.ends_with(';') {
            command.clear();
        } else if command.len() > 2 * commands::REACH {
            command.drain(..commands::REACH);
        }
        at = end;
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

/// Where the last argument of an `echo` starts, if a pipe follows it.
fn piped(text: &[u8], echo_end: usize) -> Option<usize> {
    let mut start = after_blanks(text, echo_end);
    for _ in 0..MAX_ECHOED {
        let next = after_blanks(text, extent::word_end(text, start));
        let is_attached = text[start..next].contains(&b'|');
        if is_attached || text.get(next) == Some(&b'|') {
            return Some(start);
        }
        start = next;
    }
    None
}

/// Returns the end of what it reported.
fn report_argument(text: &[u8], start: usize, argument: Argument, report: Report) -> usize {
    let is_quoted = text.get(start).is_some_and(is_quote);
    let value = extent::value(text, start);
    let content = as_name(&text[value.clone()]);
    if !is_quoted && commands::is_no_argument(content) {
        return start;
    }
    let context = match argument {
        Argument::Secret(context) => context,
        Argument::Quoted if is_quoted => Context::Named,
        Argument::Quoted => Context::About,
        Argument::Login => {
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
    if context.is_telling() || !is_quoted { value.end } else { start }
}
