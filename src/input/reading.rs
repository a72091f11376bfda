//! Goes through the files that are given at one time, and sorts out what they hold.

use super::archive::{self, Allowance};
use super::base::Reference;
use super::base::diff::UnifiedDiff;
use super::companions::{self, Mention, Mentions, Room};
use super::content::{self, Recognised};
use super::given::decode;
use super::merge::{self, FoundPlan};
use super::paths::is_within;
use super::refusal::{self, MAX_ARCHIVE_DEPTH, Refusal, stored_among_others};
use super::saved::Unread;
use super::sources::{SourceFile, Surroundings, is_unit_file, split_path};
use super::{Batch, Given, InputError, InputFile, Inputs, Packed, Shelf, folder, names};
use crate::plan::Plan;
use crate::plan::config::join_paths;

/// A damaged plan is an error, so that no gate passes without it. A file that was never a plan is
/// only a notice, as long as something else is of use.
pub fn read(given: impl Into<Given>) -> Result<Batch, InputError> {
    read_beside(given.into(), &Inputs::default())
}

/// As [`read`], where sources that are `open` already may name some of the files.
pub fn read_beside(given: Given, open: &Inputs) -> Result<Batch, InputError> {
    let mut reading = Reading { is_plan_open: !open.plans.is_empty(), ..Reading::default() };
    for file in &given.files {
        let spent = reading.allowance.spend(file.bytes.len());
        spent.map_err(|refusal| refusal.about(&file.path))?;
    }
    let open = open.shelf().sources.iter().map(|file| (file.path.as_str(), file.text.as_str()));
    reading.mentions = Mentions::of(&given.files, open);
    reading.add_all(given, 0)?;
    reading.finish()
}

#[derive(Default)]
struct Reading {
    is_plan_open: bool,
    allowance: Allowance,
    found: Vec<FoundPlan>,
    /// The path of each [`FoundPlan::group`].
    group_paths: Vec<String>,
    sources: Vec<SourceFile>,
    surroundings: Surroundings,
    mentions: Mentions,
    room: Room,
    stored: Vec<Packed>,
    diff: UnifiedDiff,
    unread: Vec<(String, Unread)>,
    unused: Vec<(String, Refusal)>,
}

impl Reading {
    fn add_all(&mut self, given: Given, depth: usize) -> Result<(), InputError> {
        self.surroundings.folders.extend(given.folders);
        self.surroundings.left_out.extend(given.left_out);
        let (mut files, mut companions) = (given.files, given.companions);
        for list in [&mut files, &mut companions] {
            for file in list.extract_if(.., |file| is_unit_file(&file.path)) {
                let folder = join_paths("", split_path(&file.path).0);
                self.surroundings.units.insert(folder, decode(&file.bytes).into());
            }
        }
        files.into_iter().try_for_each(|file| self.add(file, depth))?;
        companions.into_iter().for_each(|file| _ = self.keep(&file));
        Ok(())
    }

    /// False if it may not be a companion.
    fn keep(&mut self, file: &InputFile) -> bool {
        let Surroundings { companions: kept, left_out, .. } = &mut self.surroundings;
        if !kept.contains_key(&file.path) && !companions::is_state(&file.bytes) {
            if self.room.take(file.bytes.len() as u64) {
                kept.insert(file.path.clone(), file.bytes.as_slice().into());
            } else {
                left_out.push(file.path.clone());
            }
        }
        kept.contains_key(&file.path)
    }

    fn add(&mut self, file: InputFile, depth: usize) -> Result<(), InputError> {
        let mention = self.mentions.of_file(&file.path).filter(|_| self.keep(&file));
        if mention.is_some_and(|mention| is_only_a_companion(&file, mention)) {
            return Ok(());
        }
        let path = file.path.clone();
        let content = match content::recognise(file, &mut self.allowance) {
            Ok(Recognised::Plans(forms))
                if self.may_be_a_note(&path) && is_only_a_summary(&forms) =>
            {
                Err(Refusal::SummaryOnly)
            }
            Ok(Recognised::Files(_)) if depth == MAX_ARCHIVE_DEPTH => Err(Refusal::TooManyArchives),
            other => other,
        };
        match content {
            Ok(Recognised::Files(given)) => return self.add_all(given, depth + 1),
            Ok(Recognised::Sources(files)) => self.sources.extend(files),
            Ok(Recognised::Diff(commits)) => {
                self.diff.names.push(path);
                self.diff.commits.extend(commits);
            }
            Ok(Recognised::Stored(text)) => self.stored.push(Packed { path, text }),
            Ok(Recognised::Plans(forms)) => self.add_plans(forms, &path)?,
            Ok(Recognised::Saved(saved)) => {
                self.sources.extend(saved.sources);
                match saved.plan {
                    Ok(plan) => {
                        let plan = Plan { saved_as: Some(path.clone()), ..plan };
                        self.add_plans(vec![vec![plan]], &path)?;
                    }
                    Err(unread) => self.unread.push((path, unread)),
                }
            }
            Err(refusal) if self.is_fatal(refusal, &path) => return Err(refusal.about(&path)),
            Err(_) if mention.is_some() => {}
            Err(refusal) => self.unused.push((path, refusal)),
        }
        Ok(())
    }

    /// A folder holds notes that quote a summary, and old plans. Those must not keep its sources
    /// from a plan that is open.
    fn is_fatal(&self, refusal: Refusal, path: &str) -> bool {
        let is_note = refusal == Refusal::SummaryOnly && self.may_be_a_note(path);
        refusal.stands_for_a_plan(path) && !is_note && !(self.is_plan_open && self.is_found(path))
    }

    fn is_found(&self, path: &str) -> bool {
        self.surroundings.folders.iter().any(|folder| is_within(path, folder))
    }

    fn may_be_a_note(&self, path: &str) -> bool {
        self.is_found(path) && !split_path(path).1.contains("plan")
    }

    fn add_plans(&mut self, forms: Vec<Vec<Plan>>, path: &str) -> Result<(), InputError> {
        for plans in forms {
            let group = self.group_paths.len();
            self.group_paths.push(path.into());
            for plan in plans {
                let plan = Plan { file: path.into(), number: self.found.len(), ..plan };
                self.found.push(FoundPlan { group, plan });
            }
        }
        refusal::check_plan_count(self.found.len()).map_err(|many| many.about(path))
    }

    fn finish(mut self) -> Result<Batch, InputError> {
        let has_diff = !self.diff.names.is_empty();
        if !self.found.is_empty() {
            self.unused.extend(self.stored.drain(..).map(|packed| (packed.path, Refusal::Stored)));
        } else if let Some(packed) = self.stored.first() {
            if !self.sources.is_empty() || has_diff {
                return Err(stored_among_others(&packed.path));
            }
        } else if self.sources.is_empty()
            && self.surroundings.companions.is_empty()
            && self.surroundings.units.is_empty()
            && !has_diff
        {
            return Err(match self.unused.first() {
                Some((path, refusal)) => refusal.about(path),
                None => refusal::plan_missing(0),
            });
        }
        Ok(Batch {
            plans: names::name_plans(merge::join_runs(self.found), &self.group_paths),
            stored: self.stored,
            unread: self.unread,
            notices: refusal::unused_notices(&self.unused),
            shelf: Shelf {
                sources: self.sources,
                surroundings: self.surroundings,
                paths: [self.group_paths, self.diff.names.clone()].concat(),
                reference: has_diff.then(|| (Reference::Diff(self.diff).into(), 0)),
                ..Shelf::default()
            },
        })
    }
}

fn is_only_a_summary(forms: &[Vec<Plan>]) -> bool {
    forms.iter().flatten().all(|plan| {
        plan.excerpt
            && plan.stated.is_some()
            && plan.instances.is_empty()
            && plan.outputs.is_empty()
    })
}

/// A template of JSON is no damaged plan, and one of HCL is no source. But a damaged plan must not
/// pass for one of the files that `*.json` fits.
fn is_only_a_companion(file: &InputFile, mention: Mention) -> bool {
    let is_named = mention == Mention::Name && !file.bytes.is_empty();
    (is_named || !folder::is_plan_name(&file.path))
        && !archive::is_zip(&file.bytes)
        && !content::is_worth_keeping(file)
}
