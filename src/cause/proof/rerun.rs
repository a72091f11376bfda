//! Rules that run an expression again: on the old values, and with one change at a time.

use itertools::Itertools;

use super::changed_reads::{ChangedRead, ChangedReads, MAX_WEIGHED};
use super::group::Rule;
use super::part::Part;
use super::{Group, Prover};
use crate::cause::fit::Fit;
use crate::cause::link::{Changing, Edit, Link, Why};
use crate::cause::runs::GAP;
use crate::eval::language::Traced;
use crate::eval::trace::{Extent, Holds, Leaf, Step};
use crate::eval::{UNCOMPUTED, copied_leaf, plain_value};
use crate::plan::{InstanceId, Value};

/// The expression's result on the old values.
struct Baseline<'p> {
    traced: Traced<'p>,
    value: Value,
    /// It uses the old inputs that were recovered.
    is_restored: bool,
}

impl<'p> Prover<'_, 'p> {
    /// `None` if running it settles nothing. `given` is its result now, and `new` the same as a value.
    pub(super) fn rerun(
        &mut self,
        part: &Part<'p>,
        reads: &ChangedReads<'p>,
        given: &Traced<'p>,
        new: &Value,
    ) -> Option<Vec<Group<'p>>> {
        let new_fit = part.leeway.fit(new, part.new);
        if new_fit.differs() {
            return None;
        }
        if reads.is_empty() || reads.volatile.is_some() {
            return Some(self.eliminate(part, reads));
        }
        let baseline = self.baseline(part, false);
        match part.leeway.fit(&baseline.value, part.old) {
            _ if self.lacks_past(part.id) => self.without_past(part, reads, &baseline),
            Fit::Same => self.accounted(part, reads, given, &baseline),
            Fit::Unsure => self.without_past(part, reads, &baseline),
            old_fit => {
                let is_assumed = baseline.traced.whole().holds(Holds::ASSUMED);
                let is_as_given =
                    new_fit == Fit::Same || !part.leeway.has_provider && !part.leeway.is_abridged;
                let is_plain = !part.leeway.has_provider && baseline.value.scalar_text().is_some();
                let is_sure =
                    is_as_given || !is_assumed && (is_plain || old_fit == Fit::OtherShape);
                Some(match is_sure {
                    true => self.edited(part, reads, given, baseline),
                    false => self.perhaps_edited(part, reads, &baseline),
                })
            }
        }
    }

    fn baseline(&self, part: &Part, is_restored: bool) -> Baseline<'p> {
        let run = if is_restored { &self.runs.restored } else { &self.runs.before };
        let traced = run.argument(part.id, &part.path);
        Baseline { value: plain_value(&traced), traced, is_restored }
    }

    /// Its result once `source` alone has changed. `None` once the experiments are used up.
    fn with_only(&self, part: &Part, source: InstanceId, baseline: &Baseline) -> Option<Value> {
        self.runs.with_only(source, baseline.is_restored, |run| {
            plain_value(&run.argument(part.id, &part.path))
        })
    }

    /// The old values give the old result, so each change counts if it alone gives another.
    fn accounted(
        &mut self,
        part: &Part<'p>,
        reads: &ChangedReads<'p>,
        given: &Traced<'p>,
        baseline: &Baseline<'p>,
    ) -> Option<Vec<Group<'p>>> {
        if let Some(copied) =
            copies(&baseline.traced, given, reads).filter(|_| !baseline.is_restored)
        {
            let link = |read| {
                Group::proven(
                    Rule::RerunChanges,
                    self.link_to_read(&part.path, read, Changing::ToKnown),
                )
            };
            return Some(copied.into_iter().map(link).collect());
        }
        let sources = reads.instances();
        if !reads.many.is_empty() || sources.len() > MAX_WEIGHED {
            return Some(self.eliminate_unedited(part, reads));
        }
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
                (Some(true), Some(result)) => {
                    groups.extend(self.counting(part, &own, &baseline.value, &result))
                }
                (Some(false), _) => {}
                _ => doubtful.extend(own),
            }
        }
        if groups.is_empty() && !baseline.is_restored {
            return None;
        }
        let doubtful = doubtful
            .into_iter()
            .map(|read| self.link_to_read(&part.path, read, Changing::ToKnown).likely());
        groups.push(Group::maybe(doubtful.collect()));
        Some(groups)
    }

    /// One instance's change counts. Of several attributes that are read, it may be only one's.
    fn counting(
        &mut self,
        part: &Part<'p>,
        reads: &[&ChangedRead<'p>],
        old: &Value,
        new: &Value,
    ) -> Vec<Group<'p>> {
        let index = self.index;
        let shows = |read: &&ChangedRead<'p>| {
            let (before, after) = (read.old(index), read.new_value(index));
            match read.extent {
                _ if index.comes_or_goes(read.instance) => true,
                Extent::Shape => false,
                Extent::Whole if after.is_unknown() => new.has_unknown(),
                Extent::Whole => holds(old, before) && (holds(new, after) || new.has_unknown()),
            }
        };
        let (shown, others): (Vec<&ChangedRead>, Vec<_>) = reads.iter().copied().partition(shows);
        let mut link = |read| self.link_to_read(&part.path, read, Changing::ToKnown);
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
        part: &Part<'p>,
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
        let edit = if groups.iter().any(|group| group.holds().is_certain()) {
            Edit::Beyond
        } else {
            Edit::Whole
        };
        groups.push(Group::proven(Rule::RerunDiffers, part.own_edit(edit)));
        groups
    }

    /// The old result differs, but an assumed variable or the provider's own form may be why.
    fn perhaps_edited(
        &mut self,
        part: &Part<'p>,
        reads: &ChangedReads<'p>,
        baseline: &Baseline<'p>,
    ) -> Vec<Group<'p>> {
        let mut groups = self.eliminate(part, reads);
        let is_own = |link: &Link| matches!(link.why, Why::Edited { .. });
        if !groups.iter().flat_map(Group::links).any(is_own) {
            let is_likely =
                baseline.traced.whole().holds(Holds::ASSUMED) || holds(&baseline.value, part.old);
            groups.push(Group::maybe(vec![Link { is_likely, ..part.own_edit(Edit::Beyond) }]));
        }
        groups
    }

    /// What the old expression read is not known, so what the new one reads is only possible.
    fn beside_an_edit(
        &mut self,
        part: &Part<'p>,
        reads: &ChangedReads<'p>,
        baseline: &Baseline<'p>,
    ) -> Vec<Group<'p>> {
        let mut groups = self.held_ids(part, reads).groups;
        let proven =
            groups.iter().flat_map(Group::links).filter_map(|link| link.why.source()).collect_vec();
        let mut possible = self.links_among(part, reads.many.clone(), Changing::Anyhow);
        for read in reads.listed.iter().filter(|read| !proven.contains(&read.instance)) {
            let result = (reads.listed.len() <= MAX_WEIGHED)
                .then(|| self.with_only(part, read.instance, baseline))
                .flatten();
            let differs =
                result.as_ref().and_then(|result| part.leeway.tells_apart(&baseline.value, result));
            let is_added =
                part.gains_only_unknowns() && result.is_some_and(|result| result.has_unknown());
            if is_added && read.new_value(self.index).is_unknown() {
                groups.push(Group::proven(
                    Rule::UnknownAdded,
                    self.link_to_read(&part.path, read, Changing::ToUnknown),
                ));
            } else if differs != Some(false) || self.index.comes_or_goes(read.instance) {
                possible.push(self.link_to_read(&part.path, read, Changing::ToKnown));
            }
        }
        groups.push(Group::maybe(possible));
        groups
    }

    /// A plan has no old values for a data source or a new instance. They are taken to fit, so
    /// each one counts that alone leaves the result unknown.
    fn without_past(
        &mut self,
        part: &Part<'p>,
        reads: &ChangedReads<'p>,
        baseline: &Baseline<'p>,
    ) -> Option<Vec<Group<'p>>> {
        if !reads.many.is_empty()
            || reads.listed.len() > MAX_WEIGHED
            || baseline.value.has_unknown()
        {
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
        let mut link = |read| self.link_to_read(&part.path, read, Changing::ToUnknown);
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
    fn edit_around_gaps(&self, part: &Part<'p>) -> Option<Link<'p>> {
        let pattern = plain_value(&self.runs.with_gaps.argument(part.id, &part.path));
        let own = part.own_edit(Edit::Beyond);
        let Some((pattern, old)) =
            pattern.as_str().filter(|text| text.contains(GAP)).zip(part.old.scalar_text())
        else {
            return (pattern == UNCOMPUTED && !part.leeway.is_abridged).then_some(own);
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

/// The changes that a value is made of, if before and after it only copies the same places.
fn copies<'r, 'p>(
    old: &Traced<'p>,
    new: &Traced<'p>,
    reads: &'r ChangedReads<'p>,
) -> Option<Vec<&'r ChangedRead<'p>>> {
    let place = |value: &Traced<'p>| match copied_leaf(&value.trace)?.step()? {
        Step::Leaf(Leaf::Attribute(id, path, Extent::Whole)) => Some((*id, path.clone())),
        _ => None,
    };
    let (id, path) = place(old).filter(|copied| Some(copied) == place(new).as_ref())?;
    reads.listed.iter().find(|read| read.instance == id && read.path == path).map(|read| vec![read])
}

/// Whether all of `source` can be seen in `result`.
fn holds(result: &Value, source: &Value) -> bool {
    let within = |part: &Value| {
        part.scalar_text()
            .zip(source.scalar_text())
            .is_some_and(|(whole, text)| whole.contains(text))
    };
    result.any(&|part| part.same_as(source) || within(part))
}
