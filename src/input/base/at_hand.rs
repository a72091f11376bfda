//! The new side of a comparison: the sources and companions that were given, and where they lie.

use std::collections::{BTreeMap, BTreeSet};

use super::file::FileAtHand;
use super::saved;
use crate::input::companions::Mentions;
use crate::input::folder::is_downloaded;
use crate::input::paths::{self, Mapping};
use crate::input::sources::{SourceFile, Surroundings, is_source_path, is_tfvars_path, split_path};
use crate::plan::config::join_paths;

/// What only the command can know of the sources.
#[derive(Default)]
pub struct Disk {
    /// From paths in their repository. Empty if they are in none.
    pub repository: Mapping,
    /// From the targets of the sources that are symbolic links, to those links.
    pub links: Vec<(String, String)>,
    pub read: Option<ReadFile>,
}

type ReadFile = fn(&str) -> Option<Vec<u8>>;

/// All paths here are as `join_paths` leaves them.
pub struct AtHand<'a> {
    pub files: BTreeMap<String, FileAtHand<'a>>,
    /// The chosen folders that have sources. What they lack does not exist.
    pub chosen: Vec<String>,
    /// The folders with a source in them.
    pub folders: BTreeSet<String>,
    /// The folders that saved plans were made in.
    homes: Vec<String>,
    /// What `.terraform` and saved plans have.
    copies: BTreeMap<String, FileAtHand<'a>>,
    /// The files that hold the plans and the diff.
    pub inputs: BTreeSet<String>,
    pub disk: &'a Disk,
}

impl<'a> AtHand<'a> {
    pub fn new(sources: &'a [SourceFile], surroundings: &'a Surroundings, disk: &'a Disk) -> Self {
        let (mut files, mut copies) = (BTreeMap::new(), BTreeMap::new());
        let companions = surroundings.companions.iter().map(|(path, bytes)| (path, &**bytes));
        let sources = sources.iter().map(|file| (&file.path, file.text.as_bytes()));
        for (path, bytes) in companions.chain(sources) {
            let is_copy = saved::is_member(path) || is_downloaded(path);
            let kept = if is_copy { &mut copies } else { &mut files };
            kept.insert(join_paths("", path), FileAtHand { path, bytes });
        }
        let homes = saved::unpack(&copies, &mut files);
        let sources = files.keys().filter(|path| is_source_path(path));
        let folders: BTreeSet<String> = sources.map(|path| split_path(path).0.into()).collect();
        let chosen =
            surroundings.folders.iter().map(|folder| join_paths("", folder)).filter(|chosen| {
                let mut loose = files.iter().filter(|(_, file)| !saved::is_member(file.path));
                loose.any(|(path, _)| is_source_path(path) && paths::is_within(path, chosen))
            });
        let chosen = chosen.collect();
        Self { files, chosen, folders, homes, copies, inputs: BTreeSet::new(), disk }
    }

    pub fn has_sources(&self) -> bool {
        !self.folders.is_empty()
    }

    /// Whether a saved plan is all there is of some root module.
    pub fn is_only_saved(&self) -> bool {
        let plans = self.copies.keys().filter(|path| path.ends_with(saved::MANIFEST)).count();
        let is_loose = |home: &&String| {
            let mut files = self.files.iter().filter(|(path, _)| split_path(path).0 == *home);
            files.any(|(path, file)| is_source_path(path) && !saved::is_member(file.path))
        };
        self.homes.iter().filter(is_loose).count() < plans
    }

    /// The folder from which a review names files.
    pub fn shown_from(&self) -> String {
        let loose = self.files.iter().filter(|(_, file)| !saved::is_member(file.path));
        let loose = loose.filter(|(path, _)| is_source_path(path) && !is_tfvars_path(path));
        let others = self.chosen.iter().chain(&self.homes).map(String::as_str);
        let folders = loose.map(|(path, _)| split_path(path).0).chain(others);
        let around = |a, b| paths::ancestors(a).find(|it| paths::is_within(b, it)).unwrap_or("");
        folders.reduce(around).unwrap_or_default().into()
    }

    /// The chosen folders, or else the one that is nearest the top among those with sources.
    pub fn tops(&self) -> Vec<&str> {
        let depth = |folder: &&String| (folder.starts_with(".."), folder.len());
        let highest = self.homes.first().or(self.folders.iter().min_by_key(depth));
        let highest = highest.filter(|_| self.chosen.is_empty());
        self.chosen.iter().chain(highest).map(String::as_str).collect()
    }

    pub fn is_chosen(&self, path: &str) -> bool {
        self.chosen.iter().any(|folder| paths::is_within(path, folder))
    }

    /// Whether a source at this path would have been given with the others.
    pub fn would_have(&self, path: &str) -> bool {
        let (folder, name) = split_path(path);
        is_source_path(name)
            && crate::input::is_worth_reading(name)
            && (self.is_chosen(path) || self.folders.contains(folder))
    }

    /// Whether it may be part of a module that lay beneath the sources, which the base may call.
    pub fn is_module_beneath(&self, path: &str) -> bool {
        let mut around = paths::ancestors(path).chain([""]);
        !is_tfvars_path(path) && around.any(|folder| self.folders.contains(folder))
    }

    /// With the leading `/` that the given paths around it have.
    pub fn spelled(&self, path: &str) -> String {
        let first = path.split('/').next();
        let is_absolute = |(own, file): (&String, &FileAtHand)| {
            file.path.starts_with('/') && own.split('/').next() == first
        };
        match self.files.get(path).filter(|file| !saved::is_member(file.path)) {
            Some(file) => file.path.into(),
            None if self.files.iter().chain(&self.copies).any(is_absolute) => format!("/{path}"),
            None => path.into(),
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = (&str, &'a str)> {
        let sources =
            self.files.iter().chain(&self.copies).filter(|(path, _)| is_source_path(path));
        sources.filter_map(|(path, file)| Some((path.as_str(), str::from_utf8(file.bytes).ok()?)))
    }

    /// The folders that a relative path in a source leads to.
    pub fn called_folders(&self) -> BTreeSet<String> {
        let calls = self.sources().flat_map(|(path, text)| calls(path, text));
        let targets = calls.map(|(folder, written)| join_paths(folder, written));
        targets.filter(|it| self.folders.contains(it)).collect()
    }

    pub fn mentions(&self) -> Mentions {
        Mentions::of(&[], self.sources().map(|(path, text)| (path, text as &str)))
    }
}

/// A source's folder, with each path that leads out of it as a local module's `source` does.
pub fn calls<'t>(path: &'t str, text: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let folder = split_path(path).0;
    let written = text.split('"').filter(|it| it.starts_with("./") || it.starts_with("../"));
    written.filter(move |it| join_paths(folder, it) != folder).map(move |it| (folder, it))
}
