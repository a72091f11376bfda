//! Changes made outside Terraform that cause replacements, and those that are only refresh noise.

use itertools::Itertools;

use super::fallout::{self, Fallout};
use super::situation::Situation;
use super::wording::{agree, first_few, instance, instances, subject};
use super::{Finding, Severity, changed_parts};
use crate::cause::{Link, OwnChange, Why};
use crate::grouping::grouped;
use crate::plan::{Action, Drift, InstanceId, Key, Node, Path, Side, Tolerance, Value};
use crate::provider::is_logical;
use crate::secret::{Sentence, open_part};

/// The instance that drifted, and the attribute. Without one, it was deleted.
type Outside = (InstanceId, Option<Path>);

pub fn check<'a>(situation: &Situation<'a>) -> Vec<Finding> {
    if situation.plan.drift.is_empty() {
        return Vec::new();
    }
    let found =
        fallout::of(situation, &|id, link| outside(situation, id, link).is_some()).into_iter();
    let drifted = |one: Fallout<'a>| {
        let (id, path) = outside(situation, one.origin, one.link).filter(|_| one.is_certain)?;
        let path = path.map(|path| open_part(&situation.instance(id).change, &path).to_vec());
        Some(((id, path), one))
    };
    let groups = grouped(found.filter_map(drifted));
    let (deleted, edited): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|((_, path), _)| path.is_none());
    [deleted, edited]
        .iter()
        .filter(|groups| !groups.is_empty())
        .map(|groups| finding(situation, groups))
        .collect()
}

/// The change outside Terraform, if that is all there is to this link.
fn outside(situation: &Situation, id: InstanceId, link: &Link) -> Option<Outside> {
    if let Why::Edited { edit: OwnChange::FollowsDrift(other, path), .. } = &link.why {
        return Some((*other, Some(path.clone())));
    }
    let (drift, one) =
        (situation.index.drift_of(id).filter(|_| link.why.is_root())?, situation.instance(id));
    match &link.why {
        // `time_rotating` reports itself deleted when it expires.
        _ if drift.change.action == Action::Delete => (*one.action() == Action::Create
            && !is_logical(situation.resource_type(id)))
        .then_some((id, None)),
        Why::Edited { path, .. } => {
            is_put_back(situation, id, path).then(|| (id, Some(path.clone())))
        }
        Why::Acts if is_put_back(situation, id, &[]) => {
            Some((id, Some(changed_parts::of(one).into_iter().next()?.path)))
        }
        _ => None,
    }
}

fn finding(situation: &Situation, groups: &[(Outside, Vec<Fallout>)]) -> Finding {
    let fallout = groups.iter().flat_map(|(_, fallout)| fallout).copied().collect_vec();
    let ids = fallout.iter().map(|one| one.replaced).collect_vec();
    let is_alike = |found: Outside| found.1.is_some() == groups[0].0.1.is_some();
    let aftermath =
        fallout::without(situation, &|id, link| outside(situation, id, link).is_some_and(is_alike));
    let drifted = groups.iter().map(|((id, _), _)| *id).unique().collect_vec();
    let (first, path) = &groups[0].0;
    let who = if drifted == ids {
        Sentence::new(agree(&ids, "it", "they"))
    } else {
        subject(situation, &drifted)
    };
    let title = subject(situation, &ids)
        .words(agree(&ids, " is replaced because ", " are replaced because "))
        .then(who)
        .words(agree(&drifted, " was ", " were "))
        .words(if path.is_some() {
            "changed outside Terraform"
        } else {
            "deleted outside Terraform"
        });
    let finding = Finding::new(Severity::Warning, title, ids)
        .because(first_few(groups, |(outside, fallout)| line(situation, outside, fallout)))
        .related(drifted);
    let Some(path) = path else {
        let advice = "If it can be restored, restore it and plan again: the state has it until this plan is applied.";
        return finding.fix(Sentence::new(advice).words(" ").then(aftermath), None);
    };
    let keep = "To avoid the replacement, undo the outside change by hand, or write it into the configuration.";
    let finding = finding.fix(Sentence::new(keep).words(" ").then(aftermath), None);
    if *situation.instance(*first).action() == Action::NoOp {
        return finding;
    }
    let ignore = Sentence::new("If something else is meant to manage the value, add this to ")
        .instance(*first)
        .words(".");
    finding.fixes([situation.ignoring(ignore, &[*first], std::slice::from_ref(path))])
}

fn line(situation: &Situation, (id, path): &Outside, fallout: &[Fallout]) -> Sentence {
    let replaced = &fallout.iter().map(|one| one.replaced).collect_vec()[..];
    let Some((path, drift)) = path.as_ref().zip(situation.index.drift_of(*id)) else {
        return instance(*id)
            .words(" was found deleted and is created again, which replaces ")
            .then(instances(replaced))
            .words(".");
    };
    let line = Sentence::new("The refresh found that in ")
        .instance(*id)
        .words(", ")
        .then(situation.change_in(*id, &drift.change, path, " changed"));
    let is_undone = *situation.instance(*id).action() != Action::NoOp;
    let line =
        line.words(if is_undone { ". Putting that back replaces " } else { ". That replaces " });
    if replaced == [*id] { line.words("it.") } else { line.then(instances(replaced)).words(".") }
}

/// Whether the plan changes the value at `path`, and only back to what the state had before the refresh.
pub fn is_put_back(situation: &Situation, id: InstanceId, path: &[Key]) -> bool {
    let (Some(drift), one) = (situation.index.drift_of(id), situation.instance(id)) else {
        return false;
    };
    let recorded = drift.change.before.get().at(path);
    let edits = changed_parts::between(one.before().at(path), one.after().at(path));
    !edits.is_empty()
        && edits
            .iter()
            .all(|edit| Node::new(recorded.at(&edit.path), edit.after).is_same(Tolerance::Empties))
}

/// For each entry of the plan's drift, whether it is of no consequence.
pub fn noise(situation: &Situation, findings: &[Finding]) -> Vec<bool> {
    let mut is_blamed = vec![false; situation.plan.instances.len()];
    findings
        .iter()
        .filter(|one| one.kind == "drift")
        .flat_map(|one| &one.related)
        .for_each(|&id| is_blamed[id] = true);
    let is_refresh_only = situation.changed().next().is_none();
    let is_noise = |drift: &Drift| {
        let id = situation.index.instance_at(drift.address.as_str());
        let (before, after) = (drift.change.before.get(), drift.change.after());
        let members = before.as_object().zip(after.as_object());
        let Some((recorded, found)) = members else { return drift.change.action == Action::NoOp };
        let matters = |(name, recorded, found): (&str, &Value, &Value)| {
            let is_undone = id.map(|id| situation.instance(id)).is_some_and(|one| {
                !one.after().is_null()
                    && differ(one.before().attribute(name), one.after().attribute(name))
            });
            differ(recorded, found) && (is_undone || is_refresh_only && !recorded.is_empty())
        };
        !id.is_some_and(|id| is_blamed[id]) && !recorded.zip(found).any(matters)
    };
    situation.plan.drift.iter().map(is_noise).collect()
}

/// Hidden values count, and those that only become unknown do not.
fn differ(before: &Value, after: &Value) -> bool {
    after.any(&|part| *part == Value::Withheld(Side::After))
        || !changed_parts::between(before, after).is_empty()
}
