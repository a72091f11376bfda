//! Moves the camera as the scene and the selection change.

use std::sync::Arc;

use leptos::prelude::*;

use super::camera::Camera;
use super::cursor;
use crate::layout::{Highlight, Scene, SceneNode, View};
use crate::ui::session::Session;

/// Frames a new view afresh. Within one view, keeps what the user is working on in sight.
pub fn follow_scene(session: Session, camera: Camera, highlight: Memo<Option<Highlight>>) {
    let framing = Memo::new(move |_| {
        let state = session.state.read();
        let centre = state.revealed.filter(|_| state.view == View::Nearby);
        (state.view, state.actions.clone(), state.unfolding, centre)
    });
    Effect::new(move |last: Option<Option<(Arc<Scene>, _, _)>>| {
        let (scene, framing, size) = (session.scene.get(), framing.get(), camera.size.get());
        let subject = cursor::current(session, &scene).map(|at| &scene.nodes[at]);
        if size.0 == 0.0 {
            return last.flatten();
        }
        let frame = subject.map(|node| node.frame);
        let steered = camera.steered.get_value();
        match last.flatten().filter(|(_, framed, _)| *framed == framing) {
            None => camera.frame(scene.bounds(), frame),
            Some(_) if !steered && camera.fits_legibly(scene.bounds()) => {
                camera.fit(scene.bounds())
            }
            Some((.., last_size)) if last_size != size && !steered => {
                camera.frame(scene.bounds(), frame)
            }
            Some((before, ..)) => {
                let was = subject.and_then(|node| Some(before.nodes[before.find(node.key)?].frame));
                match (was, frame) {
                    (Some(was), Some(frame)) => {
                        camera.track(was, frame);
                        camera.bring_into_sight(frame);
                    }
                    _ if !Arc::ptr_eq(&before, &scene) => camera.frame(scene.bounds(), frame),
                    _ => {}
                }
            }
        }
        // The cursor is on what the user pointed at, which must stay where it is.
        if let Some(subject) = subject.filter(|_| session.cursor.get_untracked().is_none()) {
            untrack(|| show_chain(session, camera, &scene, subject, highlight));
        }
        Some((scene, framing, size))
    });
}

/// An edit is selected to see what it causes, and a change to see its root.
fn show_chain(
    session: Session,
    camera: Camera,
    scene: &Scene,
    subject: &SceneNode,
    highlight: Memo<Option<Highlight>>,
) {
    let opened = session.opened();
    let around = |nodes: &mut dyn Iterator<Item = &SceneNode>| {
        nodes.fold(subject.frame, |all, node| all.joined(node.frame))
    };
    if subject.key.is_edit() {
        let lit = highlight.get().map(|it| it.lit).unwrap_or_default();
        let mut lit = scene.nodes.iter().zip(lit).filter_map(|(node, lit)| lit.then_some(node));
        camera.bring_into_sight(around(&mut lit));
        camera.bring_into_sight(subject.frame);
    } else if let Some(id) = session.selected.get() {
        let chain = around(&mut scene.way_to_root(opened.plan(), &opened.index, id));
        // A first screen must be legible, but whoever chose a chain wants to see all of it.
        let is_chosen = session.selection.get() != opened.opening_selection;
        if is_chosen || camera.fits_legibly(chain) {
            camera.show_whole(chain);
        }
    }
}
