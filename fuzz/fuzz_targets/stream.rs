//! The reader of streamed `plan -json`.
#![no_main]

use whyplan::input::{InputFile, read};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let bytes = [br#"{"@level":"info","type":"version"}"#, data].concat();
    let _ = read(vec![InputFile { path: "plan.jsonl".into(), bytes }]);
});
