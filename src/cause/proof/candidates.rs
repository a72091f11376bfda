//! Sets of candidates that many instances share, so that pointing at them all makes no product.

use std::rc::Rc;

use itertools::Itertools;

use super::group::Rule;
use super::{Group, Prover};
use crate::cause::link::{Among, Fact, Link, Many, Why};
use crate::plan::{InstanceId, ResourceId};

/// Candidates past these are reached only through their set.
pub const MAX_LISTED: usize = 8;
/// Members of a set that are tested for a place among those.
const MAX_CONSIDERED: usize = 200;

impl<'p> Prover<'_, 'p> {
    pub(super) fn members(&mut self, many: Many) -> Rc<[InstanceId]> {
        let (index, large_reads) = (self.index, &self.large_reads);
        let members = self.members.entry(many).or_insert_with(|| {
            let mut all: Vec<_> = match many.among {
                Among::Resource(resource) => index.resources[resource].instances.clone(),
                Among::Module(module) => {
                    let resources = index.modules[module].resources.iter();
                    resources.flat_map(|&id| &index.resources[id].instances).copied().collect()
                }
                Among::Plan => (0..index.plan.instances.len()).collect(),
                Among::ReadBy(number) => {
                    large_reads.list(number).iter().map(|(id, _)| *id).dedup().collect()
                }
            };
            all.retain(|&id| many.that.admits(index.instance(id)));
            all.into()
        });
        members.clone()
    }

    pub(super) fn why_any_of(&mut self, many: Many) -> Vec<Group<'p>> {
        let links = match many.among {
            // Each is read, so each is likely to count.
            Among::ReadBy(number) => {
                let (reads, members) = (self.large_reads.list(number), self.members(many));
                let reads = reads.iter().filter(|(id, _)| members.binary_search(id).is_ok());
                let fact = |(id, path): &(InstanceId, Vec<_>)| match path[..] {
                    [] => Fact::of_candidate(*id, many.that),
                    _ => Fact::Attribute(*id, path.clone()),
                };
                reads.map(|read| self.facts.within(fact(read)).likely()).collect()
            }
            _ => self
                .members(many)
                .iter()
                .map(|&id| self.facts.within(Fact::of_candidate(id, many.that)))
                .collect(),
        };
        vec![Group::one_of(Rule::OneOfWhatChanges, links)]
    }

    pub(super) fn why_all_of(&mut self, many: Many) -> Vec<Group<'p>> {
        let group = |&id| Group::proven(Rule::SourcesSaySo, self.facts.within(Fact::Changed(id)));
        let members = self.members.get(&many).cloned().unwrap_or_default();
        members.iter().map(group).collect()
    }

    /// Candidates from the sets, in their order: links to the first few that pass, and to the rest by set.
    pub(super) fn candidates(
        &mut self,
        sets: impl IntoIterator<Item = Many>,
        passes: impl Fn(&Self, InstanceId) -> bool,
        why: impl Fn(InstanceId) -> Why<'p>,
    ) -> Vec<Link<'p>> {
        let (mut listed, mut others) = (Vec::new(), Vec::new());
        for many in sets {
            let members = self.members(many);
            let room =
                if matches!(many.among, Among::ReadBy(_)) { 0 } else { MAX_LISTED - listed.len() };
            let considered = members.iter().take(MAX_CONSIDERED);
            let passed: Vec<_> =
                considered.filter(|&&id| passes(self, id)).take(room + 1).collect();
            if passed.len() > room || members.len() > MAX_CONSIDERED {
                others.push(self.facts.link(Why::Others, Fact::AnyOf(many)));
            }
            listed.extend(
                passed
                    .into_iter()
                    .take(room)
                    .map(|&id| self.facts.link(why(id), Fact::of_candidate(id, many.that))),
            );
        }
        listed.append(&mut others);
        listed
    }

    /// Whether `id` could depend on `other`, where nothing says that it does.
    pub(super) fn could_depend_on(&self, id: InstanceId, other: InstanceId) -> bool {
        self.dependencies.allows(self.index.resource_id(id), self.index.resource_id(other))
    }

    /// What the state says an instance depends on, direct dependencies first. `None` without state.
    pub(super) fn state_dependencies(&self, id: InstanceId) -> Option<Vec<ResourceId>> {
        let names = self.index.instance(id).prior_dependencies.as_ref()?;
        let (own, module) = (self.index.resource_id(id), self.index.resource_of(id).module);
        let listed =
            names.iter().flat_map(|name| self.index.state_dependency(module, name).into_owned());
        let direct =
            self.dependencies.unexplained(own).iter().chain(self.dependencies.of(own)).copied();
        Some(direct.chain(listed).filter(|&other| other != own).unique().collect())
    }

    /// Where an expression that is not all visible may lead.
    pub(super) fn unseen_reach(&self, id: InstanceId) -> Vec<Among> {
        match self.state_dependencies(id) {
            Some(resources) => resources.into_iter().map(Among::Resource).collect(),
            None => vec![Among::Plan],
        }
    }

    pub(super) fn is_among(&self, reader: InstanceId, id: InstanceId, among: Among) -> bool {
        match among {
            Among::Resource(resource) => self.index.resource_id(id) == resource,
            Among::Module(module) => self.index.resource_of(id).module == module,
            Among::Plan => self.could_depend_on(reader, id),
            Among::ReadBy(number) => {
                self.large_reads.list(number).binary_search_by_key(&id, |(id, _)| *id).is_ok()
            }
        }
    }
}
