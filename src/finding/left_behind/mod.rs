//! Resources that go with a replaced parent, although the plan leaves them alone.

mod attachments;
mod triggers;

use attachments::Attachment;
use itertools::Itertools;

use super::scene::Scene;
use super::tables::{ATTACHMENTS, covers, is_logical};
use super::wording::{agree, first_few, grouped, instance, instances, subject};
use super::{Finding, Severity};
use crate::plan::ResourceId;
use crate::plan::{Action, InstanceId, Mode};
use crate::secret::{Sentence, shown};

pub fn check(scene: &Scene) -> Vec<Finding> {
    let found = attachments::find(scene).into_iter();
    let groups =
        grouped(found.map(|attachment| (scene.resource_type(attachment.parent), attachment)));
    groups.into_iter().map(|(_, attachments)| finding(scene, &attachments)).collect()
}

fn finding(scene: &Scene, attachments: &[Attachment]) -> Finding {
    let children = attachments.iter().map(|attachment| attachment.child).unique().collect_vec();
    let parents = attachments.iter().map(|attachment| attachment.parent).unique().collect_vec();
    let is_lost = attachments.iter().all(|attachment| attachment.row.column(4) != "blocks");
    let is_untouched = children.iter().all(|&id| *scene.instance(id).action() == Action::NoOp);
    let title = subject(scene, &children)
        .words(if is_untouched {
            agree(&children, " plans no change, but ", " plan no change, but ")
        } else {
            agree(&children, " is not replaced, but ", " are not replaced, but ")
        })
        .words(if is_lost { agree(&children, "goes with ", "go with ") } else { "cannot outlive " })
        .then(subject(scene, &parents))
        .words(agree(&parents, " when that is replaced", " when those are replaced"));
    let ties = grouped(
        attachments
            .iter()
            .map(|one| ((one.parent, one.row.column(3), one.row.column(4)), one.child)),
    );
    let lines = first_few(&ties, |&((parent, attribute, effect), ref children)| {
        tie(scene, parent, attribute, effect, children)
    });
    let outlook = is_lost.then(|| Sentence::new("The apply will not report the loss. Only a second plan finds it, and a second apply repairs it."));
    let now = Sentence::new(agree(
        &children,
        "For this apply, replace it too.",
        "For this apply, replace them too.",
    ));
    let (advice, blocks) = triggers::suggest(scene, attachments);
    let command = scene.command_with("plan", "-replace", &children);
    let mut finding = Finding::new(Severity::Danger, title, children)
        .because(lines)
        .because(outlook)
        .related(parents);
    finding.attachments =
        attachments.iter().map(|attachment| (attachment.parent, attachment.child)).collect();
    finding.fix(now, command).fix(advice, blocks)
}

fn tie(
    scene: &Scene,
    parent: InstanceId,
    attribute: &'static str,
    effect: &str,
    children: &[InstanceId],
) -> Sentence {
    let mut line = instance(parent).words(" is replaced but keeps its ").code(attribute);
    if let Some(value) = scene.old_value(parent, attribute) {
        line = line.words(", ").code(value);
    }
    let them = agree(children, "it", "them");
    line.words(", so Terraform sees no reason to replace ").then(instances(children)).words(match effect {
        "blocks" => shown!(". The platform refuses to delete the parent before {}, so the apply is likely to fail.", them),
        "detached" => shown!(". The platform detaches {} from the old parent.", them),
        _ => shown!(". The platform removes {} with the old parent.", them),
    })
}

/// Where the tables do not know a replaced type, its untouched dependants may or may not be affected.
pub fn notes(scene: &Scene) -> Vec<(InstanceId, Sentence)> {
    let mut unknown: Vec<Option<InstanceId>> = vec![None; scene.index.resources.len()];
    let destroyed =
        scene.replaced().filter(|(_, one)| one.action().destroys() && !scene.plan.errored);
    for (resource_type, ids) in grouped(destroyed.map(|(id, _)| (scene.resource_type(id), id))) {
        if !is_logical(resource_type)
            && !ATTACHMENTS.rows().iter().any(|row| covers(row.column(2), resource_type))
        {
            ids.into_iter().rev().for_each(|id| unknown[scene.index.resource_id(id)] = Some(id));
        }
    }
    let mut notes = Vec::new();
    for (dependant, resource) in
        scene.index.resources.iter().enumerate().filter(|(_, one)| one.mode == Mode::Managed)
    {
        let Some(first) =
            scene.graph.dependencies.of(dependant).iter().find_map(|&other| unknown[other])
        else {
            continue;
        };
        let untouched =
            resource.instances.iter().filter(|&&id| *scene.instance(id).action() == Action::NoOp);
        notes.extend(
            untouched.filter_map(|&id| {
                Some((id, note(scene, id, scene.index.resource_id(first), first)?))
            }),
        );
    }
    notes
}

fn note(
    scene: &Scene,
    dependant: InstanceId,
    resource: ResourceId,
    first: InstanceId,
) -> Option<Sentence> {
    let namesake =
        scene.index.instance_of(resource, scene.instance(dependant).address.key.as_ref());
    let parent = namesake.unwrap_or(first);
    let is_sure = scene.index.resources[resource].instances.len() == 1;
    (scene.instance(parent).action().is_replace() && !is_logical(scene.resource_type(dependant))).then(|| {
        Sentence::new(if is_sure { "Plans no change, but depends on " } else { "Plans no change, but may depend on " })
            .instance(parent)
            .words(", which is replaced. whyplan does not know whether the platform removes anything with that type.")
    })
}
