//! The JSON reader, which must accept what `serde_json` does and nothing else.
#![no_main]

use whyplan::input::json::{Flaw, Reader, parse_value};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut reader = Reader::new(text);
    let skipped = reader.skip();
    let is_accepted = skipped.is_ok() && reader.peek() == Err(Flaw::EndsEarly);
    if skipped != Err(Flaw::TooDeep) {
        assert_eq!(is_accepted, serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok());
    }
    assert!(is_accepted || parse_value(text).is_none());
});
