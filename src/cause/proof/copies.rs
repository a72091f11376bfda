//! A value that was a copy of another, and turns unknown with it, is taken to be a copy still.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::changed_reads::{ChangedRead, ChangedReads};
use super::group::Rule;
use super::part::ComparedValue;
use super::{Group, Prover};
use crate::cause::changing::Changing;
use crate::cause::link::{Link, OwnChange, Why};
use crate::eval::Cutoff;
use crate::plan::{Difference, Value, exact_differences};

/// A value that more places change from than this is not searched for its owner.
const MAX_COMPARED: usize = 500;

impl<'p> Prover<'_, 'p> {
    /// A value that was just what it names, and turns unknown with it, needs no edit of its own. It
    /// may owe that to any unknown that it names, unless what it held was a unique id.
    pub(super) fn copied_unknown(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
    ) -> Option<Vec<Group<'p>>> {
        let index = self.index;
        let is_plain = part.new.is_unknown() && !part.old.is_null() && reads.volatile.is_none();
        let is_all_named = !reads.is_partial
            && reads.many.is_empty()
            && Cutoff::ValuesCompared.admits(reads.listed.len(), MAX_COMPARED)
            && reads.listed.iter().all(|read| !read.path.is_empty());
        let is_copied = |read: &ChangedRead<'p>| {
            read.new_value(index).is_unknown() && read.old(index).any(&|old| old.same_as(part.old))
        };
        if !is_plain || !is_all_named || !reads.listed.iter().any(is_copied) {
            return None;
        }
        let mut groups = self.held_ids(part, reads).groups;
        if !groups.iter().any(|group| group.holds().is_certain()) {
            let mut links = Vec::new();
            for read in reads.listed.iter().filter(|read| read.is(index, Changing::ToUnknown)) {
                let link = self.link_to_read(part, read, Changing::ToUnknown);
                links.push(Link { is_likely: is_copied(read), ..link });
            }
            groups.push(Group::one_of(Rule::UnknownCopy, links));
        }
        let mut others = self.links_beside(part, reads, &groups);
        // It may have been made to take another member.
        let is_member = !reads.listed.iter().any(|read| read.old(index).same_as(part.old));
        others.extend(is_member.then(|| part.own_edit(OwnChange::Beyond)));
        groups.push(Group::maybe(others));
        Some(groups)
    }

    /// What else a copy names may pick what it copies. The same attribute of another instance does not.
    pub(super) fn links_beside(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        copied: &[Group<'p>],
    ) -> Vec<Link<'p>> {
        let index = self.index;
        let copied: FxHashSet<_> = (copied.iter().flat_map(Group::links))
            .filter_map(|link| match &link.why {
                Why::Reads { source, source_path, .. } => Some(
                    [source_path.clone(), Vec::new()].map(|it| (index.resource_id(*source), it)),
                ),
                _ => None,
            })
            .flatten()
            .collect();
        let others = (reads.listed.iter()).filter(|read| {
            !copied.contains(&(index.resource_id(read.instance), read.path.clone()))
        });
        others.map(|read| self.link_to_read(part, read, Changing::Anyhow)).collect()
    }

    /// Whether its old value is just that of something that it may read, and that turns unknown too.
    pub(super) fn copies_an_unknown(
        &self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
    ) -> bool {
        let is_named_copy = |old: &Value| {
            let mut named =
                reads.listed.iter().filter(|read| !read.path.is_empty()).take(MAX_COMPARED);
            named.any(|read| {
                read.new_value(self.index).has_unknown()
                    && read.old(self.index).any(&|part| part.same_as(old))
            })
        };
        let reach = reads
            .many
            .iter()
            .copied()
            .chain(reads.is_partial.then(|| self.unseen_reach(part.id)).into_iter().flatten())
            .collect_vec();
        let may_read = |id| {
            reads
                .listed
                .iter()
                .take(MAX_COMPARED)
                .any(|read| read.instance == id && read.path.is_empty())
                || reach.iter().any(|&among| self.is_among(part.id, id, among))
        };
        let is_copy = |one: &Difference| {
            let mut holders = self.old_values.from(one.old_text()).take(MAX_COMPARED);
            is_named_copy(one.before)
                || holders.any(|other| other.difference.is_unknown() && may_read(other.instance))
        };
        let all = exact_differences(part.old, part.new, &[]);
        !part.old.is_null() && is_named_copy(part.old)
            || !all.is_empty()
                && Cutoff::ValuesCompared.admits(all.len(), MAX_COMPARED)
                && all.iter().all(|one| one.is_unknown() && !one.before.is_null() && is_copy(one))
    }
}
