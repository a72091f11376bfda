//! The panel that explains whatever is selected.

mod chain;
mod comparison;
mod diff;
mod edit;
mod heading;
mod instance;
mod origins;
mod warnings;

use leptos::html;
use leptos::prelude::*;

pub use chain::note_list;
use heading::heading;
pub use warnings::{problem_heading, problem_severity};

use super::session::{Selection, Session};
use super::text::{breakable, instance_row, plain};
use super::widgets::{action_symbol, block, live, nothing, section, span};
use crate::layout::edit_place;
use crate::review::{Action, Drift, Output, PlanReview};

pub fn detail(session: Session) -> AnyView {
    let panel = NodeRef::<html::Section>::new();
    let selection = Memo::new(move |_| session.selection.get());
    Effect::new(move || {
        selection.with(|_| ());
        panel.get_untracked().iter().for_each(|panel| panel.set_scroll_top(0));
    });
    let content = move || {
        let opened = session.opened();
        let plan = opened.plan();
        match selection.get() {
            Some(Selection::Instance(id)) => instance::instance(session, &opened, id),
            Some(Selection::Finding(at)) => warnings::finding_page(session, plan, at),
            Some(Selection::Origin(at)) => match opened.index.blame.edit_of(at) {
                Some(id) => edit::page(session, &opened, id),
                None => origins::page(session, &opened, at),
            },
            Some(Selection::Problem(at)) => {
                warnings::problem_page(session, plan, &plan.problems[at])
            }
            Some(Selection::Output(at)) => output(&plan.outputs[at]),
            Some(Selection::Drift(at)) => drift(session, plan, &plan.drift[at]),
            Some(Selection::Comparison(at)) => comparison::comparison(session, &opened.review, at),
            None => unselected(plan),
        }
        .into_any()
    };
    let announcement = move || {
        let opened = session.opened();
        if let Some(id) = session.edit.get() {
            return Some(format!(
                "{}: {}",
                edit_place(opened.plan(), id),
                opened.index.blame.words(opened.plan(), id)
            ));
        }
        let instance = &opened.plan().instances[session.selected.get()?];
        Some(format!("{} {}", instance.address, instance.fate()))
    };
    view! {
        <section id="detail" aria-label="Details" tabindex="0" node_ref=panel>{live(content)}</section>
        <div class="unseen" aria-live="polite">{announcement}</div>
    }
    .into_any()
}

fn output(output: &Output) -> Vec<AnyView> {
    let kind = vec![action_symbol(output.action, output.action.symbol()), span("", "Output")];
    vec![
        heading(kind, breakable("address", &output.name), Vec::new()),
        diff::diff("Value", &output.diff),
    ]
}

fn drift(session: Session, plan: &PlanReview, drift: &Drift) -> Vec<AnyView> {
    let (action, kind) = match drift.deleted {
        true => (Action::Delete, "Deleted outside Terraform"),
        false => (Action::Update, "Changed outside Terraform"),
    };
    let kind = vec![action_symbol(action, action.symbol()), span("", kind)];
    let note = span("hint", "This has already happened. It is not a change that the plan makes.");
    let planned = |id| section("In this plan", vec![instance_row(session, plan, id, 0)]);
    vec![
        heading(kind, breakable("address", &drift.address), vec![note]),
        diff::diff("What the refresh found", &drift.diff),
        drift.instance.map_or_else(nothing, planned),
    ]
}

fn unselected(plan: &PlanReview) -> Vec<AnyView> {
    let advice = match plan.focus {
        Some(_) => "Select a resource in the list or the graph to see what happens to it, and why.",
        None if plan.errored => "Planning stopped before it reached any change.",
        None if plan.partial => "This part of the plan has no change to a resource. The rest may.",
        None => "This plan does nothing to any resource.",
    };
    let version = plan.tool_version.as_ref().map(|version| format!(", made by version {version}"));
    let origin = format!("From {}{}", plan.name, version.unwrap_or_default());
    vec![block(
        "empty",
        vec![plain("headline", &plan.verdict), span("hint", advice), plain("hint", &origin)],
    )]
}
