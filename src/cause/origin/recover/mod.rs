//! Recovers the old values of inputs, which no plan has, from the old values of what they feed.
//!
//! A plain copy gives its input's old value. Otherwise old values are tried until the expression
//! gives its old result. Any value that another expression contradicts is dropped again.

mod checks;
mod copies;
mod guesses;
mod trials;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use guesses::differing_texts;

use super::inputs::{InputRead, SlotKey};
use crate::cause::edits::{changed_parts, edited_attributes, has_source, is_ignored};
use crate::cause::fit::Fit;
use crate::cause::runs::Runs;
use crate::eval::trace::Leaf;
use crate::eval::{Evaluator, Input, OldInputs, last_applied, plain_value};
use crate::plan::{Action, Index, InstanceId, Path, Value};

/// One value of one instance.
type Part = (InstanceId, Path);

/// How an input changes.
#[derive(Clone, Debug)]
pub struct InputChange<'p> {
    pub leaf: Leaf<'p>,
    pub old: Value,
    pub new: Value,
    /// The value that it was recovered from.
    pub seen_in: Part,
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
    unchanged: FxHashSet<Input<'p>>,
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

struct Recovery<'r, 'p> {
    index: &'p Index<'p>,
    runs: &'r Runs<'p>,
    found: Recovered<'p>,
    in_order: Vec<Input<'p>>,
    trials: usize,
}

pub fn recover<'p>(runs: &Runs<'p>) -> Recovered<'p> {
    let (index, found) = (runs.index, Recovered::default());
    if index.plan.sources.is_none() || runs.revised.is_some() {
        return found;
    }
    let mut recovery = Recovery { index, runs, found, in_order: Vec::new(), trials: 0 };
    let edited = recovery.edited_parts();
    if edited.is_empty() && !(0..index.plan.instances.len()).any(|id| index.comes_or_goes(id)) {
        return recovery.found;
    }
    let unedited = recovery.note_unchanged();
    edited.iter().for_each(|part| recovery.take_copies(part));
    recovery.try_old_values(&edited);
    recovery.drop_contradicted(&unedited);
    recovery.confirm(&edited);
    let Recovery { mut found, mut in_order, .. } = recovery;
    in_order.retain(|input| found.changes.contains_key(input));
    for input in in_order {
        let first = found.changed_slots.entry(found.slots[&input].clone()).or_insert(input.clone());
        found.changes.entry(first.clone()).and_modify(|change| change.is_alone = *first == input);
    }
    found
}

impl<'p> Recovery<'_, 'p> {
    /// Whether `run` gives the part its old value.
    fn fit(&self, (id, path): &Part, run: &Evaluator<'p>) -> Fit {
        let given = plain_value(&run.argument(*id, path));
        self.runs.leeway(*id).fit(&given, last_applied(self.index, *id, path))
    }

    /// The values that the old instances do not account for.
    fn edited_parts(&self) -> Vec<Part> {
        let index = self.index;
        let is_changed = |&id: &InstanceId| {
            matches!(index.instance(id).action(), Action::Update | Action::Replace(_))
                && has_source(index, id)
        };
        let parts = (0..index.plan.instances.len()).filter(is_changed).flat_map(|id| {
            let attributes = edited_attributes(index, id, |_| false).into_iter();
            attributes.flat_map(move |path| changed_parts(index, id, path)).map(move |it| (id, it))
        });
        let gives_new = |(id, path): &Part| {
            let given = plain_value(&self.runs.after.argument(*id, path));
            !self.runs.leeway(*id).fit(&given, index.instance(*id).after().at(path)).differs()
        };
        parts
            .filter(|part| self.fit(part, &self.runs.before).differs() && gives_new(part))
            .filter(|(id, path)| is_ignored(index, *id, path) != Some(true))
            .collect()
    }

    /// Whether `other` is a setting that may have picked `read` only now.
    fn is_rival(&self, other: &InputRead<'p>, read: &InputRead<'p>) -> bool {
        other.is_switch()
            && other.slot.key() != read.slot.key()
            && self.found.may_have_changed(other)
    }

    fn add(&mut self, read: &InputRead<'p>, [old, new]: [Value; 2], part: &Part, support: Support) {
        let is_shown = !old.has_withheld();
        let Some(input) = read.input().filter(|_| is_shown) else { return };
        if let Some(known) = self.found.changes.get_mut(&input) {
            if !known.old.same_as(&old) {
                known.support = Support::Contested;
            }
            return;
        }
        let (leaf, seen_in) = (read.read.leaf().clone(), part.clone());
        self.found.changes.insert(
            input.clone(),
            InputChange { leaf, old, new, seen_in, support, is_alone: true },
        );
        self.found.slots.insert(input.clone(), read.slot.key());
        self.in_order.push(input);
    }
}
