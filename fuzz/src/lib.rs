//! What the targets share. A target that takes several parts has form feeds between them.

use whyplan::review::{Options, Review};
use whyplan::workspace::{InputFile, Workspace};

pub const PLAN: &[u8] = include_bytes!("../../tests/input/shapes/plan.json");
pub const SOURCE: &[u8] = include_bytes!("../../tests/input/shapes/main.tf");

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
