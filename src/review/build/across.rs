//! What the plans of several stacks say about each other.

use itertools::Itertools;

use crate::finding::{OutputLink, may_read_unseen};
use crate::plan::Plan;
use crate::prose::Prose;
use crate::review::{InstanceId, PlanReview};
use crate::secret::{Sentence, Span};

const MAX_NAMED: usize = 3;

/// What happens to an instance and why, for the review of another plan, which lacks its positions.
pub fn why(review: &PlanReview, id: InstanceId) -> Sentence {
    let instance = &review.instances[id];
    let fate = Sentence::new("It is made from ").code(&instance.address).words(", which ");
    let fate = fate.words(instance.fate()).words(".");
    let Some(origin) = instance.origins.first().filter(|it| it.likely) else { return fate };
    let spans = review.origins[origin.origin].text.0.iter().map(|span| match span {
        Span::Instance(id) => Span::Code(review.instances[*id as usize].address.clone()),
        other => other.clone(),
    });
    let lead = if origin.certain { " That starts here: " } else { " That probably starts here: " };
    fate.words(lead).then(Prose(spans.collect()))
}

/// Tells each plan which others wait for it, and which it may wait for unseen.
pub fn add_notices(
    reviews: &mut [PlanReview],
    plans: &[Plan],
    current: &[usize],
    links: &[Vec<OutputLink>],
) {
    let waiting = |giver: usize| {
        current.iter().copied().filter(move |&at| links[at].iter().any(|it| it.start.plan == giver))
    };
    let givers = current.iter().filter(|&&at| !plans[at].outputs.is_empty()).collect_vec();
    for &position in current {
        let told = names(reviews, waiting(position)).map(|takers| {
            let start = Sentence::new("Its outputs change, and are read by ").then(takers);
            start.words(". Plan there again once this is applied.")
        });
        let is_unseen = |&at: &usize| {
            at != position
                && may_read_unseen(&plans[position], &plans[at])
                && links[position].iter().all(|link| link.start.plan != at)
        };
        let unseen = names(reviews, givers.iter().map(|&&at| at).filter(is_unseen)).map(|givers| {
            Sentence::new("Outputs of ").then(givers).then(Sentence::marked(
                " change. If this plan reads them, it has seen only their old values. ",
            )).then(Sentence::marked(match plans[position].terragrunt {
                Some(_) => "Its `terragrunt.hcl` does not show all that it reads; the units' plan JSON may.",
                None => "The units' folders, with their `terragrunt.hcl`, or their plan JSON would tell.",
            }))
        });
        reviews[position].notices.extend(told.into_iter().chain(unseen));
    }
}

fn names(reviews: &[PlanReview], mut positions: impl Iterator<Item = usize>) -> Option<Sentence> {
    let named = positions.by_ref().take(MAX_NAMED);
    let mut named = named.map(|at| Sentence::default().code(&reviews[at].name)).collect_vec();
    named.extend(positions.next().map(|_| Sentence::new("others")));
    (!named.is_empty()).then(|| Sentence::default().list(named, "and"))
}
