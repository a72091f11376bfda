//! An entry of the tab's history: what is open, and where in it the user is.

use std::sync::Arc;

use leptos::prelude::window;
use wasm_bindgen::JsValue;

use super::archive::Ticket;
use super::viewpoint::{Viewpoint, keys_of};
use crate::stored::FRAGMENT_KEY;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    pub source: ReviewSource,
    pub viewpoint: Viewpoint,
}

/// Where the review comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ReviewSource {
    /// The page itself, which holds a review only if it is a report.
    #[default]
    Page,
    Example(String),
    Link(Arc<str>),
    /// The user's files, which a URL cannot hold. The entry's state has the ticket.
    Files(Ticket),
}

impl Location {
    pub fn current() -> Self {
        let mut location = Self::of(&window().location().hash().unwrap_or_default());
        if location.source == ReviewSource::Page
            && let Some(ticket) = state().and_then(|text| serde_json::from_str(&text).ok())
        {
            location.source = ReviewSource::Files(ticket);
        }
        location
    }

    pub fn of(fragment: &str) -> Self {
        let Some(keys) = keys_of(fragment) else { return Self::default() };
        let link = keys.get(FRAGMENT_KEY).map(|packed| ReviewSource::Link(packed.into()));
        let source = link.or(keys.get("example").map(ReviewSource::Example));
        Self { source: source.unwrap_or_default(), viewpoint: Viewpoint::read(&keys) }
    }

    pub fn url(&self) -> String {
        let fragment = match &self.source {
            ReviewSource::Page | ReviewSource::Files(_) => String::new(),
            ReviewSource::Example(name) => format!("example={name}"),
            ReviewSource::Link(packed) => format!("{FRAGMENT_KEY}={packed}"),
        } + &self.viewpoint.written();
        match fragment.trim_start_matches('&') {
            "" => page_url(),
            fragment => format!("{}#{fragment}", page_url()),
        }
    }

    /// Makes it the next entry. Browsers refuse this when it comes too often, which costs only a step.
    pub fn visit(&self) {
        if let Some(history) = window().history().ok().filter(|_| *self != Self::current()) {
            let _ = history.push_state_with_url(&self.state(), "", Some(&self.url()));
        }
    }

    /// Makes it the present entry.
    pub fn stay(&self) {
        if let Ok(history) = window().history() {
            let _ = history.replace_state_with_url(&self.state(), "", Some(&self.url()));
        }
    }

    /// Says whose the present entry is, and leaves its URL as it was typed.
    pub fn claim(&self) {
        if let Ok(history) = window().history() {
            let _ = history.replace_state(&self.state(), "");
        }
    }

    fn state(&self) -> JsValue {
        match &self.source {
            ReviewSource::Files(ticket) => serde_json::to_string(ticket).unwrap_or_default().into(),
            _ => "".into(),
        }
    }
}

fn state() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

/// The present entry comes from the address bar or a link, and the page has not seen it before.
pub fn is_unclaimed() -> bool {
    state().is_none()
}

/// This page's URL without its fragment.
pub fn page_url() -> String {
    let mut url = window().location().href().unwrap_or_default();
    url.truncate(url.find('#').unwrap_or(url.len()));
    url
}
