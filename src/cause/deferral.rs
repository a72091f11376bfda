//! Why a data source is read only during apply: an unknown argument, or a pending dependency.

use itertools::Itertools;

use super::inquiry::Inquiry;
use super::pool::{Extent, MAX_LISTED, Pool, Wanted};
use super::{Deferrer, Fact, Group, Why};
use crate::graph::ResourceId;
use crate::plan::config::Resource;
use crate::plan::{ActionReason, InstanceId, Key};

impl<'p> Inquiry<'_, 'p> {
    pub fn why_read_late(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        if instance.reason == Some(ActionReason::CheckNested) {
            return vec![Group::stated(Why::Acts.into())];
        }
        let config = self.index.resource_of(id).config;
        let mut groups = Vec::new();
        if instance.reason != Some(ActionReason::DependencyPending) {
            let names = config.into_iter().flat_map(|config| config.arguments.keys());
            for path in names.map(|name| vec![Key::Name(name.clone())]) {
                if instance.after().at(&path).has_unknown() {
                    groups.push(Group::stated(self.within(Fact::Argument(id, path))));
                }
            }
        }
        let awaited = config.map_or_else(Vec::new, |config| self.awaited(id, config));
        for (resource, by) in awaited.into_iter().unique_by(|(resource, _)| *resource) {
            let pool = Pool { extent: Extent::Resource(resource), wanted: Wanted::Pending };
            let members = self.members(pool);
            for &source in members.iter().take(MAX_LISTED) {
                groups.push(Group::stated(
                    self.link(Why::Deferred { source, by }, Fact::Changed(source)),
                ));
            }
            if members.len() > MAX_LISTED {
                groups.push(Group::stated(self.link(Why::Others, Fact::AllOf(pool))));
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
        let pool = Pool { extent: Extent::Plan, wanted: Wanted::Pending };
        let why = |source| Why::Deferred { source, by: Deferrer::Unstated };
        let own = self.index.resource_id(id);
        let is_upstream = |inquiry: &Self, other| {
            inquiry.dependencies.reaches(own, inquiry.index.resource_id(other))
        };
        let mut links =
            if has_config { self.candidates([pool], is_upstream, why) } else { Vec::new() };
        let is_traced = !links.is_empty();
        if !is_traced {
            links =
                self.candidates([pool], |inquiry, other| inquiry.could_depend_on(id, other), why);
        }
        let is_pending = self.index.instance(id).reason == Some(ActionReason::DependencyPending);
        if links.is_empty() || self.index.plan.excerpt || !is_pending && !is_traced {
            links.push(Why::Unseen.into());
        }
        Group::one_of(links)
    }
}
