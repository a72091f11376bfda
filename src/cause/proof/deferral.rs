//! Why a data source is read only during apply: an unknown argument, or a pending dependency.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::candidates::MAX_LISTED;
use super::group::Rule;
use super::{Group, Prover};
use crate::cause::link::{Among, Changing, Deferrer, Fact, Link, Many, Why};
use crate::eval::trace::Holds;
use crate::plan::config::Resource;
use crate::plan::{ActionReason, Detail, InstanceId, Key, ResourceId, without_keys};

impl<'p> Prover<'_, 'p> {
    pub(super) fn why_read_late(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        if instance.reason == Some(ActionReason::CheckNested) {
            return vec![Group::proven(Rule::PlanSaysSo, Why::Acts.into())];
        }
        let config = self.index.resource_of(id).config;
        let mut groups = Vec::new();
        if instance.reason != Some(ActionReason::DependencyPending) {
            let names = config.into_iter().flat_map(|config| config.arguments.keys());
            for path in names.map(|name| vec![Key::Name(name.clone())]) {
                if instance.after().at(&path).has_unknown() && !self.is_computed(id, &path) {
                    groups.push(Group::proven(
                        Rule::SourcesSaySo,
                        self.facts.within(Fact::Part(id, path)),
                    ));
                }
            }
        }
        let awaited = config.map_or_else(Vec::new, |config| self.awaited(id, config));
        for (resource, by) in awaited.into_iter().unique_by(|(resource, _)| *resource) {
            let many = Many { among: Among::Resource(resource), that: Changing::AtAll };
            let members = self.members(many);
            for &source in members.iter().take(MAX_LISTED) {
                groups.push(Group::proven(
                    Rule::SourcesSaySo,
                    self.facts.link(Why::Deferred { source, by }, Fact::Changed(source)),
                ));
            }
            if members.len() > MAX_LISTED {
                groups.push(Group::proven(
                    Rule::SourcesSaySo,
                    self.facts.link(Why::Others, Fact::AllOf(many)),
                ));
            }
        }
        if groups.is_empty() {
            groups.push(self.deduced_deferral(id, config.is_some()));
        } else if config.is_some_and(|config| self.waits_further_upstream(id, config)) {
            let named = groups.iter().flat_map(Group::links).filter_map(|link| link.why.source());
            let mut named: FxHashSet<_> = named.collect();
            let mut links = self.upstream(id, Changing::AtAll, Deferrer::Unstated);
            links.iter_mut().for_each(|link| link.is_likely = true);
            // A data source has no state, so what it reads through a local is not known.
            if self.runs.after.block(self.index.resource_id(id)).holds(Holds::HIDDEN) {
                links.extend(self.anywhere(id, Changing::AtAll, Deferrer::Unstated));
            }
            links.retain(|link| link.why.source().is_none_or(|source| named.insert(source)));
            groups.push(Group::maybe(links));
        }
        groups
    }

    /// Conditions, and `depends_on` of a whole module, also wait for indirect dependencies.
    fn waits_further_upstream(&self, id: InstanceId, config: &Resource) -> bool {
        let (index, module) = (self.index, self.index.resource_of(id).module);
        let inherited = index.inherited_depends_on(module).map(|(_, entry)| entry);
        let mut entries = config.meta.depends_on.iter().chain(inherited);
        entries.any(|entry| entry.expr.reference().first() == Some(&"module"))
            || config.lifecycle.as_ref().is_some_and(|lifecycle| lifecycle.has_conditions)
            || index.plan.checked.contains(&*without_keys(index.instance(id).address.resource()))
    }

    fn upstream(&mut self, id: InstanceId, that: Changing, by: Deferrer<'p>) -> Vec<Link<'p>> {
        let own = self.index.resource_id(id);
        self.candidates(
            [Many { among: Among::Plan, that }],
            |prover, other| prover.dependencies.reaches(own, prover.index.resource_id(other)),
            |source| Why::Deferred { source, by },
        )
    }

    /// The resources whose pending changes Terraform waits for before it reads.
    fn awaited(&self, id: InstanceId, config: &'p Resource) -> Vec<(ResourceId, Deferrer<'p>)> {
        let (index, module) = (self.index, self.index.resource_of(id).module);
        let mut awaited = Vec::new();
        for entry in &config.meta.depends_on {
            let by = Deferrer::DependsOn(entry.source.as_deref());
            awaited
                .extend(index.named_by(module, entry).into_iter().map(|resource| (resource, by)));
        }
        for (called, entry) in index.inherited_depends_on(module) {
            let by = Deferrer::ModuleDependsOn(called, entry.source.as_deref());
            let caller = index.modules[called].parent.unwrap_or(0);
            awaited
                .extend(index.named_by(caller, entry).into_iter().map(|resource| (resource, by)));
        }
        // An unknown argument is the more telling reason, and comes from such a reference as a rule.
        if index.instance(id).reason == Some(ActionReason::DependencyPending) {
            for argument in config.arguments.values() {
                argument.expr.walk(&mut |expr| {
                    if let [kind, name, ..] = expr.reference()[..] {
                        awaited.extend(
                            index
                                .resource_in(module, &format!("{kind}.{name}"))
                                .map(|resource| (resource, Deferrer::Reference)),
                        );
                    }
                });
            }
        }
        awaited
    }

    fn anywhere(&mut self, id: InstanceId, that: Changing, by: Deferrer<'p>) -> Vec<Link<'p>> {
        self.candidates(
            [Many { among: Among::Plan, that }],
            |prover, other| prover.could_depend_on(id, other),
            |source| Why::Deferred { source, by },
        )
    }

    fn deduced_deferral(&mut self, id: InstanceId, has_config: bool) -> Group<'p> {
        let (that, by) = match self.index.instance(id).reason {
            Some(ActionReason::ConfigUnknown) if self.index.plan.detail != Detail::ActionsOnly => {
                (Changing::ToUnknown, Deferrer::UnknownArgument)
            }
            _ => (Changing::AtAll, Deferrer::Unstated),
        };
        let mut links = if has_config { self.upstream(id, that, by) } else { Vec::new() };
        let is_traced = !links.is_empty();
        if !is_traced {
            links = self.anywhere(id, that, by);
        }
        let is_pending = self.index.instance(id).reason == Some(ActionReason::DependencyPending);
        if links.is_empty()
            || self.index.plan.excerpt
            || !is_pending && !is_traced && that == Changing::AtAll
        {
            links.push(Why::Unseen.into());
        }
        Group::one_of(Rule::OneOfWhatChanges, links)
    }
}
