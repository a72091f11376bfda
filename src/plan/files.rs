//! The files beside a configuration that its functions read: templates, scripts and data.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use super::edit::EditId;
use super::expr::Expr;

/// Not every file on disk is given, so a file that is not here may well exist.
#[derive(Clone, Debug, Default)]
pub struct Files {
    by_path: Rc<BTreeMap<String, GivenFile>>,
    /// Those that take the place of others, in a variant of a revision.
    edited: Rc<BTreeMap<String, GivenFile>>,
    /// In a variant: each file that differs from the base, whether or not it is at hand.
    listed: Rc<BTreeMap<String, Listed>>,
    /// The root module's folder, in the terms of `by_path`.
    root: Rc<str>,
}

#[derive(Clone, Copy, Debug)]
pub struct Listed {
    pub is_there: bool,
    /// The edit that adds, removes or renames it.
    pub edit: Option<EditId>,
}

impl Files {
    pub fn new(by_path: BTreeMap<String, GivenFile>) -> Self {
        Self { by_path: by_path.into(), ..Self::default() }
    }

    /// The same files, for a root module in the folder `root`.
    pub fn seen_from(&self, root: &str) -> Self {
        Self { root: root.into(), ..self.clone() }
    }

    pub fn with(
        &self,
        edited: BTreeMap<String, GivenFile>,
        listed: BTreeMap<String, Listed>,
    ) -> Self {
        Self { edited: edited.into(), listed: listed.into(), ..self.clone() }
    }

    pub fn get(&self, path_from_root_module: &str) -> Option<&GivenFile> {
        let path = self.key(path_from_root_module)?;
        self.edited.get(&path).or(self.by_path.get(&path))
    }

    /// By their paths within the folder.
    pub fn beneath(&self, folder: &str) -> Vec<(&str, Listed)> {
        let Some(folder) = self.key(folder) else { return Vec::new() };
        let start = if folder.is_empty() { folder } else { folder + "/" };
        let unedited = self.by_path.range(start.clone()..).map(|(path, _)| path);
        let unedited = unedited.take_while(|path| path.starts_with(&start));
        let unedited = unedited.filter(|path| !self.listed.contains_key(*path));
        let all = unedited.map(|path| (path, &Listed { is_there: true, edit: None }));
        let all = all.chain(self.listed.iter());
        all.filter_map(|(path, it)| Some((path.strip_prefix(&start)?, *it))).collect()
    }

    /// `None` for a place on the machine that made the plan.
    fn key(&self, path: &str) -> Option<String> {
        (!path.starts_with(['/', '\\', '~'])).then(|| join_paths(&self.root, path))
    }

    pub fn iter(&self) -> impl Iterator<Item = &GivenFile> {
        self.edited.values().chain(self.by_path.values())
    }
}

pub struct GivenFile {
    /// As it is shown.
    pub path: Rc<str>,
    /// Exactly as on disk. They may hold secrets.
    pub bytes: Rc<[u8]>,
    /// In a variant: those of this file, made or not.
    pub edits: Range<EditId>,
    parse: fn(&str) -> Option<Expr>,
    template: OnceCell<Option<Expr>>,
}

impl GivenFile {
    pub fn new(path: Rc<str>, bytes: Rc<[u8]>, parse: fn(&str) -> Option<Expr>) -> Self {
        Self { path, bytes, edits: 0..0, parse, template: OnceCell::new() }
    }

    /// `None` if it is not UTF-8, or does not parse.
    pub fn template(&self) -> Option<&Expr> {
        self.template.get_or_init(|| (self.parse)(str::from_utf8(&self.bytes).ok()?)).as_ref()
    }
}

impl fmt::Debug for GivenFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.path)
    }
}

/// Joins and normalises without a file system.
pub fn join_paths(base: &str, relative: &str) -> String {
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
