//! What a node stands for, in numbers.

use super::SceneIndex;
use crate::review::{Action, InstanceId, PlanReview, Severity};

/// Most serious first.
pub const ACTIONS: [Action; 8] = [
    Action::Replace,
    Action::Delete,
    Action::Unfamiliar,
    Action::Forget,
    Action::Update,
    Action::Create,
    Action::Read,
    Action::NoOp,
];

/// One lower-case word, for legends, style sheets and URLs.
pub fn action_name(action: Action) -> &'static str {
    match action {
        Action::Replace => "replace",
        Action::Delete => "delete",
        Action::Unfamiliar => "unfamiliar",
        Action::Forget => "forget",
        Action::Update => "update",
        Action::Create => "create",
        Action::Read => "read",
        Action::NoOp => "unchanged",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NodeTally {
    pub(super) counts: [u32; 8],
    pub has_root: bool,
    pub left_behind: u32,
    /// How many are not from the pull request.
    pub unrelated: u32,
    pub severity: Option<Severity>,
    /// The most serious instance, which speaks for the rest.
    pub lead: InstanceId,
    /// How serious that is. Zero for an empty tally.
    pub(super) rank: u8,
}

impl NodeTally {
    pub(super) fn of(plan: &PlanReview, index: &SceneIndex, id: InstanceId) -> Self {
        let (action, marks) = (plan.instances[id].action, index.marks[id]);
        let mut counts = [0; 8];
        counts[action as usize] = 1;
        Self {
            counts,
            has_root: marks.is_root,
            left_behind: marks.left_behind.into(),
            unrelated: marks.is_unrelated.into(),
            severity: marks.severity,
            lead: id,
            rank: 1 + 2 * action as u8 + u8::from(marks.is_root || marks.left_behind),
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        self.has_root |= other.has_root;
        self.left_behind += other.left_behind;
        self.unrelated += other.unrelated;
        self.severity = self.severity.max(other.severity);
        if other.rank > self.rank {
            (self.lead, self.rank) = (other.lead, other.rank);
        }
    }

    pub fn total(&self) -> u32 {
        self.counts.iter().sum()
    }

    /// The actions that occur, most serious first, with their counts.
    pub fn actions(&self) -> impl Iterator<Item = (Action, u32)> {
        let counted = ACTIONS.into_iter().map(|action| (action, self.counts[action as usize]));
        counted.filter(|(_, count)| *count > 0)
    }

    pub fn worst(&self) -> Action {
        self.actions().next().map_or(Action::NoOp, |(action, _)| action)
    }
}
