//! What to draw of a scene.

use crate::layout::{Highlight, Rect, Scene};
use crate::review::PlanReview;

/// More than rings and badges stand out from their nodes.
const OVERHANG: i32 = 20;

#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub plan: &'a PlanReview,
    pub scene: &'a Scene,
    pub highlight: Option<&'a Highlight>,
    /// Whatever lies wholly outside is left out.
    pub window: Rect,
    /// Only shapes, for a large scene that is seen from afar.
    pub is_sketch: bool,
    /// The node that the keyboard is on.
    pub cursor: Option<usize>,
    /// By node: holds a search result. May be empty.
    pub found: &'a [bool],
}

impl<'a> Painter<'a> {
    pub fn whole(plan: &'a PlanReview, scene: &'a Scene) -> Self {
        let window = scene.bounds().grown(OVERHANG);
        Self { plan, scene, highlight: None, window, is_sketch: false, cursor: None, found: &[] }
    }

    pub(super) fn is_found(&self, at: usize) -> bool {
        self.found.get(at).is_some_and(|found| *found)
    }
}
