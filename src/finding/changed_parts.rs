//! The known differences between two versions of an object.

use crate::plan::{Instance, Key, Node, Path, Tolerance, Value};

/// Attributes that are often edited along with a rename, and force nothing.
pub const DESCRIPTIVE: [&str; 6] =
    ["description", "effective_labels", "labels", "tags", "tags_all", "terraform_labels"];

pub fn is_descriptive(path: &[Key]) -> bool {
    path.first().and_then(Key::name).is_some_and(|name| DESCRIPTIVE.contains(&name))
}

pub struct ChangedPart<'a> {
    pub path: Path,
    pub before: &'a Value,
    pub after: &'a Value,
}

/// The smallest parts that differ, where both sides are known and not both empty. Findings
/// look their paths up in other versions, so elements go by position.
pub fn between<'a>(before: &'a Value, after: &'a Value) -> Vec<ChangedPart<'a>> {
    let mut edits = Vec::new();
    Node::new(before, after).for_each_changed_leaf(&mut Path::new(), &mut |path, leaf| {
        let Node { before, after } = leaf;
        let is_withheld =
            [before, after].iter().any(|it| matches!(it.unmarked(), Value::Withheld(_)));
        if !(is_withheld || after.has_unknown() || leaf.is_noise(Tolerance::Empties)) {
            edits.push(ChangedPart { path: path.to_vec(), before, after });
        }
    });
    edits
}

/// A replacement resets what is not configured, which is no edit.
pub fn of(instance: &Instance) -> Vec<ChangedPart<'_>> {
    let mut edits = between(instance.before(), instance.after());
    edits.retain(|edit| !(instance.action().is_replace() && edit.after.is_empty()));
    edits
}
