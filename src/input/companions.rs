//! Picks the files that a configuration may read: templates, scripts and data.
//!
//! It runs before the sources are parsed, so it goes by the strings in their text.

use itertools::Itertools;
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::InputFile;
use super::base::diff::{self, UnifiedDiff};
use super::given::decode;
use super::sources::{is_source_path, is_unit_file, split_path};
use crate::prose::Draft;

/// It is kept so that a base's providers can be compared with it.
pub const LOCK_FILE: &str = ".terraform.lock.hcl";

/// They are kept in memory, and a pattern may fit a whole folder of artifacts.
pub const MAX_COMPANION_BYTES: u64 = 5_000_000;
const MAX_TOTAL_BYTES: u64 = 30_000_000;
const MAX_COMPANIONS: usize = 2000;

/// What follows `file` in the name of each function that reads one. `templatefile` ends with it.
const FUNCTION_ENDINGS: [&str; 10] = [
    "",
    "base64",
    "base64sha256",
    "base64sha512",
    "exists",
    "md5",
    "set",
    "sha1",
    "sha256",
    "sha512",
];

/// The `others` that are worth reading beside the sources among `files`, the likeliest first.
pub fn wanted<T>(files: &[InputFile], others: Vec<(String, T)>) -> Vec<(String, T)> {
    // The search reads every file.
    if others.is_empty() {
        return others;
    }
    // The old sources of a diff may name other files than the new ones.
    let diffs = files.iter().filter(|file| !file.bytes.starts_with(b"{")).filter_map(|file| {
        let commits = diff::read(&file.path, &decode(&file.bytes))?.ok()?;
        Some(UnifiedDiff { commits, ..UnifiedDiff::default() }.removed_source_text())
    });
    let removed: String = diffs.collect();
    let (mut units, others): (Vec<_>, _) = others.into_iter().partition(|(it, _)| is_unit_file(it));
    units.extend(named_by(&Mentions::of(files, [("", removed.as_str())]), others));
    units
}

/// The `others` that `mentions` has, the likeliest first.
pub fn named_by<T>(mentions: &Mentions, others: Vec<(String, T)>) -> Vec<(String, T)> {
    let ranked = others.into_iter().filter_map(|(path, other)| {
        Some(((mentions.of_file(&path)?, path.matches('/').count()), (path, other)))
    });
    let ranked = ranked.sorted_by(|(a, (left, _)), (b, (right, _))| (a, left).cmp(&(b, right)));
    ranked.map(|(_, other)| other).collect()
}

/// What has been used of the limits on all companions together.
#[derive(Default)]
pub struct Room {
    bytes: u64,
    files: usize,
}

impl Room {
    /// False if a file of this size does not fit.
    pub fn take(&mut self, bytes: u64) -> bool {
        let fits = bytes <= MAX_COMPANION_BYTES
            && self.bytes + bytes <= MAX_TOTAL_BYTES
            && self.files < MAX_COMPANIONS;
        if fits {
            *self = Self { bytes: self.bytes + bytes, files: self.files + 1 };
        }
        fits
    }
}

/// Names the companions that had no room.
pub fn notice(left_out: &[String]) -> Option<Draft> {
    const MAX_NAMED: usize = 3;
    let names = left_out.iter().unique().map(|path| Draft::default().code(split_path(path).1));
    let names = names.collect_vec().into_iter();
    (!left_out.is_empty()).then(|| {
        Draft::new("The sources may read ").list_some(names, MAX_NAMED).words(format!(
            ", past the limit for such files: {} MB each, and {} MB or {MAX_COMPANIONS} files in \
             all. What is made of them is not known, so causes there may stay uncertain.",
            MAX_COMPANION_BYTES / 1_000_000,
            MAX_TOTAL_BYTES / 1_000_000,
        ))
    })
}

/// State is never kept, whatever its name.
pub fn is_state(bytes: &[u8]) -> bool {
    /// Both keys come before any value.
    const MAX_STATE_HEAD: usize = 500;
    let start = &bytes[..bytes.len().min(MAX_STATE_HEAD)];
    ["\"lineage\"", "\"serial\""].iter().all(|key| memmem::find(start, key.as_bytes()).is_some())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// A string ends with its name.
    Name,
    /// A string has its folder and then a variable part: `scripts/${name}`.
    Folder,
    /// A string has a variable part and then its extension: `${name}.yaml`.
    Extension,
}

/// Empty if no source calls a function that reads files.
#[derive(Default)]
pub struct Mentions {
    names: FxHashSet<String>,
    folders: FxHashSet<String>,
    extensions: FxHashSet<String>,
    /// The folders of the sources that make such a call.
    callers: FxHashSet<String>,
}

impl Mentions {
    /// Of the sources among `files`, and of the paths and texts in `more`.
    pub fn of<'a>(
        files: &'a [InputFile],
        more: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let sources = files.iter().filter(|file| is_source_path(&file.path));
        let mut sources: Vec<_> =
            sources.map(|file| (file.path.as_str(), decode(&file.bytes))).collect();
        sources.extend(more.into_iter().map(|(path, text)| (path, text.into())));
        let callers = sources.iter().filter(|(_, text)| reads_files(text));
        let callers = callers.map(|(path, _)| split_path(path).0.into()).collect();
        let mut mentions = Self { callers, ..Self::default() };
        if !mentions.callers.is_empty() {
            sources.iter().flat_map(|(_, text)| text.lines()).for_each(|line| mentions.add(line));
        }
        mentions
    }

    pub fn of_file(&self, path: &str) -> Option<Mention> {
        let (folder, name) = split_path(path);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let mut around = path.match_indices('/').map(|(at, _)| &path[..at]).chain([""]);
        if name == LOCK_FILE {
            (!folder.contains(".terraform/")).then_some(Mention::Name)
        } else if name.starts_with('.') || name.contains(".tfstate") {
            None
        } else if self.names.contains(name) {
            Some(Mention::Name)
        } else if self.folders.contains(split_path(folder).1) {
            Some(Mention::Folder)
        } else {
            (self.extensions.contains(extension) && around.any(|one| self.callers.contains(one)))
                .then_some(Mention::Extension)
        }
    }

    /// Strings nest, so whatever stands before a quotation mark is taken for one.
    fn add(&mut self, line: &str) {
        let is_variable = |step: &str| step.contains(['{', '}', '*', '%']);
        let lists_a_folder = line.contains("fileset");
        for string in line.rsplit('"').skip(1).map(|string| string.trim_end_matches('\\')) {
            let name = split_path(string).1;
            match name.rsplit_once('.') {
                _ if !is_variable(name) => note(&mut self.names, name),
                Some((_, extension)) => note(&mut self.extensions, extension),
                None => {}
            }
            let following = string.split('/').skip(1).map(is_variable).chain([lists_a_folder]);
            for (folder, _) in string.split('/').zip(following).filter(|(_, is_open)| *is_open) {
                note(&mut self.folders, folder);
            }
        }
    }
}

fn note(words: &mut FxHashSet<String>, word: &str) {
    if !word.is_empty() && !word.contains(['=', '(', '}']) && !words.contains(word) {
        words.insert(word.into());
    }
}

fn reads_files(text: &str) -> bool {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    memmem::find_iter(text.as_bytes(), "file").any(|at| {
        let (before, after) = (&text[..at], &text[at + "file".len()..]);
        let is_called = |ending| {
            after.strip_prefix(ending).is_some_and(|rest| rest.trim_start().starts_with('('))
        };
        !before.strip_suffix("template").unwrap_or(before).ends_with(is_in_name)
            && FUNCTION_ENDINGS.into_iter().any(is_called)
    })
}
