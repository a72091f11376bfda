//! The old values of inputs, and how well each is supported.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cause::origin::inputs::{InputRead, SlotKey};
use crate::eval::trace::Leaf;
use crate::eval::{Input, OldInputs};
use crate::plan::{InstanceId, Path, Value};

/// One value of one instance.
pub type InstancePath = (InstanceId, Path);

/// How an input changes.
#[derive(Clone, Debug)]
pub struct InputChange<'p> {
    pub leaf: Leaf<'p>,
    pub old: Value,
    pub new: Value,
    /// The value that it was recovered from.
    pub seen_in: InstancePath,
    pub support: Support,
    /// No other input in its slot is known to change.
    pub is_alone: bool,
}

/// How well an old value is supported. Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    /// Another input would do as well, or two readers give different old values.
    Contested,
    /// It gives the old result, but so may an earlier form of the expression.
    Fits,
    /// The input brings the new value. The old one may have come from somewhere else.
    Copied,
    /// The input itself changes: no one edit on the way from it would do the same.
    Confirmed,
}

#[derive(Default)]
pub struct Recovered<'p> {
    pub changes: FxHashMap<Input<'p>, InputChange<'p>>,
    /// The first of those in each slot.
    pub changed_slots: FxHashMap<SlotKey<'p>, Input<'p>>,
    pub slots: FxHashMap<Input<'p>, SlotKey<'p>>,
    pub(super) unchanged: FxHashSet<Input<'p>>,
}

impl<'p> Recovered<'p> {
    pub fn old_inputs(&self) -> Rc<OldInputs<'p>> {
        let all = self.changes.iter().map(|(input, change)| (input.clone(), change.old.clone()));
        Rc::new(all.collect())
    }

    pub fn guessed(&self) -> FxHashSet<Input<'p>> {
        let guessed = self.changes.iter().filter(|(_, change)| change.support < Support::Copied);
        guessed.map(|(input, _)| input.clone()).collect()
    }

    pub fn may_have_changed(&self, read: &InputRead<'p>) -> bool {
        read.input().is_none_or(|input| !self.unchanged.contains(&input))
    }
}
