//! What the page asks of the browser, beyond showing elements.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, Promise};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, Clipboard, Element, Event, HtmlAnchorElement, HtmlElement, Storage, Url,
};

/// Listens on the window for as long as the current view lives.
pub fn listen<E: JsCast>(name: &'static str, handle: impl Fn(&E) + 'static) {
    let options = EventListenerOptions::enable_prevent_default();
    let handle = move |event: &Event| handle(event.unchecked_ref());
    StoredValue::new_local(EventListener::new_with_options(&window(), name, options, handle));
}

/// Like [`listen`], but before the event's target hears of it.
pub fn listen_first(name: &'static str, handle: impl Fn() + 'static) {
    let options = EventListenerOptions::run_in_capture_phase();
    let listener = EventListener::new_with_options(&window(), name, options, move |_| handle());
    StoredValue::new_local(listener);
}

/// Whether the style sheets show one panel at a time.
pub fn watch_narrowness() -> Memo<bool> {
    let resized = Trigger::new();
    listen("resize", move |_: &Event| resized.notify());
    Memo::new(move |_| {
        resized.track();
        matches_media("(max-width: 860px)")
    })
}

fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|media| media.matches())
}

/// Resolves once what has changed is on screen.
pub async fn painted() {
    if !document().hidden() {
        let frame =
            Promise::new(&mut |resolve, _| drop(window().request_animation_frame(&resolve)));
        let _ = JsFuture::from(frame).await;
    }
    TimeoutFuture::new(0).await;
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        let _ = element.focus();
    }
}

/// Gives the focus to the first of `selectors` that takes it. What is hidden does not.
pub fn focus_first(selectors: &[&str]) -> bool {
    selectors.iter().filter_map(|selector| find(selector)).any(|element| {
        let _ = element.focus();
        document().active_element().is_some_and(|focused| focused == *element)
    })
}

/// Now, or once a panel that has just been asked for is drawn.
pub fn focus_when_shown(selectors: &'static [&'static str]) {
    if !focus_first(selectors) {
        request_animation_frame(move || _ = focus_first(selectors));
    }
}

/// The event's target, or the nearest element around it, that matches `selector`.
pub fn target_within(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub fn element_text(id: &str) -> Option<String> {
    document().get_element_by_id(id)?.text_content()
}

/// Pages served over plain HTTP have no clipboard.
fn clipboard() -> Result<Clipboard, JsValue> {
    Some(window().navigator().clipboard()).filter(|found| found.is_object()).ok_or(JsValue::NULL)
}

pub async fn write_clipboard(text: &str) -> Result<(), JsValue> {
    JsFuture::from(clipboard()?.write_text(text)).await.map(drop)
}

pub async fn read_clipboard() -> Result<JsValue, JsValue> {
    JsFuture::from(clipboard()?.read_text()).await
}

pub fn blob_url(text: &str, media_type: &str) -> Result<String, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options)?;
    Url::create_object_url_with_blob(&blob)
}

pub fn download(name: &str, url: String) -> Result<(), JsValue> {
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    gloo::timers::callback::Timeout::new(60_000, move || drop(Url::revoke_object_url(&url)))
        .forget();
    Ok(())
}

/// Storage may be forbidden, and a preference is not worth an error.
pub fn remembered(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(&format!("whyplan-{key}")).ok()?
}

pub fn remember(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        let _ = storage.set_item(&format!("whyplan-{key}"), value);
    }
}

/// What lasts as long as the tab, where the browser allows it.
pub fn tab_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

pub fn toggle_theme() {
    let chosen = gloo::utils::document_element().get_attribute("data-theme");
    let dark =
        chosen.map_or(matches_media("(prefers-color-scheme: dark)"), |theme| theme == "dark");
    let theme = if dark { "light" } else { "dark" };
    remember("theme", theme);
    set_theme(theme);
}

pub fn set_theme(theme: &str) {
    let _ = gloo::utils::document_element().set_attribute("data-theme", theme);
}
