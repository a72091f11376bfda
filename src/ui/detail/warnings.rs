//! Findings with their fixes, and the errors that the plan or its log reports.

use leptos::prelude::*;

use super::heading::heading;
use crate::prose::counted;
use crate::review::{
    Acceptance, Finding, Fix, ModuleId, PlanReview, Problem, ProblemKind, Severity, Snippet,
};
use crate::ui::session::{Selection, Session};
use crate::ui::text::{breakable, instance_row, module_of, plain, sentence};
use crate::ui::widgets::{
    Button, block, first_few, nothing, preformatted, section, severity_icon, severity_name,
    snippet, span,
};

fn kind(plan: &PlanReview, finding: &Finding) -> Vec<AnyView> {
    let (severity, label) = plan.standing(finding);
    vec![severity_icon(severity), plain("", &label)]
}

fn acceptances(
    session: Session,
    plan: &PlanReview,
    finding: &Finding,
    module: ModuleId,
) -> AnyView {
    let line =
        |it: &Acceptance| block("accepted", vec![sentence(session, plan, &it.sentence(3), module)]);
    plan.acceptances_of(finding).map(line).collect::<Vec<_>>().into_any()
}

fn evidence(session: Session, plan: &PlanReview, at: usize, module: ModuleId) -> AnyView {
    first_few(plan.findings[at].evidence.len(), 4, move |line| {
        let opened = session.opened();
        block(
            "aside",
            vec![sentence(
                session,
                opened.plan(),
                &opened.plan().findings[at].evidence[line],
                module,
            )],
        )
    })
}

fn fixes(session: Session, plan: &PlanReview, at: usize, module: ModuleId) -> AnyView {
    first_few(plan.findings[at].fixes.len(), 3, move |fix| {
        let opened = session.opened();
        let Fix { advice, snippet: code } = &opened.plan().findings[at].fixes[fix];
        let code = match code {
            Some(Snippet::Hcl(text) | Snippet::Shell(text)) => {
                snippet(session.app, "the fix", text)
            }
            None => nothing(),
        };
        block("fix", vec![sentence(session, opened.plan(), advice, module), code])
    })
}

/// A finding as it shows on an instance in `module`.
pub fn finding_card(session: Session, plan: &PlanReview, at: usize, module: ModuleId) -> AnyView {
    let finding = &plan.findings[at];
    let all = format!("Show all {}", counted(finding.instances.len(), "resource"));
    let all = Button::text("more", all, move || session.select(Selection::Finding(at)));
    let content = vec![
        block("kind", kind(plan, finding)),
        block("title", vec![sentence(session, plan, &finding.title, module)]),
        acceptances(session, plan, finding, module),
        evidence(session, plan, at, module),
        fixes(session, plan, at, module),
        if finding.instances.len() > 1 { all.view() } else { nothing() },
    ];
    card(format!("finding-{at}").into(), plan.standing(finding).0, content)
}

fn card(id: Option<String>, severity: Severity, content: Vec<AnyView>) -> AnyView {
    view! { <div id=id class=format!("card {}", severity_name(severity)) tabindex="-1">{content}</div> }.into_any()
}

pub fn finding_page(session: Session, plan: &PlanReview, at: usize) -> Vec<AnyView> {
    let finding = &plan.findings[at];
    let module = finding.instances.first().map_or(0, |&id| module_of(plan, id));
    let row = move |position: usize| {
        let opened = session.opened();
        instance_row(session, opened.plan(), opened.plan().findings[at].instances[position], 0)
    };
    let parts = [
        ("Evidence", finding.evidence.len(), evidence(session, plan, at, module)),
        ("What to do", finding.fixes.len(), fixes(session, plan, at, module)),
        ("Concerns", finding.instances.len(), first_few(finding.instances.len(), 12, row)),
    ];
    let parts = parts.into_iter().filter(|(_, count, _)| *count > 0);
    let top = heading(
        kind(plan, finding),
        sentence(session, plan, &finding.title, module),
        vec![acceptances(session, plan, finding, module)],
    );
    [top]
        .into_iter()
        .chain(parts.map(|(title, _, content)| section(title, vec![content])))
        .collect()
}

pub fn problem_heading(kind: ProblemKind) -> &'static str {
    match kind {
        ProblemKind::PlanError => "Planning failed",
        ProblemKind::ApplyError => "Apply failed",
        ProblemKind::FailedCheck => "Check failed",
        ProblemKind::Warning => "Warning",
    }
}

pub fn problem_severity(kind: ProblemKind) -> Severity {
    match kind {
        ProblemKind::PlanError | ProblemKind::ApplyError => Severity::Danger,
        ProblemKind::FailedCheck | ProblemKind::Warning => Severity::Warning,
    }
}

fn problem_kind(problem: &Problem) -> Vec<AnyView> {
    vec![severity_icon(problem_severity(problem.kind)), span("", problem_heading(problem.kind))]
}

fn problem_body(problem: &Problem) -> Vec<AnyView> {
    vec![
        problem
            .place
            .as_ref()
            .map_or_else(nothing, |place| block("place", vec![breakable("", place)])),
        if problem.detail.is_empty() { nothing() } else { preformatted(&problem.detail) },
    ]
}

pub fn problem_card(problem: &Problem) -> AnyView {
    let mut content = vec![
        block("kind", problem_kind(problem)),
        block("title", vec![plain("", &problem.summary)]),
    ];
    content.extend(problem_body(problem));
    card(None, problem_severity(problem.kind), content)
}

pub fn problem_page(session: Session, plan: &PlanReview, problem: &Problem) -> Vec<AnyView> {
    let concerns = |id| section("Concerns", vec![instance_row(session, plan, id, 0)]);
    vec![
        heading(problem_kind(problem), plain("", &problem.summary), problem_body(problem)),
        problem.instance.map_or_else(nothing, concerns),
    ]
}
