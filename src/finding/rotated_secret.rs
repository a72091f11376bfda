//! A generated secret is made anew, so whatever still holds the old one breaks.

use itertools::Itertools;

use super::fix::{Aftermath, Cure};
use super::order::Toward;
use super::situation::Situation;
use super::wording::{agree, first_few, instances, some_of, subject};
use super::{Finding, Severity};
use crate::cause::forcing_paths;
use crate::grouping::grouped;
use crate::plan::{Action, InstanceId, Mode, Path, Value};
use crate::provider::GENERATED;
use crate::secret::Sentence;

pub fn check(situation: &Situation) -> Vec<Finding> {
    let by_type =
        grouped(situation.replaced().map(|(id, _)| (situation.resource_type(id), id))).into_iter();
    let secrets = by_type.filter_map(|(name, ids)| Some((GENERATED.first(name)?.secret, ids)));
    let by_cause = secrets.flat_map(|(secret, ids)| {
        grouped(ids.into_iter().map(|id| ((secret, forcing_paths(situation.index, id)), id)))
    });
    by_cause.map(|((secret, paths), ids)| finding(situation, secret, &paths, ids)).collect()
}

fn finding(
    situation: &Situation,
    secret: &'static str,
    paths: &[Path],
    ids: Vec<InstanceId>,
) -> Finding {
    let title = subject(situation, &ids)
        .words(agree(
            &ids,
            " is replaced, which rotates its ",
            " are replaced, which rotates their ",
        ))
        .words(secret);
    let why = first_few(if paths.is_empty() { &[] } else { &ids[..] }, |&id| {
        let changes = some_of(paths, |path| situation.change_at(id, path));
        Sentence::new("In ").instance(id).words(", ").then(changes).words(".")
    });
    let holders = holders(situation, &ids);
    let passed_on = match (&holders[..], situation.plan.config()) {
        ([], _) => Sentence::default(),
        (_, Some(_)) => {
            instances(&holders).words(agree(&holders, " gets", " get")).words(" the new one. ")
        }
        ([only], None) => Sentence::default().instance(*only).words(" probably gets the new one. "),
        _ => Sentence::default(),
    };
    let effect = passed_on
        .words("Whatever else holds the old ")
        .words(secret)
        .words(" stops working until it is given the new one.");
    let finding = Finding::new(Severity::Warning, title, ids.clone())
        .because(why)
        .because([effect])
        .related(holders);
    let handover =
        Sentence::new("If that is meant, update or restart what holds it right after the apply.");
    let finding = finding.fix(handover, None);
    let is_edited = |path: &Path| !situation.instance(ids[0]).after().at(path).has_unknown();
    // Where a list has shifted, to ignore that would hand each secret to the next owner.
    let is_numbered = |&id: &InstanceId| {
        situation
            .index
            .namesakes(situation.index.resource_id(id))
            .iter()
            .map(|&it| situation.index.resources[it].instances.len())
            .take(2)
            .sum::<usize>()
            > 1
            && situation
                .instance(id)
                .address
                .as_str()
                .split('[')
                .skip(1)
                .any(|key| key.starts_with(|it: char| it.is_ascii_digit()))
    };
    if ids.iter().any(is_numbered) || paths.is_empty() || !paths.iter().all(is_edited) {
        return finding;
    }
    let keep = Sentence::new("To keep the old one, undo the change, or ignore it. ")
        .then(Aftermath::of(situation, &ids, Cure::Values(paths)).sentence(situation));
    finding.fixes([situation.ignoring(keep, &ids, paths)])
}

/// What changes with the secrets: their dependants or, in plan text, whatever changes a secret.
fn holders(situation: &Situation, ids: &[InstanceId]) -> Vec<InstanceId> {
    let candidates = if situation.plan.config().is_some() {
        let resources = ids.iter().map(|&id| situation.index.resource_id(id)).unique();
        let dependants = resources.flat_map(|it| situation.order().next_to(it, Toward::Dependants));
        dependants.unique().flat_map(|&it| situation.index.current_instances(it)).collect_vec()
    } else {
        let hides_a_change = |part: &Value| *part == Value::Withheld(crate::plan::Side::After);
        let changed = situation.changed().filter(|(_, one)| one.after().any(&hides_a_change));
        changed
            .map(|(id, _)| id)
            .filter(|&id| GENERATED.first(situation.resource_type(id)).is_none())
            .collect()
    };
    let is_changed = |&id: &InstanceId| {
        let one = situation.instance(id);
        one.address.mode == Mode::Managed
            && (*one.action() == Action::Update || one.action().is_replace())
    };
    candidates.into_iter().filter(is_changed).collect()
}
