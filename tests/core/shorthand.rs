//! Experiments written briefly: `~` stands for the built-in resource type.

use std::collections::BTreeSet;

use whyplan::review::{Confidence, PlanReview};

use crate::experiment::{Experiment, Given, Outcome};
use crate::support::instance;

/// For `terraform_remote_state`, the one data source that needs no provider.
pub const STATE: &str = r#"{"version":4,"serial":1,"lineage":"x","outputs":{"zone":{"value":"a","type":"string"}},"resources":[]}"#;

pub fn expand(text: &str) -> String {
    text.replace("resource ~", "resource \"terraform_data\" ").replace('~', "terraform_data.")
}

/// `owners` has the one instance that each edit changes.
pub fn run(files: &[(&str, &str)], owners: &[&str]) -> Outcome {
    Experiment {
        files: files.iter().map(|(path, text)| (path.to_string(), expand(text))).collect(),
        owners: owners.iter().map(|owner| expand(owner)).collect(),
    }
    .run()
}

/// `replaced` is what must come of all the edits, and no input may get a fault.
pub fn check(files: &[(&str, &str)], owners: &[&str], replaced: &[&str]) -> Outcome {
    let outcome = run(files, owners);
    assert_eq!(
        outcome.truth.keys().cloned().collect::<BTreeSet<_>>(),
        replaced.iter().map(|address| expand(address)).collect()
    );
    assert_eq!(outcome.faults().join("\n"), "");
    outcome
}

pub fn reasons(outcome: &Outcome, address: &str) -> Vec<String> {
    let plan = outcome.review(Given::JsonAndSources);
    let reasons = instance(&plan, address).reasons.iter();
    reasons.map(|&reason| plan.text(&plan.reasons[reason].text)).collect()
}

pub fn hedged(text: &str, confidence: Confidence) -> String {
    let doubt = confidence.doubt().map(|doubt| format!("{doubt} ")).unwrap_or_default();
    doubt + &text.replace("terraform_data.", "~")
}

/// "~a, probably ~b, possible ~c". It checks that none is wrongly certain.
pub fn roots(outcome: &Outcome, given: Given, address: &str) -> String {
    let (plan, address) = (outcome.review(given), expand(address));
    let all = instance(&plan, &address).roots.iter().map(|root| {
        let name = plan.instances[root.instance].address.as_str();
        assert!(!root.certain || outcome.truth[&address].contains(name), "{name} is no root");
        hedged(name, root.confidence())
    });
    all.collect::<Vec<_>>().join(", ")
}

/// The answer for an instance, each origin with its place.
pub fn origins(plan: &PlanReview, address: &str) -> Vec<String> {
    let answer = instance(plan, &expand(address)).origins.iter().filter(|it| it.likely);
    let told = answer.map(|it| {
        let origin = &plan.origins[it.origin];
        let place = origin.place.iter().map(|place| format!(" @ {}:{}", place.file, place.line));
        hedged(&plan.text(&origin.text), it.confidence()) + &place.collect::<String>()
    });
    told.collect()
}
