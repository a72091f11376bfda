//! Runs a variant of the configuration: the base with some of a revision's edits made.

use std::rc::Rc;

use super::instances::{declared_keys, repeated};
use super::language::{Data, Traced};
use super::names::{Name, Place, Run, hidden};
use super::trace::{Extent, Holds, Leaf, Trace};
use super::world::{Rehearsal, Revised};
use super::{Evaluator, part_of_argument};
use crate::plan::config::{Meta, Module, Resource, Variable};
use crate::plan::{Address, IndexedResource, Key, Path, module_steps};

impl<'p> Run<'p> {
    pub fn root(&self) -> Option<&'p Module> {
        match &self.world.revised {
            Some(revised) => Some(&revised.variant().root),
            None => self.index.plan.config(),
        }
    }

    pub fn config_of(&self, resource: &IndexedResource<'p>) -> Option<&'p Resource> {
        match self.world.revised {
            Some(_) => self.root()?.resource(&self.index.instance(resource.instances[0]).address),
            None => resource.config,
        }
    }

    pub fn rehearsal(&self) -> Option<&(dyn Rehearsal + 'p)> {
        self.world.revised.as_ref()?.rehearsal.as_deref()
    }

    /// A provider may read a file that a string leads to.
    pub fn naming_files(&self, literal: Traced<'p>) -> Traced<'p> {
        let (Some(revised), Data::String(text)) = (&self.world.revised, &literal.data) else {
            return literal;
        };
        let edits = revised.variants.named_files.get(&**text).into_iter().flatten().copied();
        literal.chosen_by(&Trace::edits(edits, Leaf::UnseenEdit))
    }
}

impl<'p> Place<'_, 'p> {
    pub(super) fn unseen_edit(&self) -> Trace<'p> {
        Trace::edits(self.scope.config.and_then(|config| config.unseen_edit), Leaf::UnseenEdit)
    }

    /// Something in this module that the input does not show. An edit outside the module can
    /// reach it only by the arguments of its call.
    pub(super) fn unseen(&self) -> Traced<'p> {
        let (Some(caller), Some(_)) = (&self.scope.caller, &self.run.world.revised) else {
            return hidden();
        };
        self.remembered(Name::Unseen, |place| {
            let given = caller.call.arguments.keys().map(|name| place.variable(name).whole());
            Traced::opaque(Trace::computed(given.chain([Trace::hidden(), place.unseen_edit()])))
        })
    }

    pub(super) fn revised_variable(
        &self,
        revised: &Revised<'p>,
        (name, declared): (&'p str, Option<&'p Variable>),
        planned: Option<Traced<'p>>,
    ) -> Traced<'p> {
        let unseen =
            || Trace::edits(revised.variants.unseen_inputs.iter().copied(), Leaf::UnseenEdit);
        let own = |holds| Trace::leaf(Leaf::Variable(name, Path::new()), holds);
        let assigned = declared.iter().flat_map(|it| &it.assigned);
        let optional: Vec<_> = assigned.filter(|it| !it.is_automatic).collect();
        let written = match optional[..] {
            [only] => Some(&only.argument),
            _ => declared.and_then(Variable::usual_value).filter(|_| optional.is_empty()),
        };
        match (written.filter(|_| !revised.overridden.contains(name)), planned) {
            (Some(argument), Some(_)) => self.evaluate(argument),
            (Some(argument), None) => {
                self.evaluate(argument).chosen_by(&Trace::computed([own(Holds::ASSUMED), unseen()]))
            }
            (None, Some(planned)) => planned.chosen_by(&unseen()),
            (None, None) => {
                let all = declared.into_iter().flat_map(Variable::written_values);
                let all = all.map(|argument| self.evaluate(argument).whole());
                Traced::opaque(Trace::computed(all.chain([own(Holds::ASSUMED), unseen()])))
            }
        }
    }

    /// The instances that the variant declares, or those that the plan lists if that cannot be told.
    pub(super) fn rehearsed_instances(
        &self,
        rehearsal: &dyn Rehearsal,
        block @ (name, config): (&'p str, &'p Resource),
    ) -> Traced<'p> {
        let (index, meta, module) = (self.run.index, &config.meta, &self.scope.address);
        let instance = |key: Option<Key>| {
            let (dot, own) =
                (if module.is_empty() { "" } else { "." }, key.as_ref().map(Key::to_string));
            match rehearsal.instance_at(&format!("{module}{dot}{name}{}", own.unwrap_or_default()))
            {
                Some(id) => self.instance(id),
                None => self.unlisted(Some(block), key),
            }
        };
        let resource = self.scope.indexed.and_then(|module| index.resource_in(module, name));
        let is_listed =
            index.plan.is_detailed() || index.lists_unchanged && !name.starts_with("data.");
        let listed = || {
            let all = resource.into_iter().flat_map(|resource| index.current_instances(resource));
            let existing = all.filter(|&id| rehearsal.exists(id));
            existing.filter_map(|id| index.instance(id).address.key.clone()).collect()
        };
        let (declared, decided_by) = declared_keys(self, meta);
        let keys = declared.or_else(|| is_listed.then(listed)).filter(|_| !self.is_any_instance());
        let instances = match (keys, meta.is_repeated()) {
            (_, false) => match self.gives(meta, None) {
                (Some(false), by) if meta.enabled.is_some() => Traced::new(Data::Null, by),
                (_, by) => instance(None).chosen_by(&by),
            },
            (Some(keys), _) => {
                let all = keys.into_iter().map(|key| (key.clone(), instance(Some(key))));
                repeated(meta, all.collect(), decided_by, None)
            }
            (None, _) => {
                let all = resource.map(|resource| self.leaf(resource, Extent::Whole));
                Traced::opaque(Trace::computed(
                    all.into_iter().chain([decided_by, instance(None).whole()]),
                ))
            }
        };
        instances.chosen_by(&Trace::edits(meta.edit, Leaf::Edit))
    }

    /// Whether a block's `count`, `for_each` or `enabled` gives it this key, and what decides that.
    fn gives(&self, meta: &'p Meta, key: Option<&Key>) -> (Option<bool>, Trace<'p>) {
        let Some(value) = meta.repetition().map(|argument| self.repeater(argument)) else {
            return (Some(key.is_none()), Trace::default());
        };
        let is_given = match (key, &value.data) {
            (_, Data::Error) => Some(false),
            (None, Data::Bool(is_enabled)) if !meta.is_repeated() => Some(*is_enabled),
            (None, _) if !meta.is_repeated() => None,
            (Some(Key::Index(at)), _) if meta.count.is_some() => {
                value.text().and_then(|count| count.parse().ok()).map(|count: usize| *at < count)
            }
            (Some(Key::Name(key)), _) if meta.for_each.is_some() => {
                value.keyed(key).map(|member| member.is_some())
            }
            _ => Some(false),
        };
        (is_given, if matches!(value.data, Data::Map(..)) { value.trace } else { value.whole() })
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
        let place = Place::of_module(run, run.scope_at(address.module()));
        let config = run.root().and_then(|root| root.resource(address));
        let (Some(config), [Key::Name(name), rest @ ..]) = (config, path) else {
            return place.unseen();
        };
        let value = match config.arguments.get(name) {
            Some(argument) => {
                Place { block: Some(&config.meta), key: address.key.clone(), ..place }
                    .evaluate(argument)
            }
            // Plan JSON leaves out `dynamic` blocks.
            None if config.lifecycle.is_none() => return place.unseen(),
            None => return Traced::new(Data::Null, place.unseen_edit()),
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
            let place = Place::of_module(run, Rc::clone(&scope));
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
                Some(meta) => place.gives(meta, key.as_ref()),
                None if is_unseen => (None, place.unseen().trace),
                None => (Some(false), Trace::default()),
            };
            let own = Trace::edits(meta.and_then(|meta| meta.edit), Leaf::Edit);
            traces.extend([own, by, place.unseen_edit()]);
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
