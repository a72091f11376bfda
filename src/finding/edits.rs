//! The known differences between two versions of an object.

use crate::plan::{Instance, Key, Path, Value};

pub struct Edit<'a> {
    pub path: Path,
    pub before: &'a Value,
    pub after: &'a Value,
}

/// The smallest parts that differ, where both sides are known and not both empty.
pub fn between<'a>(before: &'a Value, after: &'a Value) -> Vec<Edit<'a>> {
    let mut edits = Vec::new();
    collect(&mut Path::new(), before, after, &mut edits);
    edits
}

/// A replacement resets what is not configured, which is no edit.
pub fn of(instance: &Instance) -> Vec<Edit<'_>> {
    let mut edits = between(instance.before(), instance.after());
    edits.retain(|edit| !(instance.action().is_replace() && edit.after.is_empty()));
    edits
}

fn collect<'a>(path: &mut Path, before: &'a Value, after: &'a Value, edits: &mut Vec<Edit<'a>>) {
    let mut descend = |key: Key, before: &'a Value, after: &'a Value| {
        path.push(key);
        collect(path, before, after, edits);
        path.pop();
    };
    match (before.unmarked(), after.unmarked()) {
        (Value::Object(old), Value::Object(new)) => {
            old.zip(new)
                .filter(|(_, a, b)| a != b)
                .for_each(|(name, a, b)| descend(name.into(), a, b));
        }
        (Value::List(old), Value::List(new)) if old.len() == new.len() => {
            old.iter().zip(new).enumerate().for_each(|(at, (a, b))| descend(Key::Index(at), a, b));
        }
        (Value::Withheld(_), _) | (_, Value::Withheld(_)) => {}
        _ if after.has_unknown()
            || before.same_as(after)
            || before.is_empty() && after.is_empty() => {}
        _ => edits.push(Edit { path: path.clone(), before, after }),
    }
}
