//! The files that differ between the work tree and its merge base with a revision.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use super::differing::DifferingFile;
use super::git::Git;
use crate::command::error::CommandError;
use crate::command::files;
use crate::command::places;
use crate::input::Total;
use crate::input::base::{AtHand, listing};
use crate::input::paths;
use crate::plan::config::join_paths;

const SUBMODULE: &str = "160000";
const LINK: &str = "120000";

/// A file that git has seen change, or cannot vouch for, by its paths in the repository.
struct Entry {
    old: Option<Blob>,
    new: Option<String>,
}

struct Blob {
    path: String,
    mode: String,
    id: String,
}

pub fn differences(
    revision: &str,
    folders: &[String],
    at_hand: &AtHand,
) -> Result<Vec<DifferingFile>, CommandError> {
    let Some(root) = folders.iter().find_map(|folder| places::repository_of(folder)) else {
        return Err(CommandError::Unusable(format!(
            "`{revision}` is no folder, and the sources are in no git repository.\nGive the \
             sources from a clone, or give a base folder or a diff."
        )));
    };
    let (mapping, git) = (places::mapping(&root, folders), Git { root });
    let commit = merge_base(&git, revision)?;
    since(&git, &commit, &|path| mapping.apply(path), at_hand)
}

fn merge_base(git: &Git, revision: &str) -> Result<String, CommandError> {
    let is_shallow = git.run(&["rev-parse", "--is-shallow-repository"])?.starts_with(b"true");
    let named = format!("{revision}^{{commit}}");
    let is_name = !revision.starts_with(['-', '^']);
    let commit = is_name.then(|| git.ask(&["rev-parse", "--verify", "--quiet", &named]));
    let Some(commit) = commit.transpose()?.flatten() else {
        let remedy = match is_shallow {
            true => {
                "The clone is shallow: run `git fetch --unshallow origin \
                     '+refs/heads/*:refs/remotes/origin/*'`, or check out with `fetch-depth: 0`."
            }
            false => "Check its spelling, or run `git fetch`.",
        };
        return Err(CommandError::Unusable(format!(
            "`{revision}` is neither a folder nor a revision that the sources' repository has.\n\
             {remedy}"
        )));
    };
    git.ask(&["merge-base", &commit, "HEAD"])?.ok_or_else(|| {
        CommandError::Unusable(match is_shallow {
            true => format!(
                "The clone is shallow, and lacks the commit at which HEAD left `{revision}`.\nRun \
                 `git fetch --unshallow`, or check out with `fetch-depth: 0`."
            ),
            false => format!(
                "`{revision}` and HEAD have no commit in common.\nName the branch that this one \
                 is to be merged into, or give a base folder."
            ),
        })
    })
}

fn since(
    git: &Git,
    commit: &str,
    place: &dyn Fn(&str) -> String,
    at_hand: &AtHand,
) -> Result<Vec<DifferingFile>, CommandError> {
    let is_submodule = |it: &Entry| it.old.as_ref().is_some_and(|old| old.mode == SUBMODULE);
    let (submodules, entries): (Vec<_>, Vec<_>) =
        entries(git, commit)?.into_iter().partition(is_submodule);
    let mut differences = Vec::new();
    for Entry { old, new } in without_unchanged(git, entries)? {
        let (git, commit) = (git.clone(), commit.to_owned());
        differences.push(DifferingFile {
            old: old.as_ref().map(|old| place(&old.path)),
            new: new.as_deref().map(place),
            read_old: Box::new(move |total| {
                old.as_ref()
                    .map_or(Ok(Vec::new()), |old| read(&git, &commit, old, new.as_deref(), total))
            }),
        });
    }
    for Blob { path, id, .. } in submodules.into_iter().filter_map(|entry| entry.old) {
        let (inner, own) = (Git { root: git.root.join(&path) }, place(&path));
        if at_hand.folders.iter().any(|folder| paths::is_within(folder, &own)) {
            let place = |within: &str| place(&join_paths(&path, within));
            differences.extend(since(&inner, &id, &place, at_hand)?);
        } else {
            let (old, new) = (Some(own.clone()), inner.root.exists().then_some(own));
            differences.push(DifferingFile { old, new, read_old: Box::new(|_| Ok(Vec::new())) });
        }
    }
    Ok(differences)
}

fn entries(git: &Git, commit: &str) -> Result<Vec<Entry>, CommandError> {
    let options = ["-z", "--raw", "--no-abbrev", "-M", "--no-ext-diff", "--no-textconv"];
    let listed = git.run(&[&["diff-index"], &options[..], &[commit, "--"]].concat())?;
    let listed = String::from_utf8_lossy(&listed);
    let (mut fields, mut entries) = (listed.split('\0'), BTreeMap::new());
    while let Some((facts, path)) = fields.next_tuple() {
        let Some((mode, _, id, _, status)) = facts.trim_start_matches(':').split(' ').next_tuple()
        else {
            continue;
        };
        let new = if status.starts_with('R') { fields.next().unwrap_or(path) } else { path };
        let is_old = id.bytes().any(|digit| digit != b'0');
        let old = is_old.then(|| Blob { path: path.into(), mode: mode.into(), id: id.into() });
        // A file that left the index may still be in the work tree.
        let is_there = git.root.join(new).is_file();
        entries.insert(new.to_owned(), Entry { old, new: is_there.then(|| new.into()) });
    }
    let untracked = git.run(&["ls-files", "-z", "--others", "--exclude-standard"])?;
    let untracked = String::from_utf8_lossy(&untracked);
    for path in untracked.split_terminator('\0').filter(|path| !path.ends_with('/')) {
        entries.entry(path.into()).or_insert(Entry { old: None, new: Some(path.into()) });
    }
    let entries = entries.into_iter().filter(|(path, _)| !listing::is_left_out(path));
    Ok(entries.map(|(_, entry)| entry).collect())
}

/// Git lists whatever has a new date, since it may not refresh the index.
fn without_unchanged(git: &Git, entries: Vec<Entry>) -> Result<Vec<Entry>, CommandError> {
    let (kept, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(|Entry { old, new }| {
        let is_in_place = old.as_ref().is_some_and(|old| Some(&old.path) == new.as_ref());
        is_in_place
            && !new.as_ref().is_some_and(|path| path.contains('\n') || path.starts_with('"'))
    });
    let paths: String = kept.iter().flat_map(|it| &it.new).flat_map(|it| [it, "\n"]).collect();
    let ids = git.run_with(&["hash-object", "--stdin-paths"], paths.as_bytes())?;
    let ids = String::from_utf8_lossy(&ids);
    let differs = |(entry, id): &(Entry, &str)| entry.old.as_ref().is_some_and(|old| old.id != *id);
    let changed = kept.into_iter().zip(ids.lines()).filter(differs).map(|(entry, _)| entry);
    Ok(changed.chain(others).collect())
}

/// In the form that the work tree's file has, so that line ends and filters make no edits.
fn read(
    git: &Git,
    commit: &str,
    old: &Blob,
    new: Option<&str>,
    total: &mut Total,
) -> Result<Vec<u8>, CommandError> {
    let mut count = |name: &str| {
        let size = git.ask(&["cat-file", "-s", name])?.and_then(|size| size.parse().ok());
        Ok::<_, CommandError>(total.add(&old.path, size.unwrap_or(0))?)
    };
    count(&old.id)?;
    let stored = git.run(&["cat-file", "blob", &old.id])?;
    if old.mode == LINK {
        let folder = Path::new(&old.path).parent().map(files::portable).unwrap_or_default();
        let target = format!("{commit}:{}", join_paths(&folder, &String::from_utf8_lossy(&stored)));
        count(&target)?;
        return Ok(git.run(&["cat-file", "blob", &target]).unwrap_or_default());
    }
    let checked_out =
        || git.run(&["cat-file", "--filters", &format!("--path={}", old.path), &old.id]);
    let Some(new) = new else { return checked_out() };
    if git.ask(&["hash-object", "--", new])?
        == git.ask(&["hash-object", "--no-filters", "--", new])?
    {
        return Ok(stored);
    }
    let has_crlf = |bytes: &[u8]| memchr::memmem::find(bytes, b"\r\n").is_some();
    let (old, new) = (checked_out()?, std::fs::read(git.root.join(new)).unwrap_or_default());
    Ok(match has_crlf(&new) && !has_crlf(&old) {
        true => old.split(|&byte| byte == b'\n').collect_vec().join(&b"\r\n"[..]),
        false => old,
    })
}
