//! The diff of the Edits view, with what each edit causes beside its lines.

pub mod lines;
mod rows;

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;

use super::detail::note_list;
use super::folds::Fold;
use super::list;
use super::resizer::{self, PanelSide, resizer};
use super::session::{Opened, Selection, Session};
use super::text::{breakable, plain};
use super::widgets::{Button, action_symbol, block, icon, icons, inline, nothing, reused, span};
use super::window::Window;
use crate::layout::{Sheet, edit_place, edits, sheets};
use crate::prose::counted;
use crate::review::{Action, EditId, Edits, Outcome};
use rows::DiffRow;

/// As in the style sheet, for a line that does not wrap.
const LINE_HEIGHT: i32 = 18;
/// A graph that is lower than this leaves more of the room to the diff.
const FLAT_GRAPH: i32 = 220;

#[derive(Clone, Copy)]
struct Diff {
    session: Session,
    sheets: StoredValue<Vec<Sheet>>,
    /// The selected edit, or those behind the selected change.
    lit: Memo<Vec<EditId>>,
}

pub fn diff(session: Session) -> AnyView {
    let opened = session.opened();
    let Some(all) = &opened.plan().edits else { return nothing() };
    let diff = Diff {
        session,
        sheets: StoredValue::new(sheets(all, &opened.index.blame)),
        lit: Memo::new(move |_| session.blamed()),
    };
    let rows = Memo::new(move |_| {
        rows::rows(&session.opened(), &diff.sheets.read_value(), &session.folds.read())
    });
    let guess = move |range: Range<usize>| {
        let rows = rows.read_untracked();
        rows.iter().skip(range.start).take(range.len()).map(|&row| diff.height(row)).sum()
    };
    let window = Window::new("#edits", Box::new(guess));
    let slot = move |at: usize| {
        let row = Memo::new(move |_| rows.read().get(at).copied());
        reused(move || row.get().map_or_else(nothing, |row| diff.row(row)))
    };
    diff.follow_selection(rows, window);
    let is_flat = session.scene.read_untracked().bounds().height() < FLAT_GRAPH;
    let height =
        resizer::size("edits", PanelSide::Above, if is_flat { 0.6 } else { 0.38 }, 160, 700);
    view! {
        <section
            id="edits"
            aria-label="The diff, with what each edit causes"
            tabindex="0"
            style=move || format!("--height: {}px", height.get())
            on:scroll=move |_| window.scrolled()
            on:keydown=move |event| window.step(&event)
        >
            {window.rows(Memo::new(move |_| rows.read().len()), Arc::new(slot))}
        </section>
        {resizer("edits", height, PanelSide::Above)}
    }
    .into_any()
}

impl Diff {
    /// Unfolds the file that has the selection's line, and scrolls there.
    fn follow_selection(self, rows: Memo<Vec<DiffRow>>, window: Window) {
        let session = self.session;
        Effect::new(move || {
            // On a phone the diff cannot scroll while another panel shows.
            session.pane.track();
            let Some(target) = self.row_of_selection() else { return };
            if let DiffRow::Passage { sheet, .. } = target
                && !rows.read_untracked().contains(&target)
            {
                session.uncover(Fold::File(self.sheets.read_value()[sheet].file));
            }
            request_animation_frame(move || {
                let row = rows.try_with_untracked(|rows| rows.iter().position(|it| *it == target));
                row.flatten().into_iter().for_each(|row| window.show(row));
            });
        });
    }

    fn row_of_selection(self) -> Option<DiffRow> {
        let opened = self.session.opened();
        if let Some(id) = self.lit.read().first() {
            return self.sheets.read_value().iter().enumerate().find_map(|(sheet, it)| {
                let at = it.passages.iter().position(|passage| passage.told.contains(id))?;
                Some(DiffRow::Passage { sheet, at })
            });
        }
        match self.session.selection.get()? {
            Selection::Origin(origin) => Some(DiffRow::Origin(origin)),
            _ => {
                let origins = &opened.plan().instances[self.session.selected.get()?].origins;
                Some(DiffRow::Origin(origins.first()?.origin))
            }
        }
    }

    fn height(self, row: DiffRow) -> i32 {
        LINE_HEIGHT
            * match row {
                DiffRow::Passage { sheet, at } => {
                    let passage = &self.sheets.read_value()[sheet].passages[at];
                    passage.lines.len().max(passage.told.len()) as i32
                }
                _ => 2,
            }
    }

    fn row(self, row: DiffRow) -> AnyView {
        let opened = self.session.opened();
        let Some(all) = &opened.plan().edits else { return nothing() };
        match row {
            DiffRow::File { sheet, open } => self.file(&opened, all, sheet, open),
            DiffRow::Passage { sheet, at } => self.passage(&opened, all, sheet, at),
            DiffRow::Unrelated => {
                let blame = &opened.index.blame;
                let none =
                    if blame.unrelated.is_empty() { opened.plan().nothing_unrelated() } else { "" };
                heading(block(
                    "unrelated",
                    vec![span("", blame.unrelated_title()), span("hint", none)],
                ))
            }
            DiffRow::Origin(origin) => {
                list::selector(self.session, &opened, Selection::Origin(origin))
            }
            DiffRow::End => {
                block("end", remarks(all).into_iter().map(|it| span("hint", it)).collect())
            }
        }
    }

    fn file(self, opened: &Opened, all: &Edits, position: usize, open: bool) -> AnyView {
        let sheet = &self.sheets.read_value()[position];
        let (file, blame) = (&all.files[sheet.file], &opened.index.blame);
        let mut content = vec![icon(icons::NEXT), breakable("path", &file.path)];
        content.extend(file.old_path.iter().map(|old| plain("hint", &format!("was {old}"))));
        let count = counted(sheet.edits.len(), "edit").to_string();
        content.extend(match rows::outcome(opened, sheet).map(Outcome::worst) {
            Some(worst) => vec![span("count", count), action_symbol(worst, worst.symbol())],
            None if rows::is_harmless(opened, sheet) => vec![span("count", blame.harmless_title())],
            None => vec![span("count", count)],
        });
        let fold = Fold::File(sheet.file);
        let flip = move || _ = self.session.folds.write().insert(fold.clone(), !open);
        let button = Button::new("disclosure", content, flip);
        heading(button.state("aria-expanded", move || open).view())
    }

    fn passage(self, opened: &Opened, all: &Edits, position: usize, at: usize) -> AnyView {
        let sheet = &self.sheets.read_value()[position];
        let (session, passage) = (self.session, &sheet.passages[at]);
        let source = all.files[sheet.file].lines[passage.lines.clone()].iter().map(lines::line);
        let is_ambiguous = passage.edits.len() > 1 || passage.lines.is_empty();
        let beside = passage.told.iter().map(|&id| self.consequences(opened, id, is_ambiguous));
        let inside =
            passage.told.iter().map(|&id| &all.list[id].inside).filter(|it| !it.is_empty());
        let inside = inside.map(|notes| {
            block(
                "inside",
                vec![span("title", "Inside the module"), note_list(session, notes.clone(), 0)],
            )
        });
        let content =
            [block("beside", beside.collect())].into_iter().chain(inside).collect::<Vec<_>>();
        let (owners, follows_gap) = (passage.edits.clone(), passage.follows_gap);
        let worst = owners.first().map(|&id| Selection::Origin(all.list[id].origin));
        let class = move || {
            let is_lit = !owners.is_empty() && self.lit.read().iter().any(|it| owners.contains(it));
            let flags = [(follows_gap, " gap"), (!owners.is_empty(), " edited"), (is_lit, " lit")];
            flags
                .iter()
                .filter(|(holds, _)| *holds)
                .fold("passage".to_owned(), |all, it| all + it.1)
        };
        let select = move |_| worst.into_iter().for_each(|edit| session.explain(edit));
        view! { <div class=class><div class="lines" on:click=select>{source.collect::<Vec<_>>()}</div>{content}</div> }
            .into_any()
    }

    /// `is_ambiguous` if the lines alone do not say which edit is meant.
    fn consequences(self, opened: &Opened, id: EditId, is_ambiguous: bool) -> AnyView {
        let (session, plan, blame) = (self.session, opened.plan(), &opened.index.blame);
        let (edit, outcome) = (&edits(plan)[id], blame.outcome(id));
        let effects: Vec<_> = blame.told(plan, id).into_iter().map(|step| step.effect).collect();
        let words = vec![
            plain("unseen", &edit_place(plan, id)),
            plain(if is_ambiguous { "code" } else { "unseen" }, &edit.label),
            span("outcome-words", blame.words(plan, id)),
            lines::dangers(opened, id),
            lines::together(opened, id, &effects),
            lines::afterword(opened, id),
        ];
        let (class, symbol) = match outcome.map(Outcome::worst) {
            None => ("row harmless", nothing()),
            Some(worst) => {
                let class = if worst >= Action::Delete { "row destructive" } else { "row" };
                (class, action_symbol(worst, worst.symbol()))
            }
        };
        let selection = Selection::Origin(edit.origin);
        Button::new(class, vec![symbol, inline("placed", words)], move || {
            session.explain(selection)
        })
        .state("aria-current", move || session.edit.get() == Some(id))
        .view()
    }
}

fn heading(content: AnyView) -> AnyView {
    view! { <h2>{content}</h2> }.into_any()
}

fn remarks(all: &Edits) -> Vec<String> {
    let mut remarks = Vec::new();
    if all.list.is_empty() {
        remarks.push("Nothing that this plan reads is edited.".into());
    }
    if all.unread_files > 0 {
        let files = counted(all.unread_files, "changed file");
        remarks.push(format!("Left out: {files} that this plan does not read."));
    }
    remarks
}
