//! Remembers what was found in a text, since plans repeat names, policies and scripts.

use std::cell::{Cell, RefCell};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::plan::MemberNames;

/// When its texts take more memory than this, it starts afresh.
const MAX_BYTES: usize = 2 << 20;
/// The same for the lists of names that a [`NamesMemo`] keeps.
const MAX_LISTS: usize = 10_000;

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

/// The same for all the names of an object, if other objects share them.
#[derive(Default)]
pub struct NamesMemo<T>(RefCell<FxHashMap<usize, (MemberNames, T)>>);

impl<T: Clone> NamesMemo<T> {
    pub fn answer(&self, names: &MemberNames, work_out: impl FnOnce() -> T) -> T {
        let Some(address) = names.shared_address() else { return work_out() };
        if let Some((_, answer)) = self.0.borrow().get(&address) {
            return answer.clone();
        }
        let answer = work_out();
        let mut answers = self.0.borrow_mut();
        if answers.len() == MAX_LISTS {
            answers.clear();
        }
        answers.insert(address, (names.clone(), answer.clone()));
        answer
    }
}
