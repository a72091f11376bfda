//! Limits on depth, work and size. A few lines can describe a value of 2^1000 bytes.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::stop::{Outcome, Stop, require};
use super::types::Ty;

/// Expressions within expressions, counted through locals, variables and outputs.
const MAX_DEPTH: usize = 200;
/// For one argument.
const MAX_STEPS: usize = 2_000_000;
/// Collections within collections.
pub const MAX_NESTING: usize = 64;
/// The parts of one value, where a part that occurs twice counts twice.
pub const MAX_WEIGHT: usize = 1 << 24;
pub const MAX_TEXT_BYTES: usize = 1 << 22;
/// Unlike other strings, a key is copied along with its map.
pub const MAX_KEY_BYTES: usize = 1 << 10;
/// So much text counts as one step, or as one part of a value.
pub const BYTES_PER_STEP: usize = 32;

/// Bounds depth and work. Past either, a value is opaque and its trace is hidden.
#[derive(Default)]
pub struct Budget {
    depth: Cell<usize>,
    spent: Cell<usize>,
    refilled_at: Cell<usize>,
    /// Unifications that have been paid for, in whichever module.
    pub(super) unified: RefCell<FxHashMap<Vec<Ty>, Outcome<Ty>>>,
}

/// One level of depth, which is given back when this is dropped.
pub(super) struct Level<'a>(&'a Cell<usize>);

impl Budget {
    /// Starts afresh, for the next argument.
    pub fn refill(&self) {
        self.refilled_at.set(self.spent.get());
    }

    /// All the steps taken since this budget was made.
    pub fn spent(&self) -> usize {
        self.spent.get()
    }

    pub(super) fn spend(&self, steps: usize) -> Outcome<()> {
        let used = self.spent.get().wrapping_sub(self.refilled_at.get());
        require(steps <= MAX_STEPS - used, Stop::Limit)?;
        self.spent.set(self.spent.get().wrapping_add(steps));
        Ok(())
    }

    /// Pays for a string before it is made.
    pub(super) fn spend_on_text(&self, bytes: usize) -> Outcome<()> {
        require(bytes <= MAX_TEXT_BYTES, Stop::Limit)?;
        self.spend(bytes / BYTES_PER_STEP)
    }

    pub(super) fn enter(&self) -> Outcome<Level<'_>> {
        require(self.depth.get() < MAX_DEPTH, Stop::Limit)?;
        self.spend(1)?;
        self.depth.set(self.depth.get() + 1);
        Ok(Level(&self.depth))
    }
}

impl Drop for Level<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

/// Goes one level into a value. Listing a lazy map can start a walk within a walk, so the levels
/// of all walks on the stack count together.
pub fn descend<T>(walk: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    thread_local!(static LEVELS: Cell<usize> = const { Cell::new(0) });
    let levels = LEVELS.get();
    require(levels < 2 * MAX_NESTING, Stop::Limit)?;
    LEVELS.set(levels + 1);
    let result = walk();
    LEVELS.set(levels);
    result
}
