//! Why each instance is replaced: links, certainty and roots. It knows no wording.
//!
//! Each [`Fact`] is explained by groups of links to other facts. A group is one sufficient reason,
//! and its links are the candidates for it, so doubt stays explicit all the way to the roots.

mod argument;
mod attribute;
mod deferral;
mod evidence;
mod feeds;
mod flatten;
mod inquiry;
mod knock_on;
mod link;
mod old_values;
mod pool;
mod replay;
mod resemblance;
mod roots;
mod suspects;
mod trigger;

pub use attribute::forcing_paths;
pub use link::{Certainty, Deferrer, Edit, Fact, FactId, Feed, Group, Link, Why};
pub use roots::{MAX_ROOTS, Root};
pub use trigger::fires;

use crate::graph::{Dependencies, Graph, Index};
use crate::plan::{Action, InstanceId};
use inquiry::Inquiry;

pub struct Causes<'p> {
    pub facts: Vec<(Fact, Vec<Group<'p>>)>,
    pub knock_ons: knock_on::KnockOns<'p>,
    by_instance: Vec<Option<FactId>>,
    roots: Vec<roots::RootSets>,
}

impl<'p> Causes<'p> {
    pub fn new(graph: &Graph<'p>) -> Self {
        let causes = Self::given(&graph.index, &graph.dependencies);
        if graph.index.plan.config().is_some()
            || !causes
                .facts
                .iter()
                .flat_map(|(_, groups)| groups)
                .any(|group| group.links.len() > 1)
        {
            return causes;
        }
        // What follows from an instance cannot be its cause, which rules candidates out.
        let edges = (0..graph.index.plan.instances.len()).flat_map(|id| {
            let resource = |id| graph.index.resource_id(id);
            causes.sole_sources(id).into_iter().map(move |source| (resource(id), resource(source)))
        });
        Self::given(&graph.index, &graph.dependencies.with(edges))
    }

    /// An instance's certain causes or, in an excerpt, its only candidate among what is shown.
    fn sole_sources(&self, id: InstanceId) -> Vec<InstanceId> {
        let mut links = self.links(id);
        links.retain(|(link, _)| !matches!(link.why, Why::Unseen));
        let is_alone = links.len() == 1;
        links.retain(|(_, certainty)| is_alone || *certainty > Certainty::Possible);
        links.into_iter().filter_map(|(link, _)| link.why.source()).collect()
    }

    fn given(index: &Index<'p>, dependencies: &Dependencies) -> Self {
        let mut inquiry = Inquiry::new(index, dependencies);
        let instances = index.plan.instances.iter().enumerate();
        let by_instance = instances
            .map(|(id, instance)| match instance.action() {
                Action::Replace(_) => Some(inquiry.ask(Fact::Replaced(id))),
                Action::Read => Some(inquiry.ask(Fact::ReadLate(id))),
                _ => None,
            })
            .collect();
        let facts = inquiry.explain();
        let knock_ons = inquiry.knock_ons();
        Self { roots: roots::solve(&facts), facts, knock_ons, by_instance }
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
