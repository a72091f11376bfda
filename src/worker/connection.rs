//! The page's end of a connection to one worker.

use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use gloo::events::{EventListener, EventListenerOptions};
use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, Event, MessageEvent, Worker};

use super::protocol::{Errand, Message, Reply, Stage, decode, encode};
use super::service;
use crate::workspace::Workspace;

/// Gives `None` where the browser refuses.
pub type StartWorker = Rc<dyn Fn() -> Option<Worker>>;

/// Why a worker has died, in the browser's words or a panic's.
pub struct Crash(pub String);

pub enum Connection {
    Worker(Running),
    /// The policy of a host may forbid workers, and its reports must still open.
    Local(Box<Workspace>),
}

/// Dropping it stops the worker, whatever that is doing, and frees its memory.
pub struct Running {
    worker: Worker,
    messages: UnboundedReceiver<Message>,
    _listeners: [EventListener; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl Connection {
    pub async fn open(start: &StartWorker) -> Self {
        let Some(mut running) = start().map(Running::new) else {
            return Self::Local(Box::default());
        };
        match running.messages.next().await {
            Some(Message::Started) => Self::Worker(running),
            _ => Self::Local(Box::default()),
        }
    }

    pub async fn ask(
        &mut self,
        errand: &Errand,
        blobs: &Array,
        report: &dyn Fn(Stage),
    ) -> Result<Reply, Crash> {
        let running = match self {
            Self::Local(own) => return Ok(service::reply(own, errand, blobs, report).await),
            Self::Worker(running) => running,
        };
        let sent = running.worker.post_message(&Array::of2(&encode(errand), blobs));
        sent.map_err(|error| Crash(format!("{error:?}")))?;
        loop {
            match running.messages.next().await.expect("the listeners live as long") {
                Message::Started => {}
                Message::Stage(stage) => report(stage),
                Message::Reply(reply) => return Ok(*reply),
                Message::Panic(words) => return Err(Crash(words)),
            }
        }
    }
}

impl Running {
    fn new(worker: Worker) -> Self {
        let (sender, messages) = mpsc::unbounded();
        let listen = |name, read: fn(&Event) -> Message| {
            let (sender, options) =
                (sender.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(&worker, name, options, move |event| {
                // Otherwise the page would take the worker's error for its own.
                event.prevent_default();
                let _ = sender.unbounded_send(read(event));
            })
        };
        let _listeners = [
            listen("message", |event| decode(event.unchecked_ref::<MessageEvent>().data())),
            // Running out of memory or of stack is no panic, and only shows here.
            listen("error", |event| {
                Message::Panic(event.dyn_ref().map(ErrorEvent::message).unwrap_or_default())
            }),
        ];
        Self { worker, messages, _listeners }
    }
}
