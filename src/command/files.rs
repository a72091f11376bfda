//! Reads the files, folders and standard input that the command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::arguments::not_dash;
use super::{Failure, warn};
use crate::review::InputFile;

const LIMIT: u64 = 500_000_000;

pub fn read(inputs: &[PathBuf]) -> Result<Vec<InputFile>, Failure> {
    let mut paths = Vec::new();
    for input in inputs {
        match not_dash(input) {
            Some(folder) if folder.is_dir() => paths.extend(walk(folder)),
            _ => paths.push(input.clone()),
        }
    }
    // `whyplan plan.json .` names one plan twice.
    let distinct = paths.iter().unique_by(|path| std::path::absolute(path).ok());
    distinct.map(|path| read_one(path)).collect()
}

fn walk(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries
        .filter_entry(|entry| {
            !entry.path().ends_with(".git") && !entry.path().ends_with(".terraform/providers")
        })
        .filter_map(|entry| entry.inspect_err(|error| warn(format!("Skipped: {error}."))).ok())
        .map(walkdir::DirEntry::into_path)
        .filter(|path| path.is_file())
        .collect()
}

fn read_one(path: &Path) -> Result<InputFile, Failure> {
    let (name, bytes) = match not_dash(path) {
        Some(file) => (portable(file), read_file(file)),
        None => ("standard input".into(), read_within_limit(io::stdin(), 0)),
    };
    match bytes {
        Ok(bytes) => Ok(InputFile { path: name, bytes }),
        Err(error) => Err(Failure::Unusable(format!("Cannot read {name}: {error}."))),
    }
}

fn portable(path: &Path) -> String {
    let path = path.strip_prefix(".").unwrap_or(path);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_within_limit(&file, file.metadata()?.len())
}

/// A pipe has no `known_size`, and may never end.
fn read_within_limit(source: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    if known_size <= LIMIT {
        let mut bytes = Vec::with_capacity(known_size as usize);
        if source.take(LIMIT + 1).read_to_end(&mut bytes)? as u64 <= LIMIT {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is larger than the limit of {} MB", LIMIT / 1_000_000)))
}
