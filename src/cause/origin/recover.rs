//! Recovers the old values of inputs, which no plan has, from the old values of what they feed.
//!
//! A plain copy gives its input's old value. Otherwise old values are tried until the expression
//! gives its old result. Any value that another expression contradicts is dropped again.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::guesses::{differing_texts, old_values};
use super::inputs::{InputRead, Slot};
use crate::cause::edits::{changed_parts, edited_attributes, has_source, overlap};
use crate::cause::fit::Fit;
use crate::cause::runs::Runs;
use crate::eval::language::{Data, Traced};
use crate::eval::trace::{Holds, Leaf};
use crate::eval::{Evaluator, Input, OldInputs, copied_leaf, last_applied, plain_value};
use crate::plan::{Action, Index, InstanceId, Key, Mode, Path, Value};

/// Each trial runs an expression from scratch.
const MAX_TRIALS: usize = 400;
/// The instances of one resource that are searched for inputs that did not change.
const MAX_WITNESSES: usize = 2;

/// How an input changes.
#[derive(Clone, Debug)]
pub struct InputChange<'p> {
    pub leaf: Leaf<'p>,
    pub old: Value,
    pub new: Value,
    /// The value that it was recovered from.
    pub seen_in: (InstanceId, Path),
    /// No other input would account for that value.
    pub is_sure: bool,
}

#[derive(Default)]
pub struct Recovered<'p> {
    pub changes: FxHashMap<Input<'p>, InputChange<'p>>,
    /// The slots that hold any of those.
    pub changed_slots: FxHashMap<super::inputs::SlotKey<'p>, Input<'p>>,
    pub slots: FxHashMap<Input<'p>, super::inputs::SlotKey<'p>>,
    pub unchanged: FxHashSet<Input<'p>>,
}

impl<'p> Recovered<'p> {
    pub fn old_inputs(&self) -> Rc<OldInputs<'p>> {
        Rc::new(
            self.changes
                .iter()
                .map(|(input, change)| (input.clone(), change.old.clone()))
                .collect(),
        )
    }

    pub fn may_have_changed(&self, read: &InputRead<'p>) -> bool {
        read.input().is_none_or(|input| !self.unchanged.contains(&input))
    }
}

type Part = (InstanceId, Path);

struct Recovery<'r, 'p> {
    index: &'p Index<'p>,
    runs: &'r Runs<'p>,
    found: Recovered<'p>,
    slots: Vec<(Slot<'p>, Input<'p>)>,
    trials_left: usize,
}

pub fn recover<'p>(runs: &Runs<'p>) -> Recovered<'p> {
    let index = runs.index;
    let mut recovery = Recovery {
        index,
        runs,
        found: Recovered::default(),
        slots: Vec::new(),
        trials_left: MAX_TRIALS,
    };
    let edited = if index.plan.sources.is_some() { recovery.edited_parts() } else { Vec::new() };
    let witnesses = if edited.is_empty()
        && !index
            .plan
            .instances
            .iter()
            .any(|it| matches!(it.action(), Action::Create | Action::Delete))
    {
        Vec::new()
    } else {
        recovery.note_unchanged()
    };
    edited.iter().for_each(|part| recovery.take_copies(part));
    // One input's old value may be what it takes to find another's.
    for _ in 0..2 {
        let mut restored = runs.given(recovery.found.old_inputs());
        for part in &edited {
            if recovery.trials_left > 0 && recovery.try_old_values(part, &restored) {
                restored = runs.given(recovery.found.old_inputs());
            }
        }
    }
    recovery.drop_contradicted(&witnesses);
    let Recovery { mut found, slots, .. } = recovery;
    found.slots = slots.iter().map(|(slot, input)| (input.clone(), slot.key())).collect();
    let kept = slots.into_iter().rev().filter(|(_, input)| found.changes.contains_key(input));
    found.changed_slots = kept.map(|(slot, input)| (slot.key(), input)).collect();
    found
}

impl<'p> Recovery<'_, 'p> {
    fn fit(&self, (id, path): &Part, run: &Evaluator<'p>) -> Fit {
        self.runs
            .leeway(*id)
            .fit(&plain_value(&run.argument(*id, path)), last_applied(self.index, *id, path))
    }

    /// The values that the old instances do not account for.
    fn edited_parts(&self) -> Vec<Part> {
        let index = self.index;
        let is_changed = |&id: &InstanceId| {
            matches!(index.instance(id).action(), Action::Update | Action::Replace(_))
        };
        let ids =
            (0..index.plan.instances.len()).filter(|id| is_changed(id) && has_source(index, *id));
        let parts = ids.flat_map(|id| {
            let parts = edited_attributes(index, id, |_| false)
                .into_iter()
                .flat_map(move |path| changed_parts(index, id, path));
            parts.map(move |path| (id, path))
        });
        let gives_new = |(id, path): &Part| {
            let given = plain_value(&self.runs.after.argument(*id, path));
            !self.runs.leeway(*id).fit(&given, index.instance(*id).after().at(path)).differs()
        };
        let is_ignored =
            |(id, path): &Part| crate::cause::edits::is_ignored(index, *id, path) == Some(true);
        parts
            .filter(|part| {
                self.fit(part, &self.runs.before).differs() && gives_new(part) && !is_ignored(part)
            })
            .collect()
    }

    /// An input that shows in a value that it still gives has not changed. Returns those values.
    fn note_unchanged(&mut self) -> Vec<Part> {
        let (index, mut witnesses) = (self.index, Vec::new());
        for resource in index.resources.iter().filter(|resource| resource.mode == Mode::Managed) {
            let Some((config, lifecycle)) =
                resource.config.and_then(|it| Some((it, it.lifecycle.as_ref()?)))
            else {
                continue;
            };
            let stays = |id: &&InstanceId| {
                matches!(
                    index.instance(**id).action(),
                    Action::NoOp | Action::Update | Action::Replace(_)
                )
            };
            let given =
                config.arguments.iter().filter(|(_, argument)| !argument.expr.is_constant());
            for (&id, (name, _)) in
                resource.instances.iter().filter(stays).take(MAX_WITNESSES).cartesian_product(given)
            {
                let path = vec![Key::Name(name.clone())];
                let members = last_applied(index, id, &path)
                    .as_object()
                    .map(|all| all.iter().map(|(name, _)| [&path[..], &[name.into()]].concat()));
                let parts = members
                    .map_or_else(|| vec![path.clone()], Vec::from_iter)
                    .into_iter()
                    .map(|path| (id, path));
                let is_ignored = |(_, path): &Part| {
                    lifecycle.ignored.iter().any(|ignored| overlap(ignored, path))
                };
                witnesses.extend(parts.filter(|part| !is_ignored(part) && self.note_shown(part)));
            }
        }
        witnesses
    }

    fn note_shown(&mut self, part @ (id, path): &Part) -> bool {
        let old = last_applied(self.index, *id, path);
        if old.is_empty() || self.fit(part, &self.runs.before) != Fit::Same {
            return false;
        }
        let (reads, _) =
            InputRead::all(self.index, *id, &self.runs.before.argument(*id, path).whole(), None);
        for read in reads.iter().filter(|read| {
            !read.read.decides && !read.is_downloaded && !matches!(read.slot, Slot::InPlace)
        }) {
            let Some(value) = read.value(self.index, &self.runs.after) else { continue };
            let shows = |part: &Value| {
                part.scalar_text().zip(value.scalar_text()).is_some_and(|(whole, text)| {
                    whole == text || crate::cause::old_values::has_part(whole, text)
                })
            };
            self.found.unchanged.extend(read.input().filter(|_| old.any(&shows)));
        }
        true
    }

    fn take_copies(&mut self, part @ (id, path): &Part) {
        let new = self.index.instance(*id).after().at(path);
        let mut pending =
            vec![(self.runs.before.argument(*id, path), last_applied(self.index, *id, path), new)];
        while let Some((given, old, new)) = pending.pop() {
            let value = plain_value(&given);
            if !self.runs.leeway(*id).fit(&value, old).differs() {
                continue;
            }
            let is_in_order = matches!(given.data, Data::Sequence(..))
                && old
                    .as_list()
                    .zip(value.as_list())
                    .is_some_and(|(old, now)| old.len() == now.len())
                && (new.has_unknown()
                    || value.same_as(new)
                    || old.as_list().is_some_and(|all| all.len() == 1));
            if is_in_order {
                let items = given.entries().into_iter().flatten().enumerate();
                pending.extend(items.map(|(at, (_, item))| {
                    (item, old.get(&Key::Index(at)), new.get(&Key::Index(at)))
                }));
            } else if let Some(copied) = self.sole_copied_input(*id, &given) {
                self.add(&copied, as_type_of(&value, old), value, part, true);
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
        (is_sole
            && !copied.is_downloaded
            && self.found.may_have_changed(copied)
            && (!is_collection || is_written_out()))
        .then(|| copied.clone())
    }

    fn is_rival(&self, other: &InputRead<'p>, read: &InputRead<'p>) -> bool {
        other.is_switch()
            && other.slot.key() != read.slot.key()
            && self.found.may_have_changed(other)
    }

    /// Returns whether it found one.
    fn try_old_values(&mut self, part @ (id, path): &Part, restored: &Evaluator<'p>) -> bool {
        if !self.fit(part, restored).differs() {
            return false;
        }
        let (given, old) = (restored.argument(*id, path), last_applied(self.index, *id, path));
        let now = plain_value(&given);
        let texts = differing_texts(old, &now);
        let (reads, _) = InputRead::all(self.index, *id, &given.whole(), None);
        let is_open = |read: &&InputRead<'p>| {
            let is_recovered = read.read.trace.holds(Holds::OLD_INPUT);
            !read.is_downloaded
                && !is_recovered
                && self.found.may_have_changed(read)
                && (!read.read.decides || read.is_switch())
        };
        let open = reads
            .iter()
            .filter(is_open)
            .sorted_by_key(|read| read.read.decides)
            .unique_by(|read| read.input())
            .collect_vec();
        let copied = copied_leaf(&given.trace).map(|leaf| leaf.identity());
        let (mut fitting, mut untried) = (Vec::new(), Vec::new());
        for read in open {
            let Some((input, value)) = read.input().zip(read.value(self.index, &self.runs.after))
            else {
                continue;
            };
            let mut guesses = old_values(&value, texts.as_ref());
            guesses.splice(
                ..0,
                (copied == Some(read.read.trace.identity())).then(|| as_type_of(&value, old)),
            );
            match guesses
                .into_iter()
                .unique()
                .find(|guess| self.gives_old_result(part, &input, guess))
            {
                Some(guess) => fitting.push((read, guess, value)),
                None if read.read.decides && !matches!(value.unmarked(), Value::Bool(_)) => {
                    untried.push(read)
                }
                None => {}
            }
        }
        let weight = |(read, ..): &&(&InputRead, Value, Value)| {
            (read.read.decides, matches!(read.slot, Slot::Variable(_)), read.read.is_named)
        };
        let Some((read, old_value, value)) = fitting.iter().rev().max_by_key(weight) else {
            return false;
        };
        untried.retain(|other| self.is_rival(other, read));
        // The old result stands in the sources still, so a setting more likely picks another now.
        if !untried.is_empty()
            && !read.read.decides
            && self.is_written_beside(part, read, old_value)
        {
            return false;
        }
        let is_sure = untried.is_empty()
            && self.trials_left > 0
            && fitting.iter().map(|(read, ..)| read.slot.key()).all_equal();
        self.add(read, old_value.clone(), value.clone(), part, is_sure);
        true
    }

    fn gives_old_result(&mut self, part: &Part, input: &Input<'p>, guess: &Value) -> bool {
        let Some(left) = self.trials_left.checked_sub(1) else { return false };
        self.trials_left = left;
        let mut inputs = self.found.old_inputs();
        Rc::make_mut(&mut inputs).insert(input.clone(), guess.clone());
        self.runs.experiment(&self.runs.given(inputs), |run| self.fit(part, run)) == Some(Fit::Same)
    }

    fn is_written_beside(&self, (id, path): &Part, read: &InputRead<'p>, old: &Value) -> bool {
        let Some(text) = old.scalar_text() else { return false };
        let argument = self
            .index
            .resource_of(*id)
            .config
            .and_then(|config| config.arguments.get(path[0].name()?));
        let sources = read
            .read
            .route
            .hops()
            .filter_map(|hop| hop.source)
            .chain(argument.and_then(|it| it.source.as_deref()));
        let written =
            if old.as_str().is_some() { format!("\"{text}\"") } else { format!(" {text}") };
        let in_variable =
            |name| plain_value(&self.runs.after.variable(name)).any(&|part| part.same_as(old));
        sources.into_iter().any(|source| source.text.contains(&written))
            || matches!(read.slot, Slot::Variable(name) if in_variable(name))
    }

    fn add(&mut self, read: &InputRead<'p>, old: Value, new: Value, part: &Part, is_sure: bool) {
        let Some(input) =
            read.input().filter(|_| !old.any(&|part| matches!(part, Value::Withheld(_))))
        else {
            return;
        };
        let change = InputChange {
            leaf: read.read.leaf().clone(),
            old: old.clone(),
            new,
            seen_in: part.clone(),
            is_sure,
        };
        let known = self.found.changes.entry(input.clone()).or_insert(change);
        known.is_sure &= known.old.same_as(&old);
        self.slots.push((read.slot.clone(), input));
    }

    fn drop_contradicted(&mut self, witnesses: &[Part]) {
        let restored = self.runs.given(self.found.old_inputs());
        for part @ (id, path) in witnesses.iter().filter(|_| !self.slots.is_empty()) {
            let trace = restored.argument(*id, path).whole();
            if trace.holds(Holds::OLD_INPUT) && self.fit(part, &restored).differs() {
                let (reads, _) = InputRead::all(self.index, *id, &trace, Some(Holds::OLD_INPUT));
                for input in reads.iter().filter_map(InputRead::input) {
                    self.found.changes.remove(&input);
                    self.found.unchanged.insert(input);
                }
            }
        }
    }
}

/// A provider may have made a string of a number, or the reverse.
fn as_type_of(model: &Value, value: &Value) -> Value {
    match (model.unmarked(), value.scalar_text()) {
        (Value::String(_), Some(text)) => text.into(),
        (Value::Number(_), Some(text)) if text.parse::<f64>().is_ok() => Value::Number(text.into()),
        (Value::Bool(_), Some(text @ ("true" | "false"))) => Value::Bool(text == "true"),
        _ => value.unmarked().clone(),
    }
}
