//! Resources that go with a replaced parent, although the plan leaves them alone.

mod triggers;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::situation::Situation;
use super::tie::Tie;
use super::wording::{agree, first_few, instance, instances, subject};
use super::{Finding, Fix, Severity};
use crate::grouping::grouped;
use crate::plan::{Action, InstanceId, Mode, ResourceId};
use crate::provider::{ATTACHMENTS, Fate, covers, is_logical};
use crate::secret::{Sentence, shown};

/// How many pairs of resources are checked for a dependency, each by a search of the graph.
const MAX_CHECKED: usize = 50;

/// A parent whose destroy is blocked takes nothing with it: `apply_fails` tells of its children.
pub fn check(situation: &Situation) -> Vec<Finding> {
    let blocking = situation.ties.iter().filter(|tie| tie.blocks != Some(false));
    let blocked: FxHashSet<_> = blocking.map(|tie| tie.parent).collect();
    let ties = situation.ties.iter().filter(|tie| !blocked.contains(&tie.parent));
    let groups = grouped(ties.map(|&tie| (situation.resource_type(tie.parent), tie)));
    groups.into_iter().map(|(_, ties)| finding(situation, &ties)).collect()
}

fn finding(situation: &Situation, ties: &[Tie]) -> Finding {
    let children = ties.iter().map(|tie| tie.child).unique().collect_vec();
    let parents = ties.iter().map(|tie| tie.parent).unique().collect_vec();
    let is_untouched = children.iter().all(|&id| *situation.instance(id).action() == Action::NoOp);
    let title = subject(situation, &children)
        .words(if is_untouched {
            agree(&children, " plans no change, but ", " plan no change, but ")
        } else {
            agree(&children, " is not replaced, but ", " are not replaced, but ")
        })
        .words(agree(&children, "goes with ", "go with "))
        .then(subject(situation, &parents))
        .words(agree(&parents, " when that is replaced", " when those are replaced"));
    let alike = grouped(
        ties.iter().map(|tie| ((tie.parent, tie.fact.parent_value, tie.fact.fate), tie.child)),
    );
    let lines = first_few(&alike, |&((parent, value, fate), ref children)| {
        line(situation, parent, value, fate, children)
    });
    let outlook = "The apply will not report the loss. Only a second plan finds it, and a second apply repairs it.";
    let mut finding = Finding::new(Severity::Danger, title, children)
        .because(lines)
        .because([Sentence::new(outlook)])
        .related(parents);
    finding.attachments = ties.iter().map(|tie| (tie.parent, tie.child)).collect();
    finding.fixes(fixes(situation, ties))
}

/// How to replace the children with their parents, now and for good.
pub fn fixes(situation: &Situation, ties: &[Tie]) -> Vec<Fix> {
    let children = ties.iter().map(|tie| tie.child).unique().collect_vec();
    if children.is_empty() {
        return Vec::new();
    }
    let now = Sentence::new(agree(
        &children,
        "For this apply, replace it too.",
        "For this apply, replace them too.",
    ));
    let now = Fix { advice: now, snippet: situation.command_with("plan", "-replace", &children) };
    // Without a dependency, the new child may be made on the old parent.
    let ends = |tie: &Tie| [tie.child, tie.parent].map(|id| situation.index.resource_id(id));
    let configured =
        ties.iter().filter(|tie| situation.index.resource_of(tie.child).config.is_some());
    let mut pairs = configured.unique_by(|tie| ends(tie));
    let unordered = pairs.by_ref().take(MAX_CHECKED).find(|tie| {
        let [child, parent] = ends(tie);
        !situation.graph.dependencies.reaches(child, parent)
    });
    let now = match unordered {
        Some(tie) => now.and(
            instance(tie.child)
                .then(Sentence::marked(" also needs a `depends_on` that leads to "))
                .instance(tie.parent)
                .words("."),
        ),
        None if pairs.next().is_some() => now.and(Sentence::new(shown!(
            "Each must depend on its parent, which is checked for only the first {}.",
            MAX_CHECKED
        ))),
        None => now,
    };
    vec![now, triggers::suggest(situation, ties)]
}

fn line(
    situation: &Situation,
    parent: InstanceId,
    value: &'static str,
    fate: Fate,
    children: &[InstanceId],
) -> Sentence {
    // The last attribute in a pattern is the parent's own name.
    let attribute = value.rsplit('{').next().and_then(|it| it.split('}').next()).unwrap_or(value);
    let mut line = instance(parent).words(" is replaced but keeps its ").code(attribute);
    if let Some(value) = situation.old_value(parent, attribute) {
        line = line.words(", ").code(value);
    }
    let them = agree(children, "it", "them");
    line.words(", so Terraform sees no reason to replace ").then(instances(children)).words(
        match fate {
            Fate::Detached => shown!(". The platform detaches {} from the old parent.", them),
            _ => shown!(". The platform removes {} with the old parent.", them),
        },
    )
}

/// Where the tables do not know a replaced type, its untouched dependants may or may not be affected.
pub fn notes(situation: &Situation) -> Vec<(InstanceId, Sentence)> {
    let mut unknown: Vec<Option<InstanceId>> = vec![None; situation.index.resources.len()];
    let destroyed =
        situation.replaced().filter(|(_, one)| one.action().destroys() && !situation.plan.errored);
    for (resource_type, ids) in grouped(destroyed.map(|(id, _)| (situation.resource_type(id), id)))
    {
        if !is_logical(resource_type)
            && !ATTACHMENTS.all().iter().any(|(_, fact)| covers(fact.parent_type, resource_type))
        {
            ids.into_iter()
                .rev()
                .for_each(|id| unknown[situation.index.resource_id(id)] = Some(id));
        }
    }
    let mut notes = Vec::new();
    for (dependant, resource) in
        situation.index.resources.iter().enumerate().filter(|(_, one)| one.mode == Mode::Managed)
    {
        let Some(first) =
            situation.graph.dependencies.of(dependant).iter().find_map(|&other| unknown[other])
        else {
            continue;
        };
        let untouched = resource
            .instances
            .iter()
            .filter(|&&id| *situation.instance(id).action() == Action::NoOp);
        notes.extend(untouched.filter_map(|&id| {
            Some((id, note(situation, id, situation.index.resource_id(first), first)?))
        }));
    }
    notes
}

fn note(
    situation: &Situation,
    dependant: InstanceId,
    resource: ResourceId,
    first: InstanceId,
) -> Option<Sentence> {
    let namesake =
        situation.index.instance_of(resource, situation.instance(dependant).address.key.as_ref());
    let parent = namesake.unwrap_or(first);
    let is_sure = situation.index.resources[resource].instances.len() == 1;
    (situation.instance(parent).action().is_replace() && !is_logical(situation.resource_type(dependant))).then(|| {
        Sentence::new(if is_sure { "Plans no change, but depends on " } else { "Plans no change, but may depend on " })
            .instance(parent)
            .words(", which is replaced. whyplan does not know whether the platform removes anything with that type.")
    })
}
