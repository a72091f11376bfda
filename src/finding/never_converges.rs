//! A change that was applied, and is planned again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::changed_parts::{self, ChangedPart};
use super::situation::Situation;
use super::wording::{agree, first_few, instance, subject};
use super::{Finding, Severity};
use crate::plan::{Action, ApplyEvent, Drift, Instance, InstanceId, Path, Plan};
use crate::secret::Sentence;

struct Repeat {
    id: InstanceId,
    path: Path,
    /// Else the apply log is the evidence.
    is_undone_by_drift: bool,
}

pub fn check(situation: &Situation) -> Vec<Finding> {
    let Some(earlier) = situation.neighbours.earlier.map(Earlier::new) else { return Vec::new() };
    let repeats: Vec<_> =
        situation.changed().filter_map(|(id, one)| earlier.repeat(situation, id, one)).collect();
    let Some(first) = repeats.first() else { return Vec::new() };
    let ids: Vec<_> = repeats.iter().map(|repeat| repeat.id).collect();
    let title = Sentence::new(agree(&ids, "The change to ", "The changes to "))
        .then(subject(situation, &ids))
        .words(agree(
            &ids,
            " was applied, and is planned again",
            " were applied, and are planned again",
        ));
    let lines = first_few(&repeats, |repeat| {
        let proof = if repeat.is_undone_by_drift {
            ", as in the earlier plan. The state had the new value, but the refresh found the old one."
        } else {
            ", as in the earlier plan, whose apply reported success."
        };
        Sentence::new("In ")
            .then(instance(repeat.id))
            .words(", ")
            .then(situation.change_at(repeat.id, &repeat.path))
            .words(proof)
    });
    let outlook = "Either the provider does not carry the change out, or something sets it back. Applying again is likely to lead to this plan once more.";
    let updated: Vec<_> = ids
        .iter()
        .copied()
        .filter(|&id| *situation.instance(id).action() == Action::Update)
        .collect();
    let mut finding = Finding::new(Severity::Warning, title, ids)
        .because(lines)
        .because([Sentence::new(outlook)]);
    if !updated.is_empty() {
        let advice = "If the value can only be set on a new object, replace it. Read that plan first: it destroys the old one.";
        finding = finding
            .fix(Sentence::new(advice), situation.command_with("plan", "-replace", &updated));
    }
    let advice = "If the value found is right, write that in the configuration.";
    let ignore = Sentence::new("Or ignore the attribute.");
    let ignore = situation.ignoring(ignore, &[first.id], std::slice::from_ref(&first.path));
    vec![finding.fix(Sentence::new(advice), None).fixes([ignore])]
}

struct Earlier<'a> {
    changes: FxHashMap<&'a str, &'a Instance>,
    drift: FxHashMap<&'a str, &'a Drift>,
    applied: FxHashSet<&'a str>,
    is_complete: bool,
}

impl<'a> Earlier<'a> {
    fn new(plan: &'a Plan) -> Self {
        let changes = plan.instances.iter().filter(|one| is_modified(one));
        let applied = plan.apply_log.iter().filter_map(|event| match event {
            ApplyEvent::Modified(address) | ApplyEvent::Created(address) => Some(address.as_str()),
            _ => None,
        });
        Self {
            changes: changes.map(|one| (one.address.as_str(), one)).collect(),
            drift: plan.drift.iter().map(|drift| (drift.address.as_str(), drift)).collect(),
            applied: applied.collect(),
            is_complete: plan.apply_log.contains(&ApplyEvent::Complete),
        }
    }

    fn repeat(&self, situation: &Situation, id: InstanceId, now: &Instance) -> Option<Repeat> {
        let address = now.address.as_str();
        let then = self.changes.get(address).filter(|_| is_modified(now))?;
        let was_applied = self.is_complete || self.applied.contains(address);
        changed_parts::of(now).into_iter().find_map(|edit| {
            let is_same = then.before().at(&edit.path).same_as(edit.before)
                && then.after().at(&edit.path).same_as(edit.after);
            // The same drift in both plans is what planning twice gives.
            let is_undone_by_drift =
                situation.index.drift_of(id).is_some_and(|drift| undoes(drift, &edit))
                    && !self.drift.get(address).is_some_and(|drift| undoes(drift, &edit));
            (is_same && (was_applied || is_undone_by_drift)).then_some(Repeat {
                id,
                path: edit.path,
                is_undone_by_drift,
            })
        })
    }
}

fn is_modified(instance: &Instance) -> bool {
    *instance.action() == Action::Update || instance.action().is_replace()
}

fn undoes(drift: &Drift, edit: &ChangedPart) -> bool {
    drift.change.before.get().at(&edit.path).same_as(edit.after)
        && drift.change.after().at(&edit.path).same_as(edit.before)
}
