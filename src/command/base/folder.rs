//! The files that differ between a base folder and the sources.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::differing::DifferingFile;
use crate::command::error::CommandError;
use crate::command::{files, places};
use crate::input::base::{AtHand, Folder, listing};
use crate::input::paths::{self, Mapping};
use crate::input::sources::{SourceFile, is_source_path, split_path};
use crate::plan::config::join_paths;

/// With what the base has downloaded.
pub fn differences(
    base: &str,
    at_hand: &AtHand,
) -> Result<(Vec<DifferingFile>, Vec<SourceFile>), CommandError> {
    let folder = Folder::new(files::read_sources(Path::new(base), None)?)?;
    let mapping = folder.align(at_hand)?;
    let areas = areas(&mapping, at_hand);
    let back = mapping.reversed();
    let is_compared = |path: &str| {
        let is_in_area = areas.iter().any(|area| paths::is_within(path, area))
            || at_hand.folders.contains(split_path(path).0);
        is_in_area && !back.apply(path).starts_with("..") && !listing::is_left_out(path)
    };

    let mut pairs = BTreeMap::<String, [Option<PathBuf>; 2]>::new();
    for (within, file) in listed(base, None) {
        pairs.entry(mapping.apply(&within)).or_default()[0] = Some(file);
    }
    for area in areas.iter().chain(at_hand.folders.iter().filter(|it| !at_hand.is_chosen(it))) {
        for (within, file) in listed(&at_hand.spelled(area), Some(base)) {
            pairs.entry(join_paths(area, &within)).or_default()[1] = Some(file);
        }
    }

    let mut differences = Vec::new();
    for (path, [old, new]) in pairs.into_iter().filter(|(path, _)| is_compared(path)) {
        let given = at_hand.files.get(&path).filter(|_| is_source_path(&path));
        let is_same = match (&old, &new) {
            (Some(old), Some(new)) => given.is_none() && have_same_content(old, new),
            _ => false,
        };
        if !is_same {
            differences.push(DifferingFile {
                old: old.is_some().then(|| path.clone()),
                new: (new.is_some() || given.is_some()).then_some(path),
                read_old: Box::new(move |total| {
                    let path = old.as_deref().unwrap_or(Path::new(""));
                    files::count_file(total, path)?;
                    files::read_one(path).map(|file| file.bytes)
                }),
            });
        }
    }
    Ok((differences, folder.downloads(&mapping, at_hand)))
}

/// The chosen folders, and the one above them that the base stands for, if their names bear it out.
fn areas(mapping: &Mapping, at_hand: &AtHand) -> Vec<String> {
    let above = mapping.0.first().filter(|(theirs, ours)| {
        places::real(&at_hand.spelled(ours)).is_some_and(|ours| ours.ends_with(theirs))
    });
    let is_around = |top: &String| !at_hand.is_chosen(top) && !at_hand.chosen.is_empty();
    let above = above.map(|_| mapping.apply("")).filter(is_around);
    // Seen from above, the sources may have another name than the one they were given by.
    let above = above.filter(|top| at_hand.chosen.iter().all(|it| paths::is_within(it, top)));
    above.into_iter().chain(at_hand.chosen.iter().cloned()).collect()
}

fn listed(folder: &str, without: Option<&str>) -> Vec<(String, PathBuf)> {
    let folder = Path::new(if folder.is_empty() { "." } else { folder });
    let entries = files::walk_without(folder, without).filter(|(entry, _)| entry.path().is_file());
    entries.map(|(entry, within)| (within, entry.into_path())).collect()
}

fn have_same_content(a: &Path, b: &Path) -> bool {
    let compare = || {
        if a.metadata()?.len() != b.metadata()?.len() {
            return Ok(false);
        }
        let (mut a, mut b) = (BufReader::new(File::open(a)?), BufReader::new(File::open(b)?));
        loop {
            let (left, right) = (a.fill_buf()?, b.fill_buf()?);
            let length = left.len().min(right.len());
            if length == 0 || left[..length] != right[..length] {
                return std::io::Result::Ok(left.is_empty() && right.is_empty());
            }
            a.consume(length);
            b.consume(length);
        }
    };
    compare().unwrap_or(false)
}
