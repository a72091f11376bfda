//! Why each instance is replaced: links, certainty and roots. It knows no wording.
//!
//! Each [`Fact`] is explained by groups of links to other facts. A group is one sufficient reason,
//! and its links are the candidates for it, so doubt stays explicit all the way to the roots.

mod argument;
mod attribute;
mod deferral;
mod evidence;
mod flatten;
mod inquiry;
mod link;
mod pool;
mod replay;
mod roots;
mod shift;
mod suspects;
mod trigger;

pub use attribute::forcing_paths;
pub use link::{Certainty, Deferrer, Edit, Fact, FactId, Feed, Group, Link, Why};
pub use roots::{MAX_ROOTS, Root};
pub use shift::{Shift, shifts};
pub use trigger::fires;

use crate::graph::Graph;
use crate::plan::{Action, InstanceId};
use inquiry::Inquiry;

pub struct Causes<'p> {
    pub facts: Vec<(Fact, Vec<Group<'p>>)>,
    by_instance: Vec<Option<FactId>>,
    roots: Vec<roots::RootSets>,
}

impl<'p> Causes<'p> {
    pub fn new(graph: &Graph<'p>) -> Self {
        let mut inquiry = Inquiry::new(graph);
        let instances = graph.index.plan.instances.iter().enumerate();
        let by_instance = instances
            .map(|(id, instance)| match instance.action() {
                Action::Replace(_) => Some(inquiry.ask(Fact::Replaced(id))),
                Action::Read => Some(inquiry.ask(Fact::ReadLate(id))),
                _ => None,
            })
            .collect();
        let facts = inquiry.finish();
        Self { roots: roots::solve(&facts), facts, by_instance }
    }

    /// The fact that an instance is replaced, or read during apply.
    pub fn fact_of(&self, instance: InstanceId) -> Option<FactId> {
        self.by_instance[instance]
    }

    /// Where an instance's replacement or late read began: certain roots first, then the likeliest.
    pub fn roots(&self, instance: InstanceId) -> Vec<Root> {
        self.fact_of(instance).map_or_else(Vec::new, |fact| self.roots[fact].ranked())
    }

    /// The links from an instance's replacement or late read to other instances, or to its own edits.
    pub fn links(&self, instance: InstanceId) -> Vec<(&Link<'p>, Certainty)> {
        self.fact_of(instance).map_or_else(Vec::new, |fact| self.links_of(&[fact]))
    }
}
