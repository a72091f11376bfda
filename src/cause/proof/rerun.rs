//! Rules that run an expression again: on the old values, and with one change at a time.

use itertools::Itertools;

use super::changed_reads::{ChangedRead, ChangedReads, MAX_WEIGHED, holds};
use super::group::Rule;
use super::part::ComparedValue;
use super::{Group, Prover};
use crate::cause::changing::Changing;
use crate::cause::fit::{Fit, Leeway, has_same_text};
use crate::cause::link::{Link, OwnChange, Why};
use crate::eval::language::{Data, Traced};
use crate::eval::trace::{Derivation, Extent, Holds, Leaf};
use crate::eval::{Cutoff, Reads, copied_leaf, plain_value};
use crate::plan::{Action, InstanceId, Value};

/// The expression's result on the old values.
pub struct Baseline<'p> {
    pub traced: Traced<'p>,
    pub value: Value,
    /// It uses the base, or the old inputs that were recovered.
    is_restored: bool,
}

impl<'p> Prover<'_, 'p> {
    /// `None` if running it settles nothing. `given` is its result now, and `new` the same as a value.
    pub(super) fn rerun(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        given: &Traced<'p>,
        new: &Value,
    ) -> Option<Vec<Group<'p>>> {
        let new_fit = part.leeway.fit(new, part.new);
        if new_fit.differs() {
            return None;
        }
        if reads.is_empty() {
            return Some(self.eliminate(part, reads));
        }
        let baseline = self.baseline(part, false);
        if baseline.traced.whole().holds(Holds::VOLATILE) {
            return Some(self.eliminate(part, reads));
        }
        match part.leeway.fit(&baseline.value, part.old) {
            _ if self.lacks_past(part.id) => self.without_past(part, reads, &baseline),
            Fit::Same => self.accounted(part, reads, given, &baseline),
            Fit::Unsure => self.without_past(part, reads, &baseline),
            _ if self.shows_an_edit(part, reads, &baseline, new_fit) => {
                Some(self.edited(part, reads, given, baseline))
            }
            _ => Some(self.perhaps_edited(part, reads, &baseline)),
        }
    }

    /// Whether only an edit accounts for a baseline that is not the old value.
    fn shows_an_edit(
        &self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        baseline: &Baseline<'p>,
        new_fit: Fit,
    ) -> bool {
        let Leeway { has_provider, is_abridged } = part.leeway;
        let is_inexact = baseline.traced.whole().holds(Holds::ASSUMED.and(Holds::APPROXIMATE))
            || is_abridged && part.old.as_str().is_some_and(|old| old.starts_with(['{', '[']));
        let lacks_an_instance = matches!(baseline.traced.data, Data::Error)
            && reads.listed.iter().any(|read| self.lacks_past(read.instance));
        let is_stored_as_given = new_fit == Fit::Same
            || !has_provider && (!is_abridged || baseline.value.scalar_text().is_some())
            || part.leeway.fit(&baseline.value, part.old) == Fit::OtherShape;
        is_stored_as_given && !is_inexact && !lacks_an_instance
    }

    pub(super) fn baseline(&self, part: &ComparedValue, is_restored: bool) -> Baseline<'p> {
        let run = if is_restored { &self.runs.restored } else { &self.runs.before };
        let traced = run.argument(part.id, &part.path);
        Baseline { value: plain_value(&traced), traced, is_restored }
    }

    /// Its result once `source` alone has changed. `None` once the experiments are used up.
    pub(super) fn with_only(
        &self,
        part: &ComparedValue,
        source: InstanceId,
        baseline: &Baseline,
    ) -> Option<Value> {
        self.runs.with_only(source, baseline.is_restored, |run| {
            plain_value(&run.argument(part.id, &part.path))
        })
    }

    /// The old values give the old result, so each change counts if it alone gives another.
    pub(super) fn accounted(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        given: &Traced<'p>,
        baseline: &Baseline<'p>,
    ) -> Option<Vec<Group<'p>>> {
        if let Some(copied) =
            copies(&baseline.traced, given, reads).filter(|_| !baseline.is_restored)
        {
            let link = self.link_at(&part.path, copied, Changing::ToKnown);
            let link = Link { is_lossy: picks_itself(given, copied), ..link };
            return Some(vec![Group::proven(Rule::RerunChanges, link)]);
        }
        let sources = reads.instances();
        if !reads.are_few(sources.len()) {
            return Some(self.eliminate_unedited(part, reads));
        }
        let before = self.changed_reads(&[baseline.traced.whole()]).listed;
        // An instance that goes and one that comes may be one change of a key.
        let has = |action| sources.iter().any(|&id| *self.index.instance(id).action() == action);
        let is_rekeyed = has(Action::Create) && has(Action::Delete);
        let (mut groups, mut doubtful) = (Vec::new(), Vec::new());
        for &source in &sources {
            let own = reads.listed.iter().filter(|read| read.instance == source).collect_vec();
            let is_alone = sources.len() == 1 && !baseline.is_restored;
            let result = if is_alone {
                Some(plain_value(given))
            } else {
                self.with_only(part, source, baseline)
            };
            let differs =
                result.as_ref().and_then(|result| part.leeway.tells_apart(&baseline.value, result));
            match (differs.or((is_alone && !part.old.same_as(part.new)).then_some(true)), result) {
                _ if is_rekeyed && self.index.comes_or_goes(source) => doubtful.extend(own),
                (Some(true), Some(result))
                    if is_alone || !has_same_text(&baseline.value, &result) =>
                {
                    groups.extend(self.counting(part, &own, &before, [&baseline.value, &result]))
                }
                (Some(false), _) => {}
                _ => doubtful.extend(own),
            }
        }
        if groups.is_empty() && !baseline.is_restored {
            let left = ChangedReads {
                listed: doubtful.into_iter().cloned().collect(),
                ..Default::default()
            };
            return (!left.is_empty()).then(|| self.eliminate_unedited(part, &left));
        }
        let doubtful = doubtful
            .into_iter()
            .map(|read| self.link_to_read(part, read, Changing::ToKnown).likely());
        groups.push(Group::maybe(doubtful.collect()));
        Some(groups)
    }

    /// One instance's change counts. Of several attributes that are read, it may be only one's.
    /// `before` are those that the old result read.
    fn counting(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &[&ChangedRead<'p>],
        before: &[ChangedRead<'p>],
        [old, new]: [&Value; 2],
    ) -> Vec<Group<'p>> {
        let index = self.index;
        let within = |read: &ChangedRead<'p>| {
            let is_within =
                |it: &&ChangedRead| it.instance == read.instance && it.path.starts_with(&read.path);
            before.iter().filter(is_within).map(|it| it.path.len()).min()
        };
        // Of a value that turns unknown as a whole, the old result says which members are read.
        let reads = reads.iter().copied().filter(|read| {
            !read.new_value(index).is_unknown()
                || within(read).is_none_or(|it| it == read.path.len())
        });
        let shows = |read: &&ChangedRead<'p>| match read.extent {
            _ if index.comes_or_goes(read.instance) => true,
            _ if within(read).is_none() => false,
            _ if read.new_value(index).is_unknown() => new.has_unknown(),
            Extent::Shape => false,
            Extent::Whole => read.shows_in(index, old, new),
        };
        let (shown, others): (Vec<&ChangedRead>, Vec<_>) = reads.partition(shows);
        let mut link = |read: &ChangedRead<'p>| {
            let link = self.link_to_read(part, read, Changing::ToKnown);
            Link { is_lossy: link.is_lossy && !read.shows_in(index, old, new), ..link }
        };
        let mut groups =
            shown.iter().map(|read| Group::proven(Rule::RerunChanges, link(read))).collect_vec();
        let others = others.iter().map(|read| link(read).lossy().likely()).collect();
        groups.push(if groups.is_empty() {
            Group::one_of(Rule::RerunChanges, others)
        } else {
            Group::maybe(others)
        });
        groups
    }

    /// The old values do not give the old result, so the expression or an input changed too.
    fn edited(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        given: &Traced<'p>,
        baseline: Baseline<'p>,
    ) -> Vec<Group<'p>> {
        let restored = self.baseline(part, true);
        let is_restored = part.leeway.fit(&restored.value, part.old) == Fit::Same;
        let mut groups = is_restored
            .then(|| self.accounted(part, reads, given, &restored))
            .flatten()
            .unwrap_or_else(|| self.beside_an_edit(part, reads, &baseline));
        let has_other_cause = groups.iter().any(|group| group.holds().is_certain());
        if is_restored && self.runs.rests_on_a_guess(&restored.traced.whole()) {
            groups = vec![Group::maybe(groups.into_iter().flat_map(Group::into_links).collect())];
        }
        let edit = if has_other_cause { OwnChange::Beyond } else { OwnChange::Whole };
        groups.push(Group::proven(Rule::RerunDiffers, part.own_edit(edit)));
        groups
    }

    /// The old result differs, but an assumed or inexact value, or the provider's form, may be why.
    fn perhaps_edited(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        baseline: &Baseline<'p>,
    ) -> Vec<Group<'p>> {
        let mut groups = self.eliminate(part, reads);
        let is_own = |link: &Link| matches!(link.why, Why::Edited { .. });
        if !groups.iter().flat_map(Group::links).any(is_own) {
            let trace = baseline.traced.whole();
            let is_likely = !trace.holds(Holds::APPROXIMATE)
                && (trace.holds(Holds::ASSUMED) || holds(&baseline.value, part.old));
            groups.push(Group::maybe(vec![Link { is_likely, ..part.own_edit(OwnChange::Beyond) }]));
        }
        groups
    }

    /// What the old expression read is not known, so what the new one reads is only possible.
    fn beside_an_edit(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        baseline: &Baseline<'p>,
    ) -> Vec<Group<'p>> {
        let mut groups = self.held_ids(part, reads).groups;
        let proven =
            groups.iter().flat_map(Group::links).filter_map(|link| link.why.source()).collect_vec();
        let mut possible = self.links_among(part, reads.many.clone(), Changing::Anyhow);
        for read in reads.listed.iter().filter(|read| !proven.contains(&read.instance)) {
            let result = Cutoff::ChangesRerun
                .admits(reads.listed.len(), MAX_WEIGHED)
                .then(|| self.with_only(part, read.instance, baseline))
                .flatten();
            let differs =
                result.as_ref().and_then(|result| part.leeway.tells_apart(&baseline.value, result));
            let is_added =
                part.gains_only_unknowns() && result.is_some_and(|result| result.has_unknown());
            let is_all_of_it = part.old.is_empty() || self.lacks_past(read.instance);
            if is_added && is_all_of_it && read.new_value(self.index).is_unknown() {
                groups.push(Group::proven(
                    Rule::UnknownAdded,
                    self.link_to_read(part, read, Changing::ToUnknown),
                ));
            } else if differs != Some(false) || self.index.comes_or_goes(read.instance) {
                possible.push(self.link_to_read(part, read, Changing::ToKnown));
            }
        }
        groups.push(Group::maybe(possible));
        groups
    }
}

/// The change that a value is, if before and after it only copies the same place.
fn copies<'r, 'p>(
    old: &Traced<'p>,
    new: &Traced<'p>,
    reads: &'r ChangedReads<'p>,
) -> Option<&'r ChangedRead<'p>> {
    let place = |value: &Traced<'p>| match copied_leaf(&value.trace)?.step()? {
        Derivation::Leaf(Leaf::Attribute(id, path, Extent::Whole)) => Some((*id, path.clone())),
        _ => None,
    };
    let (id, path) = place(old).filter(|copied| Some(copied) == place(new).as_ref())?;
    reads.listed.iter().find(|read| read.instance == id && read.path == path)
}

/// As in `max`, where some changes of what is copied leave the result as it is.
fn picks_itself(value: &Traced, copied: &ChangedRead) -> bool {
    let reads = Reads::of(&value.trace, Some(Holds::CHANGE)).leaves;
    reads.iter().filter(|read| read.decides).any(|read| match read.leaf() {
        Leaf::Attribute(id, path, _) => *id == copied.instance && *path == copied.path,
        _ => false,
    })
}
