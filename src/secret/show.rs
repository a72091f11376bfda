//! Writes redacted values on one line. Nothing beneath a sensitivity mark is ever written.

use compact_str::{CompactString, format_compact};

use itertools::Itertools;

use super::context::is_pair_value;
use super::json::embedded_json;
use super::markers::{SENSITIVE, UNKNOWN};
use super::redacted::ShownValue;
use super::shown::{Shown, ShownStr, cut};
use crate::plan::{ChildStep, Matching, Node, Tolerance, Value, identity, push_quoted, quoted};

const MAX_BRIEF: usize = 60;
const MAX_PARTS: usize = 2;

/// A value on one short line, for sentences.
pub fn brief_value(value: ShownValue) -> Shown {
    value_within(value, MAX_BRIEF)
}

/// A string or number without quotes, unless it is hidden or empty.
pub fn bare_value(value: ShownValue) -> Option<Shown> {
    bare_text(value.text())
}

/// As [`bare_value`].
pub fn bare_text(text: ShownStr) -> Option<Shown> {
    let quoted = (!text.is_empty()).then(|| one_line(&text.0.into(), MAX_BRIEF))?;
    Some(Shown(quoted[1..quoted.len() - 1].into()))
}

/// Both sides of a change, short, and cut so that their difference shows.
pub fn brief_change([before, after]: [ShownValue; 2]) -> (Shown, Shown) {
    let document =
        |side: &Value| if let Value::String(text) = side { embedded_json(text) } else { None };
    let mut parts = Vec::new();
    if let Some(old) = document(&before)
        && let Some(new) = document(&after)
    {
        differing_parts("", Node::new(&old, &new), &mut parts);
    }
    if parts.is_empty() {
        return contrast(before, after, MAX_BRIEF);
    }
    let outline = |side: usize| {
        Shown(format_compact!("{{… {} …}}", parts.iter().map(|part| &part[side]).join(", ")))
    };
    (outline(0), outline(1))
}

/// The first members in which two documents differ, each as `name = value` on both sides.
fn differing_parts(name: &str, node: Node, parts: &mut Vec<[CompactString; 2]>) {
    if parts.len() == MAX_PARTS || node.is_same(Tolerance::Empties) {
        return;
    }
    let Some(children) = node.children(Matching::ByPosition) else {
        let (before, after) = contrast(ShownValue(node.before), ShownValue(node.after), MAX_BRIEF);
        let label = if name.is_empty() { "".into() } else { key_text(ShownStr(name)).0 + " = " };
        return parts.push([label.clone() + &before, label + &after]);
    };
    for (step, child) in children {
        let label = match step {
            ChildStep::Member(member) if is_pair_value(member) => {
                identity(node.before).unwrap_or(member)
            }
            ChildStep::Member(member) => member,
            ChildStep::Element(_) => name,
        };
        differing_parts(label, child, parts);
    }
}

/// As [`value_within`] for two values. Long strings lose their common start rather than their difference.
pub fn contrast(before: ShownValue, after: ShownValue, limit: usize) -> (Shown, Shown) {
    if let (Value::String(old), Value::String(new)) = (before.0, after.0) {
        let common = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        if old.len().max(new.len()) > limit && common > limit / 2 {
            let start = cut(old, common - limit / 4).len();
            let tail = |text: &str| {
                Shown(
                    one_line(&Value::String(format_compact!("…{}", &text[start..])), limit).into(),
                )
            };
            return (tail(old), tail(new));
        }
    }
    (value_within(before, limit), value_within(after, limit))
}

/// A value on one line of about `limit` bytes.
pub fn value_within(value: ShownValue, limit: usize) -> Shown {
    Shown(one_line(&value, limit).into())
}

fn one_line(value: &Value, limit: usize) -> String {
    let mut line = String::new();
    write(&mut line, value, limit);
    line
}

/// For each member a line of about `limit` bytes: `key = value`, or the value alone.
pub fn member_lines<'a>(
    members: impl Iterator<Item = (Option<ShownStr<'a>>, ShownValue<'a>)>,
    limit: usize,
) -> Shown {
    let mut text = String::with_capacity(members.size_hint().0 * 48);
    for (key, value) in members {
        key.into_iter().for_each(|key| write_label(&mut text, &key));
        let end = text.len() + limit;
        write(&mut text, &value, end);
        text.push('\n');
    }
    text.pop();
    text.shrink_to_fit();
    Shown(text.into())
}

/// A line of a longer string, without control characters. `reveal` draws its whitespace.
pub fn line_within(line: ShownStr, limit: usize, reveal: bool) -> Shown {
    let mut text = CompactString::default();
    for character in line.cut(limit).chars() {
        match (character, reveal) {
            (' ', true) => text.push('·'),
            ('\t', true) => text.push('→'),
            ('\t', false) => text.push_str("    "),
            ('\n', true) => text.push_str("\\n"),
            ('\n', false) => {}
            ('\r', _) => text.push_str("\\r"),
            _ if character.is_control() || reveal && character.is_whitespace() => {
                text.push_str(&format_compact!("\\u{:04x}", character as u32));
            }
            _ => text.push(character),
        }
    }
    text.push_str(if line.len() > limit { "…" } else { "" });
    Shown(text)
}

/// An attribute name as it is, and any other key in quotes.
pub fn key_text(key: ShownStr) -> Shown {
    Shown(if is_bare(&key) { key.0.into() } else { quoted(&key) })
}

fn is_bare(key: &str) -> bool {
    !key.is_empty()
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

fn write_label(line: &mut String, key: &str) {
    if is_bare(key) {
        line.push_str(key)
    } else {
        push_quoted(line, key)
    }
    line.push_str(" = ");
}

/// Cuts the value short where `line` would grow past `limit` bytes.
fn write(line: &mut String, value: &Value, limit: usize) {
    match value {
        Value::Null => line.push_str("null"),
        Value::Bool(flag) => line.push_str(if *flag { "true" } else { "false" }),
        Value::Number(number) => line.push_str(number),
        Value::String(text) => match limit.saturating_sub(line.len()).max(20) {
            room if text.len() <= room => push_quoted(line, text),
            room => push_quoted(line, &format!("{}…", cut(text, room))),
        },
        Value::Unknown | Value::Sensitive(_) if value.is_unknown() => {
            line.push_str(UNKNOWN);
        }
        Value::Sensitive(_) => line.push_str(SENSITIVE),
        Value::Unknown | Value::Withheld(_) => line.push_str("(not shown)"),
        Value::List(items) => {
            write_parts(line, ["[", "]"], items.iter().map(|item| (None, item)), limit);
        }
        Value::Object(members) => {
            let set = members.iter().filter(|(_, member)| **member != Value::Null);
            write_parts(line, ["{", "}"], set.map(|(name, member)| (Some(name), member)), limit);
        }
    }
}

fn write_parts<'a>(
    line: &mut String,
    [open, close]: [&str; 2],
    parts: impl Iterator<Item = (Option<&'a str>, &'a Value)>,
    limit: usize,
) {
    line.push_str(open);
    for (position, (name, part)) in parts.enumerate() {
        line.push_str(if position == 0 { "" } else { ", " });
        if line.len() >= limit {
            line.push('…');
            break;
        }
        name.into_iter().for_each(|name| write_label(line, name));
        write(line, part, limit);
    }
    line.push_str(close);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_values_are_cut_and_marks_are_never_opened() {
        let secret = Value::Sensitive(Value::from("hunter2").into());
        let list = Value::List([secret].into_iter().chain(vec!["é".into(); 99]).collect());
        assert!(brief_value(ShownValue(&list)).starts_with("[(sensitive value), \"é\", "));
        assert!(brief_value(ShownValue(&list)).ends_with(", …]"));
    }

    #[test]
    fn json_is_reduced_to_what_differs() {
        let document = |level: &str| {
            let text = format!(r#"[{{"cpu":1,"env":[{{"name":"LOG","value":"{level}"}}]}}]"#);
            Value::from(text.as_str())
        };
        let sides = [document("info"), document("debug")];
        assert_eq!(brief_change(sides.each_ref().map(ShownValue)).1, r#"{… LOG = "debug" …}"#);
    }

    #[test]
    fn a_late_difference_stays_in_sight() {
        let long = |end: &str| Value::from(("é".repeat(200) + end).as_str());
        let (before, after) = brief_change([long("old"), long("new")].each_ref().map(ShownValue));
        assert!(before.starts_with("\"…é") && before.ends_with("old\""), "{before}");
        assert!(after.ends_with("new\""));
    }
}
