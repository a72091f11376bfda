//! Findings that follow from the forcing values alone.

use serde_json::{Value, json};
use whyplan::review::PlanReview;

use crate::sketch::*;

fn forced(before: Value, after: Value) -> PlanReview {
    plan(&[replace("thing.a", "value", json!({"value": before}), json!({"value": after}))])
}

#[test]
fn cosmetic_changes_are_named() {
    for (before, after, way) in [
        (json!("/subscriptions/RG"), json!("/subscriptions/rg"), "case"),
        (json!(["a", "b"]), json!(["b", "a"]), "order"),
        (json!("a,b"), json!("b,a"), "order"),
        (json!("a b\n"), json!("a  b"), "whitespace"),
        (json!("a\nb\n"), json!("a\r\nb\r\n"), "line endings"),
        (
            json!("IyEvYmluL3NoCmVjaG8gaGVsbG8K"),
            json!("IyEvYmluL3NoDQplY2hvIGhlbGxvDQo="),
            "line endings",
        ),
        (json!(r#"{"a":1,"b":2}"#), json!(r#"{ "b": 2, "a": 1 }"#), "JSON formatting"),
        (json!(null), json!([]), "null against empty"),
    ] {
        assert_says(
            &forced(before, after),
            "cosmetic_change",
            &[&format!("only in {way}"), "ignore_changes = [value]"],
        );
    }
}

#[test]
fn real_changes_are_not_cosmetic() {
    for (before, after) in [
        (json!("a b"), json!("ab")),
        (json!(["a", "a", "b"]), json!(["a", "b", "b"])),
        (json!(r#"{"a":1}"#), json!(r#"{ "a": 2 }"#)),
        (json!(null), json!(false)),
        (json!("same"), json!("same")),
        (json!(""), json!("?")),
    ] {
        assert_quiet(&forced(before, after), "cosmetic_change");
    }
}

#[test]
fn growth_is_no_excuse_when_something_else_forces_too() {
    let mut entry = replace(
        "thing.a",
        "list",
        json!({"list": [1], "zone": "a"}),
        json!({"list": [1, 2], "zone": "b"}),
    );
    assert_eq!(flagged(&plan(&[entry.clone()]), "only_grows"), ["thing.a"]);
    entry["change"]["replace_paths"] = json!([["list"], ["zone"]]);
    assert_quiet(&plan(&[entry]), "only_grows");
}

#[test]
fn a_scale_out_names_the_alternative() {
    let application = |placement, units| json!({"placement": placement, "units": units});
    let entry = replace(
        "juju_application.a",
        "placement",
        application("0,1,3", 3),
        application("0,1,3,4", 4),
    );
    assert_says(&plan(&[entry]), "only_grows", &["All 3 existing units", "`machines`"]);
}

#[test]
fn other_edits_are_not_growth() {
    for (before, after) in [
        (json!("0,1,3"), json!("0,1,4,5")),
        (json!("1"), json!("10")),
        (json!("Web"), json!("Web, and more")),
        (json!([]), json!(["a"])),
        (json!(["a", "b"]), json!(["a"])),
    ] {
        assert_quiet(&forced(before, after), "only_grows");
    }
}

#[test]
fn repeats_beyond_a_screenful_become_one_finding() {
    let entry =
        |number| replace(&format!("type_{number}.a"), "v", json!({"v": [1]}), json!({"v": [1, 2]}));
    let plan = plan(&(0..100).map(entry).collect::<Vec<_>>());
    assert_eq!((plan.findings.len(), flagged(&plan, "only_grows").len()), (12, 100));
}
