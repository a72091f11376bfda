//! Why something happens, step by step from its roots.

use std::sync::Arc;

use leptos::prelude::*;

use crate::review::{Certainty, ChainStep, InstanceId, ModuleId, Note, Place, PlanReview, Reason};
use crate::ui::session::{Selection, Session};
use crate::ui::text::{breakable, module_of, sentence, split_address, stacked_address};
use crate::ui::widgets::{
    Button, block, disclosure, first_few, inline, instance_symbol, nothing, preformatted, section,
    span,
};

/// A long chain shows this many steps at each end.
const ENDS: usize = 5;

pub fn chain(session: Session, plan: &PlanReview, id: InstanceId) -> AnyView {
    let steps: Arc<[_]> = plan.chain(id).into();
    if steps.is_empty() {
        return nothing();
    }
    let (count, tail) = (steps.len(), steps.len().saturating_sub(ENDS));
    let draw = move |at: usize| step(session, &steps[at], at);
    let last: Vec<_> = (tail..count).map(&draw).collect();
    section("Why", vec![block("chain", vec![first_few(tail, ENDS, draw), last.into_any()])])
}

fn step(session: Session, step: &ChainStep, position: usize) -> AnyView {
    let opened = session.opened();
    let (plan, id) = (opened.plan(), step.instance);
    let module = module_of(plan, id);
    let is_root = step.reasons.iter().any(|&reason| plan.reasons[reason].is_root);
    let name = vec![
        instance_symbol(&plan.instances[id]),
        stacked_address(plan, id, split_address(plan, id).1, 0),
    ];
    let tag = match (step.certain, is_root) {
        (false, _) => span("tag possible", "possible"),
        (true, true) => span("root-badge", "ROOT"),
        (true, false) => nothing(),
    };
    let name = Button::new("row", name, move || session.select(Selection::Instance(id)));
    let reasons = step.reasons.clone();
    let reasons = first_few(reasons.len(), 4, move |at| {
        let opened = session.opened();
        reason(session, opened.plan(), &opened.plan().reasons[reasons[at]], module)
    });
    let class = if step.certain { "step" } else { "step doubtful" };
    block(
        class,
        vec![
            span("number", (position + 1).to_string()),
            block("who", vec![name.view(), tag]),
            reasons,
        ],
    )
}

fn reason(session: Session, plan: &PlanReview, reason: &Reason, module: ModuleId) -> AnyView {
    let class = if reason.certainty == Certainty::Possible { "tag possible" } else { "tag" };
    let said = inline(
        "",
        vec![sentence(session, plan, &reason.text, module), span(class, reason.certainty.label())],
    );
    let route = match reason.route.is_empty() {
        true => nothing(),
        false => block("route", vec![note_list(session, reason.route.clone(), module)]),
    };
    block("reason", vec![said, route, place(&reason.place, true)])
}

pub fn notes(session: Session, notes: Vec<Note>, module: ModuleId) -> AnyView {
    if notes.is_empty() {
        nothing()
    } else {
        section("Also", vec![note_list(session, notes, module)])
    }
}

fn note_list(session: Session, notes: Vec<Note>, module: ModuleId) -> AnyView {
    first_few(notes.len(), 5, move |at| {
        let Note { text, place: source } = &notes[at];
        block(
            "aside",
            vec![sentence(session, session.opened().plan(), text, module), place(source, true)],
        )
    })
}

/// The file and line, which unfold to the expression there.
pub fn place(place: &Option<Place>, with_excerpt: bool) -> AnyView {
    let Some(Place { file, line, excerpt }) = place else { return nothing() };
    let name = vec![breakable("", &format!("{file}:{line}"))];
    if !with_excerpt || excerpt.is_empty() {
        return block("place", name);
    }
    let excerpt = excerpt.clone();
    disclosure("place", name, move || preformatted(&excerpt))
}
