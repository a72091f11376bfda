//! The orders in which plan JSON lists instances. A saved plan has them as they were planned.

use itertools::Itertools;

use crate::plan::{Address, Key, Mode, module_steps};

/// Shallow modules first.
pub fn of_change(address: &Address) -> impl Ord + use<> {
    let steps = module_steps(address.module()).map(|step| (step.name.to_owned(), step.key));
    let steps: Vec<_> = steps.collect();
    (steps.len(), steps, within_module(address))
}

/// Each module before those that it calls.
pub fn of_state(address: &Address) -> impl Ord + use<> {
    let steps = module_steps(address.module()).map(|step| step.address.to_owned());
    (steps.collect::<Vec<_>>(), within_module(address))
}

fn within_module(address: &Address) -> (bool, String, String, Option<Key>) {
    let (kind, name) = (address.resource_type().into(), address.name().into());
    (address.mode != Mode::Data, kind, name, address.key.clone())
}

/// Makes each key once.
pub fn sorted<T, K: Ord>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let keyed = items.into_iter().map(|item| (key(&item), item));
    keyed.sorted_by(|a, b| a.0.cmp(&b.0)).map(|(_, item)| item).collect()
}
