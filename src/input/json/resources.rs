//! Joins a plan's resource changes with its prior state.

use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::values::lazy_value;
use super::wire;
use crate::plan::{
    Action, ActionReason, Address, Change, Instance, Key, Mode, Order, Path, Value, without_keys,
};

pub fn instances(
    changes: Vec<wire::ResourceChange>,
    deferred: Vec<wire::DeferredChange>,
    state: Option<wire::State>,
) -> Vec<Instance> {
    let mut instances: Vec<_> = changes.into_iter().map(instance).collect();
    instances.extend(deferred.into_iter().map(|entry| {
        let mut instance = instance(entry.resource_change);
        instance.deferred = Some(entry.reason.unwrap_or_default());
        // This plan does nothing to it.
        instance.change.action = Action::NoOp;
        instance.change.after = None;
        instance.unplanned = true;
        instance
    }));
    if let Some(root) = state.and_then(|state| state.values?.root_module) {
        add_state(&mut instances, root);
    }
    instances
}

pub fn instance(mut entry: wire::ResourceChange) -> Instance {
    let address =
        Address::parse(&entry.address).unwrap_or_else(|| Address::unfamiliar(&entry.address));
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
        ..Instance::new(address, change(&entry.change))
    }
}

pub fn change(change: &wire::Change) -> Change {
    let action = action(change.actions.as_deref().unwrap_or_default());
    let unchanged = action == Action::NoOp
        && (change.before == change.after || change.after.is_none())
        && change.before_sensitive == change.after_sensitive;
    Change {
        action,
        before: lazy_value(change.before, None, change.before_sensitive),
        after: (!unchanged)
            .then(|| lazy_value(change.after, change.after_unknown, change.after_sensitive)),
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

fn key(step: &Value) -> Option<Key> {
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

/// Adds taints and dependencies, and the instances that only the state has: data sources read
/// while planning, and what `-target` or an error kept out of the plan.
fn add_state(instances: &mut Vec<Instance>, root: wire::StateModule) {
    let positions: FxHashMap<_, _> = instances
        .iter()
        .enumerate()
        .map(|(position, instance)| {
            ((instance.address.as_str(), instance.deposed.as_deref()), position)
        })
        .collect();
    let moved: FxHashSet<_> =
        instances.iter().filter_map(|instance| instance.moved_from.as_deref()).collect();
    let mut lists = DependencyLists::default();
    let (mut facts, mut unplanned) = (Vec::new(), Vec::new());
    let mut pending = vec![root];
    while let Some(module) = pending.pop() {
        pending.extend(module.child_modules.into_iter().flatten().rev());
        for resource in module.resources.into_iter().flatten() {
            let text = absolute_address(module.address.as_deref(), &resource);
            let position = match positions.get(&(text.as_str(), resource.deposed_key.as_deref())) {
                Some(&position) => position,
                None => {
                    let is_new = resource.deposed_key.is_none() && !moved.contains(text.as_str());
                    let Some(address) = Address::parse(&text).filter(|_| is_new) else { continue };
                    let before = lazy_value(resource.values, None, resource.sensitive_values);
                    let change = Change { action: Action::NoOp, before, after: None };
                    unplanned.push(Instance {
                        unplanned: address.mode == Mode::Managed,
                        ..Instance::new(address, change)
                    });
                    instances.len() + unplanned.len() - 1
                }
            };
            let dependencies = lists.read(resource.depends_on.map_or("[]", |list| list.get()));
            facts.push((position, resource.tainted == Some(true), dependencies));
        }
    }
    instances.append(&mut unplanned);
    for (position, tainted, dependencies) in facts {
        let instance = &mut instances[position];
        instance.tainted |= tainted;
        // The state records no dependencies for data sources.
        instance.prior_dependencies =
            (instance.address.mode == Mode::Managed).then_some(dependencies);
    }
}

/// Terraform 0.12 leaves the module and the key out of addresses in the state.
fn absolute_address(module: Option<&str>, resource: &wire::StateResource) -> CompactString {
    let mut address = match module {
        Some(module) if !resource.address.starts_with("module.") => {
            [module, ".", &resource.address].concat().into()
        }
        _ => resource.address.clone(),
    };
    if !address.ends_with(']')
        && let Some(key) = key(&resource.index)
    {
        address.push_str(&key.to_string());
    }
    address
}

#[derive(Default)]
struct DependencyLists<'a> {
    lists: FxHashMap<&'a str, Rc<[Rc<str>]>>,
    names: FxHashSet<Rc<str>>,
}

impl<'a> DependencyLists<'a> {
    fn read(&mut self, json: &'a str) -> Rc<[Rc<str>]> {
        let Self { lists, names } = self;
        let shared = |name: &CompactString| {
            let name = without_keys(name);
            names.get(&*name).cloned().unwrap_or_else(|| {
                let name = Rc::<str>::from(name);
                names.insert(name.clone());
                name
            })
        };
        let parse = || {
            serde_json::from_str::<Vec<CompactString>>(json)
                .unwrap_or_default()
                .iter()
                .map(shared)
                .collect()
        };
        lists.entry(json).or_insert_with(parse).clone()
    }
}
