//! Where the inputs lie on disk and in their repository.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::portable;
use crate::input::base::Disk;
use crate::input::paths::{self, Mapping};
use crate::input::sources::{is_source_path, split_path};
use crate::input::{self, Given, InputFile, is_downloaded};
use crate::plan::config::join_paths;

pub fn real(path: &str) -> Option<PathBuf> {
    Path::new(if path.is_empty() { "." } else { path }).canonicalize().ok()
}

/// The top of the work tree that has this folder.
pub fn repository_of(folder: &str) -> Option<PathBuf> {
    real(folder)?.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
}

/// The folders through which sources were given. A downloaded module may be a clone of its own.
pub fn source_folders(given: &Given) -> Vec<String> {
    let sources =
        given.files.iter().filter(|it| is_source_path(&it.path) && !is_downloaded(&it.path));
    let saved = given.files.iter().filter(|it| input::is_saved_plan(&it.bytes));
    let folders = sources.chain(saved).map(|InputFile { path, .. }| {
        let is_around = |folder: &&String| {
            paths::is_within(path, folder) && path.starts_with('/') == folder.starts_with('/')
        };
        given.folders.iter().find(is_around).map_or(split_path(path).0, String::as_str)
    });
    folders.unique().map(String::from).collect()
}

/// From the paths within `root` to those that the command was given.
pub fn mapping(root: &Path, folders: &[String]) -> Mapping {
    let pair = |folder: &String| {
        Some((portable(real(folder)?.strip_prefix(root).ok()?), join_paths("", folder)))
    };
    Mapping(folders.iter().filter_map(pair).collect())
}

pub fn disk(given: &Given) -> Disk {
    let folders = source_folders(given);
    let Some(root) = folders.iter().find_map(|folder| repository_of(folder)) else {
        return Disk::default();
    };
    let repository = mapping(&root, &folders);
    let links = given.files.iter().filter(|file| Path::new(&file.path).is_symlink());
    let links = links.filter_map(|file| {
        let target = portable(real(&file.path)?.strip_prefix(&root).ok()?);
        Some((repository.apply(&target), join_paths("", &file.path)))
    });
    Disk { links: links.collect(), repository, read: Some(read_source) }
}

fn read_source(path: &str) -> Option<Vec<u8>> {
    let facts = Path::new(path).metadata().ok()?;
    (facts.is_file() && facts.len() <= input::companions::MAX_COMPANION_BYTES)
        .then(|| std::fs::read(path).ok())?
}
