//! Remembers what was found in a text, since plans repeat names, policies and scripts.

use std::cell::{Cell, RefCell};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

/// When its texts take more memory than this, it starts afresh.
const MAX_BYTES: usize = 2 << 20;

pub struct Memo<T> {
    answers: RefCell<FxHashMap<CompactString, T>>,
    bytes: Cell<usize>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { answers: RefCell::default(), bytes: Cell::default() }
    }
}

impl<T: Copy> Memo<T> {
    /// `work_out` may use the memo too.
    #[inline]
    pub fn answer(&self, text: &str, work_out: impl FnOnce() -> T) -> T {
        self.get(text).unwrap_or_else(|| {
            let answer = work_out();
            self.insert(text, answer);
            answer
        })
    }

    #[inline]
    pub fn get(&self, text: &str) -> Option<T> {
        self.answers.borrow().get(text).copied()
    }

    pub fn insert(&self, text: &str, answer: T) {
        let size = size_of::<CompactString>() + text.len();
        if self.bytes.get() > MAX_BYTES {
            self.answers.borrow_mut().clear();
            self.bytes.set(0);
        }
        self.bytes.set(self.bytes.get() + size);
        self.answers.borrow_mut().insert(text.into(), answer);
    }
}
