//! Adds what the prior state says to a plan's instances. Plan JSON and the saved plan both have one.

use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::deserializer::first_value;
use super::raw::DeepJson;
use crate::plan::{Action, Address, Change, Instance, LazyValue, Mode, without_keys};

pub struct StateObject<Json, F> {
    pub address: CompactString,
    pub deposed: Option<String>,
    pub tainted: bool,
    /// Left as text, so that the many instances with equal lists share one.
    pub dependencies: Option<Json>,
    /// Called only if the plan has no change for it.
    pub value: F,
}

/// Adds taints and dependencies, and the instances that only the state has: data sources read
/// while planning, and what `-target` or an error kept out of the plan.
pub fn add_state<'a>(
    instances: &mut Vec<Instance>,
    objects: impl Iterator<Item = StateObject<impl Into<DeepJson<'a>>, impl FnOnce() -> LazyValue>>,
) {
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
    for object in objects {
        let text = object.address.as_str();
        let position = match positions.get(&(text, object.deposed.as_deref())) {
            Some(&position) => position,
            None => {
                let is_new = object.deposed.is_none() && !moved.contains(text);
                let Some(address) = Address::parse(text).filter(|_| is_new) else { continue };
                let change = Change { action: Action::NoOp, before: (object.value)(), after: None };
                unplanned.push(Instance {
                    unplanned: address.mode == Mode::Managed,
                    ..Instance::new(address, change)
                });
                instances.len() + unplanned.len() - 1
            }
        };
        let dependencies = lists.read(object.dependencies.map_or("[]", |json| json.into().text()));
        facts.push((position, object.tainted, dependencies));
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
            let (names, _): (Vec<_>, _) =
                first_value(json).and_then(Result::ok).unwrap_or_default();
            names.iter().map(shared).collect()
        };
        lists.entry(json).or_insert_with(parse).clone()
    }
}
