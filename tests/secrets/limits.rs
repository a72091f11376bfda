//! Where the search for secrets stops short, the text is hidden or the review says so.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use whyplan::review::Review;
use whyplan::secret::Redactor;

use crate::support::{file, review};

fn review_of(changes: impl Iterator<Item = Value>) -> Review {
    let entry = |(at, change)| json!({"address": format!("a.b{at}"), "change": change});
    let changes: Vec<_> = changes.enumerate().map(entry).collect();
    let plan = json!({"format_version": "1.2", "resource_changes": changes});
    review(vec![file("plan.json", plan.to_string())])
}

fn says(review: &Review, phrase: &str) -> bool {
    let address = |id: usize| review.plans[0].instances[id].address.as_str();
    review.notices.iter().any(|notice| notice.to_text(address).contains(phrase))
}

fn is_hidden(text: &str) -> bool {
    Redactor::new(&[], true).text(text) != text
}

#[test]
fn base64_that_lies_too_deep_is_hidden() {
    let wrapped = |layers| {
        (0..layers).fold("nothing but harmless words".to_owned(), |text, _| STANDARD.encode(text))
    };
    assert_eq!([3, 4].map(|layers| is_hidden(&wrapped(layers))), [false, true]);
}

#[test]
fn what_unpacks_past_the_limit_is_hidden() {
    let packed = |length| {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        gzip.write_all(&vec![b'.'; length]).unwrap();
        STANDARD.encode(gzip.finish().unwrap())
    };
    assert_eq!([(1 << 20) - 1, 1 << 20].map(|length| is_hidden(&packed(length))), [false, true]);
}

#[test]
fn a_plan_that_is_not_searched_in_full_says_so() {
    let unchanged = json!({"actions": ["no-op"], "before": {}, "after": {}});
    let is_told = |count| {
        says(&review_of(std::iter::repeat_n(unchanged.clone(), count)), "over 5000 instances")
    };
    assert_eq!([5000, 5001].map(is_told), [false, true]);
}

#[test]
fn a_long_chain_of_versions_says_so() {
    // Each round learns one more version, since the chain runs against the order of the plan.
    let step = |at: usize| {
        let [old, new] = [at, at + 1].map(|it| json!({"note": format!("use Version-{it}-x now")}));
        json!({"actions": ["update"], "before": old, "after": new})
    };
    let first = json!({"actions": ["create"], "after": {"password": "Version-0-x"}});
    let is_told = |length| {
        let changes = (0..length).rev().map(step).chain([first.clone()]);
        says(&review_of(changes), "followed for 3 steps")
    };
    assert_eq!([2, 4].map(is_told), [false, true]);
}

#[test]
fn no_limit_tells_the_size_of_a_marked_value_that_is_read() {
    let names_a_limit = |is_marked: bool| {
        let side = |age: &str| {
            let members = (10..50).map(|at| (format!("k{at}"), json!(format!("{age}{at}"))));
            json!({"all": Value::Object(members.collect())})
        };
        let mark = json!({"all": is_marked});
        let source = json!({"actions": ["update"], "before": side("old"), "after": side("new"),
            "before_sensitive": mark, "after_sensitive": mark});
        let reader = json!({"actions": ["delete", "create"], "before": {"one": "old49"},
            "after": {"one": "new49"}, "replace_paths": [["one"]]});
        let expressions = json!({"one": {"references": ["a.b0.all", "a.b0", "var.key"]}});
        let plan = json!({"format_version": "1.2",
            "resource_changes": [
                {"address": "a.b0", "change": source}, {"address": "a.b1", "change": reader}],
            "configuration": {"root_module": {"resources": [
                {"address": "a.b0", "mode": "managed", "type": "a", "name": "b0"},
                {"address": "a.b1", "mode": "managed", "type": "a", "name": "b1",
                    "expressions": expressions}]}}});
        let review = review(vec![file("plan.json", plan.to_string())]);
        review.plans[0].notices.iter().any(|notice| notice.to_string().contains("limit"))
    };
    assert_eq!([false, true].map(names_a_limit), [true, false]);
}
