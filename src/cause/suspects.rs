//! Deduces where a changed part of a value comes from, when the expression alone does not say.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::attribute::{is_echo, is_identity};
use super::evidence::{Evidence, OldValues, evidence, is_digest, is_distinctive, looks_generated};
use super::inquiry::Inquiry;
use super::pool::{Extent, Pool, Wanted};
use super::shift::{Shift, shifts};
use super::{Certainty, Fact, Link, Why};
use crate::graph::ResourceId;
use crate::graph::trace::{Grip, Read, Reads, Route};
use crate::plan::{InstanceId, Key, Path};

/// A value that so many share says nothing.
const MAX_MATCHES: usize = 64;
/// Bounds the changes that one part is compared with.
const MAX_COMPARED: usize = 2_000;

/// A change that an expression reads, or may read.
#[derive(Clone)]
pub struct Source<'p> {
    pub instance: InstanceId,
    /// The attribute that is read, which holds `shift`.
    pub read: Path,
    pub shift: Shift<'p>,
    pub grip: Grip,
    pub route: Route<'p>,
}

impl<'p> Source<'p> {
    pub fn read(read: &Read<'p>, shift: Shift<'p>) -> Self {
        let attribute =
            if read.path.is_empty() { &shift.path[..shift.path.len().min(1)] } else { &read.path };
        let grip = if read.path.is_empty() && read.grip == Grip::Mentioned {
            Grip::Maybe
        } else {
            read.grip
        };
        Self {
            instance: read.instance,
            read: attribute.to_vec(),
            shift,
            grip,
            route: read.route.clone(),
        }
    }

    fn found((instance, shift): &(InstanceId, Shift<'p>)) -> Self {
        Self::read(
            &Read {
                instance: *instance,
                path: Vec::new(),
                grip: Grip::Maybe,
                route: Route::default(),
            },
            shift.clone(),
        )
    }
}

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
    is_accounted: bool,
}

impl<'p> Suspects<'p> {
    pub fn new(
        inquiry: &Inquiry<'_, 'p>,
        reader: InstanceId,
        reads: &Reads<'p>,
        sure: Vec<Source<'p>>,
        doubtful: Vec<Source<'p>>,
        is_volatile: bool,
        is_accounted: bool,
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
        Self { reader, sure, doubtful, resources, unseen, has_rivals, is_volatile, is_accounted }
    }

    /// Drift in a source makes its old value differ from the one that the reader took.
    pub fn any_drifted(&self, inquiry: &Inquiry) -> bool {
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

    /// The reasons for one part of the value at `path`, beyond the sure ones.
    pub fn judge(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Shift<'p>,
        all: &[Shift<'p>],
    ) -> Vec<Verdict<'p>> {
        let is_covered = self.is_volatile && part.is_unknown()
            || self.sure.iter().any(|source| part.could_follow_from(&source.shift));
        let has_doubts = !self.doubtful.is_empty()
            || !self.resources.is_empty()
            || !matches!(self.unseen, Unseen::Nowhere);
        if is_covered && !has_doubts {
            return Vec::new();
        }
        let is_copy = |source: &Source| evidence(part, &source.shift) == Some(Evidence::Equal);
        if self.sure.iter().take(MAX_COMPARED).any(is_copy) {
            return Vec::new();
        }
        let (matches, visible) = self.matches(inquiry, part);
        let mut verdicts = Vec::new();
        let Some(&(strongest, _)) = matches.first() else {
            // The old parts of a value that is now wholly unknown may have been anything.
            let is_shared = all.iter().take(MAX_COMPARED).any(|other| {
                std::ptr::eq(other.after, part.after)
                    && part.is_unknown()
                    && other != part
                    && !self.matches(inquiry, other).0.is_empty()
            });
            verdicts.push(self.without_evidence(inquiry, path, part, is_covered || is_shared));
            if self.grows_by_itself(part) {
                verdicts.push(Verdict {
                    links: Vec::new(),
                    or_own: true,
                    holds: Certainty::Deduced,
                });
            }
            return verdicts;
        };
        // Each visible reference that shows in the value is a reason; hidden ones are rivals for one.
        let reasons = matches
            .iter()
            .map(|(_, source)| source)
            .into_group_map_by(|source| if visible { source.shift.old_text() } else { "" });
        for (_, sources) in reasons.into_iter().sorted_by_key(|(text, _)| *text) {
            verdicts.push(self.with_evidence(inquiry, path, part, &sources, visible, is_covered));
        }
        if strongest != Evidence::Equal {
            let matched: FxHashSet<_> = matches.iter().map(|(_, source)| source.instance).collect();
            let others = self.doubtful.iter().filter(|source| {
                source.grip > Grip::Maybe
                    && part.could_follow_from(&source.shift)
                    && !matched.contains(&source.instance)
            });
            let links = others.map(|source| inquiry.link_to_source(path, source)).collect();
            verdicts.push(Verdict { links, or_own: false, holds: Certainty::Possible });
        }
        verdicts
    }

    /// The changes that the part's values point at, and whether the expression visibly reads them.
    fn matches(
        &self,
        inquiry: &Inquiry<'_, 'p>,
        part: &Shift<'p>,
    ) -> (Vec<(Evidence, Source<'p>)>, bool) {
        let resource = |id| inquiry.index.resource_id(id);
        let mut visible: Vec<_> = self
            .doubtful
            .iter()
            .take(MAX_COMPARED)
            .filter_map(|source| Some((evidence(part, &source.shift)?, source.clone())))
            .collect();
        if !self.resources.is_empty() {
            visible.extend(inquiry.look_up(part, |id| self.resources.contains(&resource(id))));
        }
        let is_settled = visible.iter().any(|(evidence, _)| *evidence == Evidence::Equal);
        let hidden = match &self.unseen {
            _ if is_settled => Vec::new(),
            Unseen::Nowhere => Vec::new(),
            Unseen::Dependencies(resources) => {
                inquiry.look_up(part, |id| resources.contains(&resource(id)))
            }
            Unseen::Anywhere => {
                let mut found =
                    inquiry.look_up(part, |id| inquiry.could_depend_on(self.reader, id));
                // Others that hold an id are its readers too, not its source.
                if found.iter().any(|(_, source)| is_identity(&source.read)) {
                    found.retain(|(_, source)| {
                        is_identity(&source.read)
                            || is_echo(inquiry.index.instance(source.instance), &source.read)
                    });
                }
                found
            }
        };
        let is_visible =
            !visible.is_empty() && !hidden.iter().any(|(evidence, _)| *evidence == Evidence::Equal);
        let mut matches = if is_visible { visible } else { hidden };
        matches.sort_by_key(|(evidence, source)| {
            (std::cmp::Reverse(*evidence), !is_identity(&source.read))
        });
        if let Some(&(strongest, _)) = matches.first() {
            matches.retain(|(evidence, _)| *evidence == strongest);
        }
        (matches, is_visible)
    }

    fn with_evidence(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Shift<'p>,
        sources: &[&Source<'p>],
        visible: bool,
        is_covered: bool,
    ) -> Verdict<'p> {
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
            let is_proof = sources.iter().any(|source| {
                is_distinctive(source.shift.old_text())
                    && (is_identity(&source.read) || !inquiry.index.plan.excerpt)
            });
            links.extend((is_anywhere && !is_proof).then(|| Why::Unseen.into()));
            false
        } else {
            // One variable may feed both.
            !is_named && (!visible || self.has_rivals) && !self.is_accounted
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

    /// Candidates that have no old value to compare.
    fn blind(&self, inquiry: &mut Inquiry<'_, 'p>, path: &Path, part: &Shift<'p>) -> Vec<Link<'p>> {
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

    fn without_evidence(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Shift<'p>,
        is_covered: bool,
    ) -> Verdict<'p> {
        let direct = self.doubtful.iter().filter(|source| part.could_follow_from(&source.shift));
        let mut links = direct
            .take(MAX_COMPARED)
            .map(|source| inquiry.link_to_source(path, source))
            .unique_by(|link| link.to)
            .collect_vec();
        let unexplained = inquiry.dependencies.unexplained(inquiry.index.resource_id(self.reader));
        let is_anywhere = matches!(self.unseen, Unseen::Anywhere);
        let (extents, wanted) = match () {
            _ if part.is_withheld() && is_anywhere => (self.extents(None), Wanted::Withheld),
            _ if part.is_unknown() || part.is_withheld() => (self.extents(None), Wanted::Unknown),
            _ if is_digest(part.new_text()) => (self.extents(None), Wanted::Known),
            // A known value that is made from another's shows some trace of it, as a rule.
            _ => (self.extents(Some(unexplained)), Wanted::Known),
        };
        let is_visible = !links.is_empty();
        links.extend(self.pooled(inquiry, path, extents, wanted));
        if part.is_withheld() && is_anywhere {
            links.push(Why::Unseen.into());
        }
        let or_own = if links.is_empty() || !part.is_unknown() {
            !self.is_accounted || links.is_empty()
        } else {
            // A hidden `timestamp()` is the rival, unless only a hidden reference explains a dependency.
            let is_reached = links
                .iter()
                .filter_map(|link| link.why.source())
                .any(|id| unexplained.contains(&inquiry.index.resource_id(id)));
            !matches!(self.unseen, Unseen::Nowhere)
                && (looks_generated(part.old_text()) || !is_reached && !is_visible)
        };
        let holds = match () {
            _ if is_covered => Certainty::Possible,
            _ if links.is_empty() && matches!(self.unseen, Unseen::Nowhere) => Certainty::Stated,
            _ => Certainty::Deduced,
        };
        Verdict { links, or_own: or_own && !is_covered, holds }
    }

    /// A list that gains an element of a value that existed before has been edited to hold it.
    fn grows_by_itself(&self, part: &Shift<'p>) -> bool {
        let existed = |source: &Source| {
            source.shift.after.is_unknown()
                && source.shift.before.scalar_text().is_some()
                && source.shift.path == source.read
        };
        let is_plain = self.resources.is_empty()
            && matches!(self.unseen, Unseen::Nowhere)
            && !self.doubtful.is_empty();
        part.resizes && is_plain && self.doubtful.iter().all(existed)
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

impl<'p> Inquiry<'_, 'p> {
    pub fn link_to_source(&mut self, path: &Path, source: &Source<'p>) -> Link<'p> {
        let why = Why::Reads {
            path: path.clone(),
            source: source.instance,
            source_path: source.read.clone(),
            route: source.route.clone(),
        };
        self.link(why, Fact::Attribute(source.instance, source.read.clone()))
    }

    /// The changes in admitted instances that a part's values point at. Equal values end the search.
    fn look_up(
        &self,
        part: &Shift<'p>,
        admits: impl Fn(InstanceId) -> bool,
    ) -> Vec<(Evidence, Source<'p>)> {
        let old_values = self.old_values.get_or_init(|| OldValues::new(self.index.plan));
        let weigh = |change: &(InstanceId, Shift<'p>)| {
            let evidence = evidence(part, &change.1).filter(|_| admits(change.0))?;
            Some((evidence, Source::found(change)))
        };
        let mut found = old_values.alike(part).take(MAX_COMPARED).filter_map(weigh).collect_vec();
        if !found.iter().any(|(evidence, _)| *evidence == Evidence::Equal) {
            found.extend(old_values.within(part).take(MAX_COMPARED).filter_map(weigh));
        }
        if found.len() > MAX_MATCHES {
            found.retain(|(_, source)| is_identity(&source.read));
        }
        if found.len() > MAX_MATCHES { Vec::new() } else { found }
    }

    /// Whether an attribute's old value is another instance's too, which suggests that it is a copy.
    pub fn has_old_value_elsewhere(&self, id: InstanceId, path: &[Key]) -> bool {
        let instance = self.index.instance(id);
        shifts(instance.before().at(path), instance.after().at(path), path)
            .iter()
            .take(MAX_MATCHES)
            .any(|part| {
                let found = self.look_up(part, |other| self.could_depend_on(id, other));
                found.iter().any(|(_, source)| is_identity(&source.read))
            })
    }
}
