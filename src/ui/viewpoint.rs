//! Where in a review the user is, by name, as the keys of a URL's fragment. Defaults are left out.

use web_sys::UrlSearchParams;

use crate::review::Review;

/// What chat and mail leave clinging to the end of a link.
const PUNCTUATION: [char; 8] = ['.', ',', ';', ':', '!', '?', ')', '\''];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Viewpoint {
    /// Counted from 1.
    pub plan: Option<usize>,
    pub view: Option<String>,
    /// The view that the filter has left, and returns to.
    pub from: Option<String>,
    /// Action names, separated by commas.
    pub show: Option<String>,
    pub unfold: Option<String>,
    pub open: Vec<String>,
    pub close: Vec<String>,
    pub search: Option<String>,
    pub pane: Option<String>,
    pub reveal: Option<String>,
    pub select: Option<String>,
}

pub fn keys_of(fragment: &str) -> Option<UrlSearchParams> {
    let text = fragment.trim_start_matches('#').trim_end_matches(PUNCTUATION);
    UrlSearchParams::new_with_str(text).ok()
}

impl Viewpoint {
    /// One of a review's plans, as it opens.
    pub fn of_plan(review: &Review, position: usize) -> Self {
        Self { plan: (position != review.opening_plan).then_some(position + 1), ..Self::default() }
    }

    pub fn read(keys: &UrlSearchParams) -> Self {
        let all = |key| keys.get_all(key).iter().filter_map(|value| value.as_string()).collect();
        Self {
            plan: keys.get("plan").and_then(|number| number.parse().ok()),
            view: keys.get("view"),
            from: keys.get("from"),
            show: keys.get("show"),
            unfold: keys.get("unfold"),
            open: all("open"),
            close: all("close"),
            search: keys.get("search"),
            pane: keys.get("pane"),
            reveal: keys.get("reveal"),
            select: keys.get("select"),
        }
    }

    /// Its keys, each with its `&`.
    pub fn written(&self) -> String {
        let plan = self.plan.map(|number| number.to_string());
        let keys = [
            ("plan", plan.as_slice()),
            ("view", self.view.as_slice()),
            ("from", self.from.as_slice()),
            ("show", self.show.as_slice()),
            ("unfold", self.unfold.as_slice()),
            ("open", &self.open),
            ("close", &self.close),
            ("search", self.search.as_slice()),
            ("pane", self.pane.as_slice()),
            ("reveal", self.reveal.as_slice()),
            ("select", self.select.as_slice()),
        ];
        let mut text = String::new();
        for (key, values) in keys {
            for value in values {
                text += &format!("&{key}={}", js_sys::encode_uri_component(value));
            }
        }
        if let Some(last) = text.chars().next_back().filter(|last| PUNCTUATION.contains(last)) {
            text.pop();
            text += &format!("%{:02X}", last as u32);
        }
        text
    }

    /// The position of its plan, among `count` of which `opening` is the default.
    pub fn plan_among(&self, count: usize, opening: usize) -> usize {
        let asked = self.plan.and_then(|number| number.checked_sub(1));
        asked.filter(|&plan| plan < count).unwrap_or(opening)
    }

    pub fn plan_in(&self, review: &Review) -> usize {
        self.plan_among(review.plans.len(), review.opening_plan)
    }

    /// Whether Back should return to `before`. Folding and typing only change the present step.
    pub fn is_a_step_from(&self, before: &Self) -> bool {
        (self.plan, &self.view, &self.show, &self.pane, &self.select)
            != (before.plan, &before.view, &before.show, &before.pane, &before.select)
    }

    /// Without what the user has typed, and what depends on their screen.
    pub fn for_others(self) -> Self {
        Self { search: None, pane: None, ..self }
    }
}
