//! A long list of which only the part near the screen is in the DOM. Rows keep their natural
//! heights: they come in pages, and a page's height is a guess until it has been seen.

use leptos::html;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use crate::ui::browser::target_within;

const PAGE: usize = 40;
const GUESSED_PAGE_HEIGHT: i32 = 36 * PAGE as i32;
/// How far beyond the screen rows are kept, so that the keyboard always finds a next one.
const REACH: i32 = 300;

/// `rewind` changes when the list is to start from its top again.
pub fn windowed<T: Copy + PartialEq + Send + Sync + 'static>(
    rows: Memo<Vec<T>>,
    rewind: impl Fn() + 'static,
    draw: impl Fn(T) -> AnyView + Copy + Send + Sync + 'static,
) -> AnyView {
    let scroller = NodeRef::<html::Nav>::new();
    let heights = StoredValue::new(FxHashMap::default());
    let height =
        move |page| heights.read_value().get(&page).copied().unwrap_or(GUESSED_PAGE_HEIGHT);
    let scroll = RwSignal::new(0);
    let count = move || rows.read().len().div_ceil(PAGE);
    let pages = Memo::new(move |_| {
        let screen =
            window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default();
        let (from, to) = (scroll.get() - REACH, scroll.get() + screen as i32 + REACH);
        let end_of = |end: &mut i32, page| {
            *end += height(page);
            Some(*end)
        };
        let last = count().saturating_sub(1);
        let before =
            |limit| (0..count()).scan(0, end_of).take_while(|&end| end < limit).count().min(last);
        before(from)..before(to) + 1
    });
    let scrolled = move |event| {
        let list: Element = event_target(&event);
        for page in pages.get_untracked() {
            if let Ok(Some(element)) = list.query_selector(&format!("[data-page='{page}']")) {
                heights.write_value().insert(page, element.client_height());
            }
        }
        scroll.set(list.scroll_top());
    };
    Effect::new(move || {
        rewind();
        heights.write_value().clear();
        // Setting it lays the whole page out, which a list that is at its top can spare.
        if scroll.get_untracked() != 0 {
            scroller.get_untracked().iter().for_each(|list| list.set_scroll_top(0));
        }
    });
    let padding = move || {
        let (above, below) = (0..pages.get().start, pages.get().end..count());
        format!(
            "padding: {}px 0 {}px",
            above.map(height).sum::<i32>(),
            below.map(height).sum::<i32>()
        )
    };
    // A row is built again only if it differs, so that folding keeps the focus where it is.
    let slot = move |at: usize| {
        let row = Memo::new(move |_| rows.read().get(at).copied());
        move || row.get().map(draw)
    };
    let page = move |page: usize| {
        view! { <div data-page=page>{(page * PAGE..(page + 1) * PAGE).map(slot).collect_view()}</div> }
    };
    view! {
        <nav id="list" aria-label="Summary of the plan" node_ref=scroller on:scroll=scrolled on:keydown=step>
            <div style=padding>
                <For each=move || pages.get() key=|page| *page children=page />
            </div>
        </nav>
    }
    .into_any()
}

/// Up and down move the focus from row to row.
fn step(event: KeyboardEvent) {
    let next = || {
        let by = match event.key().as_str() {
            "ArrowDown" => 1,
            "ArrowUp" => -1,
            _ => return None,
        };
        let here = target_within(&event, "button")?;
        let buttons = target_within(&event, "nav")?.query_selector_all("button").ok()?;
        let at = (0..buttons.length()).find(|&at| here.is_same_node(buttons.get(at).as_ref()))?;
        buttons.get(at.checked_add_signed(by)?)
    };
    if let Some(button) = next() {
        event.prevent_default();
        let _ = button.unchecked_into::<HtmlElement>().focus();
    }
}
