//! What the best guess is made from.

use super::search::Search;
use crate::cause::old_values::OldValues;
use crate::graph::Dependencies;
use crate::plan::{Index, InstanceId};

pub struct Ranker<'r, 'p> {
    pub(super) index: &'p Index<'p>,
    pub(super) dependencies: &'r Dependencies,
    pub(super) search: Search<'r, 'p>,
}

impl<'r, 'p> Ranker<'r, 'p> {
    pub fn new(
        index: &'p Index<'p>,
        dependencies: &'r Dependencies,
        old_values: &'r OldValues<'p>,
    ) -> Self {
        Self { index, dependencies, search: Search::new(index, old_values) }
    }

    pub(super) fn is_direct_dependency(&self, id: InstanceId, other: InstanceId) -> bool {
        self.dependencies.of(self.index.resource_id(id)).contains(&self.index.resource_id(other))
    }

    pub(super) fn share_a_key(&self, id: InstanceId, other: InstanceId) -> bool {
        let key = |id| self.index.instance(id).address.key.as_ref();
        key(id).is_some() && key(id) == key(other)
    }
}
