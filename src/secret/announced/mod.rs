//! Finds the secrets that a text itself announces: `TOKEN=…`, `curl -u user:…`, `user:…@host`.
//!
//! The text may be a script, a piece of one, or several languages within each other, so nothing
//! here needs it to parse. Where the end of a value is in doubt, it is put later.

mod assignments;
mod commands;
pub mod extent;
mod markup;
mod report;
mod scripts;
#[cfg(test)]
mod tests;
mod urls;
mod yaml;

use std::ops::Range;

pub use commands::{of_argument, of_element};

use super::context::Context;
use super::names;
use super::signs::Signs;
use report::Report;

pub fn find(text: &[u8], signs: Signs, found: Report) {
    let report = &mut |value: Range<usize>, context: Context| {
        if context >= Context::About {
            let content = String::from_utf8_lossy(&text[value.clone()]);
            if context.hides_text(&content) && !is_variable(&content) {
                found(value, context);
            }
        }
    };
    if signs.has_at() {
        urls::find(text, report);
    }
    if signs.has_words() {
        scripts::find(text, report);
    }
    if signs.is_plain() || !names::may_tell(text) {
        return;
    }
    assignments::find(text, report);
    if signs.has_words() {
        markup::private_keys(text, report);
    }
    if text.contains(&b'<') {
        markup::elements(text, report);
    }
    if signs.has_line_break() && signs.has_assignment() {
        yaml::find(text, report);
    }
}

/// `$TOKEN`, `$env:TOKEN`, `%TOKEN%` or `$1`.
fn is_variable(value: &str) -> bool {
    let name = (value.strip_prefix("$env:"))
        .or_else(|| value.strip_prefix('$'))
        .or_else(|| value.strip_prefix('%')?.strip_suffix('%'));
    name.is_some_and(|name| {
        name.len() == 1 || name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    })
}
