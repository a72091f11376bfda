//! Dragging, pinching and the wheel.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent, PointerEvent, WheelEvent};

use super::Camera;

/// A pointer that moves less than this is clicking.
const SLACK: f64 = 4.0;

pub type ScreenPoint = (f64, f64);

#[derive(Clone, Copy)]
pub struct Gestures {
    camera: Camera,
    pointers: StoredValue<Vec<(i32, ScreenPoint)>>,
    dragged: StoredValue<bool>,
}

fn canvas_of(event: &MouseEvent) -> Option<Element> {
    Some(event.current_target()?.unchecked_into())
}

pub fn position(event: &MouseEvent) -> ScreenPoint {
    let corner = canvas_of(event).map(|canvas| canvas.get_bounding_client_rect());
    let (left, top) = corner.map_or((0.0, 0.0), |corner| (corner.left(), corner.top()));
    (f64::from(event.client_x()) - left, f64::from(event.client_y()) - top)
}

fn distance(a: ScreenPoint, b: ScreenPoint) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

impl Gestures {
    pub fn new(camera: Camera) -> Self {
        Self { camera, pointers: StoredValue::default(), dragged: StoredValue::new(false) }
    }

    /// The click that ends a drag is no click.
    pub fn was_a_drag(self) -> bool {
        self.dragged.get_value()
    }

    pub fn press(self, event: &PointerEvent) {
        let mut pointers = self.pointers.write_value();
        if event.is_primary() {
            pointers.clear();
            self.dragged.set_value(false);
        }
        pointers.push((event.pointer_id(), position(event)));
    }

    pub fn release(self, event: &PointerEvent) {
        self.pointers.write_value().retain(|(id, _)| *id != event.pointer_id());
    }

    pub fn drag(self, event: &PointerEvent) {
        let mut pointers = self.pointers.write_value();
        let moving = pointers.iter().position(|(id, _)| *id == event.pointer_id());
        let Some(moving) = moving.filter(|_| event.buttons() != 0) else { return };
        let (from, to) = (pointers[moving].1, position(event));
        if !self.was_a_drag() && distance(from, to) < SLACK {
            return;
        }
        self.dragged.set_value(true);
        canvas_of(event).map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
        pointers[moving].1 = to;
        match pointers.iter().find(|(id, _)| *id != event.pointer_id()) {
            Some(&(_, other)) => {
                let middle = ((to.0 + other.0) / 2.0, (to.1 + other.1) / 2.0);
                self.camera.pan((to.0 - from.0) / 2.0, (to.1 - from.1) / 2.0);
                self.camera.zoom(distance(to, other) / distance(from, other).max(1.0), middle);
            }
            None => self.camera.pan(to.0 - from.0, to.1 - from.1),
        }
    }

    pub fn wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        let (across, down) = (event.delta_x() * unit, event.delta_y() * unit);
        if across.abs() > down.abs() {
            return self.camera.pan(-across, 0.0);
        }
        // A pinch on a trackpad arrives as small turns of the wheel, with Control held.
        let speed = if event.ctrl_key() { 0.01 } else { 0.002 };
        self.camera.zoom((1.0 - down * speed).clamp(0.75, 1.33), position(event));
    }
}
