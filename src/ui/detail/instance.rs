//! One instance: what happens to it, why, what to beware of, and what it is tied to.

use leptos::prelude::*;

use super::heading::heading;
use super::{chain, diff, origins, warnings};
use crate::layout::View;
use crate::review::{Confidence, Instance, InstanceId, Note, PlanReview};
use crate::secret::Sentence;
use crate::ui::browser;
use crate::ui::session::{Opened, Pane, Selection, Session};
use crate::ui::text::{address, instance_row, module_of, plain, resource_row};
use crate::ui::widgets::{
    Button, block, copy_button, first_few, icons, instance_symbol, nothing, section, severity_icon,
    span,
};

/// In the heading. All findings follow beneath it.
const MAX_ALERTS: usize = 4;

pub fn instance(session: Session, opened: &Opened, id: InstanceId) -> Vec<AnyView> {
    let plan = opened.plan();
    let (instance, module) = (&plan.instances[id], module_of(plan, id));
    let concerns = |&at: &usize| {
        plan.findings[at].instances.contains(&id) || plan.findings[at].related.contains(&id)
    };
    let findings: Vec<_> = (0..plan.findings.len()).filter(concerns).collect();
    let problems = plan.problems.iter().filter(|problem| problem.instance == Some(id));
    let notes = deposal(instance).into_iter().chain(instance.notes.iter().cloned()).collect();
    let related = |title, ids: &[usize], row: fn(Session, &PlanReview, usize, usize) -> AnyView| {
        let (ids, count) = (ids.to_vec(), ids.len());
        listing(
            title,
            count,
            first_few(count, 6, move |at| row(session, session.opened().plan(), ids[at], module)),
        )
    };
    let effects = opened.index.followers.effects(plan, id);
    let effects = |wanted| -> Vec<_> {
        effects.iter().filter(|(_, confidence)| *confidence == wanted).map(|(id, _)| *id).collect()
    };
    let cards = findings.clone();
    let card = move |at: usize| {
        warnings::finding_card(session, session.opened().plan(), cards[at], module)
    };
    vec![
        top(session, plan, id, &findings),
        problems.map(warnings::problem_card).collect::<Vec<_>>().into_any(),
        origins::of_change(session, opened, id),
        chain::chain(session, plan, id),
        chain::notes(session, notes, module),
        listing("Findings", findings.len(), first_few(findings.len(), 4, card)),
        diff::diff("Attributes", &instance.diff),
        related("Causes changes to", &effects(Confidence::Certain), instance_row),
        related("Probably causes changes to", &effects(Confidence::Likely), instance_row),
        related("May cause changes to", &effects(Confidence::Possible), instance_row),
        related("Depends on", &plan.resources[instance.resource].depends_on, resource_row),
        related("Needed by", &opened.index.dependants[instance.resource], resource_row),
    ]
}

fn listing(title: &str, count: usize, content: AnyView) -> AnyView {
    if count == 0 { nothing() } else { section(title, vec![content]) }
}

fn top(session: Session, plan: &PlanReview, id: InstanceId, findings: &[usize]) -> AnyView {
    let instance = &plan.instances[id];
    let fate = instance.fate().strip_prefix("is ").unwrap_or(instance.fate());
    let nearby = Button::text("button small", "Show nearby", move || {
        session.set_view(View::Nearby);
        session.pane.set(Pane::Graph);
    });
    let kind = vec![
        instance_symbol(instance),
        span("fate", fate),
        copy_button(session.app, "the address", &instance.address),
    ];
    let alert = |&at: &usize| {
        let content = {
            let (severity, label) = plan.standing(&plan.findings[at]);
            vec![severity_icon(severity), plain("", &label)]
        };
        Button::new("button small", content, move || browser::focus(&format!("#finding-{at}")))
            .view()
    };
    let mut actions: Vec<_> = findings.iter().take(MAX_ALERTS).map(alert).collect();
    actions.extend([nearby.view(), siblings(session, plan, id)]);
    heading(
        kind,
        address(plan, id),
        vec![
            instance.real_name.as_ref().map_or_else(nothing, |name| plain("real-name", name)),
            chain::place(&instance.place, false),
            block("buttons", actions),
        ],
    )
}

/// Steps through the other instances of the resource.
fn siblings(session: Session, plan: &PlanReview, id: InstanceId) -> AnyView {
    let all = &plan.resources[plan.instances[id].resource].instances;
    let Some(at) = all.iter().position(|&other| other == id).filter(|_| all.len() > 1) else {
        return nothing();
    };
    let step = |outline, label, to: usize| {
        let selection = Selection::Instance(all[to % all.len()]);
        Button::icon(outline, label, move || session.select(selection)).view()
    };
    block(
        "siblings",
        vec![
            step(icons::PREVIOUS, "Previous instance", at + all.len() - 1),
            span("", format!("{} of {}", at + 1, all.len())),
            step(icons::NEXT, "Next instance", at + 1),
        ],
    )
}

fn deposal(instance: &Instance) -> Option<Note> {
    let text = Sentence::new("This is the deposed object ").code(instance.deposed.as_ref()?);
    Some(Note { text, place: None })
}
