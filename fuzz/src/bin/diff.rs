//! Any diff beside a real plan, without its sources and with them, through to the review.
#![no_main]

use whyplan::review::Options;
use whyplan::workspace::Workspace;
use whyplan_fuzz::{PLAN, SOURCE, file};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut workspace = Workspace::default();
    workspace.open(vec![file("plan.json", PLAN)]).unwrap();
    for (path, bytes) in [("change.diff", data), ("main.tf", SOURCE)] {
        if workspace.add(vec![file(path, bytes)]).is_err() {
            return;
        }
        workspace.review(Options::default()).unwrap();
    }
});
