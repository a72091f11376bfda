//! What is certain, and what is left. It starts from everything that could be a cause, and a
//! candidate leaves or becomes certain only by a rule in `group.rs`.

mod against_base;
mod attribute;
mod candidates;
mod changed_reads;
mod copies;
mod deferral;
mod elimination;
mod group;
mod newcomer;
mod part;
mod presence;
mod read_links;
mod replacement;
mod rerun;
mod stale;
mod trigger;
mod unique_ids;
mod without_past;

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use deferral::awaited;
pub use group::Group;
pub use presence::{Level, Levels};
pub use trigger::{fires, targets};

use super::blame::Differ;
use super::link::{Fact, Facts, Many};
use super::old_values::OldValues;
use super::runs::Runs;
use crate::graph::Dependencies;
use crate::plan::{Index, InstanceId, ResourceId};

pub struct Prover<'r, 'p> {
    pub facts: Facts,
    index: &'p Index<'p>,
    runs: &'r Runs<'p>,
    dependencies: &'r Dependencies,
    old_values: &'r OldValues<'p>,
    ids: OnceCell<unique_ids::Ids<'p>>,
    members: FxHashMap<Many, Rc<[InstanceId]>>,
    large_reads: changed_reads::LargeReads<'p>,
    levels: Levels,
    differ: Differ<'p>,
    /// By resource: instances of its block whose triggers did not fire.
    untriggered: FxHashMap<ResourceId, Rc<[InstanceId]>>,
    /// By resource: dependencies that only the state has.
    stale: FxHashMap<ResourceId, Rc<[ResourceId]>>,
}

impl<'r, 'p> Prover<'r, 'p> {
    pub fn new(
        runs: &'r Runs<'p>,
        dependencies: &'r Dependencies,
        old_values: &'r OldValues<'p>,
    ) -> Self {
        Self {
            facts: Facts::default(),
            index: runs.index,
            runs,
            dependencies,
            old_values,
            ids: OnceCell::new(),
            members: FxHashMap::default(),
            large_reads: Default::default(),
            levels: Levels::default(),
            differ: Differ::default(),
            untriggered: FxHashMap::default(),
            stale: FxHashMap::default(),
        }
    }

    /// It adds the facts that the reasons lead to, for the caller to ask about in turn.
    pub fn explain(&mut self, fact: &Fact) -> Vec<Group<'p>> {
        let mut groups = match fact.clone() {
            Fact::Replaced(id) => self.why_replaced(id),
            Fact::ReadLate(id) => self.why_read_late(id),
            Fact::Attribute(id, path) => self.why_attribute(id, path),
            Fact::Argument(id, path) => self.why_argument(id, path),
            Fact::Part(id, path) => self.why_part(id, path),
            Fact::Changed(id) => self.why_changed(id),
            Fact::ChangedSomehow(id) => self.why_changed_somehow(id, false),
            Fact::LeftUnknown(id) => self.why_changed_somehow(id, true),
            Fact::AnyOf(many) => self.why_any_of(many),
            Fact::AllOf(many) => self.why_all_of(many),
        };
        groups.retain(|group| !group.links().is_empty());
        groups.shrink_to_fit();
        groups
    }
}
