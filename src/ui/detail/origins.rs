//! Where changes start: the origins of one change, and the changes of one origin.

use std::sync::Arc;

use leptos::prelude::*;

use super::heading::heading;
use super::{chain, edit};
use crate::layout::edits;
use crate::prose::counted;
use crate::review::{Confidence, InstanceId, OriginId, OriginRef, answer_and_rest};
use crate::ui::edits::lines;
use crate::ui::session::{Opened, Selection, Session};
use crate::ui::text::{instance_row, module_of, plain, sentence};
use crate::ui::widgets::{
    Button, block, disclosure, doubt_tag, first_few, inline, nothing, section, span,
};

pub fn of_change(session: Session, opened: &Opened, id: InstanceId) -> AnyView {
    let (plan, blame) = (opened.plan(), &opened.index.blame);
    let all = plan.instances[id].origins.iter().copied();
    let (told, folded) = answer_and_rest(all, OriginRef::confidence);
    if told.is_empty() {
        return nothing();
    }
    let list = move |origins: Vec<OriginRef>| {
        first_few(origins.len(), 3, move |at| origin_of(session, id, origins[at]))
    };
    let label = span("", counted(folded.len(), "other possible origin").to_string());
    let folded = match folded.is_empty() {
        true => nothing(),
        false => disclosure("guesses", vec![label], move || list(folded.clone())),
    };
    let several = if told.len() == 1 { "Origin" } else { "Origins" };
    let is_answer = told[0].confidence().is_answer();
    let (edited, others): (Vec<_>, Vec<_>) =
        told.into_iter().partition(|it| blame.edit_of(it.origin).is_some());
    // A mere candidate does not show where a change comes from.
    let titles = match (&plan.edits, is_answer) {
        (None, _) => ["", several],
        (Some(_), true) => ["From this pull request", blame.unrelated_title()],
        (Some(_), false) => ["Possible edits", "Possible origins"],
    };
    let groups = titles.into_iter().zip([edited, others]).filter(|(_, group)| !group.is_empty());
    let sections = groups.map(|(title, group)| section(title, vec![list(group)]));
    sections.chain([folded]).collect::<Vec<_>>().into_any()
}

fn origin_of(session: Session, id: InstanceId, link: OriginRef) -> AnyView {
    let opened = session.opened();
    let (plan, origin) = (opened.plan(), &opened.plan().origins[link.origin]);
    let text = sentence(session, plan, &origin.text, module_of(plan, id));
    let shared = opened.outcome(link.origin).filter(|outcome| outcome.changes.len() > 1);
    let others = shared.map_or_else(nothing, |outcome| {
        let show = move || session.select(Selection::Origin(link.origin));
        Button::text("more", outcome.words().to_string(), show).view()
    });
    let said = inline("", vec![text, doubt_tag(link.confidence())]);
    let source = match opened.index.blame.edit_of(link.origin) {
        Some(edit) => {
            let effects = edits(plan)[edit].effects.iter().filter(|it| it.instance == id);
            let together = lines::together(&opened, edit, &effects.collect::<Vec<_>>());
            vec![together, edit::source(session, &opened, edit)].into_any()
        }
        None => chain::place(&origin.place, true),
    };
    block("origin", vec![said, source, others])
}

pub fn page(session: Session, opened: &Opened, at: OriginId) -> Vec<AnyView> {
    let (plan, outcome) = (opened.plan(), opened.outcome(at));
    let origin = &plan.origins[at];
    let words = outcome.map_or_else(nothing, |outcome| plain("hint", &outcome.words()));
    let text = sentence(session, plan, &origin.text, 0);
    let blame = &opened.index.blame;
    let is_unrelated = blame.unrelated.iter().any(|it| it.origin == at);
    let kind = if is_unrelated { blame.unrelated_title() } else { "Origin" };
    let top = heading(vec![span("", kind)], text, vec![words, chain::place(&origin.place, true)]);
    let changes = outcome.map_or(&[][..], |outcome| &outcome.changes);
    let sections = changes.chunk_by(|a, b| a.0 == b.0).map(|run| {
        let title = match run[0].0 {
            Confidence::Certain => "Causes",
            Confidence::Likely => "Probably causes",
            Confidence::Possible => "May cause",
        };
        let ids: Arc<[_]> = run.iter().map(|&(.., id)| id).collect();
        let row = move |at: usize| instance_row(session, session.opened().plan(), ids[at], 0);
        section(title, vec![first_few(run.len(), 12, row)])
    });
    [top].into_iter().chain(sections).collect()
}
