//! What the trials of one plan work with.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::trials::{Progress, Trial};
use crate::cause::difference::Differ;
use crate::cause::origin::Origins;
use crate::cause::runs::Runs;
use crate::plan::Index;
use crate::plan::revision::{Edit, EditId, Variants};

pub struct Blamer<'r, 'p> {
    pub(super) index: &'p Index<'p>,
    pub(super) runs: &'r Runs<'p>,
    pub(super) variants: &'p Variants,
    pub(super) progress: Rc<Progress<'p>>,
    pub(super) trials: Vec<Trial<'p>>,
    pub(super) differ: Differ<'p>,
    pub(super) origins: &'r mut Origins<'p>,
    pub(super) telling: Vec<EditId>,
    pub(super) settings: Vec<EditId>,
    /// The groups all of whose edits have been named as possible causes of some change.
    pub(super) named_in_full: FxHashSet<usize>,
    /// By trial: whether it has changed anything so far.
    pub(super) has_acted: Vec<bool>,
}

impl<'p> Blamer<'_, 'p> {
    pub(super) fn edits(&self) -> &'p [Edit] {
        self.index.plan.revision.as_ref().map_or(&[], |revision| &revision.edits)
    }
}
