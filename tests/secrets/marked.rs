//! A review says no more of a marked value than Terraform's text does: that it changes.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::serialised;
use crate::support::{file, review};

fn any_value(rng: &mut Rng, depth: u8) -> Value {
    let word = |rng: &mut Rng| format!("w{}", rng.u32(..));
    let count = rng.usize(1..5);
    match rng.u8(0..if depth == 0 { 3 } else { 5 }) {
        0 => word(rng).into(),
        1 => rng.u32(..).into(),
        2 => json!({word(rng): word(rng)}).to_string().into(),
        3 => (0..count).map(|_| any_value(rng, depth - 1)).collect(),
        _ => (0..count).map(|_| (word(rng), any_value(rng, depth - 1))).collect(),
    }
}

/// Another value, often by an edit that some finding describes.
fn edited(rng: &mut Rng, old: &Value) -> Value {
    let mut new = old.clone();
    match &mut new {
        Value::String(text) if rng.bool() => *text = format!("{} ", text.to_uppercase()),
        Value::Array(items) if rng.bool() => items.push(rng.u32(..).into()),
        Value::Object(members) if rng.bool() => {
            _ = members.insert(rng.u32(..).to_string(), rng.u32(..).into())
        }
        _ => new = any_value(rng, 2),
    }
    new
}

fn review_with_contents(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let marks = json!({"keepers": true, "tags": true});
    let mut change = |actions: Value, is_forced: bool| {
        let old = any_value(rng, 2);
        let new = edited(rng, &old);
        let key =
            new.as_object().and_then(|members| members.keys().find(|key| old.get(key).is_none()));
        let path: Vec<_> = ["keepers"].into_iter().chain(key.map(String::as_str)).collect();
        let side = |value| json!({"keepers": value, "tags": value, "tags_all": value});
        json!({
            "actions": actions, "before": side(&old), "after": side(&new),
            "before_sensitive": marks, "after_sensitive": marks,
            "replace_paths": Vec::from_iter(is_forced.then_some(path)),
        })
    };
    let replacement = change(json!(["delete", "create"]), true);
    let update = change(json!(["update"]), false);
    let [old, new] = ["before", "after"].map(|side| &update[side]["tags"]);
    let plan = json!({
        "format_version": "1.2",
        "resource_changes": [
            {"address": "thing.a", "change": replacement},
            {"address": "thing.b", "change": update},
        ],
        "resource_drift": [{"address": "thing.b", "change": update}],
        "output_changes": {"o": {"actions": ["update"], "before": old, "after": new, "before_sensitive": true, "after_sensitive": true}},
    });
    serialised(&review(vec![file("plan.json", plan.to_string())]))
}

#[test]
fn plans_that_differ_only_beneath_their_marks_give_the_same_review() {
    let first = review_with_contents(0);
    assert!(first.contains("keepers"));
    for seed in 1..200 {
        let other = review_with_contents(seed);
        let parts = other.split(',').zip(first.split(','));
        let difference: Vec<_> = parts.skip_while(|(own, first)| own == first).take(8).collect();
        assert_eq!(difference, [], "seed {seed}");
    }
}
