//! Finds, instance by instance, what stays attached to a parent that the plan destroys.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::situation::Situation;
use super::tie::Tie;
use crate::grouping::grouped;
use crate::plan::{Action, Detail, Instance, InstanceId, Value};
use crate::provider::{
    ATTACHMENTS, Attachment, Fate, SCOPES, UNIQUE_NAMES, covers, fill, lie_apart, text_at,
    value_at, values_at,
};
use crate::secret::shown;

/// With more parents of one name and scope than this, only the first are told apart by dependencies.
const MAX_NAMESAKES: usize = 50;

/// What the platform takes with a replaced parent, and what keeps a parent from being destroyed.
pub fn find(situation: &Situation) -> Vec<Tie> {
    // A plan that failed never got to the children.
    if situation.plan.errored {
        return Vec::new();
    }
    let destroyed =
        situation.changed().filter(|(_, one)| one.action().destroys() && one.deposed.is_none());
    let mut ties = to_parents(situation, &destroyed.map(|(id, _)| id).collect());
    ties.retain(|tie| tie.blocks == Some(true) || comes_back_alike(situation, tie));
    // What blocks a child that would go with its parent blocks the parent.
    let going =
        ties.iter().filter(|tie| tie.blocks == Some(false) && tie.fact.fate != Fate::Detached);
    let parents: FxHashMap<_, _> = going.map(|tie| (tie.child, tie.parent)).collect();
    let further = to_parents(situation, &parents.keys().copied().collect()).into_iter();
    let direct: FxHashSet<_> = ties.iter().map(|tie| (tie.parent, tie.child)).collect();
    let blocking =
        further.filter(|tie| matches!(tie.fact.fate, Fate::Blocks(_)) && tie.blocks != Some(false));
    let passed_on = blocking.map(|tie| Tie {
        parent: parents[&tie.parent],
        through: Some(tie.parent),
        blocks: Some(true),
        ..tie
    });
    ties.extend(passed_on.filter(|tie| !direct.contains(&(tie.parent, tie.child))));
    ties
}

/// The staying children of these parents.
fn to_parents(situation: &Situation, parents: &FxHashSet<InstanceId>) -> Vec<Tie> {
    let types: FxHashSet<_> = parents.iter().map(|&id| situation.resource_type(id)).collect();
    let facts = ATTACHMENTS.all().iter();
    let facts = facts.filter(|(_, fact)| types.iter().any(|it| covers(fact.parent_type, it)));
    let facts = facts.collect_vec();
    if facts.is_empty() {
        return Vec::new();
    }
    let by_type = grouped(situation.current().map(|(id, one)| (one.address.resource_type(), id)));
    let of_type = |pattern| {
        by_type
            .iter()
            .filter(move |(name, _)| covers(pattern, name))
            .flat_map(|(_, ids)| ids.iter().copied())
    };
    let mut found = Vec::new();
    for (child_type, fact) in facts {
        let mut staying = of_type(child_type)
            .filter(|&id| matches!(situation.instance(id).action(), Action::NoOp | Action::Update))
            .peekable();
        if staying.peek().is_none() {
            continue;
        }
        let candidates = Candidates::new(situation, fact, of_type(fact.parent_type), parents);
        for child in staying {
            let held = held_values(situation, situation.instance(child), fact).into_iter();
            let named = held.filter_map(|value| candidates.named_by(child, value, parents));
            found.extend(named.map(|parent| Tie {
                parent,
                child,
                fact,
                blocks: blocks(situation, fact, parent),
                through: None,
            }));
        }
    }
    found.sort_by_key(|tie| tie.child);
    // A child is reported once: with the first type of parent that takes it.
    let mut types = FxHashMap::default();
    found.retain(|tie| {
        *types.entry(tie.child).or_insert(tie.fact.parent_type) == tie.fact.parent_type
    });
    found.into_iter().unique_by(|tie| (tie.parent, tie.child)).collect()
}

fn blocks(situation: &Situation, fact: &Attachment, parent: InstanceId) -> Option<bool> {
    match fact.fate {
        Fate::Blocks(Some(unless)) => {
            situation.state_meets(parent, unless).map(|is_forced| !is_forced)
        }
        fate => Some(fate == Fate::Blocks(None)),
    }
}

/// Whether the parent is made again under the value that the child holds.
pub fn comes_back_alike(situation: &Situation, tie: &Tie) -> bool {
    let (parent, value) = (situation.instance(tie.parent), tie.fact.parent_value);
    let stays = |value| {
        fill(value, parent.before()).is_some_and(|old| Some(old) == fill(value, parent.after()))
    };
    // An address that is made from a name is unknown until apply, although the name stays.
    let keeps_name = || {
        value_at(parent.after(), value).is_unknown()
            && UNIQUE_NAMES
                .first(parent.address.resource_type())
                .is_some_and(|it| stays(it.attribute))
            && !lie_apart(parent.before(), parent.after(), "")
    };
    parent.action().is_replace() && (stays(value) || keeps_name())
}

/// The values by which a child names its parents, before the plan and after it.
fn held_values<'a>(situation: &Situation, child: &'a Instance, fact: &Attachment) -> Vec<&'a str> {
    let texts = |side| values_at(side, fact.attribute).into_iter().filter_map(Value::as_str);
    let after: FxHashSet<_> = texts(child.after()).collect();
    let mut held = texts(child.before()).filter(|text| after.contains(text)).unique().collect_vec();
    if situation.plan.detail == Detail::ChangesOnly && *child.action() == Action::NoOp {
        held.extend(fact.parts_of(text_at(child.before(), "id").unwrap_or_default()).unique());
    }
    held
}

#[derive(Default)]
struct Namesakes {
    first: Vec<InstanceId>,
    has_more: bool,
    /// One of those is destroyed.
    has_more_wanted: bool,
}

impl Namesakes {
    fn add(&mut self, id: InstanceId, wanted: &FxHashSet<InstanceId>) {
        if self.first.len() < MAX_NAMESAKES {
            self.first.push(id);
        } else {
            self.has_more = true;
            self.has_more_wanted |= wanted.contains(&id);
        }
    }
}

/// The instances of a parent type, by the value that children name them with.
struct Candidates<'a> {
    situation: &'a Situation<'a>,
    fact: &'a Attachment,
    by_value: FxHashMap<String, Namesakes>,
    /// The same within one scope, since many models may each have a `grafana`.
    by_scope: FxHashMap<(String, Option<&'a str>), Namesakes>,
}

impl<'a> Candidates<'a> {
    fn new(
        situation: &'a Situation<'a>,
        fact: &'a Attachment,
        ids: impl Iterator<Item = InstanceId>,
        wanted: &FxHashSet<InstanceId>,
    ) -> Self {
        let mut all = Self {
            situation,
            fact,
            by_value: FxHashMap::default(),
            by_scope: FxHashMap::default(),
        };
        for id in ids {
            let one = situation.instance(id);
            if let Some(value) = fill(fact.parent_value, one.before()) {
                all.by_value.entry(value.clone()).or_default().add(id, wanted);
                all.by_scope.entry((value, scope(one))).or_default().add(id, wanted);
            }
        }
        all
    }

    /// The parent that `child` names by `value`, if it is one of `wanted`.
    fn named_by(
        &self,
        child: InstanceId,
        value: &str,
        wanted: &FxHashSet<InstanceId>,
    ) -> Option<InstanceId> {
        let (situation, one) = (self.situation, self.situation.instance(child));
        let anywhere = self.by_value.get(value)?;
        let named = self.by_scope.get(&(value.into(), scope(one))).unwrap_or(anywhere);
        let is_near = |&parent: &InstanceId| {
            let other = situation.instance(parent);
            !lie_apart(other.before(), one.before(), "")
                && juju_model(other).zip(juju_model(one)).is_none_or(|(a, b)| a == b)
        };
        // An offer is consumed from other models.
        let is_global = self.fact.parent_value == "url";
        let candidates = named
            .first
            .iter()
            .copied()
            .filter(|parent| *parent != child && (is_global || is_near(parent)))
            .collect_vec();
        let is_wanted = |parent: &InstanceId| wanted.contains(parent);
        let is_depended_on = |&parent: &InstanceId| {
            situation
                .graph
                .dependencies
                .reaches(situation.index.resource_id(child), situation.index.resource_id(parent))
        };
        if named.has_more_wanted && !candidates.iter().any(is_depended_on) {
            situation.note_limit(shown!("Over {} resources of one type have the same name. What stays attached to the later ones is not checked, and may be lost or stop the apply.", MAX_NAMESAKES));
        }
        match candidates[..] {
            [only] if !named.has_more => Some(only).filter(is_wanted),
            _ if !candidates.iter().any(is_wanted) => None,
            // The same name in two accounts or clusters.
            _ => candidates.into_iter().filter(is_depended_on).exactly_one().ok().filter(is_wanted),
        }
    }
}

fn scope(instance: &Instance) -> Option<&str> {
    juju_model(instance)
        .or_else(|| SCOPES.iter().find_map(|scope| text_at(instance.before(), scope)))
}

/// The id of an application or an integration starts with its model, which plan text hides otherwise.
fn juju_model(instance: &Instance) -> Option<&str> {
    let has_it =
        matches!(instance.address.resource_type(), "juju_application" | "juju_integration");
    Some(text_at(instance.before(), "id").filter(|_| has_it)?.split_once(':')?.0)
}
