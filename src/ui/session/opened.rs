//! One plan of a review, with what is worked out from it once.

use std::sync::{Arc, OnceLock};

use crate::layout::SceneIndex;
use crate::review::{Action, InstanceId, OriginId, Outcome, PlanReview, Review};
use crate::ui::search::Addresses;
use crate::ui::selection::Selection;

pub struct Opened {
    pub review: Arc<Review>,
    pub position: usize,
    pub index: SceneIndex,
    pub outcomes: Vec<Outcome>,
    pub opening_selection: Option<Selection>,
    addresses: OnceLock<Addresses>,
}

impl Opened {
    pub fn new(review: Arc<Review>, position: usize) -> Self {
        let comparison = review.comparisons.iter().rposition(|it| it.later == position);
        let mut opened = Self {
            index: SceneIndex::new(&review.plans[position]),
            outcomes: review.plans[position].outcomes(),
            review,
            position,
            opening_selection: None,
            addresses: OnceLock::new(),
        };
        opened.opening_selection = comparison.map(Selection::Comparison).or(opened.most_serious());
        opened
    }

    pub fn plan(&self) -> &PlanReview {
        &self.review.plans[self.position]
    }

    pub fn outcome(&self, origin: OriginId) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.origin == origin)
    }

    pub fn search(&self, query: &str) -> Vec<InstanceId> {
        self.addresses.get_or_init(|| Addresses::new(self.plan())).matching(self.plan(), query)
    }

    pub fn most_serious(&self) -> Option<Selection> {
        let plan = self.plan();
        let error = (plan.errored && !plan.problems.is_empty()).then_some(Selection::Problem(0));
        error.or_else(|| self.worst_edit()).or(plan.focus.map(Selection::Instance))
    }

    /// Unless something that no edit causes is worse.
    fn worst_edit(&self) -> Option<Selection> {
        let blame = &self.index.blame;
        let outcome = blame.outcome(*blame.ranked.first()?)?;
        let summary = self.plan().summary;
        let is_worst = outcome.worst() >= Action::Delete || summary.replace + summary.delete == 0;
        (is_worst && outcome.confidence().is_answer()).then_some(Selection::Origin(outcome.origin))
    }
}
