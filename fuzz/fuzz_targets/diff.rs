//! Any diff beside a real plan, without its sources and with them, through to the review.
#![no_main]

use whyplan::review::Options;
use whyplan::workspace::{InputFile, Workspace};

const PLAN: &[u8] = include_bytes!("../../tests/input/shapes/plan.json");
const SOURCE: &[u8] = include_bytes!("../../tests/input/shapes/main.tf");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut workspace = Workspace::default();
    for (path, bytes) in [("plan.json", PLAN), ("change.diff", data), ("main.tf", SOURCE)] {
        let _ = workspace.add(vec![InputFile { path: path.into(), bytes: bytes.into() }]);
        assert!(workspace.review(Options::default()).is_ok());
    }
});
