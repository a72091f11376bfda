//! Finds where a diff lies over the sources, and undoes it there.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::at_hand::AtHand;
use super::diff::{self, FileDiff, LineKind, UnifiedDiff};
use super::misfit::DiffFault;
use super::placing::{self, Placing};
use super::{ChangedFile, Version, listing};
use crate::input::InputError;
use crate::input::paths::{self, Mapping};
use crate::input::sources::{is_made_up_name, is_source_path, is_tfvars_path, split_path};

pub fn changed_files(diff: &UnifiedDiff, at_hand: &AtHand) -> Result<Vec<ChangedFile>, InputError> {
    let used = || diff.files().filter(|file| !listing::is_left_out_of(file));
    let paths = used().map(FileDiff::path).collect_vec();
    let mut placings = placing::candidates(&paths, at_hand);
    placings.extend(over_pastes(diff, at_hand));
    let attempts = placings.iter().map(|placing| Attempt::run(diff, placing, at_hand));
    let mut equals = attempts.max_set_by_key(Attempt::rank).into_iter();
    let best = equals.next().expect("the sources have a top");

    let refuse =
        |(misfit, file): (DiffFault, &str)| Err(misfit.about(&diff.names.join(", "), file));
    let is_sure = best.fits + best.homes > 0 || best.placing.is_known || best.placing.is_named;
    let source = paths.iter().copied().find(|path| is_source_path(path));
    if let Some(&misfit) = best.misfits.first().or(best.absent.first().filter(|_| best.fits == 0)) {
        return refuse(misfit);
    } else if let Some(path) = source.filter(|_| !is_sure) {
        return refuse((DiffFault::Homeless, path));
    } else if equals.any(|other| !other.own_paths().eq(best.own_paths())) {
        return refuse((DiffFault::Ambiguous, source.unwrap_or(paths[0])));
    }
    Ok(best.into_files())
}

/// A pasted source has no name of its own, so it is whichever file's hunks it holds.
fn over_pastes(diff: &UnifiedDiff, at_hand: &AtHand) -> Option<Placing> {
    let mut pairs = Vec::new();
    for (path, paste) in at_hand.files.iter().filter(|(path, _)| is_made_up_name(path)) {
        let mut files = diff.commits.iter().rev().flatten().filter(|it| !it.hunks.is_empty());
        let fits = |it: &&FileDiff| it.new_path.is_some() && diff::undo(it, paste.bytes).is_ok();
        pairs.extend(files.find(fits).map(|file| (file.path().to_owned(), path.clone())));
    }
    pairs.insert(0, (split_path(&pairs.first()?.0).0.into(), String::new()));
    Some(Placing { mapping: Mapping(pairs), is_known: false, is_named: false, is_level: false })
}

/// A file as it was before the commits that are undone so far.
struct Earlier {
    bytes: Option<Rc<[u8]>>,
    /// What has become of it.
    today: Option<Version>,
}

struct Attempt<'a> {
    placing: &'a Placing,
    at_hand: &'a AtHand<'a>,
    /// By the path that the sources would have. `None` where there was no file.
    earlier: BTreeMap<String, Option<Earlier>>,
    added: Vec<Version>,
    /// How many files have the diff's new lines, and how many of them its new id as well.
    fits: usize,
    exact: usize,
    /// How many sources that are deleted, or were never to be had, lie beside others.
    homes: usize,
    misfits: Vec<(DiffFault, &'a str)>,
    /// Sources that are not at hand, where only single files were given.
    absent: Vec<(DiffFault, &'a str)>,
}

impl<'a> Attempt<'a> {
    /// Logs and lists of files have commits in either order.
    fn run(diff: &'a UnifiedDiff, placing: &'a Placing, at_hand: &'a AtHand<'a>) -> Self {
        let undoing = |commits: &mut dyn Iterator<Item = &'a Vec<FileDiff>>| {
            let mut attempt = Self {
                placing,
                at_hand,
                earlier: BTreeMap::new(),
                added: Vec::new(),
                fits: 0,
                exact: 0,
                homes: 0,
                misfits: Vec::new(),
                absent: Vec::new(),
            };
            commits.for_each(|commit| attempt.undo_commit(commit));
            attempt
        };
        let usual = undoing(&mut diff.commits.iter().rev());
        let is_worth_turning = !usual.misfits.is_empty() && diff.commits.len() > 1;
        let turned = is_worth_turning.then(|| undoing(&mut diff.commits.iter()));
        turned.filter(|turned| turned.misfits.is_empty()).unwrap_or(usual)
    }

    /// Where nothing fits, a misfit is the only sign of the place that was meant.
    fn rank(&self) -> impl Ord + use<> {
        let Placing { is_known, is_named, is_level, .. } = *self.placing;
        let misfits = self.misfits.iter().map(|(it, _)| 1 + isize::from(*it != DiffFault::Missing));
        let misfits = misfits.sum::<isize>() + self.absent.len() as isize;
        (
            is_known && (self.fits > 0 || misfits > 0),
            is_named || is_level && self.fits > 0,
            self.fits,
            if self.fits > 0 { (-misfits, 0) } else { (self.homes as isize, misfits) },
            (self.exact, self.homes),
            (is_known, is_level),
        )
    }

    fn own_paths(&self) -> impl Iterator<Item = &String> {
        let is_own = |path: &&String| {
            self.at_hand.files.contains_key(*path) || self.at_hand.would_have(path)
        };
        self.earlier.keys().filter(is_own)
    }

    /// All at once, since a file may take the name that another gives up.
    fn undo_commit(&mut self, commit: &'a [FileDiff]) {
        let mut restored = Vec::new();
        for file in commit.iter().filter(|file| !listing::is_left_out_of(file)) {
            let place = |path: &String| self.placing.mapping.apply(path);
            let (old, new) = (file.old_path.as_ref().map(place), file.new_path.as_ref().map(place));
            let earlier = match new {
                Some(path) if file.is_only_named => {
                    self.add_all_within(path);
                    continue;
                }
                Some(path) => self.undo_edit(file, path),
                None => self.undo_deletion(file, old.as_deref().unwrap_or_default()),
            };
            match old.filter(|_| !file.is_copy) {
                Some(path) => restored.push((file, path, earlier)),
                None => self.added.extend(earlier.today),
            }
        }
        for (file, path, earlier) in restored {
            let is_there = self.at_hand.files.contains_key(&path);
            let replaced = self.earlier.insert(path, Some(earlier));
            if replaced.map_or(is_there, |replaced| replaced.is_some()) {
                self.misfits.push((DiffFault::NotDeleted, file.old_path.as_deref().unwrap_or("")));
            }
        }
    }

    fn add_all_within(&mut self, place: String) {
        let within = self.at_hand.files.iter().filter(|(path, _)| paths::is_within(path, &place));
        let count = self.added.len();
        for (path, file) in within {
            self.added.push(Version { path: path.clone(), bytes: Some(file.bytes.into()) });
            self.earlier.insert(path.clone(), None);
        }
        if self.added.len() == count {
            self.added.push(Version { path: place, bytes: None });
        }
    }

    fn undo_deletion(&mut self, file: &'a FileDiff, path: &str) -> Earlier {
        let is_own = self.at_hand.would_have(path);
        self.homes += usize::from(is_own && self.at_hand.folders.contains(split_path(path).0));
        // What `diff -r` only names may be a module's folder.
        let is_folder = file.is_only_named && !split_path(path).1.contains('.');
        if file.is_opaque && (is_own || is_folder && self.at_hand.is_chosen(path)) {
            self.misfits.push((DiffFault::Opaque, file.path()));
        }
        let bytes = (!file.is_opaque).then(|| file.text_without(LineKind::Added).into_bytes());
        let bytes = bytes.map(|bytes| listing::as_given(path, bytes).into());
        Earlier { bytes, today: None }
    }

    fn undo_edit(&mut self, file: &'a FileDiff, path: String) -> Earlier {
        let at_hand = self.at_hand;
        let is_given = at_hand.files.contains_key(&path);
        let later = self.earlier.insert(path.clone(), None).flatten();
        let Earlier { bytes, mut today } = later.unwrap_or_else(|| {
            let bytes = self.content(&path);
            Earlier { today: Some(Version { path: path.clone(), bytes: bytes.clone() }), bytes }
        });
        let Some(new) = bytes else {
            if at_hand.would_have(&path) && is_tfvars_path(&path) && !at_hand.is_chosen(&path) {
                // A saved plan never has one.
                self.homes += 1;
            } else if at_hand.would_have(&path) {
                let is_sure = at_hand.is_chosen(&path);
                let list = if is_sure { &mut self.misfits } else { &mut self.absent };
                list.push((DiffFault::Missing, file.path()));
            } else if let Some(today) = today.as_mut().filter(|_| is_whole(file)) {
                today.bytes = Some(file.text_without(LineKind::Removed).as_bytes().into());
            }
            return Earlier { bytes: None, today };
        };
        let undone = undo(file, &new);
        let is_needed = match undone {
            Err(DiffFault::Opaque) => at_hand.would_have(&path),
            // `init` rewrites the lock file, so it need not be as it was committed.
            _ => (is_given || at_hand.would_have(&path)) && !listing::is_lock_file(&path),
        };
        match undone {
            Ok(_) => self.fits += 1,
            Err(misfit) if is_needed => self.misfits.push((misfit, file.path())),
            Err(_) => {}
        }
        self.exact += usize::from(diff::has_blob_id(&new, &file.blob_ids[1]));
        Earlier { bytes: undone.ok().map(|old| listing::as_given(&path, old).into()), today }
    }

    /// A file on disk shows that the diff is of this repository, even if it is another stack's.
    fn content(&self, path: &str) -> Option<Rc<[u8]>> {
        if let Some(file) = self.at_hand.files.get(path) {
            return Some(file.bytes.into());
        }
        let is_wanted = is_source_path(path) || listing::is_lock_file(path);
        let read = self.at_hand.disk.read.filter(|_| self.placing.is_known && is_wanted)?;
        read(&self.at_hand.spelled(path)).map(Rc::from)
    }

    fn into_files(self) -> Vec<ChangedFile> {
        let older = self.earlier.into_iter().filter_map(|(path, earlier)| {
            let Earlier { bytes, today } = earlier?;
            Some(ChangedFile { old: Some(Version { path, bytes }), new: today })
        });
        let added = self.added.into_iter().map(|new| ChangedFile { old: None, new: Some(new) });
        older.chain(added).collect()
    }
}

fn is_whole(file: &FileDiff) -> bool {
    file.old_path.is_none() && !file.is_opaque && !file.is_copy
}

fn undo(file: &FileDiff, new: &[u8]) -> Result<Vec<u8>, DiffFault> {
    let [old_id, new_id] = &file.blob_ids;
    if file.is_opaque {
        return if file.old_path.is_some() { Err(DiffFault::Opaque) } else { Ok(Vec::new()) };
    } else if old_id != new_id && diff::has_blob_id(new, old_id) {
        return Err(DiffFault::Reversed);
    }
    match diff::undo(file, new) {
        Ok(old) if file.old_path.is_none() && !old.trim_ascii().is_empty() => {
            Err(DiffFault::Differs(file.lines().count() as i64 + 1))
        }
        Ok(old) => Ok(old),
        Err(_) if file.old_path.is_some() && diff::fits_old_side(file, new) => {
            Err(DiffFault::Reversed)
        }
        Err(line) => Err(DiffFault::Differs(line)),
    }
}
