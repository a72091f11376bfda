//! Questions that outputs ask of a review.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Action, Certainty, Instance, InstanceId, Order, PlanReview, ReasonId};
use crate::secret::Sentence;

/// One instance of a chain, with those of its reasons that bear on the chain.
#[derive(Clone, Debug, PartialEq)]
pub struct ChainStep {
    pub instance: InstanceId,
    pub reasons: Vec<ReasonId>,
    /// False if only possible links lead from here to the end of the chain.
    pub certain: bool,
}

impl PlanReview {
    /// Why `end` happens, from its roots to itself. Empty if the plan gives it no reason.
    pub fn chain(&self, end: InstanceId) -> Vec<ChainStep> {
        let start = &self.instances[end].reasons;
        let certain: FxHashSet<_> =
            self.reasons_behind(start, Certainty::Deduced).into_iter().collect();
        let order = self.reasons_behind(start, Certainty::Possible);
        // An instance stands where its last reason does, so that it follows all its causes.
        let last: FxHashMap<_, _> =
            order.iter().enumerate().map(|(at, &id)| (self.reasons[id].instance, at)).collect();
        let mut steps: Vec<Option<ChainStep>> = vec![None; order.len()];
        for id in order {
            let instance = self.reasons[id].instance;
            let step = steps[last[&instance]].get_or_insert(ChainStep {
                instance,
                reasons: Vec::new(),
                certain: instance == end,
            });
            step.reasons.push(id);
            step.certain |= certain.contains(&id);
        }
        steps.into_iter().flatten().collect()
    }

    /// `start` and the reasons behind it, each after those it follows from.
    fn reasons_behind(&self, start: &[ReasonId], at_least: Certainty) -> Vec<ReasonId> {
        let mut seen = FxHashSet::default();
        let mut order = Vec::new();
        let mut pending: Vec<_> = start.iter().rev().map(|&id| (id, false)).collect();
        while let Some((id, expanded)) = pending.pop() {
            if expanded {
                order.push(id);
            } else if self.reasons[id].certainty >= at_least && seen.insert(id) {
                pending.push((id, true));
                pending.extend(self.reasons[id].after.iter().rev().map(|&cause| (cause, false)));
            }
        }
        order
    }

    /// Plain text, with backticks around code and addresses.
    pub fn text(&self, sentence: &Sentence) -> String {
        sentence.to_text(|id| &self.instances[id].address)
    }
}

impl Instance {
    /// Terraform's symbol for the action.
    pub fn symbol(&self) -> &'static str {
        match self.order {
            Some(Order::CreateFirst) => "+/-",
            Some(Order::KeepOld) => "+/.",
            _ => self.action.symbol(),
        }
    }

    /// What follows the address in a headline: "is destroyed, then created".
    pub fn fate(&self) -> &'static str {
        match (self.action, self.order) {
            (_, Some(Order::DestroyFirst)) => "is destroyed, then created",
            (_, Some(Order::CreateFirst)) => "is created anew, then the old one destroyed",
            (_, Some(Order::KeepOld)) => "is created anew, and the old one forgotten",
            (Action::Replace, None) => "is replaced",
            (Action::Delete, _) => "is destroyed",
            (Action::Unfamiliar, _) => "has an action that whyplan does not know",
            (Action::Forget, _) => "is forgotten, but not destroyed",
            (Action::Update, _) => "is updated in place",
            (Action::Create, _) => "is created",
            (Action::Read, _) => "is read during apply",
            (Action::NoOp, _) if self.imported => "is imported",
            (Action::NoOp, _) if self.moved_from.is_some() => "only moves",
            (Action::NoOp, _) => "does not change",
        }
    }

    /// Whether the plan does anything with it, a move or import included.
    pub fn is_changed(&self) -> bool {
        self.action != Action::NoOp || self.imported || self.moved_from.is_some()
    }
}

impl Action {
    pub fn symbol(self) -> &'static str {
        match self {
            Action::NoOp => "",
            Action::Read => "<=",
            Action::Create => "+",
            Action::Update => "~",
            Action::Forget => ".",
            Action::Unfamiliar => "?",
            Action::Delete => "-",
            Action::Replace => "-/+",
        }
    }
}

impl Certainty {
    pub fn is_certain(self) -> bool {
        self != Certainty::Possible
    }

    pub fn label(self) -> &'static str {
        match self {
            Certainty::Possible => "possible",
            Certainty::Deduced => "deduced",
            Certainty::Stated => "stated",
        }
    }
}
