//! The worker's end of a connection.

use futures::StreamExt;
use futures::channel::mpsc;
use gloo::events::EventListener;
use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::protocol::{Message, decode, encode};
use super::service;
use crate::workspace::Workspace;

pub fn serve() {
    std::panic::set_hook(Box::new(|panic| send(&Message::Panic(panic.to_string()))));
    let (sender, mut requests) = mpsc::unbounded::<Array>();
    let listener = EventListener::new(&scope(), "message", move |event| {
        let _ = sender.unbounded_send(event.unchecked_ref::<MessageEvent>().data().into());
    });
    listener.forget();
    send(&Message::Started);
    spawn_local(async move {
        let mut workspace = Workspace::default();
        while let Some(parts) = requests.next().await {
            let (errand, blobs) = (decode(parts.get(0)), parts.get(1).into());
            let report = |stage| send(&Message::Stage(stage));
            let reply = service::reply(&mut workspace, &errand, &blobs, &report).await;
            send(&Message::Reply(Box::new(reply)));
        }
    });
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(message: &Message) {
    let bytes = encode(message);
    let _ = scope().post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer()));
}
