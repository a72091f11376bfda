//! Weighs the suspects when a value's contents point at some of them.

use itertools::Itertools;

use super::matches::Matches;
use super::{MAX_COMPARED, Source, Suspects, Unseen, Verdict};
use crate::cause::attribute::is_identity;
use crate::cause::evidence::{Evidence, is_distinctive};
use crate::cause::inquiry::Inquiry;
use crate::cause::pool::{MAX_LISTED, Pool, Wanted};
use crate::cause::{Certainty, Fact, Link, Why};
use crate::graph::trace::Grip;
use crate::order::Ordered;
use crate::plan::Difference;
use crate::plan::Path;

impl<'p> Suspects<'p> {
    pub(super) fn judge_matches(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Difference<'p>,
        matches: &Matches<'p>,
    ) -> Vec<Verdict<'p>> {
        // Each visible reference that shows in the value is a reason; hidden ones are rivals for one.
        let reasons = matches.sources.iter().into_group_map_by(|source| {
            if matches.is_visible { source.shift.old_text() } else { "" }
        });
        let mut verdicts = Vec::new();
        for (_, mut sources) in reasons.into_iter().ordered_by_key(|(text, _)| *text) {
            sources.extend(matches.carriers(sources[0]));
            let mut verdict = self.with_evidence(inquiry, path, part, &sources, matches.is_visible);
            if matches.is_cut_short && verdict.holds > Certainty::Possible {
                let wanted = if part.is_unknown() { Wanted::Unknown } else { Wanted::Known };
                let pools = self
                    .extents(None)
                    .into_iter()
                    .map(|extent| Fact::AnyOf(Pool { extent, wanted }));
                verdict.links.truncate(MAX_LISTED);
                verdict.links.extend(pools.map(|pool| inquiry.link(Why::Others, pool)));
            }
            verdicts.push(verdict);
        }
        if matches.strongest == Some(Evidence::Within)
            && !part.is_unknown()
            && self.sure.is_empty()
            && !self.is_accounted()
        {
            let replace = |text: String, source: &Source| {
                text.replace(source.shift.old_text(), source.shift.new_text())
            };
            let replaceable = matches.sources.iter().filter(|source| {
                !source.shift.old_text().is_empty() && !source.shift.new_text().is_empty()
            });
            let mut replaceable =
                replaceable.unique_by(|source| source.shift.old_text()).peekable();
            // What the sources' changes do not account for may be an edit.
            let or_own = replaceable.peek().is_some()
                && replaceable.fold(part.old_text().to_owned(), replace) != part.new_text();
            verdicts.push(Verdict { links: Vec::new(), or_own, holds: Certainty::Possible });
        }
        if matches.strongest != Some(Evidence::Equal) {
            let is_matched = |source: &Source| {
                matches.sources.iter().any(|other| other.instance == source.instance)
            };
            let others = self.doubtful.iter().take(MAX_COMPARED).filter(|source| {
                source.may_be_within(part)
                    && part.could_follow_from(&source.shift)
                    && !is_matched(source)
            });
            let links = others.map(|source| inquiry.link_to_source(path, source)).collect();
            verdicts.push(Verdict { links, or_own: false, holds: Certainty::Possible });
        }
        verdicts
    }

    fn with_evidence(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Difference<'p>,
        sources: &[&Source<'p>],
        visible: bool,
    ) -> Verdict<'p> {
        let is_covered = self.covers(part);
        if let Some(parent) =
            sources.iter().find(|source| self.mirrors_parent(inquiry, part, source))
        {
            return Verdict {
                links: vec![inquiry.link_to_source(path, parent)],
                or_own: false,
                holds: Certainty::Possible,
            };
        }
        let mut links = sources
            .iter()
            .map(|source| inquiry.link_to_source(path, source))
            .unique_by(|link| link.to)
            .collect_vec();
        let is_named = sources.iter().all(|source| source.grip >= Grip::Mentioned);
        let is_anywhere = !visible && matches!(self.unseen, Unseen::Anywhere);
        let or_own = if part.is_unknown() {
            // A data source or a new instance may well give the same name, zone or size.
            if !is_named && !sources.iter().any(|source| is_identity(&source.read)) {
                links.extend(self.blind(inquiry, path, part));
            }
            // A mere piece of the value may be a copy of something that does not change.
            let is_piece = |source: &&Source| {
                !is_identity(&source.read) && source.shift.old_text() != part.old_text()
            };
            if sources.iter().all(is_piece) && (!visible || self.has_rivals) {
                links.extend(self.turning_unknown(inquiry, path, visible));
                links = links.into_iter().unique_by(|link| link.to).collect();
            }
            let is_proof = sources.iter().any(|source| {
                is_distinctive(source.shift.old_text())
                    && (is_identity(&source.read) || !inquiry.index.plan.excerpt)
            });
            links.extend((is_anywhere && !is_proof).then(|| Why::Unseen.into()));
            false
        } else {
            // One variable may feed both.
            !is_named && (!visible || self.has_rivals) && !self.is_accounted()
        };
        let holds = if is_covered && !is_named {
            Certainty::Possible
        } else if is_named {
            Certainty::Stated
        } else {
            Certainty::Deduced
        };
        Verdict { links, or_own: or_own && !is_covered, holds }
    }

    /// Whether a known change repeats one in a parent whose new id replaces the reader anyway. Read
    /// from the parent or from a variable that feeds both, it is that one change, not a second.
    fn mirrors_parent(&self, inquiry: &Inquiry, part: &Difference, source: &Source) -> bool {
        let (reader, parent) =
            (inquiry.index.instance(self.reader), inquiry.index.instance(source.instance));
        let holds_id = |path: &Path| {
            let held = reader.before().at(path).as_str();
            reader.after().at(path).is_unknown()
                && held.is_some()
                && held == parent.before().attribute("id").as_str()
        };
        matches!(self.unseen, Unseen::Anywhere)
            && !part.is_unknown()
            && inquiry.forces(source.instance, &source.read)
            && reader.replace_paths.iter().any(holds_id)
    }

    /// Whatever else could make the value unknown.
    fn turning_unknown(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        visible: bool,
    ) -> Vec<Link<'p>> {
        let direct =
            self.doubtful.iter().take(MAX_COMPARED).filter(|source| source.shift.is_unknown());
        let mut links = direct.map(|source| inquiry.link_to_source(path, source)).collect_vec();
        if !visible {
            links.extend(self.pooled(inquiry, path, self.extents(None), Wanted::Unknown));
        }
        links
    }

    /// Candidates that have no old value to compare.
    fn blind(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Difference<'p>,
    ) -> Vec<Link<'p>> {
        let direct = self
            .doubtful
            .iter()
            .filter(|source| {
                Wanted::Blind.admits(inquiry.index.instance(source.instance))
                    && part.could_follow_from(&source.shift)
            })
            .collect_vec();
        let mut links =
            direct.into_iter().map(|source| inquiry.link_to_source(path, source)).collect_vec();
        links.extend(self.pooled(inquiry, path, self.extents(None), Wanted::Blind));
        links
    }
}
