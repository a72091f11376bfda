//! What differs between two plans of one stack.

mod fates;
mod model;
mod words;

pub use model::{Compared, Comparison, Status};
pub(super) use words::not_compared;

use super::PlanReview;
use crate::plan::Plan;
use crate::secret::Shown;
use crate::stack::{Basis, PlanPair};
use fates::Fates;

/// `reviews` are those of `plans`.
pub(super) fn compare(pair: PlanPair, plans: &[Plan], reviews: &[PlanReview]) -> Comparison {
    let PlanPair { earlier, later, basis, .. } = pair;
    let fates = Fates::new(&plans[earlier], &plans[later]);
    let reviews = [&reviews[earlier], &reviews[later]];
    let mut comparison = Comparison {
        earlier,
        later,
        order_is_guess: matches!(basis, Basis::Names | Basis::Given),
        verdict: Shown::default(),
        notes: Vec::new(),
        replacements: fates.replacements(reviews),
        deletions: fates.deletions(reviews),
        findings: fates.findings(reviews),
    };
    words::add(&mut comparison, pair, [&plans[earlier], &plans[later]], reviews);
    comparison
}
