//! Module calls as values: the outputs of one instance, or a list or map of them.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use compact_str::CompactString;

use super::instances::{declared_keys, repeated};
use super::language::{LazyMembers, MapKind, Traced};
use super::names::{Caller, Evaluation, ModuleScope, Site, hidden};
use super::trace::{Extent, Holds, HopKind, Leaf, Trace};
use crate::plan::config::Call;
use crate::plan::{Action, InstanceId, Key, Mode, ModuleId, Path, module_steps};

impl<'p> Evaluation<'p> {
    pub fn scope_of(&self, module: ModuleId) -> Rc<ModuleScope<'p>> {
        self.scope_at(self.index.modules[module].address)
    }

    /// That of the innermost module on the way to `address` that the configuration calls.
    pub fn scope_at(&self, address: &str) -> Rc<ModuleScope<'p>> {
        if let Some(known) = self.scopes.borrow().get(address) {
            return known.clone();
        }
        let mut scope = self.scope("".into(), None);
        for step in module_steps(address) {
            let Some(call) = scope.config.and_then(|config| config.calls.get(step.name)) else {
                break;
            };
            scope = self.called(step.name, Caller { scope, call, key: step.key });
        }
        scope
    }

    fn called(&self, name: &str, caller: Caller<'p>) -> Rc<ModuleScope<'p>> {
        let outer = &caller.scope.address;
        let dot = if outer.is_empty() { "" } else { "." };
        let key = caller.key.as_ref().map(Key::to_string).unwrap_or_default();
        self.scope(format!("{outer}{dot}module.{name}{key}").into(), Some(caller))
    }

    fn scope(&self, address: Rc<str>, caller: Option<Caller<'p>>) -> Rc<ModuleScope<'p>> {
        let mut scopes = self.scopes.borrow_mut();
        let scope = scopes.entry(address).or_insert_with_key(|address| {
            Rc::new(ModuleScope {
                address: address.clone(),
                indexed: self.index.module_at(address),
                config: match &caller {
                    Some(caller) => caller.call.module.as_deref(),
                    None => self.root(),
                },
                caller,
                shared: Default::default(),
                known: Default::default(),
            })
        });
        scope.clone()
    }

    /// The instances of a module instance that the plan creates or deletes as a whole.
    fn coming_or_going(&self, module: ModuleId) -> Vec<InstanceId> {
        let index = self.index;
        let resources = index.resources_within(module).into_iter();
        let managed = resources.filter(|&resource| index.resources[resource].mode == Mode::Managed);
        let all: Vec<_> = managed.flat_map(|resource| index.current_instances(resource)).collect();
        let all_are = |action| all.iter().all(|&id| *index.instance(id).action() == action);
        let is_new = index.lists_unchanged && all_are(Action::Create);
        if is_new || all_are(Action::Delete) { all } else { Vec::new() }
    }
}

impl<'p> Site<'_, 'p> {
    pub(super) fn module(&self, name: &'p str) -> Traced<'p> {
        let call = self.scope.config.and_then(|config| config.calls.get(name));
        match call {
            Some(call) if call.module.is_some() => self
                .instances_of_call(name, call)
                .chosen_by(&Trace::edits(call.meta.edit, Leaf::Edit)),
            Some(call) => self.inside(name, call).unseen(),
            None => hidden(),
        }
    }

    fn inside(&self, name: &str, call: &'p Call) -> Self {
        Self::of_module(
            self.run,
            self.run.called(name, Caller { scope: self.scope.clone(), call, key: None }),
        )
    }

    fn instances_of_call(&self, name: &'p str, call: &'p Call) -> Traced<'p> {
        if !call.meta.is_repeated() {
            return self.outputs(name, call, None);
        }
        let (keys, shape, is_complete) = self.keys_of_call(name, call);
        let instances =
            keys.into_iter().map(|key| (key.clone(), self.outputs(name, call, Some(key))));
        let instances: Vec<_> = instances.collect();
        if !is_complete {
            let any = self.outputs(name, call, None);
            let all = instances.iter().map(|(_, outputs)| outputs).chain([&any]).map(Traced::whole);
            return Traced::opaque(Trace::computed(all.chain([shape])));
        }
        repeated(&call.meta, instances, shape, None)
    }

    /// Also what decides them, and whether they are all.
    fn keys_of_call(&self, name: &str, call: &'p Call) -> (Vec<Key>, Trace<'p>, bool) {
        let (run, index) = (self.run, self.run.index);
        let (declared, decided_by) = declared_keys(self, &call.meta);
        if let (Some(keys), Some(_)) = (&declared, run.rehearsal()) {
            return (keys.clone(), decided_by, true);
        }
        let children = self.scope.indexed.into_iter().flat_map(|own| &index.modules[own].children);
        let (mut exists, mut shape) = (BTreeMap::new(), Vec::new());
        for &child in children.filter(|&&child| index.modules[child].name == name) {
            let all = run.coming_or_going(child);
            // It is there as soon as one instance is created, and gone once one is deleted.
            let is_there = match all.first().map(|&first| index.instance(first).action()) {
                Some(Action::Create) => all.iter().any(|&id| run.exists(id)),
                _ => all.iter().all(|&id| run.exists(id)),
            };
            exists.extend(index.modules[child].key.clone().map(|key| (key, is_there)));
            shape.extend(all.first().map(|&first| {
                let holds = Holds::RESOURCE.and(Holds::CHANGE);
                Trace::leaf(Leaf::Attribute(first, Path::new(), Extent::Shape), holds)
            }));
        }
        let is_listed = index.lists_unchanged && !exists.is_empty();
        let is_complete = is_listed || declared.is_some();
        let unlisted: Vec<_> =
            declared.into_iter().flatten().filter(|key| !exists.contains_key(key)).collect();
        let is_decided = !is_listed || !unlisted.is_empty() || run.rehearsal().is_some();
        shape.extend(is_decided.then_some(decided_by));
        let listed = exists.into_iter().filter(|(_, is_there)| *is_there).map(|(key, _)| key);
        (listed.chain(unlisted).collect(), Trace::computed(shape), is_complete)
    }

    fn outputs(&self, name: &str, call: &'p Call, key: Option<Key>) -> Traced<'p> {
        let scope = self.run.called(name, Caller { scope: self.scope.clone(), call, key });
        let outputs = Outputs { run: Rc::downgrade(self.run), scope: Rc::downgrade(&scope) };
        Traced::lazy_map(MapKind::Object, outputs, Trace::default())
    }
}

/// Only the output that is named is run, since two modules may each read the other's.
struct Outputs<'p> {
    run: Weak<Evaluation<'p>>,
    scope: Weak<ModuleScope<'p>>,
}

impl<'p> LazyMembers<'p> for Outputs<'p> {
    fn get(&self, name: &str) -> Option<Traced<'p>> {
        let (run, scope) = (self.run.upgrade()?, self.scope.upgrade()?);
        let is_declared = scope.config?.outputs.contains_key(name);
        is_declared.then(|| Site::of_module(&run, scope).declared(HopKind::Output, name))
    }

    fn all(&self) -> Option<BTreeMap<CompactString, Traced<'p>>> {
        let names = self.scope.upgrade()?.config?.outputs.keys();
        names.map(|name| Some((name.clone(), self.get(name)?))).collect()
    }

    fn contents(&self) -> Option<Trace<'p>> {
        None
    }
}
