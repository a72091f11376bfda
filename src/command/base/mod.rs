//! `--base`: compares the sources with a revision or a folder.

mod folder;
mod git;
mod revision;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::rc::Rc;

use super::{Failure, files, places};
use crate::input::base::{AtHand, ChangedFile, Listing, Version, listing};
use crate::input::companions::{self, MAX_COMPANION_BYTES};
use crate::input::sources::is_source_path;
use crate::input::{self, InputFile};
use crate::plan::config::join_paths;
use crate::workspace::Workspace;

/// A file that differs, with paths as [`AtHand`] has them.
struct Difference<'a> {
    old: Option<String>,
    new: Option<String>,
    read_old: Box<dyn Fn() -> Result<Vec<u8>, Failure> + 'a>,
}

/// `folders` are those through which the sources were given.
pub fn add(workspace: &mut Workspace, base: &str, folders: &[String]) -> Result<(), Failure> {
    if workspace.has_base() {
        return Err(Failure::Usage(
            "--base and a diff both say what was edited.\nGive only one of them.".into(),
        ));
    }
    let at_hand = workspace.at_hand();
    if !at_hand.has_sources() {
        return Err(Failure::Unusable(
            "--base has no sources to compare with.\nGive the configuration's folder too: \
             `whyplan plan.json . --base origin/main`."
                .into(),
        ));
    }
    if at_hand.is_only_saved() {
        return Err(Failure::Unusable(
            "--base cannot tell which folder the saved plan was made in, and the plan lacks its \
             tfvars and templates.\nGive that folder too, and no other stack's."
                .into(),
        ));
    }
    let (differences, downloads) = if Path::new(base).is_dir() {
        folder::differences(base, &at_hand)?
    } else {
        (revision::differences(base, folders, &at_hand)?, Vec::new())
    };
    let listing = Listing { downloads, ..load(&differences, &at_hand)? };
    Ok(workspace.add_listing(listing)?)
}

/// Sources come first, because they say which other files matter.
fn load(differences: &[Difference], at_hand: &AtHand) -> Result<Listing, Failure> {
    let is_target = |path: &str| at_hand.disk.links.iter().any(|(target, _)| target == path);
    let is_source = |path: &str| at_hand.would_have(path) || is_target(path);
    let (sources, others): (Vec<_>, Vec<_>) =
        differences.iter().partition(|it| it.old.iter().chain(&it.new).any(|path| is_source(path)));
    let files = sources.into_iter().map(|it| it.load(true, at_hand));
    let mut files = files.collect::<Result<Vec<_>, _>>()?;

    let mentions = listing::mentions(&files, at_hand);
    let is_needed = |path: &String| {
        at_hand.files.contains_key(path)
            || !is_source_path(path) && mentions.of_file(path).is_some()
    };
    for difference in others {
        let is_needed = difference.old.iter().chain(&difference.new).any(is_needed);
        files.push(difference.load(is_needed, at_hand)?);
    }

    let chosen = at_hand.chosen.iter().map(|folder| at_hand.spelled(folder));
    let others = chosen.flat_map(|folder| files::regular_files(&folder));
    let others = others.filter(|(path, _)| {
        !is_source_path(path) && !at_hand.files.contains_key(&join_paths("", path))
    });
    let read_before = files::read_companions(companions::named_by(&mentions, others.collect()));
    let is_unchanged = |it: &InputFile| {
        !companions::is_state(&it.bytes)
            && !listing::is_left_out(&it.path)
            && !input::is_worth_keeping(it)
    };
    let read_before = read_before.into_iter().filter(is_unchanged).collect();
    Ok(Listing { files, downloads: Vec::new(), read_before })
}

impl Difference<'_> {
    fn load(&self, is_needed: bool, at_hand: &AtHand) -> Result<ChangedFile, Failure> {
        let version = |path: &String, bytes: Option<Vec<u8>>| Version {
            path: path.clone(),
            bytes: bytes.map(|bytes| Rc::from(listing::as_given(path, bytes))),
        };
        let new = self.new.as_ref().map(|path| match at_hand.files.get(path) {
            Some(file) => version(path, Some(file.bytes.into())),
            // Only its content shows that it is a plan.
            None if is_needed || input::is_plan_name(path) => {
                version(path, start_of(&at_hand.spelled(path)))
            }
            None => version(path, None),
        });
        let old = self.old.as_ref().map(|path| {
            is_needed.then(&self.read_old).transpose().map(|bytes| version(path, bytes))
        });
        Ok(ChangedFile { old: old.transpose()?, new })
    }
}

fn start_of(path: &str) -> Option<Vec<u8>> {
    use std::io::Read;
    let file = places::real(path).filter(|path| path.is_file())?;
    let mut bytes = Vec::new();
    std::fs::File::open(file).ok()?.take(MAX_COMPANION_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
