//! Finds the files and hunks of a diff among whatever surrounds them.

use rustc_hash::FxHashSet;

use super::{FileDiff, HunkLine, LineKind, headers};
use crate::input::log;
use crate::input::paths;
use crate::input::refusal::{Refusal, check_line_count};
use crate::input::signs::{mentions_a_plan, starts_as_hcl};
use crate::input::sources::is_source_path;
use crate::plan::config::join_paths;

/// How many blank lines of context a paste may have lost at its end.
const MAX_TRIMMED: i64 = 3;

/// The commits, oldest first. `None` if the text is no diff, or is a plan that only holds one.
pub fn read(path: &str, text: &str) -> Option<Result<Vec<Vec<FileDiff>>, Refusal>> {
    // A heredoc in a source may hold a diff too.
    if is_source_path(path) || starts_as_hcl(text) {
        return None;
    }
    // Large plans pass here, and are spared the reading.
    let has = |mark: &str| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some();
    if text.starts_with('{') || !["@@ -", "diff --", "Binary files "].into_iter().any(has) {
        return None;
    }
    if let Err(refusal) = check_line_count(text.as_bytes()) {
        return Some(Err(refusal));
    }
    // Colour codes and lone CRs are a file's own content unless they also hide the headers.
    let as_it_is = text.trim_end().contains('\n').then(|| read_plain(text));
    as_it_is.flatten().or_else(|| read_plain(&log::plain(text)))
}

fn read_plain(text: &str) -> Option<Result<Vec<Vec<FileDiff>>, Refusal>> {
    let mut reader = Reader { rest: text, ..Reader::default() };
    match reader.run() {
        Err(Stop::Plan) => None,
        Err(Stop::Refused(refusal)) => Some(Err(refusal)),
        Ok(()) => Some(reader.finish()).filter(|commits| !commits.is_empty()).map(Ok),
    }
}

enum Stop {
    Plan,
    Refused(Refusal),
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    /// Of the line that was last taken.
    number: usize,
    /// The diff's own lines end with CRLF, so one CR on each line is not the file's.
    is_crlf: bool,
    /// With the count of commit headers before it.
    files: Vec<(usize, FileDiff)>,
    commits: usize,
    /// `git log` has the newest commit first.
    is_log: bool,
    /// The two folders that were compared, if their names differ.
    roots: Option<[String; 2]>,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.rest.split_inclusive('\n').next().map(|line| line.strip_suffix('\n').unwrap_or(line))
    }

    fn take(&mut self) -> Option<&'a str> {
        let line = self.peek()?;
        self.rest = self.rest.get(line.len() + 1..).unwrap_or_default();
        self.number += 1;
        Some(line)
    }

    fn damaged(&self) -> Stop {
        Stop::Refused(Refusal::DamagedDiff(self.number))
    }

    fn run(&mut self) -> Result<(), Stop> {
        // A commit's message may quote a plan, or a diff.
        let mut is_in_message = false;
        while let Some(whole) = self.take() {
            let line = whole.trim_end();
            self.is_crlf = whole.ends_with('\r');
            if line.is_empty() {
                continue;
            } else if let Some(paths) = line.strip_prefix("diff --git ") {
                is_in_message = false;
                self.git_file(paths)?;
            } else if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
                return Err(Stop::Refused(Refusal::CombinedDiff));
            } else if starts_a_commit(line, "From ") || starts_a_commit(line, "commit ") {
                (is_in_message, self.is_log) = (true, line.starts_with("commit "));
                self.commits += 1;
            } else if is_in_message || line.starts_with("Subject: ") {
                is_in_message = true;
            } else if mentions_a_plan(line) || starts_a_planned_change(line) {
                return Err(Stop::Plan);
            } else {
                self.other_line(line)?;
            }
        }
        Ok(())
    }

    fn other_line(&mut self, line: &str) -> Result<(), Stop> {
        let mut file = FileDiff::default();
        if let Some(paths) = self.sides(line) {
            // With one side, nothing else shows that these are the two folders.
            if let [Some(path), None] | [None, Some(path)] = &paths
                && (path.starts_with("a/") || path.starts_with("b/"))
            {
                self.roots.get_or_insert(["a".into(), "b".into()]);
            }
            [file.old_path, file.new_path] = paths;
            self.hunks(&mut file)?;
            // A file that has lines is there, whatever its date.
            if file.lines().any(|line| line.kind != LineKind::Added) && file.old_path.is_none() {
                file.old_path.clone_from(&file.new_path);
            }
            if file.hunks.is_empty() {
                return if self.files.is_empty() { Ok(()) } else { Err(self.damaged()) };
            }
        } else if let Some(paths) = between(line, "Binary files ", " differ") {
            let paths = headers::pair(paths, " and ").map(|paths| paths.map(Some));
            [file.old_path, file.new_path] = paths.unwrap_or_default();
            file.is_opaque = true;
        } else if let Some((folder, name)) =
            line.strip_prefix("Only in ").and_then(|rest| rest.split_once(": "))
        {
            file.new_path = Some(join_paths(folder, name));
            file.is_only_named = true;
        } else if headers::hunk(line).is_some() && !self.files.is_empty() {
            return Err(self.damaged());
        }
        self.push(file, false);
        Ok(())
    }

    /// Takes the `+++` line, if `line` is the `---` line before it.
    fn sides(&mut self, line: &str) -> Option<[Option<String>; 2]> {
        let (old, new) = (line.strip_prefix("--- ")?, self.peek()?.strip_prefix("+++ ")?);
        self.take();
        Some([old, new].map(headers::side))
    }

    fn git_file(&mut self, paths: &str) -> Result<(), Stop> {
        let paths = headers::pair(paths, " ").ok_or_else(|| self.damaged())?;
        let has_prefixes = headers::has_prefixes(&paths);
        let bare = |path: String| path.get(2..).filter(|_| has_prefixes).unwrap_or(&path).into();
        let [old_path, new_path] = paths.map(bare).map(Some);
        let mut file = FileDiff { old_path, new_path, ..FileDiff::default() };
        let (mut is_moved, mut is_link, mut has_sides) = (false, false, false);
        let header = self.number;
        while let Some(line) = self.peek().map(str::trim_end).filter(|_| !has_sides) {
            let (first, rest) = line.split_once(' ').unwrap_or_default();
            let (second, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            match (first, second) {
                ("rename" | "copy", "from") => file.old_path = Some(headers::path(rest)),
                ("rename" | "copy", "to") => {
                    file.new_path = Some(headers::path(rest));
                    (is_moved, file.is_copy) = (true, first == "copy");
                }
                ("new", "file") => file.old_path = None,
                ("deleted", "file") => file.new_path = None,
                ("index", ids) => {
                    let (old, new) = ids.split_once("..").unwrap_or_default();
                    file.blob_ids = [old.into(), new.into()];
                }
                ("Binary", "files") | ("GIT", "binary") => file.is_opaque = true,
                ("old" | "new", "mode") | ("similarity" | "dissimilarity", "index") => {}
                ("---", _) => has_sides = true,
                _ => break,
            }
            is_link |= !has_sides && rest.ends_with("120000");
            self.take();
            if has_sides && self.sides(line).is_none() {
                return Err(self.damaged());
            }
        }
        self.hunks(&mut file)?;
        if has_sides && file.hunks.is_empty() || self.number == header {
            return Err(self.damaged());
        }
        // `git diff -D` leaves out what is deleted, and a link's lines are not its content.
        let [old_id, _] = &file.blob_ids;
        let had_content = !old_id.is_empty() && !super::has_blob_id(b"", old_id);
        file.is_opaque |=
            is_link || file.hunks.is_empty() && had_content && file.old_path.is_some();
        self.push(file, is_moved);
        Ok(())
    }

    fn hunks(&mut self, file: &mut FileDiff) -> Result<(), Stop> {
        while let Some(sides) = self.peek().and_then(headers::hunk) {
            let heading = self.peek().map_or("", headers::heading);
            file.headings.push((sides[1].0 as usize, heading.into()));
            self.take();
            let lines = self.hunk(sides)?;
            file.hunks.extend((!lines.is_empty()).then_some(lines));
        }
        Ok(())
    }

    fn hunk(&mut self, sides: [(i64, i64); 2]) -> Result<Vec<HunkLine>, Stop> {
        let [(mut old, old_count), (mut new, new_count)] = sides;
        let (old_end, new_end) = (old + old_count, new + new_count);
        let mut lines = Vec::new();
        while old < old_end || new < new_end {
            let is_trimmed = old_end - old == new_end - new && old_end - old <= MAX_TRIMMED;
            let line = match self.peek() {
                None | Some("```" | "```\r") if is_trimmed => "",
                _ => self.take().ok_or_else(|| self.damaged())?,
            };
            let line = line.strip_suffix('\r').filter(|_| self.is_crlf).unwrap_or(line);
            let mut letters = line.chars();
            let kind = match letters.next() {
                None | Some(' ' | '\u{a0}' | '\r') if old < old_end && new < new_end => {
                    LineKind::Same
                }
                Some('-') if old < old_end => LineKind::Removed,
                Some('+') if new < new_end => LineKind::Added,
                _ => return Err(self.damaged()),
            };
            let mut text = String::from(letters.as_str());
            if self.rest.starts_with("\\ ") {
                self.take();
            } else {
                text.push('\n');
            }
            lines.push(HunkLine { kind, old, new, text });
            old += i64::from(kind != LineKind::Added);
            new += i64::from(kind != LineKind::Removed);
        }
        Ok(lines)
    }

    fn push(&mut self, mut file: FileDiff, is_moved: bool) {
        if let (Some(old), Some(new), false) = (&file.old_path, &file.new_path, is_moved) {
            let (old_root, new_root, shared) = paths::without_shared_end(old, new);
            if shared > 0 && old_root != new_root {
                self.roots.get_or_insert([old_root.into(), new_root.into()]);
            }
            file.old_path.clone_from(&file.new_path);
        }
        if !file.path().is_empty() {
            self.files.push((self.commits, file));
        }
    }

    fn finish(self) -> Vec<Vec<FileDiff>> {
        if self.files.iter().all(|(_, file)| file.is_only_named) {
            return Vec::new();
        }
        let roots = self.roots.unwrap_or_default();
        let (mut commits, mut touched, mut current) = (Vec::new(), FxHashSet::default(), None);
        for (commit, mut file) in self.files {
            take_off(&roots, &mut file);
            if current != Some(commit) || touched.contains(file.path()) {
                commits.push(Vec::new());
                touched.clear();
                current = Some(commit);
            }
            touched.insert(file.path().to_owned());
            commits.last_mut().expect("one was started").push(file);
        }
        if self.is_log {
            commits.reverse();
        }
        commits
    }
}

/// Leaves the paths within the two folders that were compared.
fn take_off([old_root, new_root]: &[String; 2], file: &mut FileDiff) {
    let is_old = |path: &str| {
        paths::is_within(path, old_root)
            && (!paths::is_within(path, new_root) || old_root.len() > new_root.len())
    };
    if file.is_only_named && is_old(file.path()) {
        (file.old_path, file.is_opaque) = (file.new_path.take(), true);
    }
    for path in [&mut file.old_path, &mut file.new_path].into_iter().flatten() {
        let root = if is_old(path) { old_root } else { new_root };
        let root = if paths::is_within(path, root) { root } else { "" };
        *path = join_paths("", &paths::relative(root, path));
    }
}

fn between<'a>(line: &'a str, start: &str, end: &str) -> Option<&'a str> {
    line.strip_prefix(start)?.strip_suffix(end)
}

fn starts_a_commit(line: &str, word: &str) -> bool {
    let id = line.strip_prefix(word).and_then(|rest| rest.split(' ').next());
    id.is_some_and(|id| id.len() >= 7 && id.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

/// A partial paste has none of the sentences around a plan.
fn starts_a_planned_change(line: &str) -> bool {
    line.trim_start_matches([' ', '+', '-', '~', '!', '/']).starts_with("resource \"")
}
