//! The chain of an instance: what leads to it, and what follows from it. The words, the graph and
//! the keys all ask here, so they cannot disagree.
//!
//! A chain runs through reasons, not instances. A resource that is replaced for one cause may pass
//! another on through an argument, and then only that other one is behind what reads the argument.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Confidence, InstanceId, PlanReview, Reason, ReasonId};

/// One instance of a chain, with those of its reasons that bear on the chain.
#[derive(Clone, Debug, PartialEq)]
pub struct ChainStep {
    pub instance: InstanceId,
    pub reasons: Vec<ReasonId>,
    /// Of the best way between this instance and the one whose chain it is.
    pub confidence: Confidence,
}

/// Reasons, each with the confidence of the best way to it, itself included.
pub type Reached = FxHashMap<ReasonId, Confidence>;

impl PlanReview {
    /// Why `end` happens, from its roots to itself. Empty if the plan gives it no reason.
    pub fn chain(&self, end: InstanceId) -> Vec<ChainStep> {
        let reached = self.reasons_behind([end]);
        let mut sureness = FxHashMap::from_iter([(end, Confidence::Certain)]);
        for (&id, &confidence) in &reached {
            for source in self.sources(&self.reasons[id]) {
                let best = sureness.entry(source).or_insert(confidence);
                *best = confidence.max(*best);
            }
        }
        // A cause may have no reason of its own, as when it is only created.
        let mut entries = Vec::new();
        for id in self.causes_first(&self.instances[end].reasons) {
            let reason = &self.reasons[id];
            let bare = reason.cause.filter(|_| reason.after.is_empty());
            entries.extend(bare.map(|cause| (cause.instance, None)));
            entries.push((reason.instance, Some(id)));
        }
        steps(&entries, |instance| sureness.get(&instance).copied().unwrap_or(Confidence::Possible))
    }

    /// The reasons of `ends`, and all that are behind them.
    pub fn reasons_behind(&self, ends: impl IntoIterator<Item = InstanceId>) -> Reached {
        let own = ends.into_iter().flat_map(|end| &self.instances[end].reasons);
        self.reach(own.copied(), |id| &self.reasons[id].after)
    }

    /// The best cause of `end`, then that of the reason behind it, and so on. It may be endless.
    pub fn lineage(&self, end: InstanceId) -> impl Iterator<Item = InstanceId> {
        let best = |reasons: &[ReasonId]| {
            let linked =
                reasons.iter().map(|&id| &self.reasons[id]).filter(|it| it.cause.is_some());
            linked.rev().max_by_key(|reason| reason.confidence())
        };
        let first = best(&self.instances[end].reasons);
        let reasons = std::iter::successors(first, move |reason| best(&reason.after));
        reasons.filter_map(|reason| Some(reason.cause?.instance))
    }

    /// The instances that a reason follows from.
    fn sources(&self, reason: &Reason) -> impl Iterator<Item = InstanceId> {
        let behind = reason.after.iter().map(|&id| self.reasons[id].instance);
        reason.cause.map(|cause| cause.instance).into_iter().chain(behind).dedup()
    }

    /// Takes the surest ways first, so that each reason is visited once.
    fn reach<'a>(
        &self,
        starts: impl Iterator<Item = ReasonId>,
        next: impl Fn(ReasonId) -> &'a [ReasonId],
    ) -> Reached {
        let (mut reached, mut waiting) = (Reached::default(), starts.collect_vec());
        for level in [Confidence::Certain, Confidence::Likely, Confidence::Possible] {
            let mut pending = std::mem::take(&mut waiting);
            while let Some(id) = pending.pop() {
                if self.reasons[id].confidence() < level {
                    waiting.push(id);
                } else if let Entry::Vacant(entry) = reached.entry(id) {
                    entry.insert(level);
                    pending.extend(next(id));
                }
            }
        }
        reached
    }

    /// `start` and the reasons behind it, each after those it follows from.
    fn causes_first(&self, start: &[ReasonId]) -> Vec<ReasonId> {
        let (mut seen, mut order) = (FxHashSet::default(), Vec::new());
        let mut pending: Vec<_> = start.iter().rev().map(|&id| (id, false)).collect();
        while let Some((id, expanded)) = pending.pop() {
            if expanded {
                order.push(id);
            } else if seen.insert(id) {
                pending.push((id, true));
                pending.extend(self.reasons[id].after.iter().rev().map(|&cause| (cause, false)));
            }
        }
        order
    }
}

/// An instance stands where its last entry does, so that it follows all its causes.
fn steps(
    entries: &[(InstanceId, Option<ReasonId>)],
    confidence: impl Fn(InstanceId) -> Confidence,
) -> Vec<ChainStep> {
    let last: FxHashMap<_, _> = entries.iter().enumerate().map(|(at, it)| (it.0, at)).collect();
    let mut steps = vec![None; entries.len()];
    for &(instance, reason) in entries {
        let step = || ChainStep { instance, reasons: Vec::new(), confidence: confidence(instance) };
        steps[last[&instance]].get_or_insert_with(step).reasons.extend(reason);
    }
    steps.into_iter().flatten().collect()
}

/// The way forward along chains, which the review stores only backward.
#[derive(Default)]
pub struct Followers {
    of_instance: Vec<Vec<ReasonId>>,
    of_reason: Vec<Vec<ReasonId>>,
}

impl Followers {
    pub fn new(plan: &PlanReview) -> Self {
        let mut of_instance = vec![Vec::new(); plan.instances.len()];
        let mut of_reason = vec![Vec::new(); plan.reasons.len()];
        for (id, reason) in plan.reasons.iter().enumerate() {
            plan.sources(reason).for_each(|source| of_instance[source].push(id));
            reason.after.iter().for_each(|&cause| of_reason[cause].push(id));
        }
        Self { of_instance, of_reason }
    }

    /// The reasons that have `start` behind them.
    pub fn reasons_after(&self, plan: &PlanReview, start: InstanceId) -> Reached {
        plan.reach(self.of_instance[start].iter().copied(), |id| &self.of_reason[id])
    }

    /// The other instances one step on from `start`, the surest first.
    pub fn effects(&self, plan: &PlanReview, start: InstanceId) -> Vec<(InstanceId, Confidence)> {
        let reasons = self.of_instance[start].iter().map(|&id| &plan.reasons[id]);
        let others = reasons.filter(|reason| reason.instance != start);
        let mut effects = others.map(|reason| (reason.instance, reason.confidence())).collect_vec();
        effects.sort_by_key(|&(id, confidence)| (std::cmp::Reverse(confidence), id));
        effects.into_iter().unique_by(|&(id, _)| id).collect()
    }
}
