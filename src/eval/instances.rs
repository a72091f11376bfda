//! Resources as values: one instance, or a list or map of them.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};

use compact_str::CompactString;

use super::Cutoff;
use super::language::{Data, LazyMembers, MapKind, SequenceKind, Traced};
use super::names::{Evaluation, Name, Site, hidden};
use super::planned::{Planned, Provenance, last_applied};
use super::trace::{Extent, Holds, HopKind, Leaf, Trace};
use super::world::{Rehearsed, Time};
use crate::plan::config::{Meta, Resource};
use crate::plan::{Action, Detail, InstanceId, Key, Mode, Path, ResourceId, Value};

/// Above any real `count`, so that a wild index in the input cannot exhaust memory.
const MAX_COUNT: usize = 100_000;

/// What a data source passes on from its arguments to its result.
const PASSED_ON: Holds = Holds::CHANGE.and(Holds::OLD_INPUT).and(Holds::EDIT);

impl<'p> Evaluation<'p> {
    pub fn exists(&self, id: InstanceId) -> bool {
        if let Some(rehearsal) = self.rehearsal() {
            return rehearsal.exists(id);
        }
        match self.index.instance(id).action() {
            _ if self.world.time == Time::Any => true,
            Action::Create => !self.world.is_old(id) || self.index.drift_of(id).is_some(),
            Action::Delete | Action::Forget => self.world.is_old(id),
            _ => true,
        }
    }

    fn may_change(&self, id: InstanceId) -> bool {
        if let Some(rehearsal) = self.rehearsal() {
            return rehearsal.changes(id);
        }
        *self.index.instance(id).action() != Action::NoOp || self.index.drift_of(id).is_some()
    }
}

impl<'p> Site<'_, 'p> {
    pub(super) fn resource(&self, block: CompactString) -> Traced<'p> {
        self.remembered(Name::Resource(block.clone()), |site| site.instances(&block))
    }

    fn instances(&self, block: &str) -> Traced<'p> {
        let (run, index) = (self.run, self.run.index);
        let named = self.scope.config.and_then(|config| config.resources.get_key_value(block));
        let named = named.map(|(name, config)| (name.as_str(), &**config));
        if let Some((rehearsal, named)) = run.rehearsal().zip(named) {
            return self.rehearsed_instances(rehearsal, named);
        }
        let config = named.map(|(_, config)| config);
        let resource = self.scope.indexed.and_then(|module| index.resource_in(module, block));
        let unlisted = |key| self.unlisted(named, key);
        let Some(meta) = config.map(|config| &config.meta).filter(|meta| meta.is_repeated()) else {
            return match resource.map(|resource| (resource, index.instance_of(resource, None))) {
                Some((_, Some(id))) if config.is_none_or(|it| it.meta.enabled.is_none()) => {
                    self.instance(id)
                }
                Some((_, Some(id))) if run.exists(id) => self.instance(id),
                Some((resource, Some(_))) => {
                    Traced::new(Data::Null, self.leaf(resource, Extent::Shape))
                }
                Some((resource, None)) => Traced::opaque(self.leaf(resource, Extent::Whole)),
                None => unlisted(None),
            };
        };
        let [shape, whole] = [Extent::Shape, Extent::Whole]
            .map(|extent| resource.map(|resource| self.leaf(resource, extent)).unwrap_or_default());
        let listed = resource.into_iter().flat_map(|resource| index.current_instances(resource));
        let keyed = listed.filter_map(|id| Some((index.instance(id).address.key.clone()?, id)));
        let listed: BTreeMap<_, _> =
            keyed.filter(|(key, _)| key.name().is_none() == meta.count.is_some()).collect();
        let existing = listed.iter().filter(|(_, id)| run.exists(**id));
        let mut instances: Vec<_> =
            existing.map(|(key, &id)| (key.clone(), self.instance(id))).collect();
        let is_data = block.starts_with("data.");
        // Text lists no data source that is read while planning.
        let is_listed = index.plan.is_detailed() || index.lists_unchanged && !is_data;
        if is_listed && !self.is_any_instance() {
            // A plan does not say which instances a data source had.
            let repeater =
                meta.repetition().filter(|_| is_data).map(|it| self.repeater(it).whole());
            let shape = match repeater.filter(|it| it.holds(Holds::CHANGE.and(Holds::HIDDEN))) {
                Some(by) if run.world.time == Time::Before => {
                    return Traced::opaque(Trace::computed([whole, by]));
                }
                Some(by) => Trace::computed([shape, by]),
                None => shape,
            };
            let contents = (!is_data || run.world.time == Time::Any).then_some(whole);
            return repeated(meta, instances, shape, contents);
        }
        let (declared, decided_by) = declared_keys(self, meta);
        let Some(declared) = declared.filter(|_| !self.is_any_instance()) else {
            return Traced::opaque(Trace::computed([whole, unlisted(None).trace]));
        };
        if is_data {
            let declared: BTreeSet<_> = declared.iter().collect();
            instances.retain(|(key, _)| declared.contains(key));
        }
        let missing = declared.into_iter().filter(|key| !listed.contains_key(key));
        instances.extend(missing.map(|key| (key.clone(), unlisted(Some(key)))));
        repeated(meta, instances, Trace::computed([shape, decided_by]), None)
    }

    /// Whether this scope stands for any instance of a repeated module.
    pub(super) fn is_any_instance(&self) -> bool {
        let mut callers =
            std::iter::successors(self.scope.caller.as_ref(), |it| it.scope.caller.as_ref());
        callers.any(|caller| caller.key.is_none() && caller.call.meta.is_repeated())
    }

    pub(super) fn leaf(&self, resource: ResourceId, extent: Extent) -> Trace<'p> {
        let index = self.run.index;
        let changes = |id| match extent {
            Extent::Shape => index.comes_or_goes(id),
            Extent::Whole => self.run.may_change(id),
        };
        let changes = index.current_instances(resource).any(changes);
        let holds = if changes { Holds::RESOURCE.and(Holds::CHANGE) } else { Holds::RESOURCE };
        Trace::leaf(Leaf::Instances(resource, extent), holds)
    }

    /// An instance that the input does not list, so that it does not change, unless lines are missing.
    pub(super) fn unlisted(
        &self,
        block: Option<(&'p str, &'p Resource)>,
        key: Option<Key>,
    ) -> Traced<'p> {
        if self.run.index.plan.excerpt {
            return hidden();
        }
        let data_source = block.filter(|(name, _)| name.starts_with("data."));
        let outside =
            data_source.map(|(name, config)| Trace::leaf(Leaf::Data(name, config), Holds::NOTHING));
        let asked = data_source.map(|(_, config)| self.arguments_of(config, key));
        Traced::opaque(Trace::computed(outside.into_iter().chain(asked)))
    }

    /// What a data source is asked, if that is not what it was.
    fn arguments_of(&self, config: &'p Resource, key: Option<Key>) -> Trace<'p> {
        let site =
            Site { run: self.run, scope: self.scope.clone(), block: Some(&config.meta), key };
        let arguments = config.arguments.iter().map(|(name, argument)| {
            site.evaluate(argument).whole().via(site.hop(HopKind::Query, name, argument))
        });
        let is_passed_on = |trace: &Trace| trace.holds(PASSED_ON.and(Holds::HIDDEN));
        Trace::computed(arguments.filter(is_passed_on))
    }

    pub(super) fn instance(&self, id: InstanceId) -> Traced<'p> {
        let run = self.run;
        if run.world.time == Time::Any {
            return Traced::opaque(Trace::leaf(
                Leaf::Attribute(id, Path::new(), Extent::Whole),
                Holds::RESOURCE,
            ));
        }
        let attributes = Attributes {
            run: Rc::downgrade(run),
            id,
            known: RefCell::default(),
            asked: OnceCell::new(),
        };
        Traced::lazy_map(MapKind::Object, attributes, Trace::default())
    }
}

/// The keys that `count` or `for_each` gives, if they can be worked out, and what decides them.
pub fn declared_keys<'p>(site: &Site<'_, 'p>, meta: &'p Meta) -> (Option<Vec<Key>>, Trace<'p>) {
    let Some(argument) = meta.repetition() else { return (None, Trace::default()) };
    let value = site.repeater(argument);
    if meta.count.is_some() {
        let count = value
            .text()
            .and_then(|count| count.parse().ok())
            .filter(|&count| Cutoff::Count.admits(count, MAX_COUNT));
        return (count.map(|count| (0..count).map(Key::Index).collect()), value.trace);
    }
    let key = |(key, _): (Traced, Traced)| key.text().map(|name| Key::from(&*name));
    let keys = value.entries().and_then(|entries| entries.into_iter().map(key).collect());
    (keys, value.deciding())
}

/// The instances of a repeated block as a list or an object.
pub fn repeated<'p>(
    meta: &Meta,
    instances: Vec<(Key, Traced<'p>)>,
    shape: Trace<'p>,
    contents: Option<Trace<'p>>,
) -> Traced<'p> {
    if meta.count.is_none() {
        let named = instances.into_iter().filter_map(|(key, one)| Some((key.name()?.into(), one)));
        return Traced::lazy_map(MapKind::Object, Keyed(named.collect(), contents), shape);
    }
    let mut items = Vec::new();
    for (key, instance) in instances {
        if let Key::Index(at) = key
            && Cutoff::Count.admits(at.saturating_add(1), MAX_COUNT)
        {
            items.resize(items.len().max(at + 1), Traced::opaque(Trace::default()));
            items[at] = instance;
        }
    }
    Traced::sequence(SequenceKind::Counted, items, shape, contents)
}

struct Keyed<'p>(BTreeMap<CompactString, Traced<'p>>, Option<Trace<'p>>);

impl<'p> LazyMembers<'p> for Keyed<'p> {
    fn get(&self, name: &str) -> Option<Traced<'p>> {
        self.0.get(name).cloned()
    }

    fn all(&self) -> Option<BTreeMap<CompactString, Traced<'p>>> {
        Some(self.0.clone())
    }

    fn contents(&self) -> Option<Trace<'p>> {
        self.1.clone()
    }
}

/// An instance's values are decoded only when one of them is read.
struct Attributes<'p> {
    run: Weak<Evaluation<'p>>,
    id: InstanceId,
    known: RefCell<BTreeMap<CompactString, Traced<'p>>>,
    asked: OnceCell<Trace<'p>>,
}

impl<'p> Attributes<'p> {
    /// See [`Site::arguments_of`].
    fn asked(&self, run: &Rc<Evaluation<'p>>) -> Trace<'p> {
        let resource = run.index.resource_of(self.id);
        let Some(config) = run.config_of(resource).filter(|_| resource.mode == Mode::Data) else {
            return Trace::default();
        };
        if self.asked.get().is_none() {
            let key = run.index.instance(self.id).address.key.clone();
            let asked =
                Site::of_module(run, run.scope_of(resource.module)).arguments_of(config, key);
            _ = self.asked.set(asked);
        }
        self.asked.get().cloned().unwrap_or_default()
    }

    fn attribute(&self, run: &Rc<Evaluation<'p>>, name: &str) -> Traced<'p> {
        let (index, id, mut path) = (run.index, self.id, vec![Key::from(name)]);
        let (instance, is_old) = (index.instance(id), run.world.is_old(id));
        let planned = Planned {
            owner: Provenance::Instance(id),
            holds: Holds::RESOURCE,
            old_inputs: run.world.old_inputs.clone(),
            is_abridged: !index.plan.is_detailed(),
        };
        let leaf =
            |holds| Trace::leaf(Leaf::Attribute(id, vec![name.into()], Extent::Whole), holds);
        if !shows(run, id, name) {
            let is_blind = index.plan.detail == Detail::ActionsOnly && run.may_change(id);
            let holds = if is_blind { Holds::RESOURCE.and(Holds::CHANGE) } else { Holds::RESOURCE };
            return Traced::opaque(leaf(holds)).chosen_by(&self.asked(run));
        }
        if let Some(rehearsal) = run.rehearsal() {
            let exists = !instance.before().is_null();
            let old = if exists { instance.before() } else { instance.after() }.attribute(name);
            return match rehearsal.attribute(id, name) {
                Rehearsed::Unchanged => planned.traced(old, None, &mut path),
                Rehearsed::Changed(new) => {
                    planned.traced(&new, Some(instance.before().attribute(name)), &mut path)
                }
                Rehearsed::Unread => {
                    Traced::opaque(leaf(Holds::RESOURCE)).chosen_by(&self.asked(run))
                }
            };
        }
        let (old, new) = (last_applied(index, id, &path), instance.after().attribute(name));
        let lacks_old = instance.address.mode == Mode::Data
            || *instance.action() == Action::Create && index.drift_of(id).is_none();
        if !lacks_old {
            let (own, other) = if is_old { (old, new) } else { (new, old) };
            return planned.traced(own, run.may_change(id).then_some(other), &mut path);
        }
        let is_new = new.has_unknown() || instance.address.mode != Mode::Data;
        let holds = if is_new { Holds::RESOURCE.and(Holds::CHANGE) } else { Holds::RESOURCE };
        let asked = if new.has_unknown() { Trace::default() } else { self.asked(run) };
        let may_differ =
            asked.step().is_some() && (asked.holds(PASSED_ON) || asked.holds(Holds::HIDDEN));
        if is_old && (new.has_unknown() || may_differ) {
            let gap = run.world.gap.map(|gap| Data::String(gap.to_string().into()));
            return Traced::new(gap.unwrap_or(Data::Opaque), leaf(holds)).chosen_by(&asked);
        }
        Planned { holds, ..planned }.traced(new, None, &mut path).chosen_by(&asked)
    }
}

fn shows(run: &Evaluation, id: InstanceId, name: &str) -> bool {
    let instance = run.index.instance(id);
    let has = |side: &Value| side.as_object().is_some_and(|all| all.get(name).is_some());
    let recorded = run.index.drift_of(id).map(|drift| drift.change.before.get());
    has(instance.before()) || has(instance.after()) || recorded.is_some_and(has)
}

impl<'p> LazyMembers<'p> for Attributes<'p> {
    fn get(&self, name: &str) -> Option<Traced<'p>> {
        if let Some(known) = self.known.borrow().get(name) {
            return Some(known.clone());
        }
        let value = self.attribute(&self.run.upgrade()?, name);
        self.known.borrow_mut().insert(name.into(), value.clone());
        Some(value)
    }

    fn all(&self) -> Option<BTreeMap<CompactString, Traced<'p>>> {
        let index = self.run.upgrade()?.index;
        let instance = index.instance(self.id);
        let side = instance.after().as_object().or(instance.before().as_object());
        let names = side.filter(|_| index.plan.is_detailed())?.iter();
        names.map(|(name, _)| Some((name.into(), self.get(name)?))).collect()
    }

    fn contents(&self) -> Option<Trace<'p>> {
        let run = self.run.upgrade()?;
        let holds = if run.may_change(self.id) {
            Holds::RESOURCE.and(Holds::CHANGE)
        } else {
            Holds::RESOURCE
        };
        let leaf = Trace::leaf(Leaf::Attribute(self.id, Path::new(), Extent::Whole), holds);
        Some(leaf.chosen_by(&self.asked(&run)))
    }
}
