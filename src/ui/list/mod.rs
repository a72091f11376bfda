//! The side list: findings, edits and other origins, each root cause with what follows from it, then the rest.

mod rows;

use std::sync::Arc;

use itertools::Itertools;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::answer::answer;
use super::browser;
use super::detail::{problem_heading, problem_severity};
use super::folds::Fold;
use super::session::{Opened, Selection, Session};
use super::text::{breakable, brief_sentence, instances_label, placed_name, plain};
use super::widgets::{
    Button, action_symbol, block, branch, doubt_tag, icon, icons, inline, instance_symbol, nothing,
    reused, severity_icon, span,
};
use super::window::Window;
use crate::layout::{ViewState, edit_place};
use crate::review::{Action, Outcome, PlanReview};
use rows::{Branch, ListRow};

const GUESSED_ROW_HEIGHT: i32 = 36;

#[derive(Clone, Copy)]
struct List {
    session: Session,
    rows: Memo<Vec<ListRow>>,
    /// Only its actions matter.
    filter: Memo<ViewState>,
    window: Window,
}

pub fn list(session: Session) -> AnyView {
    let filter = Memo::new(move |_| ViewState {
        actions: session.state.read().actions.clone(),
        ..ViewState::default()
    });
    let rows = Memo::new(move |_| {
        let (opened, filter, results) = (session.opened(), filter.read(), session.results.read());
        match results.is_some() || !filter.actions.is_empty() {
            true => rows::found(opened.plan(), &filter, results.as_deref()),
            false => {
                let answer = session.app.is_narrow.get().then_some(ListRow::Answer);
                answer
                    .into_iter()
                    .chain(rows::summary(&opened, Some(&session.folds.read())))
                    .collect()
            }
        }
    });
    let window = Window::new("#list", Box::new(|rows| rows.len() as i32 * GUESSED_ROW_HEIGHT));
    let list = List { session, rows, filter, window };
    list.follow_selection();
    // A row is built again only if it differs, so that folding keeps the focus where it is.
    let slot = move |at: usize| {
        let row = Memo::new(move |_| rows.read().get(at).copied());
        reused(move || row.get().map_or_else(nothing, |row| list.row(row)))
    };
    view! {
        <nav
            id="list"
            tabindex="-1"
            aria-label="Summary of the plan"
            on:scroll=move |_| window.scrolled()
            on:keydown=move |event| window.step(&event)
        >
            {window.rows(Memo::new(move |_| rows.read().len()), Arc::new(slot))}
        </nav>
    }
    .into_any()
}

/// The row of a thing that can be selected.
pub fn selector(session: Session, opened: &Opened, selection: Selection) -> AnyView {
    selecting(session, selection, item(opened, selection)).view()
}

fn selecting(session: Session, selection: Selection, content: Vec<AnyView>) -> Button {
    Button::new("row", content, move || session.explain(selection))
        .state("aria-current", move || session.selection.get() == Some(selection))
}

impl List {
    /// Other rows start from their top, and a new selection is brought into sight.
    fn follow_selection(self) {
        let session = self.session;
        Effect::new(move |last: Option<(_, Option<Selection>)>| {
            let listing = (session.query.get(), self.filter.get());
            let selection = session.selection.get();
            let is_same_listing = last.as_ref().is_some_and(|(before, _)| *before == listing);
            let follows = match last {
                Some((_, before)) if is_same_listing || before != selection => true,
                // The best results of a search, and what a plan opens with, are at the top.
                Some(_) if !listing.0.is_empty() => false,
                _ => selection != session.opened().opening_selection,
            };
            let goal = selection.filter(|_| follows);
            goal.into_iter().for_each(|goal| self.unfold_to(goal));
            let has_row = goal.is_some_and(|goal| !self.rows_of(goal).is_empty());
            if !is_same_listing {
                self.window.forget_heights();
            }
            if has_row {
                spawn_local(self.scroll_to_selection());
            } else if !is_same_listing {
                self.window.rewind();
            }
            (listing, selection)
        });
    }

    /// Drawing other rows takes a while, so the answer in the other panels comes first.
    async fn scroll_to_selection(self) {
        browser::painted().await;
        if let Some(selection) = self.session.selection.try_get_untracked().flatten() {
            self.window.show_any(&self.rows_of(selection));
        }
    }

    fn rows_of(self, selection: Selection) -> Vec<usize> {
        let opened = self.session.opened();
        let rows = self.rows.read_untracked();
        rows.iter().positions(|row| row.stands_for(opened.plan(), selection)).collect()
    }

    fn unfold_to(self, selection: Selection) {
        const MAX_FOLD_DEPTH: usize = 2;
        let opened = self.session.opened();
        let is_summary = self.session.results.read_untracked().is_none()
            && self.filter.read_untracked().actions.is_empty();
        for _ in 0..MAX_FOLD_DEPTH {
            if !is_summary || !self.rows_of(selection).is_empty() {
                return;
            }
            let fold = rows::fold_hiding(&opened, &self.rows.read_untracked(), selection);
            let Some(fold) = fold else { return };
            self.session.uncover(fold);
        }
    }

    fn row(self, row: ListRow) -> AnyView {
        let opened = self.session.opened();
        match row {
            ListRow::Answer => block("", vec![untrack(|| answer(self.session))]),
            ListRow::Heading { title, count, open } => {
                let content =
                    vec![icon(icons::NEXT), span("", title), span("count", count.to_string())];
                let button = self.folder("disclosure", content, Fold::section(title), open);
                view! { <h2>{button.view()}</h2> }.into_any()
            }
            ListRow::Title { title, count } => {
                let content = vec![span("", title), span("count", count.to_string())];
                view! { <h2>{block("plain", content)}</h2> }.into_any()
            }
            ListRow::Rest { title, count } => {
                let label = vec![span("hint", format!("Show {count} more"))];
                self.folder("row", label, Fold::rest(title), false).view()
            }
            ListRow::Plan(position) => self.plan(&opened, position),
            ListRow::Root { position, open } => self.root(opened.plan(), position, open),
            ListRow::Branch(branch) => self.branch(opened.plan(), branch),
            ListRow::Item(selection) => selector(self.session, &opened, selection),
            ListRow::Remark(text) => block("remark", vec![span("hint", text)]),
        }
    }

    fn folder(self, class: &'static str, content: Vec<AnyView>, fold: Fold, open: bool) -> Button {
        let flip = move || _ = self.session.folds.write().insert(fold.clone(), !open);
        Button::new(class, content, flip).state("aria-expanded", move || open)
    }

    fn plan(self, opened: &Opened, position: usize) -> AnyView {
        let (plan, current) = (&opened.review.plans[position], position == opened.position);
        let worst = plan.focus.map_or(Action::NoOp, |id| plan.instances[id].action);
        let lines = vec![breakable("title", &plan.name), plain("where", &plan.verdict)];
        let alert =
            plan.findings.first().map_or_else(nothing, |finding| severity_icon(finding.severity));
        let mark = plan.alarm().map_or_else(|| action_symbol(worst, worst.symbol()), severity_icon);
        let content = vec![mark, inline("stacked", lines), alert];
        Button::new("row", content, move || self.session.switch_plan(position))
            .state("aria-current", move || current)
            .view()
    }

    fn root(self, plan: &PlanReview, position: usize, open: bool) -> AnyView {
        let root = &plan.roots[position];
        let lines = vec![
            placed_name(plan, root.instance, 1, 0),
            inline("change", vec![brief_sentence(plan, &root.change)]),
            inline(
                "impact",
                vec![brief_sentence(plan, &root.impact), doubt_tag(root.confidence())],
            ),
        ];
        let content =
            vec![instance_symbol(&plan.instances[root.instance]), inline("stacked", lines)];
        let fold = match root.tree().next().is_none() {
            true => nothing(),
            false => self
                .folder(
                    "icon-button disclosure",
                    vec![icon(icons::NEXT)],
                    Fold::Root(root.instance),
                    open,
                )
                .labelled("What follows from it")
                .view(),
        };
        block(
            "root-cause",
            vec![selecting(self.session, Selection::Instance(root.instance), content).view(), fold],
        )
    }

    fn branch(self, plan: &PlanReview, twig: Branch) -> AnyView {
        let (session, Branch { first, count, depth, confidence, context }) = (self.session, twig);
        let is_current = move || {
            let stands_for = |it| ListRow::Branch(twig).stands_for(session.opened().plan(), it);
            session.selection.get().is_some_and(stands_for)
        };
        let mut content = instances_label(plan, first, count, context);
        content.push(doubt_tag(confidence));
        let button = selecting(session, Selection::Instance(first), content);
        branch(depth, vec![button.state("aria-current", is_current).view()])
    }
}

/// What a row shows of a thing that can be selected.
fn item(opened: &Opened, selection: Selection) -> Vec<AnyView> {
    let plan = opened.plan();
    let (mark, lines) = match selection {
        Selection::Instance(id) => {
            let instance = &plan.instances[id];
            let remarks = [
                (instance.moved_from.is_some(), "moved"),
                (instance.imported, "imported"),
                (instance.deposed.is_some(), "deposed"),
            ];
            let mut lines = vec![placed_name(plan, id, 1, 0)];
            lines.extend(
                remarks.iter().filter(|(holds, _)| *holds).map(|(_, text)| span("tag", *text)),
            );
            (instance_symbol(instance), lines)
        }
        Selection::Finding(at) => {
            let finding = &plan.findings[at];
            let title = inline("change", vec![brief_sentence(plan, &finding.title)]);
            let (severity, label) = plan.standing(finding);
            (severity_icon(severity), vec![plain("title", &label), title])
        }
        Selection::Origin(at) => {
            let (origin, outcome) = (&plan.origins[at], opened.outcome(at));
            let worst = outcome.map_or(Action::NoOp, Outcome::worst);
            let edit = opened.index.blame.edit_of(at);
            let words = match edit {
                Some(edit) => opened.index.blame.words(plan, edit) + ".",
                None => outcome.map(|it| it.words().to_string()).unwrap_or_default(),
            };
            let place = match edit {
                Some(edit) => Some(edit_place(plan, edit)),
                None => origin.place.as_ref().map(|it| it.file_and_line().to_string()),
            };
            let place = place.map(|place| breakable("where", &place));
            let text = inline("change", vec![brief_sentence(plan, &origin.text)]);
            let lines = [text, plain("impact", &words)].into_iter().chain(place);
            (action_symbol(worst, worst.symbol()), lines.collect())
        }
        Selection::Problem(at) => {
            let problem = &plan.problems[at];
            let lines = vec![
                span("title", problem_heading(problem.kind)),
                plain("change", &problem.summary),
            ];
            (severity_icon(problem_severity(problem.kind)), lines)
        }
        Selection::Output(at) => {
            let output = &plan.outputs[at];
            (
                action_symbol(output.action, output.action.symbol()),
                vec![breakable("local", &output.name)],
            )
        }
        Selection::Drift(at) => {
            let action = if plan.drift[at].deleted { Action::Delete } else { Action::Update };
            (
                action_symbol(action, action.symbol()),
                vec![breakable("local", &plan.drift[at].address)],
            )
        }
        Selection::Comparison(at) => {
            let (comparison, plans) = (&opened.review.comparisons[at], &opened.review.plans);
            let names =
                format!("{} → {}", plans[comparison.earlier].name, plans[comparison.later].name);
            (nothing(), vec![plain("title", &comparison.verdict), breakable("where", &names)])
        }
    };
    vec![mark, inline("stacked", lines)]
}
