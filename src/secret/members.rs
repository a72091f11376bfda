//! The contexts of members. A plan has few names and many members, so each name is read once.

use std::rc::Rc;

use super::context::{Context, heeds_siblings};
use super::memo::{Memo, NamesMemo};
use crate::plan::{Object, Value};

const CONTEXTS: usize = Context::Whole as usize + 1;

/// What a name says. `None` if that depends on the member's siblings.
type Said = Option<Context>;

/// By the context of the object.
#[derive(Default)]
pub struct MemberContexts {
    by_name: [Memo<Said>; CONTEXTS],
    by_names: [NamesMemo<Rc<[Said]>>; CONTEXTS],
}

impl MemberContexts {
    /// As [`Context::of_member`], and the most that it is in any of these versions of an object.
    pub fn of(&self, outer: Context, name: &str, versions: &[&Object]) -> Context {
        self.alone(outer, name).unwrap_or_else(|| {
            let contexts = versions.iter().map(|siblings| outer.of_member(name, siblings));
            contexts.fold(Context::Plain, Ord::max)
        })
    }

    /// Each member, after its context.
    pub fn each<'a>(
        &self,
        outer: Context,
        object: &'a Object,
    ) -> impl Iterator<Item = (Context, &'a Value)> + use<'a> {
        let all = || object.iter().map(|(name, _)| self.alone(outer, name)).collect();
        let said = self.by_names[outer as usize].answer(object.names(), all);
        object.iter().enumerate().map(move |(position, (name, member))| {
            (said[position].unwrap_or_else(|| outer.of_member(name, object)), member)
        })
    }

    fn alone(&self, outer: Context, name: &str) -> Said {
        self.by_name[outer as usize]
            .answer(name, || (!heeds_siblings(name)).then(|| outer.under(name)))
    }
}
