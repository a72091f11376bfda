//! One plan in three panels, with its notices above them.

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

use super::app::Intent;
use super::intake::{self, Pick};
use super::session::{Pane, Session};
use super::text::sentence;
use super::widgets::{Button, block, first_few, icons, severity_icon};
use super::{browser, canvas, detail, export, header, list, shortcuts};
use crate::review::{Severity, doubt_notice};

const NARROWEST: i32 = 200;
const WIDEST: i32 = 900;

const PANES: [(Pane, &str, &str); 3] = [
    (Pane::List, "Summary", "panels on-list"),
    (Pane::Graph, "Graph", "panels on-graph"),
    (Pane::Detail, "Details", "panels on-detail"),
];

pub fn workbench(session: Session) -> AnyView {
    let camera = canvas::Camera::new();
    shortcuts::listen_in_plan(session, camera);
    let width = |key, share: f64, least, most| {
        let screen =
            window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or_default();
        let remembered = browser::remembered(key).and_then(|width| width.parse().ok());
        RwSignal::new(remembered.unwrap_or(((screen * share) as i32).clamp(least, most)))
    };
    let (left, right) = (width("list", 0.19, 220, 360), width("detail", 0.26, 300, 520));
    let class = move || {
        PANES.iter().find(|(pane, ..)| *pane == session.pane.get()).map(|(.., class)| *class)
    };
    let tab = |(pane, name, _)| {
        let button = Button::text("", name, move || session.pane.set(pane));
        button.state("aria-pressed", move || session.pane.get() == pane).view()
    };
    view! {
        {header::header(session)}
        <main class="workbench">
            {notices(session)}
            <div class=class style=move || format!("--list: {}px; --detail: {}px", left.get(), right.get())>
                {list::list(session)}
                {resizer("list", left, 1)}
                {canvas::canvas(session, camera)}
                {resizer("detail", right, -1)}
                {detail::detail(session)}
            </div>
            <nav class="panes" aria-label="Panels">{Vec::from(PANES.map(tab))}</nav>
            {export::dialog(session)}
        </main>
    }
    .into_any()
}

/// `direction` is 1 if the panel grows as the handle moves right.
fn resizer(panel: &'static str, width: RwSignal<i32>, direction: i32) -> AnyView {
    let grabbed = StoredValue::new(None);
    let resize = move |to: i32| {
        width.set(to.clamp(NARROWEST, WIDEST));
        browser::remember(panel, &width.get_untracked().to_string());
    };
    let grab = move |event: PointerEvent| {
        let _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        grabbed.set_value(Some((event.client_x(), width.get_untracked())));
        event.prevent_default();
    };
    let drag = move |event: PointerEvent| {
        if let Some((from, width)) = grabbed.get_value() {
            resize(width + (event.client_x() - from) * direction);
        }
    };
    let nudge = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" => resize(width.get_untracked() - 24 * direction),
        "ArrowRight" => resize(width.get_untracked() + 24 * direction),
        _ => {}
    };
    view! {
        <div
            class="resizer"
            role="separator"
            tabindex="0"
            aria-orientation="vertical"
            aria-label=format!("Width of the {panel} panel")
            aria-valuemin=NARROWEST
            aria-valuemax=WIDEST
            aria-valuenow=move || width.get()
            on:pointerdown=grab
            on:pointermove=drag
            on:lostpointercapture=move |_| grabbed.set_value(None)
            on:keydown=nudge
        ></div>
    }
    .into_any()
}

fn notices(session: Session) -> AnyView {
    let (app, opened) = (session.app, session.opened());
    let plan = opened.plan();
    let mut banners = Vec::new();
    if let Some(would_settle) = &plan.would_settle {
        let mut content = vec![sentence(session, plan, &doubt_notice(would_settle), 0)];
        let offers = [("Add the folder", Pick::Folder), ("Add files", Pick::Files)];
        content.extend(
            offers.iter().filter(|_| plan.wants_sources && app.has_files.get_untracked()).map(
                |&(text, what)| {
                    Button::text("button small", text, move || intake::pick(app, what, Intent::Add))
                        .view()
                },
            ),
        );
        banners.push(banner(Severity::Note, content));
    }
    let all: Vec<_> = plan.notices.iter().chain(&opened.review.notices).cloned().collect();
    banners.insert(
        0,
        first_few(all.len(), 2, move |at| {
            // That planning failed is a plan's first notice.
            let severity =
                if at == 0 && opened.plan().errored { Severity::Danger } else { Severity::Note };
            banner(severity, vec![sentence(session, opened.plan(), &all[at], 0)])
        }),
    );
    block("notices", banners)
}

fn banner(severity: Severity, content: Vec<AnyView>) -> AnyView {
    let dismissed = RwSignal::new(false);
    let class = if severity == Severity::Danger { "banner failed" } else { "banner" };
    view! {
        <div class=class hidden=move || dismissed.get()>
            {severity_icon(severity)}
            {block("words", content)}
            {Button::icon(icons::CLOSE, "Dismiss", move || dismissed.set(true)).view()}
        </div>
    }
    .into_any()
}
