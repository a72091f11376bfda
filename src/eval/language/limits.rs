//! Limits on the size of a value. A few lines can describe one of 2^1000 bytes.

use std::cell::Cell;

use super::stop::{OrStop, Stop, within};
use crate::eval::Cutoff;

/// Collections within collections.
pub const MAX_NESTING: usize = 64;

/// The parts of one value, where a part that occurs twice counts twice.
pub const MAX_WEIGHT: usize = 1 << 24;

/// Of one string.
const MAX_TEXT_BYTES: usize = 1 << 22;

/// Unlike other strings, a key is copied along with its map.
pub const MAX_KEY_BYTES: usize = 1 << 10;

/// So much text counts as one step, or as one part of a value.
pub const BYTES_PER_STEP: usize = 32;

pub fn require_short(bytes: usize) -> OrStop<()> {
    within(Cutoff::TextBytes, bytes, MAX_TEXT_BYTES)
}

/// Goes one level into a value. Listing a lazy map can start a walk within a walk, so the levels
/// of all walks on the stack count together.
pub fn descend<T>(walk: impl FnOnce() -> OrStop<T>) -> OrStop<T> {
    thread_local!(static LEVELS: Cell<usize> = const { Cell::new(0) });
    let levels = LEVELS.get();
    if levels == 2 * MAX_NESTING {
        Cutoff::ValueNesting.note(MAX_NESTING);
        return Err(Stop::Limit);
    }
    LEVELS.set(levels + 1);
    let result = walk();
    LEVELS.set(levels);
    result
}
