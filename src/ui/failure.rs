//! Says so when the app itself fails, rather than leave a page that looks busy or complete.

use gloo::events::EventListener;
use js_sys::WebAssembly::RuntimeError;
use js_sys::{Error, RangeError, Reflect};
use leptos::prelude::{document, window};
use wasm_bindgen::JsCast;

use super::browser;

pub fn watch() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        announce(&panic.to_string());
    }));
    // Running out of memory or of stack is no panic, and reaches only the window.
    for (name, field) in [("error", "error"), ("unhandledrejection", "reason")] {
        let listener = EventListener::new(&window(), name, move |event| {
            let thrown = Reflect::get(event, &field.into()).unwrap_or_default();
            if thrown.is_instance_of::<RuntimeError>() || thrown.is_instance_of::<RangeError>() {
                announce(&String::from(thrown.unchecked_ref::<Error>().to_string()));
            }
        });
        listener.forget();
    }
}

/// Nothing reactive can be trusted now, so this writes to the page directly.
fn announce(detail: &str) {
    if let (None, Ok(notice)) = (browser::find(".failure"), document().create_element("div")) {
        notice.set_class_name("failure");
        let _ = notice.set_attribute("role", "alert");
        notice.set_text_content(Some(&format!(
            "whyplan has failed, and what it shows may be incomplete. Reload the page to go on. \
             This is a fault in whyplan, or the review needs more memory than the browser gives it.\
             \n\n{detail}"
        )));
        let _ = gloo::utils::body().append_child(&notice);
        browser::find(".progress").iter().for_each(|progress| progress.remove());
    }
}
