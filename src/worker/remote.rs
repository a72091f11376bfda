//! A workspace as the page has it. It outlives its workers: a new one is given the same files again.

use js_sys::Array;

use super::connection::{Connection, Crash, StartWorker};
use super::protocol::{Answer, Contents, Errand, Stage, Task};
use crate::prose::Draft;
use crate::workspace::InputError;

pub struct Remote {
    start: StartWorker,
    /// Away while a task runs, so that giving up on the task stops the worker.
    connection: Option<Connection>,
    steps: Vec<Step>,
    pub contents: Contents,
}

/// An errand that went into the workspace. Its files are only the browser's handles.
struct Step {
    errand: Errand,
    blobs: Array,
    digest: u64,
}

impl Remote {
    pub fn new(start: StartWorker) -> Self {
        Self { start, connection: None, steps: Vec::new(), contents: Contents::default() }
    }

    /// Another one, with nothing in it.
    pub fn empty(&self) -> Self {
        Self::new(self.start.clone())
    }

    pub fn has_plans(&self) -> bool {
        !self.contents.plans.is_empty()
    }

    /// Starts the worker before it is needed.
    pub async fn prepare(&mut self) {
        if self.connection.is_none() && self.steps.is_empty() {
            self.connection = Some(Connection::open(&self.start).await);
        }
    }

    /// `focus` is the plan that is showing. If the future is dropped, nothing has changed.
    pub async fn ask(
        &mut self,
        task: Task,
        focus: usize,
        blobs: Array,
        report: &dyn Fn(Stage),
    ) -> Result<Answer, InputError> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.restored(report).await,
        };
        let errand = Errand { task, focus, wants_review: true };
        let reply = connection.ask(&errand, &blobs, report).await.map_err(crashed)?;
        let answer = reply.answer.expect("a review was wanted");
        let is_step = answer.is_ok() && !matches!(errand.task, Task::LeaveOutValues);
        if is_step || reply.steps > self.steps.len() {
            let errand = Errand { wants_review: false, ..errand };
            self.steps.push(Step { errand, blobs, digest: reply.digest });
            self.steps.drain(..self.steps.len().saturating_sub(reply.steps));
        }
        (self.connection, self.contents) = (Some(connection), reply.contents);
        answer
    }

    /// If a file has changed on disk since, the workspace is empty, and the page has only its review.
    async fn restored(&mut self, report: &dyn Fn(Stage)) -> Connection {
        let mut connection = Connection::open(&self.start).await;
        for step in &self.steps {
            report(Stage::Restoring);
            let reply = connection.ask(&step.errand, &step.blobs, &|_| ()).await;
            if !reply.is_ok_and(|reply| reply.digest == step.digest) {
                *self = self.empty();
                return Connection::open(&self.start).await;
            }
        }
        connection
    }
}

fn crashed(Crash(detail): Crash) -> InputError {
    InputError {
        problem: Draft::new(
            "whyplan could not analyse this. It needs more memory than the browser gives, or has \
             met a fault in whyplan: ",
        )
        .code(detail),
        remedy: Draft::marked("The `whyplan` command can use more memory, and writes a report."),
    }
}
