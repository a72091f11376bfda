//! The contexts of members. A plan has few names and many members, so each name is read once.

use super::context::{Context, heeds_siblings};
use super::memo::Memo;
use crate::plan::Object;

/// What a name says in each context. `None` if it depends on the member's siblings.
#[derive(Default)]
pub struct MemberContexts([Memo<Option<Context>>; Context::Whole as usize + 1]);

impl MemberContexts {
    /// As [`Context::of_member`], and the most that it is in any of these versions of an object.
    #[inline]
    pub fn of(&self, outer: Context, name: &str, versions: &[&Object]) -> Context {
        let alone = || (!heeds_siblings(name)).then(|| outer.under(name));
        self.0[outer as usize].answer(name, alone).unwrap_or_else(|| {
            let contexts = versions.iter().map(|siblings| outer.of_member(name, siblings));
            contexts.fold(Context::Plain, Ord::max)
        })
    }
}
