//! The value that a rule is about.

use crate::cause::fit::Leeway;
use crate::cause::link::{Link, OwnChange, Why};
use crate::eval::language::{Data, Traced};
use crate::eval::trace::Holds;
use crate::plan::{InstanceId, Path, Side, Value, differences, exact_differences};

/// One value of one instance, as the last apply left it and as it is planned.
pub struct ComparedValue<'p> {
    pub id: InstanceId,
    pub path: Path,
    pub old: &'p Value,
    pub new: &'p Value,
    pub leeway: Leeway,
}

impl<'p> ComparedValue<'p> {
    pub fn own_edit(&self, edit: OwnChange) -> Link<'p> {
        Why::Edited { path: self.path.clone(), edit }.into()
    }

    /// Text shows neither the new value of a sensitive attribute, nor whether it is known.
    pub fn is_withheld(&self) -> bool {
        self.new.any(&|part| *part == Value::Withheld(Side::After))
    }

    pub fn has_known_difference(&self) -> bool {
        exact_differences(self.old, self.new, &[]).iter().any(|one| !one.is_unknown())
    }

    /// A list keeps all that it had, and gains only unknown elements.
    pub fn gains_only_unknowns(&self) -> bool {
        let all = differences(self.old, self.new, &[]);
        !all.is_empty()
            && all.iter().all(|one| one.resizes && one.before.is_null() && one.after.is_unknown())
    }
}

/// Whether an expression sets nothing, and set nothing before as far as other instances go.
pub fn is_blank(given: &Traced, has_provider: bool) -> bool {
    let has_no_blocks = has_provider
        && matches!(given.data, Data::Sequence(..))
        && given.entries().is_some_and(|all| all.is_empty());
    (has_no_blocks || matches!(given.data, Data::Error | Data::Null))
        && !given.trace.holds(Holds::CHANGE)
}
