//! A generated id is unique, so an old value that holds one points at its owner.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changed_reads::{ChangedRead, ChangedReads};
use super::group::Rule;
use super::part::Part;
use super::{Group, Prover};
use crate::cause::edits::{is_configured, is_echo, is_identity};
use crate::cause::link::{Among, Changing, Link};
use crate::cause::old_values::{digit_shape, former_values, has_part, is_time, words};
use crate::eval::Route;
use crate::eval::trace::Extent;
use crate::plan::{Difference, Index, InstanceId, Key, Value, exact_differences};

/// More instances than these with one id, or with copies of one, are not all listed.
const MAX_HOLDERS: usize = 16;
const MAX_COMPARED: usize = 200;

pub struct Id<'p> {
    text: &'p str,
    owner: InstanceId,
    attribute: &'p str,
    /// It looks generated, and is neither a time nor a name that the configuration gave.
    is_generated: bool,
}

/// The ids that the plan does away with, by their rarest word.
pub struct Ids<'p>(FxHashMap<&'p str, Vec<Id<'p>>>);

impl<'p> Ids<'p> {
    fn of(index: &Index<'p>) -> Self {
        let mut all = Vec::new();
        for owner in 0..index.plan.instances.len() {
            let Some(old) = former_values(index, owner).and_then(Value::as_object) else {
                continue;
            };
            for (attribute, value) in
                old.iter().filter(|(name, _)| is_identity(&[Key::from(*name)]))
            {
                let new = index.instance(owner).after().attribute(attribute);
                let Some(text) = value.as_str().filter(|_| !value.same_as(new)) else { continue };
                let is_given = |(name, other): (&str, &Value)| {
                    other.scalar_text() == Some(text) && !is_identity(&[name.into()])
                };
                let looks_generated = text.len() >= 8
                    && text.contains(|it: char| it.is_ascii_digit())
                    || text.starts_with("arn:");
                all.push(Id {
                    text,
                    owner,
                    attribute,
                    is_generated: looks_generated && !is_time(value) && !old.iter().any(is_given),
                });
            }
        }
        let counts = all.iter().flat_map(|id| words(id.text)).counts();
        let mut by_word = FxHashMap::<_, Vec<_>>::default();
        for id in all {
            if let Some(rarest) = words(id.text).min_by_key(|word| counts[word]) {
                by_word.entry(rarest).or_default().push(id);
            }
        }
        Self(by_word)
    }

    /// The ids in a text, but for those that are only part of another.
    fn within(&self, text: &str) -> Vec<&Id<'p>> {
        let mut found = Vec::new();
        for word in words(text) {
            let at = word.as_ptr().addr() - text.as_ptr().addr();
            for id in self.0.get(word).into_iter().flatten().take(MAX_COMPARED) {
                let is_boundary = |&at: &usize| text.is_char_boundary(at);
                let start = (0..=at.saturating_sub(id.text.len() + 1)).rfind(is_boundary);
                let end = (at + id.text.len() + 1..text.len()).find(is_boundary);
                let around = start.unwrap_or(0)..end.unwrap_or(text.len());
                found.extend((id.text == text || has_part(&text[around], id.text)).then_some(id));
            }
        }
        let is_inner = |id: &Id| {
            found
                .iter()
                .take(MAX_COMPARED)
                .any(|other| other.text.len() > id.text.len() && other.text.contains(id.text))
        };
        found
            .iter()
            .copied()
            .filter(|id| !is_inner(id))
            .unique_by(|id| std::ptr::from_ref(*id))
            .collect()
    }
}

/// A name or an ARN can be built from variables. Nobody builds this.
fn is_random(id: &Id) -> bool {
    let shape = digit_shape(id.text);
    id.is_generated
        && id.attribute == "id"
        && (shape.contains("000000000000000") || shape.contains("00000000-0000-0000"))
}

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

    pub(super) fn held_ids(&mut self, part: &Part<'p>, reads: &ChangedReads<'p>) -> HeldIds<'p> {
        let differences = exact_differences(part.old, part.new, &[]);
        let reach = Reach {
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

    fn proves(&self, part: &Part, difference: &Difference, id: &Id, reach: &Reach) -> bool {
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
    /// whether the expression can still read any of them.
    fn holders(
        &self,
        part: &Part,
        owners: &[&Id<'p>],
        reach: &Reach<'_, 'p>,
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
        let mut holders = owners.iter().filter(may_read).take(MAX_HOLDERS).map(owned).collect_vec();
        let holds_it = |read: &&ChangedRead<'p>| {
            !read.path.is_empty()
                && read.old(index).any(&|old| old.as_str().is_some_and(|old| old.contains(text)))
        };
        if reach.reads.listed.len() <= MAX_COMPARED {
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
            .then(|| self.old_values.from(text).take(MAX_COMPARED))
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
        (
            holders
                .into_iter()
                .unique_by(|read| (read.instance, read.path.clone()))
                .take(MAX_HOLDERS)
                .collect(),
            is_read,
        )
    }
}

/// What an expression may read.
struct Reach<'r, 'p> {
    reads: &'r ChangedReads<'p>,
    named: HashMap<InstanceId, Vec<&'r ChangedRead<'p>>>,
    unseen: Vec<Among>,
}
