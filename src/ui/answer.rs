//! The answer in a few lines, as the terminal and the comment give it. Each line opens its details.

use itertools::Itertools;
use leptos::prelude::*;

use super::folds::Fold;
use super::session::{Selection, Session};
use super::text::{bare_sentence, plain};
use super::widgets::{Button, block, icon, icons, inline, nothing, severity_icon, span};
use crate::render::outline::{LeadPoint, Limits, Namer, points};
use crate::review::{Fix, PlanReview, Snippet};
use crate::secret::Sentence;

const TITLE: &str = "In short";

pub fn answer(session: Session) -> AnyView {
    let opened = session.opened();
    let plan = opened.plan();
    let (points, counts) = (points(plan, Limits::BRIEF), counts(plan));
    if points.is_empty() && counts.is_none() {
        return nothing();
    }
    let mut namer = Namer::new(plan);
    // The list says what the remarks without a label do.
    let labelled = points.iter().filter(|point| !point.label.is_empty());
    let lines = labelled.map(|it| line(session, it, namer.name(&it.text))).collect_vec();
    let is_open = move || is_open(session);
    let stakes = plain("stakes", plan.stakes().as_deref().unwrap_or(TITLE));
    let fold = Button::new("disclosure", vec![icon(icons::NEXT), stakes], move || toggle(session));
    let counts = counts.map(|counts| span("hint", counts));
    view! {
        <section id="answer" aria-label=TITLE>
            <div class="top"><h2>{fold.state("aria-expanded", is_open).view()}</h2>{counts}</div>
            <div class="points" hidden=move || !is_open()>{lines}</div>
        </section>
    }
    .into_any()
}

/// Terraform's own, and the moves, which neither those nor the header's include.
fn counts(plan: &PlanReview) -> Option<String> {
    let moves = (plan.summary.moved > 0).then(|| format!("{} to move", plan.summary.moved));
    let all = plan.own_counts().into_iter().chain(moves).join(", ");
    (!all.is_empty()).then(|| format!("The plan's count: {all}"))
}

fn is_open(session: Session) -> bool {
    session.folds.read().get(&Fold::section(TITLE)) != Some(&false)
}

pub fn toggle(session: Session) {
    let was_open = untrack(|| is_open(session));
    session.folds.write().insert(Fold::section(TITLE), !was_open);
}

fn line(session: Session, point: &LeadPoint, text: Sentence) -> AnyView {
    // A longer fix is in the details, where it can be copied.
    let text = match point.fix {
        Some(Fix { snippet: Some(Snippet::Hcl(code) | Snippet::Shell(code)), .. })
            if !code.contains('\n') =>
        {
            text.words(" ").code(code)
        }
        _ => text,
    };
    let mark = point.severity.map_or_else(|| span("severity", ""), severity_icon);
    let content = vec![inline("label", vec![mark, plain("", &point.label)]), bare_sentence(&text)];
    let Some(selection) =
        point.finding.map(Selection::Finding).or(point.origin.map(Selection::Origin))
    else {
        return block("point", content);
    };
    let is_fix = point.fix.is_some();
    Button::new("point", content, move || session.explain(selection))
        .state("aria-current", move || !is_fix && session.selection.get() == Some(selection))
        .view()
}
