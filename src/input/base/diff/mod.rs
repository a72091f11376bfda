//! Unified diffs, as git and `diff` write them.

mod headers;
mod model;
mod reader;
mod undo;
mod unplaced;

pub use model::{FileDiff, HunkLine, LineKind, UnifiedDiff};
pub use reader::read;
pub use undo::{fits_old_side, has_blob_id, undo};
pub use unplaced::patches;
