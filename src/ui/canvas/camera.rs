//! Which part of the scene is on screen.

use leptos::prelude::*;

use crate::layout::{Point, Rect};

/// Labels can still be read at this scale.
const LEGIBLE: f64 = 0.62;
/// The scale at which to show part of a scene that is too large to show whole.
const COMFORTABLE: f64 = 0.8;
/// Shapes and the larger names can still be told apart at this scale.
const OVERVIEW: f64 = 0.4;
const CLOSEST_FIT: f64 = 1.1;
const MARGIN: f64 = 12.0;
const ZOOM_STEP: f64 = 1.3;

/// A point of the scene is on screen at `point * scale + (x, y)`.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub x: f64,
    pub y: f64,
    pub scale: f64,
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub pose: RwSignal<Pose>,
    /// Of the canvas. Zero while it is hidden.
    pub size: RwSignal<(f64, f64)>,
    /// The user has panned or zoomed since the scene was last framed.
    pub steered: StoredValue<bool>,
}

impl Camera {
    pub fn new() -> Self {
        Self {
            pose: RwSignal::new(Pose { x: 0.0, y: 0.0, scale: 1.0 }),
            size: RwSignal::new((0.0, 0.0)),
            steered: StoredValue::new(false),
        }
    }

    /// The part of the scene that is on screen.
    pub fn in_sight(self) -> Rect {
        let (Pose { x, y, scale }, (width, height)) = (self.pose.get(), self.size.get());
        let at = |screen: f64| (screen / scale) as i32;
        Rect { left: at(-x), top: at(-y), right: at(width - x), bottom: at(height - y) }
    }

    pub fn in_scene(self, (right, down): (f64, f64)) -> Point {
        let Pose { x, y, scale } = self.pose.get_untracked();
        Point { x: ((right - x) / scale) as i32, y: ((down - y) / scale) as i32 }
    }

    pub fn pan(self, right: f64, down: f64) {
        self.steered.set_value(true);
        self.pose.update(|pose| (pose.x, pose.y) = (pose.x + right, pose.y + down));
    }

    /// Keeps what is at the screen point `(x, y)` in place.
    pub fn zoom(self, factor: f64, (x, y): (f64, f64)) {
        self.steered.set_value(true);
        self.pose.update(|pose| {
            let scale = (pose.scale * factor).clamp(pose.scale.min(0.05), 3.0);
            let factor = scale / pose.scale;
            *pose = Pose { x: x - (x - pose.x) * factor, y: y - (y - pose.y) * factor, scale };
        });
    }

    pub fn zoom_in(self) {
        self.zoom(ZOOM_STEP, self.middle());
    }

    pub fn zoom_out(self) {
        self.zoom(1.0 / ZOOM_STEP, self.middle());
    }

    fn middle(self) -> (f64, f64) {
        let (width, height) = self.size.get_untracked();
        (width / 2.0, height / 2.0)
    }

    fn scale_to_fit(self, frame: Rect) -> f64 {
        let (width, height) = self.size.get_untracked();
        let ratio = |room: f64, need: i32| (room - 2.0 * MARGIN).max(1.0) / f64::from(need.max(1));
        ratio(width, frame.width()).min(ratio(height, frame.height()))
    }

    pub fn fits_legibly(self, frame: Rect) -> bool {
        self.scale_to_fit(frame) >= LEGIBLE
    }

    pub fn fit(self, frame: Rect) {
        self.centre(frame, self.scale_to_fit(frame).min(CLOSEST_FIT));
    }

    fn centre(self, frame: Rect, scale: f64) {
        let ((x, y), centre) = (self.middle(), frame.centre());
        let offset = |screen: f64, scene: i32| (screen - f64::from(scene) * scale).round();
        self.pose.set(Pose { x: offset(x, centre.x), y: offset(y, centre.y), scale });
        self.steered.set_value(false);
    }

    /// Shows the whole scene if it can be read so, and otherwise the part around `subject`.
    pub fn frame(self, bounds: Rect, subject: Option<Rect>) {
        if self.fits_legibly(bounds) {
            return self.fit(bounds);
        }
        self.centre(subject.unwrap_or_default(), COMFORTABLE);
        let (width, height) = self.size.get_untracked();
        // Leave no empty margin on one side while the scene overflows on the other.
        let within =
            |offset: f64, room: f64, length: i32| match room - f64::from(length) * COMFORTABLE {
                spare if spare >= 2.0 * MARGIN => spare / 2.0,
                spare => offset.clamp(spare - MARGIN, MARGIN),
            };
        self.pose.update(|pose| {
            pose.x = within(pose.x, width, bounds.width());
            pose.y = within(pose.y, height, bounds.height());
        });
    }

    /// Follows a node from where it was to where it is, so that it seems not to move.
    pub fn track(self, from: Rect, to: Rect) {
        self.pose.update(|pose| {
            pose.x += f64::from(from.left - to.left) * pose.scale;
            pose.y += f64::from(from.top - to.top) * pose.scale;
        });
    }

    /// Moves as little as it takes to show `frame`, or its top left corner if it is too large.
    pub fn bring_into_sight(self, frame: Rect) {
        self.approach(frame, LEGIBLE);
    }

    /// Shows all of `frame`, unless nothing could be made out then.
    pub fn show_whole(self, frame: Rect) {
        if self.scale_to_fit(frame) >= OVERVIEW {
            self.approach(frame, OVERVIEW);
        }
    }

    fn approach(self, frame: Rect, least_scale: f64) {
        let (mut pose, (width, height)) = (self.pose.get_untracked(), self.size.get_untracked());
        pose.scale = pose.scale.min(self.scale_to_fit(frame).max(least_scale));
        let nudged = |offset: f64, room: f64, start: i32, end: i32| {
            let offset = offset.min(room - MARGIN - f64::from(end) * pose.scale);
            offset.max(MARGIN - f64::from(start) * pose.scale)
        };
        pose.x = nudged(pose.x, width, frame.left, frame.right);
        pose.y = nudged(pose.y, height, frame.top, frame.bottom);
        self.pose.set(pose);
    }
}
