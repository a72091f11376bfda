//! Something that holds data is destroyed.

mod juju;

use rustc_hash::FxHashMap;

use super::scene::Scene;
use super::tables::{GUARDS, HOLDS_DATA, Row, text_at};
use super::wording::{agree, first_few, grouped, instance, subject};
use super::{Finding, Fix, Severity, Snippet};
use crate::plan::{Instance, InstanceId};
use crate::secret::{Sentence, shown};

/// The kinds of finding whose fix avoids a destroy.
const REMEDIES: [&str; 8] = [
    "missing_move",
    "index_shift",
    "deferred_read",
    "only_grows",
    "always_replaced",
    "cosmetic_change",
    "drift",
    "tainted",
];

pub fn check(scene: &Scene) -> Vec<Finding> {
    let destroyed = scene.changed().filter(|(_, one)| one.action().destroys());
    let mut findings = Vec::new();
    for (resource_type, mut ids) in grouped(destroyed.map(|(id, _)| (scene.resource_type(id), id)))
    {
        if resource_type == "juju_application" {
            findings.extend(juju::check(scene, &ids));
        } else if let Some(row) = HOLDS_DATA.of_type(resource_type).next() {
            ids.retain(|&id| holds_data(scene.instance(id)));
            findings.extend((!ids.is_empty()).then(|| finding(scene, row, ids)));
        }
    }
    findings
}

fn holds_data(instance: &Instance) -> bool {
    let is_derived =
        ["view", "materialized_view", "external_data_configuration", "replicate_source_db"]
            .iter()
            .any(|name| {
                instance.before().as_object().is_some()
                    && !instance.before().attribute(name).is_empty()
            });
    !is_derived && guards(instance).all(|guard| guard.column(3) != "keeps")
}

fn guards(instance: &Instance) -> impl Iterator<Item = &'static Row> {
    GUARDS
        .of_type(instance.address.resource_type())
        .filter(|guard| text_at(instance.before(), guard.column(1)) == Some(guard.column(2)))
}

fn finding(scene: &Scene, row: &Row, ids: Vec<InstanceId>) -> Finding {
    let title = match &ids[..] {
        [only] => instance(*only)
            .words(" is ")
            .words(fate(scene, &ids))
            .words(", which loses ")
            .words(row.column(1)),
        _ => subject(scene, &ids).words(shown!(" are {}, with their data", fate(scene, &ids))),
    };
    let severity = if row.column(4) == "minor" { Severity::Warning } else { Severity::Danger };
    let lines = first_few(&ids, |&id| loss(scene, row, id));
    with_fixes(scene, Finding::new(severity, title, ids).because(lines))
}

fn loss(scene: &Scene, row: &Row, id: InstanceId) -> Sentence {
    let mut line = instance(id);
    let (size, unit) = row.column(3).split_once(' ').unwrap_or_default();
    let name = scene.old_value(id, row.column(2)).map(|name| Sentence::default().code(name));
    let size = scene
        .old_value(id, size)
        .filter(|size| size.parse::<f64>().is_ok())
        .map(|size| Sentence::new(shown!("{} {}", size, unit)));
    line = match (name, size) {
        (Some(name), Some(size)) => line.words(" (").then(name).words(", ").then(size).words(")"),
        (Some(only), None) | (None, Some(only)) => line.words(" (").then(only).words(")"),
        (None, None) => line,
    };
    let one = scene.instance(id);
    let restores = ["snapshot_id", "snapshot_identifier", "snapshot", "source_resource_id"]
        .iter()
        .any(|name| text_at(one.after(), name).is_some());
    line = line.words(match (one.action().is_replace(), restores) {
        (false, _) => " is deleted.",
        (true, true) => {
            " is destroyed. The new one starts from a copy, without what was written since."
        }
        (true, false) => " is destroyed, and nothing is copied to the new one.",
    });
    let shown = guards(one).filter(|guard| scene.old_value(id, guard.column(1)).is_some());
    shown.fold(line, |line, guard| {
        line.words(" With ")
            .code(shown!("{} = {}", guard.column(1), guard.column(2)))
            .words(shown!(", {}.", guard.column(4)))
    })
}

fn fate(scene: &Scene, ids: &[InstanceId]) -> &'static str {
    if ids.iter().all(|&id| scene.instance(id).action().is_replace()) {
        "replaced"
    } else {
        "destroyed"
    }
}

fn with_fixes(scene: &Scene, mut finding: Finding) -> Finding {
    let current =
        finding.instances.iter().copied().filter(|&id| scene.instance(id).deposed.is_none());
    let (mut replaced, deleted): (Vec<_>, Vec<_>) =
        current.partition(|&id| scene.instance(id).action().is_replace());
    // In a plan that failed, the guard is there already or can wait.
    replaced.retain(|&id| !scene.plan.errored && !scene.has_prevent_destroy(id));
    finding = finding.fix(Sentence::new("Back the data up before you apply this."), None);
    if !replaced.is_empty() {
        let guard = Sentence::new("To make any such plan fail, add this to ").words(agree(
            &replaced,
            "the resource.",
            "the resources.",
        ));
        finding = finding
            .fix(guard, Some(Snippet::Hcl("lifecycle {\n  prevent_destroy = true\n}".into())));
    }
    if deleted.is_empty() {
        return finding;
    }
    let forget = Sentence::new("To keep ").then(subject(scene, &deleted)).then(Sentence::marked(
        " outside Terraform instead, use a `removed` block that does not destroy, or `terraform state rm`.",
    ));
    finding.fix(forget, None)
}

/// Where another finding tells how to avoid a loss, that is better than general advice.
pub fn refer_to_remedies(findings: &mut [Finding]) {
    let (losses, others): (Vec<_>, Vec<_>) =
        findings.iter_mut().partition(|one| one.kind == "data_loss");
    let remedies = others.iter().filter(|one| REMEDIES.contains(&one.kind.as_str())).rev();
    let labels: FxHashMap<_, _> =
        remedies.flat_map(|one| one.instances.iter().map(|&id| (id, &one.label))).collect();
    for loss in losses {
        let Some(label) = loss.instances.iter().find_map(|id| labels.get(id)) else { continue };
        let is_whole = loss.instances.iter().all(|id| labels.contains_key(id));
        if is_whole {
            loss.fixes.truncate(1);
        }
        let advice = shown!(
            "See “{}” for how {} may be avoided.",
            *label,
            if is_whole { "this" } else { "part of this" }
        );
        loss.fixes.insert(0, Fix { advice: Sentence::new(advice), snippet: None });
    }
}
