//! Asks why of one fact after another, without recursion, until none is left unexplained.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::attribute::forcing_paths;
use super::old_values::OldValues;
use super::pool::Pool;
use super::{Fact, FactId, Group, Link, Why};
use crate::graph::trace::{Tracer, World};
use crate::graph::{Dependencies, Index, ResourceId};
use crate::plan::{ActionReason, Detail, InstanceId};

pub struct Inquiry<'g, 'p> {
    pub index: &'g Index<'p>,
    pub dependencies: &'g Dependencies,
    pub before: Tracer<'g, 'p>,
    pub after: Tracer<'g, 'p>,
    pub old_values: OnceCell<OldValues<'p>>,
    pub pools: FxHashMap<Pool, Rc<[InstanceId]>>,
    /// By resource: instances of its block whose triggers did not fire.
    pub untriggered: FxHashMap<ResourceId, Rc<[InstanceId]>>,
    facts: Vec<Fact>,
    ids: FxHashMap<Fact, FactId>,
}

impl<'g, 'p> Inquiry<'g, 'p> {
    pub fn new(index: &'g Index<'p>, dependencies: &'g Dependencies) -> Self {
        Self {
            index,
            dependencies,
            before: Tracer::new(index, World::Before),
            after: Tracer::new(index, World::After),
            old_values: OnceCell::new(),
            pools: FxHashMap::default(),
            untriggered: FxHashMap::default(),
            facts: Vec::new(),
            ids: FxHashMap::default(),
        }
    }

    pub fn ask(&mut self, fact: Fact) -> FactId {
        *self.ids.entry(fact).or_insert_with_key(|fact| {
            self.facts.push(fact.clone());
            self.facts.len() - 1
        })
    }

    pub fn link(&mut self, why: Why<'p>, to: Fact) -> Link<'p> {
        Link { why, to: Some(self.ask(to)) }
    }

    pub fn within(&mut self, to: Fact) -> Link<'p> {
        self.link(Why::Within, to)
    }

    /// Explains the facts asked for so far, and those that they lead to.
    pub fn explain(&mut self) -> Vec<(Fact, Vec<Group<'p>>)> {
        let mut explanations = Vec::new();
        while let Some(fact) = self.facts.get(explanations.len()).cloned() {
            let mut groups = match fact {
                Fact::Replaced(id) => self.why_replaced(id),
                Fact::ReadLate(id) => self.why_read_late(id),
                Fact::Attribute(id, path) => self.why_attribute(id, path),
                Fact::Argument(id, path) => self.why_argument(id, path),
                Fact::Changed(id) => self.why_changed(id),
                Fact::ChangedSomehow(id) => self.why_changed_somehow(id, false),
                Fact::LeftUnknown(id) => self.why_changed_somehow(id, true),
                Fact::AnyOf(pool) => {
                    vec![Group::one_of(self.links_to_members(pool, pool.wanted.fact()))]
                }
                Fact::AllOf(pool) => self
                    .links_to_members(pool, Fact::Changed)
                    .into_iter()
                    .map(Group::stated)
                    .collect(),
            };
            groups.retain(|group| !group.links.is_empty());
            groups.shrink_to_fit();
            explanations.push(groups);
        }
        self.facts.iter().cloned().zip(explanations).collect()
    }

    fn why_replaced(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        let mut groups = Vec::new();
        if instance.reason == Some(ActionReason::Triggered) {
            groups.extend(self.why_triggered(id));
        }
        if instance.tainted || instance.reason == Some(ActionReason::Tainted) {
            groups.push(Group::stated(Why::Tainted.into()));
        }
        if instance.reason == Some(ActionReason::Requested) {
            groups.push(Group::stated(Why::Requested.into()));
        }
        for path in forcing_paths(instance) {
            groups.push(Group::stated(self.within(Fact::Argument(id, path))));
        }
        if groups.is_empty() {
            // Before 0.15.3, and for some types in text, nothing marks the attribute that forces it.
            let mut links: Vec<_> = self
                .edits(id)
                .into_iter()
                .map(|path| self.within(Fact::Argument(id, path)))
                .collect();
            if links.is_empty() || matches!(instance.reason, Some(ActionReason::Unfamiliar(_))) {
                links.push(Why::Unexplained.into());
                links.extend(
                    (self.index.plan.detail == Detail::ActionsOnly).then(|| Why::Unseen.into()),
                );
            }
            groups.push(Group::one_of(links));
        }
        groups
    }
}
