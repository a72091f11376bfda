//! Notices, errors and findings: what a reader should see before any change.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::model::{Code, Limits, Marker, Row, RowContent, Section, Topic, more};
use crate::review::{
    Finding, Fix, PlanReview, Problem, ProblemKind, Severity, Snippet, doubt_notice,
};
use crate::secret::{Sentence, Span, shown};

const MAX_CODE_LINES_IN_VIEW: usize = 8;

pub fn notices<'a>(
    notices: impl IntoIterator<Item = &'a Sentence>,
    would_settle: Option<&Sentence>,
    limits: Limits,
) -> Section<'a> {
    let hint = would_settle.map(doubt_notice);
    Section::listing(Topic::Notices, notices.into_iter().cloned().chain(hint), limits, |notice| {
        vec![Row::item(0, Marker::Severity(Severity::Note), notice)]
    })
}

pub fn problems(plan: &PlanReview, limits: Limits) -> Section<'_> {
    let errors_first = plan.problems.iter().sorted_by_key(|it| it.kind == ProblemKind::Warning);
    Section::listing(Topic::Problems, errors_first, limits, |it| problem_rows(it, limits))
}

pub fn problem_rows(problem: &Problem, limits: Limits) -> Vec<Row<'_>> {
    let (severity, label) = match problem.kind {
        ProblemKind::PlanError => (Severity::Danger, "Planning failed: "),
        ProblemKind::ApplyError => (Severity::Danger, "Apply failed: "),
        ProblemKind::FailedCheck => (Severity::Warning, "Check failed: "),
        ProblemKind::Warning => (Severity::Note, "Warning: "),
    };
    let headline = Sentence::new(label).words(&problem.summary);
    let mut rows = vec![Row::item(0, Marker::Severity(severity), headline)];
    let instance = problem.instance.map(|id| Sentence::default().instance(id));
    let place = problem.place.as_ref().map(|place| Sentence::default().code(place));
    if instance.is_some() || place.is_some() {
        rows.push(Row::text(0, Sentence::new("At ").list(instance.into_iter().chain(place), "in")));
    }
    if problem.kind != ProblemKind::Warning {
        let lines = problem.detail.borrowed().pieces(|text| text.lines().map(str::trim).collect());
        let mut lines = lines.into_iter().filter(|line| !line.is_empty());
        let shown = lines.by_ref().take(limits.sentences);
        rows.extend(shown.map(|line| Row::text(0, Sentence::new(line))));
        rows.extend(Row::more(0, lines.count(), "line"));
    }
    rows
}

pub fn findings(plan: &PlanReview, limits: Limits) -> Section<'_> {
    Section::listing(Topic::Findings, plan.open_findings(), limits, |(_, it)| {
        finding_rows(it, limits)
    })
}

/// A finding that is accepted as a whole stands here, beneath the first of its reasons.
pub fn acceptances(plan: &PlanReview, limits: Limits) -> Section<'_> {
    let accepted = plan.accepted();
    let findings = plan.findings.iter().filter(|finding| accepted.whole(finding));
    let findings = findings.map(|it| (plan.acceptances_of(it).next(), it)).collect_vec();
    Section::listing(Topic::Accepted, &plan.acceptances, limits, |acceptance| {
        let mut rows = vec![
            Row::item(0, Marker::Plain, acceptance.sentence(limits.details)).at(&acceptance.place),
        ];
        for (_, finding) in findings.iter().filter(|(first, _)| *first == Some(acceptance)) {
            let all = finding_rows(finding, limits).into_iter().take(if limits.abridges() {
                1
            } else {
                usize::MAX
            });
            rows.extend(all.map(|row| Row { depth: row.depth + 1, ..row }));
        }
        rows
    })
}

pub fn finding_rows(finding: &Finding, limits: Limits) -> Vec<Row<'_>> {
    let headline = Sentence::new(&finding.label).words(": ").then(finding.title.clone());
    let mut rows = vec![Row::item(0, Marker::Severity(finding.severity), headline)];
    let (evidence, rest) = finding.evidence.split_at(finding.evidence.len().min(limits.sentences));
    rows.extend(evidence.iter().map(|sentence| Row::text(0, sentence.clone())));
    rows.extend(Row::more(0, rest.len(), "detail"));
    rows.extend(unnamed_instances(finding, evidence, limits).map(|text| Row::aside(0, text)));
    rows.extend(finding.fixes.iter().take(limits.details).flat_map(|fix| fix_rows(fix, limits)));
    rows.extend(Row::more(0, finding.fixes.len().saturating_sub(limits.details), "suggestion"));
    rows
}

/// The instances concerned that the sentences shown do not name.
fn unnamed_instances(finding: &Finding, evidence: &[Sentence], limits: Limits) -> Option<Sentence> {
    let spans = evidence.iter().chain([&finding.title]).flat_map(|sentence| &sentence.0);
    let named: FxHashSet<_> = spans.collect();
    let is_unnamed = |&&id: &&usize| !named.contains(&Span::Instance(id as u32));
    let unnamed = finding.instances.iter().filter(is_unnamed).collect_vec();
    let opening =
        if unnamed.len() < finding.instances.len() { "Also concerns " } else { "Concerns " };
    let (shown, rest) = unnamed.split_at(unnamed.len().min(limits.sentences));
    let names = shown.iter().map(|&&id| Sentence::default().instance(id));
    let names = names.chain((!rest.is_empty()).then(|| more(rest.len())));
    (!shown.is_empty()).then(|| Sentence::new(opening).list(names, "and").words("."))
}

fn fix_rows(fix: &Fix, limits: Limits) -> Vec<Row<'_>> {
    let mut rows = vec![Row::text(0, Sentence::new("Fix: ").then(fix.advice.clone()))];
    rows.extend(snippet_row(fix, limits));
    rows
}

pub fn snippet_row(fix: &Fix, limits: Limits) -> Option<Row<'_>> {
    match fix.snippet.as_ref()? {
        Snippet::Hcl(text) => code_row("hcl", text, limits),
        Snippet::Shell(text) => code_row("sh", text, limits),
    }
}

pub fn code_row<'a>(language: &'static str, text: &'a str, limits: Limits) -> Option<Row<'a>> {
    let code = Code { language, lines: text.trim_end().lines().collect() };
    match code.lines.len() {
        0 => None,
        // Half a fix is worse than none.
        lines if lines > limits.lines => {
            Some(Row::aside(0, Sentence::new(shown!("({} lines, too many to show here)", lines))))
        }
        lines if lines > MAX_CODE_LINES_IN_VIEW && limits.abridges() => {
            Some(Row::new(0, RowContent::Tucked(code)))
        }
        _ => Some(Row::new(0, RowContent::Code(code))),
    }
}
