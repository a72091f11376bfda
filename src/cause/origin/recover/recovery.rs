//! A recovery under way.

use super::recovered::{InputChange, InstancePath, Recovered, Support};
use crate::cause::arguments::{changed_parts, edited_attributes, has_source, is_ignored};
use crate::cause::fit::Fit;
use crate::cause::origin::inputs::InputRead;
use crate::cause::runs::Runs;
use crate::eval::{Evaluator, Input, last_applied, plain_value};
use crate::plan::{Action, Index, InstanceId, Value};

pub struct Recovery<'r, 'p> {
    pub(super) index: &'p Index<'p>,
    pub(super) runs: &'r Runs<'p>,
    pub(super) found: Recovered<'p>,
    pub(super) in_order: Vec<Input<'p>>,
    pub(super) trials: usize,
}

impl<'p> Recovery<'_, 'p> {
    /// Whether `run` gives the part its old value.
    pub(super) fn fit(&self, (id, path): &InstancePath, run: &Evaluator<'p>) -> Fit {
        let given = plain_value(&run.argument(*id, path));
        self.runs.leeway(*id).fit(&given, last_applied(self.index, *id, path))
    }

    /// The values that the old instances do not account for.
    pub(super) fn edited_parts(&self) -> Vec<InstancePath> {
        let index = self.index;
        let is_changed = |&id: &InstanceId| {
            matches!(index.instance(id).action(), Action::Update | Action::Replace(_))
                && has_source(index, id)
        };
        let parts = (0..index.plan.instances.len()).filter(is_changed).flat_map(|id| {
            let attributes = edited_attributes(index, id, |_| false).into_iter();
            attributes.flat_map(move |path| changed_parts(index, id, path)).map(move |it| (id, it))
        });
        let gives_new = |(id, path): &InstancePath| {
            let given = plain_value(&self.runs.after.argument(*id, path));
            !self.runs.leeway(*id).fit(&given, index.instance(*id).after().at(path)).differs()
        };
        parts
            .filter(|part| self.fit(part, &self.runs.before).differs() && gives_new(part))
            .filter(|(id, path)| is_ignored(index, *id, path) != Some(true))
            .collect()
    }

    /// Whether `other` is a setting that may have picked `read` only now.
    pub(super) fn is_rival(&self, other: &InputRead<'p>, read: &InputRead<'p>) -> bool {
        other.is_switch()
            && other.slot.key() != read.slot.key()
            && self.found.may_have_changed(other)
    }

    pub(super) fn add(
        &mut self,
        read: &InputRead<'p>,
        [old, new]: [Value; 2],
        part: &InstancePath,
        support: Support,
    ) {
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
