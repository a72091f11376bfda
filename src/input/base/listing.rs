//! Turns the files that may differ into the list that a [`Base`] promises.

use itertools::Itertools;

use super::at_hand::AtHand;
use super::diff::{FileDiff, LineKind};
use super::{Base, ChangedFile, Version};
use crate::input::companions::{self, Mentions};
use crate::input::folder::is_downloaded;
use crate::input::given::decode;
use crate::input::signs::mentions_a_plan;
use crate::input::sources::{SourceFile, is_source_path, split_path};
use crate::input::{InputFile, archive, folder};

#[derive(Default)]
pub struct Listing {
    /// With paths as [`AtHand`] has them.
    pub files: Vec<ChangedFile>,
    pub downloads: Vec<SourceFile>,
    /// The companions that only the base's sources name.
    pub read_before: Vec<InputFile>,
}

impl Listing {
    pub fn base(&self, at_hand: &AtHand) -> Base {
        let files = self.files.iter().filter(|file| !file.sides().any(|it| is_input(it, at_hand)));
        let files: Vec<_> = files.flat_map(|file| with_links(file, at_hand)).collect();
        let mentions = mentions(&files, at_hand);
        let files = files.iter().map(|file| as_promised(file, at_hand, &mentions));
        let files = files.filter(differs).sorted_by(|a, b| a.path().cmp(b.path())).collect();
        let copy = |it: &SourceFile| SourceFile { path: it.path.clone(), text: it.text.clone() };
        Base::Compared { files, downloads: self.downloads.iter().map(copy).collect() }
    }
}

/// What either side's sources name.
pub fn mentions(files: &[ChangedFile], at_hand: &AtHand) -> Mentions {
    let old = files.iter().filter_map(|file| file.old.as_ref());
    let old = old
        .filter(|old| at_hand.would_have(&old.path))
        .filter_map(|old| Some((old.path.as_str(), str::from_utf8(old.bytes.as_deref()?).ok()?)));
    Mentions::of(&[], at_hand.sources().map(|(path, text)| (path, text as &str)).chain(old))
}

/// A source is kept decoded, so its old version has to be too.
pub fn as_given(path: &str, bytes: Vec<u8>) -> Vec<u8> {
    if is_source_path(path) { decode(&bytes).into_owned().into() } else { bytes }
}

pub fn is_lock_file(path: &str) -> bool {
    split_path(path).1 == companions::LOCK_FILE
}

/// Whether it is no part of a change, going by its path.
pub fn is_left_out(path: &str) -> bool {
    let name = split_path(path).1;
    is_downloaded(path)
        || !folder::is_worth_entering(path)
        || name.contains(".tfstate")
        || name.ends_with("tfplan")
}

pub fn is_left_out_of(file: &FileDiff) -> bool {
    let holds_a_run = |kind| is_of_a_run(file.path(), file.text_without(kind).as_bytes());
    is_left_out(file.path())
        || folder::is_plan_name(file.path())
            && [LineKind::Added, LineKind::Removed].into_iter().any(holds_a_run)
}

/// Whether it is a plan or state, which are the outcome of a change.
fn is_of_a_run(path: &str, bytes: &[u8]) -> bool {
    let is_plan = || archive::is_saved_plan(bytes) || mentions_a_plan(&decode(bytes));
    companions::is_state(bytes) || !is_source_path(path) && folder::is_plan_name(path) && is_plan()
}

fn is_input(Version { path, bytes }: &Version, at_hand: &AtHand) -> bool {
    let is_run = |bytes| is_of_a_run(path, bytes) && !at_hand.files.contains_key(path);
    is_left_out(path) || at_hand.inputs.contains(path) || bytes.as_deref().is_some_and(is_run)
}

fn differs(file: &ChangedFile) -> bool {
    match (&file.old, &file.new) {
        (Some(old), Some(new)) => {
            old.path != new.path || old.bytes.is_none() || old.bytes != new.bytes
        }
        _ => file.sides().next().is_some(),
    }
}

/// An edit to the target of a link is one to the source that is that link.
fn with_links(file: &ChangedFile, at_hand: &AtHand) -> Vec<ChangedFile> {
    let links = at_hand.disk.links.iter().filter(|(target, _)| target == file.path());
    let at = |link: &String| file.map(|it| Some(Version { path: link.clone(), ..it.clone() }));
    links.map(|(_, link)| at(link)).chain([file.map(|it| Some(it.clone()))]).collect()
}

/// Keeps the content only of what a configuration here may read.
fn as_promised(file: &ChangedFile, at_hand: &AtHand, mentions: &Mentions) -> ChangedFile {
    let is_read = match &file.new {
        _ if is_lock_file(file.path()) => true,
        Some(new) if at_hand.files.contains_key(&new.path) => true,
        Some(new) if new.path == file.old.as_ref().unwrap_or(new).path => false,
        _ => file.old.as_ref().is_some_and(|Version { path, .. }| match is_source_path(path) {
            true => at_hand.would_have(path) || at_hand.is_module_beneath(path),
            false => mentions.of_file(path).is_some(),
        }),
    };
    let is_same = !differs(file);
    file.map(|Version { path, bytes }| {
        let bytes = bytes.clone().filter(|_| is_read);
        (!is_same).then(|| Version { path: at_hand.spelled(path), bytes })
    })
}
