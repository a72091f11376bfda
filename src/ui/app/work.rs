//! Runs one job at a time on the open files, and lets the user cancel it.

use futures::future::abortable;
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::App;
use crate::worker::{Answer, Remote, Task};
use crate::workspace::InputError;

impl App {
    /// Waits for the jobs before it. `None` if it was cancelled.
    pub(super) async fn work<T>(self, job: impl AsyncFnOnce(&mut Remote) -> T) -> Option<T> {
        let remote = self.remote.get_value();
        let mut remote = remote.lock().await;
        let (job, handle) = abortable(job(&mut remote));
        self.running.set_value(Some(handle));
        let outcome = job.await.ok();
        self.running.set_value(None);
        self.progress.set(None);
        self.note_contents(&remote);
        outcome
    }

    pub(super) fn spawn_work(self, job: impl AsyncFnOnce(&mut Remote) + 'static) {
        spawn_local(async move { _ = self.work(job).await });
    }

    pub fn cancel(self) {
        if let Some(running) = self.running.write_value().take() {
            running.abort();
            self.say("Cancelled");
        }
    }

    pub(super) async fn ask(
        self,
        remote: &mut Remote,
        task: Task,
        files: Array,
    ) -> Result<Answer, InputError> {
        self.stop_rehearsal();
        let focus = self.shown.read_untracked().as_ref().map_or(0, |shown| shown.plan);
        remote.ask(task, focus, files, &|stage| self.progress.set(Some(stage))).await
    }

    pub(super) fn note_contents(self, remote: &Remote) {
        let base = remote.contents.base;
        self.holdings.set_value(remote.contents.plans.clone());
        self.base.maybe_update(|known| std::mem::replace(known, base) != base);
        self.has_files.set(remote.has_plans());
    }
}
