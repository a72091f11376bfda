//! Keeps the plan's text from acting on whatever displays it.

use std::borrow::Cow;
use std::fmt::Write;

/// Spells out line breaks, terminal controls, marks that reorder text and what XML forbids, as
/// `\u001b`.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_active(character) {
            let _ = write!(shown, "\\u{:04x}", character as u32);
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

fn is_active(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{fffe}' | '\u{ffff}')
}

/// One line of text, for an element or a double-quoted attribute of HTML or SVG.
pub fn markup(text: &str) -> String {
    visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// At most `limit` characters. The middle goes, since addresses and values differ at their ends.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    let kept = (limit - 1) / 2;
    let head = text.char_indices().nth(kept).map_or(0, |(at, _)| at);
    let tail = text.char_indices().nth_back(kept - 1).map_or(0, |(at, _)| at);
    format!("{}…{}", &text[..head], &text[tail..]).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelled_out() {
        assert_eq!(visible("a\x1b[2J\n\u{9b}\u{202e}é"), r"a\u001b[2J\u000a\u009b\u202eé");
    }

    #[test]
    fn shortening_keeps_both_ends() {
        assert_eq!(shortened("äbcdefghï", 5), "äb…hï");
        assert_eq!(shortened("äbcde", 5), "äbcde");
    }
}
