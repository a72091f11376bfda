//! Why a data source is read only during apply: an unknown argument, or a pending dependency.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::candidates::MAX_LISTED;
use super::group::Rule;
use super::{Group, Prover};
use crate::cause::changing::Changing;
use crate::cause::link::{Among, Deferrer, Fact, Link, Many, Why};
use crate::eval::Cutoff;
use crate::eval::trace::Holds;
use crate::plan::config::{Module, Resource};
use crate::plan::expr::{Expr, Kind};
use crate::plan::{
    ActionReason, Detail, Index, InstanceId, Key, ModuleId, ResourceId, without_keys,
};

/// Resources that only some versions wait for. Past these, any change is a candidate.
const MAX_DOUBTFUL: usize = 64;

pub struct Awaited<'p> {
    pub resource: ResourceId,
    by: Deferrer<'p>,
    /// Every version of Terraform and OpenTofu waits for it.
    pub is_sure: bool,
}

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
        let declared = self.index.plan.config().zip(config);
        let awaited =
            declared.map_or_else(Vec::new, |(root, config)| awaited(self.index, id, root, config));
        let (awaited, doubtful): (Vec<_>, Vec<_>) = awaited.into_iter().partition(|it| it.is_sure);
        for Awaited { resource, by, .. } in awaited.into_iter().unique_by(|it| it.resource) {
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
        let mut links = Vec::new();
        let is_pending = |it: &Awaited| {
            !self
                .members(Many { among: Among::Resource(it.resource), that: Changing::AtAll })
                .is_empty()
        };
        let doubtful = doubtful.into_iter().filter(is_pending).collect_vec();
        if doubtful.len() > MAX_DOUBTFUL {
            links.push(self.all_others(Changing::AtAll));
        }
        for Awaited { resource, by, .. } in doubtful.into_iter().take(MAX_DOUBTFUL) {
            let many = Many { among: Among::Resource(resource), that: Changing::AtAll };
            let found = self.candidates([many], |_, _| true, |source| Why::Deferred { source, by });
            links.extend(found.into_iter().map(Link::likely));
        }
        if groups.is_empty() {
            return vec![self.deduced_deferral(id, config.is_some(), links)];
        }
        if config.is_some_and(|config| self.waits_further_upstream(id, config)) {
            let upstream = self.upstream(id, Changing::AtAll, Deferrer::Unstated);
            links.extend(upstream.into_iter().map(Link::likely));
            // A data source has no state, so what it reads through a local is not known.
            if self.runs.after.block(self.index.resource_id(id)).holds(Holds::HIDDEN) {
                links.extend(self.anywhere(id, Changing::AtAll, Deferrer::Unstated));
            }
        }
        let named = groups.iter().flat_map(Group::links).filter_map(|link| link.why.source());
        let mut named: FxHashSet<_> = named.collect();
        links.retain(|link| link.why.source().is_none_or(|source| named.insert(source)));
        groups.push(Group::maybe(links));
        groups
    }

    /// Conditions, and `depends_on` of anything but a resource, also wait for indirect dependencies.
    fn waits_further_upstream(&self, id: InstanceId, config: &Resource) -> bool {
        let (index, module) = (self.index, self.index.resource_of(id).module);
        let inherited = index.inherited_depends_on(module).map(|(_, entry)| entry);
        let mut entries = config.meta.depends_on.iter().chain(inherited);
        entries.any(|entry| matches!(entry.expr.reference()[..], ["module" | "var" | "local", ..]))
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

    fn all_others(&mut self, that: Changing) -> Link<'p> {
        self.facts.link(Why::Others, Fact::AnyOf(Many { among: Among::Plan, that }))
    }

    fn anywhere(&mut self, id: InstanceId, that: Changing, by: Deferrer<'p>) -> Vec<Link<'p>> {
        self.candidates(
            [Many { among: Among::Plan, that }],
            |prover, other| prover.could_depend_on(id, other),
            |source| Why::Deferred { source, by },
        )
    }

    /// `likely` are those that it waits for in some versions.
    fn deduced_deferral(
        &mut self,
        id: InstanceId,
        has_config: bool,
        likely: Vec<Link<'p>>,
    ) -> Group<'p> {
        let (that, by) = match self.index.instance(id).reason {
            Some(ActionReason::ConfigUnknown) if self.index.plan.detail != Detail::ActionsOnly => {
                (Changing::ToUnknown, Deferrer::UnknownArgument)
            }
            _ => (Changing::AtAll, Deferrer::Unstated),
        };
        let mut links = if has_config { self.upstream(id, that, by) } else { Vec::new() };
        links.splice(..0, likely);
        let is_traced = !links.is_empty();
        if !is_traced {
            links = self.anywhere(id, that, by);
        } else if has_config && !self.dependencies.reaches_all(self.index.resource_id(id)) {
            links.push(self.all_others(that));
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

/// The resources whose pending changes Terraform waits for before it reads.
pub fn awaited<'p>(
    index: &Index<'p>,
    id: InstanceId,
    root: &'p Module,
    config: &'p Resource,
) -> Vec<Awaited<'p>> {
    let module = index.resource_of(id).module;
    let own = config.meta.depends_on.iter();
    let own = own.map(|entry| (module, entry, Deferrer::DependsOn(entry.source.as_deref())));
    let call = |called: ModuleId| root.call(index.modules[called].address);
    let entries = |called| {
        call(called)
            .into_iter()
            .flat_map(move |it| it.meta.depends_on.iter().map(move |entry| (called, entry)))
    };
    let inherited = index.enclosing(module).flat_map(entries).map(|(called, entry)| {
        let by = Deferrer::ModuleDependsOn(called, entry.source.as_deref());
        (index.modules[called].parent.unwrap_or(0), entry, by)
    });
    let mut awaited = Vec::new();
    for (within, entry, by) in own.chain(inherited) {
        let is_sure = !names_part_of_a_module(&entry.expr);
        for resource in index.named_by(within, entry) {
            awaited.push(Awaited { resource, by, is_sure });
            // Other instances of a module are told apart only for the data source's own.
            let namesakes = index.namesakes(resource).iter().filter(|_| within != module);
            let others = Cutoff::Candidates
                .first(MAX_LISTED, namesakes)
                .into_iter()
                .filter(|&&other| other != resource);
            awaited.extend(others.map(|&resource| Awaited { resource, by, is_sure: false }));
        }
    }
    for argument in config.arguments.values().chain(config.meta.repetition()) {
        argument.expr.walk(&mut |expr| {
            if let [kind, name, ..] = expr.reference()[..]
                && let Some(resource) = index.resource_in(module, &format!("{kind}.{name}"))
            {
                awaited.push(Awaited { resource, by: Deferrer::Reference, is_sure: true });
            }
        });
    }
    awaited
}

/// For an output or an instance, Terraform waits for the whole module, and OpenTofu for less.
fn names_part_of_a_module(entry: &Expr) -> bool {
    matches!(&entry.kind, Kind::Traversal(_, steps) if steps.len() > 1)
        && entry.reference().first() == Some(&"module")
}
