//! The Export dialog. Every export is made from the review, and so holds no more than the page shows.

mod files;

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::Url;

use super::app::Dialog;
use super::browser::{self, blob_url, download};
use super::location::page_url;
use super::session::Session;
use super::widgets::{self, Button, block, icon, icons, live, nothing, span, text_to_copy};
use crate::render::{html, markdown, svg};
use crate::review::Review;
use crate::stored;

const UNPROTECTED: &str = "whyplan hides what is marked, named or shaped as a secret, and copies \
    of that. It cannot know any other: a password under a harmless name is shown. Addresses, \
    for_each keys, map keys and file names are shown even without values.";

const HAS_VALUES: &str = "This review has values, and only the plan tells them from names, so they \
    cannot be left out now. Open the plan itself.";

const NO_VIEWER: &str = "The link needs the address of a copy of whyplan to open in, \
    starting with https://, http:// or file://.";

#[derive(Clone)]
enum Made {
    Done(&'static str),
    /// What the clipboard did not take.
    Uncopied(String),
}

#[derive(Clone, Copy)]
enum Format {
    Report,
    Markdown,
    Link,
    Svg,
    Png,
}

#[derive(Clone, Copy)]
struct Export {
    session: Session,
    viewer_url: RwSignal<String>,
    outcome: RwSignal<Option<Result<Made, String>>>,
}

pub fn dialog(session: Session) -> AnyView {
    let export =
        Export { session, viewer_url: RwSignal::new(page_url()), outcome: RwSignal::new(None) };
    widgets::dialog(session.app, Dialog::Export, "Export", move || export.content())
}

impl Export {
    fn content(self) -> Vec<AnyView> {
        self.outcome.set(None);
        let button = |outline, text, format| {
            Button::new("button", vec![icon(outline), span("", text)], move || {
                spawn_local(self.run(format))
            })
            .view()
        };
        let choice = |title, about, controls| {
            block(
                "choice",
                vec![
                    block("words", vec![span("title", title), span("hint", about)]),
                    block("buttons", controls),
                ],
            )
        };
        let outcome = live(move || match self.outcome.get() {
            Some(Ok(Made::Done(message))) => span("done", message),
            Some(Ok(Made::Uncopied(text))) => text_to_copy(text),
            Some(Err(message)) => span("refused", message),
            None => nothing(),
        });
        vec![
            choice(
                "HTML report",
                "One file with this viewer and the review. It works offline.",
                vec![button(icons::DOWNLOAD, "Save report", Format::Report)],
            ),
            choice(
                "Markdown",
                "A comment for the pull request.",
                vec![button(icons::COPY, "Copy Markdown", Format::Markdown)],
            ),
            choice(
                "Picture",
                "The graph as it is unfolded and lit now, with a legend.",
                vec![
                    button(icons::DOWNLOAD, "SVG", Format::Svg),
                    button(icons::DOWNLOAD, "PNG", Format::Png),
                ],
            ),
            choice(
                "Share link",
                stored::PRIVACY_NOTE,
                vec![button(icons::COPY, "Copy link", Format::Link)],
            ),
            self.settings(),
            block(
                "unprotected",
                vec![span("title", "Read it before you share it"), span("hint", UNPROTECTED)],
            ),
            view! { <div class="outcome" role="status">{outcome}</div> }.into_any(),
        ]
    }

    fn settings(self) -> AnyView {
        let (app, has_values) = (self.session.app, self.session.opened().review.values_shown);
        let about_values = match (app.has_files.get_untracked(), has_values) {
            (true, _) => {
                "Keeps the structure and the causes. It holds for every export until you change it."
            }
            (false, true) => {
                "This needs the plan itself. While it is on, a report or a link that has values is not exported."
            }
            (false, false) => "This review was stored without values.",
        };
        let about_viewer = move || match viewer_address(&self.viewer_url.read()) {
            None => "This is no address of a page yet.",
            Some(address) if address.starts_with("file:") => {
                "This is a file on your machine. For others to open the link, give a hosted copy of whyplan."
            }
            Some(_) => "Any hosted copy of whyplan will do.",
        };
        // Text that is on offer was made with the other choice.
        let choose = move |event| {
            app.choose_no_values(event_target_checked(&event));
            self.outcome.set(None);
        };
        view! {
            <label class="field">
                "The link opens in"
                <input
                    type="url"
                    prop:value=self.viewer_url.get_untracked()
                    on:input=move |event| self.viewer_url.set(event_target_value(&event))
                />
                <span class="hint">{about_viewer}</span>
            </label>
            <label class="switch">
                <input
                    type="checkbox"
                    disabled=!has_values
                    prop:checked=move || !has_values || app.exports_no_values.get()
                    on:change=choose
                />
                {block("words", vec![span("title", "Leave out all values"), span("hint", about_values)])}
            </label>
        }
        .into_any()
    }

    async fn review(self) -> Result<Arc<Review>, String> {
        let (app, showing) = (self.session.app, self.session.opened().review.clone());
        if !app.exports_no_values.get_untracked() || !showing.values_shown {
            return Ok(showing);
        }
        if !app.has_files.get_untracked() {
            return Err(HAS_VALUES.into());
        }
        match app.review_without_values().await.ok_or("Cancelled.")? {
            Ok(review) => Ok(Arc::new(review)),
            Err(_) if !app.has_files.get_untracked() => Err(HAS_VALUES.into()),
            Err(error) => Err(error.to_string()),
        }
    }

    async fn run(self, format: Format) {
        self.outcome.set(Some(Ok(Made::Done("Working…"))));
        if self.session.opened().plan().instances.len() > 2000 {
            browser::painted().await;
        }
        if !self.outcome.is_disposed() {
            let outcome = self.make(format).await;
            self.outcome.try_set(Some(outcome));
        }
    }

    async fn make(self, format: Format) -> Result<Made, String> {
        let (session, opened) = (self.session, self.session.opened());
        let review = self.review().await?;
        if self.outcome.is_disposed() {
            return Err("Another plan is open by now.".into());
        }
        let viewpoint = untrack(|| session.viewpoint()).for_others().written();
        let picture = || {
            let highlight = untrack(|| session.highlight());
            let scene = session.scene.get_untracked();
            svg::picture(&review.plans[opened.position], &scene, highlight.as_ref())
        };
        match format {
            Format::Report => {
                let [head, body] = ["head", "body"].map(files::viewer_markup);
                let viewer = html::Viewer { head: &head, body: &body };
                let report = html::report_at(&review, Some(&viewer), &viewpoint);
                save("whyplan-report.html", blob_url(&report, "text/html"))
            }
            Format::Markdown => {
                Ok(copy(markdown::comment(&review, None), "The Markdown is on the clipboard.")
                    .await)
            }
            Format::Link => {
                let viewer = viewer_address(&self.viewer_url.read_untracked()).ok_or(NO_VIEWER)?;
                let link = stored::link(&viewer, &review).map_err(|error| error.to_string())?;
                Ok(copy(link + &viewpoint, "The link is on the clipboard.").await)
            }
            Format::Svg => save("whyplan.svg", blob_url(&picture().svg, "image/svg+xml")),
            Format::Png => save("whyplan.png", files::png_url(&picture()).await),
        }
    }
}

/// The address as a browser spells it, if a page can be there.
fn viewer_address(typed: &str) -> Option<String> {
    let url = Url::new(typed).ok()?;
    ["https:", "http:", "file:"].contains(&url.protocol().as_str()).then(|| url.href())
}

fn save(name: &str, url: Result<String, JsValue>) -> Result<Made, String> {
    let saved = url.and_then(|url| download(name, url));
    saved
        .map(|()| Made::Done("Saved to your downloads."))
        .map_err(|_| format!("The browser could not make {name}."))
}

async fn copy(text: String, done: &'static str) -> Made {
    match browser::write_clipboard(&text).await {
        Ok(()) => Made::Done(done),
        Err(_) => Made::Uncopied(text),
    }
}
