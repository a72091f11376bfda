//! One edit: its lines, and the tree of what it causes.

use leptos::prelude::*;

use super::chain;
use super::heading::heading;
use crate::layout::{Twig, edit_place, edits};
use crate::review::EditId;
use crate::ui::edits::lines;
use crate::ui::session::{Opened, Selection, Session};
use crate::ui::text::{breakable, instances_label, module_of, sentence};
use crate::ui::widgets::{
    Button, block, branch, doubt_tag, first_few, inline, nothing, section, span,
};

pub fn page(session: Session, opened: &Opened, id: EditId) -> Vec<AnyView> {
    let (plan, blame) = (opened.plan(), &opened.index.blame);
    let edit = &edits(plan)[id];
    let text = sentence(session, plan, &plan.origins[edit.origin].text, 0);
    let top = heading(vec![span("", "Edit")], text, vec![source(session, opened, id)]);
    let twigs = blame.tree(plan, id);
    let summary = vec![
        span("title", blame.words(plan, id)),
        lines::dangers(opened, id),
        lines::afterword(opened, id),
    ];
    let tree = first_few(twigs.len(), 12, move |at| twig(session, id, twigs[at]));
    let inside = match edit.inside.is_empty() {
        true => nothing(),
        false => {
            section("Inside the module", vec![chain::note_list(session, edit.inside.clone(), 0)])
        }
    };
    vec![
        top,
        section("Consequences", vec![block("placed", summary), block("effects", vec![tree])]),
        inside,
    ]
}

/// Its place, which leads to the diff, and its lines.
pub fn source(session: Session, opened: &Opened, id: EditId) -> AnyView {
    let place = edit_place(opened.plan(), id);
    let show = Button::new("more", vec![breakable("", &place)], move || session.show_in_diff(id));
    let label = format!("Show {} in the diff", crate::render::escape::visible(&place));
    vec![show.labelled(&label).view(), lines::excerpt(opened, id)].into_any()
}

fn twig(session: Session, id: EditId, Twig { effect, count, depth, confidence }: Twig) -> AnyView {
    let opened = session.opened();
    let plan = opened.plan();
    let effect = &edits(plan)[id].effects[effect];
    let context = effect.after.map_or(0, |after| module_of(plan, after));
    let mut label = instances_label(plan, effect.instance, count, context);
    label.push(confidence.map_or_else(|| span("tag", "not why"), doubt_tag));
    let selection = Selection::Instance(effect.instance);
    let through = match effect.through.is_empty() {
        true => nothing(),
        false => inline("hint", vec![span("", "through "), breakable("code", &effect.through)]),
    };
    let route = chain::route(session, effect.route.clone(), module_of(plan, effect.instance));
    let how = block("how", vec![through, lines::together(&opened, id, &[effect]), route]);
    branch(depth, vec![Button::new("row", label, move || session.select(selection)).view(), how])
}
