//! The page before a plan is open.

use leptos::prelude::*;

use super::app::App;
use super::intake::{self, Pick};
use super::location::{Location, ReviewSource};
use super::widgets::{Button, block, icon, icons, live, snippet, span};
use crate::render::escape::visible;
use crate::worker::{EXAMPLES, Example, Held, Intent};

const COMMANDS: &str = "terraform plan -out=tfplan\nterraform show -json tfplan > plan.json";

pub fn welcome(app: App) -> AnyView {
    view! {
        <main class="welcome">
            <div inner_html=include_str!("../../page/introduction.html")></div>
            <div class="dropzone">
                <div role="status">{live(move || invitation(app))}</div>
                {ways_in(app, Intent::Open)}
                {live(move || base_offer(app))}
                <p class="private">{icon(icons::LOCK)} "Nothing leaves your browser."</p>
            </div>
            <h2>"To make the JSON"</h2>
            {snippet(app, "the commands", COMMANDS)}
            <p class="hint">
                "The same works with " <code>"tofu"</code> ". Or drop " <code>"tfplan"</code>
                " itself: it holds the " <code>".tf"</code>
                " files too, which give every trigger with its file and line."
            </p>
            <h2>"Or try an example"</h2>
            {examples(app)}
        </main>
    }
    .into_any()
}

/// What the page waits for, and what it has meanwhile.
fn invitation(app: App) -> AnyView {
    let (headline, advice) = match app.base.get() {
        None if app.awaited.read().is_some() => return request_for_plan(app),
        None => (
            "Drop or paste a plan anywhere",
            "The saved plan file, its JSON, or the text from a terminal, a CI log or a pull request.",
        ),
        Some(Held::Diff) => (
            "The diff is here. Now drop or paste the plan",
            "Drop the folder of .tf files too. Without it, every answer is a guess.",
        ),
        Some(Held::BaseFolder) => (
            "The base folder is here. Now drop or paste the plan",
            "Drop the folder of .tf files as they are now too, to compare with the base.",
        ),
        Some(Held::Edits) => (
            "The sources and their edits are here. Now drop or paste the plan",
            "Plan JSON, or the text from a terminal, a CI log or a pull request.",
        ),
    };
    view! { <h2>{headline}</h2> <p>{advice}</p> }.into_any()
}

fn request_for_plan(app: App) -> AnyView {
    let (headline, reason) = match app.awaited.get().map(|awaited| awaited.source) {
        Some(ReviewSource::Files(ticket)) => (
            format!("Drop or paste {} again", visible(&ticket.name)),
            match app.exports_no_values.get() {
                true => "While “Leave out all values” is on, the tab keeps no review with values.",
                false => "The browser had no room to keep the review, or did not allow it.",
            },
        ),
        _ => (
            "Drop or paste the plan that this link points into".into(),
            "A plan stays in the tab that it was opened in.",
        ),
    };
    view! { <h2>{headline}</h2> <p>{reason} " The plan will open at the same place."</p> }
        .into_any()
}

fn base_offer(app: App) -> AnyView {
    let content = match app.base.get() {
        None => vec![
            span("", "To see which edit causes what, give the pull request's diff too, or "),
            base_button(app, "more", "add the base folder"),
        ],
        Some(_) => vec![Button::text("more", "Start again", move || app.forget_files()).view()],
    };
    block("base hint", content)
}

/// A base needs a way in of its own, since a dropped folder is taken for the sources.
pub fn base_button(app: App, class: &'static str, text: &str) -> AnyView {
    Button::text(class, text, move || intake::pick(app, Pick::Folder, Intent::Base)).view()
}

pub fn ways_in(app: App, intent: Intent) -> AnyView {
    let verb = if intent == Intent::Open { "Choose" } else { "Add" };
    let content = |outline, text: String| vec![icon(outline), span("", text)];
    let buttons = [
        Button::new("button primary", content(icons::FILE, format!("{verb} files")), move || {
            intake::pick(app, Pick::Files, intent);
        }),
        Button::new("button", content(icons::FOLDER, format!("{verb} a folder")), move || {
            intake::pick(app, Pick::Folder, intent);
        }),
        Button::new("button", content(icons::PASTE, "Paste".into()), move || {
            intake::paste_from_clipboard(app, intent);
        }),
    ];
    block("buttons", buttons.map(Button::view).into())
}

pub fn examples(app: App) -> AnyView {
    let card = |Example { name, title, story }| {
        let content = vec![span("title", title), span("story", story), span("code", name)];
        let location =
            Location { source: ReviewSource::Example(name.into()), ..Location::default() };
        Button::new("example", content, move || app.go_to(location.clone())).view()
    };
    block("examples", EXAMPLES.map(card).into())
}
