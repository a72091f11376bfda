//! Deduces where a changed part of a value comes from, when the expression alone does not say.

mod matches;
mod source;
mod with_evidence;
mod without_evidence;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use source::Source;

use super::attribute::is_built_in;
use super::evidence::{Evidence, evidence, looks_generated};
use super::inquiry::Inquiry;
use super::pool::{Extent, Pool, Wanted};
use super::replay::Replay;
use super::{Certainty, Link, Why};
use crate::graph::ResourceId;
use crate::graph::trace::{Reads, Route};
use crate::plan::Difference;
use crate::plan::{InstanceId, Path};

/// Bounds the parts of one value that are traced one by one.
const MAX_PARTS: usize = 5_000;
/// Bounds the changes that one part is compared with.
const MAX_COMPARED: usize = 500;

/// Candidates for one reason.
pub struct Verdict<'p> {
    pub links: Vec<Link<'p>>,
    /// The instance's own edit is a candidate too.
    pub or_own: bool,
    pub holds: Certainty,
}

/// Where an expression that is not all visible may lead.
enum Unseen {
    Nowhere,
    /// What the state lists as its dependencies.
    Dependencies(Vec<ResourceId>),
    Anywhere,
}

/// Everything that one value may be made from.
pub struct Suspects<'p> {
    reader: InstanceId,
    sure: Vec<Source<'p>>,
    doubtful: Vec<Source<'p>>,
    /// It reads some attribute of some instance of these.
    resources: Vec<ResourceId>,
    unseen: Unseen,
    /// It may take its value from something other than a resource instead.
    has_rivals: bool,
    is_volatile: bool,
    replayed: Replay,
}

impl<'p> Suspects<'p> {
    pub fn new(
        inquiry: &Inquiry<'_, 'p>,
        reader: InstanceId,
        reads: &Reads<'p>,
        (sure, doubtful): (Vec<Source<'p>>, Vec<Source<'p>>),
        is_volatile: bool,
        replayed: Replay,
    ) -> Self {
        let unseen = match reads.hidden.then(|| inquiry.state_dependencies(reader)) {
            None => Unseen::Nowhere,
            Some(Some(resources)) => Unseen::Dependencies(resources),
            Some(None) => Unseen::Anywhere,
        };
        let has_rivals = reads.hidden
            || reads.coarse
            || !reads.variables.is_empty()
            || !reads.literals.is_empty();
        let resources = reads.resources.iter().copied().unique().collect();
        Self { reader, sure, doubtful, resources, unseen, has_rivals, is_volatile, replayed }
    }

    /// Drift in a source makes its old value differ from the one that the reader took.
    fn any_drifted(&self, inquiry: &Inquiry) -> bool {
        self.sure.iter().chain(&self.doubtful).any(|source| {
            let drift = inquiry.index.drift_of(source.instance);
            drift.is_some_and(|drift| {
                !drift
                    .change
                    .before
                    .get()
                    .at(&source.read)
                    .same_as(drift.change.after().at(&source.read))
            })
        })
    }

    /// The reasons for the changed parts of the value at `path`, beyond the sure ones.
    pub fn judge(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        parts: &[Difference<'p>],
    ) -> Vec<Verdict<'p>> {
        let own = |holds| Verdict { links: Vec::new(), or_own: true, holds };
        if parts.is_empty() || self.replayed == Replay::Irrelevant {
            return vec![own(Certainty::Stated)];
        }
        let has_doubts = !self.doubtful.is_empty()
            || !self.resources.is_empty()
            || !matches!(self.unseen, Unseen::Nowhere);
        let is_settled = |part: &Difference| {
            let is_copy = |source: &Source| evidence(part, &source.shift) == Some(Evidence::Equal);
            !has_doubts && self.covers(part) || self.sure.iter().take(MAX_COMPARED).any(is_copy)
        };
        let open = parts
            .iter()
            .take(MAX_PARTS)
            .filter(|part| !is_settled(part))
            .map(|part| (part, self.matches(inquiry, part)))
            .collect_vec();
        // The old parts of a value that is now wholly unknown may have been anything, once one is traced.
        let traced = open
            .iter()
            .filter(|(part, matches)| part.after.is_unknown() && matches.strongest.is_some());
        let traced: FxHashSet<_> = traced.map(|(part, _)| std::ptr::from_ref(part.after)).collect();
        // Without the configuration, what a replacement leaves unknown is taken to be computed.
        let is_effect = inquiry.index.resource_of(self.reader).config.is_none()
            && inquiry.index.instance(self.reader).action().is_replace()
            && !inquiry.forces(self.reader, path)
            && parts.iter().any(|part| !part.is_unknown());
        let mut verdicts = Vec::from_iter(self.excess(inquiry).map(own));
        for (part, matches) in open {
            if part.is_unknown() && matches.strongest != Some(Evidence::Equal) {
                verdicts.push(self.masked(inquiry, path, part));
            }
            if matches.strongest.is_some() {
                verdicts.extend(self.judge_matches(inquiry, path, part, &matches));
            } else if !(is_effect && part.is_unknown()) {
                let is_covered =
                    self.covers(part) || traced.contains(&std::ptr::from_ref(part.after));
                verdicts.push(self.without_evidence(
                    inquiry,
                    path,
                    part,
                    is_covered,
                    matches.is_cut_short,
                ));
                verdicts.extend(self.growth(inquiry, part).map(own));
            }
        }
        verdicts
    }

    /// How sure the replay is that the value changes by more than its sources account for.
    fn excess(&self, inquiry: &Inquiry) -> Option<Certainty> {
        let is_sure = match self.replayed {
            Replay::Exceeded => true,
            Replay::PerhapsExceeded => is_built_in(inquiry.index.instance(self.reader)),
            _ => return None,
        };
        Some(if is_sure && !self.any_drifted(inquiry) {
            Certainty::Deduced
        } else {
            Certainty::Possible
        })
    }

    fn is_accounted(&self) -> bool {
        self.replayed == Replay::Accounted
    }

    /// Known changes that an unknown result may hide, and that would each have changed it alone.
    fn masked(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Difference<'p>,
    ) -> Verdict<'p> {
        let may_be_used =
            |source: &&Source| !source.shift.is_unknown() && source.may_be_within(part);
        let sources = self.doubtful.iter().take(MAX_COMPARED).filter(may_be_used);
        let links = sources
            .map(|source| inquiry.link_to_source(path, source))
            .unique_by(|link| link.to)
            .collect();
        Verdict { links, or_own: false, holds: Certainty::Possible }
    }

    /// Whether a sure source could account for the part.
    fn covers(&self, part: &Difference) -> bool {
        self.is_volatile
            && (part.is_unknown() || part.is_withheld() || looks_generated(part.new_text()))
            || self.sure.iter().any(|source| part.could_follow_from(&source.shift))
    }

    /// With `only`, hidden candidates are limited to those resources.
    fn extents(&self, only: Option<&[ResourceId]>) -> Vec<Extent> {
        let hidden = match (&self.unseen, only) {
            (Unseen::Nowhere, _) | (Unseen::Anywhere, Some(_)) => &[],
            (Unseen::Dependencies(_), Some(only)) => only,
            (Unseen::Dependencies(resources), None) => &resources[..],
            (Unseen::Anywhere, None) => return vec![Extent::Plan],
        };
        self.resources.iter().chain(hidden).copied().unique().map(Extent::Resource).collect()
    }

    fn pooled(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        extents: Vec<Extent>,
        wanted: Wanted,
    ) -> Vec<Link<'p>> {
        let is_anywhere = extents == [Extent::Plan];
        inquiry.candidates(
            extents.into_iter().map(|extent| Pool { extent, wanted }),
            |inquiry, id| !is_anywhere || inquiry.could_depend_on(self.reader, id),
            |source| Why::Reads {
                path: path.clone(),
                source,
                source_path: Vec::new(),
                route: Route::default(),
            },
        )
    }
}
