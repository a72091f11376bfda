//! What is new, gone and unchanged from one plan to the next.

use leptos::prelude::*;

use super::heading::heading;
use crate::prose::counted;
use crate::review::{Compared, Review};
use crate::ui::app::Dialog;
use crate::ui::session::Session;
use crate::ui::text::{bare_sentence, breakable, plain};
use crate::ui::widgets::{Button, block, first_few, nothing, section, span};

pub fn comparison(session: Session, review: &Review, at: usize) -> Vec<AnyView> {
    let comparison = &review.comparisons[at];
    let side = |(role, position): (&str, usize)| {
        let content = vec![span("tag", role), breakable("local", &review.plans[position].name)];
        let show = move || match session.opened().position == position {
            true => session.selection.set(session.opened().most_serious()),
            false => session.switch_plan(position),
        };
        Button::new("row", content, show).view()
    };
    let (app, pair) = (session.app, [comparison.earlier, comparison.later]);
    let mut beneath: Vec<_> = [("before", pair[0]), ("after", pair[1])].map(side).into();
    beneath.extend(comparison.notes.iter().map(|note| block("hint", vec![bare_sentence(note)])));
    if app.has_files.get_untracked() {
        let swap =
            Button::text("button small", "Swap them", move || app.compare([pair[1], pair[0]]));
        let choose = move || app.dialog.set(Some(Dialog::Open));
        let choose = (review.plans.len() > 2)
            .then(|| Button::text("button small", "Choose the pair", choose));
        beneath
            .push(block("buttons", [swap].into_iter().chain(choose).map(Button::view).collect()));
    }
    let mut views =
        vec![heading(vec![span("", "Comparison")], plain("", &comparison.verdict), beneath)];
    for (entries, noun) in comparison.groups() {
        let title = format!("{} {}", counted(entries.len(), noun), entries[0].status.words());
        let entries = entries.to_vec();
        views.push(section(
            &title,
            vec![first_few(entries.len(), 12, move |at| entry(&entries[at]))],
        ));
    }
    views
}

fn entry(entry: &Compared) -> AnyView {
    let kind = entry.kind.as_ref().map_or_else(nothing, |(_, label)| plain("tag", label));
    block("aside", vec![breakable("address", &entry.address), kind])
}
