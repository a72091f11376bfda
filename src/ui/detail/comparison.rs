//! What is new, gone and unchanged from one plan to the next.

use leptos::prelude::*;

use super::heading;
use crate::review::{Compared, Review, Status};
use crate::ui::session::Session;
use crate::ui::text::{breakable, plain};
use crate::ui::widgets::{Button, block, first_few, nothing, section, span};

pub fn comparison(session: Session, review: &Review, at: usize) -> Vec<AnyView> {
    let comparison = &review.comparisons[at];
    let side = |(role, position): (&str, usize)| {
        let content = vec![span("tag", role), breakable("local", &review.plans[position].name)];
        Button::new("row", content, move || session.switch_plan(position)).view()
    };
    let sides = [("before", comparison.earlier), ("after", comparison.later)].map(side).into();
    let mut views =
        vec![heading(vec![span("", "Comparison")], plain("", &comparison.verdict), sides)];
    for (status, word) in
        [(Status::New, "New"), (Status::Gone, "Gone"), (Status::Unchanged, "Unchanged")]
    {
        for (entries, noun) in
            [(&comparison.findings, "findings"), (&comparison.replacements, "replacements")]
        {
            let entries: Vec<_> =
                entries.iter().filter(|entry| entry.status == status).cloned().collect();
            if !entries.is_empty() {
                let title = format!("{word} {noun} ({})", entries.len());
                views.push(section(
                    &title,
                    vec![first_few(entries.len(), 12, move |at| entry(&entries[at]))],
                ));
            }
        }
    }
    views
}

fn entry(entry: &Compared) -> AnyView {
    let kind = entry.kind.as_ref().map_or_else(nothing, |(_, label)| plain("tag", label));
    block("aside", vec![breakable("address", &entry.address), kind])
}
