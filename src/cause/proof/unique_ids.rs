//! A generated id is unique, so an old value that holds one points at its owner.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::changed_reads::{ChangedRead, ChangedReads};
use super::group::Rule;
use super::ids::{Id, Ids, is_random};
use super::part::ComparedValue;
use super::{Group, Prover};
use crate::cause::arguments::{is_configured, is_echo, is_identity};
use crate::cause::changing::Changing;
use crate::cause::link::{Among, Link};
use crate::eval::trace::Extent;
use crate::eval::{Cutoff, Route};
use crate::plan::{Difference, InstanceId, Key, Value, exact_differences};

/// More instances than these with one id, or with copies of one, are not all listed.
const MAX_HOLDERS: usize = 16;
/// Reads, and copies of an id, that are searched for what passes it on.
const MAX_COMPARED: usize = 200;

#[derive(Default)]
pub struct HeldIds<'p> {
    pub groups: Vec<Group<'p>>,
    /// The old value was nothing but ids that it still may read, and that turn unknown.
    pub is_all: bool,
}

impl<'p> Prover<'_, 'p> {
    fn ids(&self) -> &Ids<'p> {
        self.ids.get_or_init(|| Ids::of(self.index))
    }

    /// Whether an attribute's old value holds another instance's id, which suggests that it is given.
    pub(super) fn held_an_id(&self, id: InstanceId, path: &[Key]) -> bool {
        self.index.instance(id).before().at(path).any(&|part| {
            let text = part.as_str().unwrap_or_default();
            self.ids().within(text).iter().any(|held| {
                (held.is_generated || held.text == text && !self.is_own_id(id, part))
                    && self.could_depend_on(id, held.owner)
            })
        })
    }

    pub(super) fn is_own_id(&self, id: InstanceId, old: &Value) -> bool {
        !old.is_null() && self.index.instance(id).before().attribute("id").same_as(old)
    }

    pub(super) fn held_ids(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
    ) -> HeldIds<'p> {
        let differences = exact_differences(part.old, part.new, &[]);
        let reach = Readable {
            named: reads.listed.iter().into_group_map_by(|read| read.instance),
            unseen: if reads.is_partial { self.unseen_reach(part.id) } else { Vec::new() },
            reads,
        };
        let (mut is_all, mut seen, mut found) =
            (!differences.is_empty(), FxHashSet::default(), Vec::new());
        for difference in &differences {
            let mut is_copy = false;
            let held = self
                .ids()
                .within(difference.old_text())
                .into_iter()
                .filter(|id| self.proves(part, difference, id, &reach));
            for (text, owners) in
                held.into_group_map_by(|id| id.text).into_iter().sorted_by_key(|(text, _)| *text)
            {
                let (holders, is_read) = self.holders(part, &owners, &reach);
                is_copy |= is_read
                    && text == difference.old_text()
                    && (difference.is_unknown() || difference.resizes);
                found.extend(seen.insert(text).then_some((holders, is_read)));
            }
            is_all &= is_copy;
        }
        let group = |(holders, is_read): (Vec<ChangedRead<'p>>, bool)| {
            let links = holders.iter().map(|it| self.link_to_read(part, it, Changing::ToUnknown));
            match (is_read, reads.is_partial) {
                // The reference may be gone, or the id have come by something that keeps it.
                (false, _) => Group::maybe(links.map(Link::likely).collect()),
                (true, true) => Group::one_of(Rule::UniqueId, links.collect()),
                (true, false) => Group::one_of(Rule::NamedUniqueId, links.collect()),
            }
        };
        HeldIds { groups: found.into_iter().map(group).collect(), is_all }
    }

    fn proves(
        &self,
        part: &ComparedValue,
        difference: &Difference,
        id: &Id,
        reach: &Readable,
    ) -> bool {
        let is_named = reach.named.contains_key(&id.owner)
            || reach.reads.many.iter().any(|&among| self.is_among(part.id, id.owner, among));
        match () {
            _ if !self.could_depend_on(part.id, id.owner) => false,
            _ if difference.is_unknown() => {
                id.is_generated || is_named && id.text == difference.old_text()
            }
            _ => {
                is_random(id)
                    && !part.new.any(&|new| new.as_str().is_some_and(|new| new.contains(id.text)))
            }
        }
    }

    /// The places that an id may have come from: its owner, or an instance that passes it on. Also
    /// whether it surely came from one of them, and the expression can still read it there.
    fn holders(
        &self,
        part: &ComparedValue,
        owners: &[&Id<'p>],
        reach: &Readable<'_, 'p>,
    ) -> (Vec<ChangedRead<'p>>, bool) {
        let (index, text) = (self.index, owners[0].text);
        let at = |instance, path: &[Key]| {
            let named = reach
                .named
                .get(&instance)
                .and_then(|reads| reads.iter().find(|read| path.starts_with(&read.path)));
            let route = named.map_or_else(Route::default, |read| read.route.clone());
            ChangedRead {
                instance,
                path: path.to_vec(),
                extent: Extent::Whole,
                route,
                decides: false,
            }
        };
        let is_in =
            |sets: &[Among], id| sets.iter().any(|&among| self.is_among(part.id, id, among));
        let is_named = |id, path: &[Key]| {
            let reads_it =
                |read: &&ChangedRead| read.extent == Extent::Whole && path.starts_with(&read.path);
            reach.named.get(&id).is_some_and(|reads| reads.iter().any(reads_it))
                || is_in(&reach.reads.many, id)
        };
        let owned = |id: &&Id<'p>| at(id.owner, &[id.attribute.into()]);
        let may_read = |id: &&&Id<'p>| {
            is_named(id.owner, &[id.attribute.into()]) || is_in(&reach.unseen, id.owner)
        };
        let mut holders =
            owners.iter().filter(may_read).take(MAX_HOLDERS + 1).map(owned).collect_vec();
        // Every copy leads back to an owner, so it may be left out if all of those are listed.
        let has_all_owners = (1..=MAX_HOLDERS).contains(&holders.len());
        let holds_it = |read: &&ChangedRead<'p>| {
            !read.path.is_empty()
                && read.old(index).any(&|old| old.as_str().is_some_and(|old| old.contains(text)))
        };
        if Cutoff::ValuesCompared.admits(reach.reads.listed.len(), MAX_COMPARED) {
            holders.extend(reach.reads.listed.iter().filter(holds_it).cloned());
        }
        // A copy that is configured leads only back to the owner, and a computed one has causes of its own.
        let is_computed = |id, path: &[Key]| {
            is_echo(index.instance(id), path)
                || !is_identity(path)
                    && path[0].name().and_then(|name| is_configured(index, id, name)) == Some(false)
        };
        let may_read_any = reach.reads.is_partial
            || !reach.reads.many.is_empty()
            || reach.reads.listed.iter().take(MAX_COMPARED).any(|read| read.path.is_empty());
        for copy in may_read_any
            .then(|| Cutoff::ValuesCompared.first(MAX_COMPARED, self.old_values.from(text)))
            .into_iter()
            .flatten()
        {
            let (id, path) =
                (copy.instance, &copy.difference.path[..copy.difference.path.len().min(1)]);
            if !path.is_empty()
                && (is_named(id, path) || is_computed(id, path) && is_in(&reach.unseen, id))
            {
                holders.push(at(id, path));
            }
        }
        let is_read = !holders.is_empty();
        if let (false, [only]) = (is_read, owners) {
            holders.push(owned(only));
        }
        let mut holders =
            holders.into_iter().unique_by(|read| (read.instance, read.path.clone())).collect_vec();
        let is_all = Cutoff::HoldersOfId.admits(holders.len(), MAX_HOLDERS);
        holders.truncate(MAX_HOLDERS);
        (holders, is_read && (is_all || has_all_owners))
    }
}

/// What an expression may read.
struct Readable<'r, 'p> {
    reads: &'r ChangedReads<'p>,
    named: HashMap<InstanceId, Vec<&'r ChangedRead<'p>>>,
    unseen: Vec<Among>,
}
