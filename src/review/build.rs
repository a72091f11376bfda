//! Assembles a review from plans.

use super::{FORMAT_VERSION, Options, PlanReview, Review};
use crate::input::Inputs;

pub fn review(inputs: &Inputs, options: Options) -> Review {
    Review {
        format_version: FORMAT_VERSION,
        plans: inputs
            .plans
            .iter()
            .map(|plan| PlanReview { name: plan.name.clone(), ..PlanReview::default() })
            .collect(),
        opening_plan: 0,
        comparisons: Vec::new(),
        notices: inputs.notices.clone(),
        values_shown: options.show_values,
    }
}
