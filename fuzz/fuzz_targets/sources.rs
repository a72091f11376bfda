//! Any source file beside a real plan, through to the review.
#![no_main]

use whyplan::review::Options;
use whyplan::workspace::{InputFile, Workspace};

const PLAN: &[u8] = include_bytes!("../../tests/input/shapes/plan.json");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let name = if data.starts_with(b"{") { "main.tf.json" } else { "main.tf" };
    let files = [("plan.json", PLAN), (name, data)]
        .map(|(path, bytes)| InputFile { path: path.into(), bytes: bytes.into() });
    let mut workspace = Workspace::default();
    if workspace.open(Vec::from(files)).is_ok() {
        assert!(workspace.review(Options::default()).is_ok());
    }
});
