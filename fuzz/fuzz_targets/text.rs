//! The text reader, and what takes a log's decorations off for it.
#![no_main]

use whyplan::input::{InputFile, read};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let bytes = [b"$ terraform plan\n", data].concat();
    let _ = read(vec![InputFile { path: "plan.txt".into(), bytes }]);
});
