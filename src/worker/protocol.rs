//! What the page and a worker say to each other. Both run the same wasm, so it needs no versions.

use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};

use crate::review::Review;
use crate::workspace::{Arrival, InputError};

#[derive(Clone, Serialize, Deserialize)]
pub struct Errand {
    pub task: Task,
    /// The plan that is showing.
    pub focus: usize,
    /// False while the workspace is only being restored.
    pub wants_review: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Task {
    /// The browser's files go beside the errand, in the same order.
    Take(Intent, Vec<ChosenFile>),
    Example(String),
    /// The packed review of a link or a report.
    Unpack(String),
    Remove(usize),
    /// An earlier plan with a later one.
    Compare([usize; 2]),
    LeaveOutValues,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Intent {
    /// A new, whole plan takes the place of what is open.
    Open,
    Add,
    /// A folder is the base that the sources are compared with.
    Base,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ChosenFile {
    pub path: String,
    /// The user chose this very file, so it is read whatever it is. Otherwise it lies in a folder.
    pub is_named: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    Started,
    Stage(Stage),
    Reply(Box<Reply>),
    Panic(String),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    Loading,
    Reading,
    Tracing,
    /// A review from the tab's storage, or the files of a worker that was stopped.
    Restoring,
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    /// `None` if no review was wanted.
    pub answer: Option<Result<Answer, InputError>>,
    pub contents: Contents,
    /// See [`Workspace::steps`](crate::workspace::Workspace::steps).
    pub steps: usize,
    /// Of the bytes that were read.
    pub digest: u64,
}

/// Of a task that was done.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub arrival: Arrival,
    /// An error while there is no plan.
    pub review: Result<Review, InputError>,
    /// Where a report opens, if it was given alone.
    pub viewpoint: Option<String>,
}

/// What the page may know of a workspace.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contents {
    /// For each plan, what it is explained with: "sources and diff".
    pub plans: Vec<String>,
    pub focus: usize,
    /// With a plan or without.
    pub base: Option<Held>,
}

/// What is open of a pull request.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Held {
    Diff,
    BaseFolder,
    /// One of those, and the sources.
    Edits,
}

pub fn encode(message: &impl Serialize) -> Uint8Array {
    postcard::to_allocvec(message).expect("it is plain data")[..].into()
}

pub fn decode<T: DeserializeOwned>(bytes: JsValue) -> T {
    let bytes = bytes.unchecked_into::<Uint8Array>().to_vec();
    postcard::from_bytes(&bytes).expect("the same wasm has encoded it")
}
