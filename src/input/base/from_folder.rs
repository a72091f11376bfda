//! Finds where a base folder lies over the sources, and compares the files that both have at hand.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::at_hand::{AtHand, calls};
use super::listing::{self, Listing};
use super::placing::{self, Placing};
use super::{ChangedFile, Version, misfit};
use crate::input::companions::Mentions;
use crate::input::folder::is_downloaded;
use crate::input::given::decode;
use crate::input::paths::{self, Mapping};
use crate::input::sources::{SourceFile, is_source_path, is_tfvars_path, is_unit_file, split_path};
use crate::input::{Given, InputError, InputFile, check_lines};
use crate::plan::config::join_paths;

/// The sources and companions of a base folder, by their paths within it.
pub struct Folder {
    name: String,
    files: BTreeMap<String, Vec<u8>>,
}

impl Folder {
    pub fn new(given: Given) -> Result<Self, InputError> {
        let name = given.folders.first().filter(|_| given.folders.iter().all_equal());
        let name = name.cloned().unwrap_or_default();
        let sources =
            given.files.into_iter().filter(|file| is_source_path(&file.path)).collect_vec();
        sources.iter().try_for_each(|file| check_lines(&file.path, &file.bytes))?;
        let companions = given.companions.into_iter().filter(|file| !is_unit_file(&file.path));
        let files = sources.into_iter().chain(companions).map(|InputFile { path, bytes }| {
            (paths::relative(&name, &path), listing::as_given(&path, bytes))
        });
        let folder = Self { files: files.collect(), name };
        if folder.own().any(|(path, _)| is_source_path(path)) {
            Ok(folder)
        } else {
            Err(misfit::unrelated_folder(&folder.name))
        }
    }

    fn own(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.files.iter().filter(|(path, _)| !is_downloaded(path))
    }

    /// The relative paths from one of its folders to another.
    fn calls(&self) -> Vec<(&str, &str)> {
        let sources = || self.own().filter(|(path, _)| is_source_path(path));
        let folders: FxHashSet<_> = sources().map(|(path, _)| split_path(path).0).collect();
        let texts = sources().filter_map(|(path, it)| Some((path, str::from_utf8(it).ok()?)));
        let all = texts.flat_map(|(path, text)| calls(path, text)).unique();
        all.filter(|(folder, written)| folders.contains(&*join_paths(folder, written))).collect()
    }

    /// From the paths within this folder to those of the sources.
    pub fn align(&self, at_hand: &AtHand) -> Result<Mapping, InputError> {
        let sources = self.own().filter(|(path, _)| is_source_path(path));
        let sources = sources.map(|(path, bytes)| (path.as_str(), lines(bytes))).collect_vec();
        let placings = placing::candidates(&sources.iter().map(|it| it.0).collect_vec(), at_hand);
        let (called, own_calls) = (at_hand.called_folders(), self.calls());
        let rank = |placing: &&Placing| {
            let (mut shared_lines, mut neighbours) = (0, 0);
            for (path, old) in &sources {
                let path = placing.mapping.apply(path);
                neighbours += usize::from(at_hand.folders.contains(split_path(&path).0));
                let new = at_hand.files.get(&path).map(|file| lines(file.bytes));
                shared_lines += new.map_or(0, |new| 1 + new.intersection(old).count());
            }
            let top = placing.mapping.apply("");
            let is_known = placing.is_known && !at_hand.is_chosen(&top);
            let is_said = shared_lines > 0 && (is_known || placing.is_named);
            // Stacks are much alike, and `old/prod` is likelier to be `prod` than any other.
            let is_namesake = split_path(&top).1 == split_path(&self.name).1;
            let shared_lines = shared_lines * (1 + usize::from(is_namesake));
            // Blocks that move into a module make it look more like the old root than the root does.
            let is_plausible = is_namesake || placing.is_level || !called.contains(&top);
            // A module that is renamed or merged into another is an edit, and no other placing.
            let keeps_calls = own_calls.iter().all(|(folder, written)| {
                placing.mapping.apply(&join_paths(folder, written))
                    == join_paths(&placing.mapping.apply(folder), written)
            });
            (neighbours > 0).then_some((
                keeps_calls,
                is_said,
                is_plausible,
                shared_lines,
                placing.is_level,
                is_namesake,
            ))
        };
        let best = placings.iter().max_set_by_key(rank);
        let own = |placing: &Placing| {
            let placed = sources.iter().map(|(path, _)| placing.mapping.apply(path));
            placed.map(|path| at_hand.would_have(&path).then_some(path)).collect_vec()
        };
        match best.first().filter(|first| rank(first).is_some()) {
            None => Err(misfit::unrelated_folder(&self.name)),
            Some(first) if best.iter().all(|it| own(it) == own(first)) => Ok(first.mapping.clone()),
            Some(_) => Err(misfit::ambiguous_folder(&self.name)),
        }
    }

    pub fn downloads(&self, mapping: &Mapping, at_hand: &AtHand) -> Vec<SourceFile> {
        let files = self.files.iter().filter(|(path, _)| is_downloaded(path));
        let source = |(path, bytes): (&String, &Vec<u8>)| SourceFile {
            path: at_hand.spelled(&mapping.apply(path)),
            text: decode(bytes).into(),
        };
        files.filter(|(path, _)| is_source_path(path)).map(source).collect()
    }

    /// A companion is kept only if its own side names it, so only then does its absence say anything.
    pub fn compare(&self, at_hand: &AtHand) -> Result<Listing, InputError> {
        let mapping = self.align(at_hand)?;
        let old: BTreeMap<_, _> = self.own().map(|(path, it)| (mapping.apply(path), it)).collect();
        let texts = old.iter().filter(|(path, _)| is_source_path(path));
        let texts = texts.filter_map(|(path, it)| Some((path.as_str(), str::from_utf8(it).ok()?)));
        let (named_before, named_now) = (Mentions::of(&[], texts), at_hand.mentions());
        let version = |path: &str, bytes: &[u8]| {
            Some(Version { path: path.into(), bytes: Some(bytes.into()) })
        };

        let mut listing =
            Listing { downloads: self.downloads(&mapping, at_hand), ..Listing::default() };
        for (path, bytes) in &old {
            let new = at_hand.files.get(path).and_then(|file| version(path, file.bytes));
            let is_deleted = match is_source_path(path) {
                true => at_hand.would_have(path),
                false => at_hand.is_chosen(path) && named_now.of_file(path).is_some(),
            };
            if new.is_none() && is_deleted && is_tfvars_path(path) && !at_hand.is_chosen(path) {
                return Err(misfit::values_not_given(&self.name, split_path(path).1));
            }
            if new.is_some() || is_deleted {
                listing.files.push(ChangedFile { old: version(path, bytes), new });
            } else if !is_source_path(path) && at_hand.is_chosen(path) {
                let (path, bytes) = (at_hand.spelled(path), bytes.to_vec());
                listing.read_before.push(InputFile { path, bytes });
            }
        }
        let back = mapping.reversed();
        for (path, file) in at_hand.files.iter().filter(|(path, _)| !old.contains_key(*path)) {
            let is_covered = !back.apply(path).starts_with("..");
            if is_covered && (is_source_path(path) || named_before.of_file(path).is_some()) {
                let new = version(path, file.bytes);
                listing.files.push(ChangedFile { old: None, new });
            }
        }
        Ok(listing)
    }
}

fn lines(bytes: &[u8]) -> FxHashSet<&[u8]> {
    bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect()
}
