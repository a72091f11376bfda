//! What the rules work with, and what they remember.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::changed_reads::LargeReads;
use super::ids::Ids;
use crate::cause::difference::Differ;
use crate::cause::level::Levels;
use crate::cause::link::{Facts, Many};
use crate::cause::old_values::OldValues;
use crate::cause::runs::Runs;
use crate::graph::Dependencies;
use crate::plan::{Index, InstanceId, ResourceId};

pub struct Prover<'r, 'p> {
    pub facts: Facts,
    pub(super) index: &'p Index<'p>,
    pub(super) runs: &'r Runs<'p>,
    pub(super) dependencies: &'r Dependencies,
    pub(super) old_values: &'r OldValues<'p>,
    pub(super) ids: OnceCell<Ids<'p>>,
    pub(super) members: FxHashMap<Many, Rc<[InstanceId]>>,
    pub(super) large_reads: LargeReads<'p>,
    pub(super) levels: Levels,
    pub(super) differ: Differ<'p>,
    /// By resource: instances of its block whose triggers did not fire.
    pub(super) untriggered: FxHashMap<ResourceId, Rc<[InstanceId]>>,
    /// By resource: dependencies that only the state has.
    pub(super) stale: FxHashMap<ResourceId, Rc<[ResourceId]>>,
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
}
