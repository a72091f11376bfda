//! Recognises bytes by their content, and reads them into plans. It sees no files and no DOM.

mod archive;
mod content;
mod documents;
mod folder;
pub mod json;
mod log;
mod merge;
mod names;
mod refusal;
mod run;
pub mod sources;
mod stored;
mod stream;
mod text;

use rustc_hash::FxHashSet;

pub use archive::is_saved_plan;
pub use folder::{is_worth_entering, is_worth_keeping, is_worth_reading};
pub use refusal::{MAX_BYTES, plan_missing, stored_among_others};
pub use stored::{FRAGMENT_KEY, Packed, REVIEW_ID, in_link};

use crate::plan::Plan;
use crate::prose::Draft;
use archive::Allowance;
use content::Content;
use merge::Found;
use refusal::Refusal;
use sources::{SourceFile, Surroundings};

pub struct InputFile {
    /// A path with `/` separators, or a name such as "pasted text".
    pub path: String,
    pub bytes: Vec<u8>,
}

/// What is wrong with the input, and what to do about it.
#[derive(Debug, thiserror::Error)]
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
    /// Reports and share links. There are none beside a plan or a source.
    pub stored: Vec<Packed>,
}

impl Inputs {
    /// Joins newly read input to this. Sources without a plan are kept, but are an error.
    pub fn absorb(&mut self, other: Inputs) -> Result<(), InputError> {
        let batches = [std::mem::take(&mut self.plans), other.plans].into_iter().enumerate();
        let found = batches
            .flat_map(|(origin, plans)| plans.into_iter().map(move |plan| Found { origin, plan }));
        self.plans = merge::join_runs(found.collect()).into_iter().map(|one| one.plan).collect();
        names::make_distinct(&mut self.plans);

        let given_again: FxHashSet<_> = other.sources.iter().map(|file| &file.path).collect();
        self.sources.retain(|file| !given_again.contains(&file.path));
        self.sources.extend(other.sources);
        self.notices.extend(other.notices);
        if self.plans.is_empty() {
            return Err(refusal::plan_missing(&self.sources));
        }
        sources::attach(&mut self.plans, &self.sources, &self.surroundings);
        Ok(())
    }
}

/// Refuses a file that is too large, without the cost of reading it.
pub fn check_size(path: &str, bytes: u64) -> Result<(), InputError> {
    if bytes > MAX_BYTES { Err(Refusal::TooLarge.about(path)) } else { Ok(()) }
}

/// A damaged plan is an error, so that no gate passes without it. A file that was never a plan is
/// only a notice, as long as something else is of use.
pub fn read(files: Vec<InputFile>) -> Result<Inputs, InputError> {
    let mut reading = Reading::default();
    for file in &files {
        let spent = reading.allowance.spend(file.bytes.len());
        spent.map_err(|refusal| refusal.about(&file.path))?;
    }
    files.into_iter().try_for_each(|file| reading.add(file, 0))?;
    reading.finish()
}

/// Enough for a saved plan in a zipped CI artifact that was gzipped again.
const MAX_ARCHIVE_DEPTH: usize = 3;

#[derive(Default)]
struct Reading {
    allowance: Allowance,
    found: Vec<Found>,
    /// The path of each [`Found::origin`].
    origins: Vec<String>,
    sources: Vec<SourceFile>,
    stored: Vec<Packed>,
    unused: Vec<(String, Refusal)>,
}

impl Reading {
    fn add(&mut self, file: InputFile, depth: usize) -> Result<(), InputError> {
        let path = file.path.clone();
        let content = match content::recognise(file, &mut self.allowance) {
            Ok(Content::Files(_)) if depth == MAX_ARCHIVE_DEPTH => Err(Refusal::Binary),
            other => other,
        };
        match content {
            Ok(Content::Files(files)) => {
                return files.into_iter().try_for_each(|file| self.add(file, depth + 1));
            }
            Ok(Content::Sources(files)) => self.sources.extend(files),
            Ok(Content::Stored(text)) => self.stored.push(Packed { path, text }),
            Ok(Content::Plans(forms)) => {
                for plans in forms {
                    let origin = self.origins.len();
                    self.origins.push(path.clone());
                    self.found.extend(plans.into_iter().map(|plan| Found { origin, plan }));
                }
                refusal::check_plan_count(self.found.len()).map_err(|many| many.about(&path))?;
            }
            Err(refusal) if refusal.stands_for_a_plan(&path) => return Err(refusal.about(&path)),
            Err(refusal) => self.unused.push((path, refusal)),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Inputs, InputError> {
        if !self.found.is_empty() {
            self.unused.extend(self.stored.drain(..).map(|packed| (packed.path, Refusal::Stored)));
        } else if let Some(packed) = self.stored.first() {
            if !self.sources.is_empty() {
                return Err(stored_among_others(&packed.path));
            }
        } else if self.sources.is_empty() {
            return Err(match self.unused.first() {
                Some((path, refusal)) => refusal.about(path),
                None => refusal::plan_missing(&[]),
            });
        }
        Ok(Inputs {
            plans: names::name_plans(merge::join_runs(self.found), &self.origins),
            sources: self.sources,
            surroundings: Surroundings::default(),
            stored: self.stored,
            notices: refusal::unused_notices(&self.unused),
        })
    }
}
