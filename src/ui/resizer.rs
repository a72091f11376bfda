//! The border between two panels, which can be dragged or moved by key.

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

use super::browser;
use crate::layout::Size;

const LARGEST: i32 = 900;
/// As in the style sheets.
const SMALLEST_GRAPH: Size = Size { width: 360, height: 120 };
const STEP: i32 = 24;

/// Where a panel lies, seen from its border.
#[derive(Clone, Copy, PartialEq)]
pub enum PanelSide {
    Left,
    Right,
    Above,
}

/// What the user last chose, or else a share of the screen.
pub fn size(panel: &str, side: PanelSide, share: f64, least: i32, most: i32) -> RwSignal<i32> {
    let screen =
        if side == PanelSide::Above { window().inner_height() } else { window().inner_width() };
    let screen = screen.ok().and_then(|length| length.as_f64()).unwrap_or_default();
    let remembered = browser::remembered(panel).and_then(|size| size.parse().ok());
    RwSignal::new(remembered.unwrap_or(((screen * share) as i32).clamp(least, most)))
}

/// `panel` is the id of the element that takes `size`.
pub fn resizer(panel: &'static str, size: RwSignal<i32>, side: PanelSide) -> AnyView {
    let (orientation, measure, keys, smallest, smallest_graph) = match side {
        PanelSide::Above => {
            ("horizontal", "Height", ["ArrowUp", "ArrowDown"], 80, SMALLEST_GRAPH.height)
        }
        _ => ("vertical", "Width", ["ArrowLeft", "ArrowRight"], 200, SMALLEST_GRAPH.width),
    };
    let direction = if side == PanelSide::Right { -1 } else { 1 };
    let along = move |event: &PointerEvent| match side {
        PanelSide::Above => event.client_y(),
        _ => event.client_x(),
    };
    // A panel may have less than its size: a short diff, or any panel on a small screen.
    let extent = move |id: &str| {
        browser::find(&format!("#{id}")).map_or(0, |element| match side {
            PanelSide::Above => element.offset_height(),
            _ => element.offset_width(),
        })
    };
    let grabbed = StoredValue::new(None);
    let resize = move |to: i32| {
        let largest = LARGEST.min(extent(panel) + extent("graph") - smallest_graph);
        size.set(to.min(largest).max(smallest));
        browser::remember(panel, &size.get_untracked().to_string());
    };
    let grab = move |event: PointerEvent| {
        let _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        grabbed.set_value(Some((along(&event), extent(panel))));
        event.prevent_default();
    };
    let drag = move |event: PointerEvent| {
        if let Some((from, size)) = grabbed.get_value() {
            resize(size + (along(&event) - from) * direction);
        }
    };
    let nudge = move |event: KeyboardEvent| {
        if let Some(at) = keys.iter().position(|key| *key == event.key()) {
            resize(extent(panel) + [-STEP, STEP][at] * direction);
        }
    };
    view! {
        <div
            class="resizer"
            role="separator"
            tabindex="0"
            aria-orientation=orientation
            aria-label=format!("{measure} of the {panel} panel")
            aria-valuemin=smallest
            aria-valuemax=LARGEST
            aria-valuenow=move || size.get()
            on:pointerdown=grab
            on:pointermove=drag
            on:lostpointercapture=move |_| grabbed.set_value(None)
            on:keydown=nudge
        ></div>
    }
    .into_any()
}
