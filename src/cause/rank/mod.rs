//! Marks the best guess among candidates. Resemblance of values and names counts here, and only
//! here: a [`Group`] offers it no way to make a link certain.

mod events;
mod evidence;
mod rewording;
mod search;
mod values;

use super::link::{Fact, Facts, Why};
use super::old_values::OldValues;
use super::proof::Group;
use crate::graph::Dependencies;
use crate::plan::{Index, InstanceId};

pub struct Ranker<'r, 'p> {
    index: &'p Index<'p>,
    dependencies: &'r Dependencies,
    search: search::Search<'r, 'p>,
}

impl<'r, 'p> Ranker<'r, 'p> {
    pub fn new(
        index: &'p Index<'p>,
        dependencies: &'r Dependencies,
        old_values: &'r OldValues<'p>,
    ) -> Self {
        Self { index, dependencies, search: search::Search::new(index, old_values) }
    }

    /// A guess at something that is not listed adds its fact to `facts`.
    pub fn rank(&self, fact: &Fact, group: &mut Group<'p>, facts: &mut Facts) {
        if group.links().iter().any(|link| link.is_likely) {
            return group.prefer(&[], Vec::new());
        }
        let is_event = |why: &Why| matches!(why, Why::Triggered { .. } | Why::Deferred { .. });
        match *fact {
            Fact::Part(id, ref path) => self.rank_values(id, path, group, facts),
            Fact::Replaced(id) | Fact::ReadLate(id)
                if group.links().iter().any(|link| is_event(&link.why)) =>
            {
                group.prefer(&self.likeliest_events(id, group.links()), Vec::new());
            }
            _ => {}
        }
        if group.holds().is_certain() && !group.links()[0].is_likely {
            group.prefer(&[0], Vec::new());
        }
    }

    fn is_direct_dependency(&self, id: InstanceId, other: InstanceId) -> bool {
        self.dependencies.of(self.index.resource_id(id)).contains(&self.index.resource_id(other))
    }

    fn share_a_key(&self, id: InstanceId, other: InstanceId) -> bool {
        let key = |id| self.index.instance(id).address.key.as_ref();
        key(id).is_some() && key(id) == key(other)
    }
}
