//! Counts, and what there is to say about several plans together.

use itertools::Itertools;

use super::{Limits, Marker, Part, Row, Section, Topic, warnings};
use crate::prose::counted;
use crate::review::{Action, Compared, Comparison, PlanReview, Review, Status, Summary};
use crate::secret::{Sentence, Shown, shown};

pub fn tally(summary: Summary) -> Vec<(Marker, String)> {
    let counts = [
        (Marker::action(Action::Replace), summary.replace, "to replace"),
        (Marker::action(Action::Delete), summary.delete, "to destroy"),
        (Marker::action(Action::Update), summary.update, "to update"),
        (Marker::action(Action::Create), summary.create, "to create"),
        (Marker::action(Action::Read), summary.read, "to read"),
        (Marker::action(Action::Forget), summary.forget, "to forget"),
        (Marker::action(Action::Unfamiliar), summary.unfamiliar, "unfamiliar"),
        (Marker::Plain, summary.moved, "to move"),
        (Marker::Plain, summary.imported, "to import"),
    ];
    let present = counts.into_iter().filter(|&(_, count, _)| count > 0);
    present.map(|(marker, count, words)| (marker, format!("{count} {words}"))).collect()
}

pub fn part(review: &Review, limits: Limits) -> Part<'_> {
    let replacing = review.plans.iter().filter(|plan| plan.summary.replace > 0).count();
    let failed = review.plans.iter().filter(|plan| plan.errored).count();
    let mut verdict =
        format!("{}, {replacing} with replacements", counted(review.plans.len(), "plan"));
    if failed > 0 {
        verdict += &format!(", {failed} failed");
    }
    let sections = vec![
        Section::listing(Topic::Plans, &review.plans, limits, plan_rows),
        warnings::notices(&review.notices, None, limits),
        Section::listing(Topic::Comparison, &review.comparisons, limits, |comparison| {
            comparison_rows(review, comparison, limits)
        }),
    ];
    Part { plan: &review.plans[0], name: None, verdict, tally: Vec::new(), sections }
}

fn plan_rows(plan: &PlanReview) -> Vec<Row<'_>> {
    let worst = plan.instances.iter().map(|instance| instance.action).max();
    let mut text = Sentence::default().code(&plan.name).words(": ").words(&plan.verdict);
    if !plan.findings.is_empty() {
        let labels = plan.findings.iter().map(|finding| finding.label.in_lower_case());
        text = text.words(shown!(" ({})", Shown::join(labels.unique(), ", ")));
    }
    vec![Row::item(0, Marker::action(worst.unwrap_or(Action::NoOp)), text)]
}

fn comparison_rows<'a>(review: &Review, comparison: &Comparison, limits: Limits) -> Vec<Row<'a>> {
    let headline = Sentence::new("From ")
        .code(&review.plans[comparison.earlier].name)
        .words(" to ")
        .code(&review.plans[comparison.later].name)
        .words(": ")
        .words(&comparison.verdict);
    let mut rows = vec![Row::item(0, Marker::Plain, headline)];
    for (status, word) in
        [(Status::New, "New"), (Status::Gone, "Gone"), (Status::Unchanged, "Unchanged")]
    {
        for (entries, noun) in
            [(&comparison.findings, "finding"), (&comparison.replacements, "replacement")]
        {
            let entries = entries.iter().filter(|entry| entry.status == status).collect_vec();
            if !entries.is_empty() {
                let title = shown!("{}: {}", word, counted(entries.len(), noun));
                rows.push(Row::item(1, Marker::Plain, Sentence::new(title)));
                rows.extend(entries.iter().take(limits.entries).map(|entry| compared_row(entry)));
                rows.extend(Row::more(1, entries.len().saturating_sub(limits.entries), noun));
            }
        }
    }
    rows
}

fn compared_row<'a>(entry: &Compared) -> Row<'a> {
    let label = entry.kind.as_ref().map(|(_, label)| shown!("{}: ", label)).unwrap_or_default();
    Row::text(1, Sentence::new(label).code(&entry.address))
}
