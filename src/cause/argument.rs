//! Why the configuration gives an attribute a new value: what its expression reads that changes.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::inquiry::Inquiry;
use super::replay::{Replay, replay};
use super::suspects::{Source, Suspects, Verdict};
use super::{Certainty, Edit, Fact, Feed, Group, Link, Why};
use crate::graph::trace::{Grip, Read, Reads, Route, Traced};
use crate::plan::{Action, Detail, InstanceId, Key, Path, Value};
use crate::plan::{Difference, differences};

impl<'p> Inquiry<'_, 'p> {
    pub fn why_argument(&mut self, id: InstanceId, path: Path) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        let mut groups = Vec::new();
        let mut pending = vec![path.clone()];
        while let Some(part) = pending.pop() {
            let traced = self.after.argument(id, &part);
            match members(&traced, instance.before().at(&part), instance.after().at(&part)) {
                Some(keys) => {
                    pending.extend(keys.into_iter().rev().map(|key| [&part[..], &[key]].concat()))
                }
                // The provider computes this member anew, which is an effect.
                None if traced.is_missing()
                    && part != path
                    && instance.after().at(&part).is_unknown() => {}
                None => groups.extend(self.why_value(id, part, traced)),
            }
        }
        if groups.is_empty() {
            let is_effect = !self.forces(id, &path)
                && instance.after().at(&path).has_unknown()
                && instance.action().is_replace();
            let link = if is_effect {
                self.within(Fact::Replaced(id))
            } else {
                Why::Edited { path, edit: Edit::Whole, feeds: Vec::new() }.into()
            };
            groups.push(Group::one_of(vec![link]));
        }
        groups
    }

    fn why_value(&mut self, id: InstanceId, path: Path, traced: Traced<'p>) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        let planned = [instance.before().at(&path), instance.after().at(&path)];
        let parts = differences(planned[0], planned[1], &path);
        let mut reads = Reads::of(&traced);
        let mut sources = self.changing(&reads.attributes, planned[0]);
        sources
            .extend(reads.counted.iter().map(|read| Source::read(read, Difference::of_presence())));
        reads.hidden |= self.may_be_dynamic(id, &traced, planned)
            || planned[1].has_unknown() && self.should_be_known(id, &traced, &reads, &sources);
        let replayed = self.replayed(id, &path, &traced, planned, &mut sources);
        let feeds = self.feeds(&reads, planned[0], &mut sources);
        let (sure, doubtful) = sort_out(sources, &parts, replayed);

        let distinct = sure.iter().unique_by(|source| (source.instance, &source.read));
        let mut groups =
            distinct.map(|source| Group::stated(self.link_to_source(&path, source))).collect_vec();
        let volatile = volatile_group(&reads, &path, &parts);
        let is_volatile = volatile.as_ref().is_some_and(|group| group.holds > Certainty::Possible);
        groups.extend(volatile);

        let suspects = Suspects::new(self, id, &reads, (sure, doubtful), is_volatile, replayed);
        let (own_alone, open): (Vec<_>, Vec<_>) = suspects
            .judge(self, &path, &parts)
            .into_iter()
            .partition(|verdict| verdict.links.is_empty());
        let own =
            own_alone.iter().filter(|verdict| verdict.or_own).map(|verdict| verdict.holds).max();
        let is_whole = groups.is_empty()
            && open.iter().all(|verdict| verdict.or_own || verdict.holds == Certainty::Possible);
        let own_links = self.own_links(
            id,
            path,
            &traced,
            if is_whole { Edit::Whole } else { Edit::Beyond },
            feeds,
        );
        let is_own_certain = own > Some(Certainty::Possible);
        for verdict in open.into_iter().unique_by(|verdict| {
            (verdict.links.iter().map(|link| link.to).collect_vec(), verdict.or_own, verdict.holds)
        }) {
            groups.push(match verdict {
                // Once the edit is certain, the others can only be further causes.
                Verdict { links, or_own: true, .. } if is_own_certain => Group::maybe(links),
                Verdict { links, or_own: true, holds } => {
                    Group { links: self.likeliest_first(id, links, &own_links), holds }
                }
                Verdict { links, holds, .. } => Group { links, holds },
            });
        }
        groups.extend(own.map(|holds| Group { links: own_links, holds }));
        groups
    }

    /// An edit is likelier than a reference to something that the instance is not known to depend on.
    fn likeliest_first(
        &self,
        id: InstanceId,
        others: Vec<Link<'p>>,
        own: &[Link<'p>],
    ) -> Vec<Link<'p>> {
        let known = self.dependencies.of(self.index.resource_id(id));
        let is_edit = matches!(own[0].why, Why::Edited { .. });
        let (likely, unlikely): (Vec<_>, Vec<_>) = others.into_iter().partition(|link| {
            !is_edit
                || link
                    .why
                    .source()
                    .is_some_and(|source| known.contains(&self.index.resource_id(source)))
        });
        [&likely, own, &unlikely].concat()
    }

    /// Terraform gives up on unknown values in more places than are followed here. If it leaves
    /// such a value unknown all the same, the trace has missed something.
    fn should_be_known(
        &self,
        id: InstanceId,
        traced: &Traced<'p>,
        reads: &Reads,
        sources: &[Source],
    ) -> bool {
        let reads_unknown = reads.volatile.is_some()
            || !reads.resources.is_empty()
            || sources.iter().any(|source| source.shift.is_unknown() || source.shift.is_withheld());
        !reads_unknown
            && self.has_source(id)
            && !traced.is_missing()
            && !self.after.value(traced).is_null()
    }

    fn has_source(&self, id: InstanceId) -> bool {
        self.index.resource_of(id).config.is_some_and(|config| config.lifecycle.is_some())
    }

    /// Plan JSON leaves out `dynamic` blocks, so blocks that it does not list may read anything.
    fn may_be_dynamic(&self, id: InstanceId, traced: &Traced<'p>, planned: [&Value; 2]) -> bool {
        let is_outline =
            self.index.resource_of(id).config.is_some_and(|config| config.lifecycle.is_none());
        let blocks = planned[1]
            .as_list()
            .map_or(0, |items| items.iter().filter(|item| item.as_object().is_some()).count());
        let is_unlisted = traced.is_missing()
            && (planned[1].has_unknown() || planned.iter().any(|side| side.as_list().is_some()));
        let is_nested = traced.is_missing() && !planned[1].is_empty();
        is_outline
            && (is_unlisted || is_nested || traced.length().is_some_and(|listed| listed < blocks))
    }

    /// The parts of what is read that change. `old` is the old value of the reader.
    pub fn changing(&self, reads: &[Read<'p>], old: &Value) -> Vec<Source<'p>> {
        let mut sources = Vec::new();
        for read in reads {
            let instance = self.index.instance(read.instance);
            let counts = |shift: &Difference| match instance.action() {
                Action::Read => shift.is_unknown() || shift.is_withheld(),
                // A renamed resource gives its readers the values that they already had.
                Action::Create => {
                    shift.new_text().is_empty()
                        || !old.any(&|part| {
                            part.scalar_text().is_some_and(|text| text.contains(shift.new_text()))
                        })
                }
                _ => true,
            };
            if *instance.action() != Action::NoOp {
                let parts = differences(
                    instance.before().at(&read.path),
                    instance.after().at(&read.path),
                    &read.path,
                );
                sources.extend(
                    parts.into_iter().filter(counts).map(|shift| Source::read(read, shift)),
                );
            }
        }
        sources
    }

    /// Also adds what only the old values lead to, such as an instance that is deleted.
    fn replayed(
        &mut self,
        id: InstanceId,
        path: &[Key],
        traced: &Traced<'p>,
        planned: [&Value; 2],
        sources: &mut Vec<Source<'p>>,
    ) -> Replay {
        if !self.has_source(id) {
            return Replay::Inconclusive;
        }
        let old = self.before.argument(id, path);
        let mut lost = Reads::of(&old).attributes;
        let still_read: FxHashSet<_> = sources.iter().map(|source| source.instance).collect();
        lost.retain(|read| !still_read.contains(&read.instance));
        for read in lost
            .iter_mut()
            .filter(|read| *self.index.instance(read.instance).action() != Action::Delete)
        {
            read.grip = Grip::Maybe;
        }
        sources.extend(self.changing(&lost, planned[0]));
        // A data source or a new instance has no old values to replay.
        if sources.is_empty()
            || planned[0].is_null() && *self.index.instance(id).action() == Action::Read
        {
            return Replay::Inconclusive;
        }
        replay(
            [&self.before.value(&old), &self.after.value(traced)],
            planned,
            self.index.plan.detail != Detail::Full,
        )
    }

    /// The ways in which a change that no other instance accounts for can begin in this one.
    fn own_links(
        &mut self,
        id: InstanceId,
        path: Path,
        traced: &Traced<'p>,
        edit: Edit,
        feeds: Vec<Feed<'p>>,
    ) -> Vec<Link<'p>> {
        let instance = self.index.instance(id);
        let is_unknown = edit == Edit::Whole && instance.after().at(&path).has_unknown();
        let is_computed = is_unknown && (traced.is_missing() || self.after.value(traced).is_null());
        let mut links = Vec::new();
        if instance.action().is_replace()
            && !self.forces(id, &path)
            && (is_unknown || self.is_ignored(id, &path).is_none())
        {
            links.push(self.within(Fact::Replaced(id)));
            if is_computed {
                return links;
            }
        } else if is_computed {
            // A provider may compute an attribute anew because of another.
            let others = self.edits(id).into_iter().filter(|other| !path.starts_with(other));
            links.extend(others.map(|other| self.within(Fact::Argument(id, other))));
        }
        let own = if is_unknown && !is_computed {
            Why::Volatile { path, function: None, route: Route::default() }
        } else {
            Why::Edited { path, edit, feeds }
        };
        links.insert(0, own.into());
        links
    }
}

/// The reason that a function such as `timestamp()` gives, if the change is one that it could make.
fn volatile_group<'p>(reads: &Reads<'p>, path: &Path, parts: &[Difference]) -> Option<Group<'p>> {
    let (function, grip, route) = reads.volatile.clone()?;
    let fits =
        |part: &Difference| part.is_unknown() || part.is_withheld() || function == "plantimestamp";
    let link = Why::Volatile { path: path.clone(), function: Some(function), route }.into();
    parts
        .iter()
        .any(fits)
        .then(|| if grip >= Grip::Lossy { Group::stated(link) } else { Group::maybe(vec![link]) })
}

/// The members that change, if the expression gives each apart from the others.
fn members(traced: &Traced, before: &Value, after: &Value) -> Option<Vec<Key>> {
    if let (Some(1), Some([_]), Some([_])) = (traced.length(), before.as_list(), after.as_list()) {
        return Some(vec![Key::Index(0)]);
    }
    let members = before.as_object()?.zip(after.as_object()?);
    let changed = members.filter(|(_, old, new)| !differences(old, new, &[]).is_empty());
    (traced.is_object() || traced.length() == Some(1))
        .then(|| changed.map(|(name, ..)| name.into()).collect())
}

/// Splits the sources into those whose change surely shows in the result, and the others.
fn sort_out<'p>(
    sources: Vec<Source<'p>>,
    parts: &[Difference],
    replayed: Replay,
) -> (Vec<Source<'p>>, Vec<Source<'p>>) {
    if replayed == Replay::Irrelevant {
        return Default::default();
    }
    let has_unknown = parts.iter().any(|part| part.is_unknown() || part.is_withheld());
    let is_alone =
        replayed == Replay::Accounted && sources.iter().map(|source| source.instance).all_equal();
    sources.into_iter().partition(|source| match source.grip {
        _ if source.shift.after.is_unknown() && !has_unknown => false,
        Grip::Exact => true,
        Grip::Lossy => source.shift.is_unknown() || is_alone,
        Grip::Mentioned | Grip::Maybe => false,
    })
}
