//! Findings that need an earlier plan, an apply log or a refresh.

use serde_json::{Value, json};
use whyplan::review::{PlanReview, Review};

use crate::sketch::*;
use crate::support::{file, review};

fn base(id: &str, version: &str) -> Value {
    json!({"id": id, "base": version})
}

fn upgrade(id: &str, is_undone: bool) -> Value {
    let drift = is_undone.then(|| update("app.a", base(id, "24"), base(id, "22")));
    document(&[update("app.a", base(id, "22"), base(id, "24"))], drift.as_slice())
}

fn last(mut review: Review) -> PlanReview {
    review.plans.pop().unwrap()
}

fn transcript(parts: &[&str]) -> PlanReview {
    last(review(vec![file("session.txt", parts.concat())]))
}

const UPDATE: &str = r#"
Terraform will perform the following actions:

  # app.a will be updated in-place
  ~ resource "app" "a" {
      ~ base = "22" -> "24"
        id   = "one"
    }

Plan: 0 to add, 1 to change, 0 to destroy.
"#;
pub const REPLACE: &str = r#"
Terraform will perform the following actions:

  # app.a must be replaced
-/+ resource "app" "a" {
      ~ base = "22" -> "24" # forces replacement
      ~ id   = "one" -> (known after apply)
    }

Plan: 1 to add, 0 to change, 1 to destroy.
"#;
const MODIFIED: &str = "app.a: Modifying... [id=one]\napp.a: Modifications complete after 1s [id=one]\n\n\
    Apply complete! Resources: 0 added, 1 changed, 0 destroyed.\n";
const DESTROYED: &str = "app.a: Destroying... [id=one]\napp.a: Destruction complete after 1s\n";
const CREATING: &str = "app.a: Creating...\n";
const TAKEN: &str = "\nError: Client Error\n\n  with app.a,\n  on main.tf line 1, in resource \"app\" \"a\":\n\nthe name already exists\n";
const INCONSISTENT: &str = "\nError: Provider produced inconsistent result after apply\n\n\
    When applying changes to app.a, provider \"provider[\\\"example\\\"]\" produced an unexpected\n\
    new value: .base: was cty.StringVal(\"24\"), but now cty.StringVal(\"23\").\n";

#[test]
fn a_change_that_drift_undoes_never_converges() {
    let plan = last(review_of(&[upgrade("one", false), upgrade("one", true)]));
    assert_says(&plan, "never_converges", &["the refresh found the old one", "-replace='app.a'"]);
}

#[test]
fn a_change_that_returns_after_its_apply_never_converges() {
    assert_says(
        &transcript(&[UPDATE, MODIFIED, UPDATE]),
        "never_converges",
        &["apply reported success"],
    );
}

#[test]
fn planning_twice_is_not_a_failure_to_converge() {
    assert_quiet(&transcript(&[UPDATE, UPDATE]), "never_converges");
    for has_drift in [false, true] {
        assert_quiet(
            &last(review_of(&[upgrade("one", has_drift), upgrade("one", has_drift)])),
            "never_converges",
        );
    }
}

#[test]
fn two_environments_are_not_one_stack() {
    let review = review_of(&[upgrade("staging", false), upgrade("prod", true)]);
    assert_eq!(review.comparisons, []);
    assert_quiet(&last(review), "never_converges");
}

#[test]
fn a_name_still_taken_after_the_destroy_is_a_collision() {
    assert_says(
        &transcript(&[REPLACE, DESTROYED, CREATING, TAKEN]),
        "name_collision",
        &["the name already exists"],
    );
    assert_quiet(&transcript(&[REPLACE, CREATING, TAKEN]), "name_collision");
}

#[test]
fn an_inconsistent_result_predicts_a_taint_and_then_explains_it() {
    let failed = [REPLACE, DESTROYED, CREATING, INCONSISTENT].concat();
    let cause = "over `base`: it asked for `\"24\"` and got `\"23\"`";
    assert_says(&transcript(&[&failed]), "tainted", &["is now tainted", cause]);
    let next = REPLACE.replace("must be", "is tainted, so must be");
    assert_says(
        &transcript(&[&failed, &next]),
        "tainted",
        &["because it is tainted", cause, "terraform untaint 'app.a'"],
    );
}

#[test]
fn an_inconsistent_update_taints_nothing() {
    assert_quiet(&transcript(&[UPDATE, "app.a: Modifying... [id=one]\n", INCONSISTENT]), "tainted");
}

#[test]
fn drift_is_not_blamed_for_what_an_edit_would_replace_anyway() {
    let planned = |version| {
        let changes = [replace("app.a", "base", base("one", "23"), base("?", version))];
        last(review_of(&[document(
            &changes,
            &[update("app.a", base("one", "22"), base("one", "23"))],
        )]))
    };
    assert_says(&planned("22"), "drift", &["`base` changed from `\"22\"` to `\"23\"`"]);
    assert_quiet(&planned("24"), "drift");
}

#[test]
fn commands_and_blocks_quote_hostile_keys() {
    let address = r#"app.a["it's $(id) ${x}\n"]"#;
    let mut tainted = change(address, &["delete", "create"], json!({}), json!({}));
    tainted["action_reason"] = "replace_because_tainted".into();
    assert_says(&plan(&[tainted]), "tainted", &[r#"untaint 'app.a["it'\''s $(id) $${x}\n"]'"#]);
}

#[test]
fn plan_text_does_not_blame_a_late_read_that_has_a_rival() {
    let text = |rival: &str| {
        let changes = r#"
  # data.zone.z will be read during apply
  # (depends on a resource or a module with changes pending)
 <= data "zone" "z" {
      + id = (known after apply)
    }

  # disk.d must be replaced
-/+ resource "disk" "d" {
      ~ zone_id = "z-12345678" -> (known after apply) # forces replacement
    }

Plan:"#;
        let summary =
            format!("{} to add, 1 to change, 1 to destroy", 1 + usize::from(!rival.is_empty()));
        UPDATE
            .replace("\nPlan:", &[rival, changes].concat())
            .replace("0 to add, 1 to change, 0 to destroy", &summary)
    };
    let rival = "\n  # zone.new will be created\n  + resource \"zone\" \"new\" {\n      + id = (known after apply)\n    }\n";
    assert_eq!(flagged(&transcript(&[&text("")]), "deferred_read"), ["disk.d"]);
    assert_quiet(&transcript(&[&text(rival)]), "deferred_read");
}

fn notices(changes: &[Value], drift: &[Value]) -> String {
    let plan = last(review_of(&[document(changes, drift)]));
    plan.notices.iter().map(|notice| plan.text(notice)).collect()
}

#[test]
fn a_plan_that_only_undoes_drift_says_so() {
    let drift = [update("app.a", base("one", "24"), base("one", "22"))];
    let undone = update("app.a", base("one", "22"), base("one", "24"));
    let edit = update("app.b", base("two", "22"), base("two", "24"));
    assert!(notices(std::slice::from_ref(&undone), &drift).contains("did not take effect"));
    assert_eq!(notices(&[undone, edit], &drift), "");
    assert_eq!(notices(&[update("app.a", base("one", "22"), base("one", "26"))], &drift), "");
    assert_eq!(notices(&[], &drift), "");
}

#[test]
fn what_vanished_together_names_its_one_parent() {
    let application = |name: &str| keep(&format!("juju_application.{name}"), json!({"name": name}));
    let ends = |[a, b]: [&str; 2]| json!({"application": [{"name": a}, {"name": b}]});
    let said = |second: [&str; 2], second_planned: [&str; 2]| {
        let mut changes = ["web", "db", "cache", "proxy"].map(application).to_vec();
        changes.push(create("juju_integration.x", ends(["web", "db"])));
        changes.push(create("juju_integration.y", ends(second_planned)));
        let drift = [("x", ["web", "db"]), ("y", second)]
            .map(|(name, pair)| delete(&format!("juju_integration.{name}"), ends(pair)));
        notices(&changes, &drift)
    };
    assert!(said(["cache", "web"], ["cache", "web"]).contains("belong to `juju_application.web`"));
    for unclear in [["cache", "proxy"], ["db", "web"]] {
        let text = said(unclear, unclear);
        assert!(text.contains("only puts back") && !text.contains("belong"), "{text}");
    }
    assert_eq!(said(["cache", "web"], ["proxy", "web"]), "");
}
