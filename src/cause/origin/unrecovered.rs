//! The best guess at the input behind a value, where no old value accounts for its change.

use itertools::Itertools;

use super::inputs::{InputRead, Slot};
use super::tracker::Tracker;
use super::{InputChange, Origin, Support};
use crate::cause::arguments::has_source;
use crate::cause::link::{Certainty, OriginLink};
use crate::cause::old_values::{differing_words, has_part};
use crate::eval::trace::{Holds, Leaf, Trace};
use crate::eval::{Input, last_applied};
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
        for read in reads.iter().filter(|read| !new.is_empty() && is_copied(read)) {
            let first = self.memory.copied.entry(read.slot.key()).or_insert_with(|| InputChange {
                leaf: read.read.leaf().clone(),
                old: last_applied(self.index, id, path).clone(),
                new: new.clone(),
                seen_in: (id, path.clone()),
                support: Support::Fits,
                is_alone: true,
            });
            first.is_alone &= Input::at(&first.leaf) == read.input();
        }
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
        let (in_place_reads, named): (Vec<_>, Vec<_>) =
            reads.iter().partition(|read| matches!(read.slot, Slot::InPlace));
        let is_whole = !trace.holds(Holds::HIDDEN);
        if named.is_empty() {
            let is_sure = is_whole || !has_source(self.index, id);
            let certainty = if is_sure { Certainty::Deduced } else { Certainty::Likely };
            return vec![self.link(in_place, certainty)];
        }
        let slots = |test: &dyn Fn(&InputRead<'p>) -> bool| {
            let passing = named.iter().copied().filter(|read| test(read));
            passing.unique_by(|read| read.slot.key()).collect_vec()
        };
        let is_picked = has_source(self.index, id)
            && reads.iter().filter(|read| !read.read.decides).count() == 1;
        let is_all_there_is = is_whole && in_place_reads.iter().all(|read| self.only_joins(read));
        let signs = [
            slots(&|read| is_picked && read.is_switch()),
            slots(&|read| texts.as_ref().is_some_and(|texts| self.brings_new_words(read, texts))),
            slots(&|_| is_all_there_is),
        ];
        let guesses = Some(slots(&|read| self.is_known_to_change(read)))
            .filter(|known| !known.is_empty())
            .or(signs.into_iter().find(|slots| slots.len() == 1));
        match guesses {
            Some(reads) => {
                reads.iter().map(|read| self.link_to(read, Certainty::Likely, &in_place)).collect()
            }
            None => vec![self.link(in_place, Certainty::Likely)],
        }
    }

    /// Behind a local that the plan does not show: the one variable whose value a text gains.
    pub(super) fn guess_variable(
        &mut self,
        id: InstanceId,
        path: &Path,
        [old, new]: &[String; 2],
    ) -> Option<OriginLink<'p>> {
        let (gone, come) = differing_words(old, new);
        let is_gained =
            |(_, value): &(&String, &Value)| matches!(value, Value::String(text) if text == come);
        let (name, _) = self.index.plan.variables.iter().filter(is_gained).exactly_one().ok()?;
        let change = InputChange {
            leaf: Leaf::Variable(name, Path::new()),
            old: gone.into(),
            new: come.into(),
            seen_in: (id, path.clone()),
            support: Support::Fits,
            is_alone: true,
        };
        let origin = Origin::Input(Slot::Variable(name), Some(Box::new(change)));
        (!gone.is_empty() && has_part(new, come)).then(|| self.link(origin, Certainty::Likely))
    }

    fn is_known_to_change(&self, read: &InputRead<'p>) -> bool {
        let key = read.slot.key();
        self.recovered.changed_slots.contains_key(&key) || self.memory.copied.contains_key(&key)
    }

    /// Whether a literal only picks a value, or stands between two.
    fn only_joins(&self, read: &InputRead<'p>) -> bool {
        let value = read.value(self.index, &self.runs.after);
        let text = value.as_ref().and_then(Value::as_str);
        read.read.decides || text.is_some_and(|text| !text.contains(char::is_alphanumeric))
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
