//! The plan's own sensitivity marks, and the places that they miss.

use std::mem::take;

use crate::plan::{Change, Key, Value};

/// Attributes that a provider copies into others, without their marks.
pub const MIRRORS: [(&str, &str); 5] = [
    ("tags", "tags_all"),
    ("input", "output"),
    ("labels", "effective_labels"),
    ("labels", "terraform_labels"),
    ("annotations", "effective_annotations"),
];

/// The attribute that `name` is a copy of.
pub fn mirrored(name: &str) -> Option<&'static str> {
    MIRRORS.iter().find(|(_, mirror)| *mirror == name).map(|(source, _)| *source)
}

/// `path` up to the first marked value on its way, since the keys beneath a mark are secret too.
pub fn open_part<'a>(change: &Change, path: &'a [Key]) -> &'a [Key] {
    let [Key::Name(name), inner @ ..] = path else { return path };
    if inner.is_empty() {
        return path;
    }
    let names = [Some(name.as_str()), mirrored(name)].into_iter().flatten();
    let starts = itertools::iproduct!([change.before.get(), change.after()], names);
    let steps = starts.filter_map(|(side, name)| match side {
        Value::Sensitive(_) => Some(0),
        _ => steps_to_mark(side.attribute(name), inner),
    });
    steps.min().map_or(path, |steps| &path[..=steps])
}

/// Sentences leave the indexes of blocks out of their paths.
fn steps_to_mark(value: &Value, path: &[Key]) -> Option<usize> {
    match (value, path.split_first()?) {
        (Value::Sensitive(_), _) => Some(0),
        (Value::List(items), (Key::Name(_), _)) => {
            items.iter().filter_map(|item| steps_to_mark(item, path)).min()
        }
        (_, (key, rest)) => Some(1 + steps_to_mark(value.get(key), rest)?),
    }
}

/// Gives the mirrors on both sides the marks that their source has on either.
pub fn mark_mirrors(before: &mut Value, after: &mut Value) {
    for (source, mirror) in MIRRORS {
        let sources = [&*before, &*after].map(|side| marked_member(side, source).cloned());
        for marks in sources.into_iter().flatten() {
            for side in [&mut *before, &mut *after] {
                if let Value::Object(members) = side
                    && members.get(mirror).is_some()
                {
                    copy_marks(&marks, members.entry(mirror));
                }
            }
        }
    }
}

fn marked_member<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    let is_marked = |member: &&Value| member.any(&|part| matches!(part, Value::Sensitive(_)));
    value.as_object()?.get(name).filter(is_marked)
}

fn copy_marks(marks: &Value, target: &mut Value) {
    match (marks, &mut *target) {
        (_, Value::Null | Value::Unknown | Value::Sensitive(_)) => {}
        (Value::Sensitive(_), _) => *target = Value::Sensitive(take(target).into()),
        (Value::Object(_), Value::Object(members)) => {
            members.iter_mut().for_each(|(name, member)| copy_marks(marks.attribute(name), member));
        }
        (Value::List(marks), Value::List(items)) => {
            marks.iter().zip(items).for_each(|(mark, item)| copy_marks(mark, item));
        }
        _ => {}
    }
}
