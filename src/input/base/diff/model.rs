//! What a diff holds: commits, files and lines.

use crate::input::sources::is_source_path;

#[derive(Default)]
pub struct UnifiedDiff {
    /// The paths of the files that it was read from.
    pub names: Vec<String>,
    /// The oldest first. No commit touches a file twice.
    pub commits: Vec<Vec<FileDiff>>,
}

#[derive(Default)]
pub struct FileDiff {
    pub old_path: Option<String>,
    pub new_path: Option<String>,
    /// The old file is still there.
    pub is_copy: bool,
    /// Its content differs, but the diff does not say how.
    pub is_opaque: bool,
    /// `diff -r` only says that it is on one side, and it may be a folder.
    pub is_only_named: bool,
    /// The start of git's id for the old content, and for the new.
    pub blob_ids: [String; 2],
    pub hunks: Vec<Vec<HunkLine>>,
    /// By the new number of a hunk's first line: the earlier line that git quotes after its `@@`.
    pub headings: Vec<(usize, String)>,
}

#[derive(Clone)]
pub struct HunkLine {
    pub kind: LineKind,
    /// On a side that lacks it, the number of the line that follows.
    pub old: i64,
    pub new: i64,
    /// With its line end, if it has one.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    Same,
    Removed,
    Added,
}

impl UnifiedDiff {
    pub fn files(&self) -> impl Iterator<Item = &FileDiff> {
        self.commits.iter().flatten()
    }

    /// What only the old sources say, which may name files that the new ones no longer read.
    pub fn removed_source_text(&self) -> String {
        let sources = self.files().filter(|file| is_source_path(file.path()));
        let removed =
            sources.flat_map(FileDiff::lines).filter(|line| line.kind == LineKind::Removed);
        removed.map(|line| line.text.as_str()).collect()
    }
}

impl FileDiff {
    pub fn path(&self) -> &str {
        self.new_path.as_deref().or(self.old_path.as_deref()).unwrap_or_default()
    }

    pub fn lines(&self) -> impl Iterator<Item = &HunkLine> {
        self.hunks.iter().flatten()
    }

    pub fn text_without(&self, kind: LineKind) -> String {
        self.lines().filter(|line| line.kind != kind).map(|line| line.text.as_str()).collect()
    }
}
