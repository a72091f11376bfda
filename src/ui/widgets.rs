//! Small parts that several panels use.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use leptos::either::Either;
use leptos::html;
use leptos::prelude::*;

use super::app::{App, Dialog};
use crate::layout::action_name;
use crate::review::{Action, Confidence, Instance, Severity};

/// Outlines on a grid of 16.
pub mod icons {
    pub const LOGO: &str = "M5.5 4h5.5M4 5.5v4a2.5 2.5 0 0 0 2.5 2.5h4.5M2.5 4a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0 -3 0M11 4a1 1 0 1 0 2 0a1 1 0 1 0 -2 0M11 12a1 1 0 1 0 2 0a1 1 0 1 0 -2 0";
    pub const SEARCH: &str = "M2.5 7a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0M10.5 10.5l3 3";
    pub const COPY: &str = "M6 6h7.5v7.5h-7.5zM10 3.5v-1h-7.5v7.5h1";
    pub const CLOSE: &str = "M4 4l8 8M12 4l-8 8";
    pub const NEXT: &str = "M6 4l4 4l-4 4";
    pub const PREVIOUS: &str = "M10 4l-4 4l4 4";
    pub const PLUS: &str = "M8 3.5v9M3.5 8h9";
    pub const MINUS: &str = "M3.5 8h9";
    pub const FIT: &str = "M2.5 6v-3.5h3.5M10 2.5h3.5v3.5M13.5 10v3.5h-3.5M6 13.5h-3.5v-3.5";
    pub const UNFOLD: &str = "M5 5.5l3 -3l3 3M5 10.5l3 3l3 -3";
    pub const FOLD: &str = "M5 3l3 3l3 -3M5 13l3 -3l3 3";
    pub const THEME: &str = "M13.5 9.5a5.7 5.7 0 1 1 -7 -7a4.7 4.7 0 0 0 7 7z";
    pub const HELP: &str = "M5.5 6a2.5 2.5 0 1 1 3.5 2.3c-0.7 0.3 -1 0.8 -1 1.7M8 12.7v0.1";
    pub const FILE: &str = "M3.5 2h6l3 3v9h-9zM9.5 2v3h3";
    pub const FOLDER: &str = "M2 3.5h4l1.5 2h6.5v7.5h-12z";
    pub const PASTE: &str = "M5.5 3.5h-2v10.5h9v-10.5h-2M5.5 2h5v3h-5z";
    pub const DOWNLOAD: &str = "M8 2.5v8M4.5 7l3.5 3.5l3.5 -3.5M3 13.5h10";
    pub const LOCK: &str = "M3.5 7h9v6.5h-9zM5.5 7v-2a2.5 2.5 0 0 1 5 0v2";
    pub const DANGER: &str = "M5.5 1.8h5l3.7 3.7v5l-3.7 3.7h-5l-3.7 -3.7v-5zM8 5v3.5M8 11v0.1";
    pub const WARNING: &str = "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.6v0.1";
    pub const NOTE: &str = "M2 8a6 6 0 1 0 12 0a6 6 0 1 0 -12 0M8 7.5v3.5M8 5v0.1";
}

pub fn icon(outline: &'static str) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=outline /></svg> }
        .into_any()
}

pub fn span(class: &'static str, text: impl Into<String>) -> AnyView {
    fn build(class: &'static str, text: String) -> AnyView {
        view! { <span class=class>{text}</span> }.into_any()
    }
    build(class, text.into())
}

pub fn inline(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <span class=class>{children}</span> }.into_any()
}

pub fn block(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

/// A part that is built anew whenever a signal that it reads changes. Its elements are not reused,
/// so that no scroll position, focus or reference carries over to different content.
pub fn live(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn build(draw: Arc<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        let flip = AtomicBool::new(false);
        let alternating = move || match flip.fetch_not(Ordering::Relaxed) {
            true => Either::Left(draw()),
            false => Either::Right(draw()),
        };
        alternating.into_any()
    }
    build(Arc::new(draw))
}

/// Like [`live`], but it keeps what elements it can, and with them the focus.
pub fn reused(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn build(draw: Arc<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        (move || draw()).into_any()
    }
    build(Arc::new(draw))
}

pub fn nothing() -> AnyView {
    ().into_any()
}

type Predicate = Box<dyn Fn() -> bool + Send + Sync>;

pub struct Button {
    class: &'static str,
    content: Vec<AnyView>,
    label: Option<String>,
    state: Option<(&'static str, Predicate)>,
    action: Box<dyn Fn()>,
}

impl Button {
    pub fn new(class: &'static str, content: Vec<AnyView>, action: impl Fn() + 'static) -> Self {
        Self { class, content, label: None, state: None, action: Box::new(action) }
    }

    pub fn text(class: &'static str, text: impl Into<String>, action: impl Fn() + 'static) -> Self {
        Self::new(class, vec![span("", text)], action)
    }

    pub fn icon(outline: &'static str, label: &str, action: impl Fn() + 'static) -> Self {
        Self::new("icon-button", vec![icon(outline)], action).labelled(label)
    }

    pub fn labelled(self, label: &str) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Keeps `aria-pressed`, `aria-expanded` or the like up to date.
    pub fn state(
        self,
        name: &'static str,
        holds: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { state: Some((name, Box::new(holds))), ..self }
    }

    pub fn view(self) -> AnyView {
        let Self { class, content, label, state, action } = self;
        let name = state.as_ref().map_or("aria-pressed", |(name, _)| *name);
        let holds = move || state.as_ref().map(|(_, holds)| if holds() { "true" } else { "false" });
        view! {
            <button type="button" class=class title=label.clone() aria-label=label on:click=move |_| action()>
                {content}
            </button>
        }
        .attr(name, holds)
        .into_any()
    }
}

pub fn copy_button(app: App, what: &'static str, text: &str) -> AnyView {
    let text = text.to_owned();
    Button::icon(icons::COPY, &format!("Copy {what}"), move || app.copy(text.clone(), what)).view()
}

/// Text to read as it is, and to copy.
pub fn snippet(app: App, what: &'static str, text: &str) -> AnyView {
    block("snippet", vec![preformatted(text), copy_button(app, what, text)])
}

/// Stands in for the clipboard, which a page on plain HTTP does not have.
pub fn text_to_copy(text: String) -> AnyView {
    let field = NodeRef::<html::Textarea>::new();
    // A dialog takes the focus as it opens.
    request_animation_frame(move || {
        if let Some(field) = field.try_get_untracked().flatten() {
            let _ = field.focus();
            field.select();
        }
    });
    view! {
        <label class="field uncopied">
            "The browser does not let this page use the clipboard. Copy the text from here:"
            <textarea node_ref=field readonly rows="5" prop:value=text></textarea>
        </label>
    }
    .into_any()
}

/// Long text shows its start, and the rest on request.
pub fn preformatted(text: &str) -> AnyView {
    const FIRST_LINES: usize = 14;
    let lines: Vec<_> = text.lines().map(crate::render::escape::visible).collect();
    let pre = |text: String| view! { <pre>{text}</pre> }.into_any();
    let (count, whole) = (lines.len(), lines.join("\n"));
    if count <= FIRST_LINES + 6 {
        return pre(whole);
    }
    let (start, wanted) = (lines[..FIRST_LINES].join("\n") + "\n…", RwSignal::new(false));
    live(move || {
        if wanted.get() {
            return pre(whole.clone());
        }
        let more =
            Button::text("more", format!("Show all {count} lines"), move || wanted.set(true));
        vec![pre(start.clone()), more.view()].into_any()
    })
}

/// Terraform's symbol for an action, with its name for those who cannot see it.
pub fn action_symbol(action: Action, symbol: &'static str) -> AnyView {
    let (name, symbol) = (action_name(action), if symbol.is_empty() { "=" } else { symbol });
    view! { <span class=format!("action {name}") role="img" aria-label=name>{symbol}</span> }
        .into_any()
}

pub fn instance_symbol(instance: &Instance) -> AnyView {
    action_symbol(instance.action, instance.symbol())
}

/// Nothing for what is certain.
pub fn doubt_tag(confidence: Confidence) -> AnyView {
    confidence.doubt().map_or_else(nothing, |doubt| span("tag possible", doubt))
}

pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Danger => "danger",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

pub fn severity_icon(severity: Severity) -> AnyView {
    let outline = match severity {
        Severity::Danger => icons::DANGER,
        Severity::Warning => icons::WARNING,
        Severity::Note => icons::NOTE,
    };
    let name = severity_name(severity);
    view! { <span class=format!("severity {name}") role="img" aria-label=name>{icon(outline)}</span> }.into_any()
}

/// The first few of `count` items, and a button for more.
pub fn first_few(
    count: usize,
    few: usize,
    item: impl Fn(usize) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    items_from(0, count, few, Arc::new(item))
}

fn items_from(
    start: usize,
    count: usize,
    few: usize,
    item: Arc<dyn Fn(usize) -> AnyView + Send + Sync>,
) -> AnyView {
    const PAGE: usize = 200;
    // A button for one or two items takes as much room as they do.
    let end = if count <= start + few + 2 { count } else { start + few };
    let mut views: Vec<_> = (start..end).map(&*item).collect();
    if end < count {
        let wanted = RwSignal::new(false);
        let label = match count - end {
            rest if rest > PAGE + 2 => format!("Show {PAGE} more of {rest}"),
            rest => format!("Show {rest} more"),
        };
        views.push(live(move || match wanted.get() {
            true => items_from(end, count, PAGE, item.clone()),
            false => Button::text("more", &label, move || wanted.set(true)).view(),
        }));
    }
    views.into_any()
}

/// Content that is not built until it is first opened.
pub fn disclosure(
    class: &'static str,
    summary: Vec<AnyView>,
    content: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let open = RwSignal::new(false);
    let summary = [icon(icons::NEXT)].into_iter().chain(summary).collect();
    let button = Button::new("disclosure", summary, move || open.set(!open.get_untracked()));
    let content = live(move || if open.get() { content() } else { nothing() });
    block(class, vec![button.state("aria-expanded", move || open.get()).view(), content])
}

/// A row of a tree, with a guide line for each level.
pub fn branch(depth: usize, content: Vec<AnyView>) -> AnyView {
    const MAX_INDENT: usize = 6;
    view! { <div class="branch" style=format!("--depth: {}", depth.min(MAX_INDENT))>{content}</div> }
        .into_any()
}

pub fn section(title: &str, content: Vec<AnyView>) -> AnyView {
    view! { <section><h3>{title.to_owned()}</h3>{content}</section> }.into_any()
}

/// Shows while it is the app's dialog.
pub fn dialog(
    app: App,
    which: Dialog,
    title: &'static str,
    content: impl Fn() -> Vec<AnyView> + Send + Sync + 'static,
) -> AnyView {
    fn build(
        app: App,
        which: Dialog,
        title: &'static str,
        content: Arc<dyn Fn() -> Vec<AnyView> + Send + Sync>,
    ) -> AnyView {
        let element = NodeRef::<html::Dialog>::new();
        let open = Memo::new(move |_| app.dialog.get() == Some(which));
        let content = live(move || if open.get() { content().into_any() } else { nothing() });
        Effect::new(move || match element.get() {
            Some(element) if open.get() => drop(element.show_modal()),
            Some(element) => element.close(),
            None => {}
        });
        let close =
            move || app.dialog.update(|dialog| *dialog = dialog.filter(|open| *open != which));
        let on_backdrop = move |event: web_sys::MouseEvent| {
            if event.target() == event.current_target() {
                close();
            }
        };
        view! {
            <dialog node_ref=element aria-label=title on:close=move |_: web_sys::Event| close() on:click=on_backdrop>
                <div class="sheet">
                    <h2>{title}</h2>
                    {Button::icon(icons::CLOSE, "Close", close).view()}
                    {content}
                </div>
            </dialog>
        }
        .into_any()
    }
    build(app, which, title, Arc::new(content))
}
