//! Reads as much of the files that differ from the base as the sources need.

use std::io::Read;
use std::rc::Rc;

use crate::command::error::CommandError;
use crate::command::files;
use crate::command::places;
use crate::input::Total;
use crate::input::base::{AtHand, ChangedFile, Listing, Version, listing};
use crate::input::companions::{self, MAX_COMPANION_BYTES};
use crate::input::sources::is_source_path;
use crate::input::{self, InputFile};
use crate::plan::config::join_paths;

/// A file that differs, with paths as [`AtHand`] has them.
pub struct DifferingFile {
    pub old: Option<String>,
    pub new: Option<String>,
    pub read_old: Box<ReadOld>,
}

/// Adds the size to the total before it reads.
type ReadOld = dyn Fn(&mut Total) -> Result<Vec<u8>, CommandError>;

/// Sources come first, because they say which other files matter.
pub fn load(differences: &[DifferingFile], at_hand: &AtHand) -> Result<Listing, CommandError> {
    let is_target = |path: &str| at_hand.disk.links.iter().any(|(target, _)| target == path);
    let is_source = |path: &str| at_hand.would_have(path) || is_target(path);
    let (sources, others): (Vec<_>, Vec<_>) =
        differences.iter().partition(|it| it.old.iter().chain(&it.new).any(|path| is_source(path)));
    let mut total = Total::default();
    let files = sources.into_iter().map(|it| it.load(true, at_hand, &mut total));
    let mut files = files.collect::<Result<Vec<_>, _>>()?;

    let mentions = listing::mentions(&files, at_hand);
    let is_needed = |path: &String| {
        at_hand.files.contains_key(path)
            || !is_source_path(path) && mentions.of_file(path).is_some()
    };
    let is_too_large = |path: &str| {
        let facts = places::real(&at_hand.spelled(path)).and_then(|path| path.metadata().ok());
        facts.is_some_and(|facts| facts.len() > MAX_COMPANION_BYTES)
    };
    for difference in others {
        let is_needed = difference.old.iter().chain(&difference.new).any(is_needed);
        // Nothing is compared with the old content of a companion that had no room.
        let is_left_out = difference.old == difference.new
            && difference
                .new
                .iter()
                .any(|path| !at_hand.files.contains_key(path) && is_too_large(path));
        files.push(difference.load(is_needed && !is_left_out, at_hand, &mut total)?);
    }

    let chosen = at_hand.chosen.iter().map(|folder| at_hand.spelled(folder));
    let others = chosen.flat_map(|folder| files::regular_files(&folder));
    let others = others.filter(|(path, _)| {
        !is_source_path(path) && !at_hand.files.contains_key(&join_paths("", path))
    });
    let (read_before, _) =
        files::read_companions(companions::named_by(&mentions, others.collect()));
    let is_unchanged = |it: &InputFile| {
        !companions::is_state(&it.bytes)
            && !listing::is_left_out(&it.path)
            && !input::is_worth_keeping(it)
    };
    let read_before = read_before.into_iter().filter(is_unchanged).collect();
    Ok(Listing { files, downloads: Vec::new(), read_before })
}

impl DifferingFile {
    fn load(
        &self,
        is_needed: bool,
        at_hand: &AtHand,
        total: &mut Total,
    ) -> Result<ChangedFile, CommandError> {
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
            let bytes = is_needed.then(|| (self.read_old)(total)).transpose()?;
            input::check_lines(path, bytes.as_deref().unwrap_or_default())?;
            Ok::<_, CommandError>(version(path, bytes))
        });
        Ok(ChangedFile { old: old.transpose()?, new })
    }
}

fn start_of(path: &str) -> Option<Vec<u8>> {
    let file = places::real(path).filter(|path| path.is_file())?;
    let mut bytes = Vec::new();
    std::fs::File::open(file).ok()?.take(MAX_COMPANION_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
