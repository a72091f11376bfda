//! The keys that work anywhere on the page, and the help that lists them.

use itertools::Itertools;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::answer;
use super::app::{App, Dialog};
use super::browser::{self, listen};
use super::canvas::Camera;
use super::session::{Opened, Pane, Selection, Session, VIEWS};
use super::widgets::{block, dialog, inline, section, span};
use crate::layout::{View, edits};
use crate::review::{Action, EditId, InstanceId, PlanReview};

const KEYS: [(&str, &str); 16] = [
    ("/", "Search"),
    ("n p", "Next and previous replacement"),
    ("j k", "Next and previous edit, the worst first"),
    ("u d", "Up the chain to a cause, down to an effect"),
    ("0", "Go to the diff, in the Edits view"),
    ("1 2 3 4", "Causes, Changes, Everything, Nearby"),
    ("l g i", "Go to the list, the graph, the details"),
    ("← ↑ ↓ →", "In the graph, move to the next node; with Shift, pan"),
    ("Enter", "In the graph, open or close a module or resource. In Nearby, move there"),
    ("+ - f", "Zoom in, zoom out, fit"),
    ("a", "Fold or unfold the answer"),
    ("c", "Copy the selected address"),
    ("o e", "Open, export"),
    ("t", "Light or dark"),
    ("Esc", "Cancel the analysis, or clear the search, then the selection"),
    ("?", "This help"),
];

const CERTAINTIES: [(&str, &str); 4] = [
    ("stated", "The plan or the sources say so."),
    ("deduced", "It is the only candidate left."),
    ("probably", "It is the best guess among several candidates. Drawn with long dashes."),
    ("possible", "It is one of the other candidates. Drawn with short dashes."),
];

/// `handle` says whether it knew the key.
fn on_key(app: App, handle: impl Fn(&str) -> bool + 'static) {
    listen("keydown", move |event: &KeyboardEvent| {
        let modified = event.ctrl_key() || event.meta_key() || event.alt_key();
        let typing = browser::target_within(event, "input, select").is_some();
        let free = !modified && !typing && !event.default_prevented();
        if free && app.dialog.read_untracked().is_none() && handle(&event.key()) {
            event.prevent_default();
        }
    });
}

pub fn listen_everywhere(app: App) {
    on_key(app, move |key| {
        match key {
            "?" => app.dialog.set(Some(Dialog::Help)),
            "o" => app.dialog.set(Some(Dialog::Open)),
            "t" => browser::toggle_theme(),
            "Escape" if app.progress.read_untracked().is_some() => app.cancel(),
            "Escape" if app.error.read_untracked().is_some() => app.error.set(None),
            _ => return false,
        }
        true
    });
}

pub fn listen_in_plan(session: Session, camera: Camera) {
    on_key(session.app, move |key| {
        let (opened, selected) = (session.opened(), session.selected.get_untracked());
        let plan = opened.plan();
        let go = |id: Option<InstanceId>| {
            id.into_iter().for_each(|id| session.select(Selection::Instance(id)))
        };
        let edit = session.edit.get_untracked();
        let go_to_edit = |id: Option<EditId>| id.into_iter().for_each(|id| session.select_edit(id));
        match key {
            "/" => browser::focus("#search"),
            "l" => session.go_to(Pane::List),
            "g" => session.go_to(Pane::Graph),
            "i" => session.go_to(Pane::Detail),
            "n" | "p" => go(next_replacement(plan, selected, key == "n")),
            "j" | "k" => go_to_edit(next_edit(&opened, edit, key == "j")),
            "u" if edit.is_some() => {}
            "u" => match selected.and_then(|id| opened.index.cause_of(plan, id)) {
                None => go_to_edit(untrack(|| session.blamed()).first().copied()),
                cause => go(cause),
            },
            "d" if edit.is_some() => go(edit
                .and_then(|id| Some(opened.index.blame.told(plan, id).first()?.effect.instance))),
            "d" => go(selected.and_then(|id| opened.index.effect_of(plan, id))),
            "0" if session.offers(View::Edits) => session.go_to(Pane::Edits),
            "1" | "2" | "3" | "4" => {
                session.set_view(VIEWS[usize::from(key.as_bytes()[0] - b'0')].0)
            }
            "+" | "=" => camera.zoom_in(),
            "-" => camera.zoom_out(),
            "f" => camera.fit(session.scene.read_untracked().bounds()),
            "a" => answer::toggle(session),
            "e" => session.app.dialog.set(Some(Dialog::Export)),
            "c" => selected.into_iter().for_each(|id| {
                session.app.copy(plan.instances[id].address.to_string(), "the address");
            }),
            "Escape" if session.results.read_untracked().is_some() => {
                session.query.set(String::new())
            }
            "Escape" => session.selection.set(None),
            _ => return false,
        }
        true
    });
}

/// Goes round at the ends. In a plan without replacements, any change will do.
fn next_replacement(
    plan: &PlanReview,
    from: Option<InstanceId>,
    forwards: bool,
) -> Option<InstanceId> {
    let count = plan.instances.len();
    let step = if forwards { 1 } else { count.checked_sub(1)? };
    let start = from.unwrap_or(if forwards { count.checked_sub(1)? } else { 0 });
    let round = std::iter::successors(Some(start), |id| Some((id + step) % count));
    round.skip(1).take(count).find(|&id| match plan.summary.replace {
        0 => plan.instances[id].is_changed(),
        _ => plan.instances[id].action == Action::Replace,
    })
}

/// Goes round at the ends.
fn next_edit(opened: &Opened, from: Option<EditId>, forwards: bool) -> Option<EditId> {
    let all = 0..edits(opened.plan()).len();
    let mut order: Vec<_> = all.sorted_by_key(|&id| opened.index.blame.rank(id)).collect();
    if !forwards {
        order.reverse();
    }
    let next = order.iter().position(|&id| Some(id) == from).map_or(0, |at| at + 1);
    order.get(next).or(order.first()).copied()
}

pub fn help(app: App) -> AnyView {
    let key = |(keys, meaning): (&str, &str)| {
        block(
            "term",
            vec![
                inline("", keys.split(' ').map(|key| span("kbd", key)).collect()),
                span("", meaning),
            ],
        )
    };
    let certainty = |(name, meaning): (&str, &str)| {
        block("term", vec![inline("", vec![span("tag", name)]), span("", meaning)])
    };
    dialog(app, Dialog::Help, "Help", move || {
        vec![
            section("Keyboard", KEYS.map(key).into()),
            section("How sure a cause is", CERTAINTIES.map(certainty).into()),
        ]
    })
}
