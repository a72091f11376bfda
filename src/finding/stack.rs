//! Tells which plans are of one stack, and which of them came first.

use rustc_hash::FxHashMap;

use crate::order::Arrange;
use crate::plan::{Instance, Mode, Plan};

/// How many plans back a plan of the same stack is looked for.
const MAX_DISTANCE: usize = 100;
/// How many ids are compared.
const MAX_IDS: usize = 200;

/// The position of the last plan of the same stack before this one: by time if all plans have one,
/// else in the order given.
pub fn earlier_plan(plans: &[Plan], position: usize) -> Option<usize> {
    let mut order: Vec<_> = (0..plans.len()).collect();
    if plans.iter().all(|plan| plan.timestamp.is_some()) {
        order.order_by_key(|&other| &plans[other].timestamp);
    }
    let place = order.iter().position(|&other| other == position).filter(|&place| place > 0)?;
    let own: FxHashMap<_, _> =
        managed(&plans[position]).map(|one| (one.address.as_str(), one)).collect();
    order[..place]
        .iter()
        .rev()
        .take(MAX_DISTANCE)
        .copied()
        .find(|&other| is_same_stack(&plans[other], &own))
}

fn managed(plan: &Plan) -> impl Iterator<Item = &Instance> {
    plan.instances.iter().filter(|one| one.address.mode == Mode::Managed && one.deposed.is_none())
}

/// Two environments made from one configuration share their addresses, but not their ids.
/// Plans that only create have no ids to tell by.
fn is_same_stack(earlier: &Plan, later: &FxHashMap<&str, &Instance>) -> bool {
    let shared: Vec<_> =
        managed(earlier).filter_map(|one| Some((one, *later.get(one.address.as_str())?))).collect();
    let has_same_id = |&(old, new): &(&Instance, &Instance)| {
        let [before, after] = [old, new].map(|one| one.before().attribute("id").as_str());
        Some(before? == after?).filter(|&is_same| is_same || !old.action().destroys())
    };
    let verdicts: Vec<_> = shared.iter().take(MAX_IDS).filter_map(has_same_id).collect();
    shared.iter().any(|(old, new)| !old.before().is_null() || !new.before().is_null())
        && 2 * shared.len() >= managed(earlier).count().min(later.len())
        && 2 * verdicts.iter().filter(|&&is_same| is_same).count() >= verdicts.len()
}
