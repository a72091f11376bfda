//! Where the changes start: one line for each origin, with what it causes.

use super::{Limits, Marker, Row, Section, Topic};
use crate::review::{Instance, Outcome, PlanReview};
use crate::secret::{Sentence, shown};

pub fn section(plan: &PlanReview, limits: Limits) -> Section<'_> {
    listed(Topic::Origins, plan, plan.outcomes(), limits)
}

pub fn listed(
    topic: Topic,
    plan: &PlanReview,
    mut outcomes: Vec<Outcome>,
    limits: Limits,
) -> Section<'_> {
    let told = match limits.abridges() {
        true => outcomes.partition_point(|outcome| outcome.confidence().is_answer()),
        false => outcomes.len(),
    };
    let folded = outcomes.split_off(told).len();
    let mut section = Section::listing(topic, &outcomes, limits, |it| vec![row(plan, it)]);
    if let Some(last) = section.entries.last_mut() {
        last.rows.extend(Row::folded(0, folded, "other possible origin").map(Row::into_item));
    }
    section
}

fn row<'a>(plan: &'a PlanReview, outcome: &Outcome) -> Row<'a> {
    let origin = &plan.origins[outcome.origin];
    let text = origin.text.clone().words(" ").words(outcome.words());
    Row::item(0, Marker::action(outcome.worst()), text).at(&origin.place)
}

/// All the origins of one change.
pub fn rows_of<'a>(plan: &'a PlanReview, instance: &Instance) -> Vec<Row<'a>> {
    let rows = instance.origins.iter().map(|it| {
        let origin = &plan.origins[it.origin];
        let doubt = it.confidence().doubt().map(|doubt| Sentence::new(shown!(" ({})", doubt)));
        let text = origin.text.clone().then(doubt.unwrap_or_default());
        Row::item(0, Marker::Plain, text).at(&origin.place)
    });
    rows.collect()
}
