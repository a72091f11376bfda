//! Keeps the conversions of a collection with it.

use super::ty::Target;
use crate::eval::language::limits::descend;
use crate::eval::language::stop::{OrStop, Stop};
use crate::eval::language::value::{Data, Traced};

/// How many conversions of one collection are kept.
const MAX_REMEMBERED: usize = 16;

/// Does the work once for each collection and target, however many modules are given it.
pub fn remembered<'p>(
    value: &Traced<'p>,
    target: Target,
    work: impl FnOnce() -> OrStop<Data<'p>>,
) -> OrStop<Data<'p>> {
    let Some(summary) = value.summary() else { return work() };
    if let Some((_, known)) = summary.converted.borrow().iter().find(|(to, _)| *to == target) {
        return known.clone();
    }
    let result = descend(work);
    let mut converted = summary.converted.borrow_mut();
    if converted.len() < MAX_REMEMBERED && !matches!(result, Err(Stop::Limit)) {
        converted.push((target, result.clone()));
    }
    result
}
