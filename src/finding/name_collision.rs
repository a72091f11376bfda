//! A replacement whose new object wants a name that the old one still has.

use rustc_hash::FxHashSet;

use super::scene::Scene;
use super::tables::{Row, SCOPES, UNIQUE_NAMES, text_at, value_at};
use super::wording::{agree, first_few, grouped, instance, subject};
use super::{Finding, Severity};
use crate::plan::{Action, ApplyEvent, Instance, InstanceId, Order};
use crate::secret::Sentence;

pub fn check(scene: &Scene) -> Vec<Finding> {
    let colliding = scene.replaced().filter_map(|(id, one)| {
        let is_create_first = *one.action() == Action::Replace(Order::CreateFirst);
        let row =
            is_create_first.then(|| UNIQUE_NAMES.of_type(scene.resource_type(id)).next())??;
        keeps_name(one, row).then_some((row.column(1), id))
    });
    let predicted = grouped(colliding).into_iter().map(|(name, ids)| predicted(scene, name, ids));
    predicted.chain(lagging(scene)).collect()
}

fn keeps_name(instance: &Instance, row: &Row) -> bool {
    let (before, after) = (instance.before(), instance.after());
    let stays = |path: &str| value_at(before, path).same_as(value_at(after, path));
    // A provider fills these in as it did before. A Helm release only reports its `metadata`.
    let is_filled_in = |path: &str| {
        let name = path.split('.').next().unwrap_or_default();
        ["region", "project", "metadata"].contains(&name) && after.attribute(name).is_unknown()
    };
    let scope_stays = |path: &str| stays(path) || is_filled_in(path);
    text_at(before, row.column(1)).is_some()
        && stays(row.column(1))
        && SCOPES.into_iter().chain(row.column(2).split_whitespace()).all(scope_stays)
}

fn predicted(scene: &Scene, attribute: &'static str, ids: Vec<InstanceId>) -> Finding {
    let title =
        Sentence::new("Creating ").then(subject(scene, &ids)).words(" will fail, because ").words(
            agree(&ids, "the old one still has its name", "the old ones still have their names"),
        );
    let lines = first_few(&ids, |&id| {
        let line = instance(id)
            .words(" is created before it is destroyed, and keeps its ")
            .code(attribute);
        match scene.old_value(id, attribute) {
            Some(name) => line.words(", ").code(name).words(", which must be unique."),
            None => line.words(", which must be unique."),
        }
    });
    let rename = "Give the new object another name. Where the type has `name_prefix` or `generate_name`, that makes one each time.";
    let reorder =
        "Or remove `create_before_destroy`, here and from what depends on it, and accept the gap.";
    Finding::new(Severity::Danger, title, ids)
        .because(lines)
        .fix(Sentence::marked(rename), None)
        .fix(Sentence::marked(reorder), None)
}

/// The apply log shows the name still taken after the destroy.
fn lagging(scene: &Scene) -> Option<Finding> {
    let destroyed: FxHashSet<_> = (scene.plan.apply_log.iter())
        .filter_map(|event| {
            if let ApplyEvent::Destroyed(address) = event { Some(address.as_str()) } else { None }
        })
        .collect();
    let failures: Vec<_> = (scene.plan.diagnostics.iter())
        .filter(|error| error.is_error && error.during_apply)
        .filter_map(|error| {
            let says_taken = |text: &&String| {
                text.to_lowercase().replace([' ', '\n'], "").contains("alreadyexist")
            };
            let message = [&error.detail, &error.summary].into_iter().find(says_taken)?;
            let id = scene.index.instance_at(
                error.address.as_deref().filter(|address| destroyed.contains(address))?,
            )?;
            (*scene.instance(id).action() != Action::Replace(Order::CreateFirst))
                .then_some((id, message))
        })
        .collect();
    let ids: Vec<_> = failures.iter().map(|&(id, _)| id).collect();
    let title = subject(scene, &ids)
        .words(agree(&ids, " was", " were"))
        .words(" destroyed, but could not be created again");
    let lines = first_few(&failures, |(id, message)| {
        Sentence::new("Right after ")
            .instance(*id)
            .words(" was destroyed, creating it failed: ")
            .then(scene.quotation(message))
    });
    let lag = "The platform most likely reported the deletion before it had finished, so the name was still taken. The object is gone now.";
    let advice = "Wait until the old object has disappeared, then apply again.";
    (!ids.is_empty()).then(|| {
        Finding::new(Severity::Danger, title, ids)
            .because(lines)
            .because([Sentence::new(lag)])
            .fix(Sentence::new(advice), None)
    })
}
