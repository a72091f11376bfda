//! What may stand before the own text of a line.

/// No log puts more than this before a line.
pub const MAX_PREFIX: usize = 300;

/// setup-terraform's wrapper prints its output a second time.
pub fn is_echo(prefix: &str) -> bool {
    ["::debug::", "::set-output", "##[debug]"].iter().any(|mark| prefix.contains(mark))
}

/// The whole characters in the first `bytes` of the text.
pub fn head(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}
