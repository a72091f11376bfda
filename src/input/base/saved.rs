//! Where the files of a saved plan lay when it was made, which is where a diff or a base has them.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::file::FileAtHand;
use crate::input::folder::is_downloaded;
use crate::input::json::parse_value;
use crate::input::sources::split_path;
use crate::plan::config::join_paths;

type Files<'a> = BTreeMap<String, FileAtHand<'a>>;

pub const MANIFEST: &str = "/tfconfig/modules.json";

pub fn is_member(path: &str) -> bool {
    path.contains("/tfconfig/m-") || path.ends_with(MANIFEST)
}

/// Adds to `files` the saved ones that it lacks. Returns the folders of the root modules.
pub fn unpack<'a>(copies: &Files<'a>, files: &mut Files<'a>) -> Vec<String> {
    let (mut homes, mut unpacked) = (Vec::new(), Vec::new());
    for (path, manifest) in copies {
        let Some(plan) = path.strip_suffix(MANIFEST) else { continue };
        let Some(home) = home(plan, copies, files) else { continue };
        let manifest = parse_value(&String::from_utf8_lossy(manifest.bytes)).unwrap_or_default();
        for module in manifest.as_list().unwrap_or_default() {
            let field = |name| module.attribute(name).as_str().unwrap_or_default();
            let real = join_paths(&home, field("Dir"));
            if !is_downloaded(&real) {
                let saved = format!("{plan}/tfconfig/m-{}", field("Key"));
                let members = members(copies, &saved);
                unpacked.extend(members.map(|(name, file)| (join_paths(&real, name), file)));
            }
        }
        homes.push(home);
    }
    for (path, file) in unpacked {
        files.entry(path).or_insert(file);
    }
    homes
}

fn members<'a, 'f>(
    files: &'f Files<'a>,
    folder: &str,
) -> impl Iterator<Item = (&'f str, FileAtHand<'a>)> {
    let within = files.iter().filter(move |(path, _)| split_path(path).0 == folder);
    within.map(|(path, file)| (split_path(path).1, *file))
}

/// The folder with the most of the saved root module's files, or else the one with the plan.
fn home(plan: &str, copies: &Files, files: &Files) -> Option<String> {
    let (beside, root) = (split_path(plan).0, format!("{plan}/tfconfig/m-"));
    let root: BTreeMap<_, _> = members(copies, &root).collect();
    let same = files.iter().filter(|(path, file)| {
        root.get(split_path(path).1).is_some_and(|saved| saved.bytes == file.bytes)
    });
    let mut counts = BTreeMap::<_, usize>::new();
    same.for_each(|(path, _)| *counts.entry(split_path(path).0).or_default() += 1);
    match counts.into_iter().max_set_by_key(|(_, count)| *count)[..] {
        [] => Some(beside.into()),
        [(only, _)] => Some(only.into()),
        ref equals => equals.iter().any(|(folder, _)| *folder == beside).then(|| beside.into()),
    }
}
