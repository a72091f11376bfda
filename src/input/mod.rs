//! Recognises bytes by their content, and reads them into plans. It sees no files and no DOM.

mod archive;
pub mod base;
pub mod companions;
mod content;
mod documents;
mod folder;
pub mod json;
mod log;
mod merge;
mod names;
mod reading;
mod refusal;
mod run;
pub mod saved;
pub mod sources;
mod stored;
mod stream;
mod text;
mod transcript;

use std::rc::Rc;

use rustc_hash::FxHashSet;

pub use archive::is_saved_plan;
pub use folder::{is_plan_name, is_worth_entering, is_worth_keeping, is_worth_reading};
pub use reading::read_beside;
pub use refusal::{MAX_BYTES, stored_among_others};
pub use stored::{FRAGMENT_KEY, Packed, REVIEW_ID, in_link};

use crate::plan::Plan;
use crate::plan::config::join_paths;
use crate::prose::Draft;
use base::{AtHand, Base, Disk, Reference};
use merge::Found;
use refusal::Refusal;
use sources::{SourceFile, Surroundings};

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
#[derive(Clone, Debug, thiserror::Error)]
#[error("{problem} {remedy}")]
pub struct InputError {
    pub problem: Draft,
    pub remedy: Draft,
}

#[derive(Default)]
pub struct Inputs {
    pub plans: Vec<Plan>,
    pub sources: Vec<SourceFile>,
    pub surroundings: Surroundings,
    pub notices: Vec<Draft>,
    /// Why each saved plan gave only its sources.
    pub unread: Vec<InputError>,
    /// Reports and share links. There are none beside a plan or a source.
    pub stored: Vec<Packed>,
    /// The paths of the files that hold the plans and the diff.
    pub paths: Vec<String>,
    pub reference: Option<Reference>,
    /// What `reference` says of the sources, as of the last [`Inputs::join`].
    pub base: Base,
    pub disk: Rc<Disk>,
    /// The earlier and the later plan that the user wants compared.
    pub chosen_pair: Option<[usize; 2]>,
}

impl Inputs {
    /// Joins newly read input to this. Sources without a plan are kept, but are an error.
    pub fn absorb(&mut self, other: Inputs) -> Result<(), InputError> {
        self.join(other)?;
        if self.plans.is_empty() { Err(self.plan_missing()) } else { Ok(()) }
    }

    /// A diff or a base takes the place of an earlier one. An error changes nothing.
    pub fn join(&mut self, other: Inputs) -> Result<(), InputError> {
        let reference = other.reference.as_ref().or(self.reference.as_ref());
        let resolved = reference.map(|it| it.resolve(&self.at_hand_with(&other))).transpose()?;
        let (base, read_before) = resolved.unwrap_or_default();
        self.base = base;
        self.reference = other.reference.or(self.reference.take());
        self.paths.extend(other.paths);

        let batches = [std::mem::take(&mut self.plans), other.plans].into_iter().enumerate();
        let found = batches
            .flat_map(|(origin, plans)| plans.into_iter().map(move |plan| Found { origin, plan }));
        self.plans = merge::join_runs(found.collect()).into_iter().map(|one| one.plan).collect();
        names::make_distinct(&mut self.plans);

        let given_again: FxHashSet<_> = other.sources.iter().map(|file| &file.path).collect();
        self.sources.retain(|file| !given_again.contains(&file.path));
        self.sources.extend(other.sources);
        self.surroundings.folders.extend(other.surroundings.folders);
        self.surroundings.companions.extend(other.surroundings.companions);
        self.notices.extend(other.notices);
        self.unread.extend(other.unread);
        for InputFile { path, bytes } in read_before {
            self.surroundings.companions.entry(path).or_insert(bytes.into());
        }
        if !self.plans.is_empty() {
            sources::attach(&mut self.plans, &self.sources, &self.surroundings, &self.base);
        }
        Ok(())
    }

    pub fn at_hand(&self) -> AtHand<'_> {
        self.at_hand_with(self)
    }

    fn at_hand_with<'a>(&'a self, other: &'a Inputs) -> AtHand<'a> {
        let parts = [self, other].map(|inputs| (&inputs.sources[..], &inputs.surroundings));
        let mut at_hand = AtHand::new(&parts, &self.disk);
        let paths = self.paths.iter().chain(&other.paths);
        at_hand.inputs.extend(paths.map(|path| join_paths("", path)));
        at_hand
    }

    pub fn plan_missing(&self) -> InputError {
        match (self.unread.last(), &self.reference) {
            (Some(unread), _) => unread.clone(),
            (_, Some(Reference::Diff(_))) if self.sources.is_empty() => refusal::only_a_diff(),
            _ => refusal::plan_missing(self.sources.len()),
        }
    }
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
pub fn read(given: impl Into<Given>) -> Result<Inputs, InputError> {
    read_beside(given.into(), &[])
}
