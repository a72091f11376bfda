//! What there is to say about one plan, line by line.

use itertools::Itertools;

use super::places::{self, Region, Sources};
use crate::review::{
    Action, Confidence, Edit, Edits, Finding, InstanceId, OriginId, Outcome, PlanReview, Severity,
    Snippet,
};

pub const OTHER_EDIT: &str = "edit";
const MAX_NAMED: usize = 10;
const MAX_SPOTS: usize = 20;

#[derive(Clone)]
pub struct SarifRule {
    pub id: String,
    pub label: String,
    pub description: String,
}

pub struct Remark {
    pub rule: SarifRule,
    pub severity: Severity,
    /// How many instances it concerns.
    pub weight: usize,
    pub spot: Region,
    pub is_on_edit: bool,
    pub lines: Vec<String>,
    /// If all of it is accepted: each reason, and whether that stands in the sources.
    pub acceptances: Vec<(String, bool)>,
}

/// `is_named`: there are other plans, so each remark says which it is about.
pub fn of(plan: &PlanReview, is_named: bool, sources: &dyn Sources) -> Vec<Remark> {
    let mut remarks =
        plan.findings.iter().flat_map(|finding| of_finding(plan, finding, sources)).collect_vec();
    remarks.extend(plan.partial.then(|| of_partial(plan)));
    if let Some(edits) = &plan.edits {
        let outcomes = plan.outcomes();
        remarks.extend(edits.list.iter().filter_map(|edit| of_edit(plan, edits, edit, &outcomes)));
    }
    for remark in remarks.iter_mut().filter(|_| is_named) {
        remark.lines.push(format!("In the plan `{}`.", plan.name));
    }
    remarks
}

/// It outweighs all else, since a log without results reads as an all-clear.
fn of_partial(plan: &PlanReview) -> Remark {
    let description = "The input may lack changes that the plan has. Review the whole plan.";
    Remark {
        rule: SarifRule {
            id: "partial_plan".into(),
            label: "Partial plan".into(),
            description: description.into(),
        },
        severity: Severity::Danger,
        weight: usize::MAX,
        spot: Region::line(&plan.name, 1),
        is_on_edit: false,
        acceptances: Vec::new(),
        lines: vec![format!("{}.", plan.verdict), description.into()],
    }
}

fn of_finding(plan: &PlanReview, finding: &Finding, sources: &dyn Sources) -> Vec<Remark> {
    let rule = SarifRule {
        id: finding.kind.to_string(),
        label: finding.label.to_string(),
        description: format!(
            "{}: a finding about a Terraform or OpenTofu plan. Each result has its evidence and \
             its fix, and whyplan's docs/findings.md describes the kind.",
            finding.label
        ),
    };
    let is_accepted = plan.accepted().whole(finding);
    let acceptances = plan
        .acceptances_of(finding)
        .map(|it| (plan.text(&it.sentence(MAX_NAMED)), it.place.is_some()));
    let acceptances = acceptances.collect_vec();
    let remark = |spot, cause: Option<String>| {
        let reasons = acceptances.iter().map(|(text, _)| text.clone());
        let evidence = finding.evidence.iter().map(|sentence| plan.text(sentence));
        let fixes = finding.fixes.iter().flat_map(|fix| {
            let code =
                fix.snippet.iter().flat_map(|(Snippet::Hcl(it) | Snippet::Shell(it))| it.lines());
            [plan.text(&fix.advice)].into_iter().chain(code.map(|line| format!("    {line}")))
        });
        let title = plan.text(&finding.title).trim_end_matches('.').to_owned() + ".";
        Remark {
            rule: rule.clone(),
            severity: if is_accepted { Severity::Note } else { finding.severity },
            weight: finding.instances.len(),
            spot,
            is_on_edit: cause.is_some(),
            acceptances: if is_accepted { acceptances.clone() } else { Vec::new() },
            lines: [title]
                .into_iter()
                .chain(reasons)
                .chain(cause)
                .chain(evidence)
                .chain(fixes)
                .collect(),
        }
    };
    // What is left behind does not change itself, but goes with its parent.
    let has_origins = finding.instances.iter().any(|&id| !plan.instances[id].origins.is_empty());
    let changes = if has_origins { &finding.instances } else { &finding.related };
    let behind = plan.origins_behind(finding);
    let is_behind = |origin| !has_origins || behind.contains(&origin);
    let on_edits = changes.iter().flat_map(|&id| causing_edits(plan, id, &is_behind));
    let on_edits = on_edits.sorted_by_key(|(confidence, ..)| std::cmp::Reverse(*confidence));
    let on_edits = on_edits.map(|(_, spot, cause)| (spot, Some(cause)));

    let is_explained = |id: &&InstanceId| match has_origins {
        true => !causing_edits(plan, **id, &|_| true).is_empty(),
        false => on_edits.len() > 0,
    };
    let block = |id: &InstanceId| places::of_block(plan, *id, sources);
    let blocks = finding.instances.iter().filter(|id| !is_explained(id)).filter_map(block);
    let blocks = blocks.map(|spot| (spot, None)).collect_vec();
    let mut spots = on_edits.chain(blocks).unique_by(|(spot, _)| spot.clone()).collect_vec();
    if spots.is_empty() {
        // GitHub refuses a result without a place.
        let near = finding.related.iter().find_map(block);
        spots.push((near.unwrap_or_else(|| Region::line(&plan.name, 1)), None));
    }
    spots.into_iter().take(MAX_SPOTS).map(|(spot, cause)| remark(spot, cause)).collect()
}

/// With the sentence that says so.
fn causing_edits(
    plan: &PlanReview,
    id: InstanceId,
    is_wanted: &dyn Fn(OriginId) -> bool,
) -> Vec<(Confidence, Region, String)> {
    let answers = plan.instances[id].origins.iter().filter(|it| it.confidence().is_answer());
    let edits = answers.filter(|it| is_wanted(it.origin)).filter_map(|it| {
        let edits = plan.edits.as_ref()?;
        let spot = places::of_edit(edits, edits.of_origin(it.origin)?.1);
        let doubt = if it.certain { "" } else { "probably " };
        let text = plan.text(&plan.origins[it.origin].text);
        Some((it.confidence(), spot, format!("It {doubt}follows from this edit: {text}")))
    });
    edits.collect()
}

fn of_edit(plan: &PlanReview, edits: &Edits, edit: &Edit, outcomes: &[Outcome]) -> Option<Remark> {
    let outcome = outcomes.iter().find(|it| it.origin == edit.origin);
    if outcome.is_none() && edit.effects.is_empty() {
        return None;
    }
    let told = outcome.map_or(&[][..], Outcome::told);
    let destroyed = told.iter().filter(|(_, action, _)| *action >= Action::Delete).collect_vec();
    let mut lines = vec![
        plan.text(&plan.origins[edit.origin].text),
        plan.consequences_of(edit, outcomes).to_string(),
    ];
    lines.extend(destroyed.iter().take(MAX_NAMED).map(|&&(confidence, _, id)| {
        let instance = &plan.instances[id];
        let doubt = match confidence {
            Confidence::Certain => "",
            Confidence::Likely => ", probably because of this",
            Confidence::Possible => ", possibly because of this",
        };
        format!("`{}` {}{doubt}.", instance.address, instance.fate())
    }));
    if destroyed.len() > MAX_NAMED {
        lines.push(format!("And {} more.", destroyed.len() - MAX_NAMED));
    }
    let (id, label, description) = match destroyed.is_empty() {
        true => (OTHER_EDIT, "Edit", ""),
        false => (
            "destructive_edit",
            "Destructive edit",
            "An edit that makes the plan replace or destroy something. Check that this is meant.",
        ),
    };
    let is_answer = destroyed.first().is_some_and(|(confidence, ..)| confidence.is_answer());
    Some(Remark {
        rule: SarifRule { id: id.into(), label: label.into(), description: description.into() },
        severity: if is_answer { Severity::Warning } else { Severity::Note },
        weight: destroyed.len(),
        spot: places::of_edit(edits, edit),
        is_on_edit: true,
        acceptances: Vec::new(),
        lines,
    })
}
