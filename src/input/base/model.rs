//! The files that differ between the sources and their base.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::input::sources::SourceFile;

#[derive(Default)]
pub enum Base {
    #[default]
    None,
    /// Every file that differs. An empty list is a base that equals the sources.
    Compared {
        files: Vec<ChangedFile>,
        /// What the base has in `.terraform/modules`, at the paths that the sources would have it.
        downloads: Vec<SourceFile>,
    },
    /// A diff without the sources that it applies to.
    Unplaced(Vec<Patch>),
}

/// A new file has no old version, a deleted one no new version, and a renamed one two paths.
pub struct ChangedFile {
    pub old: Option<Version>,
    pub new: Option<Version>,
}

impl ChangedFile {
    pub(super) fn sides(&self) -> impl Iterator<Item = &Version> {
        self.new.iter().chain(&self.old)
    }

    /// Where it is, or else was.
    pub fn path(&self) -> &str {
        self.sides().next().map_or("", |side| &side.path)
    }

    pub(super) fn map(&self, change: impl Fn(&Version) -> Option<Version>) -> Self {
        Self { old: self.old.as_ref().and_then(&change), new: self.new.as_ref().and_then(&change) }
    }
}

#[derive(Clone)]
pub struct Version {
    /// In the terms of [`SourceFile::path`], even if it lies outside the given folders. A file of
    /// a saved plan has the path that it was planned from, not that of its copies.
    pub path: String,
    /// `None` if its content is not at hand. That of a source or a companion always is.
    pub bytes: Option<Rc<[u8]>>,
}

/// What a unified diff says of one file.
#[derive(Clone, Debug)]
pub struct Patch {
    /// Without `a/` and `b/`.
    pub old_path: Option<String>,
    pub new_path: Option<String>,
    /// The lines of all its hunks.
    pub lines: Vec<PatchLine>,
    /// By the new number of a hunk's first line: the line that opens the block around it.
    pub headings: BTreeMap<usize, String>,
}

/// A removed line has only an old number, and an added one only a new number.
#[derive(Clone, Debug)]
pub struct PatchLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// Without its line end.
    pub text: String,
}
