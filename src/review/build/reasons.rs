//! Turns the links between facts into the review's reasons and causes.

use std::cmp::Reverse;
use std::ptr;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Case;
use super::value_words::Subject;
use crate::cause::{self, FactId, Link, Why};
use crate::prose::counted;
use crate::review::{Action, Cause, CauseKind, Certainty, Note, PlanReview, Reason, ReasonId};
use crate::secret::{Sentence, open_part, shown};

/// How many reasons an update lists. The rest are counted.
const MAX_KNOCK_ONS: usize = 5;
/// How far back a repeat is looked for, so that a wide fan-out stays linear.
const MAX_REASONS_COMPARED: usize = 16;
const MAX_EDGES_COMPARED: usize = 1000;

/// Reasons are shared: the one that explains a replacement also stands behind its consequences.
#[derive(Default)]
struct Collected<'p> {
    reasons: Vec<Reason>,
    by_link: FxHashMap<(*const Link<'p>, cause::Certainty), ReasonId>,
    by_facts: FxHashMap<Vec<FactId>, Vec<ReasonId>>,
    /// For each reason, the facts one of which it follows from.
    behind: Vec<Vec<FactId>>,
}

impl<'p> Case<'_, 'p> {
    pub(super) fn add_reasons(&self, review: &mut PlanReview) {
        let mut collected = Collected::default();
        for (id, instance) in review.instances.iter_mut().enumerate() {
            if let Some(fact) = self.causes.fact_of(id) {
                instance.reasons = self.reasons_for(vec![fact], &mut collected);
            } else if let Some(text) = self.plain_reason(id) {
                instance.reasons.push(collected.reasons.len());
                collected.behind.push(Vec::new());
                collected.reasons.push(Reason {
                    instance: id,
                    text,
                    certainty: Certainty::Stated,
                    likely: true,
                    place: None,
                    route: Vec::new(),
                    cause: None,
                    after: Vec::new(),
                    is_root: false,
                });
            }
        }
        let mut next = 0;
        while let Some(facts) = collected.behind.get_mut(next).map(std::mem::take) {
            collected.reasons[next].after = self.reasons_for(facts, &mut collected);
            next += 1;
        }
        review.reasons = collected.reasons;
        add_causes(review);
        self.add_knock_ons(review);
    }

    /// For updates that no chain passes through.
    fn add_knock_ons(&self, review: &mut PlanReview) {
        for id in 0..review.instances.len() {
            let instance = &review.instances[id];
            if instance.action == Action::Update && instance.reasons.is_empty() {
                let (subject, change) = (Subject::new(id), &self.index.instance(id).change);
                let mut told = self.causes.knock_ons(id).into_iter().unique_by(|(link, _)| {
                    (link.why.source(), link.why.path().map(|path| open_part(change, path)))
                });
                for (link, certainty) in told.by_ref().take(MAX_KNOCK_ONS) {
                    review.instances[id].reasons.push(review.reasons.len());
                    review
                        .reasons
                        .push(Reason { cause: None, ..self.reason(&subject, link, certainty) });
                }
                if let more @ 1.. = told.count() {
                    let text = Sentence::new(shown!(
                        "It has {}, not listed.",
                        counted(more, "more reason")
                    ));
                    review.instances[id].notes.push(Note { text, place: None });
                }
            }
        }
    }

    fn reasons_for(&self, facts: Vec<FactId>, collected: &mut Collected<'p>) -> Vec<ReasonId> {
        let Some(subject) = facts.first().and_then(|&fact| self.causes.facts[fact].0.instance())
        else {
            return Vec::new();
        };
        if let Some(known) = collected.by_facts.get(&facts) {
            return known.clone();
        }
        let mut links = self.causes.links_of(&facts);
        links.sort_by_key(|(link, certainty)| {
            (
                Reverse(cause::Certainty::Deduced.min(*certainty)),
                matches!(link.why, Why::Edited { edit: cause::OwnChange::Beyond, .. }),
            )
        });
        // Candidates that differ only in the attribute that they read are one reason to a reader.
        // So are those beneath one mark, whose number would give the secret's size away.
        let change = &self.index.instance(subject).change;
        let alike = |link: &Link<'p>| {
            let path = link.why.path().map(|path| open_part(change, path).to_vec());
            (link.why.source(), path, std::mem::discriminant(&link.why))
        };
        let mut kinds = Vec::<Vec<(&Link<'p>, cause::Certainty)>>::new();
        let mut positions = FxHashMap::default();
        for (link, certainty) in links {
            let entry = if let Why::Triggered { entry: Some(entry), .. } = link.why {
                Some(ptr::from_ref(entry))
            } else {
                None
            };
            let position = *positions.entry((alike(link), entry)).or_insert(kinds.len());
            kinds.resize_with(kinds.len().max(position + 1), Vec::new);
            kinds[position].push((link, certainty));
        }
        let subject = Subject::new(subject);
        let ids = kinds
            .into_iter()
            .map(|kind| self.shared_reason(&subject, &kind, collected))
            .collect_vec();
        collected.by_facts.insert(facts, ids.clone());
        ids
    }

    fn shared_reason(
        &self,
        subject: &Subject,
        alike: &[(&Link<'p>, cause::Certainty)],
        collected: &mut Collected<'p>,
    ) -> ReasonId {
        let (link, certainty) = alike[0];
        *collected.by_link.entry((ptr::from_ref(link), certainty)).or_insert_with(|| {
            let equals = alike.iter().filter(|(_, other)| *other == certainty);
            collected.behind.push(equals.filter_map(|(link, _)| link.to).collect());
            collected.reasons.push(self.reason(subject, link, certainty));
            collected.reasons.len() - 1
        })
    }

    fn reason(&self, subject: &Subject, link: &Link<'p>, certainty: cause::Certainty) -> Reason {
        let (text, place, route) = self.words_for(subject, link, certainty);
        let (why, likely) = (&link.why, certainty >= cause::Certainty::Likely);
        let certainty = match certainty {
            cause::Certainty::Possible | cause::Certainty::Likely => Certainty::Possible,
            cause::Certainty::Deduced => Certainty::Deduced,
            cause::Certainty::Stated => Certainty::Stated,
        };
        let kind = match why {
            Why::Triggered { .. } => CauseKind::Trigger,
            Why::Deferred { .. } => CauseKind::Deferral,
            _ => CauseKind::Value,
        };
        let cause = why.source().map(|instance| Cause { instance, kind, certainty, likely });
        Reason {
            instance: subject.id,
            text,
            certainty,
            likely,
            place,
            route,
            cause,
            after: Vec::new(),
            is_root: why.is_root(),
        }
    }
}

/// An instance that is only updated has causes too, where a chain passes through it.
fn add_causes(review: &mut PlanReview) {
    let PlanReview { instances, reasons, resources, .. } = review;
    let is_explained = instances
        .iter()
        .map(|instance| !instance.roots.is_empty() || instance.action == Action::Replace)
        .collect_vec();
    for (id, reason) in
        reasons.iter().enumerate().filter(|(_, reason)| !is_explained[reason.instance])
    {
        let own = &mut instances[reason.instance].reasons;
        if !own.iter().take(MAX_REASONS_COMPARED).any(|&other| reasons[other].text == reason.text) {
            own.push(id);
        }
    }
    for id in 0..instances.len() {
        let causes = instances[id].reasons.iter().filter_map(|&reason| reasons[reason].cause);
        let causes = causes
            .sorted_by_key(|cause| Reverse((cause.certainty.is_certain(), cause.likely)))
            .unique_by(|cause| cause.instance)
            .collect_vec();
        // Text shows no dependencies but these.
        let own = instances[id].resource;
        for cause in causes.iter().filter(|cause| cause.certainty.is_certain()) {
            let (other, edges) =
                (instances[cause.instance].resource, &mut resources[own].depends_on);
            if other != own && !edges.iter().rev().take(MAX_EDGES_COMPARED).contains(&other) {
                edges.push(other);
            }
        }
        instances[id].causes = causes;
    }
}
