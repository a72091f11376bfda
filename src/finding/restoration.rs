//! Changes that nobody asked for: they only put back what the refresh found changed or gone.

use itertools::Itertools;

use super::changed_parts;
use super::drift::is_put_back;
use super::situation::Situation;
use crate::plan::{Action, Instance, InstanceId, Side, Value};
use crate::provider::{ATTACHMENTS, Fate, covers, is_logical, lie_apart, text_at, values_at};
use crate::secret::{Sentence, shown};

pub fn notes(situation: &Situation) -> impl Iterator<Item = (InstanceId, Sentence)> {
    let text = "This update only puts back what the state had. Either it was changed outside \
        Terraform, or an earlier apply did not take effect.";
    let updates = situation.changed().filter(|&(id, _)| is_reverted(situation, id));
    updates.map(move |(id, _)| (id, Sentence::new(text)))
}

/// For a plan that does nothing else.
pub fn notice(situation: &Situation) -> Option<Sentence> {
    let only_restores = situation
        .changed()
        .all(|(id, _)| is_reverted(situation, id) || recreated(situation, id).is_some());
    let rearranges =
        situation.current().any(|(_, one)| one.moved_from.is_some() || one.importing.is_some());
    if !only_restores || rearranges || situation.plan.errored {
        return None;
    }
    let ids = situation.changed().map(|(id, _)| id).collect_vec();
    let lost = ids.iter().filter_map(|&id| Some((id, recreated(situation, id)?))).collect_vec();
    let text = Sentence::new(
        "Each change to a resource only puts back what the state had before the refresh.",
    );
    Some(match common_parent(situation, &lost) {
        _ if ids.is_empty() => return None,
        Some(parent) => text
            .words(shown!(" The {} that were found deleted all belong to ", lost.len()))
            .instance(parent)
            .words(", so an earlier apply may have removed them by replacing it."),
        None if lost.is_empty() => text.words(
            " Either someone changed it outside Terraform, or an earlier apply did not take effect.",
        ),
        None => text,
    })
}

fn is_reverted(situation: &Situation, id: InstanceId) -> bool {
    let one = situation.instance(id);
    *one.action() == Action::Update && is_put_back(situation, id, &[]) && !hides_a_change(one)
}

/// Plan text does not show what a sensitive value changes to.
fn hides_a_change(one: &Instance) -> bool {
    one.after().any(&|part| *part == Value::Withheld(Side::After))
}

/// What the state had of an object that was found deleted, and is created again just so.
fn recreated<'a>(situation: &Situation<'a>, id: InstanceId) -> Option<&'a Value> {
    let (drift, one) = (situation.index.drift_of(id)?, situation.instance(id));
    let recorded = drift.change.before.get();
    // `time_rotating` reports itself deleted when it expires.
    let is_lost = drift.change.action == Action::Delete && !is_logical(situation.resource_type(id));
    let is_unedited =
        changed_parts::between(recorded, one.after()).iter().all(|edit| edit.after.is_null());
    (is_lost && *one.action() == Action::Create && is_unedited && !hides_a_change(one))
        .then_some(recorded)
}

/// The one parent that several lost objects share, and that the platform removes them with.
fn common_parent(situation: &Situation, lost: &[(InstanceId, &Value)]) -> Option<InstanceId> {
    let [(_, first), _, ..] = lost else { return None };
    let names = |&(id, recorded): &(InstanceId, &Value), parent_type: &str, name: &str| {
        ATTACHMENTS.all().iter().any(|(child_type, fact)| {
            // A line for a whole provider names the model or namespace, which all share.
            !child_type.contains('*')
                && covers(child_type, situation.resource_type(id))
                && fact.parent_type == parent_type
                && fact.fate == Fate::Removed
                && values_at(recorded, fact.attribute)
                    .iter()
                    .any(|held| held.as_str() == Some(name))
        })
    };
    let facts = ATTACHMENTS.of_type(situation.resource_type(lost[0].0)).collect_vec();
    let parents = situation.current().filter(|(_, parent)| {
        let mut facts =
            facts.iter().filter(|fact| covers(fact.parent_type, parent.address.resource_type()));
        facts.any(|fact| {
            text_at(parent.before(), fact.parent_value)
                .is_some_and(|name| lost.iter().all(|child| names(child, fact.parent_type, name)))
        }) && !lie_apart(parent.before(), first, "")
    });
    parents.map(|(id, _)| id).exactly_one().ok()
}
