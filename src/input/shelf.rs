//! One version of the sources, with its base. Each plan has one, and plans may share it.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::base::{AtHand, Base, Disk, Reference};
use super::paths::is_within;
use super::sources::{SourceFile, Surroundings, split_path};
use super::{InputError, InputFile};
use crate::plan::config::join_paths;

#[derive(Clone, Default)]
pub struct Shelf {
    pub sources: Vec<SourceFile>,
    pub surroundings: Surroundings,
    /// The paths of the files that hold the plans and the diff.
    pub paths: Vec<String>,
    /// With the batch that brought it.
    pub reference: Option<(Rc<Reference>, usize)>,
    /// What `reference` says of the sources.
    pub base: Rc<Base>,
}

impl Shelf {
    /// These files with the later ones laid over them. A folder or a saved plan that is given again
    /// takes the place of the old one, and so does a diff or a base.
    pub fn with(&self, later: &Shelf) -> Self {
        let is_replaced = later.replaces();
        let mut shelf = self.clone();
        shelf.sources.retain(|file| !is_replaced(&file.path));
        shelf.sources.extend(later.sources.iter().cloned());
        shelf.surroundings.extend(&later.surroundings);
        shelf.paths.extend(later.paths.iter().cloned());
        shelf.reference = later.reference.clone().or(shelf.reference);
        shelf
    }

    /// Without the sources of each saved plan whose path passes `test`.
    pub fn without_saved(&self, test: impl Fn(&str) -> bool) -> Self {
        let mut shelf = self.clone();
        shelf.sources.retain(|file| !saved_plan_of(&file.path).is_some_and(&test));
        shelf
    }

    pub fn without_base(self) -> Self {
        Self { reference: None, base: Rc::default(), ..self }
    }

    /// Compares the sources with their base.
    pub fn resolved(mut self, disk: &Disk) -> Result<Self, InputError> {
        let resolve = |(reference, _): &(Rc<Reference>, _)| reference.resolve(&self.at_hand(disk));
        let (base, read_before) =
            self.reference.as_ref().map(resolve).transpose()?.unwrap_or_default();
        self.base = base.into();
        for InputFile { path, bytes } in read_before {
            self.surroundings.companions.entry(path).or_insert(bytes.into());
        }
        Ok(self)
    }

    pub fn at_hand<'a>(&'a self, disk: &'a Disk) -> AtHand<'a> {
        let mut at_hand = AtHand::new(&self.sources, &self.surroundings, disk);
        at_hand.inputs.extend(self.paths.iter().map(|path| join_paths("", path)));
        at_hand
    }

    /// Whether laying `later` over it would take the place of a source.
    pub fn is_overwritten_by(&self, later: &Shelf) -> bool {
        let is_replaced = later.replaces();
        self.sources.iter().any(|file| is_replaced(&file.path))
    }

    /// Whether laying it over other sources can change how they fit a plan. A base alone cannot.
    pub fn bears_on_fit(&self) -> bool {
        !self.sources.is_empty() || !self.surroundings.folders.is_empty()
    }

    /// Stamps its sources with the number of their batch.
    pub fn number(&mut self, batch: usize) {
        let folders = self.sources.iter().map(|file| join_paths("", split_path(&file.path).0));
        self.surroundings.batches = folders.map(|folder| (folder, batch)).collect();
        self.reference.iter_mut().for_each(|(_, own)| *own = batch);
    }

    fn replaces(&self) -> impl Fn(&str) -> bool {
        let paths: FxHashSet<_> = self.sources.iter().map(|file| file.path.as_str()).collect();
        let saved = paths.iter().filter_map(|path| saved_plan_of(path));
        let has_sources = |folder: &&str| paths.iter().any(|path| is_within(path, folder));
        let folders = self.surroundings.folders.iter().map(String::as_str).filter(has_sources);
        let wholes: FxHashSet<_> = saved.chain(folders).filter(|it| !it.is_empty()).collect();
        move |path| paths.contains(path) || wholes.iter().any(|whole| is_within(path, whole))
    }
}

fn saved_plan_of(path: &str) -> Option<&str> {
    path.split_once("/tfconfig/").map(|(plan, _)| plan)
}
