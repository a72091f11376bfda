//! Deduces where a changed part of a value comes from, when the expression alone does not say.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::attribute::{is_echo, is_identity};
use super::evidence::{Evidence, evidence, is_digest, is_distinctive, looks_generated};
use super::inquiry::Inquiry;
use super::old_values::{Changed, Found, OldValues};
use super::pool::{Extent, MAX_LISTED, Pool, Wanted};
use super::shift::{Shift, shifts};
use super::{Certainty, Fact, Link, Why};
use crate::graph::ResourceId;
use crate::graph::trace::{Grip, Read, Reads, Route};
use crate::plan::{InstanceId, Key, Path, Value};

/// Bounds the parts of one value that are traced one by one.
const MAX_PARTS: usize = 5_000;
/// Bounds the changes that one part is compared with.
const MAX_COMPARED: usize = 500;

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

    fn found(change: &Changed<'p>) -> Self {
        let whole = Read {
            instance: change.instance,
            path: Vec::new(),
            grip: Grip::Maybe,
            route: Route::default(),
        };
        Self::read(&whole, change.shift.clone())
    }
}

/// Candidates for one reason.
pub struct Verdict<'p> {
    pub links: Vec<Link<'p>>,
    /// The instance's own edit is a candidate too.
    pub or_own: bool,
    pub holds: Certainty,
}

/// The changes that a part's values point at most strongly.
struct Matches<'p> {
    sources: Vec<Source<'p>>,
    strongest: Option<Evidence>,
    /// The expression is seen to read them.
    is_visible: bool,
    is_cut_short: bool,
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

    /// The reasons for the changed parts of the value at `path`, beyond the sure ones.
    pub fn judge(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        parts: &[Shift<'p>],
    ) -> Vec<Verdict<'p>> {
        let has_doubts = !self.doubtful.is_empty()
            || !self.resources.is_empty()
            || !matches!(self.unseen, Unseen::Nowhere);
        let is_settled = |part: &Shift| {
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
        let mut verdicts = Vec::new();
        for (part, matches) in open {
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
                verdicts.extend(self.growth(inquiry, part).map(|holds| Verdict {
                    links: Vec::new(),
                    or_own: true,
                    holds,
                }));
            }
        }
        verdicts
    }

    /// Whether a sure source could account for the part.
    fn covers(&self, part: &Shift) -> bool {
        self.is_volatile
            && (part.is_unknown() || part.is_withheld() || looks_generated(part.new_text()))
            || self.sure.iter().any(|source| part.could_follow_from(&source.shift))
    }

    fn judge_matches(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Shift<'p>,
        matches: &Matches<'p>,
    ) -> Vec<Verdict<'p>> {
        // Each visible reference that shows in the value is a reason; hidden ones are rivals for one.
        let reasons = matches.sources.iter().into_group_map_by(|source| {
            if matches.is_visible { source.shift.old_text() } else { "" }
        });
        let mut verdicts = Vec::new();
        for (_, sources) in reasons.into_iter().sorted_by_key(|(text, _)| *text) {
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
        if matches.strongest != Some(Evidence::Equal) {
            let is_matched = |source: &Source| {
                matches.sources.iter().any(|other| other.instance == source.instance)
            };
            let others = self.doubtful.iter().take(MAX_COMPARED).filter(|source| {
                source.grip > Grip::Maybe
                    && part.could_follow_from(&source.shift)
                    && !is_matched(source)
            });
            let links = others.map(|source| inquiry.link_to_source(path, source)).collect();
            verdicts.push(Verdict { links, or_own: false, holds: Certainty::Possible });
        }
        verdicts
    }

    fn matches(&self, inquiry: &Inquiry<'_, 'p>, part: &Shift<'p>) -> Matches<'p> {
        let mut is_cut_short = false;
        let mut sources_of = |found: Found<'_, 'p>| {
            is_cut_short |= found.is_cut_short;
            found
                .matches
                .into_iter()
                .map(|(evidence, change)| (evidence, Source::found(change)))
                .collect_vec()
        };
        let has_equal = |matches: &[(Evidence, Source)]| {
            matches.iter().any(|(evidence, _)| *evidence == Evidence::Equal)
        };
        let direct = self.doubtful.iter().take(MAX_COMPARED);
        let mut visible = direct
            .filter_map(|source| Some((evidence(part, &source.shift)?, source.clone())))
            .collect_vec();
        if !self.resources.is_empty() {
            visible.extend(sources_of(inquiry.old_values().among(part, &self.resources)));
        }
        let mut hidden = match &self.unseen {
            _ if has_equal(&visible) => Vec::new(),
            Unseen::Nowhere => Vec::new(),
            Unseen::Dependencies(resources) => {
                sources_of(inquiry.old_values().among(part, resources))
            }
            Unseen::Anywhere => sources_of(inquiry.look_anywhere(self.reader, part)),
        };
        let is_visible = !visible.is_empty() && !has_equal(&hidden);
        let strongest =
            if is_visible { &visible } else { &hidden }.iter().map(|(evidence, _)| *evidence).max();
        hidden.retain(|(evidence, _)| Some(*evidence) == strongest);
        // Others that hold an id are its readers too, and lead back to the same place.
        if hidden.iter().any(|(_, source)| is_identity(&source.read)) {
            hidden.retain(|(_, source)| {
                is_identity(&source.read)
                    || is_echo(inquiry.index.instance(source.instance), &source.read)
            });
        }
        let strong = if is_visible { visible } else { hidden }
            .into_iter()
            .filter(|(evidence, _)| Some(*evidence) == strongest);
        let sources = strong
            .map(|(_, source)| source)
            .sorted_by_key(|source| !is_identity(&source.read))
            .collect();
        Matches { sources, strongest, is_visible, is_cut_short }
    }

    fn with_evidence(
        &self,
        inquiry: &mut Inquiry<'_, 'p>,
        path: &Path,
        part: &Shift<'p>,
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

    /// Whether a known change repeats one in a parent whose new id replaces the reader anyway. Read
    /// from the parent or from a variable that feeds both, it is that one change, not a second.
    fn mirrors_parent(&self, inquiry: &Inquiry, part: &Shift, source: &Source) -> bool {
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
        is_common: bool,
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
            _ if is_common || is_digest(part.new_text()) => (self.extents(None), Wanted::Known),
            _ if is_anywhere && matches!(part.after.unmarked(), Value::Number(_)) => {
                (self.extents(None), Wanted::Counted)
            }
            // A known value that is made from another's shows some trace of it, as a rule.
            _ => (self.extents(Some(unexplained)), Wanted::Known),
        };
        let is_visible = !links.is_empty();
        links.extend(self.pooled(inquiry, path, extents, wanted));
        if is_anywhere && (part.is_withheld() || part.is_unknown() && inquiry.index.plan.excerpt) {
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
    fn growth(&self, inquiry: &mut Inquiry, part: &Shift<'p>) -> Option<Certainty> {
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

    fn old_values(&self) -> &OldValues<'p> {
        self.old_values.get_or_init(|| OldValues::new(self.index))
    }

    fn look_anywhere(&self, id: InstanceId, part: &Shift<'p>) -> Found<'_, 'p> {
        self.old_values().anywhere(part, |other| {
            self.could_depend_on(id, self.index.resources[other].instances[0])
        })
    }

    /// Whether an attribute's old value is another instance's id, which suggests that it is a copy.
    pub fn has_old_value_elsewhere(&self, id: InstanceId, path: &[Key]) -> bool {
        let instance = self.index.instance(id);
        let parts = shifts(instance.before().at(path), instance.after().at(path), path);
        let mut found =
            parts.iter().take(MAX_COMPARED).flat_map(|part| self.look_anywhere(id, part).matches);
        found.any(|(_, change)| is_identity(&change.shift.path))
    }
}
