//! What can be asked of a configuration.

use std::rc::Rc;

use super::language::{Data, Traced};
use super::names::{Evaluation, Site};
use super::planned::plain_value;
use super::trace::{Leaf, Trace};
use super::world::World;
use crate::plan::config::{Argument, Meta, Module};
use crate::plan::{
    Address, Index, InstanceId, Key, ModuleId, ResourceId, Value, differences, module_steps,
};

/// The configuration as it is now, in one [`World`]. It remembers what it has worked out.
#[derive(Clone)]
pub struct Evaluator<'p>(Rc<Evaluation<'p>>);

impl<'p> Evaluator<'p> {
    pub fn new(index: &'p Index<'p>, world: World<'p>) -> Self {
        Self(Evaluation::new(index, world))
    }

    /// The value that an instance's block gives to the attribute at `path`. An error if the
    /// block does not set it.
    pub fn argument(&self, id: InstanceId, path: &[Key]) -> Traced<'p> {
        let index = self.0.index;
        let resource = index.resource_of(id);
        let (Some(config), [Key::Name(name), rest @ ..]) = (self.0.config_of(resource), path)
        else {
            return Traced::opaque(Trace::hidden());
        };
        let Some(argument) = config.arguments.get(name) else {
            return Traced::new(Data::Error, Trace::default());
        };
        let key = index.instance(id).address.key.clone();
        self.0.budget.refill();
        let (scope, block) = (self.0.scope_of(resource.module), Some(&config.meta));
        let value = Site { run: &self.0, scope, block, key }.argument(argument);
        rest.iter().fold(value, part_of_argument)
    }

    /// The `count`, `for_each` or `enabled` of a block in `module`.
    pub fn repetition(&self, module: ModuleId, argument: &'p Argument) -> Traced<'p> {
        self.0.budget.refill();
        Site::of_module(&self.0, self.0.scope_of(module)).repeater(argument)
    }

    /// What an output of the root module reads.
    pub fn output(&self, argument: &'p Argument) -> Trace<'p> {
        self.run(0, None, None, argument).whole()
    }

    /// A variable of the root module.
    pub fn variable(&self, name: &'p str) -> Traced<'p> {
        self.0.budget.refill();
        Site::of_module(&self.0, self.0.scope_of(0)).variable(name)
    }

    /// What any instance of a resource may read, or wait for through a name.
    pub fn block(&self, resource: ResourceId) -> Trace<'p> {
        let resource = &self.0.index.resources[resource];
        let Some(config) = self.0.config_of(resource) else { return Trace::default() };
        let is_indirect =
            |entry: &&Argument| matches!(entry.expr.reference()[..], ["var" | "local", ..]);
        let waited_for = config.meta.depends_on.iter().filter(is_indirect);
        let arguments = config.arguments.values().chain(config.meta.repetition()).chain(waited_for);
        let run = |argument| self.run(resource.module, Some(&config.meta), None, argument).whole();
        Trace::computed(arguments.filter(|argument| !argument.expr.is_constant()).map(run))
    }

    /// How many steps it has taken.
    pub fn spent(&self) -> usize {
        self.0.budget.spent()
    }

    fn run(
        &self,
        module: ModuleId,
        block: Option<&'p Meta>,
        key: Option<Key>,
        argument: &'p Argument,
    ) -> Traced<'p> {
        self.0.budget.refill();
        Site { run: &self.0, scope: self.0.scope_of(module), block, key }.evaluate(argument)
    }
}

/// Whether a default or a line of a tfvars file gives the value that a plan has for its variable.
pub fn gives<'p>(index: &'p Index<'p>, argument: &'p Argument, planned: &Value) -> bool {
    let given = plain_value(&Evaluator::new(index, World::default()).run(0, None, None, argument));
    differences(&given, planned, &[])
        .iter()
        .all(|one| !one.old_text().is_empty() && one.old_text() == one.new_text())
}

/// Only a provider's schema says whether a lone nested block is a list of one or an object.
fn part_of_argument<'p>(value: Traced<'p>, key: &Key) -> Traced<'p> {
    match (&value.data, key) {
        (Data::Sequence(..), Key::Name(_)) => value.select(&Key::Index(0)).select(key),
        (Data::Map(..), Key::Index(0)) => value,
        _ => value.select(key),
    }
}

impl<'p> Evaluator<'p> {
    pub fn root(&self) -> Option<&'p Module> {
        self.0.root()
    }

    /// As [`Evaluator::argument`], for any address. What is not set is null, and only an
    /// expression that fails is an error.
    pub fn argument_at(&self, address: &Address, path: &[Key]) -> Traced<'p> {
        let run = &self.0;
        run.budget.refill();
        let site = Site::of_module(run, run.scope_at(address.module()));
        let config = run.root().and_then(|root| root.resource(address));
        let (Some(config), [Key::Name(name), rest @ ..]) = (config, path) else {
            return site.unseen();
        };
        let value = match config.arguments.get(name) {
            Some(argument) => Site { block: Some(&config.meta), key: address.key.clone(), ..site }
                .argument(argument),
            // Plan JSON leaves out `dynamic` blocks.
            None if config.lifecycle.is_none() => return site.unseen(),
            None => return Traced::new(Data::Null, site.unseen_edit()),
        };
        let part = |value: Traced<'p>, key: &Key| match (
            &value.data,
            part_of_argument(value.clone(), key),
        ) {
            (Data::Error, _) => value,
            (_, Traced { data: Data::Error, trace, .. }) => Traced::new(Data::Null, trace),
            (_, part) => part,
        };
        rest.iter().fold(value, part)
    }

    /// Whether the configuration declares an instance, if that can be told, and what decides it.
    pub fn declares(&self, address: &Address) -> (Option<bool>, Trace<'p>) {
        let run = &self.0;
        run.budget.refill();
        let (mut scope, mut is_there, mut traces) = (run.scope_at(""), Some(true), Vec::new());
        for step in module_steps(address.module()).map(Some).chain([None]) {
            let site = Site::of_module(run, Rc::clone(&scope));
            let (meta, key) = match &step {
                Some(step) => {
                    (scope.config.and_then(|it| Some(&it.calls.get(step.name)?.meta)), &step.key)
                }
                None => (
                    scope.config.and_then(|it| Some(&it.resources.get(address.block())?.meta)),
                    &address.key,
                ),
            };
            // A module that is not at hand has neither locals nor a folder.
            let is_unseen =
                scope.config.is_none_or(|it| it.folder.is_empty() && it.resources.is_empty());
            let (is_given, by) = match meta {
                Some(meta) if meta.is_absent => (Some(false), Trace::default()),
                Some(meta) => site.gives(meta, key.as_ref()),
                None if is_unseen => (None, site.unseen().trace),
                None => (Some(false), Trace::default()),
            };
            let own = Trace::edits(meta.and_then(|meta| meta.edit), Leaf::Edit);
            traces.extend([own, by, site.unseen_edit()]);
            is_there = if is_given == Some(false) { is_given } else { is_there.and(is_given) };
            match step.filter(|_| is_there != Some(false) && meta.is_some()) {
                Some(step) => scope = run.scope_at(step.address),
                None => break,
            }
        }
        (is_there, Trace::computed(traces))
    }

    /// The arguments of the root module's `provider` blocks that a resource type may belong to.
    pub fn provider_settings(&self, resource_type: &str) -> Vec<(&'p str, Traced<'p>)> {
        let Some(root) = self.root() else { return Vec::new() };
        let own = root.providers.iter().filter(|(name, _)| is_provider_of(name, resource_type));
        let arguments = own.flat_map(|(_, position)| &root.settings[*position]);
        arguments
            .map(|(name, argument)| (name.as_str(), self.run(0, None, None, argument)))
            .collect()
    }
}

/// `google-beta` has types such as `google_project`.
pub fn is_provider_of(provider: &str, resource_type: &str) -> bool {
    provider.split('-').next() == resource_type.split('_').next()
}
