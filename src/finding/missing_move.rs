//! A delete and a create that are one object at two addresses.

use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scene::Scene;
use super::tables::{HOLDS_DATA, UNIQUE_NAMES, lie_apart, text_at};
use super::wording::{first_few, grouped, instance};
use super::{Finding, Severity};
use crate::order::Arrange;
use crate::plan::{Action, Instance, InstanceId, Value};
use crate::secret::{Sentence, shown};

/// How many different sets of known arguments are tried for one type.
const MAX_SHAPES: usize = 16;
/// Attributes that are often edited along with a rename.
const DESCRIPTIVE: [&str; 6] =
    ["description", "effective_labels", "labels", "tags", "tags_all", "terraform_labels"];

struct Move {
    from: InstanceId,
    to: InstanceId,
    /// The attribute with the unique name that both have. Without one, the move is a guess.
    name: Option<&'static str>,
}

pub fn check(scene: &Scene) -> Vec<Finding> {
    let candidates = scene.changed().filter(|&(id, one)| match one.action() {
        Action::Delete => one.deposed.is_none(),
        Action::Create => scene.index.drift_of(id).is_none(),
        _ => false,
    });
    let mut moves = Vec::new();
    for (resource_type, ids) in grouped(candidates.map(|(id, _)| (scene.resource_type(id), id))) {
        let (deleted, created) =
            ids.into_iter().partition(|&id| *scene.instance(id).action() == Action::Delete);
        moves.extend(Matcher { scene, deleted, created, moves: Vec::new() }.all(resource_type));
    }
    moves.order_by_key(|found| (found.name.is_none(), found.from));
    moves
        .chunk_by(|a, b| a.name.is_some() == b.name.is_some())
        .map(|moves| finding(scene, moves))
        .collect()
}

fn finding(scene: &Scene, moves: &[Move]) -> Finding {
    let is_sure = moves[0].name.is_some();
    let title = match (moves, is_sure) {
        ([only], true) => {
            instance(only.from).words(" is destroyed and created again as ").instance(only.to)
        }
        ([only], false) => {
            instance(only.from).words(" may only have been renamed to ").instance(only.to)
        }
        (_, true) => Sentence::new(shown!(
            "{} resources are destroyed and created again at new addresses",
            moves.len()
        )),
        (_, false) => {
            Sentence::new(shown!("{} destroyed resources may only have been renamed", moves.len()))
        }
    };
    let holds_data = moves
        .iter()
        .any(|found| HOLDS_DATA.of_type(scene.resource_type(found.from)).next().is_some());
    let severity = if holds_data { Severity::Danger } else { Severity::Warning };
    let address = |id| scene.hcl_address(&scene.instance(id).address);
    let blocks = scene
        .moved_blocks(moves.iter().filter_map(|found| address(found.from).zip(address(found.to))));
    let advice = if is_sure {
        "Add this to the root module, and Terraform keeps what exists."
    } else {
        "If so, add this to the root module, and Terraform keeps what exists."
    };
    Finding::new(severity, title, moves.iter().map(|found| found.from).collect())
        .because(first_few(moves, |found| likeness(scene, found)))
        .related(moves.iter().map(|found| found.to))
        .fix(Sentence::new(advice), blocks)
}

fn likeness(scene: &Scene, found: &Move) -> Sentence {
    let line = instance(found.from)
        .words(" is deleted and ")
        .instance(found.to)
        .words(" created with the same ");
    let line = match found.name.map(|name| (name, scene.old_value(found.from, name))) {
        Some((name, Some(value))) => line.code(name).words(", ").code(value).words("."),
        Some((name, None)) => line.code(name).words("."),
        None => line.words("arguments, as far as they are known."),
    };
    match scene.instance(found.from).moved_from {
        Some(_) => line.then(Sentence::marked(
            " A `moved` block leads to the deleted address, which the configuration lacks.",
        )),
        None => line,
    }
}

/// The deletes and creates of one type that are not paired yet.
struct Matcher<'a> {
    scene: &'a Scene<'a>,
    deleted: Vec<InstanceId>,
    created: Vec<InstanceId>,
    moves: Vec<Move>,
}

impl Matcher<'_> {
    fn all(mut self, resource_type: &str) -> Vec<Move> {
        if self.deleted.is_empty() {
            return Vec::new();
        }
        if let Some(row) = UNIQUE_NAMES.of_type(resource_type).next() {
            self.pair(Some(row.column(1)), row.column(2), &|_, values| {
                text_at(values, row.column(1)).map(hash)
            });
        }
        let shapes = self.created.iter().map(|&id| known_names(self.scene.instance(id).after()));
        for names in shapes.unique().take(MAX_SHAPES).collect_vec() {
            self.pair_alike(&names);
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
        let scene = self.scene;
        let sole = |ids: &[InstanceId], side: fn(&Instance) -> &Value| {
            let mut owners = FxHashMap::default();
            for &id in ids {
                if let Some(print) = fingerprint(scene.instance(id), side(scene.instance(id))) {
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
            let (old, new) = (scene.instance(from), scene.instance(to));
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
