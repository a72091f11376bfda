//! Which changes come from the edits of a pull request, and which do not.

use itertools::Itertools;

use super::{
    Action, Confidence, Edit, Finding, InstanceId, OriginId, OriginKind, Outcome, PlanReview,
};
use crate::prose::counted;
use crate::secret::{Shown, shown};

impl OriginKind {
    /// Whether, beside a base, it shows that a change does not come from the pull request.
    pub fn is_unrelated(self) -> bool {
        self != OriginKind::Edit
    }
}

impl PlanReview {
    /// "Replaces 5, updates 2." `outcomes` are those of [`PlanReview::outcomes`].
    pub fn consequences_of(&self, edit: &Edit, outcomes: &[Outcome]) -> Shown {
        let caused = outcomes.iter().find(|it| it.origin == edit.origin).map(Outcome::words);
        let actions = edit
            .effects
            .iter()
            .filter(|it| it.is_beside)
            .map(|it| self.instances[it.instance].action);
        let replaced = actions.clone().filter(|&action| action == Action::Replace).count();
        let beside = match (replaced, actions.count()) {
            (_, 0) => None,
            (0, _) if caused.is_some() => None,
            (0, count) => {
                Some(shown!("Bears on {}, but is not the cause.", counted(count, "change")))
            }
            (1, _) => {
                Some("It also changes 1 that is replaced, but is not why it is replaced.".into())
            }
            _ => Some(shown!(
                "It also changes {} that are replaced, but is not why they are replaced.",
                replaced
            )),
        };
        match (caused, beside) {
            (None, None) if self.edits.as_ref().is_some_and(|it| !it.proves_harmless()) => {
                "Not matched to a change.".into()
            }
            (None, None) => "Changes no resource.".into(),
            (caused, beside) => Shown::join(caused.into_iter().chain(beside), " "),
        }
    }

    /// The origins that a finding is about. A shift is not the doing of one that only reaches a part.
    pub fn origins_behind(&self, finding: &Finding) -> Vec<OriginId> {
        let each = finding.instances.iter().flat_map(|&id| &self.instances[id].origins);
        let counts = each.filter(|it| it.confidence().is_answer()).counts_by(|it| it.origin);
        let most = counts.values().max().filter(|_| finding.kind.as_str() == "index_shift");
        let behind = counts.iter().filter(|(_, count)| most.is_none_or(|most| *count == most));
        behind.map(|(&origin, _)| origin).sorted().collect()
    }

    /// Of the edits that reach a change, and then of all other origins. Each has the worst first.
    pub fn outcomes_by_side(&self) -> (Vec<Outcome>, Vec<Outcome>) {
        self.outcomes().into_iter().partition(|it| !self.origins[it.origin].kind.is_unrelated())
    }

    /// What to say where no change is known to come from outside the pull request.
    pub fn nothing_unrelated(&self) -> &'static str {
        let changes = self.instances.iter().filter(|it| it.action > Action::Read);
        let mut origins = changes.map(|it| it.origins.first());
        if self.edits.as_ref().is_some_and(|edits| edits.is_partial) {
            "Nothing that is known: the plan may lack changes."
        } else if origins.all(|first| first.is_some_and(|it| it.confidence().is_answer())) {
            "Nothing."
        } else {
            "Nothing that is known: some changes have no settled origin."
        }
    }

    /// The changes that the plan would have without the pull request, certainly or probably.
    /// Empty if there is no base.
    pub fn unrelated_changes(&self) -> Vec<InstanceId> {
        let is_unrelated = |&id: &InstanceId| {
            let instance = &self.instances[id];
            let mut answers =
                instance.origins.iter().filter(|it| it.confidence() >= Confidence::Likely);
            instance.action != Action::Read
                && answers.any(|it| self.origins[it.origin].kind.is_unrelated())
        };
        (0..self.instances.len()).filter(|_| self.edits.is_some()).filter(is_unrelated).collect()
    }
}
