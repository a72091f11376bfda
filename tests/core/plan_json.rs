//! Every action and oddity of plan JSON reaches the review.

use serde_json::{Value, json};
use whyplan::review::{Action, Order, PlanReview, ProblemKind};

use crate::sketch::{Sketch, forced, notices, roots, triggered};
use crate::support::{file, instance, review};

fn open(plan: Value) -> PlanReview {
    review(vec![file("plan.json", plan.to_string())]).plans.remove(0)
}

fn said_of(plan: &PlanReview, position: usize) -> String {
    let instance = &plan.instances[position];
    let reasons = instance.reasons.iter().map(|&reason| &plan.reasons[reason].text);
    reasons
        .chain(instance.notes.iter().map(|note| &note.text))
        .map(|text| plan.text(text))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn each_list_of_actions_is_classified() {
    for (actions, action, order) in [
        (json!(["delete", "create"]), Action::Replace, Some(Order::DestroyFirst)),
        (json!(["create", "delete"]), Action::Replace, Some(Order::CreateFirst)),
        (json!(["forget", "create"]), Action::Replace, Some(Order::KeepOld)),
        (json!(["forget"]), Action::Forget, None),
        (json!(["read"]), Action::Read, None),
        (json!(["open"]), Action::NoOp, None),
        (json!(["teleport"]), Action::Unfamiliar, None),
    ] {
        let plan =
            open(json!({"resource_changes": [{"address": "a.b", "change": {"actions": actions}}]}));
        assert_eq!((plan.instances[0].action, plan.instances[0].order), (action, order));
    }
}

#[test]
fn what_is_unfamiliar_is_shown_as_such() {
    let change = json!({"address": "a.b", "action_reason": "whim", "mood": 1, "change": {"actions": ["teleport"]}});
    let plan = open(json!({"format_version": "1.9", "resource_changes": [change], "weather": {}}));
    assert!(["`teleport`", "`whim`", "`mood`"].iter().all(|name| said_of(&plan, 0).contains(name)));
    assert!(notices(&plan).contains("`weather`"));
}

#[test]
fn moves_imports_and_deposed_objects_are_kept_apart() {
    let plan = open(json!({"resource_changes": [
        {"address": "a.b", "previous_address": "a.old", "change": {"actions": ["no-op"], "importing": {"id": "x-1"}}},
        {"address": "a.b", "deposed": "00ff", "change": {"actions": ["delete"]}},
        {"address": "a.c[2]", "action_reason": "delete_because_count_index", "change": {"actions": ["delete"]}},
    ]}));
    assert_eq!((plan.summary.moved, plan.summary.imported, plan.summary.delete), (1, 1, 2));
    assert_eq!(said_of(&plan, 0), "It moves from `a.old`. It is imported from `x-1`.");
    assert!(said_of(&plan, 1).contains("earlier replacement"));
    assert_eq!(said_of(&plan, 2), "`[2]` is beyond its block's `count` now.");
}

#[test]
fn failed_checks_and_unfinished_plans_are_reported() {
    let check = json!({"status": "fail", "instances": [{"address": {"to_display": "check.up"}, "status": "fail", "problems": [{"message": "It is down."}]}]});
    let plan = open(json!({"resource_changes": [], "checks": [check], "errored": true}));
    assert_eq!(
        (plan.problems[0].kind, plan.problems[0].detail.as_str()),
        (ProblemKind::FailedCheck, "It is down.")
    );
    assert_eq!(plan.verdict, "Planning failed");
    assert!(
        notices(&open(json!({"resource_changes": [], "complete": false}))).contains("incomplete")
    );
}

#[test]
fn a_trigger_does_not_hide_a_taint() {
    let state = json!({"values": {"root_module": {"resources": [{"address": "a.b", "tainted": true, "depends_on": ["a.c"]}]}}});
    let changes = json!([
        {"address": "a.b", "action_reason": "replace_by_triggers", "change": {"actions": ["delete", "create"]}},
        {"address": "a.c", "action_reason": "replace_by_request", "change": {"actions": ["delete", "create"]}},
    ]);
    assert_eq!(
        roots(&open(json!({"resource_changes": changes, "prior_state": state})), "a.b"),
        ["a.b", "a.c"]
    );
}

#[test]
fn terraform_0_12_has_neither_reasons_nor_whole_addresses_in_its_state() {
    let change = |name: &str, before: Value, after: Value, unknown: Value| json!({"address": format!("module.m.a.{name}[0]"), "change": {"actions": ["delete", "create"], "before": before, "after": after, "after_unknown": unknown}});
    let plan = open(json!({
        "format_version": "0.1",
        "resource_changes": [
            change("disk", json!({"id": "disk-1", "size": 1}), json!({"size": 2}), json!({"id": true})),
            change("mount", json!({"id": "mount-1", "disk": "disk-1"}), json!({}), json!({"id": true, "disk": true})),
        ],
        "prior_state": {"values": {"root_module": {"child_modules": [{"address": "module.m", "resources": [
            {"address": "a.disk", "index": 0},
            {"address": "a.mount", "index": 0, "depends_on": ["module.m.a.disk"]},
        ]}]}}},
    }));
    assert_eq!(plan.instances.len(), 2);
    assert_eq!(roots(&plan, "module.m.a.mount[0]"), ["module.m.a.disk[0]"]);
}

#[test]
fn a_sibling_that_is_spared_rules_out_triggers_but_one_that_was_not_planned_does_not() {
    let mut sketch = Sketch::default();
    sketch.add("a.shared", forced("shared", "name", json!("x"), json!("y")), &[]);
    sketch.add("a.own[0]", forced("own", "size", json!(1), json!(2)), &[]);
    sketch.add("a.host[0]", triggered("host-0"), &["a.shared", "a.own"]);
    sketch.add("a.host[1]", json!({"actions": ["no-op"], "before": {}}), &["a.shared", "a.own"]);
    assert_eq!(roots(&sketch.review(&[]), "a.host[0]"), ["a.own[0]"]);

    let mut targeted: Value = serde_json::from_str(&sketch.json()).unwrap();
    targeted["resource_changes"].as_array_mut().unwrap().pop();
    assert_eq!(roots(&open(targeted), "a.host[0]"), ["a.shared?", "a.own[0]?"]);
}

#[test]
fn creation_fires_triggers_only_from_opentofu_1_12() {
    let mut sketch = Sketch::default();
    sketch.add("a.new", json!({"actions": ["create"], "after": {}}), &[]).add(
        "a.host",
        triggered("host"),
        &["a.new"],
    );
    let mut plan: Value = serde_json::from_str(&sketch.json()).unwrap();
    plan["terraform_version"] = json!("1.12.0");
    assert_eq!(roots(&open(plan.clone()), "a.host"), ["a.new"]);
    plan["complete"] = json!(true);
    assert!(instance(&open(plan), "a.host").roots.is_empty());
}

#[test]
fn a_variable_that_may_feed_both_leaves_the_link_possible() {
    let mut sketch = Sketch::default();
    sketch.add("a.net", forced("net", "name", json!("shop-dev"), json!("shop-test")), &[]);
    sketch.add(
        "a.host",
        forced("host", "label", json!("shop-dev"), json!("shop-test")),
        &["a.net"],
    );
    sketch
        .block("a.net", &[("name", &["local.name"])])
        .block("a.host", &[("label", &["local.name"]), ("net", &["a.net.id"])]);
    assert_eq!(roots(&sketch.review(&[]), "a.host"), ["a.net?", "a.host?"]);
}

#[test]
fn a_removed_block_causes_nothing() {
    let mut sketch = Sketch::default();
    let removed = json!({"actions": ["delete"], "reason": "delete_because_no_resource_config", "before": {"name": "old"}});
    sketch.add("a.gone", removed, &[]);
    sketch.add("a.host", forced("host", "name", json!("shop-old"), json!("shop")), &["a.gone"]);
    assert_eq!(roots(&sketch.review(&[]), "a.host"), ["a.host"]);
}
