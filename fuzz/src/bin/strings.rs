//! One text as an address, a key and a pattern, and as each thing in which secrets are looked for.
#![no_main]

use whyplan::plan::config::Source;
use whyplan::plan::{Address, Key, Value, module_steps, without_keys};
use whyplan::review::AcceptanceRule;
use whyplan::secret::{Redactor, decoded_text, embedded_json};
use whyplan_fuzz::parts;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [text, other] = parts(data).map(String::from_utf8_lossy);
    read_as_names(&text, &other);
    decoded_text(&text);
    embedded_json(&text);
    let source = Source { file: "main.tf".into(), line: 1, text: text.to_string() };
    let [old, new] = [&other, &text].map(|it| embedded_json(it).unwrap_or(Value::from(&**it)));
    for shows_values in [true, false] {
        let redactor = Redactor::new(&[], shows_values);
        redactor.message(&text);
        redactor.excerpt(&source, false);
        redactor.named("script", &old, &new);
    }
});

fn read_as_names(text: &str, other: &str) {
    if let Some((address, rest)) = Address::parse_prefix(text) {
        assert!(text.ends_with(rest));
        assert!(address.resource().ends_with(address.name()));
        assert!(address.as_str().starts_with(address.module()));
    }
    module_steps(text).for_each(drop);
    without_keys(text);
    Key::parse_bracketed(text);
    let _ = text.parse::<AcceptanceRule>();
    whyplan::wildcard::matches(text, other);
}
