//! The top of the panel.

use leptos::prelude::*;

use crate::ui::widgets::block;

/// What kind of thing it is, its name, and whatever goes beneath.
pub fn heading(kind: Vec<AnyView>, name: AnyView, beneath: Vec<AnyView>) -> AnyView {
    view! { <div class="heading">{block("kind", kind)} <h2>{name}</h2> {beneath}</div> }.into_any()
}
