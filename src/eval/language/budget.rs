//! Limits on depth and work.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::limits::{BYTES_PER_STEP, require_short};
use super::stop::{OrStop, within};
use super::types::Ty;
use crate::eval::Cutoff;

/// Expressions within expressions, counted through locals, variables and outputs.
const MAX_DEPTH: usize = 200;
/// For one argument.
const MAX_STEPS: usize = 2_000_000;

/// Bounds depth and work. Past either, a value is opaque and its trace is hidden.
#[derive(Default)]
pub struct Budget {
    depth: Cell<usize>,
    spent: Cell<usize>,
    refilled_at: Cell<usize>,
    /// Unifications that have been paid for, in whichever module.
    pub(super) unified: RefCell<FxHashMap<Vec<Ty>, OrStop<Ty>>>,
}

/// One level of depth, which is given back when this is dropped.
pub(super) struct DepthGuard<'a>(&'a Cell<usize>);

impl Budget {
    /// Starts afresh, for the next argument.
    pub fn refill(&self) {
        self.refilled_at.set(self.spent.get());
    }

    /// All the steps taken since this budget was made.
    pub fn spent(&self) -> usize {
        self.spent.get()
    }

    pub(super) fn spend(&self, steps: usize) -> OrStop<()> {
        let used = self.spent.get().wrapping_sub(self.refilled_at.get());
        within(Cutoff::ExpressionSteps, used.saturating_add(steps), MAX_STEPS)?;
        self.spent.set(self.spent.get().wrapping_add(steps));
        Ok(())
    }

    /// Pays for a string before it is made.
    pub(super) fn spend_on_text(&self, bytes: usize) -> OrStop<()> {
        require_short(bytes)?;
        self.spend(bytes / BYTES_PER_STEP)
    }

    pub(super) fn enter(&self) -> OrStop<DepthGuard<'_>> {
        within(Cutoff::ExpressionDepth, self.depth.get() + 1, MAX_DEPTH)?;
        self.spend(1)?;
        self.depth.set(self.depth.get() + 1);
        Ok(DepthGuard(&self.depth))
    }
}

impl Drop for DepthGuard<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}
