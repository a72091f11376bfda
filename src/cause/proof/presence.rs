//! Why an instance is created or deleted: by an edit, or because its `count` or `for_each` follows
//! another change.

use rustc_hash::FxHashMap;

use super::changed_reads::MAX_WEIGHED;
use super::group::Rule;
use super::{Group, Prover};
use crate::cause::link::{Among, Changing, Link, Many, Why};
use crate::cause::old_values::can_be_referred_to;
use crate::eval::Evaluator;
use crate::eval::language::{Data, Traced};
use crate::eval::trace::{Holds, Trace};
use crate::plan::config::Meta;
use crate::plan::{Action, ActionReason, Index, InstanceId, Key, Mode, ModuleId, ResourceId};

/// The block whose instance comes or goes: a resource's, or the call of a module around it.
#[derive(Clone, Debug)]
pub struct Level<'p> {
    /// The module instance that comes or goes. `None` for the resource's own block.
    pub called: Option<ModuleId>,
    /// The module instance that has the block.
    pub module: ModuleId,
    /// `None` if the block is gone, or not known.
    pub meta: Option<&'p Meta>,
    pub key: Option<Key>,
}

/// Remembers what holds for all instances of a module or a block.
#[derive(Default)]
pub struct Levels {
    comes_or_goes: FxHashMap<ModuleId, bool>,
    /// By resource, and whether that is asked of all instances of its module.
    has_old_instances: FxHashMap<(ResourceId, bool), bool>,
    is_unedited: FxHashMap<ResourceId, bool>,
}

impl Levels {
    /// The outermost block that accounts for an instance's creation or deletion.
    pub fn of<'p>(&mut self, index: &Index<'p>, id: InstanceId) -> Level<'p> {
        let (instance, resource) = (index.instance(id), index.resource_of(id));
        let is_gone = instance.reason == Some(ActionReason::NoModule);
        let mut comes_or_goes = |module: ModuleId| {
            *self.comes_or_goes.entry(module).or_insert_with(|| {
                let resources = index.resources_within(module).into_iter();
                let managed =
                    resources.filter(|&resource| index.resources[resource].mode == Mode::Managed);
                let mut all = managed
                    .flat_map(|resource| index.current_instances(resource))
                    .map(|id| index.instance(id));
                all.all(|other| match other.action() {
                    Action::Create => index.lists_unchanged && !is_gone,
                    _ => other.reason == Some(ActionReason::NoModule),
                })
            })
        };
        let around = index.enclosing(resource.module).filter(|&module| module != 0);
        match around.filter(|&module| comes_or_goes(module)).last() {
            Some(called) => {
                let called_module = &index.modules[called];
                let (meta, key) =
                    (called_module.call.map(|call| &call.meta), called_module.key.clone());
                Level { called: Some(called), module: called_module.parent.unwrap_or(0), meta, key }
            }
            None => {
                let (meta, key) =
                    (resource.config.map(|config| &config.meta), instance.address.key.clone());
                Level { called: None, module: resource.module, meta, key }
            }
        }
    }

    /// Whether `value` gives a resource just the instances that it had, so that no edit shows.
    fn gives_the_old_ones<'p>(
        &mut self,
        index: &Index<'p>,
        id: InstanceId,
        level: &Level<'p>,
        value: &Traced<'p>,
    ) -> bool {
        let resource = index.resource_id(id);
        let fits = |other| {
            let instance = index.instance(other);
            let level = Level { key: instance.address.key.clone(), ..level.clone() };
            level.is_given_by(value) != Some(*instance.action() == Action::Create)
        };
        level.called.is_some()
            || *self
                .is_unedited
                .entry(resource)
                .or_insert_with(|| index.current_instances(resource).all(fits))
    }

    /// Whether the block had instances before this plan, or loses some by it.
    pub fn has_siblings(&mut self, index: &Index, id: InstanceId, level: &Level) -> bool {
        let is_old = |other| *index.instance(other).action() != Action::Create;
        let resource = index.resource_id(id);
        is_old(id)
            || *self.has_old_instances.entry((resource, level.called.is_some())).or_insert_with(
                || match level.called {
                    Some(_) => index
                        .namesakes(resource)
                        .iter()
                        .any(|&other| index.current_instances(other).any(is_old)),
                    None => index.current_instances(resource).any(is_old),
                },
            )
    }
}

impl<'p> Level<'p> {
    /// The value of its `count`, `for_each` or `enabled`.
    pub fn repetition(&self, run: &Evaluator<'p>) -> Option<Traced<'p>> {
        Some(run.repetition(self.module, self.meta?.repetition()?))
    }

    /// Whether that value gives it an instance. `None` if that cannot be told.
    pub fn is_given_by(&self, value: &Traced<'p>) -> Option<bool> {
        match (&self.key, &value.data) {
            (None, Data::Bool(is_enabled)) => Some(*is_enabled),
            (Some(Key::Index(at)), _) => Some(*at < value.text()?.parse().ok()?),
            (Some(Key::Name(key)), _) => Some(value.keyed(key)?.is_some()),
            _ => None,
        }
    }

    /// What decides which instances a value gives.
    pub fn deciding(value: &Traced<'p>) -> Trace<'p> {
        if matches!(value.data, Data::Map(..)) { value.trace.clone() } else { value.whole() }
    }
}

impl<'p> Prover<'_, 'p> {
    pub(super) fn why_present(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let (index, instance) = (self.index, self.index.instance(id));
        let own = || Link::from(Why::Acts);
        if !can_be_referred_to(instance)
            || !index.comes_or_goes(id)
            || index.plan.request.destroys(instance)
        {
            return vec![Group::proven(Rule::PlanSaysSo, own())];
        }
        let level = self.levels.of(index, id);
        let values = [&self.runs.before, &self.runs.after].map(|run| level.repetition(run));
        let [Some(before), Some(after)] = values else {
            let may_follow =
                index.plan.config().is_none() && instance.address.as_str().contains('[');
            let sets = may_follow.then_some(Among::Plan);
            return vec![self.presence_among(id, Vec::new(), sets.into_iter().collect())];
        };
        let reads = self.changed_reads(&[Level::deciding(&before), Level::deciding(&after)]);
        let (was_there, is_there) = (level.is_given_by(&before), level.is_given_by(&after));
        let is_computed = !reads.is_partial && was_there.is_some() && is_there.is_some();
        let is_assumed = before.whole().holds(Holds::ASSUMED) && !reads.is_empty();
        if is_computed && was_there == is_there && !is_assumed {
            return vec![Group::proven(Rule::RerunDiffers, own())];
        }
        let mut reads_known = reads
            .listed
            .iter()
            .filter(|read| read.is(index, Changing::ToKnown))
            .collect::<Vec<_>>();
        reads_known.retain(|read| *index.instance(read.instance).action() != Action::NoOp);
        let is_computed = is_computed && self.levels.gives_the_old_ones(index, id, &level, &before);
        let is_there_with = |source| {
            self.runs
                .with_only(source, false, |run| level.is_given_by(&level.repetition(run)?))
                .flatten()
        };
        let is_tried = is_computed
            && was_there != is_there
            && reads.many.is_empty()
            && reads_known.len() <= MAX_WEIGHED;
        let proven: Vec<_> = reads_known
            .iter()
            .filter(|read| is_tried && is_there_with(read.instance) == is_there)
            .copied()
            .collect();
        let is_proven = !proven.is_empty();
        let links = if is_proven { proven } else { reads_known }.into_iter().map(|read| {
            let link = self.link_at(&Vec::new(), read, Changing::ToKnown);
            Link { why: Why::Follows { source: read.instance }, ..link }.lossy().likely()
        });
        let links: Vec<_> = links.collect();
        if is_proven {
            return vec![Group::one_of(Rule::RerunChanges, links)];
        }
        let unseen = if reads.is_partial { self.unseen_reach(id) } else { Vec::new() };
        vec![self.presence_among(id, links, [reads.many, unseen].concat())]
    }

    fn presence_among(
        &mut self,
        id: InstanceId,
        mut links: Vec<Link<'p>>,
        sets: Vec<Among>,
    ) -> Group<'p> {
        let may_be_unseen = sets.contains(&Among::Plan) && self.index.plan.excerpt;
        links.push(Why::Acts.into());
        let others = self.candidates(
            sets.into_iter().map(|among| Many { among, that: Changing::ToKnown }),
            |prover, other| prover.could_depend_on(id, other),
            |source| Why::Follows { source },
        );
        links.extend(
            others.into_iter().map(Link::lossy).chain(may_be_unseen.then(|| Why::Unseen.into())),
        );
        Group::one_of(
            if links.len() == 1 { Rule::NothingElseChanges } else { Rule::OneOfWhatChanges },
            links,
        )
    }
}
