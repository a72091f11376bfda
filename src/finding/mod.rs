//! Warnings about what a plan does not say, each with its evidence and a fix. One file or folder
//! per kind; `diagnosis/` has those that say why a value changes, and `fix/` what fixes share.

mod always_replaced;
mod apply_fails;
mod attachments;
mod changed_parts;
mod data_loss;
mod deferred_read;
mod diagnosis;
mod drift;
mod failure;
mod fallout;
mod fix;
mod index_shift;
mod inherited_order;
mod left_behind;
mod missing_move;
mod model;
mod never_converges;
mod only_grows;
mod order;
mod outage;
mod prevent_destroy;
mod restoration;
mod rotated_secret;
mod situation;
mod stale_input;
mod tainted;
mod tie;
mod wording;

use std::cmp::Reverse;

pub use data_loss::{REMEDIES, is_referral};
use itertools::Itertools;
pub use model::{Clause, Concern, Finding, Fix, Severity, Snippet};
pub use situation::Neighbours;
use situation::Situation;
pub use stale_input::{KIND as STALE_INPUT, OutputLink, links, may_read_unseen};

use crate::cause::Causes;
use crate::graph::Graph;
use crate::plan::InstanceId;
use crate::prose::counted;
use crate::secret::{RedactedInstances, Sentence, shown};

/// Beyond this many findings of one kind, the rest become one.
const MAX_PER_KIND: usize = 12;

type Check = fn(&Situation) -> Vec<Finding>;

/// The stable name, the label and the check of each kind. Equally severe findings keep this order.
/// A kind may also get findings from `diagnosis`, or from `apply_fails` in the same message.
const KINDS: [(&str, &str, Option<Check>); 25] = [
    ("prevent_destroy", "Prevented destroy", Some(prevent_destroy::check)),
    ("missing_move", "Missing move", Some(missing_move::check)),
    ("index_shift", "Index shift", Some(index_shift::check)),
    ("data_loss", "Data loss", Some(data_loss::check)),
    ("apply_fails", "Apply fails", Some(apply_fails::check)),
    ("name_collision", "Name collision", None),
    ("left_behind", "Left behind", Some(left_behind::check)),
    ("deferred_read", "Deferred read", Some(deferred_read::check)),
    (STALE_INPUT, "Stale input", Some(stale_input::check)),
    ("only_grows", "Only grows", Some(only_grows::check)),
    ("never_converges", "Never converges", Some(never_converges::check)),
    ("always_replaced", "Always replaced", Some(always_replaced::check)),
    ("cosmetic_change", "Cosmetic change", None),
    ("after_import", "After an import", None),
    ("unrecorded_value", "Not in the state", None),
    ("provider_upgrade", "Provider upgrade", None),
    ("module_default", "Module default", None),
    ("platform_value", "Not as configured", None),
    ("newer_image", "Newer image", None),
    ("unknown_value", "Unknown value", None),
    ("drift", "Drift", Some(drift::check)),
    ("tainted", "Tainted", Some(tainted::check)),
    ("rotated_secret", "Rotated secret", Some(rotated_secret::check)),
    ("outage", "Outage", Some(outage::check)),
    ("inherited_order", "Inherited order", Some(inherited_order::check)),
];

/// Every value of [`Finding::kind`].
pub const FINDING_KINDS: &[&str] = &{
    let (mut names, mut position) = ([""; KINDS.len()], 0);
    while position < names.len() {
        names[position] = KINDS[position].0;
        position += 1;
    }
    names
};

/// The usual label of a kind. A message that stands for several kinds may have another.
pub fn label_of(kind: &str) -> &'static str {
    KINDS.iter().find(|(name, ..)| *name == kind).map_or("", |(_, label, _)| label)
}

pub struct Findings {
    /// Most severe first.
    pub list: Vec<Finding>,
    /// What is worth a line beside an instance, but not a warning.
    pub notes: Vec<(InstanceId, Sentence)>,
    /// The same about the whole plan, and the limits that checks ran into.
    pub notices: Vec<Sentence>,
    /// For each entry of the plan's drift, whether to keep it folded away.
    pub drift_is_noise: Vec<bool>,
}

/// The findings of the plan to which `graph` and `causes` belong.
pub fn of(
    graph: &Graph,
    causes: &Causes,
    neighbours: Neighbours,
    values: &RedactedInstances,
) -> Findings {
    let mut situation = Situation::new(graph.index.plan, neighbours, graph, causes, values);
    situation.ties = attachments::find(&situation);
    situation.failures = apply_fails::failures(&situation);
    let mut by_kind =
        KINDS.map(|(.., check)| check.map_or_else(Vec::new, |check| check(&situation)));
    for (kind, finding) in diagnosis::check(&situation, &explained(&situation, &by_kind)) {
        let position = FINDING_KINDS.iter().position(|&known| known == kind);
        by_kind[position.expect("every kind is listed")].push(finding);
    }
    let named = KINDS.into_iter().zip(by_kind).flat_map(|((kind, label, _), findings)| {
        with_tail_joined(findings).into_iter().map(move |finding| named(finding, kind, label))
    });
    let mut list = named.collect_vec();
    data_loss::refer_to_remedies(&mut list);
    list.sort_by_key(|finding| Reverse(finding.severity));
    let limits = situation.limits.take().into_iter().map(Sentence::new);
    Findings {
        notes: left_behind::notes(&situation)
            .into_iter()
            .chain(restoration::notes(&situation))
            .collect(),
        notices: restoration::notice(&situation).into_iter().chain(limits).collect(),
        drift_is_noise: drift::noise(&situation, &list),
        list,
    }
}

/// For each instance, whether a finding already says why it is replaced.
fn explained(situation: &Situation, by_kind: &[Vec<Finding>]) -> Vec<bool> {
    let mut is_explained = vec![false; situation.plan.instances.len()];
    let of_kinds = FINDING_KINDS.iter().zip(by_kind);
    let causes = of_kinds.filter(|(kind, _)| data_loss::REMEDIES.contains(kind));
    let ids = causes.flat_map(|(_, findings)| findings).flat_map(|finding| &finding.instances);
    ids.for_each(|&id| is_explained[id] = true);
    is_explained
}

/// A failure that stands for several kinds goes by the first of the others, where programs that
/// know only those look for it.
fn named(mut finding: Finding, kind: &'static str, label: &'static str) -> Finding {
    finding.kind = kind.into();
    if finding.label.is_empty() {
        finding.label = label.into();
    }
    if let Some(first) = finding.also.first_mut().filter(|_| kind == "apply_fails") {
        std::mem::swap(&mut first.kind, &mut finding.kind);
        std::mem::swap(&mut first.instances, &mut finding.instances);
    }
    let own: rustc_hash::FxHashSet<_> = finding.instances.iter().collect();
    let others = finding.also.iter().flat_map(|it| &it.instances).filter(|id| !own.contains(id));
    finding.related = others.chain(&finding.related).copied().unique().collect();
    finding
}

fn with_tail_joined(mut findings: Vec<Finding>) -> Vec<Finding> {
    if findings.len() > MAX_PER_KIND {
        findings
            .sort_by_key(|finding| (Reverse(finding.severity), Reverse(finding.instances.len())));
        let tail = findings.split_off(MAX_PER_KIND - 1);
        let instances =
            tail.iter().flat_map(|one| one.instances.iter().copied()).unique().collect_vec();
        let title = shown!("Likewise for {}", counted(instances.len(), "more resource"));
        let mut joined = Finding::new(tail[0].severity, Sentence::new(title), instances)
            .because(wording::first_few(&tail, |one| one.title.clone().words(".")));
        joined.is_certain = tail.iter().all(|one| one.is_certain);
        for one in tail {
            joined.attachments.extend(one.attachments);
            joined = joined.related(one.related);
            joined = one.also.into_iter().fold(joined, |all, it| all.also(it.kind, it.instances));
        }
        findings.push(joined);
    }
    findings
}
