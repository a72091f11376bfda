//! The best guess at the input behind a value, where no old value accounts for its change.

use itertools::Itertools;

use super::inputs::{InputRead, Slot};
use super::{Origin, OriginLink, Tracker};
use crate::cause::edits::has_source;
use crate::cause::link::Certainty;
use crate::cause::old_values::differing_words;
use crate::eval::trace::{Holds, Leaf, Trace};
use crate::plan::{InstanceId, Path, Value};

impl<'p> Tracker<'_, 'p> {
    /// Without sources: notes the inputs that the argument names, and whose value is its new one.
    pub(super) fn note_copy(&mut self, id: InstanceId, path: &Path) {
        if self.index.resource_of(id).config.is_none() || has_source(self.index, id) {
            return;
        }
        let (new, trace) =
            (self.index.instance(id).after().at(path), self.runs.after.argument(id, path).whole());
        let is_copied = |read: &InputRead<'p>| match read.read.leaf() {
            Leaf::Variable(name, at) => {
                self.index.plan.variables.get(*name).is_some_and(|all| all.at(at).same_as(new))
            }
            _ => read.value(self.index, &self.runs.after).is_some_and(|value| value.same_as(new)),
        };
        let (reads, _) = InputRead::all(self.index, id, &trace, None);
        self.memory.copied.extend(
            reads
                .iter()
                .filter(|read| !new.is_empty() && is_copied(read))
                .map(|read| read.slot.key()),
        );
    }

    /// No old value accounts for it. `texts` are the first that differ in the result.
    pub(super) fn guess(
        &mut self,
        id: InstanceId,
        trace: &Trace<'p>,
        in_place: Origin<'p>,
        texts: Option<[String; 2]>,
    ) -> Vec<OriginLink<'p>> {
        let mut reads = self.inputs(id, trace, false);
        reads.retain(|read| !read.is_downloaded && self.recovered.may_have_changed(read));
        let is_in_place = |read: &&InputRead| matches!(read.slot, Slot::InPlace);
        let named = reads.iter().filter(|read| !is_in_place(read)).collect_vec();
        if named.is_empty() {
            let is_sure = !trace.holds(Holds::HIDDEN) || !has_source(self.index, id);
            return vec![
                self.link(in_place, if is_sure { Certainty::Deduced } else { Certainty::Likely }),
            ];
        }
        let is_known_to_change = |read: &&InputRead<'p>| {
            let key = read.slot.key();
            self.recovered.changed_slots.contains_key(&key) || self.memory.copied.contains(&key)
        };
        let brings_new_words = |read: &&InputRead<'p>| {
            texts.as_ref().is_some_and(|texts| self.brings_new_words(read, texts))
        };
        let switches = named.iter().copied().filter(|read| read.is_switch()).collect_vec();
        let is_picked = !switches.is_empty()
            && has_source(self.index, id)
            && reads.iter().filter(|it| !it.read.decides).count() == 1;
        let is_all_there_is = !trace.holds(Holds::HIDDEN)
            && !reads.iter().filter(is_in_place).any(|read| !read.read.decides);
        let signs = [
            named.iter().copied().filter(is_known_to_change).collect_vec(),
            if is_picked { switches } else { Vec::new() },
            named.iter().copied().filter(brings_new_words).collect(),
            if is_all_there_is { named.clone() } else { Vec::new() },
        ];
        let slots = signs
            .into_iter()
            .map(|reads| reads.into_iter().unique_by(|read| read.slot.key()).collect_vec());
        match slots
            .enumerate()
            .find(|(rank, slots)| slots.len() == 1 || *rank == 0 && !slots.is_empty())
        {
            Some((_, slots)) => slots
                .into_iter()
                .map(|read| self.link_to(read, Certainty::Likely, &in_place))
                .collect(),
            None => vec![self.link(in_place, Certainty::Likely)],
        }
    }

    /// Whether it holds the words that a result gains, and the old result does not hold it.
    fn brings_new_words(&self, read: &InputRead<'p>, [old, new]: &[String; 2]) -> bool {
        let (_, come) = differing_words(old, new);
        let text = match (read.read.leaf(), read.value(self.index, &self.runs.after)) {
            (Leaf::File(..), None) => Some(Value::from(new.as_str())),
            (_, value) => value,
        };
        let Some(text) = text.as_ref().and_then(Value::scalar_text).filter(|text| !text.is_empty())
        else {
            return false;
        };
        let is_file = matches!(read.slot, Slot::File(_));
        !read.read.decides
            && !old.contains(text)
            && new.contains(text)
            && (is_file || text.contains(come) || come.contains(text))
    }
}
