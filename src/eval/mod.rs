//! Runs a configuration's expressions against a plan, and says what each part of a value was read
//! from. It does not know why things change.

mod instances;
pub mod language;
mod modules;
mod names;
mod planned;
mod reads;
pub mod trace;
mod variant;
mod world;

use std::rc::Rc;

pub use planned::{UNCOMPUTED, last_applied, plain_value};
pub use reads::{Read, Reads, Route, copied_leaf};
pub use variant::is_provider_of;
pub use world::{Input, OldInputs, Rehearsal, Rehearsed, Revised, Time, World};

use crate::plan::config::{Argument, Meta};
use crate::plan::{Index, InstanceId, Key, ModuleId, ResourceId, Value, differences};
use language::{Data, Traced};
use names::{Place, Run};
use trace::Trace;

/// The configuration as it is now, in one [`World`]. It remembers what it has worked out.
#[derive(Clone)]
pub struct Evaluator<'p>(Rc<Run<'p>>);

impl<'p> Evaluator<'p> {
    pub fn new(index: &'p Index<'p>, world: World<'p>) -> Self {
        Self(Run::new(index, world))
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
        let is_same = |(other, last, _): &(_, *const Argument, _)| {
            *other == id && std::ptr::eq(*last, argument)
        };
        let last = self.0.last_argument.take().filter(is_same).map(|(.., value)| value);
        let value =
            last.unwrap_or_else(|| self.run(resource.module, Some(&config.meta), key, argument));
        self.0.last_argument.set(Some((id, argument, value.clone())));
        rest.iter().fold(value, part_of_argument)
    }

    /// The `count`, `for_each` or `enabled` of a block in `module`.
    pub fn repetition(&self, module: ModuleId, argument: &'p Argument) -> Traced<'p> {
        self.0.budget.refill();
        Place::of_module(&self.0, self.0.scope_of(module)).repeater(argument)
    }

    /// What an output of the root module reads.
    pub fn output(&self, argument: &'p Argument) -> Trace<'p> {
        self.run(0, None, None, argument).whole()
    }

    /// A variable of the root module.
    pub fn variable(&self, name: &'p str) -> Traced<'p> {
        self.0.budget.refill();
        Place::of_module(&self.0, self.0.scope_of(0)).variable(name)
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
        Place { run: &self.0, scope: self.0.scope_of(module), block, key }.evaluate(argument)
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
