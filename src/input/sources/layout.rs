//! Where the given files lie: which folder has which module, and how each path is shown.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::SourceFile;
use super::names::{self, FileRole};
use crate::input::json::parse_value;
use crate::input::paths::{is_within, relative, steps};
use crate::plan::config::{is_local_origin, join_paths};

/// Where a saved plan keeps the root module. The others are beside it, as `m-KEY`.
const SAVED_ROOT: &str = "tfconfig/m-";

/// The text of a folder's configuration files, by name.
pub type Texts<'f> = BTreeMap<&'f str, &'f str>;

#[derive(Default)]
pub struct Layout<'f> {
    pub modules: BTreeMap<String, Texts<'f>>,
    /// By root folder, then module key: the module's folder, as `modules.json` gives it.
    manifests: BTreeMap<String, BTreeMap<String, String>>,
    /// For the root module of each saved plan, the folder that it was made in, if that can be told.
    homes: BTreeMap<String, String>,
    /// Paths are shown from here.
    base: String,
}

impl<'f> Layout<'f> {
    /// `given` are the folders that the user chose.
    pub fn new(files: &'f [SourceFile], given: &[String]) -> Self {
        let mut layout = Self::default();
        for file in files {
            let (folder, name) = names::split(&file.path);
            match names::role(name) {
                Some(FileRole::Values) => {}
                Some(FileRole::Manifest) => {
                    let root = if folder.ends_with("tfconfig") { "m-" } else { "../.." };
                    layout.manifests.insert(join_paths(folder, root), manifest(&file.text));
                }
                _ => {
                    let texts = layout.modules.entry(join_paths("", folder)).or_default();
                    texts.insert(name, &file.text);
                }
            }
        }
        let saved = layout.roots().filter(|root| is_saved(root));
        let homes = saved.filter_map(|root| Some((root.into(), layout.find_home(root)?))).collect();
        layout.homes = homes;
        layout.base = layout.find_base(given);
        layout
    }

    /// The folders that could be a root module, those of saved plans first.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        let paths = self.modules.keys().map(String::as_str);
        let own = paths.filter(|path| {
            is_saved(path) || !path.contains(SAVED_ROOT) && !path.contains(".terraform/")
        });
        own.sorted_by_key(|path| (!is_saved(path), path.matches('/').count()))
    }

    /// The folder that has a root module's tfvars, and from which its other files are named.
    pub fn home<'a>(&'a self, root: &'a str) -> Option<&'a str> {
        if is_saved(root) { self.homes.get(root).map(String::as_str) } else { Some(root) }
    }

    /// The folder of the module with the dotted `key`, called from `caller` with the source `origin`.
    pub fn locate(&self, root: &str, key: &str, caller: &str, origin: &str) -> Option<&str> {
        let path = if is_saved(root) {
            format!("{root}{key}")
        } else if is_local_origin(origin) {
            join_paths(caller, origin)
        } else {
            join_paths(root, self.listed(root, key)?)
        };
        self.modules.get_key_value(&path).map(|(path, _)| path.as_str())
    }

    /// A module's folder as its root's `modules.json` has it.
    pub fn listed(&self, root: &str, key: &str) -> Option<&str> {
        self.manifests.get(root)?.get(key).map(String::as_str)
    }

    /// A path as its author knows it.
    pub fn shown(&self, path: &str) -> String {
        let Some(start) = path.find(SAVED_ROOT) else { return relative(&self.base, path) };
        let (root, key) = path.split_at(start + SAVED_ROOT.len());
        let home = self.home(root).filter(|home| self.modules.contains_key(*home));
        let home = home.map(|home| relative(&self.base, home));
        join_paths(&home.unwrap_or_default(), self.listed(root, key).unwrap_or(key))
    }

    fn loose(&self) -> impl Iterator<Item = &str> {
        self.modules.keys().map(String::as_str).filter(|path| !path.contains(SAVED_ROOT))
    }

    /// The folder with the most of a saved root's files. Environments often have the same ones, and
    /// then only the place of the saved plan tells.
    fn find_home(&self, saved: &str) -> Option<String> {
        let beside = join_paths(saved, "../../..");
        let copies = |folder: &&str| {
            let texts = &self.modules[*folder];
            self.modules[saved].iter().filter(|(name, text)| texts.get(*name) == Some(text)).count()
        };
        match self.roots().filter(|root| !is_saved(root)).max_set_by_key(copies)[..] {
            [] => Some(beside),
            [only] if copies(&only) > 0 => Some(only.into()),
            ref equals => equals.contains(&beside.as_str()).then_some(beside),
        }
    }

    /// The deepest folder around all configuration files, and around the given folders that have any.
    fn find_base(&self, given: &[String]) -> String {
        let given = given.iter().map(|folder| join_paths("", folder)).collect_vec();
        let has_sources = |folder: &&str| self.loose().any(|path| is_within(path, folder));
        let mut folders = given.iter().map(String::as_str).filter(has_sources).collect_vec();
        folders.extend(self.loose().chain(self.homes.values().map(String::as_str)));
        let steps = folders.into_iter().map(|path| steps(path).collect_vec());
        let shared = steps.reduce(|mut shared, path| {
            shared.truncate(shared.iter().zip(path).take_while(|(a, b)| *a == b).count());
            shared
        });
        shared.unwrap_or_default().join("/")
    }
}

pub fn is_saved(path: &str) -> bool {
    path.ends_with(SAVED_ROOT)
}

/// The root module within the saved plan at this path.
pub fn saved_root(path: &str) -> String {
    join_paths(path, SAVED_ROOT)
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
