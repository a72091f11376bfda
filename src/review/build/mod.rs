//! Assembles a review from plans. Everything taken from a plan passes through the redactor here.

mod acceptances;
mod across;
mod case;
mod circumstances;
mod edit_words;
mod edits;
mod event_words;
mod input_words;
mod listing;
mod notes;
mod origins;
mod reasons;
mod request_words;
mod roots;
mod route_words;
mod structure;
mod value_words;
mod verdict;

use std::cell::{OnceCell, RefCell};

use case::Case;
use itertools::Itertools;

use super::{Comparison, PlanReview, Review, comparison};
use crate::cause::Causes;
use crate::finding::{self, Neighbours, OutputLink};
use crate::graph::Graph;
use crate::input::Inputs;
use crate::plan::Plan;
use crate::prose::Draft;
use crate::secret::{RedactedInstances, Redactor, Sentence};
use crate::stack::Stacks;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// False leaves structure and causes alone.
    pub show_values: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { show_values: true }
    }
}

impl Review {
    /// `inputs` has a plan.
    pub(crate) fn of(inputs: &Inputs, options: Options) -> Self {
        let redactor = Redactor::new(&inputs.plans, options.show_values);
        let stacks = inputs.stacks();
        let current =
            (0..inputs.plans.len()).filter(|&at| stacks.later(at).is_none()).collect_vec();
        let plans = plan_reviews(&inputs.plans, &stacks, &current, &redactor);
        let compare = |&pair| comparison::compare(pair, &inputs.plans, &plans);
        let mut notices: Vec<_> = inputs.notices().map(|it| redactor.sentence(&it)).collect();
        notices.extend_from_slice(redactor.notices());
        notices.extend(comparison::not_compared(&stacks, &inputs.plans, &plans));
        Self {
            opening_plan: verdict::weightiest(&plans, current),
            comparisons: stacks.pairs.iter().map(compare).collect(),
            plans,
            notices,
            values_shown: options.show_values,
        }
    }

    /// Stored reviews side by side, with notices about the files that came with them.
    pub(crate) fn joined(reviews: Vec<Self>, notices: &[Draft]) -> Self {
        let join = |mut all: Self, next: Self| {
            let start = all.plans.len();
            all.comparisons.extend(next.comparisons.into_iter().map(|comparison| Comparison {
                earlier: start + comparison.earlier,
                later: start + comparison.later,
                ..comparison
            }));
            all.plans.extend(next.plans);
            all.notices.extend(next.notices);
            all.values_shown |= next.values_shown;
            let openings = [all.opening_plan, start + next.opening_plan];
            Self { opening_plan: verdict::weightiest(&all.plans, openings), ..all }
        };
        let mut all = reviews.into_iter().reduce(join).expect("there is a review");
        let redactor = Redactor::new(&[], all.values_shown);
        all.notices.extend(notices.iter().map(|notice| redactor.sentence(notice)));
        all
    }
}

/// A plan that waits for another tells why that one changes, for which that is reviewed by
/// itself, unless it has had its turn. Only if it waits too is it then reviewed again.
fn plan_reviews(
    plans: &[Plan],
    stacks: &Stacks,
    current: &[usize],
    redactor: &Redactor,
) -> Vec<PlanReview> {
    let links = finding::links(plans, current);
    let review_of = |position: usize, links: &[OutputLink], why: &dyn Fn(usize, _) -> _| {
        let earlier = stacks.earlier(position).map(|earlier| &plans[earlier]);
        plan_review(&plans[position], Neighbours { plans, earlier, links, why }, redactor)
    };
    let mut reviews = vec![OnceCell::new(); plans.len()];
    let alone = |position| review_of(position, &[], &|_, _| Sentence::default());
    for (position, links) in links.iter().enumerate().filter(|(_, links)| !links.is_empty()) {
        let why = |plan: usize, id| across::why(reviews[plan].get_or_init(|| alone(plan)), id);
        reviews[position] = review_of(position, links, &why).into();
    }
    let finished = |(position, review): (_, OnceCell<_>)| {
        review.into_inner().unwrap_or_else(|| alone(position))
    };
    let mut reviews = reviews.into_iter().enumerate().map(finished).collect_vec();
    across::add_notices(&mut reviews, plans, current, &links);
    reviews
}

fn plan_review(plan: &Plan, neighbours: Neighbours, redactor: &Redactor) -> PlanReview {
    let values = RedactedInstances::new(plan, redactor);
    let graph = Graph::new(plan);
    let causes = Causes::new(&graph);
    let mut case = Case {
        plan,
        graph: &graph,
        index: &graph.index,
        causes: &causes,
        redactor,
        redacted: &values,
        places: RefCell::default(),
        listing: None,
    };
    case.listing = case.listing();
    let mut review = PlanReview {
        name: redactor.text(&plan.name),
        tool_version: plan.tool_version.as_ref().map(|version| redactor.text(version)),
        errored: plan.errored,
        partial: plan.excerpt,
        invocations: plan.invocations.iter().map(|address| redactor.text(address)).collect(),
        notices: case.notices(),
        modules: case.modules(),
        resources: case.resources(),
        instances: (0..plan.instances.len()).map(|id| case.instance(id)).collect(),
        outputs: case.outputs(),
        drift: case.drift(),
        problems: case.problems(),
        ..PlanReview::default()
    };
    review.choose_names();
    case.add_reasons(&mut review);
    case.add_origins(&mut review);
    case.add_roots(&mut review);
    review.add_findings(finding::of(&graph, &causes, neighbours, &values));
    verdict::conclude(&mut review, plan);
    case.add_acceptances(&mut review);
    review
}
