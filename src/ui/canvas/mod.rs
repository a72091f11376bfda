//! The graph panel. Only the part of the scene that is near the screen is in the DOM.

mod camera;
mod cursor;
mod framing;
mod gestures;
mod surround;

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::ResizeObserver;

pub use camera::Camera;

use super::edits;
use super::session::Session;
use super::widgets::{live, nothing};
use crate::layout::{Highlight, Rect, Scene, View};
use crate::render::svg::{self, Painter};
use framing::follow_scene;
use gestures::Gestures;
use surround::{absence, emptiness, legend, toolbar};

/// A scene of up to this many nodes is drawn whole, so that a screen reader has all of it.
const SMALL_SCENE: usize = 200;
/// Below this scale, a larger scene is only sketched.
const FAINTEST_TEXT: f64 = 0.3;

pub fn canvas(session: Session, camera: Camera) -> AnyView {
    let element = NodeRef::<html::Div>::new();
    watch_size(element, camera);
    let highlight = Memo::new(move |_| session.highlight());
    follow_scene(session, camera, highlight);
    let has_diff = Memo::new(move |_| session.state.read().view == View::Edits);
    let gestures = Gestures::new(camera);
    let cursor = Memo::new(move |_| cursor::current(session, &session.scene.read()));
    let transform = move || {
        let pose = camera.pose.get();
        format!("transform: translate({}px, {}px) scale({})", pose.x, pose.y, pose.scale)
    };
    let is_empty = move || session.scene.read().nodes.len() < 2;
    view! {
        <section class="stage" aria-label="Graph">
            {toolbar(session, camera)}
            {live(move || if has_diff.get() { untrack(|| edits::diff(session)) } else { nothing() })}
            <div role="status">{live(move || absence(session))}</div>
            <div
                id="graph"
                node_ref=element
                tabindex="0"
                role=move || if is_empty() { "group" } else { "listbox" }
                aria-label="Resources in the graph. Arrow keys move, Enter opens and closes."
                aria-activedescendant=move || cursor.get().map(|at| format!("node-{at}"))
                on:pointerdown=move |event| gestures.press(&event)
                on:pointermove=move |event| gestures.drag(&event)
                on:pointerup=move |event| gestures.release(&event)
                on:pointercancel=move |event| gestures.release(&event)
                on:wheel=move |event| gestures.wheel(&event)
                on:keydown=move |event| cursor::key(session, camera, &event)
                on:click=move |event| {
                    if !gestures.was_a_drag() {
                        cursor::click(session, camera, &event);
                    }
                }
            >
                <div class="world" style=transform inner_html=drawing(session, camera, cursor, highlight)></div>
                {live(move || if is_empty() { emptiness(session) } else { nothing() })}
            </div>
            {live(move || legend(&session.scene.read()))}
        </section>
    }
    .into_any()
}

fn drawing(
    session: Session,
    camera: Camera,
    cursor: Memo<Option<usize>>,
    highlight: Memo<Option<Highlight>>,
) -> impl Fn() -> String + Send + use<> {
    let found = Memo::new(move |_| {
        let scene = session.scene.read();
        let mut found = vec![false; scene.nodes.len()];
        let results = session.results.read();
        results
            .iter()
            .flatten()
            .filter_map(|&id| scene.home(id))
            .for_each(|home| found[home] = true);
        found
    });
    let is_far = Memo::new(move |_| camera.pose.get().scale < FAINTEST_TEXT);
    let window =
        Memo::new(move |drawn| window_to_draw(&session.scene.read(), camera, drawn.copied()));
    move || {
        let (opened, scene, highlight) = (session.opened(), session.scene.get(), highlight.get());
        let painter = Painter {
            highlight: highlight.as_ref(),
            window: window.get(),
            is_sketch: scene.nodes.len() > SMALL_SCENE && is_far.get(),
            cursor: cursor.get(),
            found: &found.get(),
            ..Painter::whole(opened.plan(), &scene)
        };
        format!(
            r#"<svg class="scene" role="none" width="1" height="1">{}</svg>"#,
            svg::elements(&painter)
        )
    }
}

/// More than is in sight, and the same as before for as long as that will do.
fn window_to_draw(scene: &Scene, camera: Camera, drawn: Option<Rect>) -> Rect {
    if scene.nodes.len() <= SMALL_SCENE {
        return scene.bounds().grown(20);
    }
    let sight = camera.in_sight();
    let serves = |drawn: &Rect| drawn.encloses(sight) && drawn.width() < 4 * sight.width();
    drawn.filter(serves).unwrap_or(sight.grown(sight.width() / 3))
}

fn watch_size(element: NodeRef<html::Div>, camera: Camera) {
    struct Watch(ResizeObserver, #[expect(dead_code, reason = "kept alive")] Closure<dyn Fn()>);
    impl Drop for Watch {
        fn drop(&mut self) {
            self.0.disconnect();
        }
    }
    let watch = StoredValue::new_local(None);
    Effect::new(move || {
        let Some(canvas) = element.get() else { return };
        let measured = canvas.clone();
        let measure = move || {
            let size = (measured.client_width().into(), measured.client_height().into());
            camera.size.maybe_update(|known| std::mem::replace(known, size) != size);
        };
        measure();
        let callback = Closure::<dyn Fn()>::new(measure);
        if let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) {
            observer.observe(&canvas);
            watch.set_value(Some(Watch(observer, callback)));
        }
    });
}
