//! An address that selects its instance, or opens it in a new tab like any link.

use leptos::prelude::*;
use web_sys::MouseEvent;

use super::session::{Selection, Session};
use crate::render::escape::visible;
use crate::review::InstanceId;

pub fn address_link(session: Session, id: InstanceId, name: AnyView) -> AnyView {
    let selection = Selection::Instance(id);
    let select = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            session.explain(selection);
        }
    };
    // It may be a share link of a megabyte, so it is spelled out only for the address in hand.
    let is_whole = RwSignal::new(false);
    let href = move || match is_whole.get() {
        true => session.location_at(session.viewpoint_of(selection)).url(),
        false => "#".into(),
    };
    view! {
        <a
            class="instance"
            href=href
            title=visible(&session.opened().plan().instances[id].address).into_owned()
            on:pointerenter=move |_| is_whole.set(true)
            on:focus=move |_| is_whole.set(true)
            on:click=select
        >
            {name}
        </a>
    }
    .into_any()
}
