//! The URL's fragment: what is open, and where in it the user is. Defaults are left out.

use leptos::prelude::window;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

use crate::review::Review;
use crate::stored::FRAGMENT_KEY;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    pub origin: Origin,
    /// Counted from 1.
    pub plan: Option<usize>,
    pub view: Option<String>,
    /// Action names, separated by commas.
    pub show: Option<String>,
    pub select: Option<String>,
}

/// Where the review comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    /// From the user's files or the report, which a URL cannot hold.
    #[default]
    Elsewhere,
    Example(String),
    Packed(String),
}

impl Location {
    pub fn current() -> Self {
        Self::of(&window().location().hash().unwrap_or_default())
    }

    /// One of the user's own plans, as it opens.
    pub fn of_plan(review: &Review, position: usize) -> Self {
        Self { plan: (position != review.opening_plan).then_some(position + 1), ..Self::default() }
    }

    pub fn of(fragment: &str) -> Self {
        let pairs = UrlSearchParams::new_with_str(fragment.trim_start_matches('#')).ok();
        let get = |key| pairs.as_ref()?.get(key);
        let origin = get(FRAGMENT_KEY).map(Origin::Packed).or(get("example").map(Origin::Example));
        Self {
            origin: origin.unwrap_or_default(),
            plan: get("plan").and_then(|number| number.parse().ok()),
            view: get("view"),
            show: get("show"),
            select: get("select"),
        }
    }

    /// The keys after the origin, each with its `&`.
    pub fn place(&self) -> String {
        let plan = self.plan.map(|number| number.to_string());
        let pairs =
            [("plan", &plan), ("view", &self.view), ("show", &self.show), ("select", &self.select)];
        let pair = |(key, value): (&str, &Option<String>)| {
            Some(format!("&{key}={}", js_sys::encode_uri_component(value.as_ref()?)))
        };
        pairs.into_iter().filter_map(pair).collect()
    }

    fn url(&self) -> String {
        let fragment = match &self.origin {
            Origin::Elsewhere => String::new(),
            Origin::Example(name) => format!("example={name}"),
            Origin::Packed(packed) => format!("{FRAGMENT_KEY}={packed}"),
        } + &self.place();
        match fragment.trim_start_matches('&') {
            "" => page_url(),
            fragment => format!("{}#{fragment}", page_url()),
        }
    }

    /// Browsers refuse this when it comes too often, which costs only a step of history.
    pub fn visit(&self) {
        if let Some(history) = window().history().ok().filter(|_| *self != Self::current()) {
            let _ = history.push_state_with_url(&JsValue::NULL, "", Some(&self.url()));
        }
    }
}

/// This page's URL without its fragment.
pub fn page_url() -> String {
    let mut url = window().location().href().unwrap_or_default();
    url.truncate(url.find('#').unwrap_or(url.len()));
    url
}
