//! Whatever the text of a real run shows is what the JSON of that run has.

use whyplan::input::json::parse_value;
use whyplan::plan::{Plan, Value};

use crate::support::case_path;
use crate::{JSON, TEXT, changes, plan};

fn is_shown_by(full: &Value, shown: &Value) -> bool {
    match (full.unmarked(), shown.unmarked()) {
        (_, Value::Withheld(_)) => true,
        (Value::Object(_), Value::Object(members)) => {
            members.iter().all(|(name, member)| is_shown_by(full.attribute(name), member))
        }
        // Sets come in another order.
        (Value::List(all), Value::List(items)) => {
            all.len() == items.len()
                && items.iter().all(|item| all.iter().any(|one| is_shown_by(one, item)))
        }
        (Value::String(all), Value::String(text)) => {
            let documents = parse_value(all).zip(parse_value(text));
            all.trim() == text.trim()
                || all.starts_with(['{', '['])
                    && documents.is_some_and(|(a, b)| is_shown_by(&a, &b))
        }
        (full, shown) => full == shown,
    }
}

fn check(json: &Plan, text: &Plan) {
    assert!(!text.excerpt, "{:?}", text.notices);
    assert_eq!(changes(json).count(), changes(text).count());
    for full in changes(json) {
        let at = &full.address;
        let shown = changes(text).find(|shown| shown.address == *at).unwrap();
        assert_eq!((full.action(), &full.reason), (shown.action(), &shown.reason), "{at}");
        assert_eq!(full.moved_from, shown.moved_from, "{at}");
        assert!(is_shown_by(full.before(), shown.before()), "{at}: {:#?}", shown.before());
        assert!(is_shown_by(full.after(), shown.after()), "{at}: {:#?}", shown.after());
        for (name, old, new) in full
            .before()
            .as_object()
            .iter()
            .zip(full.after().as_object())
            .flat_map(|(a, b)| a.zip(b))
        {
            let sides = (shown.before().attribute(name), shown.after().attribute(name));
            let is_change = old != new && !(old.is_empty() && new.is_empty());
            assert!(!is_change || sides.0 != sides.1, "{at}: the change of {name} is lost");
        }
        // Text has no mark for attributes of any type.
        if at.resource_type() != "terraform_data" {
            let sorted =
                |paths: &[_]| paths.iter().cloned().collect::<std::collections::BTreeSet<_>>();
            assert_eq!(sorted(&full.replace_paths), sorted(&shown.replace_paths), "{at}");
        }
    }
}

#[test]
fn awkward_values() {
    let (json, text) = (plan(JSON), plan(TEXT));
    check(&json, &text);
    assert_eq!(text.outputs[0].change.after(), json.outputs[0].change.after());
}

#[test]
fn real_providers() {
    for case in
        ["aws-vpc-cascade", "aws-deferred-data", "aws-secrets", "juju-cos-upgrade", "tofu-triggers"]
    {
        let read = |part| plan(std::fs::read(case_path(case, part)).unwrap());
        check(&read("plan.json"), &read("plan.txt"));
    }
}
