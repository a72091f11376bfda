//! A long list of which only the part near the screen is in the DOM. Rows keep their natural
//! heights: they come in pages, and a page's height is a guess until it has been seen.

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;
use rustc_hash::FxHashMap;
use wasm_bindgen::JsCast;
use web_sys::{DomRect, HtmlElement, KeyboardEvent};

use super::browser::{find, target_within};

const PAGE: usize = 40;
/// How far beyond the screen rows are kept, so that the keyboard always finds a next one.
const REACH: i32 = 300;
const SETTLING_FRAMES: u8 = 5;

type Guess = Box<dyn Fn(Range<usize>) -> i32 + Send + Sync>;
/// Draws the row at a position as one element, or nothing beyond the last.
pub type RowDrawer = Arc<dyn Fn(usize) -> AnyView + Send + Sync>;

#[derive(Clone, Copy)]
pub struct Window {
    /// The selector of the element that scrolls.
    scroller: &'static str,
    guess: StoredValue<Guess>,
    heights: StoredValue<FxHashMap<usize, i32>>,
    scroll: RwSignal<i32>,
    /// The row that was last asked for.
    wanted: StoredValue<usize>,
}

impl Window {
    /// `guess` gives the height of some rows.
    pub fn new(scroller: &'static str, guess: Guess) -> Self {
        let (guess, heights) = (StoredValue::new(guess), StoredValue::default());
        Self { scroller, guess, heights, scroll: RwSignal::new(0), wanted: StoredValue::new(0) }
    }

    /// What goes into the element that scrolls.
    pub fn rows(self, count: Memo<usize>, slot: RowDrawer) -> AnyView {
        let count = move || count.get().div_ceil(PAGE);
        let pages = Memo::new(move |_| {
            let screen =
                window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default();
            let scroll = self.scroll.get();
            let end_of = |end: &mut i32, page| {
                *end += self.height(page..page + 1);
                Some(*end)
            };
            let last = count().saturating_sub(1);
            let before = |limit| {
                (0..count()).scan(0, end_of).take_while(|&end| end < limit).count().min(last)
            };
            before(scroll - REACH)..before(scroll + screen as i32 + REACH) + 1
        });
        // Not padding, a change of which stops browsers from keeping the rows in sight still.
        let room = move || {
            let (above, below) = (0..pages.get().start, pages.get().end..count());
            format!("--above: {}px; --below: {}px", self.height(above), self.height(below))
        };
        let page = move |page: usize| {
            let rows: Vec<_> = (page * PAGE..(page + 1) * PAGE).map(&*slot).collect();
            view! { <div data-page=page>{rows}</div> }
        };
        view! {
            <div class="window" style=room>
                <For each=move || pages.get() key=|page| *page children=page />
            </div>
        }
        .into_any()
    }

    /// To be called whenever the element scrolls.
    pub fn scrolled(self) {
        let Some(scroller) = find(self.scroller) else { return };
        let mut drawn = scroller.query_selector("[data-page]").ok().flatten();
        while let Some(element) = drawn {
            let page = element.get_attribute("data-page").and_then(|page| page.parse().ok());
            self.heights.write_value().extend(page.map(|page| (page, element.client_height())));
            drawn = element.next_element_sibling();
        }
        self.scroll.set(scroller.scroll_top());
    }

    /// To be called when the rows are others.
    pub fn forget_heights(self) {
        self.heights.write_value().clear();
    }

    pub fn rewind(self) {
        // Setting it lays the whole page out, which a list that is at its top can spare.
        if self.scroll.get_untracked() != 0 {
            find(self.scroller).iter().for_each(|list| list.set_scroll_top(0));
        }
    }

    /// Scrolls a row to the middle, unless it is in sight.
    pub fn show(self, row: usize) {
        self.wanted.set_value(row);
        self.approach(SETTLING_FRAMES);
    }

    /// Shows the first of `rows`, unless some of any of them is in sight.
    pub fn show_any(self, rows: &[usize]) {
        let Some(scroller) = find(self.scroller) else { return };
        let frame = scroller.get_bounding_client_rect();
        let mut drawn = rows.iter().filter_map(|&row| drawn_row(&scroller, row));
        if !drawn.any(|row| row.bottom() > frame.top() && row.top() < frame.bottom()) {
            rows.first().into_iter().for_each(|&row| self.show(row));
        }
    }

    /// The pages around the row are drawn as it comes near, and may push it away again.
    fn approach(self, frames: u8) {
        let scroller = find(self.scroller).filter(|it| it.client_height() > 0);
        let Some((scroller, row)) = scroller.zip(self.wanted.try_get_value()) else { return };
        let before = scroller.scroll_top();
        if !self.centre(&scroller, row) {
            scroller.set_scroll_top(self.height(0..row / PAGE));
        }
        if scroller.scroll_top() != before && frames > 0 {
            self.scrolled();
            request_animation_frame(move || self.approach(frames - 1));
        }
    }

    /// Returns whether the row is drawn.
    fn centre(self, scroller: &HtmlElement, row: usize) -> bool {
        let Some(row) = drawn_row(scroller, row) else { return false };
        let frame = scroller.get_bounding_client_rect();
        if row.top() < frame.top() || row.bottom() > frame.bottom() {
            let margin = ((frame.height() - row.height()) / 2.0).max(0.0);
            let by = row.top() - frame.top() - margin;
            scroller.set_scroll_top(scroller.scroll_top() + by as i32);
        }
        true
    }

    fn height(self, pages: Range<usize>) -> i32 {
        let (heights, guess) = (self.heights.read_value(), self.guess.read_value());
        let guessed = |page| guess(page * PAGE..(page + 1) * PAGE);
        pages.map(|page| heights.get(&page).copied().unwrap_or_else(|| guessed(page))).sum()
    }

    /// Up and down move the focus from row to row.
    pub fn step(self, event: &KeyboardEvent) {
        let next = || {
            let by = match event.key().as_str() {
                "ArrowDown" => 1,
                "ArrowUp" => -1,
                _ => return None,
            };
            let here = target_within(event, "button")?;
            let buttons = find(self.scroller)?.query_selector_all("button").ok()?;
            let at =
                (0..buttons.length()).find(|&at| here.is_same_node(buttons.get(at).as_ref()))?;
            buttons.get(at.checked_add_signed(by)?)
        };
        if let Some(button) = next() {
            event.prevent_default();
            let _ = button.unchecked_into::<HtmlElement>().focus();
        }
    }
}

fn drawn_row(scroller: &HtmlElement, row: usize) -> Option<DomRect> {
    let selector = format!("[data-page='{}'] > :nth-child({})", row / PAGE, row % PAGE + 1);
    Some(scroller.query_selector(&selector).ok()??.get_bounding_client_rect())
}
