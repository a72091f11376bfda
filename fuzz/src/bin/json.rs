//! Our quick reader of JSON, which must take a text as `serde_json` does.
#![no_main]

use whyplan::input::json::{first_value, parse_value};
use whyplan::plan::Value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let whole = first_value::<Value>(text).and_then(Result::ok).filter(|(_, length)| {
        text[*length..].trim_start_matches([' ', '\n', '\r', '\t']).is_empty()
    });
    assert_eq!(whole.map(|(value, _)| value), parse_value(text));
    // A plan's values are only checked at first, and decoded by other code when they are read.
    let change = format!(r#"{{"actions":["update"],"before":{text},"after":{text}}}"#);
    let plan = format!(r#"{{"resource_changes":[{{"address":"a.b","change":{change}}}]}}"#);
    whyplan_fuzz::review(vec![whyplan_fuzz::file("plan.json", plan)]);
});
