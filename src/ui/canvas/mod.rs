//! The graph panel. Only the part of the scene that is near the screen is in the DOM.

mod camera;
mod cursor;
mod gestures;

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::ResizeObserver;

pub use camera::Camera;

use super::edits;
use super::session::{Session, VIEWS};
use super::widgets::{Button, block, icons, inline, live, nothing, span};
use crate::layout::{Highlight, Rect, Scene, Unfolding, View};
use crate::render::svg::{self, Painter};
use gestures::Gestures;

/// A scene of up to this many nodes is drawn whole, so that a screen reader has all of it.
const SMALL_SCENE: usize = 200;
/// Below this scale, text is left out.
const FAINTEST_TEXT: f64 = 0.3;

pub fn canvas(session: Session, camera: Camera) -> AnyView {
    let element = NodeRef::<html::Div>::new();
    watch_size(element, camera);
    let highlight = Memo::new(move |_| {
        let (opened, scene) = (session.opened(), session.scene.read());
        match session.edit.get() {
            Some(id) => Some(scene.highlight_edit(opened.plan(), &opened.index, id)),
            None => scene.highlight(opened.plan(), &opened.index, session.selected.get()?),
        }
    });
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
                        cursor::click(session, &event);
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
    let with_text = Memo::new(move |_| camera.pose.get().scale >= FAINTEST_TEXT);
    let window =
        Memo::new(move |drawn| window_to_draw(&session.scene.read(), camera, drawn.copied()));
    move || {
        let (opened, scene, highlight) = (session.opened(), session.scene.get(), highlight.get());
        let painter = Painter {
            highlight: highlight.as_ref(),
            window: window.get(),
            with_text: with_text.get(),
            cursor: cursor.get(),
            found: &found.get(),
            ..Painter::whole(opened.plan(), &scene)
        };
        format!(
            r#"<svg class="scene" role="none" width="1" height="1">{}</svg>"#,
            painter.elements()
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

/// Frames a new view afresh. Within one view, keeps what the user is working on in sight.
fn follow_scene(session: Session, camera: Camera, highlight: Memo<Option<Highlight>>) {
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
        // An edit is selected to see what it causes, so as much of that as fits comes along.
        if let Some((frame, highlight)) = frame.zip(highlight.get_untracked())
            && subject.is_some_and(|node| node.key.is_edit())
            && session.cursor.get_untracked().is_none()
        {
            let lit = scene.nodes.iter().zip(highlight.lit).filter(|(_, lit)| *lit);
            camera.bring_into_sight(lit.fold(frame, |all, (node, _)| all.joined(node.frame)));
            camera.bring_into_sight(frame);
        }
        Some((scene, framing, size))
    });
}

fn toolbar(session: Session, camera: Camera) -> AnyView {
    let tab = |(view, name): (View, &'static str)| {
        let choose = move || match (view, session.selected.get_untracked()) {
            (View::Nearby, None) => {
                session.app.say("Select a resource to see it with its neighbours")
            }
            _ => session.set_view(view),
        };
        Button::text("", name, choose)
            .state("aria-pressed", move || session.state.read().view == view)
            .view()
    };
    let unfold = move |unfolding| {
        session.cursor.set(None);
        session.state.update(|state| {
            state.unfolding = unfolding;
            state.toggled.clear();
            state.revealed.take_if(|_| state.view != View::Nearby);
        });
    };
    let controls = [
        Button::icon(icons::FOLD, "Close all modules", move || unfold(Unfolding::Least)),
        Button::icon(icons::UNFOLD, "Open all modules", move || unfold(Unfolding::Most)),
        Button::icon(icons::MINUS, "Zoom out", move || camera.zoom_out()),
        Button::icon(icons::PLUS, "Zoom in", move || camera.zoom_in()),
        Button::icon(icons::FIT, "Fit to the screen", move || {
            camera.fit(session.scene.read_untracked().bounds())
        }),
    ];
    block(
        "toolbar",
        vec![
            block("views", VIEWS.into_iter().filter(|it| session.offers(it.0)).map(tab).collect()),
            block("controls", controls.map(Button::view).into()),
        ],
    )
}

fn legend(scene: &Scene) -> AnyView {
    let entry = |(sample, meaning): (String, &str)| {
        let sample = format!(
            r#"<svg class="scene" width="32" height="12" aria-hidden="true">{sample}</svg>"#
        );
        inline("", vec![view! { <span inner_html=sample></span> }.into_any(), span("", meaning)])
    };
    let mut entries: Vec<_> = svg::legend(scene).into_iter().map(entry).collect();
    if scene.nodes.iter().any(|node| node.tally.has_root && node.key.is_resource()) {
        entries.insert(
            0,
            inline("", vec![span("root-badge", "ROOT"), span("", "where a change begins")]),
        );
    }
    block("legend", entries)
}

fn emptiness(session: Session) -> AnyView {
    let state = session.state.read();
    let (headline, advice) = match state.view {
        _ if !state.actions.is_empty() => {
            ("Nothing here matches the filter", "Clear it, or try another view.")
        }
        _ if session.opened().plan().alarm().is_some() => {
            ("Nothing to draw", "The plan is not whole, so there may be changes that are not here.")
        }
        View::Causes => {
            ("Nothing is replaced or destroyed", "The Changes view has the rest of the plan.")
        }
        View::Edits | View::Changes => {
            ("No resource changes", "The Everything view has what the plan leaves as it is.")
        }
        View::Everything | View::Nearby => ("Nothing to draw", "This input lists no resources."),
    };
    block("empty", vec![span("headline", headline), span("hint", advice)])
}
