//! Groups a plan's instances into resources and module instances, and looks them up.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{
    Action, Drift, Instance, InstanceId, Key, Mode, Plan, config, module_steps, without_keys,
};

pub type ModuleId = usize;
pub type ResourceId = usize;

pub struct ModuleInstance<'p> {
    pub address: &'p str,
    pub name: &'p str,
    pub key: Option<Key>,
    pub parent: Option<ModuleId>,
    pub children: Vec<ModuleId>,
    pub resources: Vec<ResourceId>,
    pub call: Option<&'p config::Call>,
    pub config: Option<&'p config::Module>,
}

/// A resource or data block in one module instance.
pub struct Resource<'p> {
    pub module: ModuleId,
    /// As its module names it: `data.aws_vpc.this`.
    pub block: &'p str,
    pub mode: Mode,
    /// Deposed objects included.
    pub instances: Vec<InstanceId>,
    pub config: Option<&'p config::Resource>,
}

pub struct Index<'p> {
    pub plan: &'p Plan,
    /// Parents first. The first is the root.
    pub modules: Vec<ModuleInstance<'p>>,
    pub resources: Vec<Resource<'p>>,
    /// As [`Plan::lists_unchanged`].
    pub lists_unchanged: bool,
    resource_ids: Vec<ResourceId>,
    modules_by_address: FxHashMap<&'p str, ModuleId>,
    resources_by_block: FxHashMap<(ModuleId, &'p str), ResourceId>,
    resources_without_keys: FxHashMap<Cow<'p, str>, Vec<ResourceId>>,
    instances_by_address: FxHashMap<&'p str, InstanceId>,
    drift_by_address: FxHashMap<&'p str, &'p Drift>,
}

impl<'p> Index<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let root = ModuleInstance {
            address: "",
            name: "",
            key: None,
            parent: None,
            children: Vec::new(),
            resources: Vec::new(),
            call: None,
            config: plan.config(),
        };
        let mut index = Self {
            plan,
            modules: vec![root],
            resources: Vec::new(),
            lists_unchanged: plan.lists_unchanged(),
            resource_ids: Vec::with_capacity(plan.instances.len()),
            modules_by_address: FxHashMap::from_iter([("", 0)]),
            resources_by_block: FxHashMap::default(),
            resources_without_keys: FxHashMap::default(),
            instances_by_address: FxHashMap::default(),
            drift_by_address: plan
                .drift
                .iter()
                .map(|drift| (drift.address.as_str(), drift))
                .collect(),
        };
        for (id, instance) in plan.instances.iter().enumerate() {
            let resource = index.add_resource(instance);
            index.resources[resource].instances.push(id);
            index.resource_ids.push(resource);
            if instance.deposed.is_none() {
                index.instances_by_address.insert(instance.address.as_str(), id);
            }
        }
        index
    }

    fn add_module(&mut self, address: &'p str) -> ModuleId {
        if let Some(known) = self.module_at(address) {
            return known;
        }
        module_steps(address).fold(0, |parent, step| {
            *self.modules_by_address.entry(step.address).or_insert_with(|| {
                let id = self.modules.len();
                let call =
                    self.modules[parent].config.and_then(|config| config.calls.get(step.name));
                self.modules[parent].children.push(id);
                self.modules.push(ModuleInstance {
                    address: step.address,
                    name: step.name,
                    key: step.key,
                    parent: Some(parent),
                    children: Vec::new(),
                    resources: Vec::new(),
                    call,
                    config: call.and_then(|call| call.module.as_deref()),
                });
                id
            })
        })
    }

    fn add_resource(&mut self, instance: &'p Instance) -> ResourceId {
        let address = &instance.address;
        let (module, block) = (self.add_module(address.module()), address.block());
        *self.resources_by_block.entry((module, block)).or_insert_with(|| {
            let id = self.resources.len();
            let config = self.modules[module].config.and_then(|config| config.resources.get(block));
            self.modules[module].resources.push(id);
            self.resources_without_keys
                .entry(without_keys(address.resource()))
                .or_default()
                .push(id);
            self.resources.push(Resource {
                module,
                block,
                mode: address.mode,
                instances: Vec::new(),
                config: config.map(AsRef::as_ref),
            });
            id
        })
    }

    pub fn instance(&self, id: InstanceId) -> &'p Instance {
        &self.plan.instances[id]
    }

    pub fn resource_id(&self, instance: InstanceId) -> ResourceId {
        self.resource_ids[instance]
    }

    pub fn resource_of(&self, instance: InstanceId) -> &Resource<'p> {
        &self.resources[self.resource_ids[instance]]
    }

    /// The current object at an address, not a deposed one.
    pub fn instance_at(&self, address: &str) -> Option<InstanceId> {
        self.instances_by_address.get(address).copied()
    }

    pub fn module_at(&self, address: &str) -> Option<ModuleId> {
        self.modules_by_address.get(address).copied()
    }

    pub fn resource_in(&self, module: ModuleId, block: &str) -> Option<ResourceId> {
        self.resources_by_block.get(&(module, block)).copied()
    }

    pub fn instance_of(&self, resource: ResourceId, key: Option<&Key>) -> Option<InstanceId> {
        let address = self.instance(self.resources[resource].instances[0]).address.resource();
        match key {
            Some(key) => self.instance_at(&format!("{address}{key}")),
            None => self.instance_at(address),
        }
    }

    /// A resource's instances, without deposed objects.
    pub fn current_instances(&self, resource: ResourceId) -> impl Iterator<Item = InstanceId> {
        let instances = self.resources[resource].instances.iter().copied();
        instances.filter(|&id| self.instance(id).deposed.is_none())
    }

    /// The same block in every instance of its module.
    pub fn namesakes(&self, resource: ResourceId) -> &[ResourceId] {
        let address = self.instance(self.resources[resource].instances[0]).address.resource();
        &self.resources_without_keys[&without_keys(address)]
    }

    /// What a dependency in the state, which has no keys, means to a resource in module `from`.
    /// Within the modules that both share, it means the same instance of them.
    pub fn state_dependency(&self, from: ModuleId, name: &str) -> Cow<'_, [ResourceId]> {
        let all = self.resources_without_keys.get(name).map_or(&[][..], Vec::as_slice);
        if all.len() < 2 {
            return all.into();
        }
        let shared = module_steps(self.modules[from].address).zip(module_steps(name));
        let Some((own, plain)) = shared.take_while(|(a, b)| a.name == b.name).last() else {
            return all.into();
        };
        let mut modules = Vec::from_iter(self.module_at(own.address));
        let mut rest = &name[plain.address.len() + 1..];
        let below = rest;
        for step in module_steps(below) {
            let children = modules.iter().flat_map(|&module| &self.modules[module].children);
            modules =
                children.copied().filter(|&child| self.modules[child].name == step.name).collect();
            rest = &below[step.address.len() + 1..];
        }
        modules.into_iter().filter_map(|module| self.resource_in(module, rest)).collect()
    }

    /// A module instance and those around it, innermost first.
    pub fn enclosing(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }

    /// The resources of a module instance and of all those within it.
    pub fn resources_within(&self, module: ModuleId) -> Vec<ResourceId> {
        let (mut resources, mut pending) = (Vec::new(), vec![module]);
        while let Some(module) = pending.pop() {
            resources.extend(&self.modules[module].resources);
            pending.extend(&self.modules[module].children);
        }
        resources
    }

    /// Whether the plan adds an instance to its resource or takes it away.
    pub fn comes_or_goes(&self, id: InstanceId) -> bool {
        match self.instance(id).action() {
            Action::Create => self.drift_of(id).is_none(),
            action => matches!(action, Action::Delete | Action::Forget),
        }
    }

    /// What changed in an instance outside Terraform.
    pub fn drift_of(&self, instance: InstanceId) -> Option<&'p Drift> {
        self.drift_by_address.get(self.instance(instance).address.as_str()).copied()
    }
}
