//! The page before a plan is open.

use leptos::prelude::*;

use super::app::{App, Intent};
use super::intake::examples::{EXAMPLES, Example};
use super::intake::{self, Pick};
use super::location::{Location, Origin};
use super::widgets::{Button, block, icon, icons, snippet, span};

const COMMANDS: &str = "terraform plan -out=tfplan\nterraform show -json tfplan > plan.json";

pub fn welcome(app: App) -> AnyView {
    view! {
        <main class="welcome">
            <h1>"Why is it being " <em>"replaced?"</em></h1>
            <p class="lead">
                "whyplan traces each replacement in a Terraform or OpenTofu plan back to the \
                change that began it, shows what else is lost, and says how to avoid it."
            </p>
            <div class="dropzone">
                <h2>"Drop or paste a plan anywhere"</h2>
                <p>"Plan JSON, or the text from a terminal, a CI log or a pull request."</p>
                {ways_in(app, Intent::Open)}
                <p class="private">{icon(icons::LOCK)} "Nothing leaves your browser."</p>
            </div>
            <h2>"To make the JSON"</h2>
            {snippet(app, "the commands", COMMANDS)}
            <p class="hint">
                "The same works with " <code>"tofu"</code> ". Drop " <code>"tfplan"</code>
                " or your folder of " <code>".tf"</code>
                " files with it to get every trigger, with its file and line."
            </p>
            <h2>"Or try an example"</h2>
            {examples(app)}
        </main>
    }
    .into_any()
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
        let location = Location { origin: Origin::Example(name.into()), ..Location::default() };
        Button::new("example", content, move || intake::go_to(app, location.clone())).view()
    };
    block("examples", EXAMPLES.map(card).into())
}
