//! JSON documents that are kept in strings, such as policies and container definitions.

use itertools::Itertools;

use super::markers::marker;
use crate::plan::{Side, Value, parse_value};

/// The object or array that a string holds.
pub fn embedded_json(text: &str) -> Option<Value> {
    may_be_document(text).then(|| parse_value(text))?
}

#[inline]
pub fn may_be_document(text: &str) -> bool {
    // Most texts are turned away by their first byte.
    !text.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric)
        && text.trim_start().starts_with(['{', '['])
}

/// A redacted document as JSON again, with a marker for each hidden part.
pub fn document_text(value: &Value) -> String {
    let string = |text: &str| serde_json::Value::from(text).to_string();
    match value {
        Value::Null => "null".into(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => string(text),
        Value::List(items) => format!("[{}]", items.iter().map(document_text).join(",")),
        Value::Object(members) => {
            let member = |(name, member)| format!("{}:{}", string(name), document_text(member));
            format!("{{{}}}", members.iter().map(member).join(","))
        }
        hidden => string(marker(match hidden.unmarked() {
            Value::Withheld(side) => *side,
            _ => Side::Both,
        })),
    }
}
