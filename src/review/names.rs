//! Short names: `db: aws_db_instance` for `module.db.module.db_instance.aws_db_instance.this[0]`.
//! No two resources of a plan get the same one.

use itertools::Itertools;

use super::{InstanceId, Module, ModuleId, Naming, PlanReview, Resource, ResourceId};
use crate::secret::{Shown, shown};

/// What modules call a resource that has no name of its own.
const PLACEHOLDERS: [&str; 4] = ["this", "main", "default", "self"];

impl PlanReview {
    pub fn choose_names(&mut self) {
        let stand_ins = self.stand_ins();
        let keys = self.resources.iter().map(|resource| {
            let module = (resource.module > 0).then(|| &self.modules[stand_ins[resource.module]]);
            let label = (!adds_nothing(resource, module)).then_some(&resource.name);
            (module.map(|it| (&it.name, &it.key)), resource.is_data, &resource.resource_type, label)
        });
        let counts = keys.clone().counts();
        let is_ambiguous = keys.map(|key| counts[&key] > 1).collect();
        self.naming = Naming { stand_ins, is_ambiguous };
    }

    /// The outermost module is usually the call that the user wrote. It is passed over if it only
    /// wraps the plan: it has over three quarters of the resources, and several modules for them.
    fn stand_ins(&self) -> Vec<ModuleId> {
        let (mut sizes, mut children) = (vec![0; self.modules.len()], vec![0; self.modules.len()]);
        self.resources.iter().for_each(|resource| sizes[resource.module] += 1);
        for (id, module) in self.modules.iter().enumerate().rev() {
            if let Some(parent) = module.parent {
                sizes[parent] += sizes[id];
                children[parent] += 1;
            }
        }
        let is_wrapper = |id: ModuleId| id == 0 || 4 * sizes[id] > 3 * sizes[0] && children[id] > 1;
        let mut stand_ins: Vec<ModuleId> = Vec::new();
        for (id, module) in self.modules.iter().enumerate() {
            let outer = module.parent.map(|parent| stand_ins[parent]);
            stand_ins.push(outer.filter(|&it| !is_wrapper(it)).unwrap_or(id));
        }
        stand_ins
    }

    /// Outermost first, without the root.
    pub fn module_path(&self, id: ModuleId) -> Vec<ModuleId> {
        let outwards = std::iter::successors(Some(id), |&id| self.modules[id].parent);
        let mut path = outwards.take_while(|&id| id != 0).collect_vec();
        path.reverse();
        path
    }

    /// `db`, `app[0]`, `shop.db`, or nothing in the root module.
    pub fn short_module(&self, id: ResourceId) -> Shown {
        let steps = self.telling_modules(id).into_iter().map(|step| &self.modules[step]);
        Shown::join(steps.map(|module| shown!("{}{}", &module.name, &module.key)), ".")
    }

    /// `aws_subnet.private`, or only the type where the module says the rest.
    pub fn short_block(&self, id: ResourceId) -> Shown {
        let resource = &self.resources[id];
        let kind = resource.kind();
        if self.goes_by_its_module(id) { kind } else { shown!("{}.{}", kind, &resource.name) }
    }

    /// Whether the name of its block says nothing that its module does not.
    pub fn goes_by_its_module(&self, id: ResourceId) -> bool {
        let module = self.telling_modules(id).pop().map(|step| &self.modules[step]);
        !self.naming.is_ambiguous[id] && adds_nothing(&self.resources[id], module)
    }

    /// Without the `[0]` of a `count` that only turns a module's resource on.
    pub fn short_key(&self, id: InstanceId) -> Shown {
        let instance = &self.instances[id];
        let is_switch = instance.key == "[0]"
            && self.resources[instance.resource].instances.len() == 1
            && self.goes_by_its_module(instance.resource);
        if is_switch { Shown::default() } else { instance.key.clone() }
    }

    /// Its short name within its module.
    pub fn short_local(&self, id: InstanceId) -> Shown {
        shown!("{}{}", self.short_block(self.instances[id].resource), self.short_key(id))
    }

    pub fn short_name(&self, id: InstanceId) -> Shown {
        in_module(self.short_module(self.instances[id].resource), self.short_local(id))
    }

    /// Its real name, unless its address has that already.
    pub fn telling_real_name(&self, id: InstanceId) -> Option<&Shown> {
        let instance = &self.instances[id];
        let module = self.telling_modules(instance.resource).pop().map(|it| &self.modules[it].name);
        let key = instance.key.trim_matches(['[', ']', '"']);
        let said = [key, &self.resources[instance.resource].name, module.map_or("", |it| it)];
        instance.real_name.as_ref().filter(|name| !said.contains(&name.as_str()))
    }

    /// The modules in its short name, outermost first.
    pub fn telling_modules(&self, id: ResourceId) -> Vec<ModuleId> {
        let module = self.resources[id].module;
        match self.naming.is_ambiguous[id] || module == 0 {
            true => self.module_path(module),
            false => vec![self.naming.stand_ins[module]],
        }
    }
}

impl Resource {
    /// `aws_vpc`, or `data.aws_vpc`.
    pub fn kind(&self) -> Shown {
        shown!("{}{}", if self.is_data { "data." } else { "" }, &self.resource_type)
    }
}

pub fn in_module(module: Shown, local: Shown) -> Shown {
    if module.is_empty() { local } else { shown!("{}: {}", module, local) }
}

fn adds_nothing(resource: &Resource, module: Option<&Module>) -> bool {
    module.is_some_and(|it| it.name == resource.name || PLACEHOLDERS.contains(&&*resource.name))
}
