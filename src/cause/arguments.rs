//! Tells what the configuration changes in an instance from what its provider computes anew.

use crate::plan::{
    Action, ActionReason, Index, Instance, InstanceId, Key, Path, Value, differences, parse_value,
};

/// The one resource type that is part of Terraform itself, and the usual carrier of a trigger.
const BUILT_IN: &str = "terraform_data";
/// The attributes that name their own object.
pub const IDENTITIES: [&str; 4] = ["arn", "id", "self_link", "uuid"];

/// Whether it is of the type that stores its arguments exactly as they are given.
pub fn is_built_in(instance: &Instance) -> bool {
    instance.address.resource_type() == BUILT_IN
}

pub fn is_tainted(instance: &Instance) -> bool {
    instance.tainted || instance.reason == Some(ActionReason::Tainted)
}

/// Whether an attribute names its object, rather than copying another's name.
pub fn is_identity(path: &[Key]) -> bool {
    matches!(path, [Key::Name(name)] if IDENTITIES.contains(&name.as_str()))
}

/// Whether an attribute only echoes an argument of its own instance.
pub fn is_echo(instance: &Instance, path: &[Key]) -> bool {
    is_built_in(instance) && path.first().and_then(Key::name) == Some("output")
}

pub fn overlap(left: &[Key], right: &[Key]) -> bool {
    left.starts_with(right) || right.starts_with(left)
}

pub fn has_source(index: &Index, id: InstanceId) -> bool {
    index.resource_of(id).config.is_some_and(|config| config.lifecycle.is_some())
}

/// The attributes that force a replacement, or would unless `ignore_changes` covers them.
pub fn forcing_paths(index: &Index, id: InstanceId) -> Vec<Path> {
    let mut paths = index.instance(id).replace_paths.clone();
    paths.extend(unmarked_forcing_path(index, id));
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

/// Text does not mark `triggers_replace`, and a taint hides every mark.
pub fn unmarked_forcing_path(index: &Index, id: InstanceId) -> Option<Path> {
    let instance = index.instance(id);
    if !instance.replace_paths.is_empty()
        || !is_built_in(instance)
        || !instance.action().is_replace()
    {
        return None;
    }
    let has_other_reason =
        matches!(instance.reason, Some(ActionReason::Triggered | ActionReason::Requested));
    let would_be_marked = index.plan.is_detailed() && has_other_reason && !instance.tainted;
    let path = vec![Key::from("triggers_replace")];
    let changes = !instance.before().at(&path).same_as(instance.after().at(&path));
    (changes && !would_be_marked && is_ignored(index, id, &path) != Some(true)).then_some(path)
}

pub fn forces(index: &Index, id: InstanceId, path: &[Key]) -> bool {
    let unmarked = unmarked_forcing_path(index, id);
    index.instance(id).replace_paths.iter().chain(&unmarked).any(|forcing| overlap(forcing, path))
}

/// Whether the configuration sets an attribute. `None` if the input does not say.
pub fn is_configured(index: &Index, id: InstanceId, name: &str) -> Option<bool> {
    let instance = index.instance(id);
    let holds_blocks = |side: &Value| {
        let first = side.attribute(name).as_list().and_then(<[_]>::first);
        first.is_some_and(|first| first.as_object().is_some())
    };
    match index.resource_of(id).config {
        Some(config) if config.arguments.contains_key(name) => Some(true),
        // Plan JSON leaves out `dynamic` blocks.
        Some(config)
            if config.lifecycle.is_none()
                && !is_built_in(instance)
                && holds_blocks(instance.after()) =>
        {
            None
        }
        Some(_) => Some(false),
        None if is_built_in(instance) => Some(!matches!(name, "id" | "output")),
        None => is_identity(&[name.into()]).then_some(false),
    }
}

/// A replacement is planned afresh, so what `ignore_changes` overlooks in an existing object shows
/// up as a change. `None` if the input does not say whether this is such a change.
pub fn is_ignored(index: &Index, id: InstanceId, path: &[Key]) -> Option<bool> {
    let instance = index.instance(id);
    if !instance.action().is_replace()
        || instance.replace_paths.iter().any(|forcing| forcing.starts_with(path))
    {
        return Some(false);
    }
    let lifecycle = index.resource_of(id).config?.lifecycle.as_ref()?;
    Some(lifecycle.ignored.iter().any(|ignored| path.starts_with(ignored)))
}

fn ignores_within(index: &Index, id: InstanceId, path: &[Key]) -> bool {
    let lifecycle = index.resource_of(id).config.and_then(|config| config.lifecycle.as_ref());
    let mut ignored = lifecycle.into_iter().flat_map(|lifecycle| &lifecycle.ignored);
    ignored.any(|ignored| ignored.len() > path.len() && ignored.starts_with(path))
}

/// The same text in another case, spacing or JSON layout, which a provider overlooks likewise.
pub fn is_respelled(old: &Value, new: &Value) -> bool {
    let parts = differences(old, new, &[]);
    !parts.is_empty()
        && parts.iter().all(|part| {
            let (old, new) = (part.old_text().trim(), part.new_text().trim());
            let is_same_json =
                || parse_value(old).is_some_and(|json| Some(json) == parse_value(new));
            !old.is_empty() && (old.eq_ignore_ascii_case(new) || is_same_json())
        })
}

/// Whether a difference is there only because the instance is planned afresh.
pub fn is_overlooked(index: &Index, id: InstanceId, path: &[Key]) -> Option<bool> {
    let instance = index.instance(id);
    let may_be_respelled =
        instance.action().is_replace() && !is_built_in(instance) && !forces(index, id, path);
    if may_be_respelled {
        let [old, new] = [instance.before(), instance.after()];
        // To tell would show something of the secret.
        if is_marked(old, path) || is_marked(new, path) {
            return is_ignored(index, id, path).filter(|&is_ignored| is_ignored);
        }
        if is_respelled(old.at(path), new.at(path)) {
            // A taint hides whether it forces.
            return (!is_tainted(instance)).then_some(true);
        }
    }
    is_ignored(index, id, path)
}

/// Whether the value at `path` is sensitive, in whole or in part.
fn is_marked(side: &Value, path: &[Key]) -> bool {
    let is_mark = |value: &Value| matches!(value, Value::Sensitive(_));
    (0..path.len()).any(|length| is_mark(side.at(&path[..length]))) || side.at(path).any(&is_mark)
}

/// Providers write an unset attribute as null or as its type's zero, and a replacement moves
/// between the two. An update in place, and the built-in type, show only real differences.
fn changes(instance: &Instance, old: &Value, new: &Value) -> bool {
    let is_exact = is_built_in(instance) || *instance.action() == Action::Update;
    if is_exact { old != new || new.has_unknown() } else { !differences(old, new, &[]).is_empty() }
}

/// All that differ, but for those that the built-in type computes.
pub fn changed_attributes(instance: &Instance) -> Vec<Path> {
    let none = Default::default();
    let [before, after] =
        [instance.before(), instance.after()].map(|side| side.as_object().unwrap_or(&none));
    let changed = before.zip(after).filter(|(_, old, new)| changes(instance, old, new));
    let given =
        changed.filter(|(name, ..)| !is_built_in(instance) || !matches!(*name, "id" | "output"));
    given.map(|(name, ..)| vec![name.into()]).collect()
}

/// The attributes that the configuration changes, as far as can be told. Without it, one that
/// turns unknown counts if `was_given`.
pub fn edited_attributes(
    index: &Index,
    id: InstanceId,
    was_given: impl Fn(&[Key]) -> bool,
) -> Vec<Path> {
    let instance = index.instance(id);
    let none = Default::default();
    let [before, after] =
        [instance.before(), instance.after()].map(|side| side.as_object().unwrap_or(&none));
    let (mut edits, mut unset) = (Vec::new(), Vec::new());
    for (name, _, new) in before.zip(after).filter(|(_, old, new)| changes(instance, old, new)) {
        let path = vec![Key::from(name)];
        match is_configured(index, id, name) {
            _ if is_overlooked(index, id, &path) == Some(true) => {}
            Some(true) => edits.push(path),
            None if name
                .strip_suffix("_all")
                .is_some_and(|given| !before.get(given).eq(&after.get(given))) => {}
            None if !new.is_unknown() || was_given(&path) => edits.push(path),
            Some(false) if is_built_in(instance) && !new.has_unknown() && name == "input" => {
                edits.push(path)
            }
            // An argument that was removed, or one that the provider derives, such as `tags_all`.
            Some(false) if !new.has_unknown() => unset.push(path),
            _ => {}
        }
    }
    if edits.is_empty() && *instance.action() == Action::Update { unset } else { edits }
}

/// The arguments of a replacement that turn unknown and force nothing.
pub fn unknown_bystanders(index: &Index, id: InstanceId) -> Vec<Path> {
    let instance = index.instance(id);
    let Some(config) = index.resource_of(id).config.filter(|_| instance.action().is_replace())
    else {
        return Vec::new();
    };
    let given =
        config.arguments.keys().filter(|name| instance.after().attribute(name).has_unknown());
    let paths =
        given.map(|name| vec![Key::Name(name.clone())]).filter(|path| !forces(index, id, path));
    paths.flat_map(|path| changed_parts(index, id, path)).collect()
}

/// Splits the change at `path` as far as its members can be told apart on both sides. A provider's
/// list may be a set, where places mean nothing.
pub fn changed_parts(index: &Index, id: InstanceId, path: Path) -> Vec<Path> {
    let instance = index.instance(id);
    let (mut parts, mut pending) = (Vec::new(), vec![path.clone()]);
    while let Some(part) = pending.pop() {
        let (old, new) = (instance.before().at(&part), instance.after().at(&part));
        let keys: Vec<Key> = match (old.unmarked(), new.unmarked()) {
            (Value::Object(old), Value::Object(new)) => {
                old.zip(new).map(|(name, ..)| name.into()).collect()
            }
            (Value::Object(old), Value::Unknown) if ignores_within(index, id, &part) => {
                old.iter().map(|(name, _)| name.into()).collect()
            }
            (Value::List(old), Value::List(new))
                if old.len() == new.len() && (old.len() == 1 || is_built_in(instance)) =>
            {
                (0..old.len()).map(Key::Index).collect()
            }
            _ => Vec::new(),
        };
        // A member of a map counts even if it is `false` or empty, and a block's does not.
        let is_exact = part.len() == 1 && old.as_object().is_some();
        let differs = |key: &Key| {
            let has = |side: &Value| {
                side.as_object().zip(key.name()).map(|(all, name)| all.get(name).is_some())
            };
            let comes_or_goes = is_built_in(instance) && has(old) != has(new);
            let (old, new) = (old.get(key), new.get(key));
            comes_or_goes || changes(instance, old, new) || is_exact && !old.same_as(new)
        };
        let so_far = pending.len();
        pending
            .extend(keys.into_iter().rev().filter(differs).map(|key| [&part[..], &[key]].concat()));
        if pending.len() == so_far {
            parts.push(part);
        }
    }
    parts
}
