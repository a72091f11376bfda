//! Hides the values that Terraform's and providers' messages quote.

use super::names::is_telling;
use super::patterns::closing_quote;
use super::show::SENSITIVE;

/// Hides the value in `var.token is "…"` and in `.password: was cty.StringVal("…")`.
pub fn without_named_values(message: &str) -> String {
    let mut is_about_secret = false;
    map_quoted(message, str::to_owned, |before| {
        let last_word = |text: &str| text.split_whitespace().next_back().is_some_and(is_telling);
        if let Some((path, _)) = before.rsplit_once(": was") {
            is_about_secret =
                last_word(path) || path.trim_start().starts_with(']') && is_about_secret;
        }
        before.strip_suffix(" is ").is_some_and(last_word)
            || is_about_secret && before.ends_with("Val(")
    })
}

/// Leaves the words of a message: no quoted text, and nothing that looks like a number, id or URL.
pub fn without_values(message: &str) -> String {
    let plain = |text: &str| {
        let is_value = |word: &str| {
            let word = word.trim_end_matches(|last: char| !last.is_alphanumeric());
            word.contains(|character: char| {
                character.is_ascii_digit() || "/:@='".contains(character)
            })
        };
        let hide = |word: &str| {
            let shown = if is_value(word) { "…" } else { word.trim_end() };
            [shown, &word[word.trim_end().len()..]].concat()
        };
        text.split_inclusive(char::is_whitespace).map(hide).collect()
    };
    map_quoted(message, plain, |before| !before.ends_with('['))
}

/// Rewrites the text between quotations, and hides each quotation if `hides` says so of the text before it.
fn map_quoted(
    message: &str,
    between: impl Fn(&str) -> String,
    mut hides: impl FnMut(&str) -> bool,
) -> String {
    let (mut result, mut rest) = (String::new(), message);
    while let Some(open) = rest.find('"') {
        let close = closing_quote(rest.as_bytes(), open);
        let end = close + usize::from(rest[close..].starts_with('"'));
        result += &between(&rest[..open]);
        result += if hides(&rest[..open]) { SENSITIVE } else { &rest[open..end] };
        rest = &rest[end..];
    }
    result + &between(rest)
}
