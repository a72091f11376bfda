//! One plan in three panels, with its notices above them.

use leptos::prelude::*;

use super::app::{Held, Intent};
use super::intake::{self, Pick};
use super::resizer::{self, Side, resizer};
use super::session::{Pane, Session};
use super::text::sentence;
use super::widgets::{Button, block, first_few, icons, severity_icon, span};
use super::{canvas, detail, export, header, list, shortcuts};
use crate::layout::View;
use crate::review::{Severity, doubt_notice};

const PANES: [(Pane, &str, &str); 4] = [
    (Pane::List, "Summary", "panels on-list"),
    (Pane::Edits, "Edits", "panels on-edits"),
    (Pane::Graph, "Graph", "panels on-graph"),
    (Pane::Detail, "Details", "panels on-detail"),
];

pub fn workbench(session: Session) -> AnyView {
    let camera = canvas::Camera::new();
    shortcuts::listen_in_plan(session, camera);
    let left = resizer::size("list", Side::Left, 0.19, 220, 360);
    let right = resizer::size("detail", Side::Right, 0.26, 300, 520);
    // Back and the keys can leave the Edits view while its panel shows.
    let showing = Memo::new(move |_| match session.pane.get() {
        Pane::Edits if session.state.read().view != View::Edits => Pane::Graph,
        pane => pane,
    });
    let class =
        move || PANES.iter().find(|(pane, ..)| *pane == showing.get()).map(|(.., class)| *class);
    let tab = |(pane, name, _)| {
        let turn = move || {
            if pane == Pane::Edits {
                session.set_view(View::Edits);
            }
            session.pane.set(pane);
        };
        Button::text("", name, turn).state("aria-pressed", move || showing.get() == pane).view()
    };
    let has_edits = session.offers(View::Edits);
    let tabs: Vec<_> =
        PANES.into_iter().filter(|it| has_edits || it.0 != Pane::Edits).map(tab).collect();
    view! {
        {header::header(session)}
        <main class="workbench">
            {notices(session)}
            <div class=class style=move || format!("--list: {}px; --detail: {}px", left.get(), right.get())>
                {list::list(session)}
                {resizer("list", left, Side::Left)}
                {canvas::canvas(session, camera)}
                {resizer("detail", right, Side::Right)}
                {detail::detail(session)}
            </div>
            <nav class="panes" aria-label="Panels">{tabs}</nav>
            {export::dialog(session)}
        </main>
    }
    .into_any()
}

fn notices(session: Session) -> AnyView {
    let (app, opened) = (session.app, session.opened());
    let plan = opened.plan();
    let mut banners = Vec::new();
    let base = app.base.get_untracked().filter(|_| app.has_files.get_untracked());
    let offer = |(text, what): (&str, Pick)| {
        Button::text("button small", text, move || intake::pick(app, what, Intent::Add)).view()
    };
    let lack = match base {
        Some(Held::Diff) => Some("Without the .tf files, what each edit causes is a guess."),
        Some(Held::BaseFolder) => {
            Some("The base folder is here. It waits for the .tf files as they are now.")
        }
        Some(Held::Edits) | None => None,
    };
    if let Some(lack) = lack {
        let content = vec![span("", lack), offer(("Add the folder", Pick::Folder))];
        banners.push(banner(Severity::Note, content));
    } else if let Some(would_settle) = &plan.would_settle {
        let mut content = vec![sentence(session, plan, &doubt_notice(would_settle), 0)];
        let offers = [("Add the folder", Pick::Folder), ("Add files", Pick::Files)];
        if plan.wants_sources && app.has_files.get_untracked() {
            content.extend(offers.map(offer));
        }
        banners.push(banner(Severity::Note, content));
    }
    let all: Vec<_> = plan.notices.iter().chain(&opened.review.notices).cloned().collect();
    banners.insert(
        0,
        first_few(all.len(), 2, move |at| {
            // That it failed or is partial is a plan's first notice.
            let severity = opened.plan().alarm().filter(|_| at == 0).unwrap_or(Severity::Note);
            banner(severity, vec![sentence(session, opened.plan(), &all[at], 0)])
        }),
    );
    block("notices", banners)
}

fn banner(severity: Severity, content: Vec<AnyView>) -> AnyView {
    let dismissed = RwSignal::new(false);
    let class = if severity == Severity::Note { "banner" } else { "banner failed" };
    view! {
        <div class=class hidden=move || dismissed.get()>
            {severity_icon(severity)}
            {block("words", content)}
            {Button::icon(icons::CLOSE, "Dismiss", move || dismissed.set(true)).view()}
        </div>
    }
    .into_any()
}
