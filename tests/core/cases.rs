//! Real plans, with the true roots that experiment found.

use std::collections::BTreeSet;

use whyplan::review::{Certainty, PlanReview};

use crate::experiment::{Given, roots_of, score_roots};
use crate::sketch::roots;
use crate::support::{case_path, file, instance, review, review_case};

const CASES: [&str; 5] =
    ["juju-cos-upgrade", "aws-vpc-cascade", "aws-deferred-data", "aws-secrets", "tofu-triggers"];
const GRAFANA: &str = "module.cos-lite.module.grafana.juju_application.grafana";

fn plan(case: &str, parts: &[&str]) -> PlanReview {
    review_case(case, parts).plans.remove(0)
}

fn truth(case: &str, address: &str, list: &str) -> BTreeSet<String> {
    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(case_path(case, "expect.json")).unwrap()).unwrap();
    serde_json::from_value(expected["replacements"][address][list].clone()).unwrap()
}

fn assert_exact(case: &str, parts: &[&str]) {
    let plan = plan(case, parts);
    assert!(plan.summary.replace > 0 && !plan.wants_sources);
    for (address, certain, listed) in roots_of(&plan) {
        let roots = truth(case, address, "roots");
        assert_eq!((&certain, &listed), (&roots, &roots), "{address}");
        let causes = instance(&plan, address)
            .causes
            .iter()
            .map(|cause| plan.instances[cause.instance].address.to_string());
        assert_eq!(causes.collect::<BTreeSet<_>>(), truth(case, address, "causes"), "{address}");
    }
}

#[test]
fn with_sources_every_root_and_cause_is_exact() {
    let inputs: [&[&str]; 4] =
        [&["plan.json", "src"], &["plan.json"], &["plan.txt", "src"], &["plan.txt"]];
    for case in CASES {
        assert_exact(case, &["plan.json", "src"]);
        for (given, parts) in Given::ALL.into_iter().zip(inputs) {
            score_roots(given, &plan(case, parts), |address| truth(case, address, "roots"));
        }
    }
}

/// Text hides both sides of a sensitive value, so there an edit of it stays possible.
#[test]
fn with_sources_text_is_exact_but_for_hidden_values() {
    for case in CASES.into_iter().filter(|&case| case != "aws-secrets") {
        assert_exact(case, &["plan.txt", "src"]);
    }
    let plan = plan("aws-secrets", &["plan.txt", "src"]);
    let server = "module.server.aws_instance.this";
    assert_eq!(roots(&plan, server), ["random_password.db?".into(), format!("{server}?")]);
}

#[test]
fn a_saved_plan_file_serves_as_the_sources() {
    assert_exact("tofu-triggers", &["plan.json", "plan.tfplan"]);
}

#[test]
fn without_sources_no_root_is_wrong_and_json_misses_none() {
    for (case, part) in CASES.into_iter().flat_map(|case| [(case, "plan.json"), (case, "plan.txt")])
    {
        for (address, certain, listed) in roots_of(&plan(case, &[part])) {
            let roots = truth(case, address, "roots");
            assert!(certain.is_subset(&roots), "{part} {address}");
            assert!(part == "plan.txt" || roots.is_subset(&listed), "{address}");
        }
    }
}

fn chain(plan: &PlanReview, address: &str) -> String {
    let end = plan.instances.iter().position(|instance| instance.address == address).unwrap();
    let place = |place: &Option<whyplan::review::Place>| {
        place.iter().map(|place| format!(" @ {}:{}", place.file, place.line)).collect::<String>()
    };
    let mut text = String::new();
    for step in plan.chain(end) {
        text += &format!("{}\n", plan.instances[step.instance].address);
        for reason in step.reasons.iter().map(|&reason| &plan.reasons[reason]) {
            text += &format!(
                "  [{}] {}{}\n",
                reason.certainty.label(),
                plan.text(&reason.text),
                place(&reason.place)
            );
            text.extend(
                reason
                    .route
                    .iter()
                    .map(|hop| format!("    {}{}\n", plan.text(&hop.text), place(&hop.place))),
            );
        }
    }
    text + &plan.instances[end]
        .notes
        .iter()
        .map(|note| format!("note: {}\n", plan.text(&note.text)))
        .collect::<String>()
}

#[test]
fn chains_read_from_root_to_consequence() {
    insta::assert_snapshot!(
        "grafana",
        chain(&plan("juju-cos-upgrade", &["plan.json", "src"]), GRAFANA)
    );
    insta::assert_snapshot!(
        "grafana_without_sources",
        chain(&plan("juju-cos-upgrade", &["plan.json"]), GRAFANA)
    );
    insta::assert_snapshot!(
        "deferred",
        chain(&plan("aws-deferred-data", &["plan.json", "src"]), "module.ledger.aws_subnet.this")
    );
    insta::assert_snapshot!(
        "idle_trigger",
        chain(&plan("tofu-triggers", &["plan.json", "src"]), "module.deploy.null_resource.rollout")
    );
}

#[test]
fn two_candidates_are_both_possible_and_sources_are_asked_for() {
    let plan = plan("tofu-triggers", &["plan.json"]);
    let causes = &instance(&plan, "module.deploy.null_resource.rollout").causes;
    assert_eq!(
        causes.iter().map(|cause| cause.certainty).collect::<Vec<_>>(),
        [Certainty::Possible; 2]
    );
    assert!(plan.wants_sources);
}

#[test]
fn roots_come_largest_first_with_their_impact() {
    let plan = plan("aws-vpc-cascade", &["plan.json", "src"]);
    assert_eq!(plan.verdict, "39 replacements from 1 change");
    assert_eq!(plan.instances[plan.roots[0].instance].address, "module.network.aws_vpc.this");
    assert_eq!(
        plan.text(&plan.roots[0].impact),
        "Causes 39 replacements, 34 of them only through it. It shares `var.vpc_cidr` with 2 other changes."
    );
    assert_eq!(plan.roots[0].consequences.len(), 38);
}

#[test]
fn dependencies_cross_modules_and_leave_out_what_is_implied() {
    for parts in [&["plan.json"][..], &["plan.json", "src"]] {
        let plan = plan("aws-deferred-data", parts);
        let resource = &plan.resources[instance(&plan, "aws_eip_association.ledger").resource];
        let names = resource
            .depends_on
            .iter()
            .map(|&other| plan.instances[plan.resources[other].instances[0]].address.as_str());
        assert_eq!(
            names.collect::<BTreeSet<_>>(),
            ["aws_eip.ledger", "module.ledger.aws_instance.this"].into()
        );
    }
}

#[test]
fn a_fragment_cannot_show_that_a_change_begins_in_it() {
    let block = "# a.b must be replaced\n-/+ resource \"a\" \"b\" {\n  ~ name = \"x\" -> \"y\" # forces replacement\n}\n";
    let roots_in = |text: &str| roots(&review(vec![file("plan.txt", text)]).plans[0], "a.b");
    assert_eq!(roots_in(block), ["a.b?"]);
    assert_eq!(
        roots_in(&format!("{block}\nPlan: 1 to add, 0 to change, 1 to destroy.\n")),
        ["a.b"]
    );
}

#[test]
fn an_update_names_the_replacement_that_it_follows() {
    for parts in [&["plan.json", "src"][..], &["plan.json"], &["plan.txt"]] {
        let plan = plan("aws-vpc-cascade", parts);
        let gateway = chain(&plan, "module.network.aws_internet_gateway.this");
        assert!(gateway.contains("takes the `id` of `module.network.aws_vpc.this`"), "{gateway}");
        assert!(instance(&plan, "module.app.aws_iam_role.node").causes.iter().all(|it| !it.likely));
    }
}

#[test]
fn an_argument_that_turns_unknown_without_forcing_is_a_bystander() {
    let plan = plan("aws-vpc-cascade", &["plan.json"]);
    let notes = &instance(&plan, r#"module.app.aws_instance.node["worker"]"#).notes;
    assert_eq!(
        plan.text(&notes[0].text),
        "The change to `vpc_security_group_ids` does not force this: alone, it would be made in place."
    );
}
