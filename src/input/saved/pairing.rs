//! Finds the JSON that was made from each saved plan.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::mem::discriminant;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::plan::{Action, Instance, Mode, Plan, Value};

/// The positions of a plan JSON and of its saved plan. Where several fit, as stacks that are alike
/// and planned in one second do, the files that lie closest belong together.
pub fn pairs(plans: &[&Plan]) -> Vec<(usize, usize)> {
    let full = (0..plans.len()).filter(|&at| plans[at].is_detailed());
    let (saved, json): (Vec<_>, Vec<_>) =
        full.partition(|&at| plans[at].saved_as.as_ref() == Some(&plans[at].file));
    let digests = vec![OnceCell::new(); plans.len()];
    let digest_at = |at: usize| *digests[at].get_or_init(|| digest(plans[at]));
    let fitting = json.into_iter().cartesian_product(saved).filter(|&(json, saved)| {
        may_be_made_from(plans[json], plans[saved]) && digest_at(json) == digest_at(saved)
    });
    let closest = fitting
        .sorted_by_key(|&(json, saved)| Reverse(closeness(&plans[json].file, &plans[saved].file)));
    let mut taken = FxHashSet::default();
    let is_free = |&(json, saved): &(usize, usize)| {
        !taken.contains(&saved) && taken.insert(json) && taken.insert(saved)
    };
    closest.filter(is_free).collect()
}

fn may_be_made_from(json: &Plan, saved: &Plan) -> bool {
    json.tool_version == saved.tool_version
        && (json.timestamp.is_none() || json.timestamp == saved.timestamp)
        && (json.saved_as.is_none() || json.saved_as == saved.saved_as)
}

/// How much of their start two paths share.
fn closeness(left: &str, right: &str) -> usize {
    left.bytes().zip(right.bytes()).take_while(|(a, b)| a == b).count()
}

/// Of what both forms have alike. It decodes no unchanged value, and heeds no order.
fn digest(plan: &Plan) -> u64 {
    let planned =
        plan.instances.iter().filter(|it| it.address.mode == Mode::Managed && !it.unplanned);
    planned.map(instance_digest).fold(0, u64::wrapping_add)
}

fn instance_digest(instance: &Instance) -> u64 {
    let values = (*instance.action() != Action::NoOp)
        .then(|| [instance.before(), instance.after()].map(value_digest));
    let action = discriminant(instance.action());
    mixed((instance.address.as_str(), &instance.deposed, action, values))
}

/// Without its schema, a saved plan may have a number as a string, and with more digits.
fn value_digest(value: &Value) -> u64 {
    let mut sum = 0u64;
    value.for_each_leaf(&mut Vec::new(), &mut |path, leaf| {
        let Some(text) = leaf.scalar_text() else { return };
        // The last bits depend on who parses it.
        let content = text.parse::<f64>().map(|number| (number as f32).to_bits()).map_err(|_| text);
        sum = sum.wrapping_add(mixed((path.first(), content)));
    });
    sum
}

/// Hashed twice, since sums of a fast hash would not show two values that change places.
fn mixed(part: impl std::hash::Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(part);
    FxBuildHasher.hash_one(hash ^ (hash >> 29))
}
