//! Plan text and streamed JSON, and what takes a log's decorations off for them.
#![no_main]

use whyplan_fuzz::file;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = whyplan::input::read(vec![file("plan.txt", [b"$ terraform plan\n", data].concat())]);
});
