//! Warnings about what a plan does not say, each with its evidence and a fix. One file per kind.

mod always_replaced;
mod cosmetic_change;
mod data_loss;
mod deferred_read;
mod drift;
mod edits;
mod fallout;
mod index_shift;
mod inherited_order;
mod left_behind;
mod missing_move;
mod model;
mod name_collision;
mod never_converges;
mod only_grows;
mod prevent_destroy;
mod restoration;
mod scene;
mod snippets;
mod stack;
pub mod tables;
mod tainted;
mod wording;

use std::cmp::Reverse;

use itertools::Itertools;
pub use model::{Finding, Fix, Severity, Snippet};
use scene::Scene;
pub use stack::earlier_plan;

use crate::cause::Causes;
use crate::graph::Graph;
use crate::order::Arrange;
use crate::plan::{InstanceId, Plan};
use crate::prose::counted;
use crate::secret::{Redactor, Sentence, shown};

/// Beyond this many findings of one kind, the rest become one.
const MAX_PER_KIND: usize = 12;

type Check = fn(&Scene) -> Vec<Finding>;

/// The stable name, the label and the check of each kind. Equally severe findings keep this order.
const KINDS: [(&str, &str, Check); 14] = [
    ("prevent_destroy", "Prevented destroy", prevent_destroy::check),
    ("missing_move", "Missing move", missing_move::check),
    ("index_shift", "Index shift", index_shift::check),
    ("data_loss", "Data loss", data_loss::check),
    ("left_behind", "Left behind", left_behind::check),
    ("name_collision", "Name collision", name_collision::check),
    ("deferred_read", "Deferred read", deferred_read::check),
    ("only_grows", "Only grows", only_grows::check),
    ("never_converges", "Never converges", never_converges::check),
    ("always_replaced", "Always replaced", always_replaced::check),
    ("cosmetic_change", "Cosmetic change", cosmetic_change::check),
    ("drift", "Drift", drift::check),
    ("tainted", "Tainted", tainted::check),
    ("inherited_order", "Inherited order", inherited_order::check),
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

pub struct Findings {
    /// Most severe first.
    pub list: Vec<Finding>,
    /// What is worth a line beside an instance, but not a warning.
    pub notes: Vec<(InstanceId, Sentence)>,
    /// The same about the whole plan.
    pub notice: Option<Sentence>,
    /// For each entry of the plan's drift, whether to keep it folded away.
    pub drift_is_noise: Vec<bool>,
}

/// The findings of `plans[position]`, to which `graph` and `causes` belong.
pub fn of(
    plans: &[Plan],
    position: usize,
    graph: &Graph,
    causes: &Causes,
    redactor: &Redactor,
) -> Findings {
    let earlier = earlier_plan(plans, position).map(|earlier| &plans[earlier]);
    let scene = Scene::new(&plans[position], earlier, graph, causes, redactor);
    let mut list = Vec::new();
    for (kind, label, check) in KINDS {
        list.extend(with_tail_joined(check(&scene)).into_iter().map(|finding| Finding {
            kind: kind.into(),
            label: label.into(),
            related: finding.related.iter().copied().unique().collect(),
            ..finding
        }));
    }
    data_loss::refer_to_remedies(&mut list);
    list.order_by_key(|finding| Reverse(finding.severity));
    Findings {
        notes: left_behind::notes(&scene).into_iter().chain(restoration::notes(&scene)).collect(),
        notice: restoration::notice(&scene),
        drift_is_noise: drift::noise(&scene, &list),
        list,
    }
}

fn with_tail_joined(mut findings: Vec<Finding>) -> Vec<Finding> {
    if findings.len() > MAX_PER_KIND {
        findings
            .order_by_key(|finding| (Reverse(finding.severity), Reverse(finding.instances.len())));
        let tail = findings.split_off(MAX_PER_KIND - 1);
        let instances =
            tail.iter().flat_map(|one| one.instances.iter().copied()).unique().collect_vec();
        let title = shown!("Likewise for {}", counted(instances.len(), "more resource"));
        let mut joined = Finding::new(tail[0].severity, Sentence::new(title), instances)
            .because(wording::first_few(&tail, |one| one.title.clone().words(".")))
            .related(tail.iter().flat_map(|one| one.related.iter().copied()));
        joined.attachments = tail.into_iter().flat_map(|one| one.attachments).collect();
        findings.push(joined);
    }
    findings
}
