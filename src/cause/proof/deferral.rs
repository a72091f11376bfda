//! Why a data source is read only during apply: an unknown argument, or a pending dependency.

use itertools::Itertools;

use super::candidates::MAX_LISTED;
use super::group::Rule;
use super::{Group, Prover};
use crate::cause::link::{Among, Changing, Deferrer, Fact, Many, Why};
use crate::plan::config::Resource;
use crate::plan::{ActionReason, Detail, InstanceId, Key, ResourceId};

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
        }
        groups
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

    /// Conditions, and `depends_on` of a whole module, also wait for what is further upstream.
    fn deduced_deferral(&mut self, id: InstanceId, has_config: bool) -> Group<'p> {
        let (that, by) = match self.index.instance(id).reason {
            Some(ActionReason::ConfigUnknown) if self.index.plan.detail != Detail::ActionsOnly => {
                (Changing::ToUnknown, Deferrer::UnknownArgument)
            }
            _ => (Changing::AtAll, Deferrer::Unstated),
        };
        let (many, why) =
            (Many { among: Among::Plan, that }, |source| Why::Deferred { source, by });
        let own = self.index.resource_id(id);
        let is_upstream = |prover: &Self, other| {
            prover.dependencies.reaches(own, prover.index.resource_id(other))
        };
        let mut links =
            if has_config { self.candidates([many], is_upstream, why) } else { Vec::new() };
        let is_traced = !links.is_empty();
        if !is_traced {
            links = self.candidates([many], |prover, other| prover.could_depend_on(id, other), why);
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
