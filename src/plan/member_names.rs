//! The names of an object's members, which the many objects of one type share.

use std::cmp::Ordering;
use std::sync::Arc;

use compact_str::CompactString;

/// In order, and each once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MemberNames(Option<Arc<Vec<CompactString>>>);

impl MemberNames {
    pub const NONE: Self = Self(None);

    pub fn from_sorted(names: Vec<CompactString>) -> Self {
        debug_assert!(names.is_sorted_by(|a, b| a < b));
        Self((!names.is_empty()).then(|| names.into()))
    }

    #[inline]
    pub fn as_slice(&self) -> &[CompactString] {
        self.0.as_ref().map_or(&[], |names| names)
    }

    /// True only if they are equal, which is then known without a look at any name.
    #[inline]
    pub fn is_shared_with(&self, other: &Self) -> bool {
        std::ptr::eq(self.as_slice(), other.as_slice())
    }

    /// Where they are stored, if others share them. No other names lie there while a clone lives.
    pub fn shared_address(&self) -> Option<usize> {
        let shared = self.0.as_ref().filter(|names| Arc::strong_count(names) > 1)?;
        Some(Arc::as_ptr(shared).addr())
    }

    /// Where a name is, or would be.
    pub fn position(&self, name: &str) -> Result<usize, usize> {
        self.as_slice().binary_search_by(|other| compare(other, name))
    }

    pub(super) fn insert(&mut self, position: usize, name: &str) {
        Arc::make_mut(self.0.get_or_insert_default()).insert(position, name.into());
    }
}

/// Most names differ in their first byte, which spares a call of `memcmp`.
#[inline]
pub(super) fn compare(one: &str, other: &str) -> Ordering {
    one.as_bytes().first().cmp(&other.as_bytes().first()).then_with(|| one.cmp(other))
}
