//! Reruns of an expression that reads what has no old value: a late read, or a new instance.

use itertools::Itertools;

use super::changed_reads::{ChangedRead, ChangedReads};
use super::group::Rule;
use super::part::ComparedValue;
use super::rerun::Baseline;
use super::{Group, Prover};
use crate::cause::changing::Changing;
use crate::cause::link::{Link, OwnChange};
use crate::cause::runs::GAP;
use crate::eval::trace::Extent;
use crate::eval::{UNCOMPUTED, plain_value};

impl<'p> Prover<'_, 'p> {
    /// The missing old values are taken to fit, so each
    /// counts that alone leaves the result unknown.
    pub(super) fn without_past(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        baseline: &Baseline<'p>,
    ) -> Option<Vec<Group<'p>>> {
        if baseline.value.has_unknown() || !reads.are_few(reads.listed.len()) {
            return None;
        }
        let is_late_read = self.lacks_past(part.id);
        let leaves_unknown = |read: &&ChangedRead<'p>| {
            (is_late_read || self.lacks_past(read.instance))
                && (read.new_value(self.index).has_unknown() || read.extent == Extent::Shape)
                && self
                    .with_only(part, read.instance, baseline)
                    .is_some_and(|result| result.has_unknown())
        };
        let (proven, others): (Vec<_>, Vec<_>) = reads.listed.iter().partition(leaves_unknown);
        if proven.is_empty() {
            return None;
        }
        let mut link = |read| self.link_to_read(part, read, Changing::ToUnknown);
        let mut groups = proven
            .into_iter()
            .map(|read| Group::proven(Rule::UnknownWithoutPast, link(read)))
            .collect_vec();
        if !is_late_read {
            let mut possible: Vec<Link> = others.into_iter().map(link).collect();
            possible.extend(self.edit_around_gaps(part));
            groups.push(Group::maybe(possible));
        }
        Some(groups)
    }

    /// The own edit that is possible if the text around the missing values cannot be checked, and
    /// likely if it is not what it was.
    fn edit_around_gaps(&self, part: &ComparedValue<'p>) -> Option<Link<'p>> {
        let pattern = plain_value(&self.runs.with_gaps.argument(part.id, &part.path));
        let own = part.own_edit(OwnChange::Beyond);
        let Some((pattern, old)) =
            pattern.as_str().filter(|text| text.contains(GAP)).zip(part.old.scalar_text())
        else {
            let hides_gaps = pattern == UNCOMPUTED || pattern.as_str().is_some();
            return (hides_gaps && !part.leeway.is_abridged).then_some(own);
        };
        let pieces = pattern.split(GAP).collect_vec();
        let inner = old
            .strip_prefix(pieces[0])
            .and_then(|rest| rest.strip_suffix(pieces[pieces.len() - 1]));
        let fits = pieces[1..pieces.len() - 1]
            .iter()
            .fold(inner, |rest, piece| Some(rest?.split_once(piece)?.1));
        fits.is_none().then(|| own.likely())
    }
}
