//! The changes that a value reads.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cause::changing::{Changing, gains_a_key};
use crate::cause::link::Among;
use crate::eval::trace::{Extent, Trace};
use crate::eval::{Cutoff, Route, last_applied};
use crate::plan::{Action, Index, InstanceId, Path, Value};

/// More changes than these in one collection are not weighed one by one.
pub const MAX_WEIGHED: usize = 32;

#[derive(Clone)]
pub struct ChangedRead<'p> {
    pub instance: InstanceId,
    /// Empty if it may be any attribute, or if only the instance's presence is read.
    pub path: Path,
    pub extent: Extent,
    pub route: Route<'p>,
    /// It only decides a branch, a key, a filter or a position.
    pub decides: bool,
}

impl<'p> ChangedRead<'p> {
    pub fn old(&self, index: &Index<'p>) -> &'p Value {
        last_applied(index, self.instance, &self.path)
    }

    pub fn new_value(&self, index: &Index<'p>) -> &'p Value {
        index.instance(self.instance).after().at(&self.path)
    }

    /// Whether a result holds all of it, before and after.
    pub fn shows_in(&self, index: &Index<'p>, old: &Value, new: &Value) -> bool {
        let now = self.new_value(index);
        let is_alike = |part: &Value| part.is_unknown() || part.unmarked() == now.unmarked();
        !self.decides
            && holds(old, self.old(index))
            && if now.has_unknown() { new.any(&is_alike) } else { holds(new, now) }
    }

    /// Whether it can change what reads it in this way.
    pub fn is(&self, index: &Index<'p>, changing: Changing) -> bool {
        let instance = index.instance(self.instance);
        match self.extent {
            Extent::Shape => changing == Changing::ToKnown || self.new_value(index).is_unknown(),
            _ if *instance.action() == Action::NoOp => changing == Changing::ToKnown,
            _ if self.path.is_empty() => changing.admits(instance),
            // Terraform may know that an unknown value is not null.
            _ if self.old(index).is_null() && self.new_value(index).is_unknown() => true,
            _ if changing == Changing::ToKnown
                && gains_a_key(self.old(index), self.new_value(index)) =>
            {
                true
            }
            _ => changing.admits_value(self.old(index), self.new_value(index)),
        }
    }
}

#[derive(Clone, Default)]
pub struct ChangedReads<'p> {
    pub listed: Vec<ChangedRead<'p>>,
    /// Collections with too many changes to list.
    pub many: Vec<Among>,
    /// It may read more than is listed.
    pub is_partial: bool,
    pub volatile: Option<(&'p str, Route<'p>)>,
}

impl ChangedReads<'_> {
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.many.is_empty()
    }

    /// Whether `count` of them can each be rerun alone, and are all there is. If not, that is noted.
    pub fn are_few(&self, count: usize) -> bool {
        let count = if self.many.is_empty() { count } else { usize::MAX };
        Cutoff::ChangesRerun.admits(count, MAX_WEIGHED)
    }

    pub fn instances(&self) -> Vec<InstanceId> {
        self.listed.iter().map(|read| read.instance).unique().collect()
    }
}

/// What large values read, worked out once for all their readers.
#[derive(Default)]
pub struct LargeReads<'p> {
    /// The trace is kept so that no other gets its identity.
    pub(super) by_trace: FxHashMap<usize, (Trace<'p>, Rc<ChangedReads<'p>>)>,
    pub(super) numbers: FxHashMap<Rc<[(InstanceId, Path)]>, usize>,
    pub(super) lists: Vec<Rc<[(InstanceId, Path)]>>,
}

impl LargeReads<'_> {
    /// Sorted.
    pub fn list(&self, number: usize) -> Rc<[(InstanceId, Path)]> {
        self.lists[number].clone()
    }
}

/// Whether all of `source` can be seen in `result`. A number equals the result of a sum or a `max`
/// too easily to count.
pub fn holds(result: &Value, source: &Value) -> bool {
    let within = |part: &Value| {
        part.as_str().zip(source.scalar_text()).is_some_and(|(whole, text)| whole.contains(text))
    };
    let is_number = matches!(source.unmarked(), Value::Number(_));
    result.any(&|part| !is_number && part.same_as(source) || within(part))
}
