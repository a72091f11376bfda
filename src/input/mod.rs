//! Recognises bytes by their content, and reads them into plans. It sees no files and no DOM.

mod archive;
pub mod base;
pub mod companions;
mod content;
mod documents;
mod folder;
mod holdings;
pub mod json;
mod log;
mod merge;
mod names;
mod ownership;
mod reading;
mod refusal;
mod run;
pub mod saved;
mod shelf;
pub mod sources;
mod stored;
mod stream;
mod text;
mod transcript;

pub use archive::is_saved_plan;
pub use folder::{is_plan_name, is_worth_entering, is_worth_keeping, is_worth_reading};
pub use holdings::Inputs;
pub use merge::are_one_run;
pub use reading::read_beside;
pub use refusal::{MAX_BYTES, stored_among_others};
pub use shelf::Shelf;
pub use stored::{FRAGMENT_KEY, Packed, REVIEW_ID, in_link};

use crate::plan::Plan;
use crate::prose::Draft;
use refusal::Refusal;

#[derive(Clone)]
pub struct InputFile {
    /// A path with `/` separators, or a name such as "pasted text".
    pub path: String,
    pub bytes: Vec<u8>,
}

/// All that the user gave at one time.
#[derive(Default)]
pub struct Given {
    /// What was named, and the plans and sources that were found in folders.
    pub files: Vec<InputFile>,
    /// The other files of those folders that the sources may read. They never count as plans.
    pub companions: Vec<InputFile>,
    /// The paths of those folders.
    pub folders: Vec<String>,
}

impl From<Vec<InputFile>> for Given {
    fn from(files: Vec<InputFile>) -> Self {
        Self { files, ..Self::default() }
    }
}

/// What is wrong with the input, and what to do about it.
#[derive(Debug, Default, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{problem} {remedy}")]
pub struct InputError {
    pub problem: Draft,
    pub remedy: Draft,
}

/// What the files that were given at one time hold.
#[derive(Default)]
pub struct Batch {
    pub plans: Vec<Plan>,
    pub shelf: Shelf,
    pub notices: Vec<Draft>,
    /// The saved plans that gave only their sources, by path.
    pub unread: Vec<(String, saved::Unread)>,
    /// Reports and share links. There are none beside a plan or a source.
    pub stored: Vec<Packed>,
}

pub fn is_diff(file: &InputFile) -> bool {
    content::as_diff(&file.path, &content::decode(&file.bytes)).is_some()
}

/// Refuses a file that is too large, without the cost of reading it.
pub fn check_size(path: &str, bytes: u64) -> Result<(), InputError> {
    if bytes > MAX_BYTES { Err(Refusal::TooLarge.about(path)) } else { Ok(()) }
}

/// A damaged plan is an error, so that no gate passes without it. A file that was never a plan is
/// only a notice, as long as something else is of use.
pub fn read(given: impl Into<Given>) -> Result<Batch, InputError> {
    read_beside(given.into(), &Inputs::default())
}
