//! A value that only copies an input gives that input's old value.

use super::Support;
use super::guesses::as_type_of;
use super::recovered::InstancePath;
use super::recovery::Recovery;
use crate::cause::origin::inputs::InputRead;
use crate::eval::language::{Data, Traced};
use crate::eval::trace::Holds;
use crate::eval::{copied_leaf, last_applied, plain_value};
use crate::plan::{InstanceId, Key, Value};

impl<'p> Recovery<'_, 'p> {
    pub(super) fn take_copies(&mut self, part @ (id, path): &InstancePath) {
        let (old, new) =
            (last_applied(self.index, *id, path), self.index.instance(*id).after().at(path));
        let mut pending = vec![(self.runs.before.argument(*id, path), old, new)];
        while let Some((given, old, new)) = pending.pop() {
            let value = plain_value(&given);
            if !self.runs.leeway(*id).fit(&value, old).differs() {
                continue;
            }
            if matches!(given.data, Data::Sequence(..)) && keeps_places(&value, old, new) {
                let items = given.entries().into_iter().flatten().enumerate();
                pending.extend(items.map(|(at, (_, item))| {
                    (item, old.get(&Key::Index(at)), new.get(&Key::Index(at)))
                }));
            } else if let Some(copied) = self.sole_copied_input(*id, &given) {
                self.add(&copied, [as_type_of(&value, old), value], part, Support::Copied);
            }
        }
    }

    /// The input that a value is a copy of, if no other setting could have picked another.
    fn sole_copied_input(&self, id: InstanceId, given: &Traced<'p>) -> Option<InputRead<'p>> {
        let leaf = copied_leaf(&given.trace)?;
        let (reads, wide) = InputRead::all(self.index, id, &given.trace, None);
        let copied = reads
            .iter()
            .find(|read| read.read.trace.identity() == leaf.identity() && !read.read.decides)?;
        let is_collection = matches!(given.data, Data::Sequence(..) | Data::Map(..));
        let is_written_out = || {
            let (within, wide) = InputRead::all(self.index, id, &given.whole(), None);
            let is_its_own =
                |read: &InputRead<'p>| read.read.decides || read.slot.key() == copied.slot.key();
            !given.whole().holds(Holds::RESOURCE)
                && wide.is_empty()
                && within.iter().all(is_its_own)
        };
        let is_sole = wide.is_empty() && !reads.iter().any(|read| self.is_rival(read, copied));
        let may_have_changed = !copied.is_downloaded && self.found.may_have_changed(copied);
        (is_sole && may_have_changed && (!is_collection || is_written_out()))
            .then(|| copied.clone())
    }
}

/// Whether each element that is `given` has its old one in the same place. A provider may reorder.
fn keeps_places(given: &Value, old: &Value, new: &Value) -> bool {
    old.as_list().zip(given.as_list()).is_some_and(|(old, now)| {
        old.len() == now.len() && (old.len() == 1 || new.has_unknown() || given.same_as(new))
    })
}
