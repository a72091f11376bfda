//! Takes out what is meant for a terminal, and leaves what it would show.

use std::borrow::Cow;

/// The escape character, and what clipboards and pagers show in its place.
const ESCAPES: [&str; 5] = ["\x1b", "\u{fffd}", "␛", "←", "^["];
const BELLS: [&str; 4] = ["\x07", "\u{fffd}", "␇", "^G"];

/// Buildkite's escape sequence. It ends with a bell, so a standard parser reads on past its end.
const STAMP: &str = "_bk;t=";

/// A terminal shows only what follows a carriage return.
pub fn shown(line: &str) -> &str {
    let line = line.trim_end();
    // Few lines have one, and the search from the start is the quicker.
    if line.as_bytes().contains(&b'\r') { line.rsplit('\r').next().unwrap_or(line) } else { line }
}

/// The text without colour, and with ordinary spaces and line breaks.
pub fn plain(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    if text.contains('\r') && !text.trim_end().contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    if text.contains('\u{a0}') {
        text = text.split_inclusive('\n').map(with_ordinary_spaces).collect::<String>().into();
    }
    if text.contains(STAMP) {
        text = without_stamps(&text).into();
    }
    if text.contains('\x1b') {
        // Piece by piece, because the library drops tabs and carriage returns.
        let pieces = text.split_inclusive(['\n', '\r', '\t']);
        text = pieces.map(without_escapes).collect::<String>().into();
    } else if text.contains("[0m") && text.lines().any(|line| line.trim_end().ends_with("[0m")) {
        text = without_colour_remains(&text).into();
    }
    text
}

/// In JSON, a no-break space is part of a value.
fn with_ordinary_spaces(line: &str) -> Cow<'_, str> {
    let content = line.trim_start();
    let is_json = content.contains("{\"") && content.contains("\":") && !content.contains(" = ")
        || content.starts_with('"') && content.contains("\": ");
    let (spaced, kept) = line.split_at(line.len() - if is_json { content.len() } else { 0 });
    if spaced.contains('\u{a0}') {
        (spaced.replace('\u{a0}', " ") + kept).into()
    } else {
        line.into()
    }
}

fn without_escapes(piece: &str) -> Cow<'_, str> {
    if !piece.contains('\x1b') {
        return piece.into();
    }
    let content = piece.trim_end_matches(['\n', '\r', '\t']);
    (strip_ansi_escapes::strip_str(content) + &piece[content.len()..]).into()
}

/// A clipboard or a web page drops the escape character of a colour code, or shows another.
fn without_colour_remains(text: &str) -> String {
    let mut pieces = text.split('[');
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let after_code = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        match after_code.strip_prefix('m').filter(|_| after_code.len() < piece.len()) {
            Some(rest) => {
                drop_escape(&mut plain);
                plain.push_str(rest);
            }
            None => plain.extend(["[", piece]),
        }
    }
    plain
}

fn without_stamps(text: &str) -> String {
    let mut pieces = text.split(STAMP);
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        drop_escape(&mut plain);
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        plain.push_str(BELLS.iter().find_map(|bell| rest.strip_prefix(bell)).unwrap_or(rest));
    }
    plain
}

fn drop_escape(text: &mut String) {
    let kept = ESCAPES.iter().find_map(|escape| text.strip_suffix(escape));
    text.truncate(kept.map_or(text.len(), str::len));
}
