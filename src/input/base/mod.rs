//! How the sources differ from their base, whether a folder, git or a diff says so.

use std::rc::Rc;

use super::sources::SourceFile;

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

pub struct Version {
    /// In the terms of [`SourceFile::path`], even if it lies outside the given folders.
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
}

/// A removed line has only an old number, and an added one only a new number.
#[derive(Clone, Debug)]
pub struct PatchLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// Without its line end.
    pub text: String,
}
