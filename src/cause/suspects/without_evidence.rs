//! Weighs the suspects when a value's contents point at none of them.

use itertools::Itertools;

use super::{MAX_COMPARED, Source, Suspects, Unseen, Verdict};
use crate::cause::evidence::{gains_digest, looks_generated};
use crate::cause::inquiry::Inquiry;
use crate::cause::pool::{Extent, Pool, Wanted};
use crate::cause::{Certainty, Why};
use crate::plan::Difference;
use crate::plan::{Path, Value};

impl<'p> Suspects<'p> {
    pub(super) fn without_evidence(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Difference<'p>,
        is_covered: bool,
        is_common: bool,
    ) -> Verdict<'p> {
        let direct = self.doubtful.iter().filter(|source| part.could_follow_from(&source.shift));
        let (resembled, are_many) = self.resemblances(inquiry, part);
        let is_common = is_common || are_many;
        let mut links = direct
            .take(MAX_COMPARED)
            .chain(&resembled)
            .map(|source| inquiry.link_to_source(path, source))
            .unique_by(|link| link.to)
            .collect_vec();
        let unexplained = inquiry.dependencies.unexplained(inquiry.index.resource_id(self.reader));
        let is_anywhere = matches!(self.unseen, Unseen::Anywhere);
        let (extents, wanted) = match () {
            _ if part.is_withheld() && is_anywhere => (self.extents(None), Wanted::Withheld),
            _ if part.is_unknown() || part.is_withheld() => (self.extents(None), Wanted::Unknown),
            _ if is_common || gains_digest(part) => (self.extents(None), Wanted::Known),
            _ if is_anywhere && matches!(part.after.unmarked(), Value::Number(_)) => {
                (self.extents(None), Wanted::Counted)
            }
            // A known value that is made from another's shows some trace of it, as a rule.
            _ => (self.extents(Some(unexplained)), Wanted::Known),
        };
        let is_visible = !links.is_empty();
        links.extend(self.pooled(inquiry, path, extents, wanted));
        // A hidden value shows no trace of its source, and an excerpt may lack the source itself.
        let others = Pool { extent: Extent::Plan, wanted: Wanted::Pending };
        if is_anywhere
            && (inquiry.index.plan.excerpt
                || part.is_withheld() && inquiry.members(others).len() > 1)
        {
            links.push(Why::Unseen.into());
        }
        let or_own = if links.is_empty() || !part.is_unknown() {
            !self.is_accounted() || links.is_empty()
        } else {
            // A hidden `timestamp()` is the rival, unless only a hidden reference explains a dependency.
            let is_reached = links
                .iter()
                .filter_map(|link| link.why.source())
                .any(|id| unexplained.contains(&inquiry.index.resource_id(id)));
            !part.resizes
                && !matches!(self.unseen, Unseen::Nowhere)
                && (looks_generated(part.old_text()) || !is_reached && !is_visible)
        };
        let holds = match () {
            _ if is_covered => Certainty::Possible,
            _ if links.is_empty() && matches!(self.unseen, Unseen::Nowhere) => Certainty::Stated,
            _ => Certainty::Deduced,
        };
        Verdict { links, or_own: or_own && !is_covered, holds }
    }

    /// How sure it is that a list which gains an unknown element has been edited to hold it.
    pub(super) fn growth(&self, inquiry: &mut Inquiry, part: &Difference<'p>) -> Option<Certainty> {
        let existed = |source: &Source| {
            source.shift.after.is_unknown()
                && source.shift.before.scalar_text().is_some()
                && source.shift.path == source.read
        };
        if !part.resizes || !part.is_unknown() || !self.sure.is_empty() {
            return None;
        }
        // Otherwise the new element may be a new instance's.
        let mut pools =
            self.extents(None).into_iter().map(|extent| Pool { extent, wanted: Wanted::Created });
        let is_sure = !inquiry.index.plan.excerpt
            && self.doubtful.iter().all(existed)
            && pools.all(|pool| inquiry.members(pool).is_empty());
        Some(if is_sure { Certainty::Deduced } else { Certainty::Possible })
    }
}
