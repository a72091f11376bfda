//! Reads the files, folders and standard input that the command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::arguments::not_dash;
use super::error::{CommandError, warn};
use crate::input::paths::is_within;
use crate::input::sources::is_source_path;
use crate::input::{self, Given, InputFile, Total, companions};

/// One that cannot be measured fails when it is read.
pub fn count_file(total: &mut Total, path: &Path) -> Result<(), CommandError> {
    Ok(total.add(&portable(path), path.metadata().map_or(0, |facts| facts.len()))?)
}

/// A `base` folder inside a given one is no part of it.
pub fn read(inputs: &[PathBuf], base: Option<&str>) -> Result<Given, CommandError> {
    let (folders, named): (Vec<_>, Vec<_>) =
        inputs.iter().partition(|input| not_dash(input).is_some_and(Path::is_dir));
    let (mut found, mut others) = (Vec::new(), Vec::new());
    for (entry, within) in folders.iter().flat_map(|folder| walk_without(folder, base)) {
        if input::is_worth_reading(&within) && entry.path().is_file() {
            found.push((entry.path().to_owned(), false));
        }
        // A link may lead out of the folder.
        if entry.file_type().is_file() {
            others.push((portable(entry.path()), entry.into_path()));
        }
    }
    let named = named.into_iter().map(|path| (path.clone(), true));
    // `whyplan plan.json .` reaches one plan twice.
    let all = named.chain(found).unique_by(|(it, _)| std::path::absolute(it).ok()).collect_vec();
    let kept = all.iter().filter(|(path, is_named)| *is_named || is_source_path(&portable(path)));
    check_sizes(kept.map(|(path, _)| path))?;
    let (mut files, mut total) = (Vec::new(), Total::default());
    for (path, is_named) in all {
        let file = read_one(&path)?;
        if is_named || input::is_worth_keeping(&file) {
            total.add(&file.path, file.bytes.len() as u64)?;
            files.push(file);
        }
    }
    Ok(with_companions(files, others, folders.iter().map(|path| portable(path)).collect()))
}

/// Refuses files that are too large together, before any of them is read.
fn check_sizes<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), CommandError> {
    let mut total = Total::default();
    paths.into_iter().try_for_each(|path| count_file(&mut total, path))
}

fn with_companions(
    files: Vec<InputFile>,
    others: Vec<(String, PathBuf)>,
    folders: Vec<String>,
) -> Given {
    let (companions, left_out) = read_companions(companions::wanted(&files, others));
    Given { files, companions, folders, left_out }
}

/// A folder's sources and their companions, without its plans.
pub fn read_sources(folder: &Path, without: Option<&str>) -> Result<Given, CommandError> {
    let is_source = |within: &str| input::is_worth_reading(within) && is_source_path(within);
    let found = walk_without(folder, without)
        .filter(|(entry, within)| is_source(within) && entry.path().is_file());
    let found = found.map(|(entry, _)| entry.into_path()).collect_vec();
    check_sizes(&found)?;
    let (files, name) = (found.iter().map(|path| read_one(path)).try_collect()?, portable(folder));
    Ok(with_companions(files, regular_files(&name), vec![name]))
}

pub fn regular_files(folder: &str) -> Vec<(String, PathBuf)> {
    let entries = walk(Path::new(if folder.is_empty() { "." } else { folder }));
    let files = entries.filter(|(entry, _)| entry.file_type().is_file());
    files.map(|(entry, _)| (portable(entry.path()), entry.into_path())).collect()
}

/// With the paths of those for which there is no room. One that cannot be read is left out, as if
/// it were not there.
pub fn read_companions(wanted: Vec<(String, PathBuf)>) -> (Vec<InputFile>, Vec<String>) {
    let (mut read, mut left_out, mut room) = (Vec::new(), Vec::new(), companions::Room::default());
    for (name, path) in wanted {
        match path.metadata() {
            Ok(facts) if room.take(facts.len()) => read.extend(read_one(&path).ok()),
            Ok(_) => left_out.push(name),
            Err(_) => {}
        }
    }
    (read, left_out)
}

/// Leaves out the folder `other`, if it lies inside.
pub fn walk_without(
    folder: &Path,
    other: Option<&str>,
) -> impl Iterator<Item = (DirEntry, String)> {
    let inner = other.and_then(|other| {
        let (other, folder) = (Path::new(other).canonicalize().ok()?, folder.canonicalize().ok()?);
        Some(portable(other.strip_prefix(folder).ok()?)).filter(|inner| !inner.is_empty())
    });
    walk(folder).filter(move |(_, within)| !inner.as_ref().is_some_and(|it| is_within(within, it)))
}

/// Each entry comes with its path within the folder.
fn walk(folder: &Path) -> impl Iterator<Item = (DirEntry, String)> {
    let within =
        move |entry: &DirEntry| portable(entry.path().strip_prefix(folder).unwrap_or(folder));
    WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| input::is_worth_entering(&within(entry)))
        .filter_map(|entry| entry.inspect_err(|error| warn(format!("Skipped: {error}."))).ok())
        .map(move |entry| {
            let path = within(&entry);
            (entry, path)
        })
}

pub fn portable(path: &Path) -> String {
    let path = path.strip_prefix(".").unwrap_or(path);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn read_one(path: &Path) -> Result<InputFile, CommandError> {
    // A link holds its whole review, so nothing is fetched.
    if let Some(link) =
        path.to_str().filter(|text| input::in_link(text).is_some() && !path.exists())
    {
        return Ok(InputFile { path: "share link".into(), bytes: link.into() });
    }
    let name = not_dash(path).map_or("standard input".into(), portable);
    let unreadable = |error| CommandError::Unusable(format!("Cannot read `{name}`: {error}."));
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = match not_dash(path) {
        None => Box::new(io::stdin()),
        Some(path) => {
            let size = path.metadata().map_err(unreadable)?.len();
            input::check_size(&name, size)?;
            bytes.reserve_exact(size as usize);
            Box::new(File::open(path).map_err(unreadable)?)
        }
    };
    // A pipe has no size to check beforehand, and may never end.
    source.take(input::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    input::check_size(&name, bytes.len() as u64)?;
    Ok(InputFile { path: name, bytes })
}
