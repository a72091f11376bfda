//! Lines of the sources, and the words that stand beside an edit.

use itertools::Itertools;
use leptos::prelude::*;

use crate::layout::{edit_place, edits};
use crate::prose::counted;
use crate::review::{Action, EditId, Effect, Severity, SourceLine};
use crate::ui::session::Opened;
use crate::ui::text::plain;
use crate::ui::widgets::{block, first_few, inline, nothing, severity_icon, span};

/// Beside one edit. Its panel has them all.
const MAX_DANGERS: usize = 2;
/// How many of the other edits are named.
const MAX_PARTNERS: usize = 3;

pub fn line(line: &SourceLine) -> AnyView {
    let (class, sign, spoken) = match (line.old, line.new) {
        (None, _) => ("source added", "+", "added"),
        (_, None) => ("source removed", "-", "removed"),
        _ => ("source", "", ""),
    };
    let number = line.new.or(line.old).unwrap_or_default().to_string();
    // A tab would be spelled out like any other control character.
    let text = plain("text", &line.text.replace('\t', "  "));
    block(class, vec![span("number", number), span("unseen", spoken), span("sign", sign), text])
}

/// The lines of one edit alone.
pub fn excerpt(opened: &Opened, id: EditId) -> AnyView {
    let Some(all) = &opened.plan().edits else { return nothing() };
    let edit = &all.list[id];
    let files = edit.old.iter().chain(&edit.new).map(|side| side.file).dedup();
    let of_file =
        |file: usize| all.files[file].lines.iter().filter(move |it| edit.covers(file, it));
    match files.flat_map(of_file).cloned().collect::<Vec<_>>() {
        none if none.is_empty() => nothing(),
        lines => block("excerpt", vec![first_few(lines.len(), 8, move |at| line(&lines[at]))]),
    }
}

/// "Only together with app.tf:3", or for how many of `effects` that holds.
pub fn together(opened: &Opened, id: EditId, effects: &[&Effect]) -> AnyView {
    let opening = match effects.iter().filter(|effect| effect.needs_others).count() {
        0 => return nothing(),
        all if all == effects.len() => "Only".into(),
        some => format!("{some} of them only"),
    };
    let partners = opened.index.blame.partners(opened.plan(), id, effects);
    let name = |&other: &EditId| {
        format!("{} ({})", edits(opened.plan())[other].label, edit_place(opened.plan(), other))
    };
    let others = match partners.len() {
        0 => "another change".into(),
        1..=MAX_PARTNERS => partners.iter().map(name).join(" and "),
        many => counted(many, "other edit").to_string(),
    };
    plain("together", &format!("{opening} together with {others}"))
}

pub fn afterword(opened: &Opened, id: EditId) -> AnyView {
    let words = opened.index.blame.afterword(opened.plan(), id);
    words.map_or_else(nothing, |words| plain("afterword", &words))
}

/// The gravest findings about what an edit destroys, such as "Data loss".
pub fn dangers(opened: &Opened, id: EditId) -> AnyView {
    let Some(outcome) = opened.index.blame.outcome(id) else { return nothing() };
    let lost = outcome.changes.iter().filter(|it| it.0.is_answer() && it.1 >= Action::Delete);
    let lost: rustc_hash::FxHashSet<_> = lost.map(|it| it.2).collect();
    let accepted = opened.plan().accepted();
    let grave = opened.plan().findings.iter().filter(|finding| {
        finding.severity == Severity::Danger
            && !accepted.whole(finding)
            && finding.instances.iter().any(|it| lost.contains(it))
            && opened.plan().origins_behind(finding).contains(&outcome.origin)
    });
    let danger =
        |label: &str| inline("danger", vec![severity_icon(Severity::Danger), plain("", label)]);
    grave
        .map(|finding| finding.label.as_str())
        .dedup()
        .take(MAX_DANGERS)
        .map(danger)
        .collect_vec()
        .into_any()
}
