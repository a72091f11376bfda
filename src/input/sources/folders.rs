//! Sorts source files into folders, parses each when first needed, and finds a called module's.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::syntax::{Block, Excerpts, SyntaxError};
use super::{SourceFile, declarations, json_syntax, native_syntax};
use crate::input::json::parse_value;
use crate::order::Ordered;
use crate::plan::config::Module;

/// Where a saved plan keeps the root module. The others are beside it, as `m-KEY`.
const SAVED_ROOT: &str = "tfconfig/m-";

pub struct Folders<'f> {
    folders: BTreeMap<String, Folder<'f>>,
    /// By root folder, then module key: the module's folder, as `modules.json` gives it.
    manifests: BTreeMap<String, BTreeMap<String, String>>,
    /// Left out of the paths that are shown.
    shared_prefix: usize,
}

#[derive(Default)]
struct Folder<'f> {
    files: BTreeMap<&'f str, &'f str>,
    parsed: OnceCell<Parsed>,
}

pub struct Parsed {
    pub module: Module,
    /// By the file's shown path.
    pub errors: Vec<(String, SyntaxError)>,
}

impl<'f> Folders<'f> {
    pub fn new(files: &'f [SourceFile]) -> Self {
        let (mut folders, mut manifests) = (BTreeMap::<_, Folder>::new(), BTreeMap::new());
        for file in files {
            let (folder, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
            if name == "modules.json" {
                let root = if folder.ends_with("tfconfig") {
                    join(folder, "m-")
                } else {
                    join(folder, "../..")
                };
                manifests.insert(root, manifest(&file.text));
            } else {
                folders.entry(join("", folder)).or_default().files.insert(name, &file.text);
            }
        }
        let mut loose = folders
            .keys()
            .filter(|path| !path.contains(SAVED_ROOT))
            .map(|path| path.split('/').collect_vec());
        let shared = loose.next().map(|first| {
            loose.fold(first, |shared, path| {
                shared
                    .into_iter()
                    .zip(path)
                    .take_while(|(a, b)| a == b)
                    .map(|(step, _)| step)
                    .collect()
            })
        });
        Self { shared_prefix: shared.unwrap_or_default().join("/").len(), folders, manifests }
    }

    /// The folders that could be a root module, those of saved plans first.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        let paths = self.folders.keys().map(String::as_str);
        let own = paths.filter(|path| {
            is_saved(path) || !path.contains(SAVED_ROOT) && !path.contains(".terraform/")
        });
        own.ordered_by_key(|path| (!is_saved(path), path.matches('/').count()))
    }

    /// The folder of the module with the dotted `key`, called from `caller` with the source `origin`.
    pub fn locate(&self, root: &str, key: &str, caller: &str, origin: &str) -> Option<&str> {
        let listed = self.manifests.get(root).and_then(|manifest| manifest.get(key));
        let path = match listed {
            _ if is_saved(root) => format!("{root}{key}"),
            _ if origin.starts_with("./") || origin.starts_with("../") => join(caller, origin),
            Some(folder) => join(root, folder),
            None => return None,
        };
        self.folders.get_key_value(&path).map(|(path, _)| path.as_str())
    }

    pub fn parsed(&self, path: &str) -> &Parsed {
        let folder = &self.folders[path];
        folder.parsed.get_or_init(|| folder.parse(&self.shown(path)))
    }

    /// A folder's path as its author knows it.
    pub fn shown(&self, path: &str) -> String {
        let Some(start) = path.find(SAVED_ROOT) else {
            return path[self.shared_prefix..].trim_start_matches('/').into();
        };
        let (root, key) = path.split_at(start + SAVED_ROOT.len());
        join(
            "",
            self.manifests
                .get(root)
                .and_then(|manifest| manifest.get(key))
                .map_or(key, String::as_str),
        )
    }
}

pub fn is_saved(path: &str) -> bool {
    path.ends_with(SAVED_ROOT)
}

impl Folder<'_> {
    fn parse(&self, shown: &str) -> Parsed {
        let (mut blocks, mut errors) = (Vec::<Block>::new(), Vec::new());
        let is_override = |name: &str| {
            name.split('.')
                .next()
                .is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
        };
        // OpenTofu reads `a.tofu` in place of `a.tf`.
        let is_shadowed = |name: &str| {
            name.rsplit_once(".tf")
                .is_some_and(|(stem, json)| self.files.contains_key(&*format!("{stem}.tofu{json}")))
        };
        for (name, text) in self
            .files
            .iter()
            .filter(|(name, _)| !is_shadowed(name))
            .ordered_by_key(|(name, _)| is_override(name))
        {
            let path = join(shown, name);
            let parse =
                if name.ends_with(".json") { json_syntax::parse } else { native_syntax::parse };
            match parse(&Excerpts::new(&path, text)) {
                Ok(read) if is_override(name) => {
                    read.into_iter().for_each(|block| apply_override(&mut blocks, block))
                }
                Ok(read) => blocks.extend(read),
                Err(error) => errors.push((path, error)),
            }
        }
        Parsed { module: declarations::module(blocks), errors }
    }
}

fn apply_override(blocks: &mut Vec<Block>, block: Block) {
    // Of two locals with one name, the later wins anyway.
    match blocks.iter_mut().find(|base| {
        base.kind != "locals" && base.kind == block.kind && base.labels == block.labels
    }) {
        Some(base) => base.override_with(block),
        None if block.kind == "locals" => blocks.push(block),
        None => {}
    }
}

/// `terraform init` wraps the list in an object, and a saved plan does not.
fn manifest(text: &str) -> BTreeMap<String, String> {
    let json = parse_value(text).unwrap_or_default();
    let entries = json.as_list().or(json.attribute("Modules").as_list()).unwrap_or_default();
    entries
        .iter()
        .filter_map(|entry| {
            Some((entry.attribute("Key").as_str()?.into(), entry.attribute("Dir").as_str()?.into()))
        })
        .collect()
}

/// Joins and normalises without a file system.
fn join(base: &str, relative: &str) -> String {
    let mut steps = Vec::new();
    for step in base.split('/').chain(relative.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
