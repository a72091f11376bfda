//! Turns the changes of a saved plan into instances, drift and outputs.

use std::cell::LazyCell;

use itertools::Itertools;
use prost::bytes::Bytes;
use rustc_hash::FxHashSet;

use super::maker::Maker;
use super::marks::{self, SecretMarker, ValueOwner, ValueSite};
use super::msgpack::RawValue;
use super::order;
use super::state::SavedState;
use super::wire::{self, DAMAGED};
use crate::input::json::{deferred, key};
use crate::input::refusal::Refusal;
use crate::plan::{
    Action, ActionReason, Address, Change, Drift, Instance, LazyValue, Mode, Order, Output, Path,
    RunMode, Type, Value,
};

pub struct Changes<'a> {
    pub maker: Maker,
    pub marker: &'a SecretMarker,
    pub state: &'a SavedState<'a>,
}

impl Changes<'_> {
    pub fn instances(&self, entries: Vec<Bytes>) -> Result<Vec<Instance>, Refusal> {
        let mut all: Vec<_> = entries.into_iter().map(|it| self.instance(it)).try_collect()?;
        // Dropping a data source from the state is no change to anything.
        all.retain(|it| it.address.mode != Mode::Data || *it.action() != Action::Delete);
        Ok(in_order(all))
    }

    pub fn deferred(&self, entries: Vec<wire::DeferredChange>) -> Result<Vec<Instance>, Refusal> {
        let each = entries.into_iter().map(|entry| {
            let reason = deferral_reason(entry.deferral.unwrap_or_default().reason);
            Ok(deferred(self.instance(entry.change)?, reason.into()))
        });
        each.try_collect().map(in_order)
    }

    /// An object that only moves is drift where no resource is planned.
    pub fn drift(&self, entries: Vec<Bytes>, mode: RunMode) -> Result<Vec<Drift>, Refusal> {
        let mut all: Vec<_> = entries.into_iter().map(|it| self.instance(it)).try_collect()?;
        all.retain(|it| *it.action() != Action::NoOp || !mode.plans_resources());
        let each = in_order(all).into_iter();
        Ok(each.map(|Instance { address, change, .. }| Drift { address, change }).collect())
    }

    pub fn outputs(&self, entries: Vec<wire::OutputChange>) -> Result<Vec<Output>, Refusal> {
        let each = entries.into_iter().sorted_by(|a, b| a.name.cmp(&b.name)).map(|entry| {
            let stored: wire::Change = wire::decode(entry.change)?;
            let action = self.action(stored.action);
            let [before, after] = sides(&action, &stored.values)?.map(|side| {
                let paths = Vec::from_iter(entry.sensitive.then(Path::new));
                marks::lazy_value(paths, decoder(side, Type::Any))
            });
            let after = (action != Action::NoOp).then_some(after);
            Ok(Output { name: entry.name, change: Change { action, before, after } })
        });
        each.collect()
    }

    fn instance(&self, entry: Bytes) -> Result<Instance, Refusal> {
        let entry: wire::ResourceChange = wire::decode(entry)?;
        if entry.address.is_empty() || entry.provider.is_empty() {
            return Err(DAMAGED);
        }
        let address = Address::parse_or_keep(&entry.address);
        let moved_from =
            Some(entry.previous_address).filter(|it| !it.is_empty() && *it != entry.address);
        let mut stored: wire::Change = wire::decode(entry.change)?;
        let importing = stored.importing.take().map(|importing| importing.id);
        let change =
            self.change(ValueOwner { address: &address, provider: &entry.provider }, stored)?;
        let reason = self.reason(entry.reason);
        let mut replace_paths = paths(entry.replace_paths)?;
        replace_paths.retain(|path| !path.is_empty());
        Ok(Instance {
            deposed: Some(entry.deposed).filter(|key| !key.is_empty()),
            tainted: reason == Some(ActionReason::Tainted),
            reason,
            replace_paths,
            moved_from,
            importing,
            ..Instance::new(address, change)
        })
    }

    fn change(&self, owner: ValueOwner, stored: wire::Change) -> Result<Change, Refusal> {
        let action = self.action(stored.action);
        if owner.address.mode == Mode::Ephemeral {
            return Ok(Change::new(action, Value::Null, Value::Null));
        }
        let [before, after] = sides(&action, &stored.values)?;
        let of = match before.iter().chain(&after).any(|side| side.has_numerals) {
            true => self.state.type_at(owner.address.as_str()),
            false => Type::Any,
        };
        let (old_paths, new_paths) =
            (paths(stored.before_sensitive)?, paths(stored.after_sensitive)?);
        let is_unchanged = action == Action::NoOp && old_paths == new_paths;
        let side = |value: Option<RawValue>, site: ValueSite<'_>, paths| match value {
            Some(_) => self.marker.marked(owner, site, paths, decoder(value, of.clone())),
            None => LazyValue::from(Value::Null),
        };
        if action.is_replace() {
            let before = side(before, ValueSite::Gone, old_paths.clone());
            let site = ValueSite::Successor { old: &before, old_paths: &old_paths };
            return Ok(Change { action, after: Some(side(after, site, new_paths)), before });
        }
        let both = before.as_ref().and(after.as_ref());
        let unset = both.map(|after| newly_marked_nulls(after, [&old_paths, &new_paths]));
        let before =
            side(before, unset.as_deref().map_or(ValueSite::Gone, ValueSite::Changed), old_paths);
        let after = (!is_unchanged).then(|| side(after, ValueSite::Fresh, new_paths));
        Ok(Change { action, before, after })
    }

    fn action(&self, number: i32) -> Action {
        match (number, self.maker.is_opentofu()) {
            (0, _) => Action::NoOp,
            (1, _) => Action::Create,
            (2, _) => Action::Read,
            (3, _) => Action::Update,
            (5, _) => Action::Delete,
            (6, _) => Action::Replace(Order::DestroyFirst),
            (7, _) => Action::Replace(Order::CreateFirst),
            (8, _) => Action::Forget,
            (9, false) | (10, true) => Action::Replace(Order::KeepOld),
            (9, true) => Action::Open,
            _ => Action::Unfamiliar(format!("number {number}")),
        }
    }

    fn reason(&self, number: i32) -> Option<ActionReason> {
        Some(match (number, self.maker.is_opentofu()) {
            (0, _) => return None,
            (1, _) => ActionReason::Tainted,
            (2, _) => ActionReason::Requested,
            (3, _) => ActionReason::CannotUpdate,
            (4, _) => ActionReason::NoResourceConfig,
            (5, _) => ActionReason::WrongRepetition,
            (6, _) => ActionReason::CountIndex,
            (7, _) => ActionReason::EachKey,
            (8, _) => ActionReason::NoModule,
            (9, _) => ActionReason::Triggered,
            (10, _) => ActionReason::ConfigUnknown,
            (11, _) => ActionReason::DependencyPending,
            (12, _) => ActionReason::NoMoveTarget,
            (13, _) => ActionReason::CheckNested,
            (14, true) => ActionReason::Disabled,
            (15, true) => ActionReason::DestroyFalseInState,
            (16, true) => ActionReason::DestroyFalseInConfig,
            _ => ActionReason::Unfamiliar(format!("number {number}")),
        })
    }
}

/// By the names that plan JSON gives them.
fn deferral_reason(number: i32) -> &'static str {
    match number {
        1 => "instance_count_unknown",
        2 => "resource_config_unknown",
        3 => "provider_config_unknown",
        4 => "absent_prereq",
        5 => "deferred_prereq",
        _ => "unknown",
    }
}

fn in_order(instances: Vec<Instance>) -> Vec<Instance> {
    order::sorted(instances, |it| (order::of_change(&it.address), it.deposed.clone()))
}

/// The action decides which of the old and the new value are stored.
fn sides(action: &Action, values: &[wire::Msgpack]) -> Result<[Option<RawValue>; 2], Refusal> {
    let read = |packed: &wire::Msgpack| RawValue::new(&packed.msgpack).map(Some);
    Ok(match (action, values) {
        (Action::NoOp, [only]) => {
            let value = read(only)?;
            [value.clone(), value]
        }
        (Action::Create, [after]) => [None, read(after)?],
        (Action::Delete | Action::Forget, [before]) => [read(before)?, None],
        (
            Action::Read | Action::Update | Action::Replace(_) | Action::Unfamiliar(_),
            [before, after],
        ) => [read(before)?, read(after)?],
        // Nothing says which side a lone value is, and so which marks are its own.
        (Action::Unfamiliar(_), _) => [None, None],
        _ => return Err(DAMAGED),
    })
}

/// A mark on either side hides both, but null takes none.
fn newly_marked_nulls(after: &RawValue, [old, new]: [&[Path]; 2]) -> Vec<Path> {
    let old: FxHashSet<_> = old.iter().collect();
    let value = LazyCell::new(|| after.decode(&Type::Any));
    new.iter().filter(|path| !old.contains(path) && value.at(path).is_null()).cloned().collect()
}

fn decoder(value: Option<RawValue>, of: Type) -> impl FnOnce() -> Value {
    move || value.map(|value| value.decode(&of)).unwrap_or_default()
}

/// A step into a set is the element itself, so the path ends at the set.
fn paths(stored: Vec<Bytes>) -> Result<Vec<Path>, Refusal> {
    let step = |step: wire::PathStep| match (step.attribute, step.key) {
        (Some(name), _) => Some(name.as_str().into()),
        (_, packed) => key(&RawValue::new(&packed?.msgpack).ok()?.decode(&Type::Any)),
    };
    let path =
        |bytes| Ok(wire::decode::<wire::Path>(bytes)?.steps.into_iter().map_while(step).collect());
    // Paths that end at one set are the same.
    stored.into_iter().map(path).dedup().collect()
}
