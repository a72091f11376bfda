//! JSON documents that are kept in strings, such as policies and container definitions.

use crate::input::json::parse_value;
use crate::plan::Value;

/// The object or array that a string holds.
pub fn embedded_json(text: &str) -> Option<Value> {
    text.trim_start().starts_with(['{', '[']).then(|| parse_value(text))?
}
