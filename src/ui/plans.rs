//! The open plans: their names in the header, and the ways to remove and compare them.

use leptos::prelude::*;

use super::app::{App, Dialog};
use super::browser;
use super::session::Session;
use super::text::{breakable, plain};
use super::widgets::{Button, block, first_few, icons, inline, nothing, section, span};
use crate::render::escape::visible;
use crate::render::names::telling;
use crate::review::Review;

/// How many characters of a name a menu shows.
const MENU_WIDTH: usize = 28;

/// Beneath the verdict: what it is about.
pub fn caption(session: Session) -> AnyView {
    let (app, opened) = (session.app, session.opened());
    let name = Some(visible(&opened.plan().name)).filter(|_| opened.review.plans.len() == 1);
    let words = [name.map(String::from), holdings(app, opened.position)];
    let words = words.into_iter().flatten().collect::<Vec<_>>().join(", ");
    if words.is_empty() {
        return nothing();
    }
    Button::text("caption", words, move || app.dialog.set(Some(Dialog::Open))).view()
}

/// "with sources and diff". A report or a link holds no files.
fn holdings(app: App, position: usize) -> Option<String> {
    let held = app.holdings(position);
    let words = if held.is_empty() { "without sources".into() } else { format!("with {held}") };
    match app.is_restored() {
        true => Some("review only".into()),
        false => app.has_files.get_untracked().then_some(words),
    }
}

pub fn switcher(session: Session) -> AnyView {
    let opened = session.opened();
    if opened.review.plans.len() == 1 {
        return nothing();
    }
    menu(&opened.review, "Plan", opened.position, move |position| {
        session.switch_plan(position);
        // The next plan's header has a menu of its own.
        request_animation_frame(|| browser::focus(".bar select"));
    })
}

fn menu(
    review: &Review,
    label: &'static str,
    chosen: usize,
    choose: impl Fn(usize) + 'static,
) -> AnyView {
    let names: Vec<_> = review.plans.iter().map(|plan| visible(&plan.name)).collect();
    let short = telling(&names, MENU_WIDTH);
    let options = review.plans.iter().zip(short).enumerate().map(|(at, (plan, name))| {
        let state = match (plan.errored, plan.partial) {
            (true, _) => " (failed)",
            (_, true) => " (partial)",
            _ => "",
        };
        let title = names[at].to_string();
        view! { <option value=at selected=at == chosen title=title>{name + state}</option> }
    });
    let options: Vec<_> = options.collect();
    let changed = move |event| event_target_value(&event).parse().into_iter().for_each(&choose);
    view! { <select aria-label=label on:change=changed>{options}</select> }.into_any()
}

/// For the Open dialog.
pub fn sections(app: App) -> Vec<AnyView> {
    let Some(shown) = app.shown.get_untracked() else { return Vec::new() };
    let review = shown.review.clone();
    let row = move |at: usize| {
        let name = &review.plans[at].name;
        let lines =
            vec![breakable("title", name), plain("where", &holdings(app, at).unwrap_or_default())];
        let remove = Button::icon(icons::CLOSE, &format!("Remove {}", visible(name)), move || {
            app.remove(at)
        });
        block("open-plan", vec![inline("stacked", lines), remove.view()])
    };
    let review = &shown.review;
    let mut sections = vec![section("Open now", vec![first_few(review.plans.len(), 4, row)])];
    if review.plans.len() > 1 {
        let own = review.comparisons.iter().find(|it| [it.earlier, it.later].contains(&shown.plan));
        let pair = RwSignal::new(own.map_or([0, 1], |it| [it.earlier, it.later]));
        let side = |at: usize, label| {
            menu(review, label, pair.get_untracked()[at], move |plan| pair.write()[at] = plan)
        };
        let compare = Button::text("button", "Compare", move || app.compare(pair.get_untracked()));
        let parts =
            vec![side(0, "Earlier plan"), span("", "→"), side(1, "Later plan"), compare.view()];
        sections.push(section("Compare two of them", vec![block("buttons pair", parts)]));
    }
    sections
}
