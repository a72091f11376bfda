//! The ways to give files and text: paste, drop and the pickers.

mod listing;

use gloo::events::EventListener;
use js_sys::{Array, JsString};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ClipboardEvent, DragEvent, Event, File, HtmlInputElement};

use super::app::App;
use super::browser::{self, listen};
use super::host::Host;
use super::location::{Location, ReviewSource};
use crate::worker::Intent;

const SCRIPTED_INPUT: &str = "#whyplan-files";

/// Takes pastes and drops anywhere on the page. The result says whether something is being dragged over it.
pub fn accept_transfers(app: App, host: Host) -> ReadSignal<bool> {
    host.early_offers().iter().for_each(|offer| take_offer(app, offer, Intent::Open));
    let host = StoredValue::new_local(host);
    let (hovering, set_hovering) = signal(false);
    let from_within = StoredValue::new(false);
    listen("dragstart", move |_: &Event| from_within.set_value(true));
    listen("dragend", move |_: &Event| from_within.set_value(false));
    listen("dragover", move |event: &DragEvent| {
        if !from_within.get_value() {
            event.prevent_default();
            set_hovering.set(true);
        }
    });
    listen("dragleave", move |event: &DragEvent| {
        if event.related_target().is_none() {
            set_hovering.set(false);
        }
    });
    listen("drop", move |event: &DragEvent| {
        set_hovering.set(false);
        if let Some(transfer) = event.data_transfer().filter(|_| !from_within.get_value()) {
            event.prevent_default();
            let intent = if event.shift_key() { Intent::Add } else { Intent::Open };
            take_offer(app, host.read_value().offer_in(&transfer), intent);
        }
    });
    listen("paste", move |event: &ClipboardEvent| {
        let Some(transfer) = event.clipboard_data() else { return };
        let typing = browser::target_within(event, "input").is_some();
        if !typing || looks_like_a_plan(&transfer.get_data("text/plain").unwrap_or_default()) {
            event.prevent_default();
            take_offer(app, host.read_value().offer_in(&transfer), Intent::Open);
        }
    });
    hovering
}

fn looks_like_a_plan(text: &str) -> bool {
    text.trim().contains('\n') || text.trim_start().starts_with('{')
}

/// Text, or an array of files and folders.
fn take_offer(app: App, offer: JsValue, intent: Intent) {
    let (offered, asked) = match offer.dyn_into::<JsString>() {
        Ok(text) => {
            let file = File::new_with_str_sequence(&Array::of1(&text), "pasted text");
            (file.into_iter().collect(), viewpoint_in_link(&text))
        }
        Err(files) => (files.unchecked_into(), None),
    };
    app.take(listing::list(offered), intent, asked.unwrap_or_default());
}

/// A link that is pasted alone opens where its sender was, as it does from the address bar.
fn viewpoint_in_link(text: &JsString) -> Option<Location> {
    let text = text.trim();
    let is_link = text.starts_with("http", 0) || text.starts_with("file:", 0);
    let link = is_link.then(|| String::from(text))?;
    let location =
        Location::of(link.split_once('#').filter(|_| !link.contains(char::is_whitespace))?.1);
    matches!(location.source, ReviewSource::Link(_)).then_some(location)
}

pub fn paste_from_clipboard(app: App, intent: Intent) {
    spawn_local(async move {
        match browser::read_clipboard().await {
            Ok(text) => take_offer(app, text, intent),
            Err(_) => app.fail_with(
                "The browser does not let this page read the clipboard.",
                "Press `Ctrl+V` or `⌘V` anywhere on the page instead.",
            ),
        }
    });
}

/// From the file input that is always there, for scripts that drive the page. It may have some by now.
pub fn accept_scripted_files(app: App) {
    let Some(input) = browser::find(SCRIPTED_INPUT) else { return };
    let picker: HtmlInputElement = input.clone().unchecked_into();
    take_picked(app, &picker, Intent::Open);
    EventListener::new(&input, "change", move |_| take_picked(app, &picker, Intent::Open)).forget();
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    Files,
    Folder,
}

pub fn pick(app: App, what: Pick, intent: Intent) {
    let Ok(input) = document().create_element("input") else { return };
    let input: HtmlInputElement = input.unchecked_into();
    input.set_type("file");
    input.set_multiple(true);
    input.set_webkitdirectory(what == Pick::Folder);
    let picker = input.clone();
    EventListener::once(&input, "change", move |_| take_picked(app, &picker, intent)).forget();
    input.click();
}

fn take_picked(app: App, input: &HtmlInputElement, intent: Intent) {
    let offered = input.files().map(|files| Array::from(&files)).unwrap_or_default();
    // Otherwise picking the same file again, after a new plan, would be no change.
    input.set_value("");
    if offered.length() > 0 {
        take_offer(app, offered.into(), intent);
    }
}
