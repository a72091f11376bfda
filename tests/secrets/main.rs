//! No secret reaches a review, which is all that any output sees.
#![cfg(not(target_arch = "wasm32"))]

mod diffs;
mod inputs;
mod limits;
mod marked;
mod no_values;
mod outputs;
mod planted;
mod routes;
#[path = "../core/support.rs"]
pub mod support;
mod tokens;

use serde_json::{Value, json};
use support::{case_path, file, instance, review, review_case};
use whyplan::review::Review;

fn secrets() -> Vec<String> {
    let text = std::fs::read(case_path("aws-secrets", "expect.json")).unwrap();
    serde_json::from_value(serde_json::from_slice::<Value>(&text).unwrap()["secrets"].take())
        .unwrap()
}

fn serialised(review: &Review) -> String {
    support::inflated(&whyplan::stored::pack(review))
}

#[test]
fn no_form_of_the_case_shows_a_secret_and_all_show_what_is_harmless() {
    assert_eq!(secrets().len(), 14);
    for parts in [&["plan.json"][..], &["plan.json", "src"], &["plan.txt"], &["plan.txt", "src"]] {
        let text = serialised(&review_case("aws-secrets", parts));
        secrets()
            .iter()
            .for_each(|secret| assert!(!text.contains(secret), "{secret} from {parts:?}"));
        for harmless in [
            "/crm/db/password",
            "secret:crm/api-token",
            "WEBHOOK_SECRET",
            "smtp.example.com",
            "2026-q4",
            "LicenseKey",
        ] {
            assert!(text.contains(harmless), "{harmless} is hidden from {parts:?}");
        }
    }
}

#[test]
fn causes_are_traced_through_hidden_values() {
    let plan = review_case("aws-secrets", &["plan.json"]).plans.remove(0);
    let root = instance(&plan, "module.server.aws_instance.this").roots[0];
    assert_eq!(
        (plan.instances[root.instance].address.as_str(), root.likely),
        ("random_password.db", true)
    );
}

#[test]
fn a_short_secret_is_hidden_where_it_is_mirrored() {
    let plan = r#"{"format_version": "1.2", "resource_changes": [{"address": "a.b", "change": {
        "actions": ["create"],
        "after": {"tags": {"pin": "4711"}, "tags_all": {"pin": "4711", "team": "blue"}},
        "after_sensitive": {"tags": {"pin": true}}}}]}"#;
    let text = serialised(&review(vec![file("plan.json", plan)]));
    assert!(!text.contains("4711") && text.contains("blue"), "{text}");
}

#[test]
fn a_secret_marked_in_one_plan_is_hidden_in_another() {
    let plan = |mask| {
        let change = json!({"actions": ["create"], "after": {"v": "Zx81-qq72"}, "after_sensitive": {"v": mask}});
        json!({"format_version": "1.2", "resource_changes": [{"address": "a.b", "change": change}]})
            .to_string()
    };
    assert!(serialised(&review(vec![file("a.json", plan(false))])).contains("Zx81"));
    assert!(
        !serialised(&review(vec![file("a.json", plan(false)), file("b.json", plan(true))]))
            .contains("Zx81")
    );
}

#[test]
fn what_a_data_source_is_asked_is_shown_unless_a_sensitive_variable_gives_it() {
    let shows_pin = |sensitive: bool| {
        let reads = |reference: &str| json!({"references": [reference]});
        let plan = json!({
            "format_version": "1.0",
            "variables": {"pin": {"value": "7391"}},
            "resource_changes": [{"address": "door.a", "change": {
                "actions": ["delete", "create"], "before": {"room": "a"}, "after": {"room": "b"},
                "replace_paths": [["room"]],
            }}],
            "prior_state": {"values": {"root_module": {"resources": [
                {"address": "data.room.a", "values": {"code": "7391", "name": "b"}},
            ]}}},
            "configuration": {"root_module": {
                "variables": {"pin": {"sensitive": sensitive}},
                "resources": [
                    {"address": "door.a", "expressions": {"room": reads("data.room.a.name")}},
                    {"address": "data.room.a", "expressions": {"code": reads("var.pin")}},
                ],
            }},
        });
        serialised(&review(vec![file("plan.json", plan.to_string())])).contains("7391")
    };
    assert_eq!([shows_pin(false), shows_pin(true)], [true, false]);
}

#[test]
fn the_name_of_an_output_says_as_much_as_that_of_an_attribute() {
    let is_shown = |name: &str, value: &str| {
        let outputs = json!({name: {"actions": ["create"], "after": value}});
        let plan = json!({"format_version": "1.2", "output_changes": outputs});
        serialised(&review(vec![file("plan.json", plan.to_string())])).contains(value)
    };
    assert!(!is_shown("webhook_url", "https://ci.test/hooks/a81f02c9d7"));
    assert!(is_shown("webhook_url", "https://ci.test/hooks/build"));
    assert!(is_shown("site_url", "https://ci.test/hooks/a81f02c9d7"));
    assert!(!is_shown("db_password", "tulip"));
}
