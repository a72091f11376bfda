//! Marks a part of a value as sensitive.

use std::mem::take;

use crate::plan::{Key, Path, Value};

/// A path that does not fit the value's shape marks all of it. True if that marks anything new.
pub fn mark_at(value: &mut Value, path: &[Key]) -> bool {
    match (&mut *value, path) {
        (Value::Unknown, [_, ..]) => false,
        (Value::Object(members), [Key::Name(name), rest @ ..]) => {
            members.get(name).is_some() && mark_at(members.entry(name), rest)
        }
        (Value::List(items), [Key::Index(index), rest @ ..]) => {
            items.get_mut(*index).is_some_and(|item| mark_at(item, rest))
        }
        _ => mark(value),
    }
}

/// So that the paths into many blocks are followed once.
pub fn in_first_block(path: &Path) -> Path {
    let step = |(position, key): (usize, &Key)| match key {
        Key::Index(_) if position + 1 < path.len() => Key::Index(0),
        other => other.clone(),
    };
    path.iter().enumerate().map(step).collect()
}

/// As [`mark_at`], where a step to one block of a list stands for all of them.
pub fn mark_in_each_block(value: &mut Value, path: &[Key]) {
    match (&mut *value, path) {
        (Value::List(items), [Key::Index(_), rest @ ..]) if !rest.is_empty() => {
            items.iter_mut().for_each(|item| mark_in_each_block(item, rest));
        }
        (Value::Object(members), [Key::Name(name), rest @ ..]) if members.get(name).is_some() => {
            mark_in_each_block(members.entry(name), rest);
        }
        _ => _ = mark_at(value, path),
    }
}

/// `names` are joined by dots, and pass through every element of a list.
pub fn mark_named(value: &mut Value, names: &str) {
    let (name, rest) = names.split_once('.').unwrap_or((names, ""));
    match value {
        _ if names.is_empty() => _ = mark(value),
        Value::List(items) => items.iter_mut().for_each(|item| mark_named(item, names)),
        Value::Object(members) if members.get(name).is_some() => {
            mark_named(members.entry(name), rest);
        }
        _ => {}
    }
}

/// Only the outermost mark stays, as in plan JSON.
pub fn mark(value: &mut Value) -> bool {
    let is_open = !matches!(value, Value::Null | Value::Sensitive(_));
    if is_open {
        unmark(value);
        *value = Value::Sensitive(take(value).into());
    }
    is_open
}

fn unmark(value: &mut Value) {
    match value {
        Value::Sensitive(inner) => *value = take(inner),
        Value::List(items) => items.iter_mut().for_each(unmark),
        Value::Object(members) => members.iter_mut().for_each(|(_, member)| unmark(member)),
        _ => {}
    }
}
