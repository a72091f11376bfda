//! Tries old values of the inputs of an expression until it gives its old result.

use std::rc::Rc;

use itertools::Itertools;

use super::Support;
use super::guesses::{as_type_of, differing_texts, old_values};
use super::recovered::InstancePath;
use super::recovery::Recovery;
use crate::cause::fit::Fit;
use crate::cause::origin::inputs::{InputRead, Slot};
use crate::eval::language::Traced;
use crate::eval::trace::Holds;
use crate::eval::{Cutoff, Evaluator, Input, copied_leaf, last_applied, plain_value};
use crate::plan::Value;

/// Each trial runs an expression from scratch.
const MAX_TRIALS: usize = 400;
/// One input's old value may be what it takes to find another's.
const MAX_PASSES: usize = 2;

/// An input with an old value that gives the old result, and its value now.
type Fitting<'p> = (InputRead<'p>, [Value; 2]);

impl<'p> Recovery<'_, 'p> {
    pub(super) fn try_old_values(&mut self, edited: &[InstancePath]) {
        let mut restored = self.runs.given(self.found.old_inputs());
        for part in edited.iter().cycle().take(MAX_PASSES * edited.len()) {
            if self.may_try()
                && self.fit(part, &restored).differs()
                && let Some(((read, values), support)) = self.best_fitting(part, &restored)
            {
                self.add(&read, values, part, support);
                restored = self.runs.given(self.found.old_inputs());
            }
        }
    }

    fn may_try(&self) -> bool {
        Cutoff::OldValuesTried.admits(self.trials + 1, MAX_TRIALS)
    }

    fn best_fitting(
        &mut self,
        part: &InstancePath,
        restored: &Evaluator<'p>,
    ) -> Option<(Fitting<'p>, Support)> {
        let (fitting, mut untried) = self.try_each(part, &restored.argument(part.0, &part.1));
        let is_alone = fitting.iter().map(|(read, _)| read.slot.key()).all_equal();
        let (read, values) = fitting.into_iter().rev().max_by_key(|(read, _)| {
            (read.read.decides, matches!(read.slot, Slot::Variable(_)), read.read.is_named)
        })?;
        untried.retain(|other| self.is_rival(other, &read));
        // The old result stands in the sources still, so a setting more likely picks another now.
        let may_be_picked = !untried.is_empty() && !read.read.decides;
        if may_be_picked && self.is_written_beside(part, &read, &values[0]) {
            return None;
        }
        let has_no_rival = is_alone && untried.is_empty() && self.may_try();
        Some(((read, values), if has_no_rival { Support::Fits } else { Support::Contested }))
    }

    /// Also the settings that pick among values, and whose old value could not be guessed.
    fn try_each(
        &mut self,
        part: &InstancePath,
        given: &Traced<'p>,
    ) -> (Vec<Fitting<'p>>, Vec<InputRead<'p>>) {
        let old = last_applied(self.index, part.0, &part.1);
        let texts = differing_texts(old, &plain_value(given));
        let copied = copied_leaf(&given.trace).map(|leaf| leaf.identity());
        let (mut fitting, mut untried) = (Vec::new(), Vec::new());
        for read in self.open_inputs(part, given) {
            let Some((input, value)) = read.input().zip(read.value(self.index, &self.runs.after))
            else {
                continue;
            };
            let copy =
                (copied == Some(read.read.trace.identity())).then(|| as_type_of(&value, old));
            let mut guesses = copy.into_iter().chain(old_values(&value, texts.as_ref())).unique();
            match guesses.find(|guess| self.gives_old_result(part, &input, guess)) {
                Some(guess) => fitting.push((read, [guess, value])),
                None if read.read.decides && !matches!(value.unmarked(), Value::Bool(_)) => {
                    untried.push(read);
                }
                None => {}
            }
        }
        (fitting, untried)
    }

    /// Those that may have changed, and whose old value is not known yet.
    fn open_inputs(&self, part: &InstancePath, given: &Traced<'p>) -> Vec<InputRead<'p>> {
        let (reads, _) = InputRead::all(self.index, part.0, &given.whole(), None);
        let open = reads.into_iter().filter(|read| {
            !read.is_downloaded
                && !read.read.trace.holds(Holds::OLD_INPUT)
                && self.found.may_have_changed(read)
                && (!read.read.decides || read.is_switch())
        });
        open.sorted_by_key(|read| read.read.decides).unique_by(InputRead::input).collect()
    }

    fn gives_old_result(&mut self, part: &InstancePath, input: &Input<'p>, guess: &Value) -> bool {
        if !self.may_try() {
            return false;
        }
        self.trials += 1;
        let mut inputs = self.found.old_inputs();
        Rc::make_mut(&mut inputs).insert(input.clone(), guess.clone());
        self.runs.experiment(&self.runs.given(inputs), |run| self.fit(part, run)) == Some(Fit::Same)
    }

    fn is_written_beside(&self, part: &InstancePath, read: &InputRead<'p>, old: &Value) -> bool {
        let Some(text) = old.scalar_text() else { return false };
        let own = self.argument_of(part).and_then(|argument| argument.source.as_deref());
        let mut sources = read.read.route.hops().filter_map(|hop| hop.source).chain(own);
        let written =
            if old.as_str().is_some() { format!("\"{text}\"") } else { format!(" {text}") };
        let in_variable =
            |name| plain_value(&self.runs.after.variable(name)).any(&|part| part.same_as(old));
        sources.any(|source| source.text.contains(&written))
            || matches!(read.slot, Slot::Variable(name) if in_variable(name))
    }
}
