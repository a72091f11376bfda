//! Any diff beside a plan, without its sources and with them.
#![no_main]

use whyplan_fuzz::{beside_a_plan, file};

const SOURCE: &[u8] = include_bytes!("../../../tests/input/shapes/main.tf");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    beside_a_plan(data, vec![file("change.diff", data)]);
    beside_a_plan(data, vec![file("change.diff", data), file("main.tf", SOURCE)]);
});
