//! Without values, none is left anywhere, and causes and findings are the same.

use std::collections::BTreeSet;

use serde_json::Value;
use whyplan::review::{Options, Review};

use crate::outputs::everything;
use crate::support::{case_path, files_at, review_with};

/// The strings of a plan's values that no sentence of ours could hold by chance.
fn distinctive(json: &Value, found: &mut BTreeSet<String>) {
    match json {
        Value::String(text)
            if text.len() >= 6 && text.contains(|it: char| !it.is_alphabetic() && it != '_') =>
        {
            found.insert(text.clone());
        }
        Value::Array(items) => items.iter().for_each(|item| distinctive(item, found)),
        Value::Object(members) => members.values().for_each(|member| distinctive(member, found)),
        _ => {}
    }
}

fn values_of(case: &str) -> BTreeSet<String> {
    let plan: Value =
        serde_json::from_slice(&std::fs::read(case_path(case, "plan.json")).unwrap()).unwrap();
    let lists = ["resource_changes", "resource_drift"].map(|name| plan[name].as_array());
    let changes: Vec<_> = lists.into_iter().flatten().flatten().collect();
    let mut values = BTreeSet::new();
    for (one, side) in itertools::iproduct!(&changes, ["before", "after"]) {
        distinctive(&one["change"][side], &mut values);
    }
    // Addresses are structure.
    let addresses: String = changes.iter().filter_map(|one| one["address"].as_str()).collect();
    values.retain(|value| !addresses.contains(value));
    values
}

#[test]
fn no_value_is_left_and_the_causes_stay() {
    for cases in [
        &["aws-secrets"][..],
        &["aws-vpc-cascade"],
        &["aws-deferred-data"],
        &["aws-drift"],
        &["juju-cos-upgrade", "juju-cos-upgrade-fixed"],
    ] {
        let [bare, full] = [false, true].map(|show_values| {
            let plans = cases.iter().map(|case| case_path(case, "plan.json"));
            let paths = plans.chain([case_path(cases[0], "src")]).filter(|path| path.exists());
            review_with(paths.flat_map(|path| files_at(&path)).collect(), Options { show_values })
        });
        let values: BTreeSet<_> = cases.iter().flat_map(|case| values_of(case)).collect();
        let left = |review| {
            let text = everything(review);
            values.iter().filter(|value| text.contains(*value)).collect::<Vec<_>>()
        };
        assert!(left(&full).len() > 5, "{cases:?}");
        assert_eq!(left(&bare), [""; 0], "{cases:?}");
        let shape = |review: &Review| {
            let plan = &review.plans[0];
            let roots: Vec<_> = plan.instances.iter().map(|one| one.roots.clone()).collect();
            (roots, plan.findings.iter().map(|one| one.instances.clone()).collect::<Vec<_>>())
        };
        assert_eq!(shape(&bare), shape(&full));
    }
}
