//! Which input brings a new value, or makes an instance come or go. One that is merely read is
//! never named: where that cannot be told, the origin is the argument or the block itself.

use std::rc::Rc;

use itertools::Itertools;

use super::Origin;
use super::inputs::{InputRead, Slot};
use super::recover::{Support, differing_texts};
use super::tracker::Tracker;
use crate::cause::arguments::is_configured;
use crate::cause::fit::Fit;
use crate::cause::link::{Certainty, OriginLink};
use crate::cause::old_values::can_be_referred_to;
use crate::eval::language::{Data, Traced};
use crate::eval::trace::{Holds, Leaf, Trace};
use crate::eval::{Cutoff, Evaluator, Read, Reads, last_applied, plain_value};
use crate::plan::{InstanceId, Path, Value};

/// More changed inputs than these in one value are not tried one by one.
const MAX_TRIED: usize = 8;
/// Inputs of all values that are tried, each of which keeps an evaluator.
const MAX_TRIED_IN_ALL: usize = 64;

impl<'p> Tracker<'_, 'p> {
    pub(super) fn of_edit(&mut self, id: InstanceId, path: &Path) -> Vec<OriginLink<'p>> {
        let (index, argument) = (self.index, Origin::Argument(id, path.clone()));
        let (old, new) = (last_applied(index, id, path), index.instance(id).after().at(path));
        let is_unset =
            path.first().and_then(|key| is_configured(index, id, key.name()?)) == Some(false);
        if is_unset && !new.is_empty() || old.same_as(new) && old == new {
            return vec![
                self.link(Origin::Provider(id, path.clone()), Certainty::Likely),
                self.link(argument, Certainty::Possible),
            ];
        }
        if is_unset || index.resource_of(id).config.is_none() {
            return vec![self.link(argument, Certainty::Deduced)];
        }
        let restored = self.runs.restored.argument(id, path);
        let leeway = self.runs.leeway(id);
        let fit = |value: &Traced<'p>| leeway.fit(&plain_value(value), old);
        let (old_fit, changed) = (fit(&restored), self.inputs(id, &restored.whole(), true));
        if changed.is_empty() {
            let given = self.runs.after.argument(id, path).whole();
            let texts = differing_texts(old, new);
            let hidden = texts.as_ref().filter(|_| given.holds(Holds::HIDDEN));
            return match hidden.and_then(|texts| self.guess_variable(id, path, texts)) {
                Some(variable) => vec![variable, self.link(argument, Certainty::Possible)],
                None => self.guess(id, &given, argument, texts),
            };
        }
        let gives_old = |run: &Evaluator<'p>| fit(&run.argument(id, path)) == Fit::Same;
        let mut links = self.of_changed(changed, old_fit == Fit::Same, &gives_old, &argument);
        links.extend(old_fit.differs().then(|| self.link(argument, Certainty::Possible)));
        links
    }

    pub(super) fn of_presence(&mut self, id: InstanceId) -> Vec<OriginLink<'p>> {
        let level = self.levels.of(self.index, id);
        let block = Origin::Block(id, level.clone());
        let has_block = can_be_referred_to(self.index.instance(id));
        let values = [&self.runs.restored, &self.runs.after]
            .map(|run| level.repetition(run).filter(|_| has_block));
        let [Some(restored), Some(given)] = values else {
            return vec![self.link(block, Certainty::Deduced)];
        };
        let is_there = level.is_given_by(&given);
        let gives_old = |run: &Evaluator<'p>| {
            let was_there = level.repetition(run).and_then(|value| level.is_given_by(&value));
            was_there.zip(is_there).is_some_and(|(was, is)| was != is)
        };
        if gives_old(&self.runs.restored) {
            let changed = self.inputs(id, &restored.deciding(), true);
            if !changed.is_empty() {
                return self.of_changed(changed, true, &gives_old, &block);
            }
        }
        // A block whose instances are all new may be new itself, whatever it reads.
        if self.levels.has_siblings(self.index, id, &level)
            || matches!(given.data, Data::Bool(false))
        {
            return self.guess(id, &given.deciding(), block, None);
        }
        vec![self.link(block, Certainty::Deduced)]
    }

    /// The inputs in a trace, or only those that have been given their old values.
    pub(super) fn inputs(
        &mut self,
        id: InstanceId,
        trace: &Trace<'p>,
        only_changed: bool,
    ) -> Vec<InputRead<'p>> {
        let (index, wanted) = (self.index, only_changed.then_some(Holds::OLD_INPUT));
        let (mut reads, wide) = InputRead::all(index, id, trace, wanted);
        for outer in wide {
            let (_, inner) =
                self.memory.large.entry((outer.trace.identity(), only_changed)).or_insert_with(
                    || {
                        let all = Reads::beneath(&outer, wanted)
                            .into_iter()
                            .filter_map(|read| InputRead::of(index, id, read));
                        let distinct = all.unique_by(|it| it.slot.key()).take(MAX_TRIED + 1);
                        (outer.trace.clone(), distinct.map(|it| it.read).collect())
                    },
                );
            if inner.len() > MAX_TRIED {
                Cutoff::InputsTried.note(MAX_TRIED);
            }
            let routed = |read: &Read<'p>| Read {
                route: read.route.then(&outer.route),
                decides: read.decides || outer.decides,
                ..read.clone()
            };
            reads.extend(inner.iter().filter_map(|read| InputRead::of(index, id, routed(read))));
        }
        reads
    }

    /// Inputs that are known to change. `is_accounted`: their old values give the old result.
    fn of_changed(
        &mut self,
        changed: Vec<InputRead<'p>>,
        is_accounted: bool,
        gives_old: &dyn Fn(&Evaluator<'p>) -> bool,
        in_place: &Origin<'p>,
    ) -> Vec<OriginLink<'p>> {
        let mut slots = changed.into_iter().unique_by(|read| read.slot.key()).collect_vec();
        let mut is_tried = slots.len() == 1;
        if is_accounted && slots.len() > 1 && Cutoff::InputsTried.admits(slots.len(), MAX_TRIED) {
            let is_needed = slots.iter().map(|read| self.is_needed(read, gives_old)).collect_vec();
            is_tried = is_needed.iter().all(Option::is_some) && is_needed.contains(&Some(true));
            let mut is_needed = is_needed.into_iter();
            slots.retain(|_| !is_tried || is_needed.next() == Some(Some(true)));
        }
        let link = |read: &InputRead<'p>| {
            let is_sure = read
                .input()
                .and_then(|input| self.recovered.changes.get(&input))
                .is_some_and(|it| it.support >= Support::Copied);
            self.link_to(
                read,
                if is_sure && is_accounted && is_tried {
                    Certainty::Deduced
                } else {
                    Certainty::Likely
                },
                in_place,
            )
        };
        slots.iter().map(link).collect()
    }

    /// Whether the old result needs this slot's old value. `None` once the experiments are used up.
    fn is_needed(
        &mut self,
        read: &InputRead<'p>,
        gives_old: &dyn Fn(&Evaluator<'p>) -> bool,
    ) -> Option<bool> {
        let (runs, key) = (self.runs, read.slot.key());
        if !Cutoff::InputsTried.admits(self.memory.all_old_but.len(), MAX_TRIED_IN_ALL) {
            return None;
        }
        let slots = &self.recovered.slots;
        let run = self.memory.all_old_but.entry(key).or_insert_with_key(|key| {
            let others = runs.old_inputs.iter().filter(|(input, _)| slots.get(*input) != Some(key));
            runs.given(Rc::new(others.map(|(input, old)| (input.clone(), old.clone())).collect()))
        });
        runs.experiment(run, |run| !gives_old(run))
    }

    /// The arguments of a data source that are not written in place, and read no sensitive variable.
    fn asked_of(&self, id: InstanceId) -> Vec<&'p str> {
        let names = self
            .index
            .resource_of(id)
            .config
            .into_iter()
            .flat_map(|config| config.arguments.keys());
        let is_telling = |name: &&str| {
            let reads = Reads::of(&self.runs.after.argument(id, &[(*name).into()]).whole(), None);
            let is_written = |read: &Read| {
                matches!(read.leaf(), Leaf::Literal(_)) && read.route.hops().next().is_none()
            };
            // Older states do not mark what a data source is given.
            let is_secret = |read: &Read| matches!(read.leaf(), Leaf::Variable(name, _) if matches!(self.index.plan.variables.get(*name), Some(Value::Sensitive(_))));
            !reads.leaves.iter().all(is_written)
                && !reads.leaves.iter().any(is_secret)
                && reads.wide.is_empty()
        };
        names.map(|name| name.as_str()).filter(is_telling).collect()
    }

    pub(super) fn link_to(
        &mut self,
        read: &InputRead<'p>,
        certainty: Certainty,
        in_place: &Origin<'p>,
    ) -> OriginLink<'p> {
        let origin = match read.slot {
            Slot::InPlace => in_place.clone(),
            Slot::Data(id) => Origin::Data(id, self.asked_of(id)),
            _ => {
                let key = read.slot.key();
                let first = self.recovered.changed_slots.get(&key);
                let change = first.and_then(|input| self.recovered.changes.get(input));
                let change = change.or(self.memory.copied.get(&key));
                Origin::Input(read.slot.clone(), change.cloned().map(Box::new))
            }
        };
        OriginLink { route: read.read.route.clone(), ..self.link(origin, certainty) }
    }
}
