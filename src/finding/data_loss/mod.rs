//! Something that holds data is destroyed.

mod juju;

use super::scene::Scene;
use super::tables::{GUARDS, HOLDS_DATA, Row, text_at};
use super::wording::{agree, first_few, grouped, instance, subject};
use super::{Finding, Severity, Snippet};
use crate::plan::{Instance, InstanceId};
use crate::prose::Sentence;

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
            .words(": that loses ")
            .words(row.column(1)),
        _ => subject(scene, &ids).words(format!(" are {}, with their data", fate(scene, &ids))),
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
        .map(|size| Sentence::new(format!("{size} {unit}")));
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
            .code(format!("{} = {}", guard.column(1), guard.column(2)))
            .words(format!(", {}.", guard.column(4)))
    })
}

fn fate(scene: &Scene, ids: &[InstanceId]) -> &'static str {
    if ids.iter().all(|&id| scene.instance(id).action().is_replace()) {
        "replaced"
    } else {
        "destroyed"
    }
}

fn with_fixes(scene: &Scene, finding: Finding) -> Finding {
    let ids = &finding.instances;
    let deleted: Vec<_> = ids
        .iter()
        .copied()
        .filter(|&id| {
            !scene.instance(id).action().is_replace() && scene.instance(id).deposed.is_none()
        })
        .collect();
    let guard = Sentence::new(
        "Back the data up first, or avoid the change. To make any such plan fail, add this to ",
    )
    .words(agree(ids, "the resource.", "the resources."));
    let finding =
        finding.fix(guard, Some(Snippet::Hcl("lifecycle {\n  prevent_destroy = true\n}".into())));
    if deleted.is_empty() {
        return finding;
    }
    let forget = Sentence::new("To keep ").then(subject(scene, &deleted)).then(Sentence::marked(
        " outside Terraform instead, use a `removed` block that does not destroy, or `terraform state rm`.",
    ));
    finding.fix(forget, None)
}
