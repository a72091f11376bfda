//! Joins a plan's resource changes with its prior state.

use compact_str::CompactString;

use super::raw::DeepJson;
use super::state::{StateObject, add_state};
use super::values::LazyValues;
use super::wire;
use crate::plan::{
    Action, ActionReason, Address, Change, Instance, Key, LazyValue, Order, Path, Value,
};

pub fn instances(
    changes: Vec<wire::ResourceChange>,
    put_off: Vec<wire::DeferredChange>,
    state: Option<wire::State>,
    values: &LazyValues,
) -> Vec<Instance> {
    let mut instances: Vec<_> = changes.into_iter().map(|entry| instance(entry, values)).collect();
    instances.extend(put_off.into_iter().map(|entry| {
        deferred(instance(entry.resource_change, values), entry.reason.unwrap_or_default())
    }));
    if let Some(root) = state.and_then(|state| state.values?.root_module) {
        add_state(&mut instances, state_objects(root, values));
    }
    instances
}

/// This plan does nothing to it.
pub fn deferred(mut instance: Instance, reason: String) -> Instance {
    instance.deferred = Some(reason);
    instance.change.action = Action::NoOp;
    instance.change.after = None;
    instance.unplanned = true;
    instance
}

pub fn instance(mut entry: wire::ResourceChange, values: &LazyValues) -> Instance {
    let address = Address::parse_or_keep(&entry.address);
    let importing = &entry.change.importing;
    let paths = entry.change.replace_paths.as_list().unwrap_or_default();
    entry.unfamiliar.append(&mut entry.change.unfamiliar);
    Instance {
        deposed: entry.deposed.filter(|key| !key.is_empty()),
        tainted: entry.action_reason.as_deref() == Some("replace_because_tainted"),
        reason: entry.action_reason.as_deref().filter(|name| !name.is_empty()).map(action_reason),
        replace_paths: paths.iter().map(path).filter(|path| !path.is_empty()).collect(),
        moved_from: entry.previous_address.filter(|previous| *previous != entry.address),
        importing: (!importing.is_null())
            .then(|| importing.attribute("id").as_str().unwrap_or_default().into()),
        unfamiliar_fields: entry.unfamiliar,
        ..Instance::new(address, change(&entry.change, values))
    }
}

pub fn change(change: &wire::Change, values: &LazyValues) -> Change {
    let action = action(change.actions.as_deref().unwrap_or_default());
    let unchanged = action == Action::NoOp
        && (change.before == change.after || change.after.is_none())
        && change.before_sensitive == change.after_sensitive;
    Change {
        action,
        before: values.lazy(change.before, None, change.before_sensitive),
        after: (!unchanged)
            .then(|| values.lazy(change.after, change.after_unknown, change.after_sensitive)),
    }
}

fn action(actions: &[CompactString]) -> Action {
    let word = |position: usize| actions.get(position).map_or("", CompactString::as_str);
    match (word(0), word(1), word(2)) {
        ("no-op", "", _) => Action::NoOp,
        ("create", "", _) => Action::Create,
        ("read", "", _) => Action::Read,
        ("update", "", _) => Action::Update,
        ("delete", "", _) => Action::Delete,
        ("forget", "", _) => Action::Forget,
        ("open", "", _) => Action::Open,
        ("delete", "create", "") => Action::Replace(Order::DestroyFirst),
        ("create", "delete", "") => Action::Replace(Order::CreateFirst),
        ("create", "forget", "") | ("forget", "create", "") => Action::Replace(Order::KeepOld),
        _ => Action::Unfamiliar(actions.join(", ")),
    }
}

pub fn action_reason(name: &str) -> ActionReason {
    match name {
        "replace_by_triggers" => ActionReason::Triggered,
        "replace_because_tainted" => ActionReason::Tainted,
        "replace_by_request" => ActionReason::Requested,
        "replace_because_cannot_update" => ActionReason::CannotUpdate,
        "delete_because_no_move_target" => ActionReason::NoMoveTarget,
        "delete_because_no_resource_config" => ActionReason::NoResourceConfig,
        "delete_because_no_module" => ActionReason::NoModule,
        "delete_because_wrong_repetition" => ActionReason::WrongRepetition,
        "delete_because_count_index" => ActionReason::CountIndex,
        "delete_because_each_key" => ActionReason::EachKey,
        "delete_because_enabled_false" => ActionReason::Disabled,
        "forgot_because_lifecycle_destroy_in_config" => ActionReason::DestroyFalseInConfig,
        "forgot_because_lifecycle_destroy_in_state" => ActionReason::DestroyFalseInState,
        "read_because_config_unknown" => ActionReason::ConfigUnknown,
        "read_because_dependency_pending" => ActionReason::DependencyPending,
        "read_because_check_nested" => ActionReason::CheckNested,
        other => ActionReason::Unfamiliar(other.into()),
    }
}

pub fn key(step: &Value) -> Option<Key> {
    match step {
        Value::String(name) => Some(Key::Name(name.clone())),
        Value::Number(index) => index.parse().ok().map(Key::Index),
        _ => None,
    }
}

/// A step into a set is the element itself, so the path ends at the set.
fn path(steps: &Value) -> Path {
    steps.as_list().unwrap_or(std::slice::from_ref(steps)).iter().map_while(key).collect()
}

fn state_objects<'a>(
    root: wire::StateModule<'a>,
    values: &LazyValues,
) -> impl Iterator<Item = StateObject<DeepJson<'a>, impl FnOnce() -> LazyValue>> {
    let mut pending = vec![root];
    let modules = std::iter::from_fn(move || {
        let module = pending.pop()?;
        pending.extend(module.child_modules.into_iter().flatten().rev());
        Some((module.address, module.resources))
    });
    modules.flat_map(move |(module, resources)| {
        resources.into_iter().flatten().map(move |resource| StateObject {
            address: absolute_address(module.as_deref(), resource.address, &resource.index),
            deposed: resource.deposed_key,
            tainted: resource.tainted == Some(true),
            dependencies: resource.depends_on,
            value: move || values.lazy(resource.values, None, resource.sensitive_values),
        })
    })
}

/// Terraform 0.12 leaves the module and the key out of addresses in the state.
fn absolute_address(module: Option<&str>, own: CompactString, index: &Value) -> CompactString {
    let mut address = match module {
        Some(module) if !own.starts_with("module.") => [module, ".", &own].concat().into(),
        _ => own,
    };
    if !address.ends_with(']')
        && let Some(key) = key(index)
    {
        address.push_str(&key.to_string());
    }
    address
}
