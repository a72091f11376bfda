//! Any file, or any two, from their bytes to the review.
#![no_main]

use whyplan::review::Options;
use whyplan::workspace::{InputFile, Workspace};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let separator = data.windows(4).position(|window| window == b"\n@@\n");
    let (first, second) = data.split_at(separator.unwrap_or(data.len()));
    let parts = [("one", first), ("two", second.get(4..).unwrap_or(b"-"))];
    let files = parts.map(|(path, bytes)| InputFile { path: path.into(), bytes: bytes.into() });
    let mut workspace = Workspace::default();
    if workspace.open(Vec::from(files)).is_ok() {
        assert!(workspace.review(Options::default()).is_ok());
    }
});
