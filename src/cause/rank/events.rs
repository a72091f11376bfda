//! Which change most likely fires a trigger, or keeps a data source waiting.

use itertools::Itertools;

use super::Ranker;
use crate::cause::arguments::is_built_in;
use crate::cause::link::{Link, Why};
use crate::cause::old_values::words;
use crate::plan::{Action, ActionReason, InstanceId, differences};

impl<'p> Ranker<'_, 'p> {
    /// Positions in `links`.
    pub(super) fn likeliest_events(&self, id: InstanceId, links: &[Link<'p>]) -> Vec<usize> {
        let sources = links
            .iter()
            .enumerate()
            .filter_map(|(at, link)| Some((at, link.why.source()?)))
            .collect_vec();
        if matches!(links[0].why, Why::Deferred { .. }) {
            let best = sources
                .iter()
                .rev()
                .max_by_key(|&&(_, source)| self.as_cause_of_waiting(id, source));
            return best.map(|&(at, _)| at).into_iter().collect();
        }
        // Nothing but a trigger accounts for these dependencies, so each may well be one.
        let unexplained = self.dependencies.unexplained(self.index.resource_id(id));
        let is_unexplained = |source| unexplained.contains(&self.index.resource_id(source));
        let weight = |source| (is_unexplained(source), !self.only_relabels(source));
        let best = sources.into_iter().max_set_by_key(|&(_, source)| weight(source));
        let has_partner = |resource| {
            best.iter().any(|&(_, other)| {
                self.index.resource_id(other) == resource && self.share_a_key(id, other)
            })
        };
        let fitting = best.iter().filter(|&&(_, it)| {
            self.share_a_key(id, it) || !has_partner(self.index.resource_id(it))
        });
        if best.first().is_some_and(|&(_, source)| is_unexplained(source)) {
            return fitting.map(|&(at, _)| at).collect();
        }
        // An entry most often names a whole resource.
        let resource = |&&(_, source): &&(usize, InstanceId)| self.index.resource_id(source);
        let first = fitting.clone().rev().max_by_key(|&&(_, source)| self.as_trigger(id, source));
        let chosen = first.as_ref().map(resource);
        fitting.filter(|it| Some(resource(it)) == chosen).map(|&(at, _)| at).collect()
    }

    fn as_trigger(&self, id: InstanceId, source: InstanceId) -> impl Ord {
        let (own, other) = (self.index.instance(id), self.index.instance(source));
        let name = |id| self.index.instance(id).address.local();
        let shared_words =
            words(other.address.name()).filter(|word| words(name(id)).contains(word)).count();
        let is_triggered = other.reason == Some(ActionReason::Triggered);
        let is_alike =
            other.address.resource_type() == own.address.resource_type() && !is_built_in(own);
        let is_created = *other.action() == Action::Create;
        (
            !is_created,
            self.is_direct_dependency(id, source),
            self.share_a_key(id, source),
            !is_alike,
            is_built_in(other),
            shared_words,
            !is_triggered,
        )
    }

    fn as_cause_of_waiting(&self, id: InstanceId, source: InstanceId) -> impl Ord {
        let other = self.index.instance(source);
        // What has an unknown argument is more likely to be waiting for the data source.
        let follows_an_unknown =
            other.replace_paths.iter().any(|path| other.after().at(path).has_unknown())
                || *other.action() == Action::Update && other.after().has_unknown();
        let is_waiting = other.reason == Some(ActionReason::DependencyPending);
        let is_near = self.index.resource_of(id).module == self.index.resource_of(source).module;
        (
            self.is_direct_dependency(id, source),
            !follows_an_unknown,
            is_waiting && is_near,
            is_waiting,
        )
    }

    /// Whether nothing changes but its tags or labels.
    pub(super) fn only_relabels(&self, id: InstanceId) -> bool {
        let instance = self.index.instance(id);
        let is_label = |name: &str| name.contains("tags") || name.contains("labels");
        let all = || differences(instance.before(), instance.after(), &[]).into_iter();
        *instance.action() == Action::Update
            && all().all(|one| one.path.first().and_then(|key| key.name()).is_some_and(is_label))
    }
}
