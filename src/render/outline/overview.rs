//! Counts, and what there is to say about several plans together.

use itertools::Itertools;

use super::model::{Chapter, Limits, Marker, Row, Section, Topic};
use super::warnings;
use crate::prose::counted;
use crate::review::{Action, Compared, Comparison, PlanReview, Review, Summary};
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

pub fn part(review: &Review, limits: Limits) -> Chapter<'_> {
    let leading = review.leading_comparison().map(|(_, comparison)| comparison);
    let others = review.comparisons.iter().filter(|it| Some(*it) != leading);
    let mut sections = vec![
        Section::listing(Topic::Plans, &review.plans, limits, plan_rows),
        warnings::notices(&review.notices, None, limits),
        Section::listing(Topic::Comparison, leading.into_iter().chain(others), limits, |it| {
            comparison_rows(review, it, limits)
        }),
    ];
    if leading.is_some() {
        sections[1..].rotate_right(1);
    }
    Chapter {
        plan: &review.plans[0],
        is_overview: true,
        name: None,
        verdict: headline(review),
        tally: Vec::new(),
        own_counts: None,
        sections,
    }
}

/// The first line of any output.
pub fn headline(review: &Review) -> String {
    match (&review.plans[..], review.leading_comparison()) {
        ([plan], _) => plan.headline().to_string(),
        (plans @ [_, _], Some((_, comparison))) => {
            let (earlier, later) = (&plans[comparison.earlier], &plans[comparison.later]);
            let doubt = if earlier.partial || later.partial { "A plan is partial. " } else { "" };
            let (name, since) = (&later.name, &earlier.name);
            format!(
                "{doubt}Since {since}: {}. Now, in {name}: {}",
                comparison.verdict, later.verdict
            )
        }
        (plans, _) => {
            let count = |test: fn(&PlanReview) -> bool| plans.iter().filter(|it| test(it)).count();
            let replacing = count(|plan| plan.summary.replace > 0);
            let counts = [
                (replacing, "with replacements"),
                (count(|plan| plan.errored), "failed"),
                (count(|plan| plan.partial && !plan.errored), "partial"),
            ];
            let told = counts.iter().filter(|(count, _)| *count > 0);
            let told = told.map(|(count, words)| format!("{count} {words}")).join(", ");
            let told = if told.is_empty() { "0 with replacements" } else { &told };
            format!("{}, {told}", counted(plans.len(), "plan"))
        }
    }
}

fn plan_rows(plan: &PlanReview) -> Vec<Row<'_>> {
    let worst = plan.instances.iter().map(|instance| instance.action).max();
    let mut text = Sentence::default().code(&plan.name).words(": ").words(&plan.verdict);
    if !plan.findings.is_empty() {
        let labels = plan.findings.iter().map(|finding| finding.label.in_lower_case());
        text = text.words(shown!(" ({})", Shown::join(labels.unique(), ", ")));
    }
    let marker = Marker::action(worst.unwrap_or(Action::NoOp));
    vec![Row::item(0, plan.alarm().map_or(marker, Marker::Severity), text)]
}

fn comparison_rows<'a>(review: &Review, comparison: &Comparison, limits: Limits) -> Vec<Row<'a>> {
    let headline = Sentence::new("From ")
        .code(&review.plans[comparison.earlier].name)
        .words(" to ")
        .code(&review.plans[comparison.later].name)
        .words(": ")
        .words(&comparison.verdict);
    let mut rows = vec![Row::item(0, Marker::Plain, headline)];
    rows.extend(comparison.notes.iter().map(|note| Row::text(0, note.clone())));
    for (entries, noun) in comparison.groups() {
        let title = shown!("{} {}", counted(entries.len(), noun), entries[0].status.words());
        rows.push(Row::item(1, Marker::Plain, Sentence::new(title)));
        rows.extend(entries.iter().take(limits.entries).map(compared_row));
        rows.extend(Row::more(1, entries.len().saturating_sub(limits.entries), noun));
    }
    rows
}

fn compared_row<'a>(entry: &Compared) -> Row<'a> {
    let label = entry.kind.as_ref().map(|(_, label)| shown!("{}: ", label)).unwrap_or_default();
    Row::text(1, Sentence::new(label).code(&entry.address))
}
