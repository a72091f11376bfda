//! Rules for an expression that cannot be run: the cause is one of the things that it may read and
//! that change, or its own text.

use itertools::Itertools;

use super::changed_reads::ChangedReads;
use super::group::Rule;
use super::part::ComparedValue;
use super::{Group, Prover};
use crate::cause::arguments::{forces, has_source};
use crate::cause::changing::Changing;
use crate::cause::link::{Link, OwnChange, Why};
use crate::cause::old_values::{is_time, looks_impure};
use crate::eval::{Route, plain_value};

impl<'p> Prover<'_, 'p> {
    pub(super) fn eliminate(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
    ) -> Vec<Group<'p>> {
        if let Some(groups) = self.copied_unknown(part, reads) {
            return groups;
        }
        let held = self.held_ids(part, reads);
        let mut groups = held.groups;
        groups.extend(self.impure_function(part, reads));
        if held.is_all {
            groups.push(Group::maybe(self.links_beside(part, reads, &groups)));
            return groups;
        }
        let turns_unknown = part.new.has_unknown() && !self.has_only_computed_unknowns(part);
        let has_known = !turns_unknown || part.has_known_difference();
        if groups.iter().any(|group| group.holds().is_certain()) {
            // Whatever else it reads or says may count as well.
            let is_volatile_alone =
                reads.volatile.is_some() && reads.is_empty() && !reads.is_partial;
            let mut links = self.links_that(part, reads, Changing::Anyhow, groups.as_slice());
            links.extend((!is_volatile_alone).then(|| part.own_edit(OwnChange::Beyond)));
            groups.push(Group::maybe(links));
        } else if part.is_withheld() {
            groups.push(self.known_result(part, reads, Changing::Anyhow));
        } else {
            if turns_unknown {
                groups.extend(self.unknown_result(part, reads));
            }
            if has_known {
                groups.push(self.known_result(part, reads, Changing::ToKnown));
            }
        }
        groups
    }

    /// The expression gives the old result on the old values, but these changes cannot each be tried.
    pub(super) fn eliminate_unedited(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
    ) -> Vec<Group<'p>> {
        let held = self.held_ids(part, reads);
        let mut groups = held.groups;
        if !held.is_all {
            let links = self.links_that(part, reads, Changing::Anyhow, &groups);
            let links = links.into_iter().map(|link| link.lossy().likely()).collect();
            groups.push(if groups.is_empty() {
                Group::one_of(Rule::OneOfWhatChanges, links)
            } else {
                Group::maybe(links)
            });
        }
        groups
    }

    fn impure_function(
        &self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
    ) -> Option<Group<'p>> {
        let (function, route) = reads.volatile.clone()?;
        let link =
            Link::from(Why::Volatile { path: part.path.clone(), function: Some(function), route });
        let is_unknown = plain_value(&self.runs.before.argument(part.id, &part.path)).has_unknown();
        match () {
            _ if is_unknown || reads.is_empty() && !reads.is_partial && part.new.has_unknown() => {
                Some(Group::proven(Rule::ImpureFunction, link))
            }
            // What is known while planning may be what it was: a date, say.
            _ if function == "plantimestamp"
                && reads.is_empty()
                && !reads.is_partial
                && looks_impure(part.new) =>
            {
                Some(Group::proven(Rule::ImpureFunction, link))
            }
            _ if function == "plantimestamp" || part.new.has_unknown() || part.is_withheld() => {
                Some(Group::maybe(vec![link]))
            }
            _ => None,
        }
    }

    /// Without the configuration, what a replacement leaves unknown beside a known change is computed.
    fn has_only_computed_unknowns(&self, part: &ComparedValue) -> bool {
        let has_blocks = part
            .new
            .as_list()
            .is_some_and(|items| items.iter().any(|item| item.as_object().is_some()));
        let is_unset = self.index.resource_of(part.id).config.is_none()
            && !forces(self.index, part.id, &part.path);
        part.leeway.has_provider && (has_blocks || is_unset) && part.has_known_difference()
    }

    /// A known result comes from a known change, or from an edit.
    fn known_result(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        changing: Changing,
    ) -> Group<'p> {
        let mut links =
            self.links_that(part, reads, changing, &[]).into_iter().map(Link::lossy).collect_vec();
        links.push(part.own_edit(OwnChange::Whole));
        links.extend(self.unseen(reads));
        let is_stated = links.len() == 1 && !reads.is_partial;
        Group::one_of(
            if is_stated { Rule::NothingElseChanges } else { Rule::OneOfWhatChanges },
            links,
        )
    }

    /// An unknown result comes from an unknown value, or from an impure function.
    fn unknown_result(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
    ) -> Vec<Group<'p>> {
        let mut links = self.links_that(part, reads, Changing::ToUnknown, &[]);
        let is_copy = self.copies_an_unknown(part, reads);
        let volatile = Link::from(Why::Volatile {
            path: part.path.clone(),
            function: None,
            route: Route::default(),
        });
        if links.is_empty() {
            return vec![self.unknown_by_itself(part, reads, volatile)];
        }
        let mut masked = if is_copy {
            Vec::new()
        } else {
            self.links_to_named(part, reads, Changing::ToKnown, &links)
        };
        let lacks_past = |link: &Link| {
            link.why.source().is_some_and(|id| {
                self.lacks_past(id) && (!reads.is_partial || !self.index.comes_or_goes(id))
            })
        };
        let mut groups = Vec::new();
        match () {
            _ if is_copy || self.lacks_past(part.id) => {}
            _ if part.gains_only_unknowns()
                && (part.old.is_empty() || links.iter().all(lacks_past)) =>
            {
                groups.push(self.grown(part, reads))
            }
            // A known change may be what makes it read them.
            _ if links.iter().all(lacks_past) => links.extend(masked.drain(..).map(Link::lossy)),
            // The reference may be new, and the old expression have read none of them.
            _ => links.push(part.own_edit(OwnChange::Whole)),
        }
        // Two resources can take the same time, but not the same uuid.
        let may_be_impure = (!is_copy || is_time(part.old))
            && looks_impure(part.old)
            && (reads.is_partial || !has_source(self.index, part.id));
        links.extend(may_be_impure.then_some(volatile));
        links.extend(self.unseen(reads));
        groups.splice(..0, [Group::one_of(Rule::OneOfWhatChanges, links)]);
        groups.push(Group::maybe(masked));
        groups
    }

    /// Nothing that it may read turns unknown.
    fn unknown_by_itself(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        volatile: Link<'p>,
    ) -> Group<'p> {
        let was_impure = looks_impure(part.old);
        let (index, id) = (self.index, part.id);
        let is_bystander =
            index.instance(id).action().is_replace() && !forces(index, id, &part.path);
        // Modules pass null to many arguments, which leaves them to the provider.
        if part.leeway.has_provider && !was_impure && (part.old.is_zero() || is_bystander) {
            return self.why_unset(part);
        }
        let is_all_seen = index.resource_of(id).config.is_some() && !index.plan.excerpt;
        let may_call_one = reads.volatile.is_some() || reads.is_partial || !has_source(index, id);
        let mut links = Vec::from_iter(self.unseen(reads));
        if may_call_one && (was_impure || is_all_seen) {
            links.insert(0, volatile);
        } else {
            links.push(part.own_edit(OwnChange::Whole));
        }
        if !was_impure {
            // A known change may be what switches the function on.
            let switches = self.links_that(part, reads, Changing::ToKnown, &[]);
            links.extend(switches.into_iter().map(Link::lossy));
        }
        Group::one_of(Rule::OneOfWhatChanges, links)
    }

    /// A list gains an element by an edit, unless a known change or a new instance can add it.
    fn grown(&mut self, part: &ComparedValue<'p>, reads: &ChangedReads<'p>) -> Group<'p> {
        let is_sure = self.links_that(part, reads, Changing::ToKnown, &[]).is_empty()
            && self.unseen(reads).is_none();
        let own = part.own_edit(OwnChange::Beyond);
        if is_sure { Group::proven(Rule::NothingElseChanges, own) } else { Group::maybe(vec![own]) }
    }
}
