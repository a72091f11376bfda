//! The page as a whole: the welcome or a plan, and what floats above either.

use std::rc::Rc;

use leptos::prelude::*;

use super::app::{App, Dialog};
use super::host::Host;
use super::intake;
use super::session::Session;
use super::text::bare_sentence;
use super::widgets::{
    Button, block, dialog, icons, live, nothing, section, severity_icon, span, text_to_copy,
};
use super::{browser, focus, header, plans, shortcuts, welcome, workbench};
use crate::render::html::SUMMARY_ID;
use crate::review::Severity;
use crate::worker::{Intent, Stage};

pub fn shell(host: Host) -> AnyView {
    let starter = host.clone();
    let app = App::new(Rc::new(move || starter.start_worker().ok()));
    if let Some(theme) = browser::remembered("theme") {
        browser::set_theme(&theme);
    }
    app.follow_history();
    focus::keep_in_panels();
    let hovering = intake::accept_transfers(app, host);
    intake::accept_scripted_files(app);
    shortcuts::listen_everywhere(app);
    app.rehearse_while_idle();
    let screen = live(move || {
        let shown = app.shown.get();
        if shown.is_none() && !app.has_started.get() {
            return nothing();
        }
        document().get_element_by_id(SUMMARY_ID).inspect(|summary| summary.remove());
        match shown {
            Some(shown) => untrack(|| workbench::workbench(Session::new(app, shown))),
            None => vec![header::bare(app), welcome::welcome(app)].into_any(),
        }
    });
    let veil = move || match (hovering.get(), app.has_files.get()) {
        (false, _) => nothing(),
        (true, false) => block("veil", vec![span("", "Drop a plan, its sources, or a diff")]),
        (true, true) => block(
            "veil",
            vec![
                span("", "Drop a new plan, or sources or a diff for this one"),
                span("hint", "Hold Shift to add a plan and compare"),
            ],
        ),
    };
    let is_busy = Memo::new(move |_| app.progress.read().is_some());
    let status = move || match is_busy.get() {
        true => progress(app),
        false => app.toast.get().map_or_else(nothing, |it| block("toast", vec![span("", it)])),
    };
    view! {
        {screen}
        {dialog(app, Dialog::Open, "Open", move || open_choices(app))}
        {shortcuts::help(app)}
        {dialog(app, Dialog::Copy, "Copy", move || vec![text_to_copy(app.uncopied.get_value())])}
        <div role="alert">{live(move || error(app))}</div>
        <div role="status">{live(status)}</div>
        {live(veil)}
    }
    .into_any()
}

fn progress(app: App) -> AnyView {
    let stage = live(move || {
        span(
            "stage-name",
            match app.progress.get() {
                Some(Stage::Loading) | None => "Loading files…",
                Some(Stage::Reading) => "Reading the plan…",
                Some(Stage::Tracing) => "Tracing causes…",
                Some(Stage::Restoring) => "Restoring what was open…",
            },
        )
    });
    let cancel = Button::text("cancel", "Cancel", move || app.cancel());
    block("toast progress", vec![span("spinner", ""), stage, cancel.view()])
}

fn error(app: App) -> AnyView {
    let Some(error) = app.error.get() else { return nothing() };
    let kept = app.shown.read_untracked().is_some().then_some("The plan that was open still is.");
    let words = vec![
        block("problem", vec![bare_sentence(&error.problem)]),
        bare_sentence(&error.remedy),
        span("hint", kept.unwrap_or_default()),
    ];
    let dismiss = Button::icon(icons::CLOSE, "Dismiss", move || app.error.set(None));
    block(
        "input-error",
        vec![severity_icon(Severity::Danger), block("words", words), dismiss.view()],
    )
}

fn open_choices(app: App) -> Vec<AnyView> {
    let mut choices = if app.has_files.get_untracked() { plans::sections(app) } else { Vec::new() };
    if app.is_restored() {
        let hint = "This tab holds the review, but not the plan. To add sources or a diff, \
            or to leave out values, give the plan again. You stay where you are.";
        choices.push(span("hint", hint));
    }
    choices.push(section("Another plan", vec![welcome::ways_in(app, Intent::Open)]));
    if app.has_files.get_untracked() {
        let hint = "The folder of .tf files, or the saved plan file, names exact causes. \
            A diff ties each change to its edit. \
            A second plan of the same stack is compared with this one.";
        let content = vec![span("hint", hint), welcome::ways_in(app, Intent::Add)];
        choices.push(section("Add to this plan", content));
        let hint = "In place of a diff: the .tf files as they were before the pull request.";
        let button = welcome::base_button(app, "button", "Add the base folder");
        let content = vec![span("hint", hint), block("buttons", vec![button])];
        choices.push(section("Compare with a base", content));
    }
    choices.push(section("Examples", vec![welcome::examples(app)]));
    choices
}
