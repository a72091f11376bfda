//! The rule that a base allows: its own text says whether an expression was edited.

use super::changed_reads::ChangedReads;
use super::group::Rule;
use super::part::ComparedValue;
use super::{Group, Prover};
use crate::cause::difference::{Reach, RunResult};
use crate::cause::fit::Fit;
use crate::cause::link::OwnChange;
use crate::eval::language::Traced;
use crate::eval::trace::Holds;

impl<'p> Prover<'_, 'p> {
    /// `None` without a base, or if the base does not account for the old value.
    pub(super) fn against_base(
        &mut self,
        part: &ComparedValue<'p>,
        given: &Traced<'p>,
    ) -> Option<Vec<Group<'p>>> {
        let [before, after] = self.runs.with_base.as_ref()?;
        if self.lacks_past(part.id) || self.index.instance(part.id).moved_from.is_some() {
            return None;
        }
        let baseline = self.baseline(part, true);
        let (old, edited) =
            (RunResult::of(&baseline.traced), RunResult::of(&before.argument(part.id, &part.path)));
        let fit = part.leeway.fit(&baseline.value, part.old);
        // A provider may have stored a hash, and an unknown is a change whatever it stored.
        let may_be_recoded =
            fit == Fit::OtherValue && part.leeway.has_provider && part.new.is_unknown();
        let is_inexact = old.trace.holds(Holds::APPROXIMATE) || !old.is_exact() || may_be_recoded;
        let unedited = after.argument(part.id, &part.path).whole();
        let reads = self.changed_reads(&[unedited, old.trace.clone()]);
        if reads.is_partial
            || reads.volatile.is_some()
            || !self.differ.unseen_edits(&old.trace).is_empty()
        {
            return None;
        }
        if !old.trace.holds(Holds::EDIT)
            && !edited.trace.holds(Holds::EDIT)
            && old.value == edited.value
        {
            return self.unedited(part, &reads, given, fit, is_inexact);
        }
        let is_edited = self.differ.reach([&old, &edited], part.leeway, &|_| true) == Reach::Yes;
        if fit != Fit::Same || !is_edited {
            return None;
        }
        let mut groups = self.accounted(part, &reads, given, &baseline)?;
        let has_other_cause = groups.iter().any(|group| group.holds().is_certain());
        groups.push(Group::proven(
            Rule::BaseSaysSo,
            part.own_edit(if has_other_cause { OwnChange::Beyond } else { OwnChange::Whole }),
        ));
        Some(groups)
    }

    /// Where it cannot be run exactly, the base is taken to have been applied.
    fn unedited(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        given: &Traced<'p>,
        fit: Fit,
        is_inexact: bool,
    ) -> Option<Vec<Group<'p>>> {
        let is_rerun = fit == Fit::Same
            && part.leeway.fit(&crate::eval::plain_value(given), part.new) != Fit::OtherValue;
        let is_open = !is_rerun && (is_inexact || fit == Fit::Same) && !reads.is_empty();
        let is_outside = given.whole().holds(Holds::ASSUMED);
        (is_open && !is_outside).then(|| self.eliminate_unedited(part, reads))
    }
}
