//! Replacements that only follow from a data source being read late.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::fallout::{self, Fallout};
use super::fix::{Aftermath, Cure, Home};
use super::situation::Situation;
use super::wording::{agree, instances, subject};
use super::{Finding, Severity};
use crate::cause::{Deferrer, Link, Why};
use crate::grouping::grouped;
use crate::plan::config::Source;
use crate::plan::{Action, ActionReason, InstanceId, without_keys};
use crate::secret::Sentence;

pub fn check(situation: &Situation) -> Vec<Finding> {
    let waits = |id| situation.instance(id).reason != Some(ActionReason::ConfigUnknown);
    let found =
        fallout::of(situation, &|id, link| matches!(link.why, Why::Deferred { .. }) && waits(id));
    let is_replaced_anyway = |id| {
        situation
            .causes
            .links(id)
            .iter()
            .any(|(link, certainty)| link.why.is_root() && certainty.is_certain())
    };
    // A new object's unknown id is as likely a cause.
    let has_no_rival = |id| {
        situation
            .causes
            .roots(id)
            .iter()
            .all(|root| !root.likely || *situation.instance(root.id).action() != Action::Create)
    };
    let needless = found.into_iter().filter(|one| {
        !is_replaced_anyway(one.replaced) && (one.is_certain || has_no_rival(one.replaced))
    });
    let groups = grouped(needless.map(|one| (culprit(situation, one.origin, one.link), one)));
    if groups.is_empty() {
        return Vec::new();
    }
    let late = situation.plan.instances.iter().positions(|one| *one.action() == Action::Read);
    let held_up = late.flat_map(|id| {
        situation
            .causes
            .links(id)
            .into_iter()
            .map(move |(link, _)| (culprit(situation, id, link), id))
    });
    let held_up: FxHashMap<_, _> = grouped(held_up.dedup()).into_iter().collect();
    let findings = groups.into_iter().map(|(blamed, fallout)| {
        let is_its_doing = |id, link: &Link| culprit(situation, id, link) == blamed;
        let reads = held_up.get(&blamed).map_or(&[][..], Vec::as_slice);
        // An earlier read may still find something new.
        let aftermath = Aftermath::of(situation, reads, Cure::Links(&is_its_doing))
            .doubted(true)
            .sentence(situation);
        finding(situation, blamed, &fallout, aftermath)
    });
    findings.collect()
}

/// The `depends_on`, or whatever else makes the data source wait.
fn culprit(situation: &Situation, read: InstanceId, link: &Link) -> Option<Sentence> {
    let Why::Deferred { by, .. } = link.why else { return None };
    let (owner, source): (_, Option<&Source>) = match by {
        Deferrer::DependsOn(source) => (situation.instance(read).address.resource(), source),
        Deferrer::ModuleDependsOn(module, source) => {
            (situation.index.modules[module].address, source)
        }
        Deferrer::Reference | Deferrer::Unstated | Deferrer::UnknownArgument => return None,
    };
    let name = Sentence::marked("the `depends_on` of ").code(situation.text(&without_keys(owner)));
    Some(match source {
        Some(source) => name.words(" (").code(situation.place(source)).words(")"),
        None => name,
    })
}

fn finding(
    situation: &Situation,
    culprit: Option<Sentence>,
    fallout: &[Fallout],
    aftermath: Sentence,
) -> Finding {
    let ids = fallout.iter().map(|one| one.replaced).collect_vec();
    let reads = fallout.iter().map(|one| one.origin).unique().collect_vec();
    let pending = pending(situation, &reads);
    let title = subject(situation, &ids)
        .words(" may be replaced needlessly, because ")
        .words(agree(&reads, "a data source is", "data sources are"))
        .words(" read only during apply");
    let mut wait = instances(&reads).words(agree(&reads, " waits", " wait")).words(" for ");
    wait = match &pending[..] {
        [] => wait.words("a pending change"),
        _ => wait
            .words(agree(&pending, "the change to ", "the changes to "))
            .then(instances(&pending)),
    };
    if let Some(culprit) = &culprit {
        wait = wait.words(", because of ").then(culprit.clone());
    }
    let is_certain = fallout.iter().all(|one| one.is_certain);
    let effect = Sentence::new(agree(
        &reads,
        "Until then its results are unknown, ",
        "Until then their results are unknown, ",
    ))
    .words(if is_certain { "which replaces " } else { "which is most likely what replaces " })
    .then(instances(&ids))
    .words(", even if they turn out the same.");
    let narrow = match (culprit, home(situation, &fallout[0])) {
        (Some(culprit), Home::Downloaded(module)) => Sentence::new("You cannot remove ")
            .then(culprit)
            .words(", because ")
            .then(situation.module_name(module))
            .words(" is downloaded."),
        (Some(culprit), _) => Sentence::new("Remove ")
            .then(culprit)
            .words(", or move it to the resources that need it, unless the read needs those changes first. ")
            .then(aftermath),
        (None, _) => Sentence::marked(
            "Look for a `depends_on` on the data source or a module around it, and narrow it. If the data source refers \
             to the changing resource, pass that value through a local.",
        ),
    };
    let finding = Finding::new(Severity::Warning, title, ids)
        .because([wait.words("."), effect])
        .fix(narrow, None);
    let first =
        Sentence::new("Or apply only what they wait for, which destroys nothing, then plan again.");
    finding.fixes(situation.applying_first(first, &pending)).related(reads).related(pending)
}

/// Whose files have the `depends_on`.
fn home(situation: &Situation, fallout: &Fallout) -> Home {
    match fallout.link.why {
        Why::Deferred { by: Deferrer::ModuleDependsOn(module, _), .. } => {
            situation.home(situation.index.modules[module].parent.unwrap_or_default())
        }
        _ => situation.home_of(fallout.origin),
    }
}

/// The changes that the data sources are known to wait for.
fn pending(situation: &Situation, reads: &[InstanceId]) -> Vec<InstanceId> {
    let links = reads.iter().flat_map(|&id| situation.causes.links(id));
    let certain = links.filter(|(link, certainty)| {
        matches!(link.why, Why::Deferred { .. }) && certainty.is_certain()
    });
    certain.filter_map(|(link, _)| link.why.source()).unique().collect()
}
