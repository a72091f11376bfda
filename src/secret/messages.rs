//! Hides the values that Terraform's and providers' messages quote.

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::announced::extent::{closing_quote, line_end};
use super::context::Context;
use super::markers::SENSITIVE;
use super::words::words;
use crate::plan::{Plan, module_steps};

/// Hides the value in `var.token is "…"` and in `.password: was cty.StringVal("…")`.
pub fn without_named_values(message: &str) -> String {
    let mut is_about_secret = false;
    map_quoted(message, str::to_owned, |before| {
        let last_word = |text: &str| {
            text.split_whitespace()
                .next_back()
                .is_some_and(|word| Context::of_name(word).is_telling())
        };
        if let Some((path, _)) = before.rsplit_once(": was") {
            is_about_secret =
                last_word(path) || path.trim_start().starts_with(']') && is_about_secret;
        }
        before.strip_suffix(" is ").is_some_and(last_word)
            || is_about_secret && before.ends_with("Val(")
    })
}

/// The words that a message may keep when no value is shown. Any other word may be an echo of one.
pub struct Vocabulary(FxHashSet<CompactString>);

impl Vocabulary {
    /// The common words of error messages, and the names in the plans' addresses.
    pub fn of(plans: &[Plan]) -> Self {
        let common = include_str!("vocabulary.txt").split_whitespace();
        let names = plans.iter().flat_map(|plan| &plan.instances).flat_map(|instance| {
            let address = &instance.address;
            let modules = module_steps(address.module()).map(|step| step.name);
            modules.chain([address.resource_type(), address.name()])
        });
        Self(common.chain(names).map(CompactString::from).collect())
    }

    pub fn keep_only(&self, message: &str) -> String {
        let is_key = |before: &str| {
            before.strip_suffix('[').is_some_and(|name| name.ends_with(char::is_alphanumeric))
        };
        map_quoted(message, |text| self.known_words(text), |before| !is_key(before))
    }

    fn known_words(&self, text: &str) -> String {
        let mut kept = String::new();
        for spaced in text.split_inclusive(char::is_whitespace) {
            let word = spaced.trim_end();
            if self.knows(word) {
                kept += spaced;
            } else {
                kept.truncate(kept.strip_suffix("… ").map_or(kept.len(), str::len));
                kept.extend(["…", &spaced[word.len()..]]);
            }
        }
        kept
    }

    /// Also `BucketNotEmpty:`, `prevent_destroy` and `aws_vpc.this[0]`.
    fn knows(&self, word: &str) -> bool {
        let is_known = |name: &str| {
            self.0.contains(name)
                || name.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '_')
                    && words(name).all(|part| self.0.contains(part.to_lowercase().as_str()))
        };
        let is_index = |part: &str| {
            let digits = part.split_once(']').map(|(digits, _)| digits);
            digits.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
        };
        word.split('[').enumerate().all(|(position, part)| {
            let is_step = position > 0 && !word.starts_with('[') && is_index(part);
            let names = if is_step { part.trim_start_matches(char::is_numeric) } else { part };
            names.split(|sign| ".,:;!?()]`'".contains(sign)).all(is_known)
        })
    }
}

/// Rewrites the text between quotations, and hides each quotation if `hides` says so of the text before it.
fn map_quoted(
    message: &str,
    between: impl Fn(&str) -> String,
    mut hides: impl FnMut(&str) -> bool,
) -> String {
    let (mut result, mut rest) = (String::new(), message);
    while let Some(open) = rest.find('"') {
        let close = closing_quote(rest.as_bytes(), open, false)
            .unwrap_or_else(|| line_end(rest.as_bytes(), open));
        let end = close + usize::from(rest[close..].starts_with('"'));
        result += &between(&rest[..open]);
        result += if hides(&rest[..open]) { SENSITIVE } else { &rest[open..end] };
        rest = &rest[end..];
    }
    result + &between(rest)
}
