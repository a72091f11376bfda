//! Runs a variant of the configuration: the base with some of a revision's edits made.

use super::instances::{declared_keys, repeated};
use super::language::{Data, Traced};
use super::names::{Evaluation, Name, Site, hidden};
use super::trace::{Extent, Holds, Leaf, Trace};
use super::world::{Rehearsal, Revised};
use crate::plan::config::{Meta, Module, Resource, Variable};
use crate::plan::{IndexedResource, Key, Path};

impl<'p> Evaluation<'p> {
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

impl<'p> Site<'_, 'p> {
    pub(super) fn unseen_edit(&self) -> Trace<'p> {
        Trace::edits(self.scope.config.and_then(|config| config.unseen_edit), Leaf::UnseenEdit)
    }

    /// Something in this module that the input does not show. An edit outside the module can
    /// reach it only by the arguments of its call.
    pub(super) fn unseen(&self) -> Traced<'p> {
        let (Some(caller), Some(_)) = (&self.scope.caller, &self.run.world.revised) else {
            return hidden();
        };
        self.remembered(Name::Unseen, |site| {
            let given = caller.call.arguments.keys().map(|name| site.variable(name).whole());
            Traced::opaque(Trace::computed(given.chain([Trace::hidden(), site.unseen_edit()])))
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
    pub(super) fn gives(&self, meta: &'p Meta, key: Option<&Key>) -> (Option<bool>, Trace<'p>) {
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
        (is_given, value.deciding())
    }
}
