//! Pairs deletes with creates, by a unique name or by their arguments.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::finding::changed_parts::DESCRIPTIVE;
use crate::finding::situation::Situation;
use crate::plan::{Action, Instance, InstanceId, Value};
use crate::provider::{UNIQUE_NAMES, lie_apart, text_at};
use crate::secret::shown;

/// How many different sets of known arguments are tried for one type.
const MAX_SHAPES: usize = 16;

#[derive(Clone, Copy)]
pub struct Move {
    pub from: InstanceId,
    pub to: InstanceId,
    /// The attribute with the unique name that both have. Without one, the move is a guess.
    pub name: Option<&'static str>,
}

/// The deletes and creates of one type that are not paired yet.
pub struct Matcher<'a> {
    situation: &'a Situation<'a>,
    deleted: Vec<InstanceId>,
    created: Vec<InstanceId>,
    moves: Vec<Move>,
}

impl<'a> Matcher<'a> {
    pub fn new(situation: &'a Situation<'a>, ids: Vec<InstanceId>) -> Self {
        let (deleted, created) =
            ids.into_iter().partition(|&id| *situation.instance(id).action() == Action::Delete);
        Self { situation, deleted, created, moves: Vec::new() }
    }

    pub fn all(mut self, resource_type: &str) -> Vec<Move> {
        if self.deleted.is_empty() {
            return Vec::new();
        }
        if let Some(name) = UNIQUE_NAMES.first(resource_type) {
            self.pair(Some(name.attribute), name.within.unwrap_or_default(), &|_, values| {
                text_at(values, name.attribute).map(hash)
            });
        }
        let shapes =
            self.created.iter().map(|&id| known_names(self.situation.instance(id).after()));
        let mut shapes = shapes.unique();
        let tried = shapes.by_ref().take(MAX_SHAPES).collect_vec();
        let has_more = shapes.next().is_some();
        // The more is known of a new object, the more its likeness tells.
        for names in tried.into_iter().sorted_by_key(|it| Reverse(it.len())) {
            self.pair_alike(&names);
        }
        if has_more && !self.deleted.is_empty() {
            self.situation.note_limit(shown!("New resources of one type are compared with deleted ones for only {} sets of arguments, so a rename may be missed.", MAX_SHAPES));
        }
        self.moves
    }

    /// Among several that are alike, the same key or the same name in another module decides.
    fn pair_alike(&mut self, names: &[&str]) {
        let content = |one: &Instance, values: &Value, skipped: &[&str]| {
            let is_of_shape = *one.action() == Action::Delete || known_names(values) == names;
            let members = names
                .iter()
                .filter(|name| !skipped.contains(name))
                .map(|name| values.attribute(name));
            is_of_shape.then(|| members.fold(0, |sum, member| hash((sum, content_hash(member)))))
        };
        // Numbers and flags alone are mostly defaults, which any two objects share.
        let has_text = |values: &Value| {
            names
                .iter()
                .any(|name| values.attribute(name).any(&|part| matches!(part, Value::String(_))))
        };
        let telling =
            |one: &Instance, values: &Value| content(one, values, &[]).filter(|_| has_text(values));
        self.pair(None, "", &telling);
        self.pair(None, "", &|one, values| Some(hash((telling(one, values)?, &one.address.key))));
        self.pair(None, "", &|one, values| {
            Some(hash((telling(one, values)?, one.address.local())))
        });
        if names.contains(&"name") {
            self.pair(None, "", &|one, values| content(one, values, &DESCRIPTIVE));
        }
    }

    /// Pairs a delete and a create that alone have some fingerprint.
    fn pair(
        &mut self,
        name: Option<&'static str>,
        scopes: &str,
        fingerprint: &dyn Fn(&Instance, &Value) -> Option<u64>,
    ) {
        let situation = self.situation;
        let sole = |ids: &[InstanceId], side: fn(&Instance) -> &Value| {
            let mut owners = FxHashMap::default();
            for &id in ids {
                if let Some(print) =
                    fingerprint(situation.instance(id), side(situation.instance(id)))
                {
                    owners.entry(print).and_modify(|owner| *owner = None).or_insert(Some(id));
                }
            }
            owners
        };
        let (deleted, created) =
            (sole(&self.deleted, Instance::before), sole(&self.created, Instance::after));
        let pairs = deleted.into_iter().filter_map(|(print, from)| from.zip(*created.get(&print)?));
        let mut paired = FxHashSet::default();
        for (from, to) in pairs {
            let (old, new) = (situation.instance(from), situation.instance(to));
            if !lie_apart(old.before(), new.after(), scopes)
                && (name.is_some() || !is_turnover(old, new))
            {
                self.moves.push(Move { from, to, name });
                paired.extend([from, to]);
            }
        }
        self.deleted.retain(|id| !paired.contains(id));
        self.created.retain(|id| !paired.contains(id));
    }
}

/// One key of a `for_each` gives way to another, and what tells them apart may not be known yet.
fn is_turnover(old: &Instance, new: &Instance) -> bool {
    let has_named_key =
        |one: &Instance| one.address.key.as_ref().is_some_and(|key| key.name().is_some());
    let is_own_id = |name: &str| matches!(name, "id" | "arn" | "output");
    let loses_value = || {
        let members = new.after().as_object().into_iter().flat_map(|members| members.iter());
        members
            .filter(|(name, member)| !is_own_id(name) && member.has_unknown())
            .any(|(name, _)| !old.before().attribute(name).is_empty())
    };
    has_named_key(old)
        && has_named_key(new)
        && old.address.key != new.address.key
        && text_at(new.after(), "name").is_none()
        && loses_value()
}

/// The attributes that have a value, all of it known.
fn known_names(values: &Value) -> Vec<&str> {
    let is_known = |member: &Value| {
        !member.is_empty()
            && !member.any(&|part| matches!(part, Value::Unknown | Value::Withheld(_)))
    };
    let members = values.as_object().into_iter().flat_map(|members| members.iter());
    members.filter(|(_, member)| is_known(member)).map(|(name, _)| name).collect()
}

/// Ignores marks, and the parts that a provider fills with an empty or zero value.
fn content_hash(value: &Value) -> u64 {
    let mut sum = 0;
    value.for_each_leaf(&mut Vec::new(), &mut |path, leaf| {
        if let Some(text) = leaf.scalar_text().filter(|text| !matches!(*text, "" | "0" | "false")) {
            sum = hash((sum, path, text));
        }
    });
    sum
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
