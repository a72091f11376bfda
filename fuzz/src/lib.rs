//! What the targets share. A target that takes several parts has form feeds between them.

use whyplan::review::{Options, Review};
use whyplan::workspace::{InputFile, Workspace};

const PLAN: &[u8] = include_bytes!("../../tests/input/shapes/plan.json");

/// The last has the rest, and those that are missing are empty.
pub fn parts<const COUNT: usize>(data: &[u8]) -> [&[u8]; COUNT] {
    let mut parts = data.splitn(COUNT, |byte| *byte == b'\x0c');
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

pub fn file(path: &str, bytes: impl Into<Vec<u8>>) -> InputFile {
    InputFile { path: path.into(), bytes: bytes.into() }
}

/// Whatever opens has a review.
pub fn review(files: Vec<InputFile>) -> Option<Review> {
    let mut workspace = Workspace::default();
    workspace.open(files).ok()?;
    Some(workspace.review(Options::default()).unwrap())
}

/// A review of the real plan takes as long as parsing hundreds of inputs, so only some get one. The
/// others are read beside the least of plans.
pub fn beside_a_plan(data: &[u8], mut files: Vec<InputFile>) {
    if data.len().is_multiple_of(32) {
        files.push(file("plan.json", PLAN));
        review(files);
    } else {
        files.push(file("plan.json", r#"{"resource_changes": []}"#));
        let _ = Workspace::default().open(files);
    }
}
