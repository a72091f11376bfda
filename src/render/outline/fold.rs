//! Gathers instances that change alike, so that ten thousand of them read as one row.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::model::{Folding, Limits};
use crate::grouping::grouped;
use crate::review::{Confidence, Instance, InstanceId, Module, PlanReview};
use crate::secret::{Sentence, Span};

/// Identifies a block of the configuration: what instances share when only their keys differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockId(u64);

pub fn block(plan: &PlanReview, id: InstanceId) -> BlockId {
    let mut hasher = FxHasher::default();
    hash_name(plan, id, Folding::ByBlock, &mut hasher);
    BlockId(hasher.finish())
}

fn hash_name(plan: &PlanReview, id: InstanceId, folding: Folding, hasher: &mut FxHasher) {
    let instance = &plan.instances[id];
    let resource = &plan.resources[instance.resource];
    (resource.is_data, &resource.resource_type, &resource.name).hash(hasher);
    if folding != Folding::AcrossModules {
        enclosing_modules(plan, instance).for_each(|module| module.name.hash(hasher));
    }
}

/// Innermost first.
fn enclosing_modules<'a>(
    plan: &'a PlanReview,
    instance: &Instance,
) -> impl Iterator<Item = &'a Module> + use<'a> {
    let innermost = &plan.modules[plan.resources[instance.resource].module];
    std::iter::successors(Some(innermost), |module| Some(&plan.modules[module.parent?]))
}

/// Equal for instances that may share a row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Likeness(u64);

/// Instances are alike if the same is said of them, but for keys and values. Whatever shows the values
/// of such a group tells them apart with `values::variants`.
pub fn likeness<'a>(
    plan: &PlanReview,
    id: InstanceId,
    said: impl IntoIterator<Item = (&'a Sentence, Confidence)>,
    limits: Limits,
) -> Likeness {
    if !limits.abridges() {
        return Likeness(id as u64);
    }
    let instance = &plan.instances[id];
    let mut hasher = FxHasher::default();
    hash_name(plan, id, limits.folding, &mut hasher);
    (instance.symbol(), instance.imported).hash(&mut hasher);
    (instance.deposed.is_some(), instance.moved_from.is_some()).hash(&mut hasher);
    for (sentence, confidence) in said {
        confidence.hash(&mut hasher);
        for span in &sentence.0 {
            match span {
                Span::Words(words) => words.hash(&mut hasher),
                Span::Code(name) if is_name(name) => name.hash(&mut hasher),
                Span::Code(_) => {}
                Span::Instance(other) => {
                    hash_name(plan, *other as usize, limits.folding, &mut hasher)
                }
            }
        }
    }
    Likeness(hasher.finish())
}

fn is_name(code: &str) -> bool {
    code.starts_with(char::is_alphabetic) && !code.contains('[')
}

/// Groups in the order of their first members, and the limits that they were folded under: many
/// copies of one stack would otherwise crowd out all else.
pub fn groups<T: Copy>(
    things: &[T],
    limits: Limits,
    key: impl Fn(T, Limits) -> Likeness,
) -> (Vec<Vec<T>>, Limits) {
    let close = group_by(things, |thing| key(thing, limits));
    if close.len() <= limits.entries / 2 {
        return (close, limits);
    }
    let limits = Limits { folding: Folding::AcrossModules, ..limits };
    (group_by(things, |thing| key(thing, limits)), limits)
}

pub fn group_by<T: Copy, K: Hash + Eq>(things: &[T], key: impl Fn(T) -> K) -> Vec<Vec<T>> {
    let groups = grouped(things.iter().map(|&thing| (key(thing), thing)));
    groups.into_iter().map(|(_, members)| members).collect()
}
