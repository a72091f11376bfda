//! One plan in three panels, with its notices and its answer above them.

use leptos::prelude::*;

use super::answer::answer;
use super::notices::notices;
use super::resizer::{self, PanelSide, resizer};
use super::session::{PANES, Pane, Session};
use super::widgets::{Button, live, nothing};
use super::{canvas, detail, export, header, list, shortcuts};
use crate::layout::View;

pub fn workbench(session: Session) -> AnyView {
    let camera = canvas::Camera::new();
    shortcuts::listen_in_plan(session, camera);
    let left = resizer::size("list", PanelSide::Left, 0.19, 220, 360);
    let right = resizer::size("detail", PanelSide::Right, 0.26, 300, 520);
    // Back and the keys can leave the Edits view while its panel shows.
    let showing = Memo::new(move |_| match session.pane.get() {
        Pane::Edits if session.state.read().view != View::Edits => Pane::Graph,
        pane => pane,
    });
    let class = move || match showing.get() {
        Pane::List => "panels on-list",
        Pane::Edits => "panels on-edits",
        Pane::Graph => "panels on-graph",
        Pane::Detail => "panels on-detail",
    };
    let tab = |(pane, name): (Pane, &str)| {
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
            {live(move || if session.app.is_narrow.get() { nothing() } else { untrack(|| answer(session)) })}
            <div class=class style=move || format!("--list: {}px; --detail: {}px", left.get(), right.get())>
                {list::list(session)}
                {resizer("list", left, PanelSide::Left)}
                {canvas::canvas(session, camera)}
                {resizer("detail", right, PanelSide::Right)}
                {detail::detail(session)}
            </div>
            <nav class="panes" aria-label="Panels">{tabs}</nav>
            {export::dialog(session)}
        </main>
    }
    .into_any()
}
