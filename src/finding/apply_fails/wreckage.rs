//! What has been destroyed when an apply stops. All that does not wait for the failed step still runs.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::finding::failure::Failure;
use crate::finding::order::ApplyStep;
use crate::finding::situation::Situation;
use crate::finding::wording::{agree, instances};
use crate::grouping::grouped;
use crate::plan::{Action, InstanceId};
use crate::provider::{HOLDS_DATA, SERVES};
use crate::secret::Sentence;

/// The sentence, and the instances that are destroyed without getting their replacement.
pub fn of(
    situation: &Situation,
    failures: &[&Failure],
    stopped_anyway: &FxHashSet<ApplyStep>,
) -> (Option<Sentence>, Vec<InstanceId>) {
    let stopped = situation
        .order()
        .stopped_by(situation.index, &failures.iter().map(|it| it.step).collect_vec());
    let runs = |step| !stopped.contains(&step) && !stopped_anyway.contains(&step);
    let (mut stranded, mut deleted, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
    for (id, one) in situation.changed().filter(|&(id, one)| {
        one.action().destroys() && !situation.is_kept(id) && runs(ApplyStep::Destroy(id))
    }) {
        match one.action() {
            Action::Delete => deleted.push(id),
            _ if runs(ApplyStep::Create(id)) => replaced.push(id),
            _ => stranded.push(id),
        }
    }
    let fates = [
        (
            &stranded,
            " has already been destroyed and is not created again",
            " have already been destroyed and are not created again",
        ),
        (&deleted, " has been deleted", " have been deleted"),
        (&replaced, " has been replaced", " have been replaced"),
    ];
    let told = fates.into_iter().filter(|(ids, ..)| !ids.is_empty());
    let told = told.map(|(ids, one, several)| {
        instances(&most_missed_first(situation, ids)).words(agree(ids, one, several))
    });
    let told = told.reduce(|all, next| all.words("; ").then(next));
    let told = told
        .or_else(|| (!situation.plan.excerpt).then(|| Sentence::new("nothing has been destroyed")));
    let start = Sentence::new(if failures[0].is_certain {
        "When the apply stops, "
    } else {
        "If the apply stops there, "
    });
    let start = start.words(if situation.knows_order() { "" } else { "probably, " });
    (told.map(|told| start.then(told).words(".")), most_missed_first(situation, &stranded))
}

/// What to say after the names of those that get no replacement.
pub fn gist(situation: &Situation, stranded: &[InstanceId]) -> Sentence {
    Sentence::new(agree(stranded, " is ", " are "))
        .words(if situation.knows_order() { "" } else { "probably " })
        .words("destroyed by then, and not created again")
}

fn most_missed_first(situation: &Situation, ids: &[InstanceId]) -> Vec<InstanceId> {
    let types = grouped(ids.iter().map(|&id| (situation.resource_type(id), id))).into_iter();
    let ranked = types
        .map(|(name, ids)| ((HOLDS_DATA.first(name).is_none(), SERVES.first(name).is_none()), ids));
    ranked.sorted_by_key(|(rank, _)| *rank).flat_map(|(_, ids)| ids).collect()
}
