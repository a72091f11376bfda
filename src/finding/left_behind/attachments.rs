//! Finds, instance by instance, what is attached to a replaced parent by a value that stays the same.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::scene::Scene;
use crate::finding::tables::{ATTACHMENTS, Row, SCOPES, covers, lie_apart, text_at, values_at};
use crate::finding::wording::grouped;
use crate::order::Arrange;
use crate::plan::{Action, Detail, Instance, InstanceId, Value};

/// With more parents of one name and scope than this, only the first are told apart by dependencies.
const MAX_NAMESAKES: usize = 50;

pub struct Attachment {
    pub parent: InstanceId,
    pub child: InstanceId,
    pub row: &'static Row,
}

pub fn find(scene: &Scene) -> Vec<Attachment> {
    let replaced: FxHashSet<_> = scene.replaced().map(|(id, _)| scene.resource_type(id)).collect();
    let is_at_stake =
        |row: &&Row| replaced.iter().any(|resource_type| covers(row.column(2), resource_type));
    let rows = ATTACHMENTS.rows().iter().filter(is_at_stake).collect_vec();
    // A plan that failed never got to the children.
    if rows.is_empty() || scene.plan.errored {
        return Vec::new();
    }

    let by_type = grouped(scene.current().map(|(id, one)| (one.address.resource_type(), id)));
    let of_type = |pattern| {
        by_type
            .iter()
            .filter(move |(name, _)| covers(pattern, name))
            .flat_map(|(_, ids)| ids.iter().copied())
    };
    let mut found = Vec::new();
    for row in rows {
        let parents = Parents::new(scene, row, of_type(row.column(2)));
        let staying = of_type(row.column(0))
            .filter(|&id| matches!(scene.instance(id).action(), Action::NoOp | Action::Update));
        for child in staying {
            let held = held_values(scene, scene.instance(child), row).into_iter();
            found.extend(
                held.filter_map(|value| parents.lost_by(child, value)).map(|parent| Attachment {
                    parent,
                    child,
                    row,
                }),
            );
        }
    }
    found.order_by_key(|attachment| attachment.child);
    // A child is reported once: with the first type of parent that takes it.
    let mut types = FxHashMap::default();
    found.retain(|one| *types.entry(one.child).or_insert(one.row.column(2)) == one.row.column(2));
    found
}

/// The values by which a child names its parents, before the plan and after it.
fn held_values<'a>(scene: &Scene, child: &'a Instance, row: &Row) -> Vec<&'a str> {
    let texts = |side| values_at(side, row.column(1)).into_iter().filter_map(Value::as_str);
    let after: FxHashSet<_> = texts(child.after()).collect();
    let mut held = texts(child.before()).filter(|text| after.contains(text)).unique().collect_vec();
    if scene.plan.detail == Detail::ChangesOnly && *child.action() == Action::NoOp {
        let id = text_at(child.before(), "id").unwrap_or_default();
        let parts = row
            .column(5)
            .split_whitespace()
            .filter_map(|part| id.split(':').nth(part.parse().ok()?));
        held.extend(parts.unique());
    }
    held
}

/// The instances of a parent type, by the value that children name them with.
struct Parents<'a> {
    scene: &'a Scene<'a>,
    row: &'a Row,
    by_value: FxHashMap<&'a str, Vec<InstanceId>>,
    /// The same within one scope, since many models may each have a `grafana`.
    by_scope: FxHashMap<(&'a str, Option<&'a str>), Vec<InstanceId>>,
}

impl<'a> Parents<'a> {
    fn new(scene: &'a Scene<'a>, row: &'a Row, ids: impl Iterator<Item = InstanceId>) -> Self {
        let mut parents =
            Self { scene, row, by_value: FxHashMap::default(), by_scope: FxHashMap::default() };
        for id in ids {
            let one = scene.instance(id);
            if let Some(value) = text_at(one.before(), row.column(3)) {
                parents.by_value.entry(value).or_default().push(id);
                parents.by_scope.entry((value, scope(one))).or_default().push(id);
            }
        }
        parents
    }

    /// The parent that `child` names by `value`, if it is destroyed and made again under that value.
    fn lost_by(&self, child: InstanceId, value: &str) -> Option<InstanceId> {
        let (scene, one) = (self.scene, self.scene.instance(child));
        let named = self.by_scope.get(&(value, scope(one))).or_else(|| self.by_value.get(value))?;
        let is_near = |&parent: &InstanceId| {
            let other = scene.instance(parent);
            !lie_apart(other.before(), one.before(), "")
                && juju_model(other).zip(juju_model(one)).is_none_or(|(a, b)| a == b)
        };
        // An offer is consumed from other models.
        let is_global = self.row.column(3) == "url";
        let candidates = named
            .iter()
            .copied()
            .take(MAX_NAMESAKES)
            .filter(|parent| is_global || is_near(parent))
            .collect_vec();
        let is_lost = |&parent: &InstanceId| {
            let other = scene.instance(parent);
            other.action().is_replace()
                && other.action().destroys()
                && text_at(other.after(), self.row.column(3)) == Some(value)
        };
        let is_depended_on = |&parent: &InstanceId| {
            scene
                .graph
                .dependencies
                .reaches(scene.index.resource_id(child), scene.index.resource_id(parent))
        };
        match candidates[..] {
            [only] => Some(only).filter(is_lost),
            _ if !candidates.iter().any(is_lost) => None,
            // The same name in two accounts or clusters.
            _ => candidates.into_iter().filter(is_depended_on).exactly_one().ok().filter(is_lost),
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
