//! Acting on nodes, by pointer or by key.

use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

use super::Camera;
use super::gestures::position;
use crate::layout::{NodeKey, Point, Scene, SceneNode, edits};
use crate::ui::browser::target_within;
use crate::ui::session::{Selection, Session};

const PAN_STEP: f64 = 80.0;

/// The node that the cursor is on or, failing that, the selected one.
pub fn current(session: Session, scene: &Scene) -> Option<usize> {
    let cursor = session.cursor.get().and_then(|key| scene.find(key));
    cursor.or_else(|| match session.edit.get() {
        Some(id) => scene.edit_home(id),
        None => scene.home(session.selected.get()?),
    })
}

pub fn click(session: Session, camera: Camera, event: &MouseEvent) {
    let scene = session.scene.get_untracked();
    let number =
        target_within(event, "[data-node]").and_then(|node| node.get_attribute("data-node"));
    let drawn = number.and_then(|number| scene.nodes.get(number.parse::<usize>().ok()?));
    // A sketch has no element for each node.
    match drawn.or_else(|| scene.node_at(camera.in_scene(position(event)))) {
        None => session.selection.set(None),
        Some(node) if is_selectable(node) && target_within(event, "[data-toggle]").is_none() => {
            session.explain(selection(session, node));
            session.cursor.set(Some(node.key).filter(|key| key.is_resource()));
        }
        Some(node) => toggle(session, node),
    }
}

pub fn key(session: Session, camera: Camera, event: &KeyboardEvent) {
    let scene = session.scene.get_untracked();
    let at = untrack(|| current(session, &scene));
    let (x, y) = match event.key().as_str() {
        "ArrowLeft" => (-1, 0),
        "ArrowRight" => (1, 0),
        "ArrowUp" => (0, -1),
        "ArrowDown" => (0, 1),
        "Enter" | " " => {
            event.prevent_default();
            return at.into_iter().for_each(|at| enter(session, &scene.nodes[at]));
        }
        _ => return,
    };
    if event.alt_key() || event.meta_key() {
        return;
    }
    event.prevent_default();
    if event.shift_key() {
        return camera.pan(-PAN_STEP * f64::from(x), -PAN_STEP * f64::from(y));
    }
    let next = at.map_or(scene.nodes.get(1), |at| neighbour(&scene, at, Point { x, y }));
    match next {
        Some(node) if is_selectable(node) => {
            session.step_to(selection(session, node));
            session.cursor.set(Some(node.key).filter(|key| key.is_resource()));
        }
        Some(node) => session.cursor.set(Some(node.key)),
        None => {}
    }
}

fn is_selectable(node: &SceneNode) -> bool {
    matches!(node.key, NodeKey::Edit(_)) || node.key.is_resource() && !node.open
}

fn selection(session: Session, node: &SceneNode) -> Selection {
    match node.key {
        NodeKey::Edit(id) => Selection::Origin(edits(session.opened().plan())[id].origin),
        _ => Selection::Instance(node.tally.lead),
    }
}

/// What does not open is chosen as by a click, so that Nearby moves to it.
fn enter(session: Session, node: &SceneNode) {
    match node.key {
        NodeKey::Instance(_) | NodeKey::Edit(_) => session.select(selection(session, node)),
        _ => toggle(session, node),
    }
}

fn toggle(session: Session, node: &SceneNode) {
    if !matches!(node.key, NodeKey::Instance(_) | NodeKey::Edit(_)) {
        session.cursor.set(Some(node.key));
        session.state.write().toggled.insert(node.key, !node.open);
    }
}

/// Up and down go through every node in the order of the picture, so that none is out of reach.
/// Left and right go to the nearest node on that side.
fn neighbour(scene: &Scene, from: usize, direction: Point) -> Option<&SceneNode> {
    let here = &scene.nodes[from];
    let others = scene.nodes.iter().skip(1);
    let order = |node: &SceneNode| (node.column, node.frame.top);
    match direction.y {
        1 => others.filter(|node| order(node) > order(here)).min_by_key(|node| order(node)),
        -1 => others.filter(|node| order(node) < order(here)).max_by_key(|node| order(node)),
        _ => {
            let beyond = |node: &&SceneNode| {
                !node.open && (node.column as i32 - here.column as i32) * direction.x > 0
            };
            let gap = |node: &&SceneNode| {
                (node.column.abs_diff(here.column), node.frame.top.abs_diff(here.frame.top))
            };
            others.filter(beyond).min_by_key(gap)
        }
    }
}
