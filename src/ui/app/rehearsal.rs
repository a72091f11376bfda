//! Browsers compile each wasm function when it is first called, and optimise it once it has run for
//! a while. So the empty page reviews an example unseen, while the user fetches their plan.

use std::hint::black_box;

use futures::future::abortable;
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::App;
use crate::layout::{Scene, SceneIndex, ViewState};
use crate::worker::{Remote, Task};

const EXAMPLE: &str = "aws-vpc-cascade";
const ROUNDS: usize = 16;

impl App {
    pub fn rehearse_while_idle(self) {
        self.spawn_work(async move |remote| {
            if self.shown.read_untracked().is_none() {
                remote.prepare().await;
                let (rehearsal, handle) = abortable(rehearse(remote.empty()));
                self.rehearsal.set_value(Some(handle));
                spawn_local(async move { _ = rehearsal.await });
            }
        });
    }

    pub(super) fn stop_rehearsal(self) {
        self.rehearsal.write_value().take().inspect(|handle| handle.abort());
    }
}

/// Workers share compiled code with each other and with the page.
async fn rehearse(mut remote: Remote) -> Option<()> {
    for _ in 0..ROUNDS {
        let answer = remote.ask(Task::Example(EXAMPLE.into()), 0, Array::new(), &|_| ()).await;
        let plan = &answer.ok()?.review.ok()?.plans[0];
        black_box(Scene::new(plan, &SceneIndex::new(plan), &ViewState::default()));
    }
    Some(())
}
