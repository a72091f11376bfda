//! The old and the new files of each folder, by the path under which it is shown.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::input::base::{ChangedFile, Version};
use crate::input::given::decode;
use crate::input::paths::{is_within, relative};
use crate::input::sources::folders::{blocks_of, has_tofu_files};
use crate::input::sources::layout::{Layout, Texts, is_saved};
use crate::input::sources::names::{self, FileRole};
use crate::input::sources::syntax::SourceBlock;
use crate::input::sources::tfvars;
use crate::plan::Tool;
use crate::plan::config::{is_local_origin, join_paths};

/// The shown path of an edited file that does not parse.
pub struct Unparsed(pub String);

#[derive(Clone)]
pub struct ModuleFolder {
    pub shown: String,
    pub is_downloaded: bool,
    is_old: bool,
}

pub struct Places<'a> {
    pub layout: &'a Layout<'a>,
    old_downloads: &'a Layout<'a>,
    root: &'a str,
    tool: Tool,
    pub home: String,
    new: BTreeMap<String, &'a Texts<'a>>,
    /// By folder and name: the old text of each file that differs, if it had one.
    old: BTreeMap<String, BTreeMap<String, Option<Cow<'a, str>>>>,
}

impl<'a> Places<'a> {
    pub fn new(
        layout: &'a Layout<'a>,
        old_downloads: &'a Layout<'a>,
        (root, tool): (&'a str, Tool),
        changed: &'a [ChangedFile],
    ) -> Self {
        let mut new = BTreeMap::new();
        // A saved plan has the files that were planned, and so wins over a folder.
        let loose = layout.modules.iter().filter(|(path, _)| !path.contains("tfconfig/m-"));
        let saved =
            layout.modules.iter().filter(|(path, _)| is_saved(root) && path.starts_with(root));
        new.extend(loose.chain(saved).map(|(path, texts)| (layout.shown(path), texts)));
        let (home, old) = (layout.shown(root), BTreeMap::new());
        let mut places = Self { layout, old_downloads, root, tool, home, new, old };
        changed.iter().flat_map(|file| &file.new).for_each(|new| places.note(new, None));
        for old in changed.iter().flat_map(|file| &file.old) {
            old.bytes.iter().for_each(|bytes| places.note(old, Some(decode(bytes))));
        }
        places
    }

    fn note(&mut self, version: &Version, old_text: Option<Cow<'a, str>>) {
        let path = self.shown(version);
        let (folder, name) = names::split(&path);
        if matches!(names::role(name), Some(FileRole::Terraform | FileRole::Tofu))
            && version.bytes.is_some()
        {
            self.old.entry(folder.into()).or_default().insert(name.into(), old_text);
        }
    }

    pub fn shown(&self, version: &Version) -> String {
        let path = join_paths("", &version.path);
        let (folder, name) = names::split(&path);
        join_paths(&self.layout.shown(folder), name)
    }

    /// Whether the tfvars file at this shown path is for another root module.
    pub fn is_anothers(&self, path: &str) -> bool {
        let owner = tfvars::owner(names::split(path).0, |it| self.new.get(it).copied());
        self.layout.home(self.root).is_some() && owner.is_some_and(|it| !is_within(&self.home, &it))
    }

    pub fn roots(&self) -> [ModuleFolder; 2] {
        [true, false].map(|is_old| ModuleFolder {
            shown: self.home.clone(),
            is_downloaded: false,
            is_old,
        })
    }

    /// What `path.module` gives there.
    pub fn path_of(&self, folder: &ModuleFolder) -> Rc<str> {
        match relative(&self.home, &folder.shown) {
            path if path.is_empty() => ".".into(),
            path => path.into(),
        }
    }

    /// The folder of a call on the old side (0) or the new, if it has any files.
    pub fn callee(
        &self,
        side: usize,
        caller: &ModuleFolder,
        origin: &str,
        calls: &[&str],
    ) -> Option<ModuleFolder> {
        let (key, is_old) = (calls.join("."), side == 0);
        let folder = if is_local_origin(origin) {
            ModuleFolder { shown: join_paths(&caller.shown, origin), is_old, ..caller.clone() }
        } else {
            let listed = match is_old {
                true => self.old_downloads.listed(self.layout.home(self.root)?, &key),
                false => self.layout.listed(self.root, &key),
            };
            ModuleFolder { shown: join_paths(&self.home, listed?), is_downloaded: true, is_old }
        };
        (!self.texts(&folder).is_empty()).then_some(folder)
    }

    /// A base may have the same download as the sources, if it was not initialised by itself.
    pub fn differ(&self, old: &ModuleFolder, new: &ModuleFolder) -> bool {
        !new.is_downloaded || self.texts(old) != self.texts(new)
    }

    /// Whether one of the user's own folders goes, and the other comes in its place.
    pub fn is_renamed(&self, folders: &[ModuleFolder; 2]) -> bool {
        let other_side = |it: &ModuleFolder| ModuleFolder { is_old: !it.is_old, ..it.clone() };
        folders.iter().all(|it| !it.is_downloaded && self.texts(&other_side(it)).is_empty())
    }

    /// The old blocks are left out if the files are the same.
    pub fn blocks(
        &self,
        folders: &[ModuleFolder; 2],
    ) -> Result<(Option<Vec<SourceBlock>>, Vec<SourceBlock>), Unparsed> {
        let [old, new] = folders.each_ref().map(|folder| self.texts(folder));
        let read = |texts: &Texts, folder: &ModuleFolder| {
            let reads_tofu = self.tool == Tool::OpenTofu && has_tofu_files(texts);
            let (blocks, notes) = blocks_of(texts, &folder.shown, reads_tofu);
            match notes.errors.into_iter().next() {
                Some((path, _)) => Err(Unparsed(path)),
                None => Ok(blocks),
            }
        };
        let old = (old != new).then(|| read(&old, &folders[0])).transpose()?;
        Ok((old, read(&new, &folders[1])?))
    }

    fn texts(&self, folder: &ModuleFolder) -> Texts<'_> {
        if folder.is_old && folder.is_downloaded {
            let home = self.layout.home(self.root).unwrap_or_default();
            let path = join_paths(home, &relative(&self.home, &folder.shown));
            return self.old_downloads.modules.get(&path).cloned().unwrap_or_default();
        }
        let mut texts = self.new.get(&folder.shown).copied().cloned().unwrap_or_default();
        for (name, old) in
            self.old.get(&folder.shown).filter(|_| folder.is_old).into_iter().flatten()
        {
            match old {
                Some(text) => texts.insert(name, text),
                None => texts.remove(name.as_str()),
            };
        }
        texts
    }
}
