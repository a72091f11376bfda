//! Whether an old object gives up its name or its range in time for a new one.

use crate::finding::order::ApplyStep;
use crate::finding::situation::Situation;
use crate::plan::InstanceId;
use crate::secret::shown;

/// How many pairs of different blocks are put in order, each by a search of the whole plan.
pub const MAX_SEARCHES: usize = 100;

/// Whether `holder` still has its name or range when `newcomer` is created. `None` if it is free by
/// then, and false if the two steps race.
pub fn is_still_held(
    situation: &Situation,
    newcomer: InstanceId,
    holder: InstanceId,
    searches: &mut usize,
) -> Option<bool> {
    let (order, action) = (situation.order(), situation.instance(holder).action());
    let is_late = order.is_destroyed_late(situation.index, holder);
    if !action.destroys() {
        return Some(true);
    }
    if situation.index.resource_id(newcomer) == situation.index.resource_id(holder) {
        return (newcomer != holder || is_late).then_some(is_late);
    }
    if *searches == 0 {
        situation.note_limit(shown!("Only {} new objects that take over a name or a CIDR range are checked for their order. The apply may fail at others too.", MAX_SEARCHES));
        return None;
    }
    *searches -= 1;
    let (create, destroy) = (ApplyStep::Create(newcomer), ApplyStep::Destroy(holder));
    (!order.stopped_by(situation.index, &[destroy]).contains(&create))
        .then(|| order.stopped_by(situation.index, &[create]).contains(&destroy))
}
